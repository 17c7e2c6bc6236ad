//! How programs are found, and how paths are written for them.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// Stands between the folders of a search path.
pub const LIST_SEPARATOR: &str = ":";

/// Where the system's own programs are.
pub const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub fn system_folders() -> Vec<PathBuf> {
    SYSTEM_PATH.map(PathBuf::from).into()
}

/// The files that a user may mean by the program `path`, the likeliest first.
pub fn program_files(path: PathBuf) -> Vec<PathBuf> {
    vec![path]
}

/// A name or an argument, from bytes that a program wrote or that `as_encoded_bytes` gave.
pub fn from_bytes(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// A name for the existing `path` that any compiler can open, if there is one.
pub fn for_compilers(path: &Path) -> Option<PathBuf> {
    Some(path.to_owned())
}

pub(in crate::os) fn simplified(canonical: PathBuf) -> PathBuf {
    canonical
}
