//! A problem, whatever format it was loaded from.

use super::{BuildConfig, CaseOptions, Expectation, Group, Settings, Timing, ValidatorTest};
use crate::error::{Error, Result};
use glob::Pattern;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Starts the name of a case from `judge add`. It sorts after `sample` and `secret`.
pub const OWN_CASE_PREFIX: &str = "user-";

/// A solution, checker, interactor, validator or generator.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub enum Program {
    #[non_exhaustive]
    Source {
        #[serde(serialize_with = "super::path_bytes::serialize")]
        path: PathBuf,
        /// Overrides the language that the file extension implies.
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

    /// Whether it is a description of inputs, which the judge itself follows as a generator or a validator.
    #[doc(hidden)]
    pub fn is_description(&self) -> bool {
        self.path()
            .and_then(Path::extension)
            .is_some_and(|extension| extension.eq_ignore_ascii_case("spec"))
    }

    /// The path or command, for reports.
    pub fn label(&self) -> String {
        match self {
            Self::Source { path, .. } => path.display().to_string(),
            Self::Command(argv) => crate::text::shell_line(argv),
        }
    }
}

/// Where an input or an answer comes from.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
    /// Made on demand; the engine turns it into a `File` before a solution runs on it.
    Generated(Arc<Generated>),
}

impl From<Generated> for Data {
    fn from(generated: Generated) -> Self {
        Self::Generated(Arc::new(generated))
    }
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
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Generated {
    pub program: Program,
    pub arguments: Vec<String>,
    /// The SHA-256 that the output must have, in lower-case hexadecimal.
    pub sha256: Option<String>,
    /// The file that a generator writes the input to, in place of stdout.
    pub file: Option<String>,
    #[doc(hidden)]
    pub convention: Convention,
}

/// How a generator hands over what it makes. An answer that it gives is preferred to a solution's.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub enum Convention {
    /// It makes only the input.
    #[default]
    Plain,
    /// It may write testcase.in in place of printing, and testcase.ans as well. If it fails, it is
    /// run with each of the further lists of arguments in turn.
    Bapctools { retries: Vec<Vec<String>> },
    /// It prints the input on stdout and the answer on stderr.
    Dmoj {
        #[serde(serialize_with = "super::path_bytes::serialize_optional")]
        stdin: Option<PathBuf>,
    },
}

/// A way to make any number of new inputs.
#[derive(Debug, Clone, PartialEq)]
pub struct GeneratorCall {
    pub program: Program,
    /// In these, `SEED` and `SIZE` are filled in for each input.
    pub arguments: Vec<String>,
    /// The largest size at which the problem calls it, if it takes a size.
    pub largest_size: Option<u64>,
}

impl GeneratorCall {
    pub const SEED: &str = "{seed}";
    pub const SIZE: &str = "{size}";
}

impl Generated {
    pub fn by(program: Program, arguments: Vec<String>) -> Self {
        Self { program, arguments, sha256: None, file: None, convention: Convention::Plain }
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    pub is_sample: bool,
    /// If `None`, the case is judged under the options in the problem's settings.
    pub case_options: Option<Arc<CaseOptions>>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.into(), input, answer, is_sample: false, case_options: None }
    }

    /// The indices of the cases that a name, a glob or a folder's name means.
    /// A case's exact name means that case alone, whatever characters are in it.
    pub fn matching(cases: &[Self], wanted: &str) -> Vec<usize> {
        let indices = |test: &dyn Fn(&str) -> bool| {
            (0..cases.len()).filter(|&index| test(&cases[index].name)).collect::<Vec<_>>()
        };
        let exact = indices(&|name| name == wanted);
        if !exact.is_empty() {
            return exact;
        }
        let Ok(pattern) = Pattern::new(wanted.trim_end_matches('/')) else {
            return Vec::new();
        };
        let whole = indices(&|name| pattern.matches(name));
        if whole.is_empty() {
            indices(&|name| name.split('/').any(|part| pattern.matches(part)))
        } else {
            whole
        }
    }
}

/// A solution that ships with the problem.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReferenceSolution {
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
    /// Sample dialogues, in which `<` starts a line that the solution reads and `>` one that it writes.
    #[doc(hidden)]
    pub dialogues: Vec<PathBuf>,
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
    /// The zip file that `root` was unpacked from, as the user named it.
    #[doc(hidden)]
    pub archive: Option<PathBuf>,
    #[doc(hidden)]
    pub about: About,
    pub settings: Settings,
    #[doc(hidden)]
    pub cases: Vec<Case>,
    /// The problem's own solution.
    pub solution: Option<Program>,
    #[doc(hidden)]
    pub generator: Option<Program>,
    /// The ways in which its generated cases are made, apart from their seeds.
    #[doc(hidden)]
    pub generator_calls: Vec<GeneratorCall>,
    #[doc(hidden)]
    pub validators: Vec<Program>,
    #[doc(hidden)]
    pub submissions: Vec<ReferenceSolution>,
    /// The outermost group, if the problem is scored.
    #[doc(hidden)]
    pub scoring: Option<Group>,
    /// With this, a time limit that the settings lack is inferred from the submissions.
    #[doc(hidden)]
    pub timing: Option<Timing>,
    #[doc(hidden)]
    pub build_config: BuildConfig,
    #[doc(hidden)]
    pub validator_tests: Vec<ValidatorTest>,
    /// It has validators in a form that the judge cannot run.
    #[doc(hidden)]
    pub has_unrun_validators: bool,
    /// Warnings that matter only to whoever verifies the problem.
    #[doc(hidden)]
    pub notes: Vec<String>,
    /// The whole problem, if this is a learner's folder with only its samples.
    #[doc(hidden)]
    pub base: Option<Box<Problem>>,
    /// Why it can be read but not judged, such as a checker that is missing.
    #[doc(hidden)]
    pub obstacle: Option<Error>,
    /// Oddities found while loading.
    pub warnings: Vec<String>,
}

impl Problem {
    /// The problem that a learner's folder stands for, or else this one.
    #[doc(hidden)]
    pub fn whole(&self) -> &Self {
        self.base.as_deref().unwrap_or(self)
    }

    pub(crate) fn require_judgeable(&self) -> Result<()> {
        self.whole().obstacle.clone().map_or(Ok(()), Err)
    }

    /// Adds `call`, or raises the size of the one like it.
    pub(crate) fn add_generator_call(&mut self, call: GeneratorCall) {
        let is_alike = |other: &&mut GeneratorCall| {
            other.program == call.program && other.arguments == call.arguments
        };
        match self.generator_calls.iter_mut().find(is_alike) {
            Some(known) => known.largest_size = known.largest_size.max(call.largest_size),
            None => self.generator_calls.push(call),
        }
    }

    /// What to pass to `-p` to get this problem again.
    #[doc(hidden)]
    pub fn reference(&self) -> String {
        if self.is_bundled {
            self.name.clone()
        } else if self.root.as_os_str().is_empty() {
            ".".into()
        } else {
            self.archive.as_ref().unwrap_or(&self.root).display().to_string()
        }
    }
}
