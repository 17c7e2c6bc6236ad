//! Runs programs under limits and measures them. Knows no verdicts.

mod capabilities;
mod embedded;
mod job;
pub mod linux;
mod policy;
mod secrets;

pub use capabilities::{Features, SandboxMode, denial_hint};
pub use embedded::stand_in_for;
pub use job::{Completed, Exit, Job, LimitExceeded, MAX_TASKS};
pub use linux::client::{Launcher, Stdin};
pub use linux::landlock::Access;
pub use linux::launcher::serve_if_launcher;
pub use linux::pool::{Launchers, Lease};
pub use policy::{Grant, Policy, PolicyBuilder};
pub use secrets::Secrets;
