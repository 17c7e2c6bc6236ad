//! Starting a confined child and collecting what it used.

use super::landlock::Ruleset;
use super::seccomp::Filter;
use super::{checked, signals};
use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::{Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

pub struct Child<'a> {
    /// The program's path, then its arguments.
    pub argv: &'a [CString],
    pub environment: &'a [CString],
    pub folder: &'a CStr,
    pub streams: [BorrowedFd<'a>; 3],
    pub is_on_terminal: bool,
    pub stack_bytes: u64,
    pub file_bytes: u64,
    pub cpu_seconds: u64,
    pub tasks: Option<u64>,
    pub is_confined: bool,
    pub ruleset: Option<&'a Ruleset>,
    pub filter: Option<Filter>,
    /// Quicker than a copy, but the child's peak memory then starts from the parent's whole size.
    pub borrows_memory: bool,
}

struct Handover<'a> {
    child: Child<'a>,
    argv: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    error_number: &'static AtomicI32,
}

/// A number that a child can set for its parent, even from a copy of its memory.
fn shared_number() -> io::Result<&'static AtomicI32> {
    static NUMBER: OnceLock<&AtomicI32> = OnceLock::new();
    if let Some(number) = NUMBER.get() {
        return Ok(number);
    }
    let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED);
    // SAFETY: the new mapping is aligned, holds zeros and is never unmapped.
    let number = unsafe {
        let page = mmap_anonymous(std::ptr::null_mut(), size_of::<i32>(), access, flags)?;
        AtomicI32::from_ptr(page.cast())
    };
    Ok(NUMBER.get_or_init(|| number))
}

/// Starts `child` in a session of its own. A failure to set it up is an error, never an exit status.
pub fn spawn(child: Child) -> io::Result<i32> {
    let pointers = |strings: &[CString]| {
        let pointers = strings.iter().map(|string| string.as_ptr());
        pointers.chain([std::ptr::null()]).collect()
    };
    let mut handover = Handover {
        argv: pointers(child.argv),
        environment: pointers(child.environment),
        child,
        error_number: shared_number()?,
    };
    let mut stack = Vec::<u128>::with_capacity(4096);
    let sharing = if handover.child.borrows_memory { libc::CLONE_VM } else { 0 };
    let flags = sharing | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the parent sleeps until the child has executed or exited, so the stack and the
    // handover outlive their use. The child neither allocates nor unwinds.
    let process = checked(unsafe {
        let top = stack.as_mut_ptr().add(stack.capacity()).cast();
        libc::clone(enter, top, flags, (&raw mut handover).cast())
    })? as i32;
    match handover.error_number.swap(0, Ordering::SeqCst) {
        0 => Ok(process),
        number => {
            wait_for(process, 0);
            Err(io::Error::from_raw_os_error(number))
        }
    }
}

extern "C" fn enter(handover: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a live `Handover` and does not touch it meanwhile.
    let handover = unsafe { &mut *handover.cast::<Handover>() };
    let failure = confine(&mut handover.child).err().unwrap_or_else(|| {
        let argv = handover.argv.as_ptr();
        let environment = handover.environment.as_ptr();
        // SAFETY: both lists end with a null pointer, and their strings are alive.
        unsafe { libc::execve(*argv, argv, environment) };
        io::Error::last_os_error()
    });
    handover.error_number.store(failure.raw_os_error().unwrap_or(libc::EINVAL), Ordering::SeqCst);
    127
}

fn confine(child: &mut Child) -> io::Result<()> {
    rustix::process::setsid()?;
    if child.is_on_terminal {
        rustix::process::ioctl_tiocsctty(child.streams[0])?;
    }
    rustix::stdio::dup2_stdin(child.streams[0])?;
    rustix::stdio::dup2_stdout(child.streams[1])?;
    rustix::stdio::dup2_stderr(child.streams[2])?;
    rustix::process::chdir(child.folder)?;
    set_stack_size(child.stack_bytes)?;
    lower_limit(Resource::Fsize, child.file_bytes)?;
    lower_limit(Resource::Cpu, child.cpu_seconds)?;
    if let Some(tasks) = child.tasks {
        lower_limit(Resource::Nproc, tasks)?;
    }
    if child.is_confined {
        drop_capabilities(child.ruleset.is_some())?;
    }
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    if let Some(ruleset) = child.ruleset {
        ruleset.enforce()?;
    }
    if let Some(filter) = &mut child.filter {
        filter.enforce()?;
    }
    signals::set_mask(false);
    Ok(())
}

/// A program may raise this, as templates for deep recursion do. The memory limit still binds it.
fn set_stack_size(wanted: u64) -> io::Result<()> {
    let maximum = rustix::process::getrlimit(Resource::Stack).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    Ok(rustix::process::setrlimit(Resource::Stack, Rlimit { current, maximum })?)
}

fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let ceiling = rustix::process::getrlimit(resource).maximum;
    let value = Some(ceiling.map_or(wanted, |ceiling| ceiling.min(wanted)));
    Ok(rustix::process::setrlimit(resource, Rlimit { current: value, maximum: value })?)
}

/// Root keeps only the right to read other users' sources, and only where Landlock bounds it.
fn drop_capabilities(has_landlock: bool) -> io::Result<()> {
    let held = rustix::thread::capabilities(None)?.permitted;
    let kept = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE]
        .into_iter()
        .find(|&reading| has_landlock && held.contains(reading))
        .unwrap_or(CapabilitySet::empty());
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

/// Sets up what all children of the launcher inherit.
pub fn prepare_launcher(is_confined: bool) -> io::Result<()> {
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    // A limit of 1, unlike 0, also keeps dumps from crash reporters, which take seconds.
    lower_limit(Resource::Core, 1)?;
    lower_limit(Resource::Nofile, 4096)?;
    if is_confined {
        rustix::thread::set_no_new_privs(true)?;
    }
    Ok(())
}

/// Closes whatever the user's shell left open, and returns the launcher's standard input.
pub fn take_only_stdin() -> io::Result<OwnedFd> {
    let names = std::fs::read_dir("/proc/self/fd")?.flatten();
    let open: Vec<i32> =
        names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: this runs first in a new process, where nothing owns a descriptor yet.
    unsafe {
        for &descriptor in open.iter().filter(|&&descriptor| descriptor > 2) {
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
pub fn reap_one(task: i32) -> Reaping {
    wait_for(task, libc::WNOHANG)
}

pub fn wait_until_ended(process: i32) -> Reaping {
    wait_for(process, 0)
}

fn wait_for(target: i32, flags: c_int) -> Reaping {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both outlive the call.
    let (process, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(target, &mut status, flags | libc::__WALL, &mut usage), usage)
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
            peak_memory: usage.ru_maxrss as u64 * 1024,
        }),
    }
}
