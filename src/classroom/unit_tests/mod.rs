//! The steps `pytest` and `junit`, in which each of the teacher's tests is a row of its own.
//!
//! The tests are listed when the checks are loaded, without any student's work, so every student has
//! the same rows. A test passes only if the runner says so; an exit status counts for nothing.

pub mod junit;
pub mod pytest;
mod report;

pub use report::{Event, TestRun};

use super::tree::Tree;
use std::path::PathBuf;

pub struct UnitTests {
    pub framework: Framework,
    /// The teacher's files, as they lie in the working folder.
    pub fixtures: Tree,
    /// What the step named, within `fixtures`.
    pub names: Vec<PathBuf>,
    /// Every test, as the runner calls it.
    pub ids: Vec<String>,
}

pub enum Framework {
    Pytest,
    /// With the jars that lie beside the checks.
    Junit(Vec<PathBuf>),
}

impl UnitTests {
    /// What a student reads. The file or class is left out where all of the tests share it.
    pub fn short_name<'a>(&self, id: &'a str) -> &'a str {
        let Some((file, name)) = id.split_once("::") else { return id };
        let is_shared = self.ids.iter().all(|other| other.split("::").next() == Some(file));
        if is_shared { name } else { id }
    }
}
