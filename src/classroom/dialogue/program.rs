//! A program on a terminal: typing to it, and waiting until it wants input or has ended.

use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::exec::linux::procfs::Activity;
use crate::exec::linux::terminal::{END_OF_FILE, Terminal};
use crate::exec::{Completed, Job, Launcher, LimitExceeded, Stdin};
use crate::os::poll::{self, Interest};
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

const SHORTEST_NAP: Duration = Duration::from_micros(200);
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// A reader is watched this long before a check fails, as another thread may yet print.
const READER_GRACE: Duration = Duration::from_millis(50);
/// An event loop does not show what it waits for. It is taken to want input after this long.
pub const EVENT_LOOP_GRACE: Duration = Duration::from_millis(100);
const LINE_EDITOR_GRACE: Duration = Duration::from_secs(1);
const READ_AT_ONCE: u64 = 64 << 10;
const USING: &str = "use a pseudo-terminal";

/// Something typed, after `offset` bytes of output.
pub struct Typed {
    pub offset: usize,
    /// `None` is the end of the input.
    pub line: Option<String>,
}

pub struct Program<'a> {
    launcher: &'a mut Launcher,
    cancel: &'a Cancel,
    terminal: Terminal,
    most_output: usize,
    unsent: VecDeque<u8>,
    /// What a line editor is expected to show of the keys, which is no output of the program's.
    echo: Vec<u8>,
    was_blocked: bool,
    pub output: Vec<u8>,
    pub typed: Vec<Typed>,
    /// Set once it has ended.
    pub completed: Option<Completed>,
}

impl<'a> Program<'a> {
    pub fn start(
        launcher: &'a mut Launcher,
        job: Job,
        terminal: Terminal,
        most_output: usize,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let end = terminal.program_end.as_fd();
        launcher.start(job, Stdin::Open(end.try_clone_to_owned().doing(USING)?), end, Some(end))?;
        Ok(Self {
            launcher,
            cancel,
            terminal,
            most_output,
            unsent: VecDeque::new(),
            echo: Vec::new(),
            was_blocked: false,
            output: Vec::new(),
            typed: Vec::new(),
            completed: None,
        })
    }

    pub fn type_lines(&mut self, text: &str) {
        if self.terminal.is_raw() {
            self.echo = format!("{}\r\n", text.replace('\n', "\r\n")).into();
        }
        for line in text.split('\n') {
            self.unsent.extend(self.terminal.keys_for(line.as_bytes()));
            self.typed.push(Typed { offset: self.output.len(), line: Some(line.into()) });
        }
    }

    pub fn type_end_of_file(&mut self) {
        self.unsent.push_back(END_OF_FILE);
        self.typed.push(Typed { offset: self.output.len(), line: None });
    }

    /// Returns when the program has ended or wants input, or at `deadline`. While `is_content`
    /// says no to the output, it must be certain that nothing more will come.
    pub fn wait(
        &mut self,
        is_content: &dyn Fn(&[u8]) -> bool,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let (mut nap, mut idle_since) = (SHORTEST_NAP, None::<Instant>);
        while self.completed.is_none() && deadline.is_none_or(|end| Instant::now() < end) {
            self.cancel.check()?;
            if self.launcher.has_ended()? || self.output.len() > self.most_output {
                return self.end();
            }
            if self.exchange().doing(USING)? {
                (nap, idle_since) = (SHORTEST_NAP, None);
                continue;
            }
            let activity = self.activity()?;
            // It may have printed, or ended, just before it was looked at.
            if self.exchange().doing(USING)? || self.launcher.has_ended()? {
                idle_since = None;
                continue;
            }
            self.was_blocked = activity == Activity::Blocked;
            let grace = match activity {
                Activity::Running | Activity::Sleeping => None,
                Activity::Reading if is_content(&self.output) => Some(Duration::ZERO),
                Activity::Reading => Some(READER_GRACE),
                Activity::Blocked if is_content(&self.output) => Some(EVENT_LOOP_GRACE),
                Activity::Blocked if self.terminal.is_raw() => Some(LINE_EDITOR_GRACE),
                Activity::Blocked => Some(Duration::MAX),
            };
            match (grace, idle_since) {
                (None, _) => idle_since = None,
                // Processes are looked at one by one, so a single look proves nothing.
                (Some(_), None) => {
                    idle_since = Some(Instant::now());
                    continue;
                }
                (Some(grace), Some(since)) if since.elapsed() >= grace => return Ok(()),
                (Some(_), Some(_)) => {}
            }
            self.nap(nap).doing(USING)?;
            nap = (nap * 2).min(LONGEST_NAP);
        }
        Ok(())
    }

    /// Ends the program if need be, and takes the last of its output.
    pub fn end(&mut self) -> Result<()> {
        if self.completed.is_some() {
            return Ok(());
        }
        if !self.launcher.has_ended()? {
            self.launcher.stop()?;
        }
        let completed = self.launcher.finish(self.cancel)?;
        self.unsent.clear();
        while self.exchange().doing(USING)? {}
        self.completed = Some(completed);
        Ok(())
    }

    /// After `wait`: whether it wants input, or was ended while idle for no reason that shows.
    pub fn is_waiting(&self) -> bool {
        self.completed
            .as_ref()
            .is_none_or(|end| end.stop == Some(LimitExceeded::Wall) && self.was_blocked)
    }

    pub fn has_flooded(&self) -> bool {
        self.output.len() > self.most_output
    }

    fn activity(&mut self) -> Result<Activity> {
        match self.unsent.is_empty() && !self.terminal.has_unread_input().doing(USING)? {
            true => self.launcher.activity(),
            false => Ok(Activity::Running),
        }
    }

    /// Types and reads what it can. Returns whether anything moved.
    fn exchange(&mut self) -> io::Result<bool> {
        let unless_blocked = |result: io::Result<usize>| match result {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            other => other,
        };
        let (mut end, mut sent) = (&self.terminal.user_end, 0);
        if !self.unsent.is_empty() {
            sent = unless_blocked(end.write(self.unsent.as_slices().0))?;
            self.unsent.drain(..sent);
        }
        let before = self.output.len();
        unless_blocked(end.take(READ_AT_ONCE).read_to_end(&mut self.output))?;
        let has_read = self.output.len() > before;
        self.drop_echo();
        Ok(sent > 0 || has_read)
    }

    fn drop_echo(&mut self) {
        let Some(typed) = self.typed.last().filter(|_| !self.echo.is_empty()) else { return };
        if self.output[typed.offset..].starts_with(&self.echo) {
            self.output.drain(typed.offset..typed.offset + self.echo.len());
            self.echo.clear();
        }
    }

    fn nap(&self, length: Duration) -> io::Result<()> {
        let end = self.terminal.user_end.as_fd();
        let sources = [end, self.launcher.as_fd()].into_iter().chain(self.cancel.descriptors());
        let room = (!self.unsent.is_empty()).then_some(Interest::Write(end));
        poll::wait(sources.map(Interest::Read).chain(room), Some(length)).map(drop)
    }
}
