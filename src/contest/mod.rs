//! Timed contests: what they consist of, who leads, and sharing results with friends.

pub mod catalogue;
pub mod clock;
pub mod exchange;
pub mod history;
mod identity;
mod plan;
mod redact;
pub mod standings;
mod user;

pub use identity::{ProblemId, find_problem, is_minimised, lasting_reference};
pub use plan::{BUNDLED, Plan};
pub use redact::{OWN_CASE_PREFIX, Redactor};
pub use user::User;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{Problem, Verdict};
use identity::load_lasting;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What standings rank by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Problems solved, then the minutes taken plus a penalty for each rejected try.
    #[default]
    Icpc,
    /// Problems solved alone.
    Solved,
    /// The sum of each problem's best score.
    Score,
    /// Problems solved, then the bytes of the shortest accepted sources.
    Golf,
}

impl Scoring {
    pub fn name(self) -> &'static str {
        match self {
            Self::Icpc => "icpc",
            Self::Solved => "solved",
            Self::Score => "score",
            Self::Golf => "golf",
        }
    }
}

#[derive(Debug, Clone)]
pub struct ContestProblem {
    pub id: ProblemId,
    /// A bundled name or a full path; empty if only a friend has the problem.
    pub reference: String,
}

impl ContestProblem {
    pub fn load(&self, host: &Host) -> Result<Problem> {
        match self.reference.is_empty() {
            true => Err(Error::new(format!("{} is known only from merged results", self.id.name))),
            false => load_lasting(host, &self.reference, Path::new("")),
        }
    }
}

/// A contest whose clock has been started.
#[derive(Debug, Clone)]
pub struct Contest {
    pub id: i64,
    /// Tells this start of the contest from those on friends' machines.
    pub sitting: String,
    pub start_ms: i64,
    /// Sooner than the duration says, if it was ended early.
    pub end_ms: i64,
    pub plan: Plan,
}

impl Contest {
    pub fn is_running(&self, now: i64) -> bool {
        now < self.end_ms
    }

    pub fn position_of(&self, problem: &ProblemId) -> Option<usize> {
        self.plan.problems.iter().position(|listed| listed.id == *problem)
    }

    /// By its name, or else its letter.
    pub fn problem_called(&self, name: &str) -> Option<&ContestProblem> {
        let problems = &self.plan.problems;
        let by_letter = || (0..problems.len()).find(|&at| letter(at).eq_ignore_ascii_case(name));
        let by_name = problems.iter().position(|problem| problem.id.name == name);
        by_name.or_else(by_letter).map(|position| &problems[position])
    }

    /// As in `1:05:09 left`.
    pub fn state(&self, now: i64) -> String {
        match self.is_running(now) {
            true => format!("{} left", clock::hours(self.end_ms - now + 999)),
            false => format!("ended {}", clock::local(self.end_ms)),
        }
    }
}

/// A, B, ... Z, AA, AB and so on.
pub fn letter(position: usize) -> String {
    let before = (position / 26).checked_sub(1).map(letter).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (position % 26) as u8))
}

/// A submission, as far as standings need it. Serialised, it is an item of a results file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ContestEntry {
    /// The same on every machine, so that merging can tell what it has seen.
    pub id: String,
    pub sitting: String,
    pub user: User,
    /// Its position in the contest, from 0.
    pub problem: usize,
    /// Since the start of its sitting.
    pub elapsed_ms: i64,
    #[serde(default)]
    pub upsolving: bool,
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// Whether a lower score is better.
    #[serde(default)]
    pub minimised: bool,
    pub size: u32,
}

/// A verdict that says nothing of the solution is no attempt.
pub(super) fn counts(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::JudgeError | Verdict::Unchecked | Verdict::Skipped)
}

#[cfg(test)]
mod tests {
    use super::letter;

    #[test]
    fn letters_go_on_past_z() {
        assert_eq!([0, 25, 26, 27, 52].map(letter), ["A", "Z", "AA", "AB", "BA"]);
    }
}
