//! Plain data: what a problem is, and what judging it gave.

mod build_config;
mod case_options;
mod case_pattern;
mod dialect;
mod evidence;
mod expectation;
mod path_bytes;
mod problem;
mod results;
mod scoring;
mod settings;
mod verdict;

pub use build_config::{BuildConfig, ExtraSources, Files, GraderSetup, Recipe};
pub use case_options::{CaseOptions, Comparison, Spacing, Timing, ValidatorTest};
pub use case_pattern::CasePattern;
pub use dialect::Dialect;
pub use evidence::{DiffRow, Difference, Evidence, Excerpt, ShownLine, Speaker, Utterance};
pub use expectation::{CaseSet, Claim, Expectation};
pub use problem::{
    About, Case, Convention, Data, Difficulty, Generated, GeneratorCall, OWN_CASE_PREFIX, Problem,
    Program, ReferenceSolution,
};
pub use results::{CaseResult, Event, Protection, Run, RunPlan};
pub use scoring::{CaseScoring, CheckerScore, Group, GroupResult, Member, Passing, Total};
pub use settings::{CompareMode, Limits, Protocol, Settings, TimeSource};
pub use verdict::Verdict;
