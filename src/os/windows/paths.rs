//! How programs are found, and how paths are written for them.

use super::calls;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};

/// Stands between the folders of a search path.
pub const LIST_SEPARATOR: &str = ";";
/// Where a Unix shell has the system's own programs.
pub const SYSTEM_PATH: [&str; 0] = [];
pub(super) const PROGRAM_EXTENSIONS: [&str; 3] = ["exe", "cmd", "bat"];

/// Where the system's own programs are.
pub fn system_folders() -> Vec<PathBuf> {
    let windows = PathBuf::from(std::env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into()));
    vec![windows.join("System32"), windows]
}

/// The files that a user may mean by the program `path`, the likeliest first.
pub fn program_files(path: PathBuf) -> Vec<PathBuf> {
    let with_extension = |extension: &str| {
        let mut name = path.clone().into_os_string();
        name.push(format!(".{extension}"));
        PathBuf::from(name)
    };
    let longer = PROGRAM_EXTENSIONS.map(with_extension);
    std::iter::once(path).chain(longer).collect()
}

/// A name or an argument, from bytes that a program wrote or that `as_encoded_bytes` gave.
pub fn from_bytes(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// A name for the existing `path` that any compiler can open, if there is one. MinGW and Java read
/// their arguments in the system's code page, and turn any other letter into a question mark.
pub fn for_compilers(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_ascii() {
        return Some(path.to_owned());
    }
    calls::short_path(path).filter(|short| short.as_os_str().is_ascii())
}

/// `C:\a` for `\\?\C:\a`. The standard library puts the prefix back where a long path needs it.
pub(in crate::os) fn simplified(canonical: PathBuf) -> PathBuf {
    let mut components = canonical.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return canonical };
    let start: OsString = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)).into(),
        Prefix::VerbatimUNC(server, share) => {
            OsString::from_iter([r"\\".as_ref(), server, r"\".as_ref(), share])
        }
        _ => return canonical,
    };
    let mut plain = PathBuf::from(start);
    plain.extend(components);
    plain
}
