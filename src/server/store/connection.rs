//! One connection to SQLite or PostgreSQL. Both are given the same SQL, with `$1` for parameters.

use crate::error::{Context, Error, Result};
use bytes::BytesMut;
use postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use rusqlite::types::{Assign, ValueRef};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUSY_TIMEOUT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a connection to a machine that has vanished may seem to be alive.
const NETWORK_TIMEOUT: Duration = Duration::from_secs(20);
/// An acknowledged submission must survive a crash of the database, whatever its own settings say.
/// And a process that is stopped in the middle of a change must not hold up all the others.
const POSTGRES_SETTINGS: &str = "SET search_path = judge; SET synchronous_commit = on; \
     SET idle_in_transaction_session_timeout = '30s'; SET client_min_messages = warning";

/// Where the state is kept.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<postgres::Config>),
}

impl Location {
    pub fn of_url(url: &str) -> Result<Self> {
        // The address may hold a password, so no message repeats it.
        let mut config: postgres::Config = url.parse().map_err(|_| {
            Error::new("the database's address is not like postgres://USER:PASSWORD@HOST/DATABASE")
        })?;
        config.connect_timeout(CONNECT_TIMEOUT).tcp_user_timeout(NETWORK_TIMEOUT);
        config.keepalives_idle(NETWORK_TIMEOUT).application_name("judge");
        Ok(Self::Postgres(Box::new(config)))
    }

    pub fn has_password(&self) -> bool {
        matches!(self, Self::Postgres(config) if config.get_password().is_some())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

pub type Row = Vec<Value>;

pub enum Connection {
    Sqlite(rusqlite::Connection),
    Postgres { client: Box<postgres::Client>, prepared: HashMap<String, postgres::Statement> },
}

impl Connection {
    pub fn open(location: &Location) -> Result<Self> {
        match location {
            Location::Sqlite(path) => Self::open_sqlite(path),
            Location::Postgres(config) => {
                let mut client = config.connect(postgres::NoTls).map_err(failure)?;
                client.batch_execute(POSTGRES_SETTINGS).map_err(failure)?;
                Ok(Self::Postgres { client: Box::new(client), prepared: HashMap::new() })
            }
        }
    }

    fn open_sqlite(path: &Path) -> Result<Self> {
        // SQLite itself would let other users read the file. An existing one is not opened here,
        // since closing any descriptor of it would drop the locks of the other connections.
        if !path.exists() {
            crate::os::files::create_private_file(path).at(path)?;
        }
        let open = || {
            let connection = rusqlite::Connection::open(path)?;
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.set_prepared_statement_cache_capacity(100);
            connection.execute_batch("PRAGMA synchronous = FULL")?;
            Ok(Self::Sqlite(connection))
        };
        open().map_err(|error: rusqlite::Error| Error::at(path, error))
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres { .. })
    }

    /// Any number of statements that have no parameters.
    pub fn run_script(&mut self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => connection.execute_batch(sql).map_err(failure),
            Self::Postgres { client, .. } => client.batch_execute(sql).map_err(failure),
        }
    }

    pub fn query(&mut self, sql: &str, parameters: &[Value]) -> Result<Vec<Row>> {
        match self {
            Self::Sqlite(connection) => query_sqlite(connection, sql, parameters).map_err(failure),
            Self::Postgres { client, prepared } => {
                if !prepared.contains_key(sql) {
                    prepared.insert(sql.into(), client.prepare(sql).map_err(failure)?);
                }
                query_postgres(client, &prepared[sql], parameters).map_err(failure)
            }
        }
    }
}

fn query_sqlite(
    connection: &rusqlite::Connection,
    sql: &str,
    parameters: &[Value],
) -> rusqlite::Result<Vec<Row>> {
    // To SQLite, `$2` is a name, and `?2` is the second parameter.
    let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
    let width = statement.column_count();
    let value = |found: ValueRef| match found {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into_owned()),
        ValueRef::Blob(bytes) => Value::Bytes(bytes.to_vec()),
    };
    let read = |row: &rusqlite::Row| (0..width).map(|at| row.get_ref(at).map(value)).collect();
    statement.query_map(rusqlite::params_from_iter(parameters), read)?.collect()
}

fn query_postgres(
    client: &mut postgres::Client,
    statement: &postgres::Statement,
    parameters: &[Value],
) -> std::result::Result<Vec<Row>, postgres::Error> {
    let parameters: Vec<&(dyn ToSql + Sync)> = parameters.iter().map(|value| value as _).collect();
    let value = |row: &postgres::Row, at: usize| {
        let found = match *row.columns()[at].type_() {
            Type::INT8 => row.try_get::<_, Option<_>>(at)?.map(Value::Integer),
            Type::FLOAT8 => row.try_get::<_, Option<_>>(at)?.map(Value::Real),
            Type::BYTEA => row.try_get::<_, Option<_>>(at)?.map(Value::Bytes),
            _ => row.try_get::<_, Option<_>>(at)?.map(Value::Text),
        };
        Ok(found.unwrap_or(Value::Null))
    };
    let rows = client.query(statement, &parameters)?;
    rows.iter().map(|row| (0..row.len()).map(|at| value(row, at)).collect()).collect()
}

impl rusqlite::ToSql for Value {
    fn to_sql(&self, target: Assign) -> rusqlite::Result<()> {
        let borrowed = match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Real(number) => ValueRef::Real(*number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Bytes(bytes) => ValueRef::Blob(bytes),
        };
        borrowed.to_sql(target)
    }
}

impl ToSql for Value {
    fn to_sql(
        &self,
        kind: &Type,
        out: &mut BytesMut,
    ) -> std::result::Result<IsNull, Box<dyn std::error::Error + Sync + Send>> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) => number.to_sql_checked(kind, out),
            Self::Real(number) => number.to_sql_checked(kind, out),
            Self::Text(text) => text.to_sql_checked(kind, out),
            Self::Bytes(bytes) => bytes.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

/// PostgreSQL's client keeps the reason in the error's source.
fn failure(error: impl std::error::Error) -> Error {
    let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    Error::machine(format!("the database failed: {reason}"))
}
