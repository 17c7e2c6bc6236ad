//! Watches one job from its start until none of its processes is left.

use super::channel::Channel;
use super::children::Reaping;
use super::protocol::{Offer, Reply, Request, Wiring};
use crate::error::{Context, Error, Result};
use crate::exec::Exit;
use crate::exec::job::{Job, Probe, Report, StopReason};
use crate::exec::policy::{Access, Grant};
use crate::exec::stderr::StderrCapture;
use crate::exec::watchdog::{Sample, Watchdog};
use crate::os::pipes::FromProgram;
use crate::os::poll::{self, Interest};
use std::fs::File;
use std::io::{self, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// How soon a job whose processes were killed is checked for survivors.
const KILL_INTERVAL: Duration = Duration::from_millis(5);

/// A device and an inode.
pub type FileId = (u64, u64);

/// How a back end starts, measures and ends the processes of one job at a time.
pub trait ProcessControl {
    fn offer(&self) -> Offer;

    /// Sets the bytes that the working folder may hold.
    fn resize(&mut self, bytes: u64) -> io::Result<()>;

    /// Starts `job` in a session of its own, and returns the id of its first process. `extra` is
    /// granted to this job alone.
    fn spawn(
        &mut self,
        job: &Job,
        extra: Vec<Grant>,
        streams: [BorrowedFd; 3],
        is_on_terminal: bool,
    ) -> io::Result<i32>;

    /// Readable when a child has ended. Reading it never blocks.
    fn exits(&self) -> &File;

    /// Readable when a program waits for the launcher to `answer_call`.
    fn calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn answer_call(&self) {}

    /// Collects a process that has ended, without waiting, and counts what it used.
    fn reap(&mut self) -> Reaping;

    fn sample(&mut self, job: &Job) -> Sample;

    fn probe(&mut self, stdin: Option<FileId>) -> Probe;

    /// Kills every process that can be found of the job that began with `first`.
    fn kill_all(&mut self, first: i32);

    /// Once every process has been reaped.
    fn totals(&self) -> Totals;

    /// Undoes what was arranged for one job alone. It fails if the sandbox failed that job.
    fn conclude(&mut self, report: Option<&Report>) -> Result<()>;
}

pub struct Totals {
    pub cpu: Duration,
    pub peak_memory: u64,
    pub stack_bytes: u64,
}

pub struct Supervisor<'a, Control> {
    pub channel: &'a Channel,
    pub long_stderr: &'a File,
    pub control: Control,
}

/// A job in progress.
struct Running<'a> {
    job: &'a Job,
    process: i32,
    stdin: Option<FileId>,
    /// `None` if it prints to a pipe or a terminal.
    stdout: Option<File>,
    stderr_pipe: FromProgram,
    /// Holding this open spares a wake-up when the program closes its own.
    _stderr_writer: PipeWriter,
    stderr: StderrCapture<'a>,
    watchdog: Watchdog,
    status: Option<ExitStatus>,
}

impl<'a, Control: ProcessControl> Supervisor<'a, Control> {
    pub fn run(&mut self, job: &Job, wiring: &Wiring, streams: Vec<OwnedFd>) -> Result<Report> {
        let report = self.start(job, wiring, streams).and_then(|mut running| {
            let stopped = self.watch(&mut running);
            let wall = running.watchdog.age();
            self.end_all(&mut running);
            Ok(running.into_report(stopped?, wall, &self.control.totals()))
        });
        self.control.conclude(report.as_ref().ok())?;
        report
    }

    fn start<'j>(
        &mut self,
        job: &'j Job,
        wiring: &Wiring,
        mut streams: Vec<OwnedFd>,
    ) -> Result<Running<'j>>
    where
        'a: 'j,
    {
        if let Wiring::NamedInput(path) = wiring {
            // Opened here, on a read-only mount, the file's mode and times are safe too.
            streams.insert(0, File::open(path).at(path.as_ref())?.into());
        }
        let (stderr_pipe, stderr_writer) = FromProgram::open().doing("make a pipe")?;
        let standard = match (wiring, &streams[..]) {
            (Wiring::Terminal(_), [terminal]) => [terminal.as_fd(); 3],
            (Wiring::Attached(_), [stdin, stdout, stderr]) => {
                [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()]
            }
            (_, [stdin, stdout]) => [stdin.as_fd(), stdout.as_fd(), stderr_writer.as_fd()],
            _ => return Err(Error::machine("`ulimit -n` allows too few open files")),
        };
        // A program may open /dev/stdin, which leads to the file behind it.
        let behind_stdin = match wiring {
            Wiring::NamedInput(path) => Some(Grant { path: path.clone(), access: Access::Read }),
            Wiring::Terminal(path) => Some(Grant { path: path.clone(), access: Access::Write }),
            Wiring::Attached(grant) => grant.clone(),
            Wiring::Files | Wiring::Pipes => None,
        };
        let watchdog = Watchdog::new(Instant::now());
        let is_on_terminal = matches!(wiring, Wiring::Terminal(_));
        // Only a job on pipes or a terminal is ever asked whether it is reading.
        let mut stdin = None;
        if is_on_terminal || matches!(wiring, Wiring::Pipes) {
            let input = standard[0].try_clone_to_owned().map(File::from);
            let status = input.and_then(|input| input.metadata());
            let status = status.doing("look at a program's input")?;
            stdin = Some((status.dev(), status.ino()));
        }
        let process = self
            .control
            .spawn(job, Vec::from_iter(behind_stdin), standard, is_on_terminal)
            .doing(&format!("start {}", Path::new(&job.argv[0]).display()))?;
        // The end of a pipe is not kept, or the listener would not notice the program closing it.
        let stdout = match wiring {
            Wiring::Files | Wiring::NamedInput(_) => streams.pop().map(File::from),
            Wiring::Pipes | Wiring::Terminal(_) | Wiring::Attached(_) => None,
        };
        Ok(Running {
            job,
            process,
            stdin,
            stdout,
            stderr_pipe,
            _stderr_writer: stderr_writer,
            stderr: StderrCapture::new(self.long_stderr),
            watchdog,
            status: None,
        })
    }

    /// Returns when the first process has ended, or with a reason to end it.
    fn watch(&mut self, running: &mut Running) -> Result<Option<StopReason>> {
        const WATCHING: &str = "watch a program";
        loop {
            let exits = self.control.exits().as_fd();
            let sources = [exits, running.stderr_pipe.as_fd(), self.channel.as_fd()];
            let sources = sources.into_iter().chain(self.control.calls());
            let timeout = running.watchdog.until_next_sample();
            let ready = poll::wait(sources.map(Interest::Read), Some(timeout)).doing(WATCHING)?;
            if ready[0] {
                self.clear_exits();
                self.reap(running);
                if running.status.is_some() {
                    return Ok(None);
                }
            }
            if ready[1] {
                running.stderr.read_some(&running.stderr_pipe);
            }
            if ready[2] {
                // Anything but a probe, the judge's going included, ends the job.
                let Ok((Request::Probe, _)) = self.channel.receive() else {
                    return Ok(Some(StopReason::Asked));
                };
                let probe = self.control.probe(running.stdin);
                self.channel.send(&Reply::Probed(probe), &[]).doing(WATCHING)?;
            }
            if ready.get(3) == Some(&true) {
                self.control.answer_call();
            }
            if running.watchdog.until_next_sample().is_zero() {
                let job = running.job;
                let output_bytes = running.output_bytes();
                let take_sample = || self.control.sample(job);
                if let Some(limit) = running.watchdog.check(job, output_bytes, take_sample)? {
                    return Ok(Some(StopReason::Limit(limit)));
                }
            }
        }
    }

    fn end_all(&mut self, running: &mut Running) {
        while self.reap(running) {
            self.control.kill_all(running.process);
            let _ = poll::wait([Interest::Read(self.control.exits().as_fd())], Some(KILL_INTERVAL));
            self.clear_exits();
        }
    }

    fn clear_exits(&self) {
        let _ = self.control.exits().read(&mut [0; 128]);
    }

    /// Collects the processes that have ended. Returns whether any may be left.
    fn reap(&mut self, running: &mut Running) -> bool {
        loop {
            match self.control.reap() {
                Reaping::Ended(reaped) if reaped.process == running.process => {
                    running.status.get_or_insert(reaped.status);
                }
                Reaping::Ended(_) => {}
                Reaping::StillRunning => return true,
                Reaping::NoChildren => return false,
            }
        }
    }
}

impl Running<'_> {
    /// `None` unless it prints to a file.
    fn output_bytes(&self) -> Option<u64> {
        Some(self.stdout.as_ref()?.metadata().map_or(0, |metadata| metadata.len()))
    }

    fn into_report(
        self,
        mut stopped: Option<StopReason>,
        wall: Duration,
        totals: &Totals,
    ) -> Report {
        let status = self.status.unwrap_or_default();
        let exit = match status.signal() {
            Some(signal) => Exit::Signalled(signal),
            None => Exit::Exited(status.code().unwrap_or_default()),
        };
        // It ended by itself, just before the request was carried out.
        if matches!(stopped, Some(StopReason::Asked)) && exit != Exit::Signalled(libc::SIGKILL) {
            stopped = None;
        }
        let output_bytes = self.output_bytes().unwrap_or(0);
        let (stderr, has_long_stderr) = self.stderr.finish(&self.stderr_pipe);
        Report {
            exit,
            stopped,
            cpu: totals.cpu,
            is_timed_by_wall: false,
            wall,
            peak_memory: totals.peak_memory,
            stack_bytes: totals.stack_bytes,
            output_bytes,
            stderr,
            has_long_stderr,
            long_stderr: None,
        }
    }
}
