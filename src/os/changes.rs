//! Being told when files in some folders are saved, replaced or removed.

use super::files::Version;
use super::poll::{self, Interest, Source};
#[cfg(target_os = "linux")]
use super::unix::inotify::Inotify;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const SCAN_INTERVAL: Duration = Duration::from_millis(200);

/// Folders are watched, not files, since many editors save by renaming a new file over the old.
pub struct Changes(Watcher);

enum Watcher {
    #[cfg(target_os = "linux")]
    Notified(Inotify),
    /// Each folder, with what it held when it was last scanned.
    Scanning(Mutex<HashMap<PathBuf, Listing>>),
}

type Listing = HashMap<OsString, Option<Version>>;

impl Changes {
    pub fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if super::uses_linux_features() {
            return Ok(Self(Watcher::Notified(Inotify::new()?)));
        }
        Ok(Self(Watcher::Scanning(Mutex::default())))
    }

    /// Watching a folder again does nothing, nor does watching one that has gone or is private.
    pub fn watch(&self, folder: &Path) -> io::Result<()> {
        match &self.0 {
            #[cfg(target_os = "linux")]
            Watcher::Notified(inotify) => inotify.watch(folder),
            Watcher::Scanning(listings) => {
                let mut listings = listings.lock().unwrap_or_else(PoisonError::into_inner);
                listings.entry(folder.to_owned()).or_insert_with(|| list(folder));
                Ok(())
            }
        }
    }

    /// Waits until something happens, one of `others` is readable or `timeout` has passed, though
    /// it may return sooner. Returns whether anything has happened since the last call.
    pub fn wait<'a>(
        &'a self,
        others: impl Iterator<Item = Source<'a>>,
        timeout: Option<Duration>,
    ) -> io::Result<bool> {
        match &self.0 {
            #[cfg(target_os = "linux")]
            Watcher::Notified(inotify) => {
                poll::wait(others.chain([inotify.descriptor()]).map(Interest::Read), timeout)?;
                Ok(inotify.take())
            }
            Watcher::Scanning(listings) => {
                poll::wait(others.map(Interest::Read), timeout.or(Some(SCAN_INTERVAL)))?;
                let mut listings = listings.lock().unwrap_or_else(PoisonError::into_inner);
                let mut has_changed = false;
                for (folder, before) in listings.iter_mut() {
                    let now = list(folder);
                    has_changed |= now != *before;
                    *before = now;
                }
                Ok(has_changed)
            }
        }
    }
}

fn list(folder: &Path) -> Listing {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let version = |entry: &std::fs::DirEntry| Some(Version::of(&entry.metadata().ok()?));
    entries.map(|entry| (entry.file_name(), version(&entry))).collect()
}
