//! Adds up what a program's processes use, from samples of them. It makes no system call itself.

#![cfg_attr(windows, allow(dead_code, reason = "a job object adds up time and memory itself"))]

use std::collections::HashMap;
use std::time::Duration;

/// A process's id and start time. The id alone may be used again by a later process.
pub type ProcessKey = (i32, u64);

/// One process at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub key: ProcessKey,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident: u64,
    /// The bytes of all the page faults that it has taken. Writing to memory that is shared since a
    /// `fork` makes a copy, which shows here but not in `resident`.
    pub faulted: u64,
}

#[derive(Default)]
pub struct CpuMeter {
    reaped: Duration,
    /// Each process's own time when last seen. It covers those whose parents never wait for them.
    own_times: HashMap<ProcessKey, Duration>,
    own_total: Duration,
    confirmed: Duration,
    previous_sample: Duration,
}

impl CpuMeter {
    /// `cpu` includes the children that the ended process had waited for.
    pub fn add_reaped(&mut self, cpu: Duration) {
        self.reaped += cpu;
    }

    pub fn note_own_time(&mut self, process: ProcessKey, cpu: Duration) {
        let known = self.own_times.entry(process).or_default();
        self.own_total += cpu.saturating_sub(*known);
        *known = cpu.max(*known);
    }

    pub fn sample(&mut self, processes: &[Usage]) {
        let mut total = self.reaped;
        for process in processes {
            self.note_own_time(process.key, process.cpu);
            total += process.cpu + process.children_cpu;
        }
        // Processes are not all read at one instant, so a child may be counted both as itself and in
        // its parent. A sum therefore counts only once it has been seen twice.
        self.confirmed = total.min(self.previous_sample);
        self.previous_sample = total;
    }

    pub fn so_far(&self) -> Duration {
        self.confirmed.max(self.total())
    }

    /// The total, once every process has been reaped.
    pub fn total(&self) -> Duration {
        self.reaped.max(self.own_total)
    }
}

/// Several processes share pages, so their memory is less than the sum of their resident sizes. The
/// exact figure takes milliseconds to measure. This meter keeps a cheap upper bound, and asks for a
/// measurement only when that could be a new peak.
#[derive(Default)]
pub struct MemoryMeter {
    pub peak: u64,
    upper_bound: u64,
    previous_sample: HashMap<ProcessKey, Usage>,
}

impl MemoryMeter {
    /// `bytes` is the peak of one process that has ended.
    pub fn add_reaped(&mut self, bytes: u64) {
        self.peak = self.peak.max(bytes);
    }

    /// Returns the most that the processes can be using together, if that would be a new peak.
    pub fn sample(&mut self, processes: &[Usage]) -> Option<u64> {
        let mut resident_sum = 0;
        for process in processes {
            let before = self.previous_sample.get(&process.key).copied().unwrap_or_default();
            let growth = process.resident.saturating_sub(before.resident);
            self.upper_bound += growth.max(process.faulted.saturating_sub(before.faulted));
            self.peak = self.peak.max(process.resident);
            resident_sum += process.resident;
        }
        self.upper_bound = self.upper_bound.min(resident_sum);
        self.previous_sample = processes.iter().map(|process| (process.key, *process)).collect();
        (self.upper_bound > self.peak).then_some(self.upper_bound)
    }

    /// `bytes` is the exact figure for the processes of the last sample.
    pub fn add_measurement(&mut self, bytes: u64) {
        self.upper_bound = bytes;
        self.peak = self.peak.max(bytes);
    }
}

/// Tells a program that sleeps from one that the machine is too busy to run.
#[derive(Default)]
pub struct IdleMeter {
    /// Time in which no process computed or waited for a core.
    pub idle: Duration,
    window: Duration,
    progress_before_window: Duration,
}

impl IdleMeter {
    /// A program that gets less than a hundredth of this much time will not finish usefully soon.
    pub const STARVATION_WINDOW: Duration = Duration::from_secs(30);

    /// Accounts for the `gap` since the last sample, at which the program had used `cpu` in all.
    /// Returns whether it is being starved.
    pub fn sample(&mut self, gap: Duration, is_running: bool, cpu: Duration) -> bool {
        if !is_running {
            self.idle += gap;
        }
        self.window += gap;
        if self.window < Self::STARVATION_WINDOW {
            return false;
        }
        let progress = cpu + self.idle;
        let gained = progress.saturating_sub(self.progress_before_window);
        self.progress_before_window = progress;
        gained < std::mem::take(&mut self.window) / 100
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn busy(id: i32, own: u64, children: u64) -> Usage {
        Usage { key: (id, 0), cpu: ms(own), children_cpu: ms(children), ..Usage::default() }
    }

    fn holding(id: i32, resident: u64, faulted: u64) -> Usage {
        Usage { key: (id, 0), resident: resident * MIB, faulted: faulted * MIB, ..Usage::default() }
    }

    #[test]
    fn a_child_that_is_reaped_during_a_sample_is_not_counted_twice() {
        let mut meter = CpuMeter::default();
        meter.sample(&[busy(1, 10, 0), busy(2, 600, 0)]);
        meter.sample(&[busy(1, 10, 600), busy(2, 600, 0)]);
        assert_eq!(meter.so_far(), ms(610));
        meter.sample(&[busy(1, 10, 600)]);
        meter.add_reaped(ms(615));
        assert_eq!(meter.total(), ms(615));
    }

    #[test]
    fn children_that_nobody_waits_for_are_counted_even_when_ids_are_used_again() {
        let mut meter = CpuMeter::default();
        for started in 0..400 {
            meter.note_own_time((2, started), ms(3));
            meter.note_own_time((2, started), ms(6));
        }
        meter.add_reaped(ms(20));
        assert_eq!(meter.total(), ms(2400));
    }

    #[test]
    fn one_process_is_never_measured_and_idle_ones_only_once() {
        let mut meter = MemoryMeter::default();
        assert_eq!(meter.sample(&[holding(1, 300, 300)]), None);
        let pair = [holding(1, 300, 300), holding(2, 100, 100)];
        assert_eq!(meter.sample(&pair), Some(400 * MIB));
        meter.add_measurement(390 * MIB);
        assert_eq!(meter.sample(&pair), None);
        assert_eq!(meter.peak, 390 * MIB);
    }

    #[test]
    fn copying_shared_pages_asks_for_a_new_measurement() {
        let mut meter = MemoryMeter::default();
        meter.sample(&[holding(1, 100, 100), holding(2, 100, 0)]);
        meter.add_measurement(100 * MIB);
        assert_eq!(meter.sample(&[holding(1, 100, 100), holding(2, 100, 60)]), Some(160 * MIB));
    }

    #[test]
    fn waiting_for_a_core_is_not_idleness_and_is_starvation_only_without_progress() {
        let starves_with = |cpu_per_second: u64| {
            let mut meter = IdleMeter::default();
            let starves = (1..=90).any(|s| meter.sample(ms(1000), true, ms(s * cpu_per_second)));
            assert_eq!(meter.idle, Duration::ZERO);
            starves
        };
        assert!(!starves_with(20));
        assert!(starves_with(2));
        let mut sleeper = IdleMeter::default();
        assert!(!(0..90).any(|_| sleeper.sample(ms(1000), false, Duration::ZERO)));
        assert_eq!(sleeper.idle, ms(90_000));
    }
}
