//! Plain data: what a problem is, and what judging it gave.

mod evidence;
mod problem;
mod results;
mod settings;
mod verdict;

pub use evidence::{Difference, Evidence, Excerpt, Row, ShownLine, Speaker, Utterance};
pub use problem::{About, Case, Data, Difficulty, Generated, Problem, Program, Submission};
pub use results::{CaseResult, Event, Protection, Run, RunPlan};
pub use settings::{CompareMode, Limits, Protocol, Settings};
pub use verdict::{Expectation, Verdict};
