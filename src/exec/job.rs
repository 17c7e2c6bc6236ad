//! What to run, and the facts of what it did.

use crate::exec::Policy;
use crate::model::Limits;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

/// Processes and threads, together.
pub const MAX_TASKS: u64 = 256;
pub const SMALLEST_FOLDER: u64 = 256 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    /// The program's full path, then its arguments.
    pub words: Vec<OsString>,
    /// `NAME=value` entries. `HOME` and `TMPDIR` are the working folder unless given.
    pub environment: Vec<OsString>,
    pub policy: Arc<Policy>,
    pub limits: Limits,
    /// How long it may compute and sleep.
    pub wall: Duration,
    /// Runs here in place of the working folder.
    pub current_folder: Option<OsString>,
    /// The bytes that the working folder holds.
    pub folder_bytes: u64,
}

impl Job {
    pub fn new(
        words: Vec<OsString>,
        environment: Vec<OsString>,
        policy: Arc<Policy>,
        limits: Limits,
    ) -> Self {
        Self {
            words,
            environment,
            policy,
            limits,
            wall: limits.wall(),
            current_folder: None,
            folder_bytes: SMALLEST_FOLDER.max(limits.output * 2),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Exited(i32),
    Signalled(i32),
}

impl std::fmt::Display for Exit {
    /// Follows a subject, as in "the checker exited with status 3".
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exited with status {status}"),
            Self::Signalled(signal) => {
                write!(formatter, "was killed by {}", crate::os::signals::describe(signal))
            }
        }
    }
}

/// Why the launcher ended a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LimitExceeded {
    Cpu,
    Wall,
    Memory,
    Output,
    Tasks,
    Folder,
    Requested,
}

/// CPU time and memory are summed over all of the program's processes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Completed {
    pub ending: Exit,
    pub stop: Option<LimitExceeded>,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    /// The stack's size when last seen near the memory limit.
    pub stack_bytes: u64,
    pub output_bytes: u64,
    /// Its beginning and end, if it was long.
    pub stderr: Vec<u8>,
}

impl Completed {
    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).trim().to_owned()
    }
}
