//! Plain data: what a problem is, and what judging it gave.

mod assembly;
mod evidence;
mod expectation;
mod problem;
mod results;
mod scoring;
mod settings;
mod terms;
mod verdict;

pub use assembly::{Assembly, Files, Recipe, Surroundings};
pub use evidence::{Difference, Evidence, Excerpt, Row, ShownLine, Speaker, Utterance};
pub use expectation::{Claim, Expectation, Scope};
pub use problem::{About, Case, Data, Difficulty, Generated, Problem, Program, Submission};
pub use results::{CaseResult, Event, Protection, Run, RunPlan};
pub use scoring::{Group, GroupResult, Mark, Member, Passing, Total, Worth};
pub use settings::{CompareMode, Limits, Protocol, Settings, TimeSource};
pub use terms::{Comparison, Probe, Terms, Timing};
pub use verdict::Verdict;
