//! Lists the files that may be cases.

use super::{Depth, naming};
use crate::error::{Context, Error, Result};
use crate::os::RealPath;
use std::path::{Path, PathBuf};

const MAX_DEPTH: usize = 12;
const MAX_FILES: usize = 1_000_000;

/// Adds the files beneath `root/within`, as paths from `root`.
pub fn list(root: &Path, within: &Path, depth: Depth, paths: &mut Vec<PathBuf>) -> Result<()> {
    let folder = Path::new(".").join(root).join(within);
    let shown = root.join(within);
    for entry in folder.read_dir().at(&shown)? {
        let entry = entry.at(&shown)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type().at(&shown)?;
        if name.starts_with(['.', '#'])
            || name.ends_with('~')
            || name.ends_with(":Zone.Identifier")
            || name == "__MACOSX"
        {
            continue;
        }
        let path = within.join(entry.file_name());
        if !(kind.is_dir() || (kind.is_symlink() && entry.path().is_dir())) {
            paths.push(path);
            if paths.len() > MAX_FILES {
                return Err(Error::at(
                    root,
                    format!("holds more than the limit of {MAX_FILES} files"),
                ));
            }
            continue;
        }
        let is_loop = || {
            kind.is_symlink()
                && matches!((folder.real_path(), entry.path().real_path()), (Ok(here), Ok(there)) if here.starts_with(&there))
        };
        let is_wanted = depth == Depth::Nested
            || (within.as_os_str().is_empty() && naming::has_role_word(&name));
        if is_wanted && !is_loop() {
            if path.iter().count() > MAX_DEPTH {
                return Err(Error::at(
                    &root.join(path),
                    format!("is deeper than the limit of {MAX_DEPTH} folders"),
                ));
            }
            list(root, &path, depth, paths)?;
        }
    }
    Ok(())
}
