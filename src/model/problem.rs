//! A problem, whatever layout it was loaded from.

use super::{Expectation, Settings};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A solution, checker, interactor, validator or generator.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Program {
    #[non_exhaustive]
    Source {
        path: PathBuf,
        /// Overrides the language that the file's ending implies.
        language: Option<String>,
    },
    /// A program and its arguments, run as they are.
    Command(Vec<String>),
}

impl Program {
    pub fn source(path: impl Into<PathBuf>) -> Self {
        Self::source_in(path, None)
    }

    pub fn source_in(path: impl Into<PathBuf>, language: Option<String>) -> Self {
        let path = path.into();
        Self::Source { path, language }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Source { path, .. } => Some(path),
            Self::Command(_) => None,
        }
    }

    /// The path or command, for reports.
    pub fn label(&self) -> String {
        match self {
            Self::Source { path, .. } => path.display().to_string(),
            Self::Command(words) => crate::text::shell_line(words),
        }
    }
}

/// Where an input or an answer comes from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
    /// Made on demand; the engine turns it into a `File` before any trial.
    Generated(Arc<Generated>),
}

impl Data {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }
}

/// The output of a program. An answer's program reads its case's input.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Generated {
    pub program: Program,
    pub arguments: Vec<String>,
    /// The SHA-256 that the output must have, in lower-case hexadecimal.
    pub sha256: Option<String>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    pub is_sample: bool,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, is_sample: false }
    }
}

/// A solution that ships with the problem.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Submission {
    /// Its path within the problem.
    pub name: String,
    pub program: Program,
    pub expected: Expectation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

/// What is told to people and has no part in judging.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct About {
    pub title: Option<String>,
    pub origin: Option<String>,
    pub difficulty: Option<Difficulty>,
    pub topics: Vec<String>,
    pub statement: Option<PathBuf>,
    pub editorial: Option<PathBuf>,
}

/// A problem or a plain folder of cases. Loading one runs nothing.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Problem {
    pub name: String,
    /// The folder that it was loaded from.
    pub root: PathBuf,
    #[doc(hidden)]
    pub is_bundled: bool,
    #[doc(hidden)]
    pub about: About,
    pub settings: Settings,
    #[doc(hidden)]
    pub cases: Vec<Case>,
    /// The problem's own solution.
    pub solution: Option<Program>,
    #[doc(hidden)]
    pub generator: Option<Program>,
    #[doc(hidden)]
    pub validators: Vec<Program>,
    #[doc(hidden)]
    pub submissions: Vec<Submission>,
    /// The whole problem, if this is a learner's folder with only its samples.
    #[doc(hidden)]
    pub base: Option<Box<Problem>>,
    /// Oddities found while loading.
    pub warnings: Vec<String>,
}

impl Problem {
    /// What to pass to `-p` to get this problem again.
    #[doc(hidden)]
    pub fn reference(&self) -> String {
        match self.is_bundled {
            true => self.name.clone(),
            false if self.root.as_os_str().is_empty() => ".".into(),
            false => self.root.display().to_string(),
        }
    }
}
