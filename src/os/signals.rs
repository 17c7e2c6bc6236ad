//! Signals, and what they mean to a user.

pub use libc::{SIGABRT, SIGBUS, SIGKILL, SIGPIPE, SIGSEGV, SIGXCPU, SIGXFSZ};

/// The signals with which users, shells, job schedulers and the kernel end other processes.
pub const TERMINATING: [i32; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGKILL, libc::SIGTERM];

/// Whether this process was started with `signal` ignored, as under `nohup`.
pub fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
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
