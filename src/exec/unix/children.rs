//! What a launcher's children inherit, and collecting what they used.

use super::checked;
use crate::model::Limits;
use rustix::process::{Resource, Rlimit};
use std::ffi::c_int;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};
use std::time::Duration;

const OPEN_DESCRIPTORS: &str = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
const PEAK_MEMORY_UNIT: u64 = if cfg!(target_os = "linux") { 1024 } else { 1 };
/// Has `wait4` report traced threads too.
#[cfg(target_os = "linux")]
const ALL_KINDS: c_int = libc::__WALL;
#[cfg(not(target_os = "linux"))]
const ALL_KINDS: c_int = 0;

/// The limits that the kernel enforces on each of a job's processes.
#[derive(Clone, Copy)]
pub struct ResourceLimits {
    stack_bytes: u64,
    file_bytes: u64,
    cpu_seconds: u64,
}

impl ResourceLimits {
    pub fn of(limits: &Limits) -> Self {
        Self {
            stack_bytes: limits.memory,
            // One byte more tells "reached the limit" from "went past it".
            file_bytes: limits.output + 1,
            cpu_seconds: limits.cpu.as_secs() + 2,
        }
    }

    /// For a child that is about to `exec`. It does not allocate.
    pub fn apply(self) -> io::Result<()> {
        set_stack_size(self.stack_bytes)?;
        lower_limit(Resource::Fsize, self.file_bytes)?;
        lower_limit(Resource::Cpu, self.cpu_seconds)
    }
}

/// A program may raise this, as templates for deep recursion do. The memory limit still binds it.
fn set_stack_size(wanted: u64) -> io::Result<()> {
    let maximum = rustix::process::getrlimit(Resource::Stack).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    Ok(rustix::process::setrlimit(Resource::Stack, Rlimit { current, maximum })?)
}

pub fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let ceiling = rustix::process::getrlimit(resource).maximum;
    let value = Some(ceiling.map_or(wanted, |ceiling| ceiling.min(wanted)));
    Ok(rustix::process::setrlimit(resource, Rlimit { current: value, maximum: value })?)
}

/// A process that the judge is starting may briefly hold a new program open for writing.
pub fn spawn_when_free<T>(mut spawn: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..100 {
        match spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
    Err(io::ErrorKind::ExecutableFileBusy.into())
}

/// Closes whatever else is open but `kept`, and returns the launcher's standard input.
pub fn take_only_stdin(kept: Option<RawFd>) -> io::Result<OwnedFd> {
    let names = std::fs::read_dir(OPEN_DESCRIPTORS)?.flatten();
    let open: Vec<i32> =
        names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: this runs first in a new process, where nothing will use those descriptors again.
    unsafe {
        for &descriptor in open.iter().filter(|&&open| open > 2 && Some(open) != kept) {
            libc::close(descriptor);
        }
        let copy = checked(libc::fcntl(0, libc::F_DUPFD_CLOEXEC, 3))?;
        rustix::stdio::dup2_stdin(rustix::stdio::stdout())?;
        Ok(OwnedFd::from_raw_fd(copy as i32))
    }
}

/// A child that has ended. Its figures include the children that it waited for.
pub struct Reaped {
    pub process: i32,
    pub status: std::process::ExitStatus,
    pub cpu: Duration,
    pub peak_memory: u64,
}

pub enum Reaping {
    Ended(Reaped),
    StillRunning,
    NoChildren,
}

/// Collects any child that has ended, without waiting.
pub fn reap() -> Reaping {
    wait_for(-1, libc::WNOHANG)
}

/// Takes the news of `task`, without waiting. For a traced one, that may be a stop.
#[cfg(target_os = "linux")]
pub fn reap_one(task: i32) -> Reaping {
    wait_for(task, libc::WNOHANG)
}

#[cfg(target_os = "linux")]
pub fn wait_until_ended(process: i32) -> Reaping {
    wait_for(process, 0)
}

fn wait_for(target: i32, flags: c_int) -> Reaping {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both outlive the call.
    let (process, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(target, &mut status, flags | ALL_KINDS, &mut usage), usage)
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    match process {
        0 => Reaping::StillRunning,
        ..0 => Reaping::NoChildren,
        _ => Reaping::Ended(Reaped {
            process,
            status: std::os::unix::process::ExitStatusExt::from_raw(status),
            cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
            peak_memory: usage.ru_maxrss as u64 * PEAK_MEMORY_UNIT,
        }),
    }
}
