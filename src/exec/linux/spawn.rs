//! Starting a confined child and collecting what it used.

use super::landlock::Ruleset;
use super::seccomp::Filter;
use crate::exec::unix::children::{self, ResourceLimits, lower_limit};
use crate::exec::unix::{checked, signals};
use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::Resource;
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, FromRawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};

pub struct Child<'a> {
    /// The program's path, then its arguments.
    pub argv: &'a [CString],
    pub environment: &'a [CString],
    pub folder: &'a CStr,
    pub streams: [BorrowedFd<'a>; 3],
    pub is_on_terminal: bool,
    pub limits: ResourceLimits,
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
            children::wait_until_ended(process);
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
    child.limits.apply()?;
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
