//! Makes two kinds of system call on a program's behalf, where the sandbox would otherwise break
//! something ordinary.
//!
//! - The C library's `tmpfile` asks for a nameless file in /tmp, whatever `TMPDIR` says. It gets one
//!   in the launcher's own folder.
//! - Landlock does not guard `chmod`, so without read-only mounts seccomp must take it away. But a
//!   linker needs it to make its output executable. It is done in the job's own folders only.

use super::seccomp::Filter;
use crate::exec::unix::checked;
use crate::os::files::path_of;
use crate::sync::lock;
use libc::{seccomp_notif, seccomp_notif_resp};
use rustix::fs::{Mode, OFlags};
use std::ffi::{CStr, OsStr};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

/// The real path of the folder that the launcher's current job shares with other runs, if any.
pub static SHARED_FOLDER_OF_JOB: Mutex<Option<PathBuf>> = Mutex::new(None);

/// Its descriptor is readable when a call waits to be answered.
pub struct Broker {
    listener: OwnedFd,
    folder: PathBuf,
}

impl Broker {
    /// Applies `filter` to this thread and its children, which must hand calls over.
    pub fn listen(filter: Filter, folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        Ok(Self { listener: filter.listen()?, folder })
    }

    /// Answers both kinds of call from a new thread, since the launcher itself changes modes too.
    /// Call it before other filters are applied.
    pub fn serve_on_thread(folder: &Path) -> io::Result<()> {
        let (sender, receiver) = mpsc::channel::<Self>();
        // Started first, so that the filter does not bind it.
        std::thread::Builder::new().spawn(move || {
            if let Ok(broker) = receiver.recv() {
                while broker.answer() {}
            }
        })?;
        let filter = Filter::mode_changes().handing_over_temporary_files();
        sender.send(Self::listen(filter, folder)?).map_err(|_| io::Error::other("no thread"))
    }

    /// Answers one call. Returns whether more may come.
    pub fn answer(&self) -> bool {
        // SAFETY: all zeros is a valid request.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        if let Err(error) = self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) {
            // These two mean that the caller was interrupted or killed meanwhile.
            return matches!(error.raw_os_error(), Some(libc::EINTR | libc::ENOENT));
        }
        let mut reply = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        if i64::from(call.data.nr) != libc::SYS_openat {
            // It is told of success either way, as linkers and shells expect.
            self.change_mode(&call);
        } else if let Some(descriptor) = self.open_temporary_file(&call) {
            reply.val = descriptor;
        } else {
            // The kernel then makes the call as it was, under the program's own rules.
            reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        }
        if self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply).is_err() {
            // Before Linux 5.5 a call cannot be continued, and must not be left waiting.
            reply = seccomp_notif_resp { id: call.id, val: 0, error: -libc::EOPNOTSUPP, flags: 0 };
            let _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply);
        }
        true
    }

    /// Returns the number that the new file has in the caller.
    fn open_temporary_file(&self, call: &seccomp_notif) -> Option<i64> {
        let [_, path, flags, ..] = call.data.args;
        if read_path(call, path)? != Path::new("/tmp") {
            return None;
        }
        // Named and then removed: asking for a nameless file would be handed over in its turn.
        let file = tempfile::NamedTempFile::new_in(&self.folder).ok()?.into_file();
        let mut addition = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: flags as u32 & libc::O_CLOEXEC as u32,
        };
        self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition).ok()
    }

    fn change_mode(&self, call: &seccomp_notif) -> Option<()> {
        let process = PathBuf::from(format!("/proc/{}", call.pid));
        let [first, second, third, ..] = call.data.args;
        let descriptor = |number: u64| match number as i32 {
            libc::AT_FDCWD => process.join("cwd"),
            number => process.join(format!("fd/{number}")),
        };
        let named = |base: PathBuf, address: u64| {
            let path = read_path(call, address)?;
            Some(match path.strip_prefix("/proc/self") {
                Ok(rest) => process.join(rest),
                Err(_) => base.join(path),
            })
        };
        let (path, mode) = match i64::from(call.data.nr) {
            libc::SYS_fchmod => (descriptor(first), second),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => (named(process.join("cwd"), first)?, second),
            _ => (named(descriptor(first), second)?, third),
        };
        // The file is held open from the check to the change, so it cannot be swapped between them.
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
        let held = path_of(file.as_fd());
        let real = held.read_link().ok()?;
        let is_within = |folder: &PathBuf| real.starts_with(folder) && real != *folder;
        if !is_within(&self.folder) && !lock(&SHARED_FOLDER_OF_JOB).as_ref().is_some_and(is_within)
        {
            return None;
        }
        fs::set_permissions(held, Permissions::from_mode(mode as u32 & 0o777)).ok()
    }

    fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<i64> {
        // SAFETY: each caller passes the structure that its request takes, which outlives the call.
        checked(unsafe { libc::ioctl(self.listener.as_raw_fd(), request, &raw mut *argument) })
    }
}

impl AsFd for Broker {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

/// The path at `address` in the caller's memory.
fn read_path(call: &seccomp_notif, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; 4096];
    File::open(format!("/proc/{}/mem", call.pid)).ok()?.read_at(&mut bytes, address).ok()?;
    Some(OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes).ok()?.to_bytes()).into())
}
