//! Namespaces: private process ids, a read-only view of every mount, and a folder in memory.

use crate::exec::unix::checked;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{getegid, geteuid};
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io};

pub const SHARED_MEMORY: &str = "/dev/shm";
pub const TERMINALS: &str = "/dev/pts";

/// The namespaces to fork into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Namespaces {
    /// Needs root, and keeps root's view of file owners.
    Privileged,
    /// Gains the right to make the others through a user namespace.
    Unprivileged,
}

/// How a launcher enters its namespaces.
#[derive(Clone, Copy)]
pub struct Entry {
    pub way: Namespaces,
    /// The effective user and group ids, which cannot be read from inside a new user namespace.
    pub identity: (u32, u32),
}

impl Entry {
    pub fn preferred() -> Self {
        let identity = (geteuid().as_raw(), getegid().as_raw());
        let way = if identity.0 == 0 { Namespaces::Privileged } else { Namespaces::Unprivileged };
        Self { way, identity }
    }

    /// What to try if this one fails.
    pub fn fallback(&self) -> Option<Self> {
        let unprivileged = Self { way: Namespaces::Unprivileged, ..*self };
        (self.way == Namespaces::Privileged).then_some(unprivileged)
    }
}

/// Like `fork`: the child's id in the parent, `None` in the child.
///
/// The caller must have one thread.
pub fn fork_into(namespaces: Namespaces) -> io::Result<Option<i32>> {
    let flags = match namespaces {
        Namespaces::Privileged => libc::CLONE_NEWPID | libc::CLONE_NEWNS,
        Namespaces::Unprivileged => libc::CLONE_NEWPID | libc::CLONE_NEWNS | libc::CLONE_NEWUSER,
    };
    // SAFETY: without a new stack this is `fork`, and no other thread can hold a lock.
    let child =
        checked(unsafe { libc::syscall(libc::SYS_clone, flags | libc::SIGCHLD, 0, 0, 0, 0) })?;
    Ok((child != 0).then_some(child as i32))
}

/// Keeps the user's own ids inside a new user namespace.
pub fn map_identity((user, group): (u32, u32)) -> io::Result<()> {
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

/// Cuts the mounts off from the host's, and shows only this namespace's processes.
pub fn detach_mounts() -> io::Result<()> {
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    Ok(mount::mount("proc", "/proc", "proc", flags, None)?)
}

/// Bounds the tasks of this PID namespace, which binds root too. Returns whether it could.
pub fn limit_process_ids(tasks: u64) -> bool {
    // Ids below this are never reused, so counting starts above it.
    const RESERVED: u64 = 300;
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let mut numbers = release.split(['.', '-']).map(|part| part.parse().unwrap_or(0));
    // Before Linux 6.14 the setting belongs to the whole machine, and must not be touched.
    if (numbers.next(), numbers.next()) < (Some(6), Some(14)) || std::process::id() != 1 {
        return false;
    }
    let _ = fs::write("/proc/sys/kernel/ns_last_pid", (RESERVED - 1).to_string());
    fs::write("/proc/sys/kernel/pid_max", (RESERVED + tasks).to_string()).is_ok()
}

pub fn make_all_read_only() -> io::Result<()> {
    set_read_only(Path::new("/"), true)
}

/// Shows `source` at `target`, writable.
pub fn bind_writable(source: &Path, target: &Path) -> io::Result<()> {
    mount::mount_bind(source, target)?;
    set_read_only(target, false)
}

pub fn unmount(target: &Path) -> io::Result<()> {
    Ok(mount::unmount(target, UnmountFlags::DETACH)?)
}

pub fn mount_memory_folder(target: &Path, entries: u64) -> io::Result<()> {
    let options = CString::new(format!("mode=700,nr_inodes={entries}"))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount("judge", target, "tmpfs", flags, Some(&*options))?)
}

/// Covers the machine's terminals, which are the user's, with an empty set for one job.
pub fn mount_own_terminals() -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NOEXEC;
    let options = c"newinstance,ptmxmode=0666,mode=0600,max=16";
    Ok(mount::mount("devpts", TERMINALS, "devpts", flags, Some(options))?)
}

pub fn resize_memory_folder(target: &Path, bytes: u64) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount_remount(target, flags, format!("size={bytes}"))?)
}

fn set_read_only(path: &Path, read_only: bool) -> io::Result<()> {
    const READ_ONLY: u64 = 1;
    let path = CString::new(path.as_os_str().as_bytes())?;
    // Attributes to set, attributes to clear, propagation, user namespace.
    let (attributes, flags): ([u64; 4], i32) = if read_only {
        ([READ_ONLY, 0, 0, 0], libc::AT_RECURSIVE)
    } else {
        ([0, READ_ONLY, 0, 0], 0)
    };
    let call = libc::SYS_mount_setattr;
    let size = size_of_val(&attributes);
    // SAFETY: the path and the attributes outlive the call.
    checked(unsafe { libc::syscall(call, libc::AT_FDCWD, path.as_ptr(), flags, &attributes, size) })
        .map(drop)
}
