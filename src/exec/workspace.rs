//! One working folder, in which programs run one after another.

use super::backend::Lease;
use super::blob::Storage;
use super::invocation::{fill_in_workspace, replace};
use super::job::{Job, Stdin, StopReason, Streams};
use super::{Blob, Completed, Executor, FileSet, Invocation, LimitExceeded};
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::os::RealPath;
use crate::os::files;
use crate::os::pipes::stream_of;
use crate::text::shell_line;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::PathBuf;

/// Dropping it ends its program and empties the folder.
pub struct Workspace<'a> {
    pub(super) executor: &'a Executor,
    pub(super) launcher: Lease<'a>,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(executor: &'a Executor, launcher: Lease<'a>) -> Self {
        Self { executor, launcher }
    }

    /// The folder, for the judge to read between runs. Programs may have left links and pipes in it.
    pub fn path(&self) -> PathBuf {
        self.launcher.work()
    }

    pub fn add_files(&mut self, files: &FileSet) -> Result<()> {
        if files.entries().next().is_none() {
            return Ok(());
        }
        self.launcher.make_room(files.size())?;
        files.write_to(&self.path()).doing("put files in a working folder")
    }

    /// Turns the full paths in a program's messages into paths within the folder.
    pub fn path_shortener(&self) -> impl Fn(&[u8]) -> Vec<u8> + use<> {
        let prefix = self.launcher.work_inside().join("");
        move |bytes| replace(bytes, prefix.as_os_str().as_encoded_bytes(), b"")
    }

    /// Runs a program to its end.
    pub fn run(&mut self, invocation: &Invocation, cancel: &Cancel) -> Result<Completed> {
        let _slot = self.executor.slots.acquire(cancel)?;
        // A file in memory needs no draining, and the kernel itself bounds its size.
        let stdout = files::memory_file().doing("make room for a program's output")?;
        let stdin = self.stdin(&invocation.stdin)?;
        self.start(invocation, Streams::Files { stdin, stdout: stream_of(&stdout) })?;
        self.finish(invocation, Some(stdout), cancel)
    }

    /// Runs a program on the judge's own stdout and stderr. It reads the judge's stdin too, unless
    /// there is an `input`. Its waiting is not limited, since a person may be typing.
    pub fn run_attached(
        &mut self,
        invocation: &Invocation,
        input: Option<&Blob>,
        cancel: &Cancel,
    ) -> Result<Completed> {
        let copy = input.map(|input| files::sealed_copy(&mut input.reader()));
        let copy = copy.transpose().doing("copy an input")?;
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        let stdin = copy.as_ref().map_or(stream_of(&stdin), stream_of);
        self.start(invocation, Streams::Attached([stdin, stream_of(&stdout), stream_of(&stderr)]))?;
        self.finish(invocation, None, cancel)
    }

    fn stdin(&self, input: &Blob) -> Result<Stdin> {
        match &input.storage {
            Storage::Disk(_, path) => {
                let real = path.real_path().at(path)?;
                if self.launcher.can_open_safely(&real) {
                    return Ok(Stdin::Path(real));
                }
            }
            Storage::Memory(file) => {
                if let Ok(sealed) = files::seal(file) {
                    return Ok(Stdin::Open(sealed));
                }
            }
            Storage::Bytes(_) => {}
        }
        let copy = files::sealed_copy(&mut input.reader()).doing("copy an input")?;
        Ok(Stdin::Open(copy))
    }

    pub(super) fn start(&mut self, invocation: &Invocation, streams: Streams) -> Result<()> {
        self.add_files(&invocation.files_in)?;
        let folder = self.launcher.work_inside();
        let fill = |text: &OsString| fill_in_workspace(text, folder);
        let current_folder = invocation.current_folder.as_deref().unwrap_or(folder);
        let mut limits = invocation.limits;
        limits.memory += invocation.memory_allowance;
        let job = Job {
            argv: invocation.argv.iter().map(fill).collect(),
            env: invocation.env.iter().map(fill).collect(),
            current_folder: fill_in_workspace(current_folder.as_os_str(), folder),
            shared_folder: invocation.shared_folder.clone().map(Into::into),
            opens_terminals: invocation.opens_terminals,
            policy: invocation.policy.clone(),
            limits,
            wall: invocation.wall,
        };
        if log::log_enabled!(log::Level::Debug) {
            log_start(&job);
        }
        self.launcher.start(job, streams)
    }

    /// Waits for the started program. `stdout` is the file to which it printed, if it was one.
    pub(super) fn finish(
        &mut self,
        invocation: &Invocation,
        stdout: Option<File>,
        cancel: &Cancel,
    ) -> Result<Completed> {
        let report = self.launcher.finish(cancel)?;
        let folder_bytes = self.launcher.folder_bytes(&invocation.limits);
        let files = FileSet::collect(&self.path(), &invocation.files_out, folder_bytes);
        let files = files.doing("read the files that a program wrote")?;
        let stopped_for = match (report.stopped, &files) {
            (Some(StopReason::Limit(limit)), _) => Some(limit),
            (_, None) => Some(LimitExceeded::Folder),
            _ => None,
        };
        let stdout = stdout.map(|file| Blob::of_memory_file(file, report.output_bytes));
        let long_stderr = report.long_stderr.and_then(|file| {
            let size = file.metadata().ok()?.len();
            Some(Blob::of_memory_file(file, size))
        });
        let mut completed = Completed {
            exit: report.exit,
            limit_exceeded: None,
            was_stopped: report.stopped.is_some(),
            limits: invocation.limits,
            cpu: report.cpu,
            is_timed_by_wall: report.is_timed_by_wall,
            wall: report.wall,
            peak_memory: report.peak_memory,
            stack_bytes: report.stack_bytes,
            stdout: stdout.unwrap_or_default(),
            stderr: report.stderr,
            long_stderr,
            files: files.unwrap_or_default(),
            workspace: self.launcher.work_inside().to_owned(),
        };
        if cfg!(windows) {
            completed.drop_carriage_returns(&invocation.files_out)?;
        }
        completed.limit_exceeded =
            stopped_for.or_else(|| completed.limit_passed(invocation.memory_allowance));
        log::debug!(
            "{} {} after {:.1?} of CPU time, with {} KiB{}",
            invocation.argv[0].display(),
            completed.exit,
            completed.cpu,
            completed.peak_memory >> 10,
            if completed.limit_exceeded.is_some() { ", past a limit" } else { "" },
        );
        self.executor.ulimits.check(&completed)?;
        Ok(completed)
    }
}

fn log_start(job: &Job) {
    let line = |items: &[OsString]| {
        shell_line(&items.iter().map(|item| item.to_string_lossy()).collect::<Vec<_>>())
    };
    log::debug!("run {}", line(&job.argv));
    // A command outside the sandbox gets the user's whole environment, which may hold secrets.
    let names = job.env.iter().map(|entry| {
        let name = entry.as_encoded_bytes().split(|&byte| byte == b'=').next().unwrap_or_default();
        String::from_utf8_lossy(name)
    });
    log::debug!("  with the variables {}", names.collect::<Vec<_>>().join(" "));
    log::debug!(
        "  limited to {:?} of CPU time, {} MiB of memory and {} MiB of output",
        job.limits.cpu,
        job.limits.memory >> 20,
        job.limits.output >> 20
    );
    log::debug!("  allowed to {}", job.policy);
}
