//! Builds, generated cases and notes, shared safely by any number of judges.
//!
//! An entry is a folder `<kind>/<key>` that is published by one rename and never changes.
//! Its users hold a shared lock on it, and only an entry that nobody holds is removed.

mod key;
mod trim;

pub use key::{Key, sha256};

use crate::error::{Context, Error, Result};
use crate::os::files;
use crate::sync::lock;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, DirBuilder, File};
use std::io::{Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

const NOTES: &str = "notes";
const STAGING: &str = "staging";
/// Where launchers have their working folders.
const LAUNCHERS: &str = "box";
/// An entry's time of last use is no finer than this, so that most uses write nothing.
const USE_RESOLUTION: Duration = Duration::from_secs(60);

pub struct Cache {
    root: PathBuf,
    limit: u64,
    pinned: Mutex<Vec<Entry>>,
}

/// An entry that stays in the cache for as long as this lives.
#[derive(Debug)]
pub struct Entry {
    path: PathBuf,
    _lock: File,
}

impl Entry {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A folder being filled. Unless published, it is removed.
pub struct Staging {
    folder: TempDir,
    lock: File,
}

impl Staging {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Cache {
    /// `limit` is in bytes.
    pub fn open(root: &Path, limit: u64) -> Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(root.join(LAUNCHERS));
        let root = created.and_then(|()| root.canonicalize()).at(root);
        let advise = |error| {
            Error::new(format!("{error}; set JUDGE_HOME to a folder that you can write to"))
        };
        Ok(Self { root: root.map_err(advise)?, limit, pinned: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn launcher_base(&self) -> PathBuf {
        self.root.join(LAUNCHERS)
    }

    pub fn get(&self, kind: &str, key: &str) -> Option<Entry> {
        let path = self.root.join(kind).join(key);
        let folder = File::open(&path).ok()?;
        folder.lock_shared().ok()?;
        // It may have been removed between the opening and the locking.
        let metadata = folder.metadata().ok()?;
        if path.metadata().ok()?.ino() != metadata.ino() {
            return None;
        }
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > USE_RESOLUTION) {
            let _ = folder.set_modified(SystemTime::now());
        }
        Some(Entry { path, _lock: folder })
    }

    /// The entry, which `fill` makes in an empty folder if it is missing.
    pub fn get_or_make(
        &self,
        kind: &str,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Entry> {
        if let Some(entry) = self.get(kind, key) {
            return Ok(entry);
        }
        let staging = self.stage()?;
        fill(staging.path())?;
        self.publish(kind, key, staging)
    }

    /// The entry, which is made of one file called `name` if it is missing.
    pub fn store_file(
        &self,
        kind: &str,
        key: &str,
        name: &str,
        mut contents: impl Read,
    ) -> Result<Entry> {
        self.get_or_make(kind, key, |folder| {
            let file = File::create(folder.join(name));
            file.and_then(|mut file| std::io::copy(&mut contents, &mut file)).map(drop).at(folder)
        })
    }

    pub fn stage(&self) -> Result<Staging> {
        let parent = self.folder(STAGING)?;
        let folder = tempfile::Builder::new().prefix("").tempdir_in(&parent).at(&parent)?;
        let lock = File::open(folder.path()).at(folder.path())?;
        lock.lock_shared().at(folder.path())?;
        Ok(Staging { folder, lock })
    }

    /// Makes `staging` an entry. If another judge was first, its entry serves instead.
    pub fn publish(&self, kind: &str, key: &str, mut staging: Staging) -> Result<Entry> {
        let path = self.folder(kind)?.join(key);
        let bytes = files::disk_usage(staging.path()).0;
        while let Err(error) = fs::rename(staging.path(), &path) {
            match self.get(kind, key) {
                Some(entry) => return Ok(entry),
                // The rival was removed in between.
                None if error.kind() == std::io::ErrorKind::DirectoryNotEmpty && !path.exists() => {
                }
                None => return Err(error).at(&path),
            }
        }
        staging.folder.disable_cleanup(true);
        self.record_growth(bytes);
        Ok(Entry { path, _lock: staging.lock })
    }

    /// Holds `entry` for as long as the cache is open, and returns its path.
    pub fn pin(&self, entry: Entry) -> PathBuf {
        let (path, mut pinned) = (entry.path.clone(), lock(&self.pinned));
        if pinned.iter().all(|held| held.path != path) {
            pinned.push(entry);
        }
        path
    }

    pub fn note<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        postcard::from_bytes(&fs::read(self.root.join(NOTES).join(key.finish())).ok()?).ok()
    }

    /// A note only saves work, so failing to write one is no error.
    pub fn write_note<T: Serialize>(&self, key: &Key, value: &T) {
        let write = || {
            let folder = self.folder(NOTES).ok()?;
            let bytes = postcard::to_allocvec(value).ok()?;
            let mut file = tempfile::NamedTempFile::new_in(&folder).ok()?;
            file.write_all(&bytes).ok()?;
            file.persist(folder.join(key.finish())).ok().map(|_| bytes.len())
        };
        self.record_growth(write().unwrap_or(0) as u64);
    }

    /// The right to do `task`, unless another judge is doing it.
    pub fn claim(&self, task: &str) -> Option<File> {
        let file = File::create(self.root.join(format!("{task}.lock"))).ok()?;
        file.try_lock().ok().map(|()| file)
    }

    fn folder(&self, kind: &str) -> Result<PathBuf> {
        let path = self.root.join(kind);
        match fs::create_dir(&path) {
            Err(error) if !path.is_dir() => Err(error).at(&path),
            _ => Ok(path),
        }
    }
}
