//! What the Linux and portable back ends share. There are three kinds of process:
//!
//! - the judge, which leases launchers from a `pool` and talks to each through a `client`;
//! - a `launcher`, a copy of the judge's executable that has set up its sandbox once, and then
//!   starts and `supervise`s one job after another;
//! - the job's own processes.
//!
//! Entering a sandbox takes milliseconds, and starting a program from inside one far less. That is
//! why launchers are kept and reused. A launcher also outlives a killed judge, to clean up after it.

#![allow(unsafe_code)]

mod channel;
pub mod children;
mod client;
pub mod launcher;
pub mod launcher_process;
mod pool;
pub mod protocol;
mod pty;
pub mod signals;
pub mod supervise;
mod ulimits;

pub use launcher::serve_if_asked;
pub use pool::{Launchers, Lease};
pub use pty::{END_OF_FILE, Pty};
pub use ulimits::Ulimits;

use rustix::time::{ClockId, clock_gettime};
use std::time::Duration;

/// How many processes the kernel has killed for want of memory, where it tells.
pub fn out_of_memory_kills() -> u64 {
    #[cfg(target_os = "linux")]
    return super::linux::procfs::out_of_memory_kills();
    #[cfg(not(target_os = "linux"))]
    0
}

/// Does `work`, and also returns the CPU time that it took.
pub fn with_cost<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let before = now();
    let result = work();
    (result, now().saturating_sub(before))
}

/// Turns a C-style result into Rust's.
pub fn checked(result: impl Into<i64>) -> std::io::Result<i64> {
    match result.into() {
        -1 => Err(std::io::Error::last_os_error()),
        value => Ok(value),
    }
}
