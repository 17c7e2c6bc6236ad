//! The list of an entry's files, against which the entry is checked before every use.

use super::{Stamp, sha256};
use crate::os::files::owners_mode;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = ".judge-manifest";
/// A larger file is known only by its stamp, since hashing it would slow the run that made it.
const MAX_HASHED_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// Read only the files whose stamps have changed.
    Stamps,
    /// Read every file that has a hash. A power cut can empty blocks and leave the stamp as it was.
    Contents,
}

#[derive(Serialize, Deserialize)]
struct Record {
    name: OsString,
    /// Its type and its owner's permissions.
    mode: u32,
    stamp: Stamp,
    hash: Option<String>,
}

/// Lists what is now in `folder`.
pub fn write(folder: &Path) -> io::Result<()> {
    let mut records = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(inner) = pending.pop() {
        for entry in folder.join(&inner).read_dir()? {
            let entry = entry?;
            let name = inner.join(entry.file_name());
            // On Windows, the entry's own figures can be out of date.
            let metadata = entry.path().symlink_metadata()?;
            if name == Path::new(FILE_NAME) {
                continue;
            }
            if metadata.is_dir() {
                pending.push(name.clone());
            }
            records.push(Record {
                name: name.into(),
                mode: owners_mode(&metadata),
                stamp: Stamp::from(&metadata),
                hash: hash_of(&entry.path(), &metadata)?,
            });
        }
    }
    save(folder, &records)
}

/// The error says what is wrong with the entry in `folder`.
pub fn verify(folder: &Path, check: Check) -> Result<(), String> {
    let bytes = fs::read(folder.join(FILE_NAME)).unwrap_or_default();
    let mut records: Vec<Record> =
        super::decode(&bytes).ok_or("its list of files is missing or damaged")?;
    let mut has_new_stamps = false;
    for record in &mut records {
        let path = folder.join(&record.name);
        let Ok(metadata) = path.symlink_metadata() else {
            return Err(format!("{} is missing", record.name.display()));
        };
        if !record.matches(&path, &metadata, check) {
            return Err(format!("{} has changed", record.name.display()));
        }
        if metadata.is_file() && record.stamp != Stamp::from(&metadata) {
            record.stamp = Stamp::from(&metadata);
            has_new_stamps = true;
        }
    }
    if has_new_stamps {
        // The cache was copied or restored. Failing to say so only costs hashing it again.
        let _ = save(folder, &records);
    }
    Ok(())
}

impl Record {
    fn matches(&self, path: &Path, metadata: &Metadata, check: Check) -> bool {
        if owners_mode(metadata) != self.mode {
            return false;
        }
        if metadata.is_dir() {
            return true;
        }
        let has_same_stamp = Stamp::from(metadata) == self.stamp;
        if self.hash.is_none() || (has_same_stamp && check == Check::Stamps) {
            return has_same_stamp;
        }
        hash_of(path, metadata).is_ok_and(|hash| hash == self.hash)
    }
}

fn save(folder: &Path, records: &[Record]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&super::encode(&records))?;
    file.persist(folder.join(FILE_NAME))?;
    Ok(())
}

fn hash_of(path: &Path, metadata: &Metadata) -> io::Result<Option<String>> {
    if !metadata.is_file() || metadata.len() > MAX_HASHED_BYTES {
        return Ok(None);
    }
    sha256(File::open(path)?).map(Some)
}
