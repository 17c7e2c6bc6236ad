//! Signals, and what they mean to a user.

use super::poll::Flag;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use libc::{SIGABRT, SIGBUS, SIGKILL, SIGPIPE, SIGSEGV, SIGXCPU, SIGXFSZ};

/// The signals with which users, shells, job schedulers and the kernel end other processes.
pub const TERMINATING: [i32; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM];

/// Raises `flag` on Ctrl-C, termination or hang-up. A second signal exits at once with `status`.
pub fn raise_on_interrupt(flag: &Flag, status: i32) -> io::Result<()> {
    let signalled = Arc::new(AtomicBool::new(false));
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        if signal == libc::SIGHUP && is_ignored(signal) {
            continue; // Started under nohup.
        }
        signal_hook::flag::register_conditional_shutdown(signal, status, signalled.clone())?;
        signal_hook::flag::register(signal, signalled.clone())?;
        signal_hook::flag::register(signal, flag.is_raised.clone())?;
        signal_hook::low_level::pipe::register(signal, flag.writer.try_clone()?)?;
    }
    Ok(())
}

#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The exit status by which a shell reports a program that died of `signal`.
pub fn shell_status(signal: i32) -> u8 {
    128 + signal as u8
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
