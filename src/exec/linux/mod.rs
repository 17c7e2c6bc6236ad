//! The Linux back end. It has three kinds of process:
//!
//! - the judge, which leases launchers from a `pool` and talks to each through a `client`;
//! - a `launcher`, a copy of the judge's executable that has entered the `sandbox` once, and then
//!   starts and `supervise`s one job after another;
//! - the job's own processes.
//!
//! Entering a sandbox takes milliseconds, and starting a program from inside one far less. That is
//! why launchers are kept and reused.

#![allow(unsafe_code)]
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("judge runs on Linux, on x86-64 and AArch64; on Windows, use WSL 2");

mod broker;
mod channel;
mod client;
mod features;
mod footprint;
mod landlock;
mod launcher;
mod namespace;
mod pool;
mod procfs;
mod protocol;
mod pty;
mod sampler;
mod sandbox;
mod seccomp;
mod signals;
mod spawn;
mod stderr;
mod supervise;
mod tracer;

pub use client::{Stdin, Streams};
pub use launcher::serve_if_launcher;
pub use pool::{Launchers, Lease};
pub use procfs::out_of_memory_kills;
pub use protocol::{Job, StopReason};
pub use pty::{END_OF_FILE, Pty};

/// Turns a C-style result into Rust's.
fn checked(result: impl Into<i64>) -> std::io::Result<i64> {
    match result.into() {
        -1 => Err(std::io::Error::last_os_error()),
        value => Ok(value),
    }
}
