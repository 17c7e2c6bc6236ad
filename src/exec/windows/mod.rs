//! The Windows back end. Each job's processes are in a `job_object`, which a thread of the judge
//! `supervise`s. A `probe` first finds out which of the system's figures can be believed.
//!
//! It enforces limits, but isolates nothing.

mod job_object;
mod launcher;
mod probe;
mod supervise;

pub use launcher::{Launchers, Lease};

use super::Completed;
use crate::error::Result;
use crate::model::Limits;
use std::convert::Infallible;
use std::fs::File;
use std::io;

/// Windows refuses memory when it has none, and kills nothing.
pub fn out_of_memory_kills() -> u64 {
    0
}

/// A program inherits no limits on Windows.
pub struct Ulimits;

impl Ulimits {
    pub fn raise() -> Self {
        Self
    }

    pub fn warnings(&self, _limits: &Limits) -> Vec<String> {
        Vec::new()
    }

    pub fn check(&self, _run: &Completed) -> Result<()> {
        Ok(())
    }
}

pub const END_OF_FILE: u8 = 26;

/// A pseudo-terminal, of which there is never one. Those of Windows redraw a screen, and so do not
/// pass on what a program printed.
pub struct Pty {
    pub user_end: File,
    impossible: Infallible,
}

impl Pty {
    pub fn open() -> io::Result<Self> {
        Err(io::Error::other("Windows has none that the judge can use; run this in WSL"))
    }

    pub fn has_unread_input(&self) -> io::Result<bool> {
        match self.impossible {}
    }

    pub fn is_raw(&self) -> bool {
        match self.impossible {}
    }

    pub fn keys_for(&self, _line: &[u8]) -> Vec<u8> {
        match self.impossible {}
    }
}
