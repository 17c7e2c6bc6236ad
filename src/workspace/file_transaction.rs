//! New files that are made all together or not at all, and never in the place of another.

use crate::error::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Dropping it without `commit` removes whatever it made.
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

    /// Keeps the files, and returns their paths.
    pub fn commit(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }
}

impl Drop for FileTransaction {
    fn drop(&mut self) {
        for file in &self.files {
            let _ = fs::remove_file(file);
        }
        for folder in self.folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Whether a new folder of files could go at `path` without mixing with others.
pub fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().is_err()
        || path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

/// `text` as a TOML string.
pub fn quoted(text: &str) -> String {
    // JSON's escapes are all TOML's too, but TOML also wants DEL escaped.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}
