//! The server's state, in SQLite or PostgreSQL.
//!
//! Every change first raises the store's *revision*, which locks that row until the commit. So
//! changes happen one after another, on however many machines, and each sees all before it. A row
//! carries the revision in which it last changed and is never deleted, so whoever knows the store
//! up to some revision can ask for exactly what is new.

mod backup;
mod blobs;
mod connection;
mod record;
mod schema;

pub use connection::{Location, Row, Value};
pub use record::{Column, Record, take};
pub(crate) use record::{json_columns, record, values};

use crate::error::{Error, Result};
use crate::sync::lock;
use connection::Connection;
use std::sync::Mutex;

pub struct Store {
    location: Location,
    idle: Mutex<Vec<Connection>>,
    /// SQLite's own waiting for a writer is a series of sleeps, so threads take turns here.
    writing: Mutex<()>,
}

pub struct Transaction<'a> {
    connection: &'a mut Connection,
    /// That of the change being made; 0 in any other transaction.
    pub revision: i64,
}

impl Store {
    /// Makes the tables, or brings them up to date.
    pub fn open(location: Location) -> Result<Self> {
        let mut connection = Connection::open(&location)?;
        let migrated = schema::migrate(&mut connection, schema::MIGRATIONS);
        if let Location::Sqlite(path) = &location {
            migrated.as_ref().map_err(|error| Error::at(path, error))?;
        }
        migrated?;
        Ok(Self { location, idle: Mutex::new(vec![connection]), writing: Mutex::default() })
    }

    /// Whether other processes may be using it too.
    pub fn is_shared(&self) -> bool {
        matches!(self.location, Location::Postgres(_))
    }

    /// `work` sees the store as it was at one moment.
    pub fn read<T>(&self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        let begin =
            if self.is_shared() { "BEGIN ISOLATION LEVEL REPEATABLE READ" } else { "BEGIN" };
        self.transact(begin, work)
    }

    /// Makes a new revision. It is on disk when this returns, and after an error nothing has changed.
    pub fn change<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Transaction) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        self.write_aside(|transaction| {
            let sql = "UPDATE store SET revision = revision + 1 RETURNING revision";
            transaction.revision = transaction.value(sql, &[])?;
            work(transaction)
        })
    }

    /// For the tables that have no revisions: workers' signs of life, and problems' files.
    pub fn write_aside<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&mut Transaction) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        if self.is_shared() {
            return self.transact("BEGIN ISOLATION LEVEL READ COMMITTED", work);
        }
        let _turn = lock(&self.writing);
        self.transact("BEGIN IMMEDIATE", work)
    }

    fn transact<T, E: From<Error>>(
        &self,
        begin: &str,
        work: impl FnOnce(&mut Transaction) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let mut connection = self.connection_in(begin)?;
        let result = work(&mut Transaction { connection: &mut connection, revision: 0 });
        let ended = connection.run_script(if result.is_ok() { "COMMIT" } else { "ROLLBACK" });
        if ended.is_ok() {
            lock(&self.idle).push(connection);
        }
        let value = result?;
        ended?;
        Ok(value)
    }

    /// Connections that a restart of the database has broken are dropped on the way.
    fn connection_in(&self, begin: &str) -> Result<Connection> {
        loop {
            let Some(mut connection) = lock(&self.idle).pop() else { break };
            if connection.run_script(begin).is_ok() {
                return Ok(connection);
            }
        }
        let mut connection = Connection::open(&self.location)?;
        connection.run_script(begin)?;
        Ok(connection)
    }
}

impl Transaction<'_> {
    pub fn rows(&mut self, sql: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        self.connection.query(sql, parameters)
    }

    pub fn execute(&mut self, sql: &str, parameters: &[Value]) -> Result<()> {
        self.rows(sql, parameters).map(drop)
    }

    /// The first column of the first row. With no row it is NULL, so ask for an `Option`.
    pub fn value<T: Column>(&mut self, sql: &str, parameters: &[Value]) -> Result<T> {
        let rows = self.rows(sql, parameters)?;
        take(&mut rows.into_iter().flatten().chain([Value::Null]))
    }

    /// `condition` is what follows WHERE. It may end with ORDER BY and LIMIT.
    pub fn select<R: Record>(&mut self, condition: &str, parameters: &[Value]) -> Result<Vec<R>> {
        let columns = R::COLUMNS.join(", ");
        let sql = format!("SELECT id, revision, {columns} FROM {} WHERE {condition}", R::TABLE);
        self.rows(&sql, parameters)?.into_iter().map(R::from_row).collect()
    }

    pub fn find<R: Record>(&mut self, condition: &str, parameters: &[Value]) -> Result<Option<R>> {
        Ok(self.select(&format!("{condition} LIMIT 1"), parameters)?.pop())
    }

    pub fn get<R: Record>(&mut self, id: i64) -> Result<R> {
        let missing = || Error::new(format!("there is no number {id} among the {}", R::TABLE));
        self.find("id = $1", &values![id])?.ok_or_else(missing)
    }

    /// Gives `record` the next number.
    pub fn insert<R: Record>(&mut self, mut record: R) -> Result<R> {
        let highest: Option<i64> = self.value(&format!("SELECT MAX(id) FROM {}", R::TABLE), &[])?;
        record.set_keys(highest.unwrap_or(0) + 1, self.revision);
        self.insert_row(
            R::TABLE,
            &format!("id, revision, {}", R::COLUMNS.join(", ")),
            &record.to_row(),
        )?;
        Ok(record)
    }

    fn insert_row(&mut self, table: &str, columns: &str, row: &[Value]) -> Result<()> {
        let places: Vec<String> = (1..=row.len()).map(|number| format!("${number}")).collect();
        self.execute(
            &format!("INSERT INTO {table} ({columns}) VALUES ({})", places.join(", ")),
            row,
        )
    }

    pub fn update<R: Record>(&mut self, record: &mut R) -> Result<()> {
        record.set_keys(record.id(), self.revision);
        let assign = |(column, number)| format!("{column} = ${number}");
        let assignments: Vec<String> = R::COLUMNS.iter().zip(3..).map(assign).collect();
        let assignments = assignments.join(", ");
        let sql = format!("UPDATE {} SET revision = $2, {assignments} WHERE id = $1", R::TABLE);
        self.execute(&sql, &record.to_row())
    }

    /// Milliseconds since 1970 by the database's clock, on which all machines agree.
    pub fn clock(&mut self) -> Result<i64> {
        let seconds = if self.connection.is_postgres() {
            "EXTRACT(EPOCH FROM clock_timestamp())"
        } else {
            "unixepoch('subsec')"
        };
        self.value(&format!("SELECT CAST({seconds} * 1000 AS BIGINT)"), &[])
    }
}
