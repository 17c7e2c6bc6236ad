//! Watches one job from its start until none of its processes is left.

use super::meter::Meter;
use super::protocol::{Reply, Request};
use super::sandbox::Sandbox;
use super::signals;
use crate::error::{Context, Result};
use crate::exec::linux::channel::Channel;
use crate::exec::linux::procfs::{Activity, Descendants, Process};
use crate::exec::linux::spawn::{self, Reaping};
use crate::exec::{Completed, Exit, Job, LimitExceeded, MAX_TASKS};
use crate::os::poll::{self, Interest};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(5);
const LONGEST_INTERVAL: Duration = Duration::from_millis(20);
/// However busy the machine, a program ends after this many times its wall limit.
const PATIENCE: u32 = 10;
/// The bytes kept of each end of stderr.
const KEPT_STDERR: usize = 32 << 10;

pub struct Supervisor<'a> {
    channel: &'a Channel,
    pub sandbox: Sandbox,
    exits: File,
    descendants: Descendants,
}

/// A job in progress.
struct Running<'a> {
    job: &'a Job,
    process: i32,
    started: Instant,
    stdout: File,
    stderr: StderrCapture,
    meter: Meter,
    status: Option<ExitStatus>,
}

impl<'a> Supervisor<'a> {
    pub fn new(channel: &'a Channel, sandbox: Sandbox) -> io::Result<Self> {
        Ok(Self {
            channel,
            sandbox,
            exits: signals::child_exits()?,
            descendants: Descendants::default(),
        })
    }

    pub fn run(
        &mut self,
        job: &Job,
        stdin_path: Option<&OsStr>,
        mut streams: Vec<OwnedFd>,
    ) -> Result<Completed> {
        if let Some(path) = stdin_path {
            // Opened here, on a read-only mount, the file's mode and times are safe too.
            streams.insert(0, File::open(path).at(path.as_ref())?.into());
        }
        // Holding the writing end spares a wake-up when the program closes its own.
        let (reader, writer) = io::pipe().doing("make a pipe")?;
        poll::set_nonblocking(reader.as_fd()).doing("make a pipe")?;
        let stderr = streams.get(2).map_or(writer.as_fd(), AsFd::as_fd);
        let started = Instant::now();
        let spawned =
            self.sandbox.spawn(job, stdin_path, [streams[0].as_fd(), streams[1].as_fd(), stderr]);
        let completed = spawned.map(|process| {
            let mut running = Running {
                job,
                process,
                started,
                stdout: streams.swap_remove(1).into(),
                stderr: StderrCapture::new(reader),
                meter: Meter::default(),
                status: None,
            };
            // An error here means that the judge has gone.
            let stop = self.watch(&mut running).unwrap_or(Some(LimitExceeded::Requested));
            let wall = started.elapsed();
            self.end_all(&mut running);
            running.into_execution(stop, wall)
        });
        self.sandbox.tidy().doing("close a writable folder")?;
        completed.doing(&format!("start {}", Path::new(&job.words[0]).display()))
    }

    /// Returns when the first process has ended, or with a reason to end it.
    fn watch(&mut self, running: &mut Running) -> io::Result<Option<LimitExceeded>> {
        let mut sampled = running.started;
        loop {
            let interval =
                (running.started.elapsed() / 16).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
            let sources = [self.exits.as_fd(), running.stderr.reader.as_fd(), self.channel.as_fd()];
            let timeout = interval.saturating_sub(sampled.elapsed());
            let ready = poll::wait(sources.map(Interest::Read), Some(timeout))?;
            if ready[0] {
                let _ = self.exits.read(&mut [0; 128]);
                running.reap();
                if running.status.is_some() {
                    return Ok(None);
                }
            }
            if ready[1] {
                running.stderr.read_some();
            }
            if ready[2] {
                let (Request::Probe, _) = self.channel.receive()? else {
                    return Ok(Some(LimitExceeded::Requested));
                };
                let activity = self.descendants.scan().iter().map(Process::activity).max();
                self.channel.send(&Reply::Activity(activity.unwrap_or(Activity::Blocked)), &[])?;
            }
            if sampled.elapsed() >= interval {
                // A long gap is the launcher's own wait for a core, not the program's sleep.
                let gap = sampled.elapsed().min(interval * 4);
                sampled = Instant::now();
                if let Some(stop) = self.sample(running, gap) {
                    return Ok(Some(stop));
                }
            }
        }
    }

    fn sample(&mut self, running: &mut Running, gap: Duration) -> Option<LimitExceeded> {
        let (job, processes) = (running.job, self.descendants.scan());
        self.sandbox.footprint.grow();
        running.meter.sample(&processes, gap, job.limits.memory);
        let cpu = running.meter.cpu_so_far();
        let tasks: u64 = processes.iter().map(|process| process.threads).sum();
        let is_late =
            cpu + running.meter.idle > job.wall || running.started.elapsed() > job.wall * PATIENCE;
        let reasons = [
            (running.output_bytes() > job.limits.output, LimitExceeded::Output),
            (running.meter.peak_memory > job.limits.memory, LimitExceeded::Memory),
            (cpu > job.limits.cpu, LimitExceeded::Cpu),
            (is_late, LimitExceeded::Wall),
            (tasks > MAX_TASKS && !self.sandbox.bounds_tasks(), LimitExceeded::Tasks),
            (self.sandbox.is_overfull(job), LimitExceeded::Folder),
        ];
        reasons.into_iter().find_map(|(applies, stop)| applies.then_some(stop))
    }

    fn end_all(&mut self, running: &mut Running) {
        while running.reap() {
            if self.sandbox.features().namespaces {
                signals::kill(-1);
            } else {
                signals::kill(-running.process);
                self.descendants.scan().iter().for_each(|process| signals::kill(process.id));
            }
            let _ = poll::wait([Interest::Read(self.exits.as_fd())], Some(SHORTEST_INTERVAL));
            let _ = self.exits.read(&mut [0; 128]);
        }
    }
}

impl Running<'_> {
    /// Collects the processes that have ended. Returns whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            match spawn::reap() {
                Reaping::Ended(reaped) => {
                    self.meter.add_reaped(&reaped);
                    if reaped.process == self.process {
                        self.status.get_or_insert(reaped.status);
                    }
                }
                Reaping::StillRunning => return true,
                Reaping::NoChildren => return false,
            }
        }
    }

    fn output_bytes(&self) -> u64 {
        self.stdout.metadata().map_or(0, |metadata| metadata.len())
    }

    fn into_execution(self, stop: Option<LimitExceeded>, wall: Duration) -> Completed {
        let status = self.status.unwrap_or_default();
        let exited = || Exit::Exited(status.code().unwrap_or_default());
        Completed {
            ending: status.signal().map_or_else(exited, Exit::Signalled),
            stop,
            cpu: self.meter.cpu_of_ended(),
            wall,
            peak_memory: self.meter.peak_memory,
            stack_bytes: self.meter.stack_bytes,
            output_bytes: self.output_bytes(),
            stderr: self.stderr.finish(),
        }
    }
}

/// Drains stderr so that it never blocks the program, keeping both ends.
struct StderrCapture {
    reader: PipeReader,
    kept: Vec<u8>,
    dropped: usize,
}

impl StderrCapture {
    fn new(reader: PipeReader) -> Self {
        Self { reader, kept: Vec::new(), dropped: 0 }
    }

    /// Returns whether there may be more.
    fn read_some(&mut self) -> bool {
        // The pipe does not block, so this ends with an error once it is empty.
        let read = (&self.reader).take(KEPT_STDERR as u64).read_to_end(&mut self.kept);
        let excess = self.kept.len().saturating_sub(2 * KEPT_STDERR);
        if excess > 0 {
            self.kept.drain(KEPT_STDERR..KEPT_STDERR + excess);
            self.dropped += excess;
        }
        read.is_ok_and(|length| length > 0)
    }

    fn finish(mut self) -> Vec<u8> {
        while self.read_some() {}
        if self.dropped > 0 {
            let note = format!("\n[{} bytes left out]\n", self.dropped);
            self.kept.splice(KEPT_STDERR..KEPT_STDERR, note.bytes());
        }
        self.kept
    }
}
