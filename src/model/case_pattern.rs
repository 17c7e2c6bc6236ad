//! The user's own naming of cases, as `case_pattern` in a settings file gives it.

use serde::Deserialize;
use std::path::{Component, Path};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CasePattern {
    pub input: Wildcard,
    pub answer: Wildcard,
}

/// A path within a problem's folder, with one `*` for the case's name.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Wildcard {
    before: String,
    after: String,
}

impl Wildcard {
    pub fn around_star(&self) -> (&str, &str) {
        (&self.before, &self.after)
    }

    pub fn length(&self) -> usize {
        self.before.len() + self.after.len()
    }
}

impl TryFrom<String> for Wildcard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = text.trim_start_matches("./");
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(format!("{text:?} must be a path within the problem's folder"));
        }
        match path.split_once('*') {
            Some((before, after)) if !after.contains('*') => {
                Ok(Self { before: before.into(), after: after.into() })
            }
            _ => Err(format!("{text:?} must have one * for the case's name, as in \"data/*.q\"")),
        }
    }
}
