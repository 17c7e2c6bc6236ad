//! Forks the first launcher from a judge that has only just started.
//!
//! That spares loading the executable a second time, which is a large part of a short `judge test`.
//! Later launchers cannot be made so, since a judge soon grows and has threads.

use super::Control;
use super::namespace::{self, Entry};
use crate::exec::unix::Ulimits;
use crate::exec::unix::launcher::JudgeLink;
use crate::exec::unix::launcher_process::{FORKED, LauncherProcess};
use crate::os;
use crate::sync::lock;
use rustix::process::Pid;
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};
use std::ffi::c_char;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;

/// Forks a launcher for `work` to use. If that cannot be done, one is started as usual.
pub fn with_forked_launcher<T>(work: impl FnOnce() -> T) -> T {
    if os::uses_linux_features() && has_one_thread() {
        *lock(&FORKED) = fork_launcher().ok();
    }
    let result = work();
    // One that was never needed must not be left behind.
    drop(lock(&FORKED).take());
    result
}

fn has_one_thread() -> bool {
    // A folder has two links, and one more for each folder in it.
    std::fs::metadata("/proc/self/task").is_ok_and(|threads| threads.nlink() == 3)
}

/// It is forked straight into the namespaces that are most likely to be wanted, and to work. If they
/// are not, it exits, and is replaced as any launcher that dies is.
fn fork_launcher() -> io::Result<(UnixStream, LauncherProcess)> {
    // The launcher inherits these, and a user namespace keeps those that it was made under.
    Ulimits::raise();
    let (near, far) = UnixStream::pair()?;
    let proc = File::open("/proc")?;
    let entry = Entry::preferred();
    match namespace::fork_into(entry.way)?.and_then(Pid::from_raw) {
        Some(child) => {
            let _ = move_to_another_core(child);
            Ok((near, LauncherProcess(child)))
        }
        None if leave_the_judge(&far).is_ok() => {
            let (link, setup) = JudgeLink::accept(Some(proc.as_raw_fd()));
            link.serve_and_exit(Control::inside(&setup, entry, proc))
        }
        None => std::process::exit(1),
    }
}

/// The kernel may queue a fork behind its parent, though it could set itself up meanwhile.
fn move_to_another_core(child: Pid) -> io::Result<()> {
    let all_cores = sched_getaffinity(None)?;
    let mut other_cores = all_cores;
    other_cores.unset(sched_getcpu());
    sched_setaffinity(Some(child), &other_cores)?;
    // It starts no program before the judge tells it to, so none inherits the narrower set.
    Ok(sched_setaffinity(Some(child), &all_cores)?)
}

/// Brings a fork into the state that a launcher which is started anew begins in.
fn leave_the_judge(socket: &UnixStream) -> io::Result<()> {
    rustix::process::setpgid(None, None)?;
    let nowhere = File::options().write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(socket)?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    rustix::stdio::dup2_stderr(&nowhere)?;
    rustix::process::chdir("/")?;
    // `killall -9 judge` must leave the launcher to clean up.
    rustix::thread::set_name(c"launcher")?;
    erase_arguments_and_environment();
    Ok(())
}

/// A program can see its launcher in /proc, and must learn nothing of the user from it.
fn erase_arguments_and_environment() {
    unsafe extern "C" {
        /// The first argument. The kernel puts the others right after it.
        static program_invocation_name: *mut c_char;
        static environ: *const *mut c_char;
    }
    let argument_bytes = std::env::args_os().map(|argument| argument.len() + 1).sum();
    // SAFETY: these strings are writable, nothing refers to them, and `environ` ends with null.
    unsafe {
        program_invocation_name.write_bytes(0, argument_bytes);
        let mut variable = environ;
        while !variable.is_null() && !(*variable).is_null() {
            (*variable).write_bytes(0, libc::strlen(*variable));
            variable = variable.add(1);
        }
        libc::clearenv();
    }
}
