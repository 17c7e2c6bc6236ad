//! The judge's end of one launcher.

use super::protocol::{LAUNCHER_ARGUMENT, Reply, Request, SHARED_FOLDER, Setup, WORK_FOLDER};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::exec::Features;
use crate::exec::job::SMALLEST_FOLDER;
use crate::exec::linux::channel::Channel;
use crate::exec::linux::procfs::Activity;
use crate::exec::{Completed, Job};
use crate::os::files;
use crate::os::poll::{self, Interest};
use std::cell::Cell;
use std::fs::File;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const REACHING: &str = "reach the process that starts programs";

pub enum Stdin {
    Empty,
    /// A sealed file in memory, a pipe or a terminal.
    Open(OwnedFd),
    /// A file that the launcher opens, which spares copying a large one.
    Path(PathBuf),
}

/// A launcher process, which may still be setting itself up.
pub(super) struct Connection {
    channel: Channel,
    process: Child,
}

impl Connection {
    pub fn open(executable: &Path, setup: &Setup) -> Result<Self> {
        let (near, far) = UnixStream::pair().doing(REACHING)?;
        let channel = Channel(near);
        channel.send(setup, &[]).doing(REACHING)?;
        let process = Command::new(executable)
            .arg0("judge")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(OwnedFd::from(far))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .doing(REACHING)?;
        Ok(Self { channel, process })
    }

    pub fn into_launcher(self) -> Result<Launcher> {
        match self.channel.receive().doing(REACHING)? {
            (Reply::Ready { folder, features }, mut descriptors) if !descriptors.is_empty() => {
                Ok(Launcher {
                    connection: self,
                    features,
                    work_inside: Path::new(&folder).join(WORK_FOLDER),
                    folder: descriptors.remove(0),
                    state: State::Idle,
                    room: Cell::new(0),
                })
            }
            (Reply::Failed(cause), _) => Err(Error::new(cause)),
            _ => Err(Error::new(format!("cannot {REACHING}"))),
        }
    }

    /// Tells the launcher to end its program, remove its folder and exit.
    pub fn hang_up(&self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.process.wait();
    }
}

enum State {
    Idle,
    Running,
    Ended(Result<Completed>),
}

/// Runs one job at a time. Files in its working folder last until its lease ends.
pub struct Launcher {
    /// Declared first, so that it is closed before the launcher is waited for.
    folder: OwnedFd,
    pub(super) connection: Connection,
    features: Features,
    work_inside: PathBuf,
    state: State,
    /// The bytes that the judge has put in the working folder, on top of what a job may.
    room: Cell<u64>,
}

impl Launcher {
    pub fn features(&self) -> Features {
        self.features
    }

    /// The working folder, as programs name it.
    pub fn work_inside(&self) -> &Path {
        &self.work_inside
    }

    /// The working folder, as the judge reaches it. Programs may have left links and pipes in it.
    pub fn work(&self) -> PathBuf {
        files::path_of(self.folder.as_fd()).join(WORK_FOLDER)
    }

    /// Call this before putting a file of `bytes` in the working folder.
    pub fn make_room(&self, bytes: u64) -> Result<()> {
        self.room.set(self.room.get() + bytes);
        if self.room.get() < SMALLEST_FOLDER / 2 {
            return Ok(());
        }
        self.send(&Request::Resize(SMALLEST_FOLDER + self.room.get()), &[])?;
        self.connection.channel.receive::<Reply>().map(drop).doing(REACHING)
    }

    /// Runs `job` to its end, and returns its output too.
    pub fn run(&mut self, job: Job, stdin: Stdin, cancel: &Cancel) -> Result<(Completed, File)> {
        let output = files::memory_file().doing("make room for a program's output")?;
        self.start(job, stdin, output.as_fd(), None)?;
        Ok((self.finish(cancel)?, output))
    }

    /// Without `stderr`, it is captured in the `Completed`.
    pub fn start(
        &mut self,
        mut job: Job,
        stdin: Stdin,
        stdout: BorrowedFd,
        stderr: Option<BorrowedFd>,
    ) -> Result<()> {
        job.folder_bytes += self.room.get().next_multiple_of(64 << 20);
        let (stdin, stdin_path) = match stdin {
            Stdin::Empty => (
                Some(files::sealed_copy(&mut std::io::empty()).doing("make an input")?.into()),
                None,
            ),
            Stdin::Open(descriptor) => (Some(descriptor), None),
            Stdin::Path(path) => (None, Some(path.into())),
        };
        let streams = [stdin.as_ref().map(AsFd::as_fd), Some(stdout), stderr];
        let streams: Vec<BorrowedFd> = streams.into_iter().flatten().collect();
        self.send(&Request::Start { job, stdin_path }, &streams)?;
        self.state = State::Running;
        Ok(())
    }

    /// Waits for the started job.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<Completed> {
        while matches!(self.state, State::Running) {
            cancel.check()?;
            let sources = std::iter::once(self.as_fd()).chain(cancel.descriptors());
            if poll::wait(sources.map(Interest::Read), None).doing(REACHING)?[0] {
                self.receive()?;
            }
        }
        match std::mem::replace(&mut self.state, State::Idle) {
            State::Ended(result) => result,
            _ => Err(Error::new("no program was started")),
        }
    }

    /// Whether `finish` would return at once. Ask before waiting on this launcher's descriptor.
    pub fn has_ended(&mut self) -> Result<bool> {
        let is_readable = |source| poll::wait([Interest::Read(source)], Some(Duration::ZERO));
        if matches!(self.state, State::Running) && is_readable(self.as_fd()).doing(REACHING)?[0] {
            self.receive()?;
        }
        Ok(!matches!(self.state, State::Running))
    }

    /// Asks for the job to be killed; `finish` still gives its figures.
    pub fn stop(&self) -> Result<()> {
        self.send(&Request::Stop, &[])
    }

    pub fn activity(&mut self) -> Result<Activity> {
        self.send(&Request::Probe, &[])?;
        loop {
            if let Some(activity) = self.receive()? {
                return Ok(activity);
            }
        }
    }

    /// Ends any job and empties the folders, for the next user.
    pub(super) fn reset(&mut self) -> Result<()> {
        if matches!(self.state, State::Running) {
            self.stop()?;
            self.receive()?;
        }
        self.state = State::Idle;
        self.room.set(0);
        let folder = files::path_of(self.folder.as_fd());
        let empty = |name| files::empty_folder(&folder.join(name));
        [WORK_FOLDER, SHARED_FOLDER]
            .into_iter()
            .filter(|name| !files::is_tidy(self.folder.as_fd(), name).unwrap_or(false))
            .try_for_each(empty)
            .doing("empty the working folder")
    }

    fn send(&self, request: &Request, streams: &[BorrowedFd]) -> Result<()> {
        self.connection.channel.send(request, streams).doing(REACHING)
    }

    fn receive(&mut self) -> Result<Option<Activity>> {
        match self.connection.channel.receive().doing(REACHING)?.0 {
            Reply::Activity(activity) => return Ok(Some(activity)),
            Reply::Finished(completed) => self.state = State::Ended(Ok(completed)),
            Reply::Failed(cause) => self.state = State::Ended(Err(Error::new(cause))),
            Reply::Ready { .. } | Reply::Resized => {}
        }
        Ok(None)
    }
}

impl AsFd for Launcher {
    /// Readable when the job has ended.
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.connection.channel.as_fd()
    }
}
