//! The judge's end of one launcher.

use super::channel::Channel;
use super::launcher_process::LauncherProcess;
use super::protocol::{Offer, Reply, Request, SHARED_FOLDER, Setup, WORK_FOLDER, Wiring};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::exec::job::{self, Job, Probe, Report, SMALLEST_FOLDER, Stdin, Streams};
use crate::exec::policy::{Access, Grant};
use crate::model::Limits;
use crate::os::files;
use crate::os::poll::{self, Interest};
use rustix::fs::{Mode, OFlags};
use std::fs::{DirBuilder, File};
use std::io::{self, IsTerminal};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

const REACHING: &str = "reach the process that starts programs";

/// A launcher process, which may still be setting itself up.
pub(super) struct Connection {
    channel: Channel,
    /// Waited for when it is dropped.
    _process: LauncherProcess,
    /// Held to notice its removal, which takes the launcher's working folder with it.
    base: File,
    base_path: PathBuf,
    /// Where the launcher writes the whole of a long stderr.
    long_stderr: File,
}

impl Connection {
    pub fn open(executable: &Path, setup: &Setup) -> Result<Self> {
        let base = Path::new(&setup.base);
        let base = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(base)
            .and_then(|()| File::open(base))
            .at(base)?;
        let long_stderr = files::memory_file().doing(REACHING)?;
        let (socket, process) =
            LauncherProcess::start(executable).doing("start the process that starts programs")?;
        let connection = Self {
            channel: Channel(socket),
            _process: process,
            base,
            base_path: setup.base.clone().into(),
            long_stderr,
        };
        connection.channel.send(setup, &[connection.long_stderr.as_fd()]).doing(REACHING)?;
        Ok(connection)
    }

    pub fn into_launcher(self) -> Result<Launcher> {
        match self.receive()? {
            (Reply::Ready(offer), mut descriptors) if !descriptors.is_empty() => Ok(Launcher {
                connection: self,
                work_inside: Path::new(&offer.folder).join(WORK_FOLDER),
                offer,
                folder: descriptors.remove(0),
                state: State::Idle,
                room: 0,
                has_failed: false,
            }),
            (Reply::Failed(cause), _) => Err(Error::machine(cause)),
            _ => Err(Error::machine(format!("cannot {REACHING}"))),
        }
    }

    pub fn has_lost_its_folder(&self) -> bool {
        // On macOS a removed folder still counts its links, so its path is tried too.
        is_removed(self.base.as_fd()) || (cfg!(target_os = "macos") && !self.base_path.exists())
    }

    /// Tells the launcher to end its program, remove its folder and exit.
    pub fn hang_up(&self) {
        let _ = self.channel.0.shutdown(Shutdown::Both);
    }

    /// Also empties the launcher's file for the next job.
    fn take_long_stderr(&self, report: &Report) -> Option<File> {
        report.has_long_stderr.then_some(())?;
        let copy = files::sealed_copy(&mut files::read_from_start(&self.long_stderr));
        self.long_stderr.set_len(0).and(copy).ok()
    }

    fn receive(&self) -> Result<(Reply, Vec<OwnedFd>)> {
        match self.channel.receive() {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(Error::machine("the process that starts programs was killed"))
            }
            received => received.doing(REACHING),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.hang_up();
    }
}

enum State {
    Idle,
    Running,
    Ended(Result<Report>),
}

/// Runs one job at a time. Files in its working folder last until its lease ends.
pub struct Launcher {
    /// Declared first, so that it is closed before the launcher is waited for.
    folder: OwnedFd,
    pub(super) connection: Connection,
    pub(super) offer: Offer,
    work_inside: PathBuf,
    state: State,
    /// The bytes that the judge has put in the working folder, on top of what a job may.
    room: u64,
    /// It could not start a job, perhaps because its sandbox is damaged.
    has_failed: bool,
}

impl Launcher {
    /// The working folder, as programs name it.
    pub fn work_inside(&self) -> &Path {
        &self.work_inside
    }

    /// The working folder, as the judge reaches it. Programs may have left links and pipes in it.
    pub fn work(&self) -> PathBuf {
        self.own_folder().join(WORK_FOLDER)
    }

    fn own_folder(&self) -> PathBuf {
        // The launcher may have mounted it where the judge cannot see.
        #[cfg(target_os = "linux")]
        if crate::os::uses_linux_features() {
            return files::path_of(self.folder.as_fd());
        }
        self.offer.folder.clone().into()
    }

    /// Whether a job can be given the user's own file at `real_path` as its stdin. That needs a
    /// read-only mount, or the job could change the file's mode. The launcher has its own /dev/shm.
    pub fn can_open_safely(&self, real_path: &Path) -> bool {
        self.offer.has_read_only_view && !real_path.starts_with("/dev")
    }

    /// Call this before putting files of `bytes` in the working folder.
    pub fn make_room(&mut self, bytes: u64) -> Result<()> {
        self.room += bytes;
        if self.room < SMALLEST_FOLDER / 2 {
            return Ok(());
        }
        self.send(&Request::Resize(SMALLEST_FOLDER + self.room), &[])?;
        self.receive().map(drop)
    }

    /// The most that the working folder holds during a job.
    pub fn folder_bytes(&self, limits: &Limits) -> u64 {
        job::folder_bytes(limits, self.room)
    }

    pub fn start(&mut self, job: Job, streams: Streams) -> Result<()> {
        let (wiring, descriptors) = match &streams {
            Streams::Files { stdin: Stdin::Open(stdin), stdout } => {
                (Wiring::Files, vec![stdin.as_fd(), *stdout])
            }
            Streams::Files { stdin: Stdin::Path(path), stdout } => {
                (Wiring::NamedInput(path.into()), vec![*stdout])
            }
            Streams::Pipes { stdin, stdout } => (Wiring::Pipes, vec![*stdin, *stdout]),
            Streams::Attached(streams) => {
                (Wiring::Attached(grant_for(streams[0])), streams.to_vec())
            }
            Streams::Terminal(pty) => {
                (Wiring::Terminal(pty.path.clone().into()), vec![pty.program_end.as_fd()])
            }
        };
        let folder_bytes = self.folder_bytes(&job.limits);
        self.send(&Request::Start { job, wiring, folder_bytes }, &descriptors)?;
        self.state = State::Running;
        Ok(())
    }

    /// Waits for the started job.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<Report> {
        while self.is_running() {
            cancel.check()?;
            let sources = std::iter::once(self.as_fd()).chain(cancel.sources());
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
        if self.is_running() && self.is_readable()? {
            self.receive()?;
        }
        Ok(!self.is_running())
    }

    /// Asks for the job to be killed; `finish` still gives its figures.
    pub fn stop(&self) -> Result<()> {
        self.send(&Request::Stop, &[])
    }

    pub fn probe(&mut self) -> Result<Probe> {
        self.send(&Request::Probe, &[])?;
        loop {
            if let Some(probe) = self.receive()? {
                return Ok(probe);
            }
        }
    }

    /// For an idle launcher, which sends nothing: a readable socket means that it has died.
    pub(super) fn is_healthy(&self) -> bool {
        self.is_readable().is_ok_and(|is_readable| !is_readable)
            && !self.connection.has_lost_its_folder()
    }

    /// Ends any job and empties the folders, for the next user. An error means that there is none.
    pub(super) fn reset(&mut self) -> Result<()> {
        if self.is_running() {
            self.stop()?;
            self.receive()?;
        }
        if self.has_failed {
            return Err(Error::machine("it failed to start a program"));
        }
        self.state = State::Idle;
        self.room = 0;
        for name in [WORK_FOLDER, SHARED_FOLDER] {
            if !is_tidy(self.folder.as_fd(), name).unwrap_or(false) {
                let folder = self.own_folder().join(name);
                files::empty_folder(&folder).doing("empty the working folder")?;
            }
        }
        Ok(())
    }

    fn is_running(&self) -> bool {
        matches!(self.state, State::Running)
    }

    fn is_readable(&self) -> Result<bool> {
        Ok(poll::wait([Interest::Read(self.as_fd())], Some(Duration::ZERO)).doing(REACHING)?[0])
    }

    fn send(&self, request: &Request, descriptors: &[BorrowedFd]) -> Result<()> {
        self.connection.channel.send(request, descriptors).doing(REACHING)
    }

    fn receive(&mut self) -> Result<Option<Probe>> {
        let (reply, _) = self.connection.receive()?;
        match reply {
            Reply::Probed(probe) => return Ok(Some(probe)),
            Reply::Finished(report) => {
                let long_stderr = self.connection.take_long_stderr(&report);
                self.state = State::Ended(Ok(Report { long_stderr, ..report }));
            }
            Reply::Failed(cause) => {
                self.state = State::Ended(Err(Error::machine(cause)));
                self.has_failed = true;
            }
            Reply::Ready(_) | Reply::Resized => {}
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

/// Lets a program open /dev/stdin, where that leads to a file or a terminal.
fn grant_for(stdin: BorrowedFd) -> Option<Grant> {
    #[cfg(target_os = "linux")]
    let path = files::path_of(stdin).canonicalize().ok()?;
    #[cfg(not(target_os = "linux"))]
    let path = PathBuf::from(rustix::fs::getpath(stdin).ok()?.to_str().ok()?);
    // The launcher has its own /dev/shm.
    let is_reachable = path.is_file() && !path.starts_with("/dev");
    let access =
        if stdin.is_terminal() { Access::Write } else { is_reachable.then_some(Access::Read)? };
    Some(Grant { path: path.into(), access })
}

/// Whether the folder `name` in `parent` is as `empty_folder` would leave it. This is much quicker.
fn is_tidy(parent: BorrowedFd, name: &str) -> io::Result<bool> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let folder = rustix::fs::openat(parent, name, flags, Mode::empty())?;
    #[cfg(target_os = "linux")]
    let mut buffer = [std::mem::MaybeUninit::uninit(); 512];
    #[cfg(target_os = "linux")]
    let mut entries = rustix::fs::RawDir::new(&folder, &mut buffer);
    #[cfg(not(target_os = "linux"))]
    let mut entries = rustix::fs::Dir::read_from(&folder)?;
    #[allow(clippy::while_let_on_iterator, reason = "a `RawDir` is no iterator")]
    while let Some(entry) = entries.next() {
        if !matches!(entry?.file_name().to_bytes(), b"." | b"..") {
            return Ok(false);
        }
    }
    Ok(rustix::fs::fstat(&folder)?.st_mode & 0o7777 == 0o700)
}

fn is_removed(folder: BorrowedFd) -> bool {
    !rustix::fs::fstat(folder).is_ok_and(|status| status.st_nlink > 0)
}
