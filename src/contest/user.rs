//! Who is submitting.

use serde::{Deserialize, Serialize};
use std::str::FromStr;

const LONGEST: usize = 64;

/// A name that fits in a table.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct User(pub(super) String);

impl User {
    pub fn name(&self) -> &str {
        &self.0
    }
}

impl FromStr for User {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim();
        match (1..=LONGEST).contains(&name.chars().count()) && !name.contains(char::is_control) {
            true => Ok(Self(name.into())),
            false => Err(format!("a user's name has 1 to {LONGEST} printable characters")),
        }
    }
}

impl TryFrom<String> for User {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}
