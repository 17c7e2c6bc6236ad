//! A learner's loop: read a problem, start on it, re-test on save, submit, and sit a contest.

pub mod catalogue;
pub mod clock;
pub mod columns;
pub mod contest;
mod draft;
pub mod history;
mod identity;
pub mod listen;
mod markdown;
pub mod own_case;
pub mod report;
pub mod start;
pub mod statement;
mod user;
mod veil;
pub mod watch;

pub use identity::{ProblemId, find_problem, is_minimised};
pub use user::User;
pub use veil::Veil;
