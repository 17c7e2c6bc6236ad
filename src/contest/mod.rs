//! Submitting, history and timed contests.
//!
//! A [`Plan`] says what a contest consists of, and becomes a [`Contest`] when its clock starts.
//! [`submit`] judges a source and records it in [`history`]; if a contest has the problem, that also
//! makes a [`ContestEntry`], from which come the [`standings`]. While a contest runs, the
//! [`Redactor`] hides its secret cases.

pub mod catalogue;
pub mod clock;
pub mod exchange;
pub mod history;
mod identity;
mod lifecycle;
mod plan;
mod redact;
mod snapshot;
pub mod standings;
pub mod submit;
pub mod testing;
mod user;

pub use identity::{ProblemId, find_problem, is_minimised, lasting_reference};
pub use lifecycle::{ContestLog, all_contests, end, start};
pub use plan::{BUNDLED, Plan, RuleChoices};
pub use redact::{Redactor, hides_topics, refuse_during_contest};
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
        if self.reference.is_empty() {
            return Err(Error::new(format!("{} is known only from merged results", self.id.name)));
        }
        load_lasting(host, &self.reference, Path::new(""))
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

    pub fn problem_with_id(&self, id: &ProblemId) -> Option<&ContestProblem> {
        self.position_of(id).map(|position| &self.plan.problems[position])
    }

    /// By its name, or else its letter.
    pub fn problem_called(&self, name: &str) -> Option<&ContestProblem> {
        let problems = &self.plan.problems;
        let by_name = problems.iter().position(|problem| problem.id.name == name);
        let by_letter = (0..problems.len()).find(|&at| letter(at).eq_ignore_ascii_case(name));
        by_name.or(by_letter).map(|position| &problems[position])
    }

    /// Rounded up, so that it is 0 only once the contest is over.
    pub fn seconds_left(&self, now: i64) -> i64 {
        (self.end_ms - now + 999).max(0) / 1000
    }

    /// As in `1:05:09 left`.
    pub fn state(&self, now: i64) -> String {
        if self.is_running(now) {
            format!("{} left", clock::hours(self.seconds_left(now) * 1000))
        } else {
            format!("ended {}", clock::local(self.end_ms))
        }
    }
}

/// A, B, ... Z, AA, AB and so on.
pub fn letter(position: usize) -> String {
    let mut letters = if position < 26 { String::new() } else { letter(position / 26 - 1) };
    letters.push(char::from(b'A' + (position % 26) as u8));
    letters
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

/// A verdict that says nothing about the solution makes no entry.
fn counts_in_contest(verdict: Verdict) -> bool {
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
