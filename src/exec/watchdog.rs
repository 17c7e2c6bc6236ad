//! Decides when to sample a running job, and whether a sample shows it past a limit.

use super::LimitExceeded;
use super::job::Job;
use super::meter::IdleMeter;
use crate::error::{Error, Result};
use std::time::{Duration, Instant};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(5);
const USUAL_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);
/// Each kind of watching rests this many times as long as it took.
pub const REST_FACTOR: u32 = 30;

/// A job's figures so far.
pub struct Sample {
    pub cpu: Duration,
    pub peak_memory: u64,
    /// Whether any of it computes or waits for a core.
    pub is_running: bool,
    pub has_too_many_tasks: bool,
    pub is_overfull: bool,
    /// What taking the sample cost.
    pub cost: Duration,
}

pub struct Watchdog {
    started: Instant,
    sampled: Instant,
    interval: Duration,
    idle: IdleMeter,
}

impl Watchdog {
    /// For a job that began at `started`.
    pub fn new(started: Instant) -> Self {
        let interval = interval(Duration::ZERO, Duration::ZERO);
        Self { started, sampled: started, interval, idle: IdleMeter::default() }
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn until_next_sample(&self) -> Duration {
        self.interval.saturating_sub(self.sampled.elapsed())
    }

    /// Takes a sample, and returns the limit that the job has passed. `output_bytes` is `None` if
    /// it prints to a pipe or a terminal, where its waiting is not limited.
    pub fn check(
        &mut self,
        job: &Job,
        output_bytes: Option<u64>,
        take_sample: impl FnOnce() -> Sample,
    ) -> Result<Option<LimitExceeded>> {
        // A long gap is the watcher's own wait for a core, not the program's sleep.
        let gap = self.sampled.elapsed().min(self.interval * 4);
        self.sampled = Instant::now();
        let sample = take_sample();
        self.interval = interval(self.age(), sample.cost);
        if self.idle.sample(gap, sample.is_running, sample.cpu) {
            return Err(Error::machine(format!(
                "the machine is too busy: a program got less than 1% of a core for {} s",
                IdleMeter::STARVATION_WINDOW.as_secs()
            )));
        }
        let is_late = output_bytes.is_some() && sample.cpu + self.idle.idle > job.wall;
        let reasons = [
            (output_bytes.unwrap_or(0) > job.limits.output, LimitExceeded::Output),
            (sample.peak_memory > job.limits.memory, LimitExceeded::Memory),
            (sample.cpu > job.limits.cpu, LimitExceeded::Cpu),
            (is_late, LimitExceeded::Wall),
            (sample.has_too_many_tasks, LimitExceeded::Tasks),
            (sample.is_overfull, LimitExceeded::Folder),
        ];
        Ok(reasons.into_iter().find(|(applies, _)| *applies).map(|(_, limit)| limit))
    }
}

/// How long to wait for the next sample of a job of `age`, if the last took `cost`.
fn interval(age: Duration, cost: Duration) -> Duration {
    let wanted = (age / 16).clamp(SHORTEST_INTERVAL, USUAL_INTERVAL);
    wanted.max(cost * REST_FACTOR).min(LONGEST_INTERVAL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_are_close_at_first_and_further_apart_when_they_are_dear() {
        let ms = Duration::from_millis;
        assert_eq!(interval(ms(0), ms(0)), ms(5));
        assert_eq!(interval(ms(5000), ms(0)), ms(20));
        assert_eq!(interval(ms(5000), ms(2)), ms(60));
        assert_eq!(interval(ms(5000), ms(50)), ms(200));
    }
}
