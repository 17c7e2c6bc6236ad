//! New files that are made all together or not at all, and never in the place of another.

use crate::error::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Dropping it removes whatever it made.
#[derive(Default)]
pub struct FileTransaction {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl FileTransaction {
    pub fn write(&mut self, path: &Path, mut contents: impl Read) -> Result<()> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
        let missing: Vec<&Path> = path.ancestors().skip(1).take_while(is_missing).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).at(folder)?;
            self.folders.push(folder.to_owned());
        }
        let mut file = File::create_new(path).at(path)?;
        self.files.push(path.to_owned());
        io::copy(&mut contents, &mut file).map(drop).at(path)
    }

    /// The files, which now stay.
    pub fn commit(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }
}

impl Drop for FileTransaction {
    fn drop(&mut self) {
        self.files.iter().for_each(|file| drop(fs::remove_file(file)));
        self.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// Whether a new folder of files could go at `path` without mixing with others.
pub fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().is_err()
        || path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

/// `text` as a TOML string.
pub fn quoted(text: &str) -> String {
    // JSON's escapes are all TOML's too.
    crate::report::json::to_text(&text).trim_end().to_owned()
}
