//! Runs every program that the judge runs, isolated and under limits. It knows no verdicts.
//!
//! A caller describes a run as an [`Invocation`], hands it to the [`Executor`], and gets back a
//! [`Completed`]: how the program exited, what it used and what it wrote. An `Err` always means
//! that the machine or the judge failed, and says nothing of the program.
//!
//! Four callers need more than one finished run:
//! - a [`Workspace`] runs several programs in one folder, one after another;
//! - a [`Conversation`] joins a solution and an interactor by pipes;
//! - a [`TerminalRun`] puts a program on a terminal, at which the judge types;
//! - a [`Coprocess`] stays, and exchanges lines with the judge.
//!
//! Everything particular to Linux, and all of the crate's `unsafe`, is in `linux`.

mod blob;
mod capabilities;
mod completed;
mod conversation;
mod coprocess;
mod denial;
mod embedded;
mod executor;
mod file_set;
mod invocation;
mod linux;
mod meter;
mod policy;
mod relay;
mod secrets;
mod slots;
mod terminal;
mod ulimits;
mod workspace;

pub use blob::Blob;
pub use capabilities::{Capabilities, SandboxMode};
pub use completed::{Activity, Completed, Exit, LimitExceeded, MAX_STDERR_BYTES};
pub use conversation::{Conversation, Silence};
pub use coprocess::{Coprocess, Heard};
pub use denial::{denial_hint, hidden_path_hint};
pub use embedded::{stand_in_for, stand_in_for_checker};
pub use executor::{Executor, retry_if_disturbed};
pub use file_set::{FileEntry, FileSet};
pub use invocation::{Invocation, MAX_TASKS, in_workspace};
pub use linux::serve_if_launcher;
pub use policy::{Policy, PolicyBuilder};
pub use relay::Relay;
pub use secrets::Secrets;
pub use terminal::{TerminalRun, Typed};
pub use workspace::Workspace;
