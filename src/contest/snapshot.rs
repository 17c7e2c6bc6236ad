//! A source as it was when it was submitted.

use crate::cache::Key;
use crate::error::{Context, Error, Result};
use std::fs;
use std::path::{Path, PathBuf};

const MAX_SOURCE_BYTES: u64 = 16 << 20;

pub struct SourceSnapshot {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Changes with every write or replacement, even one that is undone later.
    stamp: String,
}

/// What has happened to the file since the snapshot was taken or last checked.
#[derive(Debug, PartialEq)]
pub enum FileState {
    Untouched,
    /// It holds the snapshot again, but may have held something else, or been missing, in between.
    Resaved,
    Changed,
}

impl SourceSnapshot {
    pub fn take(path: &Path) -> Result<Self> {
        // The stamp comes first, so that a save during the read is noticed.
        let stamp = stamp_of(path);
        Ok(Self { path: path.to_owned(), bytes: read_source(path)?, stamp })
    }

    pub fn check_file(&mut self) -> FileState {
        let stamp = stamp_of(&self.path);
        if !read_source(&self.path).is_ok_and(|bytes| bytes == self.bytes) {
            return FileState::Changed;
        }
        if stamp == self.stamp {
            return FileState::Untouched;
        }
        self.stamp = stamp;
        FileState::Resaved
    }
}

fn stamp_of(path: &Path) -> String {
    Key::new("source").add_stamp(path).finish()
}

fn read_source(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().at(path)?;
    if !metadata.is_file() || metadata.len() > MAX_SOURCE_BYTES {
        return Err(Error::at(path, "is not a source file within the limit of 16 MiB"));
    }
    fs::read(path).at(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_is_undone_is_still_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.py");
        let save = |text: &str| {
            let draft = tempfile::NamedTempFile::new_in(folder.path()).unwrap();
            fs::write(&draft, text).unwrap();
            draft.persist(&path).unwrap()
        };
        // Holding each version open keeps the next from reusing its inode.
        let _first = save("one");
        let mut snapshot = SourceSnapshot::take(&path).unwrap();
        assert_eq!(snapshot.check_file(), FileState::Untouched);
        let _second = save("two");
        assert_eq!(snapshot.check_file(), FileState::Changed);
        save("one");
        assert_eq!(snapshot.check_file(), FileState::Resaved);
        assert_eq!(snapshot.check_file(), FileState::Untouched);
        assert_eq!(snapshot.bytes, b"one");
    }
}
