//! Submissions and contests, in one SQLite file in the user's data folder.
//!
//! Every change is one transaction, synced before it returns. The journal is the rollback kind:
//! at rest the file is whole on its own, and reading it writes nothing.

mod contests;
mod report;
mod submissions;

pub use report::{RecordedReport, StoredDrawing, StoredLines};
pub use submissions::{Filter, NewSubmission, Progress, RecordedSubmission, SubmissionDetails};

use super::{ProblemId, User};
use crate::cache::{Cache, Key};
use crate::error::{Context, Error, Result};
use crate::model::Verdict;
use crate::os::files::create_private_folder;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FILE_NAME: &str = "history.db";
/// "Judg" in ASCII.
const APPLICATION_ID: i32 = 0x4A75_6467;
/// The schema's version is the number of these that have been applied. Only ever append.
const MIGRATIONS: &[&str] = &[include_str!("1.sql"), include_str!("2.sql")];
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
const SMALLEST_DATABASE: u64 = 512;

type Sql<T> = rusqlite::Result<T>;

pub struct History {
    connection: Connection,
    path: PathBuf,
}

/// A history that was found sound, and so may be changed.
pub struct Writer<'a> {
    history: History,
    cache: &'a Cache,
}

impl History {
    /// `None` if nothing has been recorded yet. Only a [`Writer`] migrates, so that a read-only
    /// file still opens: every query that reads must work on each version of the schema.
    pub fn read(data_folder: &Path) -> Result<Option<Self>> {
        let path = data_folder.join(FILE_NAME);
        if !path.try_exists().at(&path)? {
            return Ok(None);
        }
        let history = Self::connect(path, OpenFlags::empty())?;
        if history.version(MIGRATIONS)? == 0 {
            return Ok(None);
        }
        Ok(Some(history))
    }

    fn connect(path: PathBuf, extra: OpenFlags) -> Result<Self> {
        if let Ok(file) = path.metadata() {
            // SQLite would take the shortest files for empty databases, and write over them.
            if !file.is_file() || (1..SMALLEST_DATABASE).contains(&file.len()) {
                return Err(damaged(&path, "file is not a database"));
            }
        }
        // Even a reader must be able to roll back what a killed writer left.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | extra;
        let open = || {
            let connection = Connection::open_with_flags(&path, flags)?;
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON")?;
            Ok(connection)
        };
        Ok(Self { connection: open().map_err(|error| explain(&path, error))?, path })
    }

    fn version(&self, migrations: &[&str]) -> Result<usize> {
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                     FROM pragma_application_id, pragma_user_version";
        let (application, version, tables): (i32, i64, i64) =
            self.explained(self.connection.query_row(query, [], |row| row.try_into()))?;
        let known = migrations.len();
        match (application, usize::try_from(version)) {
            (0, Ok(0)) if tables == 0 => Ok(0),
            (APPLICATION_ID, Ok(version)) if (1..=known).contains(&version) => Ok(version),
            (APPLICATION_ID, Ok(version)) if version > known => Err(Error::at(
                &self.path,
                format!(
                    "was written by a newer judge (schema version {version}; this one knows up to \
                     {known}) and is left untouched; upgrade the judge to use it"
                ),
            )),
            _ => Err(damaged(&self.path, "it is not a judge's history")),
        }
    }

    /// Reads every page.
    fn check(&self) -> Result<()> {
        let found = self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0));
        let found: String = self.explained(found)?;
        match found.lines().last() {
            Some("ok") => Ok(()),
            cause => Err(damaged(&self.path, cause.unwrap_or_default())),
        }
    }

    fn migrate(&self, migrations: &[&str]) -> Result<()> {
        self.transaction(|| {
            // Another judge may have been first.
            let missing = migrations[self.version(migrations)?..].concat();
            let version = migrations.len();
            self.explained(self.connection.execute_batch(&format!(
                "{missing}; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version}"
            )))
        })
    }

    /// Does all of `work` or none, while no other judge writes.
    fn transaction<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let begun = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate);
        let transaction = self.explained(begun)?;
        let value = work()?;
        self.explained(transaction.commit())?;
        Ok(value)
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> Sql<T>,
    ) -> Result<Vec<T>> {
        let all = || self.connection.prepare_cached(query)?.query_map(values, read)?.collect();
        self.explained(all())
    }

    /// The number of rows changed.
    fn change(&self, statement: &str, values: impl Params) -> Result<usize> {
        let prepared = self.connection.prepare_cached(statement);
        self.explained(prepared.and_then(|mut prepared| prepared.execute(values)))
    }

    fn problem_row(&self, ProblemId { name, place }: &ProblemId) -> Result<i64> {
        self.change("INSERT OR IGNORE INTO problems (name, place) VALUES (?, ?)", [name, place])?;
        let query = "SELECT id FROM problems WHERE name = ? AND place = ?";
        self.explained(self.connection.query_row(query, [name, place], |row| row.get(0)))
    }

    fn explained<T>(&self, result: Sql<T>) -> Result<T> {
        result.map_err(|error| explain(&self.path, error))
    }
}

impl<'a> Writer<'a> {
    /// Makes the file if there is none.
    pub fn open(data_folder: &Path, cache: &'a Cache) -> Result<Self> {
        create_private_folder(data_folder).at(data_folder)?;
        let history = History::connect(data_folder.join(FILE_NAME), OpenFlags::SQLITE_OPEN_CREATE)?;
        let writer = Self { history, cache };
        let version = writer.version(MIGRATIONS)?;
        // Writing to a damaged file could spoil what might yet be recovered. One that is just as
        // a judge left it needs no second look.
        if cache.note(&writer.note_key()) != Some(writer.stamp()) {
            writer.check()?;
        }
        if version < MIGRATIONS.len() {
            writer.migrate(MIGRATIONS)?;
        }
        Ok(writer)
    }

    fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let value = self.transaction(work)?;
        self.cache.write_note(&self.note_key(), &self.stamp());
        Ok(value)
    }

    fn note_key(&self) -> Key {
        Key::new("sound history").add(&self.path).clone()
    }

    fn stamp(&self) -> String {
        Key::new("history").add_stamp(&self.path).finish()
    }
}

impl std::ops::Deref for Writer<'_> {
    type Target = History;

    fn deref(&self) -> &History {
        &self.history
    }
}

fn explain(path: &Path, error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        // With fixed queries, a missing table or a value of the wrong kind is damage too.
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
            let text = error.to_string();
            damaged(path, text.split(" in SELECT").next().unwrap_or_default())
        }
        Some(ErrorCode::DatabaseBusy) => {
            Error::at(path, format!("another program has kept it locked for {BUSY_TIMEOUT:?}"))
        }
        Some(ErrorCode::CannotOpen) => Error::at(path, "cannot be opened; check its permissions"),
        Some(_) => Error::at(path, error),
    }
}

fn damaged(path: &Path, cause: &str) -> Error {
    let advice = "restore a copy, or move it aside to start a new history";
    Error::at(path, format!("is damaged ({cause}) and is left untouched; {advice}"))
}

/// 64 random bits, in hexadecimal.
pub(super) fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::time::SystemTime::now()))
}

/// A value that is stored under its name in JSON.
fn by_name<T: DeserializeOwned>(value: ValueRef) -> FromSqlResult<T> {
    let name = StrDeserializer::<serde::de::value::Error>::new(value.as_str()?);
    T::deserialize(name).map_err(|error| FromSqlError::Other(error.into()))
}

/// A column holding a verdict's code.
struct Code(Verdict);

impl FromSql for Code {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        by_name(value).map(Self)
    }
}

impl FromSql for User {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        String::column_result(value).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_version(folder: &Path) -> History {
        let history =
            History::connect(folder.join(FILE_NAME), OpenFlags::SQLITE_OPEN_CREATE).unwrap();
        history.migrate(&MIGRATIONS[..1]).unwrap();
        history.problem_row(&ProblemId { name: "sum".into(), place: String::new() }).unwrap();
        history
    }

    #[test]
    fn a_migration_keeps_what_is_there() {
        let folder = tempfile::tempdir().unwrap();
        let history = first_version(folder.path());
        let later = [MIGRATIONS[0], "ALTER TABLE problems ADD note TEXT DEFAULT 'new';"];
        history.migrate(&later).unwrap();
        assert_eq!(history.version(&later).unwrap(), 2);
        let rows: Vec<(String, String)> =
            history.rows("SELECT name, note FROM problems", [], |row| row.try_into()).unwrap();
        assert_eq!(rows, [("sum".into(), "new".into())]);
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let history = first_version(folder.path());
        let before = std::fs::read(&history.path).unwrap();
        assert!(history.migrate(&[MIGRATIONS[0], "DELETE FROM problems;", "nonsense;"]).is_err());
        assert!(before == std::fs::read(&history.path).unwrap());
    }
}
