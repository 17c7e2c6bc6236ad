//! Named checks for a student, and a gradebook for a teacher.
//!
//! `load` reads a problem's checks into a `Suite`. An `Examiner` runs it on one `Submission`, held
//! in memory as a `Tree`; `grade` does so for a `Roster`, and `report` renders the results.

mod arrange;
mod attempt;
mod build;
mod dialogue;
mod examiner;
mod failure;
mod gradebook;
mod grading;
mod journal;
mod load;
pub mod report;
mod results;
mod roster;
mod shell;
mod submission;
mod suite;
mod tree;

pub use examiner::{Audience, Examiner};
pub use gradebook::{Gradebook, Shard};
pub use grading::{Grading, Progress};
pub use load::load_problem;
pub use results::{CheckResult, Heading, Outcome, Sheet};
pub use roster::Roster;
pub use submission::Submission;
pub use suite::Suite;
