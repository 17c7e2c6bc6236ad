//! What judging gives. Serialised, these are the JSON report.

use super::{CheckerScore, Evidence, GroupResult, Settings, Verdict};
use serde::{Deserialize, Serialize};

/// A kind of isolation that was in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Protection {
    Files,
    Network,
    Processes,
}

impl Protection {
    pub(crate) const ALL: [Self; 3] = [Self::Files, Self::Network, Self::Processes];

    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Network => "network",
            Self::Processes => "processes",
        }
    }
}

/// One solution on one case.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// The first difference, the signal's name, the checker's message or a diagnosis.
    pub message: Option<String>,
    /// Where a scored problem gives this case points of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip)]
    #[doc(hidden)]
    pub checker_score: Option<CheckerScore>,
    /// All that a checker told the judges, of which `message` is only the start.
    #[serde(skip)]
    #[doc(hidden)]
    pub feedback: Option<std::sync::Arc<str>>,
    #[serde(skip)]
    #[doc(hidden)]
    pub evidence: Option<Box<Evidence>>,
    /// It passed the memory limit with a large stack, as an endless recursion does.
    #[serde(skip)]
    #[doc(hidden)]
    pub has_exhausted_stack: bool,
}

impl CaseResult {
    /// A result for a case on which the solution did not run.
    pub(crate) fn unrun(name: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            score: None,
            checker_score: None,
            feedback: None,
            evidence: None,
            has_exhausted_stack: false,
        }
    }
}

/// One solution on one problem.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    pub problem: String,
    pub solution: String,
    /// `None` for a command.
    pub language: Option<String>,
    pub verdict: Verdict,
    /// `None` unless the problem is scored.
    pub score: Option<f64>,
    /// The compiler's text, or the message of the first failing case.
    pub message: Option<String>,
    pub isolation: Vec<Protection>,
    pub cases: Vec<CaseResult>,
    /// Empty unless there is a score. The first is the whole problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub groups: Vec<GroupResult>,
    /// The compiler's warnings, a line for each.
    #[serde(skip)]
    #[doc(hidden)]
    pub warnings: Vec<String>,
}

impl Run {
    pub(crate) fn new(
        problem: &str,
        solution: String,
        language: Option<String>,
        isolation: Vec<Protection>,
    ) -> Self {
        Self {
            problem: problem.to_owned(),
            solution,
            language,
            verdict: Verdict::Unchecked,
            score: None,
            message: None,
            isolation,
            cases: Vec::new(),
            groups: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Takes its verdict and message from `cases`.
    pub(crate) fn conclude(&mut self, cases: Vec<CaseResult>) {
        self.verdict = Verdict::overall(cases.iter().map(|case| case.verdict));
        self.cases = cases;
        self.message = self.first_failure().and_then(|case| case.message.clone());
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }
}

/// What is about to be judged, and how.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RunPlan {
    pub problem: String,
    /// The problem's folder; `None` for a bundled problem.
    pub folder: Option<String>,
    pub solution: String,
    /// The language's name for people, such as `C++`.
    pub language: Option<String>,
    pub settings: Settings,
    pub isolation: Vec<Protection>,
    pub case_names: Vec<String>,
}

/// Progress, in the order that it should be shown.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Event {
    Warning(String),
    Started(Box<RunPlan>),
    /// A step that may take a while has begun, such as compiling.
    Working(String),
    /// Cases are reported in case order, however many run at once.
    CaseFinished(CaseResult),
}
