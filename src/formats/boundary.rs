//! Keeps the paths that a problem names inside its zip file.

use crate::error::{Error, Result};
use crate::os::RealPath;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Boundary<'a> {
    /// A folder on the user's disk may name any file, such as a checker that problems share.
    None,
    /// The real path of the folder into which a zip file was unpacked.
    Zip(&'a Path),
}

impl Boundary<'_> {
    /// Links and `..` are followed. A missing path is in no zip file, so an error does not reveal
    /// which files exist outside it.
    pub fn contains(self, path: &Path) -> bool {
        match self {
            Self::None => true,
            Self::Zip(root) => path.real_path().is_ok_and(|real| real.starts_with(root)),
        }
    }

    /// An error unless `name`, the value of `key` in the file `marker`, is inside.
    pub fn check(self, marker: &Path, key: &str, name: &Path) -> Result<()> {
        if self.contains(&marker.with_file_name("").join(name)) {
            return Ok(());
        }
        let cause = format!("{key} names {}, which is not in the zip file", name.display());
        Err(Error::at(marker, cause))
    }
}
