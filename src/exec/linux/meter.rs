//! Adds up what a program's processes use.

use crate::exec::linux::procfs::Process;
use crate::exec::linux::spawn::Reaped;
use std::collections::HashMap;
use std::time::Duration;

#[derive(Default)]
pub struct Meter {
    reaped_cpu: Duration,
    /// Each process's own time when last seen. It covers those whose parents never wait for them.
    seen_cpu: HashMap<(i32, u64), Duration>,
    sampled_cpu: Duration,
    previous_cpu: Duration,
    previous_memory: u64,
    pub peak_memory: u64,
    pub stack_bytes: u64,
    /// Time in which nothing computed or waited for a core.
    pub idle: Duration,
}

impl Meter {
    pub fn add_reaped(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.peak_memory = self.peak_memory.max(reaped.peak_memory);
    }

    pub fn sample(&mut self, processes: &[Process], interval: Duration, memory_limit: u64) {
        if !processes.iter().any(Process::is_running) {
            self.idle += interval;
        }
        self.seen_cpu.extend(processes.iter().map(|p| ((p.id, p.started), p.cpu)));
        let live_cpu: Duration = processes.iter().map(|p| p.cpu + p.children_cpu).sum();
        let mut memory: u64 = processes.iter().map(|p| p.resident).sum();
        if processes.len() > 1 && memory > self.peak_memory {
            memory = processes.iter().map(Process::proportional_memory).sum();
        }
        // Processes are not all read at one instant, so a sum counts only once seen twice.
        let cpu = self.reaped_cpu + live_cpu;
        self.sampled_cpu = cpu.min(self.previous_cpu);
        let largest = processes.iter().map(|p| p.resident).max().unwrap_or(0);
        self.peak_memory = self.peak_memory.max(largest).max(memory.min(self.previous_memory));
        (self.previous_cpu, self.previous_memory) = (cpu, memory);
        if largest > memory_limit / 4 {
            self.stack_bytes = processes.iter().map(Process::stack_bytes).max().unwrap_or(0);
        }
    }

    pub fn cpu_so_far(&self) -> Duration {
        self.sampled_cpu.max(self.cpu_of_ended())
    }

    /// The total, once every process has been reaped.
    pub fn cpu_of_ended(&self) -> Duration {
        self.reaped_cpu.max(self.seen_cpu.values().sum())
    }
}
