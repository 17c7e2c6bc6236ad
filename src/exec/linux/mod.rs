#![allow(unsafe_code)]
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("judge runs on Linux, on x86-64 and AArch64; on Windows, use WSL 2");

pub mod channel;
pub mod client;
pub mod footprint;
pub mod landlock;
pub mod launcher;
pub mod meter;
pub mod modes;
pub mod namespace;
pub mod pool;
pub mod procfs;
pub mod protocol;
pub mod sandbox;
pub mod seccomp;
pub mod signals;
pub mod spawn;
pub mod supervise;
pub mod terminal;

/// Turns a C-style result into Rust's.
fn checked(result: impl Into<i64>) -> std::io::Result<i64> {
    match result.into() {
        -1 => Err(std::io::Error::last_os_error()),
        value => Ok(value),
    }
}
