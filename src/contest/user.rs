//! Who is submitting.

use crate::error::Error;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

const MAX_NAME_LENGTH: usize = 64;

/// A name that fits in a table.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct User(pub(super) String);

impl User {
    /// `$JUDGE_USER`, or else the login name.
    pub fn from_environment() -> crate::error::Result<Self> {
        for variable in ["JUDGE_USER", "USER", "LOGNAME", "USERNAME"] {
            let name = std::env::var(variable).unwrap_or_default();
            if !name.is_empty() {
                return name.parse().map_err(|cause| Error::new(format!("${variable}: {cause}")));
            }
        }
        Ok(Self("me".into()))
    }

    pub fn name(&self) -> &str {
        &self.0
    }
}

impl FromStr for User {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim();
        let has_valid_length = (1..=MAX_NAME_LENGTH).contains(&name.chars().count());
        if !has_valid_length || name.contains(char::is_control) {
            return Err(format!("a user's name has 1 to {MAX_NAME_LENGTH} printable characters"));
        }
        Ok(Self(name.into()))
    }
}

impl TryFrom<String> for User {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}
