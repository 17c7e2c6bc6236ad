//! Windows. The system calls that the standard library lacks are all in `calls`.

mod calls;
pub mod files;
pub mod paths;
pub mod pipes;
pub mod poll;
pub mod process;
pub mod signals;
pub mod terminal;

use std::io::{self, ErrorKind};
use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_SHARING_VIOLATION,
    ERROR_TOO_MANY_OPEN_FILES,
};

pub fn machine_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// Whether the machine ran short of something or failed, whichever file was in use.
pub fn is_shortage(error: &io::Error) -> bool {
    let kinds = [ErrorKind::OutOfMemory, ErrorKind::StorageFull, ErrorKind::QuotaExceeded];
    let codes = [
        ERROR_COMMITMENT_LIMIT,
        ERROR_NO_SYSTEM_RESOURCES,
        ERROR_TOO_MANY_OPEN_FILES,
        // An editor or a virus scanner has the file for a moment.
        ERROR_SHARING_VIOLATION,
    ];
    kinds.contains(&error.kind())
        || error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

/// Windows has no inherited limits.
pub fn ulimit_behind(_error: &io::Error) -> Option<&'static str> {
    None
}
