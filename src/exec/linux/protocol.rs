//! Messages between the judge and a launcher.

use super::features::Features;
use crate::exec::policy::Grant;
use crate::exec::{Activity, Exit, LimitExceeded, Policy};
use crate::model::Limits;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

pub const LAUNCHER_ARGUMENT: &str = "--serve-as-launcher";

/// The folders within a launcher's own.
pub const WORK_FOLDER: &str = "work";
pub const SHARED_FOLDER: &str = "shm";

/// The judge's first message.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub is_confined: bool,
    /// An existing folder, on or in which the launcher makes its own.
    pub base: OsString,
}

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

/// What a job's standard streams are, and so which descriptors come with it.
#[derive(Serialize, Deserialize)]
pub enum Wiring {
    /// Comes with stdin and stdout.
    Files,
    /// Comes with stdout. The launcher opens stdin from this path.
    NamedInput(OsString),
    /// Comes with stdin and stdout.
    Pipes,
    /// Comes with the terminal at this path, which is all three streams.
    Terminal(OsString),
    /// Comes with the judge's own stdin, stdout and stderr. The grant is for what is behind stdin.
    Attached(Option<Grant>),
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    Start {
        job: Job,
        wiring: Wiring,
        /// The bytes that the working folder may hold.
        folder_bytes: u64,
    },
    Stop,
    Probe,
    /// Sets the size of the working folder until the next job.
    Resize(u64),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Comes with a descriptor of `folder`.
    Ready {
        folder: OsString,
        features: Features,
    },
    Finished(Report),
    /// The launcher's own failure, which must never look like the program's.
    Failed(String),
    Probed(Probe),
    Resized,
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
    pub wall: Duration,
    pub peak_memory: u64,
    pub stack_bytes: u64,
    pub output_bytes: u64,
    pub stderr: Vec<u8>,
    /// The file that came with `Setup` holds all of stderr, of which `stderr` has only the ends.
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
