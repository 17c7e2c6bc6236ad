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
//! A back end starts, measures and ends the programs, and is given each as a `job`. `windows` is one.
//! `linux` and `portable` are the others, and share the launcher processes of `unix`.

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
mod job;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod policy;
#[cfg(unix)]
mod portable;
mod relay;
mod secrets;
mod slots;
mod specimen;
mod stderr;
mod terminal;
#[cfg(unix)]
mod unix;
mod watchdog;
#[cfg(windows)]
mod windows;
mod workspace;

#[cfg(unix)]
use unix as backend;
#[cfg(windows)]
use windows as backend;

pub use blob::Blob;
pub use capabilities::{Backend, Capabilities, SandboxMode};
pub use completed::{Activity, Completed, Exit, LimitExceeded, MAX_STDERR_BYTES};
pub use conversation::{Conversation, Silence};
pub use coprocess::{Coprocess, Heard};
pub use denial::{denial_hint, hidden_path_hint};
pub use embedded::{stand_in_for, stand_in_for_cat, stand_in_for_checker, stand_in_for_specimen};
pub use executor::{Executor, retry_if_disturbed};
pub use file_set::{FileEntry, FileSet};
pub use invocation::{Invocation, MAX_TASKS, in_workspace};
pub use policy::{Policy, PolicyBuilder};
pub use relay::Relay;
pub use secrets::Secrets;
pub use specimen::Specimen;
pub use terminal::{TerminalRun, Typed};
pub use workspace::Workspace;

/// Does `work`, with a launcher that costs less to start than the usual one. It is for the very start
/// of a command, since a launcher's size counts towards the memory of the programs that it starts.
pub fn with_quick_launcher<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    return linux::with_forked_launcher(work);
    #[cfg(not(target_os = "linux"))]
    work()
}

/// Call this first in `main`. The judge starts programs through copies of the running
/// executable; in such a copy, this function does that work and never returns.
pub fn serve_if_launcher() {
    #[cfg(unix)]
    unix::serve_if_asked();
    if let Some(status) = embedded::run_if_asked() {
        std::process::exit(status.into());
    }
}
