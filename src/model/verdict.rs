//! Verdicts.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// Some of a scored problem's points.
    #[serde(rename = "PARTIAL")]
    Partial,
    /// The problem, its checker or the judge is at fault.
    #[serde(rename = "JE")]
    JudgeError,
    #[serde(rename = "SKIPPED")]
    Skipped,
    /// It ran cleanly, but the case has no answer.
    #[serde(rename = "UNCHECKED")]
    Unchecked,
}

impl Verdict {
    /// The ways in which a program that builds can fail a case outright.
    pub(crate) const REJECTIONS: [Self; 5] = [
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
    ];

    /// As in `TLE|RE`.
    pub(crate) fn either(verdicts: &[Self]) -> String {
        verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join("|")
    }

    /// The short form, as in JSON: `AC`, `WA` and so on.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn description(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::Partial => ("PARTIAL", "partly accepted"),
            Self::JudgeError => ("JE", "judge error"),
            Self::Skipped => ("SKIPPED", "skipped"),
            Self::Unchecked => ("UNCHECKED", "not checked"),
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped | Self::Unchecked)
    }

    /// A run's verdict: its first failure in case order, else whether anything was checked.
    pub(crate) fn overall(cases: impl Iterator<Item = Self> + Clone) -> Self {
        let failure = cases.clone().find(|verdict| verdict.is_failure());
        let accepted = cases.clone().find(|&verdict| verdict == Self::Accepted);
        failure.or(accepted).unwrap_or(Self::Unchecked)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}
