//! A program that works for the judge for a while, and exchanges lines with it over pipes.

use super::job::Streams;
use super::{Activity, Completed, Executor, Invocation, Workspace};
use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::os::pipes::{FromProgram, ToProgram, stream_of};
use crate::os::poll::{self, AsSource, Interest};
use std::io::{self, Read};
use std::time::{Duration, Instant};

/// A silent coprocess is looked at this often, to keep its clock.
const LOOK_INTERVAL: Duration = Duration::from_millis(20);
const MAX_LINE_BYTES: usize = 64 << 20;
const TALKING: &str = "talk to a helper program";

/// It takes no job slot while it is idle, and the invocation's `wall` is not enforced.
pub struct Coprocess<'a> {
    workspace: Workspace<'a>,
    invocation: Invocation,
    stdin: ToProgram,
    stdout: FromProgram,
    unsent: Vec<u8>,
    received: Vec<u8>,
    /// How much of `received` is known to hold no line break.
    searched: usize,
    cpu: Duration,
    idle: Duration,
}

pub enum Heard {
    Line(Vec<u8>),
    DeadlinePassed,
    Ended(Box<Completed>),
}

impl Executor {
    /// The invocation's `stdin` is not used.
    pub fn start_coprocess(&self, invocation: Invocation) -> Result<Coprocess<'_>> {
        let stdin = ToProgram::open().doing(TALKING)?;
        let (stdout, its_stdout) = FromProgram::open().doing(TALKING)?;
        let mut workspace = self.workspace()?;
        let streams = Streams::Pipes { stdin: stdin.program_end(), stdout: stream_of(&its_stdout) };
        workspace.start(&invocation, streams)?;
        Ok(Coprocess {
            workspace,
            invocation,
            stdin,
            stdout,
            unsent: Vec::new(),
            received: Vec::new(),
            searched: 0,
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
        })
    }
}

impl Coprocess<'_> {
    /// How long it has computed, and slept while the judge was waiting for it.
    pub fn clock(&self) -> Duration {
        self.cpu + self.idle
    }

    /// The line is written during the next `listen`.
    pub fn say(&mut self, line: &[u8]) {
        self.unsent.extend(line);
        self.unsent.push(b'\n');
    }

    /// Waits for its next line, until its clock reaches `deadline`.
    pub fn listen(&mut self, deadline: Duration, cancel: &Cancel) -> Result<Heard> {
        self.listen_until(|clock| clock >= deadline, cancel)
    }

    /// Waits for its next line, until its clock has gone on by `timeout`.
    pub fn listen_for(&mut self, timeout: Duration, cancel: &Cancel) -> Result<Heard> {
        // The clock is read only during long waits, so its first new reading is the start.
        let stale = self.clock();
        let mut start = None;
        self.listen_until(
            |clock| clock > stale && clock >= *start.get_or_insert(clock) + timeout,
            cancel,
        )
    }

    fn listen_until(
        &mut self,
        mut is_late: impl FnMut(Duration) -> bool,
        cancel: &Cancel,
    ) -> Result<Heard> {
        let _slot = self.workspace.executor.slots.acquire(cancel)?;
        let mut last_look = Instant::now();
        loop {
            cancel.check()?;
            // Asked first, so that whatever it said before it ended is still heard.
            let has_ended = self.workspace.launcher.has_ended()?;
            let is_open = self.exchange().doing(TALKING)?;
            if let Some(line) = self.take_line()? {
                return Ok(Heard::Line(line));
            }
            if has_ended {
                let completed = self.workspace.finish(&self.invocation, None, cancel)?;
                return Ok(Heard::Ended(Box::new(completed)));
            }
            if is_late(self.clock()) {
                return Ok(Heard::DeadlinePassed);
            }
            self.nap(is_open, cancel).doing(TALKING)?;
            if last_look.elapsed() >= LOOK_INTERVAL {
                let probe = self.workspace.launcher.probe()?;
                self.cpu = self.cpu.max(probe.cpu);
                if probe.activity != Activity::Running {
                    // A longer gap was the judge's own wait for a core.
                    self.idle += last_look.elapsed().min(2 * LOOK_INTERVAL);
                }
                last_look = Instant::now();
            }
        }
    }

    /// Writes and reads what it can. Returns whether more may be read.
    fn exchange(&mut self) -> io::Result<bool> {
        if !self.unsent.is_empty() {
            let written = self.stdin.write_some(&self.unsent);
            self.unsent.drain(..written);
        }
        match (&self.stdout).take(MAX_LINE_BYTES as u64).read_to_end(&mut self.received) {
            Ok(_) => Ok(false),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(true),
            Err(error) => Err(error),
        }
    }

    fn take_line(&mut self) -> Result<Option<Vec<u8>>> {
        let Some(offset) = memchr::memchr(b'\n', &self.received[self.searched..]) else {
            self.searched = self.received.len();
            if self.searched >= MAX_LINE_BYTES {
                return Err(Error::new("a helper program sent more than the limit of 64 MiB"));
            }
            return Ok(None);
        };
        let end = std::mem::take(&mut self.searched) + offset;
        Ok(Some(self.received.drain(..=end).collect()))
    }

    fn nap(&self, is_open: bool, cancel: &Cancel) -> io::Result<()> {
        let mut interests = vec![Interest::Read(self.workspace.launcher.as_source())];
        interests.extend(cancel.sources().map(Interest::Read));
        if is_open {
            interests.push(Interest::Read(self.stdout.as_source()));
        }
        if !self.unsent.is_empty() {
            interests.extend(self.stdin.room().map(Interest::Write));
        }
        poll::wait(interests, Some(LOOK_INTERVAL)).map(drop)
    }
}
