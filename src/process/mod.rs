//! Runs programs under limits and measures them. Knows no verdicts.
//!
//! A child's peak memory starts from its parent's, so programs are started not by the judge but
//! by launchers: small copies of it, each with its own namespaces and working folder. `client`
//! and `pool` run in the judge; `launcher`, `enclosure`, `supervise` and `meter` in a launcher.

mod client;
mod embedded;
mod enclosure;
mod job;
mod launcher;
mod meter;
mod pool;
mod protocol;
mod supervise;

pub use client::{Launcher, Stdin};
pub use embedded::stand_in_for;
pub use job::{Ending, Execution, Job, MAX_TASKS, Stop};
pub use launcher::serve_if_launcher;
pub use pool::{Launchers, Lease};
