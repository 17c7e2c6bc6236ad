//! The launcher's handling of signals.

/// Blocks every signal, so that only the loss of the judge ends the launcher, and restores
/// default handling, which children would otherwise inherit from the user's shell.
pub fn block_and_reset_all() {
    set_mask(true);
    for signal in 1..32 {
        // SAFETY: the default disposition runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

pub fn set_mask(block_all: bool) {
    // SAFETY: all zeros is the empty set, and the set outlives the calls.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        if block_all {
            libc::sigfillset(&mut set);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}

pub fn unblock_child_exits() {
    // SAFETY: all zeros is the empty set, and the set outlives the calls.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        libc::sigaddset(&mut set, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
    }
}

/// Kills a process, a group (negative) or, from the first process of a namespace, all others (-1).
pub fn kill(target: i32) {
    // SAFETY: no memory is passed.
    unsafe { libc::kill(target, libc::SIGKILL) };
}
