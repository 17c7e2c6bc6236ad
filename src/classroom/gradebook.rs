//! A class's results, and the merging of its shards.

use super::class::by_name;
use super::results::{Heading, Sheet, total_points};
use crate::error::{Context, Error, Result};
use crate::model::Protection;
use crate::text::clean_reader;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

const SCHEMA: u32 = 1;

/// Every `count`th student, from the `index`th.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index)
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.is_valid());
        shard.ok_or("write K/N with K from 1 to N, as in 2/8")
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gradebook {
    pub problem: String,
    /// Shards belong together if they agree in these two.
    pub checks_digest: String,
    pub class_digest: String,
    pub shard: Shard,
    pub isolation: Vec<Protection>,
    pub checks: Vec<Heading>,
    /// Which of `--roster`, `--marks` and `--deadline` its scores depend on.
    #[serde(default)]
    pub term_flags: Vec<String>,
    pub students: Vec<Sheet>,
}

impl Gradebook {
    pub fn max_score(&self) -> f64 {
        total_points(&self.checks)
    }

    /// Whether every student has a score.
    pub fn is_complete(&self) -> bool {
        self.students.iter().all(|sheet| sheet.score.is_some())
    }

    /// The groups of students who handed in the same code.
    pub fn identical(&self) -> Vec<Vec<&str>> {
        let mut by_digest: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for sheet in &self.students {
            if let Some(digest) = &sheet.hand_in.digest {
                by_digest.entry(digest).or_default().push(&sheet.student);
            }
        }
        let mut groups: Vec<_> = by_digest.into_values().filter(|names| names.len() > 1).collect();
        groups.sort_by(|a, b| by_name(a[0], b[0]));
        groups
    }

    /// Takes the students of `later`, in place of any of the same name or the same account on a site.
    pub fn update(&mut self, later: Self) {
        let is_replaced = |sheet: &Sheet| {
            later.students.iter().any(|other| {
                match (&other.hand_in.site_id, &sheet.hand_in.site_id) {
                    (Some(id), Some(earlier_id)) => id == earlier_id,
                    _ => other.student == sheet.student,
                }
            })
        };
        self.students.retain(|sheet| !is_replaced(sheet));
        self.isolation.retain(|protection| later.isolation.contains(protection));
        for mut sheet in later.students {
            // A namesake's row must not be hidden.
            if self.students.iter().any(|other| other.student == sheet.student) {
                sheet.hand_in.name =
                    Some(std::mem::replace(&mut sheet.student, sheet.submission.clone()));
            }
            self.students.push(sheet);
        }
        self.students.sort_by(|a, b| by_name(&a.student, &b.student));
    }

    /// The whole class, from the JSON files of all its shards.
    pub fn merge(paths: &[PathBuf]) -> Result<Self> {
        let (first_path, others) =
            paths.split_first().ok_or_else(|| Error::new("no files to merge"))?;
        let mut whole = Self::read(first_path)?;
        let mut seen = BTreeMap::from([(whole.shard.index, first_path)]);
        for path in others {
            let part = Self::read(path)?;
            let differences = [
                (
                    part.checks_digest != whole.checks_digest || part.checks != whole.checks,
                    "other checks, other limits or another release",
                ),
                (part.class_digest != whole.class_digest, "another list of students"),
                (
                    part.term_flags != whole.term_flags,
                    "other flags for the roster, marks or deadline",
                ),
                (part.shard.count != whole.shard.count, "another number of shards"),
            ];
            if let Some((_, what)) = differences.into_iter().find(|(differs, _)| *differs) {
                return Err(Error::at(
                    path,
                    format!("was graded with {what} than {}", first_path.display()),
                ));
            }
            if let Some(other) = seen.insert(part.shard.index, path) {
                return Err(Error::at(
                    path,
                    format!("holds shard {}, as does {}", part.shard, other.display()),
                ));
            }
            whole.isolation.retain(|protection| part.isolation.contains(protection));
            whole.students.extend(part.students);
        }
        if let Some(index) = (1..=whole.shard.count).find(|index| !seen.contains_key(index)) {
            let missing = Shard { index, ..whole.shard };
            return Err(Error::new(format!(
                "shard {missing} is missing, and its students with it"
            )));
        }
        whole.students.sort_by(|a, b| by_name(&a.student, &b.student));
        Ok(Self { shard: Shard::WHOLE, ..whole })
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            schema: u32,
        }
        let open = || File::open(path).at(path).map(|file| BufReader::new(clean_reader(file)));
        let foreign = |cause: &dyn std::fmt::Display| {
            Error::at(path, format!("is not the JSON of `judge grade` ({cause})"))
        };
        let Version { schema } =
            serde_json::from_reader(open()?).map_err(|error| foreign(&error))?;
        if schema != SCHEMA {
            return Err(Error::at(path, format!("has schema {schema}; this judge reads {SCHEMA}")));
        }
        let book: Self = serde_json::from_reader(open()?).map_err(|error| foreign(&error))?;
        let is_whole = |sheet: &Sheet| sheet.checks.len() == book.checks.len();
        if !book.shard.is_valid() || !book.students.iter().all(is_whole) {
            return Err(foreign(&"its parts do not agree"));
        }
        Ok(book)
    }
}
