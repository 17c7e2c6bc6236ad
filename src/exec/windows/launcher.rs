//! A working folder in which jobs are started, one at a time. Unlike on Unix it is no process of
//! its own, since a child's figures do not start from its parent's.

use super::job_object::JobObject;
use super::probe::Facilities;
use super::supervise::{Progress, Supervisor};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::exec::job::{self, Job, Probe, Report, Stdin, Streams};
use crate::exec::watchdog::Watchdog;
use crate::exec::{Capabilities, SandboxMode};
use crate::model::Limits;
use crate::os::pipes::{Stream, stream_of};
use crate::os::poll::{self, AsSource, Interest, Ready};
use crate::os::{files, paths};
use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

/// These name the working folder, unless a job sets them.
const FOLDER_VARIABLES: [&str; 5] = ["HOME", "TMPDIR", "TMP", "TEMP", "USERPROFILE"];
/// Without these, programs cannot load the system's libraries, nor compilers find their linkers.
const SYSTEM_VARIABLES: [&str; 9] = [
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
    "PATHEXT",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "NUMBER_OF_PROCESSORS",
];
/// A new working folder is not held for its first moment.
const GRACE: Duration = Duration::from_secs(60);

pub struct Launchers {
    executable: PathBuf,
    base: PathBuf,
    mode: SandboxMode,
    facilities: OnceLock<Facilities>,
}

impl Launchers {
    /// `base` is a folder that the launchers may have to themselves.
    pub fn new(
        executable: &Path,
        base: &Path,
        mode: SandboxMode,
        _max_idle: usize,
    ) -> Result<Self> {
        remove_abandoned_folders(base);
        Ok(Self {
            executable: executable.to_owned(),
            base: base.to_owned(),
            mode,
            facilities: OnceLock::new(),
        })
    }

    /// A launcher with an empty working folder.
    pub fn lease(&self) -> Result<Lease<'_>> {
        let facilities = self.facilities()?;
        let make_folder = || -> io::Result<_> {
            files::create_private_folder(&self.base)?;
            let folder = tempfile::Builder::new().prefix("").tempdir_in(&self.base)?;
            let hold = files::hold_folder(folder.path())?;
            Ok((folder.keep(), hold))
        };
        let (folder, hold) = make_folder().doing("make a working folder")?;
        Ok(Lease {
            folder_inside: paths::for_compilers(&folder).unwrap_or_else(|| folder.clone()),
            folder,
            hold: Some(hold),
            facilities,
            room: 0,
            running: None,
            pool: PhantomData,
        })
    }

    pub fn capabilities(&self) -> Result<Capabilities> {
        Ok(self.facilities()?.capabilities())
    }

    fn facilities(&self) -> Result<Facilities> {
        let facilities = match self.facilities.get() {
            Some(facilities) => *facilities,
            None => {
                let found = Facilities::probe(&self.executable)?;
                *self.facilities.get_or_init(|| found)
            }
        };
        facilities.capabilities().satisfy(self.mode)?;
        Ok(facilities)
    }
}

/// Dropping it ends its program and removes its working folder.
pub struct Lease<'a> {
    folder: PathBuf,
    folder_inside: PathBuf,
    /// Tells other judges that the folder is not abandoned.
    hold: Option<File>,
    facilities: Facilities,
    /// The bytes that the judge has put in the working folder, on top of what a job may.
    room: u64,
    running: Option<(Arc<Progress>, JoinHandle<Result<Report>>)>,
    pool: PhantomData<&'a Launchers>,
}

impl Lease<'_> {
    /// The working folder, as programs name it.
    pub fn work_inside(&self) -> &Path {
        &self.folder_inside
    }

    /// The working folder, as the judge reaches it.
    pub fn work(&self) -> PathBuf {
        self.folder.clone()
    }

    /// A job is always given a copy, so that the user can save the file meanwhile.
    pub fn can_open_safely(&self, _real_path: &Path) -> bool {
        false
    }

    /// Call this before putting files of `bytes` in the working folder.
    pub fn make_room(&mut self, bytes: u64) -> Result<()> {
        self.room += bytes;
        Ok(())
    }

    /// The most that the working folder holds during a job.
    pub fn folder_bytes(&self, limits: &Limits) -> u64 {
        job::folder_bytes(limits, self.room)
    }

    pub fn start(&mut self, job: Job, streams: Streams) -> Result<()> {
        let starting = format!("start {}", Path::new(&job.argv[0]).display());
        let mut command = self.command_for(&job);
        let (stdout, stderr) = connect(&mut command, streams).doing(&starting)?;
        let long_stderr = files::memory_file().doing(&starting)?;
        let (processes, first, started) = JobObject::spawn(&mut command).doing(&starting)?;
        let watchdog = Watchdog::new(started);
        // It has copies of the program's ends of the pipes, whose closing would otherwise not show.
        drop(command);
        let progress = Arc::new(Progress::new().doing(&starting)?);
        let supervisor = Supervisor {
            folder: self.folder.clone(),
            folder_bytes: self.folder_bytes(&job.limits),
            job,
            processes,
            first,
            stdout,
            facilities: self.facilities,
            progress: progress.clone(),
        };
        let thread = Builder::new()
            .spawn(move || supervisor.run(watchdog, stderr, long_stderr))
            .doing(&starting)?;
        self.running = Some((progress, thread));
        Ok(())
    }

    fn command_for(&self, job: &Job) -> Command {
        let mut command = Command::new(&job.argv[0]);
        command.args(&job.argv[1..]).current_dir(&job.current_folder).env_clear();
        for name in SYSTEM_VARIABLES {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        for entry in job.environment_in(&self.folder_inside, &FOLDER_VARIABLES) {
            // The shell's own entries, such as `=C:=C:\work`, have no name.
            let entry = entry.to_string_lossy();
            command.envs(entry.split_once('=').filter(|(name, _)| !name.is_empty()));
        }
        command
    }

    /// Waits for the started job.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<Report> {
        while !self.is_ready() {
            cancel.check()?;
            let sources = std::iter::once(self.as_source()).chain(cancel.sources());
            poll::wait(sources.map(Interest::Read), None).doing("wait for a program")?;
        }
        let (_, thread) =
            self.running.take().ok_or_else(|| Error::new("no program was started"))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Whether `finish` would return at once.
    pub fn has_ended(&mut self) -> Result<bool> {
        Ok(self.is_ready())
    }

    /// Asks for the job to be killed; `finish` still gives its figures.
    pub fn stop(&self) -> Result<()> {
        if let Some((progress, _)) = &self.running {
            progress.should_stop.raise();
        }
        Ok(())
    }

    pub fn probe(&mut self) -> Result<Probe> {
        let (progress, _) =
            self.running.as_ref().ok_or_else(|| Error::new("no program was started"))?;
        Ok(progress.latest())
    }
}

impl Ready for Lease<'_> {
    /// Whether the job has ended.
    fn is_ready(&self) -> bool {
        self.running.as_ref().is_none_or(|(_, thread)| thread.is_finished())
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let _ = self.stop();
        if let Some((_, thread)) = self.running.take() {
            let _ = thread.join();
        }
        self.hold = None;
        remove_folder(&self.folder);
    }
}

/// Gives `command` its streams. Returns its stdout if that is a file, and its stderr if the judge
/// is to read that.
fn connect(
    command: &mut Command,
    streams: Streams,
) -> io::Result<(Option<File>, Option<PipeReader>)> {
    let mut give = |[stdin, stdout, stderr]: [Stream; 3]| -> io::Result<()> {
        command.stdin(stdin.try_clone_to_owned()?);
        command.stdout(stdout.try_clone_to_owned()?);
        command.stderr(stderr.try_clone_to_owned()?);
        Ok(())
    };
    let (stderr, stderr_writer) = io::pipe()?;
    match streams {
        Streams::Files { stdin: Stdin::Open(stdin), stdout } => {
            give([stream_of(&stdin), stdout, stream_of(&stderr_writer)])?;
            Ok((Some(stdout.try_clone_to_owned()?.into()), Some(stderr)))
        }
        Streams::Pipes { stdin, stdout } => {
            give([stdin, stdout, stream_of(&stderr_writer)])?;
            Ok((None, Some(stderr)))
        }
        Streams::Attached(own) => give(own).map(|()| (None, None)),
        // Neither is ever offered.
        Streams::Files { stdin: Stdin::Path(_), .. } | Streams::Terminal(_) => {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}

/// A killed judge's programs end with it, but its working folders stay until the next one starts.
fn remove_abandoned_folders(base: &Path) {
    for entry in base.read_dir().into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|metadata| metadata.modified());
        let is_old = modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRACE));
        let is_abandoned = is_old && files::claim_folder(&entry.path()).is_some();
        if is_abandoned {
            remove_folder(&entry.path());
        }
    }
}

fn remove_folder(folder: &Path) {
    if let Err(error) = files::empty_folder(folder).and_then(|()| fs::remove_dir(folder)) {
        log::debug!("cannot remove {}: {error}", folder.display());
    }
}
