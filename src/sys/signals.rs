//! Signals: the launcher's handling of them, and what they mean to a user.

use super::checked;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;

pub use libc::{SIGSEGV, SIGXCPU, SIGXFSZ};

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and this call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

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

/// A signal's name and usual cause.
pub fn describe(signal: i32) -> String {
    let (name, cause) = match signal {
        libc::SIGSEGV => ("SIGSEGV", "an index out of range, a bad pointer or a stack overflow"),
        libc::SIGABRT => ("SIGABRT", "a failed assertion, an uncaught exception or a damaged heap"),
        libc::SIGFPE => ("SIGFPE", "an integer division or remainder by zero"),
        libc::SIGBUS => ("SIGBUS", "a misaligned or unmapped address"),
        libc::SIGILL => ("SIGILL", "a missing return, or an instruction that this processor lacks"),
        libc::SIGTRAP => {
            ("SIGTRAP", "a trap that the compiler put in place of undefined behaviour")
        }
        libc::SIGKILL => ("SIGKILL", "the machine running out of memory"),
        libc::SIGPIPE => ("SIGPIPE", "a write to a closed pipe"),
        libc::SIGALRM => ("SIGALRM", "an alarm that the program set"),
        libc::SIGSYS => ("SIGSYS", "a bad system call"),
        other => {
            let name = signal_hook::low_level::signal_name(other);
            return name.map_or(format!("signal {other}"), String::from);
        }
    };
    format!("{name}, usually {cause}")
}
