//! A program on a terminal: typing to it, and waiting until it wants input or has ended.
//!
//! The run has a clock of its own, which moves only while the program computes or sleeps. It stands
//! still while the program waits for a core, or for a judge that is busy or stopped.

use super::backend::{END_OF_FILE, Pty};
use super::job::Streams;
use super::slots::Slot;
use super::{Activity, Completed, Invocation, LimitExceeded, Workspace};
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::os::poll::{self, AsSource, Interest};
use crate::text::remove_control_sequences;
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

const SHORTEST_NAP: Duration = Duration::from_micros(200);
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// A longer gap between two looks was the judge's own wait, and counts only as this much.
const LONGEST_COUNTED_GAP: Duration = Duration::from_millis(40);
/// A reader is watched this long before a check fails, as another thread may yet print.
const READER_GRACE: Duration = Duration::from_millis(50);
/// An event loop does not show what it waits for. It is taken to want input after this long.
const EVENT_LOOP_GRACE: Duration = Duration::from_millis(100);
const LINE_EDITOR_GRACE: Duration = Duration::from_secs(1);
const READ_AT_ONCE: u64 = 64 << 10;
const USING: &str = "use a pseudo-terminal";

/// Something typed, after `offset` bytes of output.
#[derive(Debug, Clone)]
pub struct Typed {
    pub offset: usize,
    /// `None` is the end of the input.
    pub line: Option<String>,
}

pub struct TerminalRun<'a> {
    workspace: Workspace<'a>,
    invocation: Invocation,
    cancel: &'a Cancel,
    pty: Pty,
    max_output: usize,
    unsent: VecDeque<u8>,
    /// What a line editor is expected to show of the keys, which is no output of the program's.
    echo: Vec<u8>,
    /// If control sequences are dropped, how much of the output is free of them.
    plain_bytes: Option<usize>,
    last_activity: Activity,
    cpu: Duration,
    idle: Duration,
    /// Its stdout and stderr together, as a user would see them.
    pub output: Vec<u8>,
    pub typed: Vec<Typed>,
    /// Set once it has ended.
    pub completed: Option<Completed>,
    _slot: Slot<'a>,
}

/// The start of a stretch in which the program seems to want input.
#[derive(Clone, Copy)]
struct Lull {
    since: Instant,
    idle_before: Duration,
}

impl<'a> Workspace<'a> {
    /// Starts a program, which is ended once it has printed more than `max_output` bytes.
    /// The invocation's `stdin` is not used.
    pub fn start_on_terminal(
        mut self,
        invocation: Invocation,
        max_output: usize,
        cancel: &'a Cancel,
    ) -> Result<TerminalRun<'a>> {
        let slot = self.executor.slots.acquire(cancel)?;
        let pty = Pty::open().doing("open a pseudo-terminal")?;
        self.start(&invocation, Streams::Terminal(&pty))?;
        Ok(TerminalRun {
            workspace: self,
            invocation,
            cancel,
            pty,
            max_output,
            unsent: VecDeque::new(),
            echo: Vec::new(),
            plain_bytes: None,
            last_activity: Activity::Running,
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
            output: Vec::new(),
            typed: Vec::new(),
            completed: None,
            _slot: slot,
        })
    }
}

impl<'a> TerminalRun<'a> {
    /// The folder, for the next program. Call `end` first.
    pub fn into_workspace(self) -> Workspace<'a> {
        self.workspace
    }

    pub fn type_lines(&mut self, text: &str) {
        if self.pty.is_raw() {
            self.echo = format!("{}\r\n", text.replace('\n', "\r\n")).into();
        }
        for line in text.split('\n') {
            self.unsent.extend(self.pty.keys_for(line.as_bytes()));
            self.typed.push(Typed { offset: self.output.len(), line: Some(line.into()) });
        }
    }

    pub fn type_end_of_file(&mut self) {
        self.unsent.push_back(END_OF_FILE);
        self.typed.push(Typed { offset: self.output.len(), line: None });
    }

    /// Passes on what was typed without waiting, as far as the terminal has room.
    pub fn flush(&mut self) -> Result<()> {
        self.exchange().doing(USING).map(drop)
    }

    /// From now on, colours and movements of the cursor are left out of the output.
    pub fn drop_control_sequences(&mut self) {
        self.plain_bytes = Some(self.output.len());
    }

    /// How long the program has computed and slept.
    pub fn clock(&self) -> Duration {
        self.cpu + self.idle
    }

    /// Returns when the program has ended or wants input, or when its clock reaches `deadline`.
    /// While `is_enough` says no to the output, it must be certain that nothing more will come.
    pub fn wait(
        &mut self,
        is_enough: &dyn Fn(&[u8]) -> bool,
        deadline: Option<Duration>,
    ) -> Result<()> {
        let mut nap = SHORTEST_NAP;
        let mut lull: Option<Lull> = None;
        let mut last_look = Instant::now();
        while self.completed.is_none() && deadline.is_none_or(|end| self.clock() < end) {
            self.cancel.check()?;
            if self.workspace.launcher.has_ended()? || self.has_flooded() {
                return self.end().map(drop);
            }
            if self.clock() > self.invocation.wall {
                return self.end_as_late();
            }
            if self.exchange().doing(USING)? {
                nap = SHORTEST_NAP;
                lull = None;
                continue;
            }
            let activity = self.look(last_look.elapsed())?;
            last_look = Instant::now();
            // It may have printed, or ended, just before it was looked at.
            if self.exchange().doing(USING)? || self.workspace.launcher.has_ended()? {
                lull = None;
                continue;
            }
            self.last_activity = activity;
            match (self.grace(activity, is_enough), lull) {
                (None, _) => lull = None,
                // Processes are looked at one by one, so a single look proves nothing.
                (Some(_), None) => {
                    lull = Some(Lull { since: Instant::now(), idle_before: self.idle });
                    continue;
                }
                (Some(grace), Some(lull)) if lull.since.elapsed() >= grace => {
                    // It was waiting for the judge all that time.
                    self.idle = lull.idle_before;
                    return Ok(());
                }
                (Some(_), Some(_)) => {}
            }
            self.nap(nap).doing(USING)?;
            nap = (nap * 2).min(LONGEST_NAP);
        }
        Ok(())
    }

    /// How long `activity` must last to mean that the program wants input; `None` if it never does.
    fn grace(&self, activity: Activity, is_enough: &dyn Fn(&[u8]) -> bool) -> Option<Duration> {
        match activity {
            Activity::Running | Activity::Sleeping => None,
            Activity::Reading if is_enough(&self.output) => Some(Duration::ZERO),
            Activity::Reading => Some(READER_GRACE),
            Activity::Blocked if is_enough(&self.output) => Some(EVENT_LOOP_GRACE),
            Activity::Blocked if self.pty.is_raw() => Some(LINE_EDITOR_GRACE),
            Activity::Blocked => None,
        }
    }

    /// Ends the program if need be, and takes the last of its output.
    pub fn end(&mut self) -> Result<Completed> {
        if let Some(completed) = &self.completed {
            return Ok(completed.clone());
        }
        if !self.workspace.launcher.has_ended()? {
            self.workspace.launcher.stop()?;
        }
        let completed = self.workspace.finish(&self.invocation, None, self.cancel)?;
        self.unsent.clear();
        while self.exchange().doing(USING)? {}
        // On a terminal, its complaints are in the output.
        let last_output = self.output[self.output.len().saturating_sub(4096)..].to_vec();
        let ulimits = &self.workspace.executor.ulimits;
        ulimits.check(&Completed { stderr: last_output, ..completed.clone() })?;
        Ok(self.completed.insert(completed).clone())
    }

    fn end_as_late(&mut self) -> Result<()> {
        self.end()?;
        if let Some(completed) = self.completed.as_mut().filter(|run| run.was_stopped) {
            completed.limit_exceeded.get_or_insert(LimitExceeded::Wall);
        }
        Ok(())
    }

    /// After `wait`: whether it wants input, or was ended while idle for no reason that shows.
    pub fn is_waiting(&self) -> bool {
        match &self.completed {
            None => true,
            Some(run) => {
                run.limit_exceeded == Some(LimitExceeded::Wall)
                    && self.last_activity == Activity::Blocked
            }
        }
    }

    /// After `wait`: whether it is certain to want input, being blocked in a read of the terminal.
    pub fn is_reading(&self) -> bool {
        self.completed.is_none() && self.last_activity == Activity::Reading
    }

    pub fn has_flooded(&self) -> bool {
        self.output.len() > self.max_output
    }

    /// Moves the clock over `gap`, and says what the program is doing. One that has yet to read what
    /// was typed counts as running, since it cannot be waiting for more.
    fn look(&mut self, gap: Duration) -> Result<Activity> {
        let has_input = !self.unsent.is_empty() || self.pty.has_unread_input().doing(USING)?;
        let probe = self.workspace.launcher.probe()?;
        self.cpu = self.cpu.max(probe.cpu);
        if matches!(probe.activity, Activity::Sleeping | Activity::Blocked) {
            self.idle += gap.min(LONGEST_COUNTED_GAP);
        }
        Ok(if has_input { Activity::Running } else { probe.activity })
    }

    /// Types and reads what it can. Returns whether anything moved.
    fn exchange(&mut self) -> io::Result<bool> {
        let unless_blocked = |result: io::Result<usize>| match result {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            other => other,
        };
        let mut user_end = &self.pty.user_end;
        let mut sent = 0;
        if !self.unsent.is_empty() {
            sent = unless_blocked(user_end.write(self.unsent.as_slices().0))?;
            self.unsent.drain(..sent);
        }
        let before = self.output.len();
        unless_blocked(user_end.take(READ_AT_ONCE).read_to_end(&mut self.output))?;
        let has_read = self.output.len() > before;
        if let Some(start) = self.plain_bytes {
            self.plain_bytes = Some(remove_control_sequences(&mut self.output, start));
        }
        self.drop_echo();
        Ok(sent > 0 || has_read)
    }

    fn drop_echo(&mut self) {
        let Some(typed) = self.typed.last() else { return };
        if !self.echo.is_empty()
            && self.output.get(typed.offset..).is_some_and(|new| new.starts_with(&self.echo))
        {
            self.output.drain(typed.offset..typed.offset + self.echo.len());
            self.plain_bytes = self.plain_bytes.map(|_| typed.offset);
            self.echo.clear();
        }
    }

    fn nap(&self, length: Duration) -> io::Result<()> {
        let user_end = self.pty.user_end.as_source();
        let mut interests = vec![Interest::Read(user_end)];
        interests.push(Interest::Read(self.workspace.launcher.as_source()));
        interests.extend(self.cancel.sources().map(Interest::Read));
        if !self.unsent.is_empty() {
            interests.push(Interest::Write(user_end));
        }
        poll::wait(interests, Some(length)).map(drop)
    }
}
