//! The launcher's handling of signals.

use super::checked;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;

/// Blocks every signal, so that only the loss of the judge ends the launcher, and restores
/// default handling, which children would otherwise inherit from the user's shell.
pub fn block_and_reset_all() {
    set_mask(true);
    for signal in 1..32 {
        // SAFETY: the default disposition runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

pub(super) fn set_mask(block_all: bool) {
    // SAFETY: all zeros is the empty set, and the set outlives the calls.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        if block_all {
            libc::sigfillset(&mut set);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}

/// A file that is readable when a child has ended. Reading it never blocks.
pub fn child_exits() -> io::Result<File> {
    // SAFETY: the set outlives the calls, and the result is a new descriptor.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut set, libc::SIGCHLD);
        let descriptor = libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK);
        Ok(File::from_raw_fd(checked(descriptor)? as i32))
    }
}

/// Kills a process, a group (negative) or, from the first process of a namespace, all others (-1).
pub fn kill(target: i32) {
    // SAFETY: no memory is passed.
    unsafe { libc::kill(target, libc::SIGKILL) };
}
