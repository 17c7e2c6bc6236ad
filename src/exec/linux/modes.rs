//! Changes file modes on programs' behalf, in their working folder only.
//!
//! Landlock does not guard `chmod`, so without read-only mounts seccomp must take it away. But a
//! linker needs it to make its output executable.

use super::seccomp::Filter;
use crate::os::files::path_of;
use rustix::fs::{Mode, OFlags};
use std::ffi::{CStr, OsStr};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

/// Routes this thread's and its children's calls to a new thread. Call it before other filters.
pub fn serve_within(folder: &Path) -> io::Result<()> {
    let folder = folder.canonicalize()?;
    let (sender, receiver) = mpsc::channel::<OwnedFd>();
    // Started first, so that the filter does not bind it.
    std::thread::Builder::new().spawn(move || {
        if let Ok(listener) = receiver.recv() {
            while answer(&listener, &folder) {}
        }
    })?;
    sender.send(Filter::mode_changes().listen()?).map_err(io::Error::other)
}

/// Every call is told that it succeeded. Returns whether more calls may come.
fn answer(listener: &OwnedFd, folder: &Path) -> bool {
    // SAFETY: all zeros is valid for both structures, and they outlive the calls.
    unsafe {
        let mut request: libc::seccomp_notif = std::mem::zeroed();
        if libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) != 0 {
            // These two mean that the caller was interrupted or killed meanwhile.
            return matches!(
                io::Error::last_os_error().raw_os_error(),
                Some(libc::EINTR | libc::ENOENT)
            );
        }
        change_mode(&request, folder);
        let mut reply = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags: 0 };
        libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply);
        true
    }
}

fn change_mode(request: &libc::seccomp_notif, folder: &Path) -> Option<()> {
    let (process, arguments) = (PathBuf::from(format!("/proc/{}", request.pid)), request.data.args);
    let descriptor = |number: u64| match number as i32 {
        libc::AT_FDCWD => process.join("cwd"),
        number => process.join(format!("fd/{number}")),
    };
    let named = |base: PathBuf, address: u64| {
        let mut bytes = [0; 4096];
        File::open(process.join("mem")).ok()?.read_at(&mut bytes, address).ok()?;
        let path =
            Path::new(OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes).ok()?.to_bytes()));
        Some(
            path.strip_prefix("/proc/self")
                .map_or_else(|_| base.join(path), |rest| process.join(rest)),
        )
    };
    let (path, mode) = match i64::from(request.data.nr) {
        libc::SYS_fchmod => (descriptor(arguments[0]), arguments[1]),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => (named(process.join("cwd"), arguments[0])?, arguments[1]),
        _ => (named(descriptor(arguments[0]), arguments[1])?, arguments[2]),
    };
    // The file is held open from the check to the change, so it cannot be swapped between them.
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let held = path_of(file.as_fd());
    let real = held.read_link().ok()?;
    (real.starts_with(folder) && real != folder).then_some(())?;
    fs::set_permissions(held, Permissions::from_mode(mode as u32 & 0o777)).ok()
}
