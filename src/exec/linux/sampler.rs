//! Samples a job's processes, feeds the meters, and keeps the cost of that small.

use super::procfs::{self, Process};
use super::tracer;
use crate::exec::meter::{CpuMeter, MemoryMeter, Usage};
use crate::exec::unix::children::{self, Reaping};
use crate::exec::unix::with_cost;
use crate::exec::watchdog::REST_FACTOR;
use std::time::{Duration, Instant};

/// In place of `REST_FACTOR`, for measuring memory that may be past the limit.
const URGENT_REST_FACTOR: u32 = 3;

pub struct Sampler {
    pub cpu: CpuMeter,
    pub memory: MemoryMeter,
    pub stack_bytes: u64,
    memory_limit: u64,
    previous: Vec<Process>,
    is_tracing: bool,
    /// When the memory of several processes was last measured exactly, and what that cost.
    last_measurement: Option<(Instant, Duration)>,
}

impl Sampler {
    pub fn new(memory_limit: u64) -> Self {
        Self {
            cpu: CpuMeter::default(),
            memory: MemoryMeter::default(),
            stack_bytes: 0,
            memory_limit,
            previous: Vec::new(),
            is_tracing: false,
            last_measurement: None,
        }
    }

    /// Collects a process that has ended, without waiting, and counts what it used.
    pub fn reap(&mut self) -> Reaping {
        let reaping = if self.is_tracing { tracer::reap(&mut self.cpu) } else { children::reap() };
        if let Reaping::Ended(reaped) = &reaping {
            self.cpu.add_reaped(reaped.cpu);
            self.memory.add_reaped(reaped.peak_memory);
        }
        reaping
    }

    /// Counts `processes`, and returns the most that they may be using if that has to be measured.
    pub fn sample(&mut self, processes: &[Process]) -> Option<u64> {
        let usages: Vec<Usage> = processes.iter().map(|process| process.usage).collect();
        self.cpu.sample(&usages);
        if usages.iter().any(|usage| usage.resident > self.memory_limit / 4) {
            self.stack_bytes = processes.iter().map(Process::stack_bytes).max().unwrap_or(0);
        }
        if self.has_lost_a_child(processes) {
            tracer::attach(processes);
            self.is_tracing = true;
        }
        self.previous = processes.to_vec();
        self.memory.sample(&usages)
    }

    /// Measures the memory of the last sample, which may be up to `upper_bound`, if it is time to.
    pub fn measure_memory(&mut self, upper_bound: u64) {
        let may_be_past_limit = upper_bound > self.memory_limit;
        let rest_factor = if may_be_past_limit { URGENT_REST_FACTOR } else { REST_FACTOR };
        if self.last_measurement.is_some_and(|(when, cost)| when.elapsed() < cost * rest_factor) {
            return;
        }
        let (mut bytes, cost) = with_cost(|| procfs::shared_memory(&self.previous));
        // When a process ends during a measurement, its pages count again for their other owners.
        if bytes > self.memory_limit {
            bytes = bytes.min(procfs::shared_memory(&self.previous));
        }
        self.memory.add_measurement(bytes);
        self.last_measurement = Some((Instant::now(), cost));
    }

    /// Whether a child has gone since the last sample, and its parent was not credited with it.
    fn has_lost_a_child(&self, processes: &[Process]) -> bool {
        let is_alive = |old: &Process| processes.iter().any(|new| new.usage.key == old.usage.key);
        let gone = self.previous.iter().filter(|process| !is_alive(process));
        let mut parents =
            gone.filter_map(|child| self.previous.iter().find(|other| other.id == child.parent));
        // Every process takes page faults, and a parent that waits for one is credited with them.
        // The parent is read afresh, since it may have waited after it was sampled.
        parents.any(|before| {
            procfs::read_process(before.id).is_some_and(|now| {
                now.usage.key == before.usage.key
                    && now.children_faults == before.children_faults
                    && !now.has_ended()
            })
        })
    }
}
