//! How a problem is judged. Flags, problem.toml and judge.toml each give one layer.

use super::{Case, CaseOptions, Dialect, Program};
use serde::{Deserialize, Serialize};
use std::path::{Component, Path};
use std::sync::Arc;
use std::time::Duration;

const MIB: u64 = 1 << 20;
const LONGEST_SECONDS: f64 = 3600.0;
const LARGEST_MIB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CompareMode {
    /// Ignores white space at the end of a line, and empty lines at the end.
    #[default]
    Lines,
    /// Ignores all layout.
    Tokens,
    /// Compares bytes, and leaves input and answer untouched.
    Exact,
}

/// How a checker or interactor is called, and what its exit status means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Protocol {
    #[default]
    Testlib,
    Icpc,
    /// A checker that prints a score from 0 to 1 on stdout, and its message on stderr.
    Cms,
}

/// Where a time limit came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum TimeSource {
    #[default]
    Stated,
    /// From the times of the problem's own solutions on this machine.
    Inferred,
    /// It will be inferred when something is first judged.
    Pending,
}

/// One layer of settings. What is `None` falls through to the layer below.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// CPU seconds.
    pub time_limit: Option<f64>,
    /// MiB of resident memory.
    pub memory_limit: Option<u64>,
    /// MiB.
    pub output_limit: Option<u64>,
    pub compare: Option<CompareMode>,
    pub ignore_case: Option<bool>,
    /// Absolute or relative.
    pub tolerance: Option<f64>,
    /// The solution reads this file in place of stdin.
    pub input_file: Option<String>,
    /// The solution writes this file in place of stdout.
    pub output_file: Option<String>,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub protocol: Option<Protocol>,
    #[doc(hidden)]
    pub time_source: TimeSource,
    /// These must accept an output as well as `checker`.
    #[doc(hidden)]
    pub more_checkers: Vec<Program>,
    /// How often the checker or interactor may have a solution run on one case.
    #[doc(hidden)]
    pub passes: Option<u32>,
    /// The interactor takes part in the first pass only; later ones read and print as usual.
    #[doc(hidden)]
    pub talks_only_once: bool,
    #[doc(hidden)]
    pub dialect: Option<Dialect>,
    /// CPU seconds that a checker or interactor gets at least.
    #[doc(hidden)]
    pub jury_time_limit: Option<f64>,
    /// MiB of memory that a checker or interactor gets at least.
    #[doc(hidden)]
    pub jury_memory_limit: Option<u64>,
    /// The problem is a package in another tool's format, which brings its own rules.
    #[doc(hidden)]
    pub is_foreign_package: bool,
    /// The problem is said to be interactive, so its samples are no use without an interactor.
    #[doc(hidden)]
    pub is_interactive: bool,
    /// The options of the cases that have none of their own.
    #[doc(hidden)]
    pub case_options: Option<Arc<CaseOptions>>,
}

impl Settings {
    /// These settings, with gaps filled from `lower`.
    #[doc(hidden)]
    pub fn over(&self, lower: &Self) -> Self {
        // Asking for `exact` also sets aside the leniency of lower layers.
        let is_exact = self.compare == Some(CompareMode::Exact);
        let lower_ignore_case = if is_exact { None } else { lower.ignore_case };
        let lower_tolerance = if is_exact { None } else { lower.tolerance };
        let time_limit_layer = if self.time_limit.is_some() { self } else { lower };
        let checker_layer = if self.checker.is_some() { self } else { lower };
        let has_jury = self.checker.is_some() || self.interactor.is_some();
        Self {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            compare: self.compare.or(lower.compare),
            ignore_case: self.ignore_case.or(lower_ignore_case),
            tolerance: self.tolerance.or(lower_tolerance),
            input_file: self.input_file.clone().or(lower.input_file.clone()),
            output_file: self.output_file.clone().or(lower.output_file.clone()),
            checker: self.checker.clone().or(lower.checker.clone()),
            interactor: self.interactor.clone().or(lower.interactor.clone()),
            protocol: self.protocol.or(lower.protocol),
            time_source: time_limit_layer.time_source,
            more_checkers: checker_layer.more_checkers.clone(),
            passes: self.passes.or(lower.passes),
            talks_only_once: self.talks_only_once || lower.talks_only_once,
            dialect: if has_jury { self.dialect } else { lower.dialect },
            jury_time_limit: self.jury_time_limit.or(lower.jury_time_limit),
            jury_memory_limit: self.jury_memory_limit.or(lower.jury_memory_limit),
            is_foreign_package: self.is_foreign_package || lower.is_foreign_package,
            is_interactive: self.is_interactive || lower.is_interactive,
            case_options: self.case_options.clone().or(lower.case_options.clone()),
        }
    }

    /// The error describes the first value that is out of range.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        let mut times = self.time_limit.iter().chain(&self.jury_time_limit);
        if let Some(seconds) = times.find(|seconds| !(0.001..=LONGEST_SECONDS).contains(*seconds)) {
            return Err(format!(
                "the time limit is {seconds}; it must be from 0.001 to {LONGEST_SECONDS} seconds"
            ));
        }
        for (name, limit) in [
            ("memory", self.memory_limit),
            ("output", self.output_limit),
            ("memory", self.jury_memory_limit),
        ] {
            if let Some(size) = limit.filter(|size| !(1..=LARGEST_MIB).contains(size)) {
                return Err(format!(
                    "the {name} limit is {size}; it must be from 1 to {LARGEST_MIB} MiB"
                ));
            }
        }
        if let Some(tolerance) = self.tolerance.filter(|t| !t.is_finite() || *t < 0.0) {
            return Err(format!("the tolerance is {tolerance}; it must be a number, 0 or more"));
        }
        if self.protocol == Some(Protocol::Cms) && self.interactor.is_some() {
            return Err(
                "the cms protocol is for checkers; an interactor needs testlib or icpc".into()
            );
        }
        for name in self.input_file.iter().chain(&self.output_file) {
            let first = Path::new(name).components().next();
            if first != Some(Component::Normal(name.as_ref())) {
                return Err(format!(
                    "the input or output file is {name:?}; it must be a plain name such as \"data.txt\""
                ));
            }
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn limits(&self) -> Limits {
        Limits {
            cpu: Duration::from_secs_f64(self.time_limit.unwrap_or(2.0)),
            memory: self.memory_limit.unwrap_or(1024) * MIB,
            output: self.output_limit.unwrap_or(64) * MIB,
        }
    }

    /// Whether byte order marks and carriage returns are removed from case files before use.
    pub(crate) fn cleans_cases(&self) -> bool {
        self.cleans_under(self.usual_options())
    }

    /// As `cleans_cases`, for a case with these options.
    pub(crate) fn cleans_under(&self, case_options: &CaseOptions) -> bool {
        // On Windows a program's output loses its carriage returns, so an answer must too.
        let cleans_for = |mode| mode != CompareMode::Exact || cfg!(windows);
        self.compare.map_or(!case_options.is_verbatim, cleans_for)
    }

    pub(crate) fn usual_options(&self) -> &CaseOptions {
        self.case_options.as_deref().unwrap_or(CaseOptions::PLAIN)
    }

    pub(crate) fn options_of<'a>(&'a self, case: &'a Case) -> &'a CaseOptions {
        case.case_options.as_deref().unwrap_or(self.usual_options())
    }

    /// The limits on a case with these options, whose answer has `answer_size` bytes.
    pub(crate) fn limits_for(&self, case_options: &CaseOptions, answer_size: u64) -> Limits {
        let mut limits = self.limits();
        if let Some(share) = case_options.time_share {
            limits.cpu = limits.cpu.mul_f64(share);
        }
        if let Some(share) = case_options.memory_share {
            limits.memory = (limits.memory as f64 * share).round() as u64;
        }
        if self.output_limit.is_none() {
            limits.output = limits.output.max(answer_size.saturating_mul(2));
        }
        limits
    }
}

/// What one run of a program may use. Sizes are in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    pub cpu: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    pub const fn new(seconds: u64, memory_mib: u64, output_mib: u64) -> Self {
        Self {
            cpu: Duration::from_secs(seconds),
            memory: memory_mib * MIB,
            output: output_mib * MIB,
        }
    }

    /// How long a program may compute and sleep. Waiting for a busy core is not counted.
    pub fn wall(&self) -> Duration {
        self.cpu * 2 + Duration::from_secs(1)
    }
}
