//! Builds, generated cases and notes, shared safely by any number of judges.
//!
//! An entry is a folder `<kind>/<key>` that is published by one rename and never changes.
//! Its users hold a shared lock on it, and only an entry that nobody holds is trimmed.
//! Anything here may be deleted or damaged at any time. It then counts as missing, and is made again.

mod entry;
mod key;
mod manifest;
mod stamp;
mod trim;

pub use entry::{Entry, Staging};
pub use key::{Key, sha256};
pub use manifest::FILE_NAME as MANIFEST_FILE;
pub use stamp::Stamp;

use crate::error::{Context, Error, Result};
use crate::os::RealPath;
use crate::os::files;
use crate::sync::lock;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const NOTES: &str = "notes";
const STAGING: &str = "staging";
/// Where launchers have their working folders.
const LAUNCHERS: &str = "box";
/// Longer than any one command needs an entry, yet a judge that runs for weeks lets go of it.
const PIN_DURATION: Duration = Duration::from_secs(24 * 60 * 60);
/// A rival's entry can vanish between blocking a rename and being opened, but not time after time.
const PUBLISH_ATTEMPTS: usize = 5;

pub struct Cache {
    root: PathBuf,
    limit: u64,
    /// Each with the time at which it was last asked for.
    pinned: Mutex<Vec<(Entry, Instant)>>,
}

impl Cache {
    /// `limit` is in bytes.
    pub fn open(root: &Path, limit: u64) -> Result<Self> {
        let created = files::create_private_folder(&root.join(LAUNCHERS));
        let root = created.and_then(|()| root.real_path()).at(root).map_err(|error| {
            Error::new(format!("{error}; set JUDGE_HOME to a folder that you can write to"))
        })?;
        Ok(Self { root, limit, pinned: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder of the entry that holds `real_path`, if that is in the cache.
    pub fn entry_around(&self, real_path: &Path) -> Option<PathBuf> {
        let kind_and_key = real_path.strip_prefix(&self.root).ok()?.iter().take(2);
        Some(self.root.join(kind_and_key.collect::<PathBuf>()))
    }

    pub fn launcher_base(&self) -> PathBuf {
        self.root.join(LAUNCHERS)
    }

    /// The entry, if it exists and is whole.
    pub fn get(&self, kind: &str, key: &str) -> Option<Entry> {
        let opened = Entry::open(&self.root.join(kind).join(key));
        match &opened {
            Ok(_) => log::debug!("cache: using {kind}/{key}"),
            Err(reason) => log::debug!("cache: cannot use {kind}/{key}: {reason}"),
        }
        opened.ok()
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
            let mut file = self.writing(File::create(folder.join(name)))?;
            self.writing(io::copy(&mut contents, &mut file))?;
            Ok(())
        })
    }

    pub fn stage(&self) -> Result<Staging> {
        let parent = self.writing(self.folder(STAGING))?;
        let folder = self.writing(tempfile::Builder::new().prefix("").tempdir_in(parent))?;
        let lock = self.writing(files::hold_folder(folder.path()))?;
        Ok(Staging { folder, lock })
    }

    /// Makes `staging` an entry. If another judge was first, its entry serves instead.
    pub fn publish(&self, kind: &str, key: &str, mut staging: Staging) -> Result<Entry> {
        let path = self.writing(self.folder(kind))?.join(key);
        self.writing(manifest::write(staging.path()))?;
        let (bytes, _) = files::disk_usage(staging.path());
        let mut attempts = 0;
        while let Err(error) = files::rename_folder(staging.path(), &path) {
            if let Some(entry) = self.get(kind, key) {
                return Ok(entry);
            }
            attempts += 1;
            if attempts == PUBLISH_ATTEMPTS {
                return self.writing(Err(error));
            }
        }
        log::debug!("cache: stored {kind}/{key}");
        staging.folder.disable_cleanup(true);
        self.record_growth(bytes);
        Ok(Entry::new(path, staging.lock))
    }

    /// Holds `entry` for a day, and returns its path. Where there is an owner for it, keep it there.
    pub fn pin(&self, entry: Entry) -> PathBuf {
        let path = entry.path().to_owned();
        self.release_old_pins();
        let mut pinned = lock(&self.pinned);
        pinned.retain(|(held, _)| held.path() != path);
        pinned.push((entry, Instant::now()));
        path
    }

    fn release_old_pins(&self) {
        lock(&self.pinned).retain(|(_, since)| since.elapsed() < PIN_DURATION);
    }

    /// A small value that an earlier run wrote down.
    pub fn note<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        let name = key.finish();
        let bytes = fs::read(self.root.join(NOTES).join(&name));
        let value = bytes.as_deref().ok().and_then(decode);
        match (&value, &bytes) {
            (Some(_), _) => log::debug!("cache: using {NOTES}/{name}"),
            (None, Ok(_)) => log::debug!("cache: cannot use {NOTES}/{name}: it is damaged"),
            (None, Err(_)) => log::debug!("cache: cannot use {NOTES}/{name}: it has not been made"),
        }
        value
    }

    /// A note only saves work, so failing to write one is no error.
    pub fn write_note<T: Serialize>(&self, key: &Key, value: &T) {
        let bytes = encode(value);
        let write = || -> io::Result<()> {
            let folder = self.folder(NOTES)?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(&bytes)?;
            file.persist(folder.join(key.finish()))?;
            Ok(())
        };
        match write() {
            Ok(()) => self.record_growth(bytes.len() as u64),
            Err(error) => log::debug!("cache: cannot write a note: {error}"),
        }
    }

    /// The right to do `task`, unless another judge is doing it.
    pub fn claim(&self, task: &str) -> Option<File> {
        let file = File::create(self.root.join(format!("{task}.lock"))).ok()?;
        file.try_lock().ok()?;
        Some(file)
    }

    /// Failing to write to the cache is the machine's fault, and the message says where.
    pub fn writing<T>(&self, result: io::Result<T>) -> Result<T> {
        result.doing(&format!("write to the cache in {}", self.root.display()))
    }

    /// The folder for `kind`. It is made if need be, and so is the cache's own.
    fn folder(&self, kind: &str) -> io::Result<PathBuf> {
        let path = self.root.join(kind);
        if path.is_file() {
            fs::remove_file(&path)?;
        }
        files::create_private_folder(&path)?;
        Ok(path)
    }
}

/// `value` after a checksum, since damaged bytes may still decode, as another value.
fn encode(value: &impl Serialize) -> Vec<u8> {
    let bytes = postcard::to_allocvec(value).unwrap_or_default();
    [checksum(&bytes).as_bytes(), &bytes].concat()
}

fn decode<T: DeserializeOwned>(encoded: &[u8]) -> Option<T> {
    let (stated, bytes) = encoded.split_at_checked(Key::LENGTH)?;
    if stated != checksum(bytes).as_bytes() {
        return None;
    }
    postcard::from_bytes(bytes).ok()
}

fn checksum(bytes: &[u8]) -> String {
    Key::new("checksum").add_bytes(bytes).finish()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn store(cache: &Cache) -> Entry {
        cache.store_file("kind", "key", "file", &b"right"[..]).unwrap()
    }

    #[test]
    fn an_entry_is_made_again_after_any_damage_even_while_it_is_held() {
        let damages: [fn(&Path) -> io::Result<()>; 7] = [
            |entry| fs::write(entry.join("file"), "ri"),
            |entry| fs::remove_file(entry.join("file")),
            |entry| fs::set_permissions(entry.join("file"), fs::Permissions::from_mode(0o000)),
            |entry| fs::write(entry.join(manifest::FILE_NAME), ""),
            |entry| fs::remove_dir_all(entry).and_then(|()| fs::write(entry, "")),
            |entry| fs::remove_dir_all(entry.ancestors().nth(2).unwrap()),
            |entry| {
                let modified = entry.join("file").metadata()?.modified()?;
                fs::write(entry.join("other"), "wrong")?;
                File::open(entry.join("other"))?.set_modified(modified)?;
                fs::rename(entry.join("other"), entry.join("file"))
            },
        ];
        for (index, damage) in damages.iter().enumerate() {
            let folder = tempfile::tempdir().unwrap();
            let cache = Cache::open(&folder.path().join("cache"), 1 << 30).unwrap();
            let held = store(&cache);
            assert!(!held.is_damaged());
            damage(held.path()).unwrap();
            assert!(cache.get("kind", "key").is_none(), "damage {index}");
            let fresh = store(&cache);
            assert!(held.is_damaged() && !fresh.is_damaged(), "damage {index}");
            assert_eq!(fs::read(fresh.path().join("file")).unwrap(), b"right");
        }
    }

    #[test]
    fn an_entry_whose_files_were_restored_unchanged_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path(), 1 << 30).unwrap();
        let file = store(&cache).path().join("file");
        fs::write(folder.path().join("copy"), "right").unwrap();
        fs::rename(folder.path().join("copy"), file).unwrap();
        assert!(cache.get("kind", "key").is_some());
    }

    #[test]
    fn a_note_with_any_byte_changed_is_not_believed() {
        let encoded = encode(&2.5_f64);
        assert_eq!(decode(&encoded), Some(2.5_f64));
        for index in 0..encoded.len() {
            let mut damaged = encoded.clone();
            damaged[index] ^= 1;
            assert_eq!(decode::<f64>(&damaged), None);
            assert_eq!(decode::<f64>(&encoded[..index]), None);
        }
    }
}
