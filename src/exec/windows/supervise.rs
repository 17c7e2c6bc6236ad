//! Watches one job, on a thread of its own, from its start until none of its processes is left.

use super::job_object::{JobObject, memory_by_id, memory_of, wait_for_exit};
use super::probe::Facilities;
use crate::error::{Context, Result};
use crate::exec::job::{Job, Probe, Report, StopReason, is_overfull};
use crate::exec::stderr::StderrCapture;
use crate::exec::watchdog::{Sample, Watchdog};
use crate::exec::{Activity, Exit, MAX_TASKS};
use crate::os::poll::Flag;
use crate::os::{self, signals};
use crate::sync::lock;
use std::fs::File;
use std::io::{self, PipeReader};
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const WATCHING: &str = "watch a program";
/// Windows does not tell a job that sleeps from one that waits for a core. One whose CPU time has
/// stood still for this long is taken to sleep.
const STILLNESS: Duration = Duration::from_millis(150);
/// How soon a request to stop is noticed, and a killed job checked for survivors.
const KILL_INTERVAL: Duration = Duration::from_millis(5);
/// A process in a call to a stuck driver cannot be ended, and is not waited for beyond this.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);

/// What the judge and a supervisor share.
pub struct Progress {
    pub should_stop: Flag,
    latest: Mutex<(Activity, Duration)>,
}

impl Progress {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            should_stop: Flag::new()?,
            latest: Mutex::new((Activity::Running, Duration::ZERO)),
        })
    }

    /// The job at its last sample.
    pub fn latest(&self) -> Probe {
        let (activity, cpu) = *lock(&self.latest);
        Probe { activity, cpu }
    }
}

pub struct Supervisor {
    pub job: Job,
    pub processes: JobObject,
    pub first: Child,
    /// `None` if it prints to a pipe or the console.
    pub stdout: Option<File>,
    pub folder: PathBuf,
    pub folder_bytes: u64,
    pub facilities: Facilities,
    pub progress: Arc<Progress>,
}

/// What the samples so far have shown.
struct Meters {
    peak_memory: u64,
    cpu: Duration,
    /// When `cpu` last grew.
    last_progress: Instant,
}

impl Supervisor {
    /// `long_stderr` is an empty file, for the whole of what comes from `stderr` if that is much.
    pub fn run(
        mut self,
        watchdog: Watchdog,
        stderr: Option<PipeReader>,
        long_stderr: File,
    ) -> Result<Report> {
        let mut report = std::thread::scope(|scope| {
            let capture = StderrCapture::new(&long_stderr);
            let drain = || stderr.map(|pipe| capture.finish(pipe)).unwrap_or_default();
            let drainer = os::spawn_scoped(scope, drain).doing(WATCHING)?;
            let mut report = self.watch_to_the_end(watchdog)?;
            (report.stderr, report.has_long_stderr) = drainer.join().unwrap_or_default();
            Result::Ok(report)
        })?;
        if report.has_long_stderr {
            report.long_stderr = Some(long_stderr);
        }
        Ok(report)
    }

    fn watch_to_the_end(&mut self, mut watchdog: Watchdog) -> Result<Report> {
        let mut meters =
            Meters { peak_memory: 0, cpu: Duration::ZERO, last_progress: Instant::now() };
        let stopped = self.watch(&mut watchdog, &mut meters);
        let wall = watchdog.age();
        // From here on it only waits for the judge, and its time must not count as a silence.
        lock(&self.progress.latest).0 = Activity::Running;
        self.end_all();
        let mut stopped = stopped?;
        let status = self.first.try_wait().doing(WATCHING)?.and_then(|status| status.code());
        let code = status.unwrap_or(signals::SIGKILL);
        // It ended by itself, just before the request was carried out.
        if matches!(stopped, Some(StopReason::Asked)) && code != signals::SIGKILL {
            stopped = None;
        }
        Ok(Report {
            exit: if signals::is_exception(code) {
                Exit::Signalled(code)
            } else {
                Exit::Exited(code)
            },
            stopped,
            cpu: if self.facilities.measures_cpu { self.processes.cpu() } else { wall },
            is_timed_by_wall: !self.facilities.measures_cpu,
            wall,
            peak_memory: meters.peak_memory.max(memory_of(&self.first).peak),
            stack_bytes: 0,
            output_bytes: self.output_bytes().unwrap_or(0),
            stderr: Vec::new(),
            has_long_stderr: false,
            long_stderr: None,
        })
    }

    /// Returns when the first process has ended, or with a reason to end it.
    fn watch(&self, watchdog: &mut Watchdog, meters: &mut Meters) -> Result<Option<StopReason>> {
        while !wait_for_exit(&self.first, watchdog.until_next_sample().min(KILL_INTERVAL)) {
            if self.progress.should_stop.is_raised() {
                return Ok(Some(StopReason::Asked));
            }
            if watchdog.until_next_sample().is_zero() {
                let age = watchdog.age();
                let take_sample = || self.sample(meters, age);
                if let Some(limit) = watchdog.check(&self.job, self.output_bytes(), take_sample)? {
                    return Ok(Some(StopReason::Limit(limit)));
                }
            }
        }
        Ok(None)
    }

    fn sample(&self, meters: &mut Meters, age: Duration) -> Sample {
        let ids = self.processes.process_ids();
        let mut together = 0;
        for memory in ids.iter().map(|&id| memory_by_id(id)) {
            together += memory.now;
            meters.peak_memory = meters.peak_memory.max(memory.peak).max(together);
        }
        let cpu = if self.facilities.measures_cpu { self.processes.cpu() } else { age };
        if cpu > meters.cpu {
            meters.cpu = cpu;
            meters.last_progress = Instant::now();
        }
        let is_running = meters.last_progress.elapsed() < STILLNESS;
        // By the wall's clock it always seems to run, which would hide every silence in a dialogue.
        let is_seen_running = is_running && self.facilities.measures_cpu;
        let activity = if is_seen_running { Activity::Running } else { Activity::Blocked };
        *lock(&self.progress.latest) = (activity, cpu);
        Sample {
            cpu,
            peak_memory: meters.peak_memory,
            is_running,
            has_too_many_tasks: ids.len() as u64 > MAX_TASKS,
            is_overfull: is_overfull(&self.folder, self.folder_bytes),
            // Nothing but samples bounds the output and the memory, so they are never spaced out.
            cost: Duration::ZERO,
        }
    }

    fn end_all(&self) {
        let began = Instant::now();
        while !self.processes.process_ids().is_empty() && began.elapsed() < KILL_TIMEOUT {
            self.processes.kill_all();
            std::thread::sleep(Duration::from_millis(1));
        }
        wait_for_exit(&self.first, KILL_TIMEOUT);
    }

    /// `None` unless it prints to a file.
    fn output_bytes(&self) -> Option<u64> {
        Some(self.stdout.as_ref()?.metadata().map_or(0, |metadata| metadata.len()))
    }
}
