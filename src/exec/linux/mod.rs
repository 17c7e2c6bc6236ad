//! The Linux back end: a launcher's `sandbox`, and the `control` of the processes in it.

#![allow(unsafe_code)]
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("on Linux, judge runs on x86-64 and AArch64");

mod broker;
mod control;
mod features;
mod footprint;
mod fork;
mod landlock;
mod namespace;
pub mod procfs;
mod sampler;
mod sandbox;
mod seccomp;
mod spawn;
mod tracer;

pub use control::Control;
pub use fork::with_forked_launcher;
