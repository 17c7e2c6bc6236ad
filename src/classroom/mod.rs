//! Named checks for a student, and a gradebook for a teacher.
//!
//! `load` reads a problem's checks into a `Suite`. An `Examiner` runs it on one `Submission`, held
//! in memory as a `Tree`, and `Grading` does so for a whole `Roster`. The results are data, which
//! `report::classroom` draws.

mod arrange;
mod build;
mod check_run;
mod dialogue;
mod evidence;
mod examiner;
mod failure;
mod gradebook;
mod grading;
mod journal;
mod load;
mod results;
mod roster;
mod shell;
mod submission;
mod suite;
mod tree;

pub use evidence::{CheckEvidence, Screen, ScreenRow, TypedInput};
pub use examiner::{Audience, Examiner};
pub use gradebook::{Gradebook, Shard};
pub use grading::{Grading, ResultSource};
pub use load::load_problem;
pub use results::{Cause, CheckResult, Heading, Outcome, Sheet, StyledText, total_points};
pub use roster::Roster;
pub use submission::Submission;
pub use suite::Suite;
