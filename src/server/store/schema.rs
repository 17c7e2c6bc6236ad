//! Makes the tables, and brings those of an earlier release up to date.

use super::Transaction;
use super::connection::Connection;
use super::values;
use crate::error::{Error, Result};

/// The schema's version is the number of these that have been applied. Only ever append.
pub const MIGRATIONS: &[&str] = &[include_str!("1.sql")];

/// Servers that start together take turns. The number is "judge" in ASCII.
const BEGIN_POSTGRES: &str = "BEGIN; SELECT pg_advisory_xact_lock(457236375397);
    DO $$ BEGIN IF to_regnamespace('judge') IS NULL THEN CREATE SCHEMA judge; END IF; END $$";
const TABLES_OF_POSTGRES: &str =
    "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = 'judge'";
const TABLES_OF_SQLITE: &str = "SELECT name FROM sqlite_master WHERE type = 'table'";

/// All of it happens in one transaction, so a failure leaves the database as it was.
pub fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    let is_postgres = connection.is_postgres();
    connection.run_script(if is_postgres { BEGIN_POSTGRES } else { "BEGIN IMMEDIATE" })?;
    let transaction = &mut Transaction { connection, revision: 0 };
    let version = version_of(transaction)?;
    let Some(missing) = migrations.get(version..) else {
        let known = migrations.len();
        return Err(Error::new(format!(
            "the database has version {version}, and this judge knows only {known}; use a newer judge"
        )));
    };
    for migration in missing {
        transaction.connection.run_script(migration)?;
    }
    if !missing.is_empty() {
        transaction.execute("UPDATE store SET version = $1", &values![migrations.len() as i64])?;
    }
    connection.run_script("COMMIT")?;
    if !is_postgres {
        // With this, readers do not wait for a writer.
        connection.run_script("PRAGMA journal_mode = WAL")?;
    }
    Ok(())
}

pub fn table_names(transaction: &mut Transaction) -> Result<Vec<String>> {
    let is_postgres = transaction.connection.is_postgres();
    let rows =
        transaction.rows(if is_postgres { TABLES_OF_POSTGRES } else { TABLES_OF_SQLITE }, &[]);
    rows?.into_iter().map(|row| super::take(&mut row.into_iter())).collect()
}

fn version_of(transaction: &mut Transaction) -> Result<usize> {
    let tables = table_names(transaction)?;
    if tables.is_empty() {
        return Ok(0);
    }
    if !tables.iter().any(|name| name == "store") {
        return Err(Error::new("the database holds tables that are not those of `judge serve`"));
    }
    let version: i64 = transaction.value("SELECT version FROM store", &[])?;
    Ok(version as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::store::{Location, Value};

    #[test]
    fn a_migration_keeps_the_rows_and_a_failed_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::Sqlite(folder.path().join("server.db"));
        let open_with = |further: &[&str]| {
            let mut connection = Connection::open(&location).unwrap();
            migrate(&mut connection, &[MIGRATIONS, further].concat()).map(|()| connection)
        };
        open_with(&[]).unwrap().run_script("UPDATE store SET revision = 7").unwrap();
        let added = "ALTER TABLE store ADD COLUMN later BIGINT NOT NULL DEFAULT 3";
        assert!(open_with(&[added, "not SQL"]).is_err());
        let rows = open_with(&[added]).unwrap().query("SELECT revision, later FROM store", &[]);
        assert_eq!(rows.unwrap(), [[Value::Integer(7), Value::Integer(3)]]);
        assert!(open_with(&[]).err().unwrap().to_string().contains("use a newer judge"));
    }
}
