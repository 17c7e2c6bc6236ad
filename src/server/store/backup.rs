//! Copies the whole store, as it is at one moment, into a SQLite file.

use super::schema::table_names;
use super::{Location, Store, Transaction, take, values};
use crate::error::Result;
use std::path::Path;

/// `store` gets its own row when it is made; a worker's row means nothing elsewhere; and whoever
/// finds a backup must not find that they are signed in.
const NOT_COPIED: [&str; 3] = ["store", "workers", "sessions"];

impl Store {
    /// `judge serve --data` opens the file, whichever database it came from.
    pub fn back_up(&self, file: &Path) -> Result<()> {
        let copy = Self::open(Location::Sqlite(file.to_owned()))?;
        copy.write_aside(|target| {
            self.read(|source| {
                let revision: i64 = source.value("SELECT revision FROM store", &[])?;
                target.execute("UPDATE store SET revision = $1", &values![revision])?;
                let mut tables = table_names(target)?;
                tables.retain(|table| !NOT_COPIED.contains(&table.as_str()));
                tables.iter().try_for_each(|table| copy_table(source, target, table))
            })
        })
        // Closing the last connection moves SQLite's log into the file.
    }
}

/// Goes by the primary key, a few rows at a time, since a row may hold megabytes.
fn copy_table(source: &mut Transaction, target: &mut Transaction, table: &str) -> Result<()> {
    let names_where = |target: &mut Transaction, condition: &str| -> Result<Vec<String>> {
        let sql = format!("SELECT name FROM pragma_table_info('{table}') WHERE {condition}");
        target.rows(&sql, &[])?.into_iter().map(|row| take(&mut row.into_iter())).collect()
    };
    let keys = names_where(target, "pk > 0 ORDER BY pk")?;
    let others = names_where(target, "pk = 0")?;
    let key = keys.join(", ");
    let columns = [&keys[..], &others[..]].concat().join(", ");
    let places = if keys.len() == 1 { "$1" } else { "$1, $2" };
    let mut last_key = Vec::new();
    loop {
        let after =
            if last_key.is_empty() { String::new() } else { format!("WHERE ({key}) > ({places})") };
        let sql = format!("SELECT {columns} FROM {table} {after} ORDER BY {key} LIMIT 8");
        let rows = source.rows(&sql, &last_key)?;
        let Some(last) = rows.last() else { return Ok(()) };
        last_key = last[..keys.len()].to_vec();
        rows.iter().try_for_each(|row| target.insert_row(table, &columns, row))?;
    }
}
