//! marks.toml, in which a teacher keeps the deadline, extensions, and marks and comments by hand.

use super::parse_deadline;
use crate::classroom::Heading;
use crate::contest::clock::parse_length;
use crate::error::{Error, Result};
use crate::text::read_toml;
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// It is found by itself in the class's folder.
pub const MARKS_FILE: &str = "marks.toml";
const VERSION: u32 = 1;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Marks {
    #[serde(skip)]
    file: PathBuf,
    version: Option<u32>,
    #[serde(deserialize_with = "moment")]
    pub deadline: Option<i64>,
    /// Milliseconds after a deadline in which work is not yet late.
    #[serde(deserialize_with = "length")]
    pub grace: i64,
    /// The percentage of a student's points that each day costs, once it has begun.
    pub late_penalty: f64,
    pub students: BTreeMap<String, StudentMarks>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct StudentMarks {
    #[serde(deserialize_with = "moment")]
    pub extension: Option<i64>,
    #[serde(deserialize_with = "moment")]
    pub submitted: Option<i64>,
    /// Points in place of a check's own result, by its id or name.
    checks: BTreeMap<String, f64>,
    /// Added after the late penalty.
    pub adjustment: f64,
    /// In place of everything else.
    pub score: Option<f64>,
    pub comment: Option<String>,
}

impl Marks {
    pub fn read(file: &Path) -> Result<Self> {
        let marks = Self { file: file.to_owned(), ..read_toml(file)? };
        if let Some(version) = marks.version.filter(|version| *version != VERSION) {
            return Err(Error::at(
                file,
                format!("has version {version}; this judge reads {VERSION}"),
            ));
        }
        if !(0.0..=100.0).contains(&marks.late_penalty) {
            return Err(Error::at(
                file,
                "`late_penalty` is a percentage for each day, from 0 to 100",
            ));
        }
        for (name, own) in &marks.students {
            let mut points = own.checks.values().chain(&own.score);
            if !own.adjustment.is_finite()
                || points.any(|points| !points.is_finite() || *points < 0.0)
            {
                return Err(Error::at(file, format!("{name}: points must be numbers, 0 or more")));
            }
        }
        Ok(marks)
    }

    pub fn validate(&self, headings: &[Heading]) -> Result<()> {
        for (student, own) in &self.students {
            if let Some(label) =
                own.checks.keys().find(|label| heading_called(label, headings).is_none())
            {
                let ids: Vec<&str> = headings.iter().map(|heading| heading.id.as_str()).collect();
                let cause = format!(
                    "{student}: no check is called {label:?}; there are: {}",
                    ids.join(", ")
                );
                return Err(Error::at(&self.file, cause));
            }
        }
        Ok(())
    }
}

impl StudentMarks {
    pub fn points_by_id(&self, headings: &[Heading]) -> BTreeMap<String, f64> {
        let with_id = |(label, points): (&String, &f64)| {
            Some((heading_called(label, headings)?.id.clone(), *points))
        };
        self.checks.iter().filter_map(with_id).collect()
    }
}

fn heading_called<'a>(label: &str, headings: &'a [Heading]) -> Option<&'a Heading> {
    headings.iter().find(|heading| heading.id == label || heading.name.trim() == label)
}

/// TOML has dates of its own, and a text will do as well.
fn moment<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Option<i64>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(time) => time.to_string(),
        other => other.type_str().into(),
    };
    parse_deadline(&text).map(Some).map_err(de::Error::custom)
}

fn length<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<i64, D::Error> {
    parse_length(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}
