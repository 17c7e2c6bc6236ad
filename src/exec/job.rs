//! What the executor hands to a back end, and what it gets back.

use super::backend::Pty;
use super::{Activity, Exit, LimitExceeded, Policy};
use crate::model::Limits;
use crate::os::pipes::Stream;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The bytes that any job may write in its working folder.
pub const SMALLEST_FOLDER: u64 = 256 << 20;
pub const MAX_FOLDER_ENTRIES: u64 = 20_000;

/// An invocation, once its files are in place and its paths are those inside the sandbox.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub argv: Vec<OsString>,
    pub env: Vec<OsString>,
    pub current_folder: OsString,
    pub shared_folder: Option<OsString>,
    pub opens_terminals: bool,
    pub policy: Arc<Policy>,
    pub limits: Limits,
    pub wall: Duration,
}

impl Job {
    /// Its environment, in which each of `names` is the working folder unless it has a value.
    pub fn environment_in(&self, work: &Path, names: &[&str]) -> Vec<OsString> {
        let mut environment = self.env.clone();
        for name in names {
            let mut entry = OsString::from(format!("{name}="));
            let prefix = entry.as_encoded_bytes();
            if !environment.iter().any(|other| other.as_encoded_bytes().starts_with(prefix)) {
                entry.push(work);
                environment.push(entry);
            }
        }
        environment
    }
}

/// The most that a working folder holds during a job, if the judge has put `room` bytes in it.
pub fn folder_bytes(limits: &Limits, room: u64) -> u64 {
    // Rounding spares a change of size between most jobs.
    SMALLEST_FOLDER.max(limits.output * 2) + room.next_multiple_of(64 << 20)
}

/// Whether a folder on disk holds more than `max_bytes`, or too many files.
pub fn is_overfull(folder: &Path, max_bytes: u64) -> bool {
    let (bytes, entries) = crate::os::files::disk_usage(folder);
    bytes > max_bytes || entries > MAX_FOLDER_ENTRIES
}

pub enum Stdin {
    /// A nameless file that nobody can change.
    Open(File),
    /// A file that the launcher opens, which spares copying a large one.
    #[cfg_attr(windows, allow(dead_code))]
    Path(PathBuf),
}

/// The launcher enforces a job's `wall` only with `Files`. On pipes or a terminal a job also waits
/// for others, and only the judge can tell whose time that is.
pub enum Streams<'a> {
    Files {
        stdin: Stdin,
        stdout: Stream<'a>,
    },
    Pipes {
        stdin: Stream<'a>,
        stdout: Stream<'a>,
    },
    #[cfg_attr(windows, allow(dead_code))]
    Terminal(&'a Pty),
    /// stdin, stdout and stderr, which are the user's own.
    Attached([Stream<'a>; 3]),
}

/// Why the launcher killed a job.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum StopReason {
    Limit(LimitExceeded),
    Asked,
}

/// A job that has ended.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub exit: Exit,
    pub stopped: Option<StopReason>,
    pub cpu: Duration,
    /// The system does not measure CPU time, so `cpu` is the time on the wall.
    pub is_timed_by_wall: bool,
    pub wall: Duration,
    pub peak_memory: u64,
    pub stack_bytes: u64,
    pub output_bytes: u64,
    pub stderr: Vec<u8>,
    /// A file of the judge's holds all of stderr, of which `stderr` has only the ends.
    pub has_long_stderr: bool,
    /// The judge's copy of that file.
    #[serde(skip)]
    pub long_stderr: Option<File>,
}

/// A job at one moment.
#[derive(Serialize, Deserialize)]
pub struct Probe {
    pub activity: Activity,
    pub cpu: Duration,
}
