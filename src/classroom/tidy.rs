//! A folder for each student, with the files as they were graded. Plagiarism detectors take these.

use super::Submission;
use crate::error::{Context, Error, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Shows that the judge made the folder, and so may replace what is in it.
const MARKER: &str = ".judge-tidy";

pub struct TidyFolder(PathBuf);

impl TidyFolder {
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).at(folder)?;
        let marker = folder.join(MARKER);
        if !marker.is_file() && folder.read_dir().at(folder)?.next().is_some() {
            return Err(Error::at(folder, "holds other files; name a new or empty folder"));
        }
        fs::write(&marker, "").at(&marker)?;
        Ok(Self(folder.to_owned()))
    }

    pub(super) fn write(&self, student: &str, submission: &Submission) -> Result<()> {
        let folder = self.0.join(file_name_for(student));
        if folder.exists() {
            fs::remove_dir_all(&folder).at(&folder)?;
        }
        let mut tree = submission.tree.clone();
        // A file that was given the name that the checks want would be found alike with itself.
        tree.retain_files(|path| !submission.originals.iter().any(|original| original == path));
        if tree.paths().next().is_some() {
            fs::create_dir(&folder).at(&folder)?;
            tree.to_file_set().write_to(&folder).at(&folder)?;
        }
        Ok(())
    }
}

/// A student's name comes from a file's, so little in it can need changing.
pub fn file_name_for(student: &str) -> String {
    let name = student.replace(|character: char| character == '/' || character.is_control(), "_");
    if name.is_empty() || name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}
