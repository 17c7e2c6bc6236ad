//! Enters the best isolation on offer, and controls a job's processes from inside it.

use super::footprint::Footprint;
use super::namespace::{self, Entry};
use super::procfs::{self, Descendants};
use super::sampler::Sampler;
use super::sandbox::Sandbox;
use super::spawn;
use crate::error::{Context, Result};
use crate::exec::MAX_TASKS;
use crate::exec::job::{Job, Probe, Report};
use crate::exec::policy::Grant;
use crate::exec::unix::children::{self, Reaping};
use crate::exec::unix::protocol::{Offer, Setup};
use crate::exec::unix::supervise::{FileId, ProcessControl, Totals};
use crate::exec::unix::{signals, with_cost};
use crate::exec::watchdog::Sample;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

/// The status by which a child says that its namespaces proved unusable.
const TRY_ANOTHER_WAY: i32 = 75;

pub struct Control {
    sandbox: Sandbox,
    exits: File,
    descendants: Descendants,
    sampler: Sampler,
}

impl Control {
    /// With namespaces, it is a child of this process that goes on. The parent then gets `None`,
    /// once that child has ended.
    pub fn enter(setup: &Setup) -> io::Result<Option<Self>> {
        let proc = File::open("/proc")?;
        let first_entry = setup.is_confined.then(Entry::preferred);
        for entry in std::iter::successors(first_entry, Entry::fallback) {
            match namespace::fork_into(entry.way) {
                Ok(None) => return Self::inside(setup, entry, proc).map(Some),
                Ok(Some(child)) => match children::wait_until_ended(child) {
                    Reaping::Ended(ended) if ended.status.code() == Some(TRY_ANOTHER_WAY) => {}
                    _ => return Ok(None),
                },
                Err(_) => {}
            }
        }
        Self::new(Sandbox::plain(setup)?, proc).map(Some)
    }

    /// For a process that was just forked into namespaces. It exits if they are not to be used.
    /// `proc` is /proc as it was opened outside them, where it stays writable.
    pub(super) fn inside(setup: &Setup, entry: Entry, proc: File) -> io::Result<Self> {
        if setup.is_confined
            && let Ok(sandbox) = Sandbox::in_namespaces(setup, entry)
        {
            return Self::new(sandbox, proc);
        }
        std::process::exit(TRY_ANOTHER_WAY)
    }

    fn new(mut sandbox: Sandbox, proc: File) -> io::Result<Self> {
        sandbox.footprint = Footprint::new(proc);
        Ok(Self {
            sandbox,
            exits: spawn::child_exits()?,
            descendants: Descendants::default(),
            sampler: Sampler::new(0),
        })
    }
}

impl ProcessControl for Control {
    fn offer(&self) -> Offer {
        let features = self.sandbox.features();
        Offer {
            folder: self.sandbox.folder().into(),
            capabilities: features.capabilities(),
            has_read_only_view: features.namespaces,
        }
    }

    fn resize(&mut self, bytes: u64) -> io::Result<()> {
        self.sandbox.resize(bytes)
    }

    fn spawn(
        &mut self,
        job: &Job,
        extra: Vec<Grant>,
        streams: [BorrowedFd; 3],
        is_on_terminal: bool,
    ) -> io::Result<i32> {
        self.sampler = Sampler::new(job.limits.memory);
        self.sandbox.spawn(job, extra, streams, is_on_terminal)
    }

    fn exits(&self) -> &File {
        &self.exits
    }

    fn calls(&self) -> Option<BorrowedFd<'_>> {
        self.sandbox.broker.as_ref().map(AsFd::as_fd)
    }

    fn answer_call(&self) {
        if let Some(broker) = &self.sandbox.broker {
            broker.answer();
        }
    }

    fn reap(&mut self) -> Reaping {
        self.sampler.reap()
    }

    fn sample(&mut self, job: &Job) -> Sample {
        self.sandbox.footprint.grow();
        let ((tasks, is_running, is_overfull, possible_peak), cost) = with_cost(|| {
            let processes = self.descendants.scan();
            let tasks: u64 = processes.iter().map(|process| process.threads).sum();
            let possible_peak = self.sampler.sample(&processes);
            (
                tasks,
                procfs::is_any_running(&processes),
                self.sandbox.is_overfull(job),
                possible_peak,
            )
        });
        if let Some(upper_bound) = possible_peak {
            self.sampler.measure_memory(upper_bound);
        }
        Sample {
            cpu: self.sampler.cpu.so_far(),
            peak_memory: self.sampler.memory.peak,
            is_running,
            has_too_many_tasks: tasks > MAX_TASKS && !self.sandbox.bounds_tasks(),
            is_overfull,
            cost,
        }
    }

    fn probe(&mut self, stdin: Option<FileId>) -> Probe {
        let activity = procfs::activity(&self.descendants.scan(), stdin);
        Probe { activity, cpu: self.sampler.cpu.so_far() }
    }

    fn kill_all(&mut self, first: i32) {
        if self.sandbox.features().namespaces {
            signals::kill(-1);
        } else {
            signals::kill(-first);
            self.descendants.scan().iter().for_each(|process| signals::kill(process.id));
        }
    }

    fn totals(&self) -> Totals {
        Totals {
            cpu: self.sampler.cpu.total(),
            peak_memory: self.sampler.memory.peak,
            stack_bytes: self.sampler.stack_bytes,
        }
    }

    fn conclude(&mut self, _report: Option<&Report>) -> Result<()> {
        self.sandbox.tidy().doing("close a writable folder")
    }
}
