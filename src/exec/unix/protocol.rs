//! Messages between the judge and a launcher.

use crate::exec::Capabilities;
use crate::exec::job::{Job, Probe, Report};
use crate::exec::policy::Grant;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;

pub const LAUNCHER_ARGUMENT: &str = "--serve-as-launcher";

/// The folders within a launcher's own.
pub const WORK_FOLDER: &str = "work";
pub const SHARED_FOLDER: &str = "shm";
/// These name the working folder, unless a job sets them.
pub const FOLDER_VARIABLES: [&str; 2] = ["HOME", "TMPDIR"];

/// The judge's first message.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub is_confined: bool,
    /// Whether to do without what only Linux has.
    pub is_portable: bool,
    /// The tool with which the portable back end isolates programs, if there is one.
    pub sandbox_exec: Option<OsString>,
    /// An existing folder, on or in which the launcher makes its own.
    pub base: OsString,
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
    /// Comes with a descriptor of the launcher's folder.
    Ready(Offer),
    Finished(Report),
    /// The launcher's own failure, which must never look like the program's.
    Failed(String),
    Probed(Probe),
    Resized,
}

/// What a launcher found that it can do.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    /// Its own folder, as programs name it.
    pub folder: OsString,
    pub capabilities: Capabilities,
    /// It sees the user's files on read-only mounts.
    pub has_read_only_view: bool,
}
