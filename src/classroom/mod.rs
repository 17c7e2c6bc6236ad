//! Named checks for a student, and a gradebook for a teacher.
//!
//! `load` reads a problem's checks into a `Suite`. An `Examiner` runs it on one `Submission`, held
//! in memory as a `Tree`, and `Grading` does so for a whole `Class`. A `Term` then adds the roster,
//! lateness and marks by hand. The results are data, which `report::classroom` draws.

mod arrange;
mod build;
mod call;
mod check_run;
mod class;
mod dialogue;
mod evidence;
mod examiner;
mod failure;
mod gradebook;
mod grading;
mod journal;
mod load;
mod missing;
mod python;
mod results;
mod shell;
mod slug;
mod submission;
mod suite;
pub mod term;
mod tidy;
mod tree;
mod unit_tests;

pub use class::{Class, Site};
pub use evidence::{CheckEvidence, Screen, ScreenRow, TypedInput};
pub use examiner::{Audience, Examiner};
pub use gradebook::{Gradebook, Shard};
pub use grading::{Grading, GradingOptions, ResultSource};
pub use load::load_problem;
pub use results::{
    Cause, CheckResult, Heading, Marking, Outcome, Person, Sheet, SourceFile, StyledText,
    total_points,
};
pub use slug::Slug;
pub use submission::Submission;
pub use suite::Suite;
pub use tidy::file_name_for;
