//! Messages between the judge and a launcher.

use crate::exec::Features;
use crate::exec::linux::procfs::Activity;
use crate::exec::{Completed, Job};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;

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

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with stdin (unless it is named here), stdout and, if not to be captured, stderr.
    Start {
        job: Job,
        stdin_path: Option<OsString>,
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
    Finished(Completed),
    /// The launcher's own failure, which must never look like the program's.
    Failed(String),
    Activity(Activity),
    Resized,
}
