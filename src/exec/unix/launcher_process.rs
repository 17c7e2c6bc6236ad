//! A launcher's process: starting it, and waiting for its end.

use super::protocol::LAUNCHER_ARGUMENT;
use crate::sync::lock;
use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;

/// A launcher that was forked ahead of need, and waits to be set up.
pub static FORKED: Mutex<Option<(UnixStream, LauncherProcess)>> = Mutex::new(None);

/// Dropping it waits for the launcher, which ends once its socket is closed.
pub struct LauncherProcess(pub Pid);

impl LauncherProcess {
    /// Also returns the judge's end of its socket.
    pub fn start(executable: &Path) -> io::Result<(UnixStream, Self)> {
        if let Some(forked) = lock(&FORKED).take() {
            return Ok(forked);
        }
        let (near, far) = UnixStream::pair()?;
        let child = Command::new(executable)
            .arg0("judge")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(OwnedFd::from(far))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok((near, Self(Pid::from_child(&child))))
    }
}

impl Drop for LauncherProcess {
    fn drop(&mut self) {
        let _ = retry_on_intr(|| waitpid(Some(self.0), WaitOptions::empty()));
    }
}
