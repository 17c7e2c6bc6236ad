//! One folder of the cache, while it is filled and while it is used.

use super::manifest::{self, Check};
use crate::os::files::{self, Version};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// An entry's time of last use is no finer than this, so that most uses write nothing.
const USE_RESOLUTION: Duration = Duration::from_secs(60);

/// An entry that is not trimmed from the cache for as long as this lives.
#[derive(Debug)]
pub struct Entry {
    path: PathBuf,
    /// The folder, with a shared lock on it.
    folder: File,
    was_hashed: AtomicBool,
}

/// A folder being filled. Unless published, it is removed.
pub struct Staging {
    pub(super) folder: TempDir,
    pub(super) lock: File,
}

impl Staging {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Entry {
    pub(super) fn new(path: PathBuf, locked_folder: File) -> Self {
        Self { path, folder: locked_folder, was_hashed: AtomicBool::new(false) }
    }

    /// The entry at `path` if it is whole. A damaged one is discarded. The error says why not.
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let folder = files::hold_folder(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "it has not been made".to_owned(),
            io::ErrorKind::PermissionDenied => {
                discard(path);
                error.to_string()
            }
            _ => error.to_string(),
        })?;
        let entry = Self::new(path.to_owned(), folder);
        if let Err(damage) = entry.verify(Check::Stamps) {
            entry.discard();
            return Err(damage);
        }
        entry.mark_as_used();
        Ok(entry)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The names at the top of the entry.
    pub fn children(&self) -> io::Result<Vec<PathBuf>> {
        let mut names = Vec::new();
        for child in self.path.read_dir()? {
            names.push(PathBuf::from(child?.file_name()));
        }
        names.retain(|name| name != Path::new(manifest::FILE_NAME));
        Ok(names)
    }

    /// Whether it has gone or changed since it was opened. If so, the next search will not find it.
    /// Ask after a failure: the first call reads the files.
    pub fn is_damaged(&self) -> bool {
        let was_hashed = self.was_hashed.load(Ordering::Relaxed);
        let Err(damage) = self.verify(if was_hashed { Check::Stamps } else { Check::Contents })
        else {
            self.was_hashed.store(true, Ordering::Relaxed);
            return false;
        };
        log::debug!("cache: {} is damaged: {damage}", self.path.display());
        self.discard();
        true
    }

    fn verify(&self, check: Check) -> Result<(), String> {
        if !self.is_in_place() {
            return Err("it was removed".into());
        }
        manifest::verify(&self.path, check)
    }

    /// Whether the path still leads to the folder that was opened.
    fn is_in_place(&self) -> bool {
        match (self.folder.metadata(), self.path.metadata()) {
            (Ok(opened), Ok(current)) => {
                Version::of(&opened).identity == Version::of(&current).identity
            }
            _ => false,
        }
    }

    fn discard(&self) {
        // Another judge may have put a good entry in its place already.
        if self.is_in_place() {
            discard(&self.path);
        }
    }

    fn mark_as_used(&self) {
        let last_use = self.folder.metadata().and_then(|metadata| metadata.modified());
        if last_use.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > USE_RESOLUTION)) {
            let _ = self.folder.set_modified(SystemTime::now());
        }
    }
}

/// Frees a damaged entry's name at once, whoever holds it. What cannot be removed is left to trimming.
fn discard(path: &Path) {
    if !path.is_dir() || path.is_symlink() {
        let _ = fs::remove_file(path);
        return;
    }
    let Ok(aside) = tempfile::tempdir_in(path.with_file_name("")) else { return };
    if fs::rename(path, aside.path().join("entry")).is_ok() {
        let _ = files::empty_folder(aside.path());
    }
}
