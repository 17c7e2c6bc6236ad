//! Linux and macOS.

pub mod files;
#[cfg(target_os = "linux")]
pub mod inotify;
#[cfg(target_os = "linux")]
pub mod memfd;
pub mod paths;
pub mod pipes;
pub mod poll;
pub mod process;
pub mod signals;
pub mod terminal;

use std::io;

pub fn machine_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Whether the machine ran short of something or failed, whichever file was in use.
pub fn is_shortage(error: &io::Error) -> bool {
    use libc::{EAGAIN, EDQUOT, EFBIG, EIO, EMFILE, ENFILE, ENOMEM, ENOSPC};
    let codes = [EAGAIN, EDQUOT, EFBIG, EIO, EMFILE, ENFILE, ENOMEM, ENOSPC];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Names the inherited limit that usually causes `error`.
pub fn ulimit_behind(error: &io::Error) -> Option<&'static str> {
    match error.raw_os_error()? {
        libc::EAGAIN => Some("`ulimit -u` may allow too few processes and threads"),
        libc::EMFILE => Some("`ulimit -n` allows too few open files"),
        libc::ENOMEM => Some("`ulimit -v` may allow too little memory"),
        libc::EFBIG => Some("`ulimit -f` may allow only smaller files"),
        _ => None,
    }
}
