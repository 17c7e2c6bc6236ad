//! Structs that are rows of tables.

use super::connection::{Row, Value};
use crate::error::{Error, Result};

/// A Rust type that a column can hold.
pub trait Column: Sized {
    fn to_value(&self) -> Value;
    /// `None` if the column holds something else.
    fn from_value(value: Value) -> Option<Self>;
}

/// A row that has a number, and the revision of the store in which it last changed.
pub trait Record: Sized {
    const TABLE: &str;
    /// Those after `id` and `revision`.
    const COLUMNS: &[&str];
    fn id(&self) -> i64;
    fn set_keys(&mut self, id: i64, revision: i64);
    fn from_row(row: Row) -> Result<Self>;
    fn to_row(&self) -> Row;
}

/// The next column of a row.
pub fn take<T: Column>(row: &mut impl Iterator<Item = Value>) -> Result<T> {
    let found = row.next().and_then(T::from_value);
    found.ok_or_else(|| Error::new("the database holds a value that this judge cannot read"))
}

/// Declares a struct whose fields are the columns of a table.
macro_rules! record {
    ($(#[$note:meta])* $name:ident in $table:literal { $($(#[$remark:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$note])*
        #[derive(Debug, Clone, Default)]
        pub struct $name {
            pub id: i64,
            pub revision: i64,
            $($(#[$remark])* pub $field: $kind,)*
        }

        impl $crate::server::store::Record for $name {
            const TABLE: &str = $table;
            const COLUMNS: &[&str] = &[$(stringify!($field)),*];

            fn id(&self) -> i64 {
                self.id
            }

            fn set_keys(&mut self, id: i64, revision: i64) {
                self.id = id;
                self.revision = revision;
            }

            fn from_row(row: $crate::server::store::Row) -> $crate::error::Result<Self> {
                use $crate::server::store::take;
                let row = &mut row.into_iter();
                Ok(Self { id: take(row)?, revision: take(row)?, $($field: take(row)?,)* })
            }

            fn to_row(&self) -> $crate::server::store::Row {
                $crate::server::store::values![self.id, self.revision, $(self.$field),*].into()
            }
        }
    };
}

/// The parameters of a statement.
macro_rules! values {
    ($($value:expr),*) => {
        [$($crate::server::store::Column::to_value(&$value)),*]
    };
}

/// Stores these types as JSON. A plain variant of an enum is stored as its bare name.
macro_rules! json_columns {
    ($($kind:ty),*) => {$(
        impl $crate::server::store::Column for $kind {
            fn to_value(&self) -> $crate::server::store::Value {
                let text = $crate::report::json::compact(self);
                $crate::server::store::Value::Text(text.trim_matches('"').into())
            }

            fn from_value(value: $crate::server::store::Value) -> Option<Self> {
                let text = <String as $crate::server::store::Column>::from_value(value)?;
                if text.starts_with(['[', '{']) {
                    return serde_json::from_str(&text).ok();
                }
                serde_json::from_value(text.into()).ok()
            }
        }
    )*};
}

macro_rules! plain_columns {
    ($($kind:ty => $variant:ident),*) => {$(
        impl Column for $kind {
            fn to_value(&self) -> Value {
                Value::$variant(self.clone())
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => Some(inner),
                    _ => None,
                }
            }
        }
    )*};
}

plain_columns!(i64 => Integer, f64 => Real, String => Text, Vec<u8> => Bytes);

impl Column for bool {
    fn to_value(&self) -> Value {
        Value::Integer((*self).into())
    }

    fn from_value(value: Value) -> Option<Self> {
        i64::from_value(value).map(|number| number != 0)
    }
}

impl<T: Column> Column for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_value)
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            other => T::from_value(other).map(Some),
        }
    }
}

pub(crate) use {json_columns, record, values};
