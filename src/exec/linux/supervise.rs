//! Watches one job from its start until none of its processes is left.

use super::channel::Channel;
use super::procfs::{self, Descendants};
use super::protocol::{Job, Probe, Reply, Report, Request, StopReason, Wiring};
use super::sampler::{self, Sampler};
use super::sandbox::Sandbox;
use super::signals;
use super::spawn::Reaping;
use super::stderr::StderrCapture;
use crate::error::{Context, Error, Result};
use crate::exec::meter::IdleMeter;
use crate::exec::policy::{Access, Grant};
use crate::exec::{Exit, LimitExceeded, MAX_TASKS};
use crate::os::poll::{self, Interest};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// How soon a job whose processes were killed is checked for survivors.
const KILL_INTERVAL: Duration = Duration::from_millis(5);

pub struct Supervisor<'a> {
    channel: &'a Channel,
    long_stderr: &'a File,
    pub sandbox: Sandbox,
    exits: File,
    descendants: Descendants,
}

/// A job in progress.
struct Running<'a> {
    job: &'a Job,
    process: i32,
    started: Instant,
    stdin: Option<procfs::FileId>,
    /// `None` if it prints to a pipe or a terminal.
    stdout: Option<File>,
    stderr: StderrCapture<'a>,
    sampler: Sampler,
    idle: IdleMeter,
    interval: Duration,
    status: Option<ExitStatus>,
}

impl<'a> Supervisor<'a> {
    pub fn new(channel: &'a Channel, long_stderr: &'a File, sandbox: Sandbox) -> io::Result<Self> {
        let exits = signals::child_exits()?;
        Ok(Self { channel, long_stderr, sandbox, exits, descendants: Descendants::default() })
    }

    pub fn run(&mut self, job: &Job, wiring: &Wiring, streams: Vec<OwnedFd>) -> Result<Report> {
        let report = self.start(job, wiring, streams).and_then(|mut running| {
            let stopped = self.watch(&mut running);
            let wall = running.started.elapsed();
            self.end_all(&mut running);
            Ok(running.into_report(stopped?, wall))
        });
        self.sandbox.tidy().doing("close a writable folder")?;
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
        let stderr = StderrCapture::new(self.long_stderr).doing("make a pipe")?;
        let standard = match (wiring, &streams[..]) {
            (Wiring::Terminal(_), [terminal]) => [terminal.as_fd(); 3],
            (Wiring::Attached(_), [stdin, stdout, stderr]) => {
                [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()]
            }
            (_, [stdin, stdout]) => [stdin.as_fd(), stdout.as_fd(), stderr.writer.as_fd()],
            _ => return Err(Error::machine("`ulimit -n` allows too few open files")),
        };
        // A program may open /dev/stdin, which leads to the file behind it.
        let behind_stdin = match wiring {
            Wiring::NamedInput(path) => Some(Grant { path: path.clone(), access: Access::Read }),
            Wiring::Terminal(path) => Some(Grant { path: path.clone(), access: Access::Write }),
            Wiring::Attached(grant) => grant.clone(),
            Wiring::Files | Wiring::Pipes => None,
        };
        let started = Instant::now();
        let is_on_terminal = matches!(wiring, Wiring::Terminal(_));
        // Only a job on pipes or a terminal is ever asked whether it is reading.
        let mut stdin = None;
        if is_on_terminal || matches!(wiring, Wiring::Pipes) {
            let status = rustix::fs::fstat(standard[0]).doing("look at a program's input")?;
            stdin = Some((status.st_dev, status.st_ino));
        }
        let process = self
            .sandbox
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
            started,
            stdin,
            stdout,
            stderr,
            sampler: Sampler::new(job.limits.memory),
            idle: IdleMeter::default(),
            interval: sampler::interval(Duration::ZERO, Duration::ZERO),
            status: None,
        })
    }

    /// Returns when the first process has ended, or with a reason to end it.
    fn watch(&mut self, running: &mut Running) -> Result<Option<StopReason>> {
        const WATCHING: &str = "watch a program";
        let mut sampled = running.started;
        loop {
            let sources = [self.exits.as_fd(), running.stderr.as_fd(), self.channel.as_fd()];
            let sources = sources.into_iter().chain(self.sandbox.broker.as_ref().map(AsFd::as_fd));
            let timeout = running.interval.saturating_sub(sampled.elapsed());
            let ready = poll::wait(sources.map(Interest::Read), Some(timeout)).doing(WATCHING)?;
            if ready[0] {
                self.clear_exits();
                running.reap();
                if running.status.is_some() {
                    return Ok(None);
                }
            }
            if ready[1] {
                running.stderr.read_some();
            }
            if ready[2] {
                // Anything but a probe, the judge's going included, ends the job.
                let Ok((Request::Probe, _)) = self.channel.receive() else {
                    return Ok(Some(StopReason::Asked));
                };
                let activity = procfs::activity(&self.descendants.scan(), running.stdin);
                let probe = Probe { activity, cpu: running.sampler.cpu.so_far() };
                self.channel.send(&Reply::Probed(probe), &[]).doing(WATCHING)?;
            }
            if let (Some(broker), Some(true)) = (&self.sandbox.broker, ready.get(3)) {
                broker.answer();
            }
            if sampled.elapsed() >= running.interval {
                // A long gap is the launcher's own wait for a core, not the program's sleep.
                let gap = sampled.elapsed().min(running.interval * 4);
                sampled = Instant::now();
                if let Some(limit) = self.sample(running, gap)? {
                    return Ok(Some(StopReason::Limit(limit)));
                }
            }
        }
    }

    /// Accounts for the `gap` since the last sample, and returns the limit that the job has passed.
    fn sample(&mut self, running: &mut Running, gap: Duration) -> Result<Option<LimitExceeded>> {
        self.sandbox.footprint.grow();
        let ((tasks, is_running, is_overfull, possible_peak), cost) = sampler::with_cost(|| {
            let processes = self.descendants.scan();
            let tasks: u64 = processes.iter().map(|process| process.threads).sum();
            let possible_peak = running.sampler.sample(&processes);
            (
                tasks,
                procfs::is_any_running(&processes),
                self.sandbox.is_overfull(running.job),
                possible_peak,
            )
        });
        running.interval = sampler::interval(running.started.elapsed(), cost);
        if let Some(upper_bound) = possible_peak {
            running.sampler.measure_memory(upper_bound);
        }
        let job = running.job;
        let cpu = running.sampler.cpu.so_far();
        if running.idle.sample(gap, is_running, cpu) {
            return Err(Error::machine(format!(
                "the machine is too busy: a program got less than 1% of a core for {} s",
                IdleMeter::STARVATION_WINDOW.as_secs()
            )));
        }
        let is_late = running.stdout.is_some() && cpu + running.idle.idle > job.wall;
        let reasons = [
            (running.output_bytes() > job.limits.output, LimitExceeded::Output),
            (running.sampler.memory.peak > job.limits.memory, LimitExceeded::Memory),
            (cpu > job.limits.cpu, LimitExceeded::Cpu),
            (is_late, LimitExceeded::Wall),
            (tasks > MAX_TASKS && !self.sandbox.bounds_tasks(), LimitExceeded::Tasks),
            (is_overfull, LimitExceeded::Folder),
        ];
        Ok(reasons.into_iter().find(|(applies, _)| *applies).map(|(_, limit)| limit))
    }

    fn end_all(&mut self, running: &mut Running) {
        while running.reap() {
            if self.sandbox.features().namespaces {
                signals::kill(-1);
            } else {
                signals::kill(-running.process);
                self.descendants.scan().iter().for_each(|process| signals::kill(process.id));
            }
            let _ = poll::wait([Interest::Read(self.exits.as_fd())], Some(KILL_INTERVAL));
            self.clear_exits();
        }
    }

    fn clear_exits(&mut self) {
        let _ = self.exits.read(&mut [0; 128]);
    }
}

impl Running<'_> {
    /// Collects the processes that have ended. Returns whether any may be left.
    fn reap(&mut self) -> bool {
        loop {
            match self.sampler.reap() {
                Reaping::Ended(reaped) if reaped.process == self.process => {
                    self.status.get_or_insert(reaped.status);
                }
                Reaping::Ended(_) => {}
                Reaping::StillRunning => return true,
                Reaping::NoChildren => return false,
            }
        }
    }

    fn output_bytes(&self) -> u64 {
        let metadata = self.stdout.as_ref().and_then(|stdout| stdout.metadata().ok());
        metadata.map_or(0, |metadata| metadata.len())
    }

    fn into_report(self, mut stopped: Option<StopReason>, wall: Duration) -> Report {
        let status = self.status.unwrap_or_default();
        let exit = match status.signal() {
            Some(signal) => Exit::Signalled(signal),
            None => Exit::Exited(status.code().unwrap_or_default()),
        };
        // It ended by itself, just before the request was carried out.
        if matches!(stopped, Some(StopReason::Asked)) && exit != Exit::Signalled(libc::SIGKILL) {
            stopped = None;
        }
        let output_bytes = self.output_bytes();
        let (stderr, has_long_stderr) = self.stderr.finish();
        Report {
            exit,
            stopped,
            cpu: self.sampler.cpu.total(),
            wall,
            peak_memory: self.sampler.memory.peak,
            stack_bytes: self.sampler.stack_bytes,
            output_bytes,
            stderr,
            has_long_stderr,
            long_stderr: None,
        }
    }
}
