//! A solution and an interactor, each in a working folder of its own, joined by pipes.
//!
//! Each side waits while the other computes, and both wait while the judge has no core or is
//! stopped. None of that is sleep, so an invocation's `wall` is not enforced here. The conversation
//! reports the silences in which truly nothing happens, and its caller decides whose they are.

use super::job::Streams;
use super::slots::Slot;
use super::{Activity, Completed, Executor, Invocation, Relay, Workspace};
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::model::Speaker;
use crate::os;
use crate::os::pipes::{Stream, stream_of};
use crate::os::poll::{self, AsSource, Interest};
use std::time::{Duration, Instant};

/// After this much silence, the judge looks at what both sides are doing.
const SILENCE: Duration = Duration::from_millis(5);
/// Just after a side has ended, the caller waits to see the other settle, so the looks start sooner.
const FIRST_SILENCE_AFTER_AN_END: Duration = Duration::from_micros(100);
/// A longer wait was the judge's own, for a core or in a stop, and counts only as this much.
const LONGEST_COUNTED_WAIT: Duration = Duration::from_millis(20);
/// Sleeps shorter than `SILENCE` are found by a spot check, once in this much talk.
const SPOT_CHECK_INTERVAL: Duration = Duration::from_millis(50);
const RELAYING: &str = "relay a dialogue";

/// A look at both sides, while nothing was on its way between them.
#[derive(Debug, Clone, Copy)]
pub struct Silence {
    /// The time that this look stands for.
    pub length: Duration,
    /// `None` for a side that has ended.
    pub solution: Option<Activity>,
    pub interactor: Option<Activity>,
}

pub struct Conversation<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    /// From the solution to the interactor.
    pub questions: Relay,
    pub replies: Relay,
    cancel: &'a Cancel,
    /// How long a silence must be to be looked at.
    next_silence: Duration,
    /// The time spent talking since the last spot check.
    unchecked: Duration,
    _slot: Slot<'a>,
}

struct Side<'a> {
    workspace: Workspace<'a>,
    invocation: &'a Invocation,
    completed: Option<Completed>,
}

impl Executor {
    /// Starts both programs. Their invocations' `stdin` is not used.
    pub fn converse<'a>(
        &'a self,
        solution: &'a Invocation,
        interactor: &'a Invocation,
        cancel: &'a Cancel,
    ) -> Result<Conversation<'a>> {
        let slot = self.slots.acquire(cancel)?;
        let (questions, solution_stdout) = Relay::new().doing(RELAYING)?;
        let (replies, interactor_stdout) = Relay::new().doing(RELAYING)?;
        let start = |invocation, heard: &Relay, stdout: Stream| -> Result<Side<'a>> {
            let mut workspace = self.workspace()?;
            workspace
                .start(invocation, Streams::Pipes { stdin: heard.listeners_stdin(), stdout })?;
            Ok(Side { workspace, invocation, completed: None })
        };
        Ok(Conversation {
            interactor: start(interactor, &questions, stream_of(&interactor_stdout))?,
            solution: start(solution, &replies, stream_of(&solution_stdout))?,
            questions,
            replies,
            cancel,
            next_silence: SILENCE,
            unchecked: Duration::ZERO,
            _slot: slot,
        })
    }
}

impl Conversation<'_> {
    /// Waits a moment for something to happen. What is said is passed on and told to `hear`.
    pub fn step(&mut self, mut hear: impl FnMut(Speaker, &[u8])) -> Result<Option<Silence>> {
        self.cancel.check()?;
        let until_spot_check = SPOT_CHECK_INTERVAL.saturating_sub(self.unchecked);
        let is_spot_check = until_spot_check < self.next_silence;
        let began = Instant::now();
        let (has_traffic, has_news) = self.wait(self.next_silence.min(until_spot_check))?;
        let waited = began.elapsed().min(LONGEST_COUNTED_WAIT);
        if !has_traffic && !has_news {
            if is_spot_check {
                let length = std::mem::take(&mut self.unchecked) + waited;
                return self.look(length);
            }
            self.next_silence = (self.next_silence * 2).min(SILENCE);
            return self.look(waited);
        }
        self.unchecked += waited;
        if self.unchecked >= SPOT_CHECK_INTERVAL {
            // The moment of the spot check found them busy.
            self.unchecked = Duration::ZERO;
        }
        if has_news {
            self.collect()?;
        }
        let relays =
            [(Speaker::Solution, &mut self.questions), (Speaker::Interactor, &mut self.replies)];
        for (speaker, relay) in relays {
            let said = relay.pump();
            if !said.is_empty() {
                hear(speaker, said);
            }
        }
        Ok(None)
    }

    /// Set once that side has ended.
    pub fn completed(&self, speaker: Speaker) -> Option<&Completed> {
        match speaker {
            Speaker::Solution => self.solution.completed.as_ref(),
            Speaker::Interactor => self.interactor.completed.as_ref(),
        }
    }

    /// Kills the solution unless it has ended, and returns its figures.
    pub fn stop_solution(&mut self) -> Result<&Completed> {
        let side = &mut self.solution;
        let completed = match side.completed.take() {
            Some(completed) => completed,
            None => {
                side.workspace.launcher.stop()?;
                side.workspace.finish(side.invocation, None, self.cancel)?
            }
        };
        Ok(side.completed.insert(completed))
    }

    /// Whether a relay has something to move, and whether a launcher has something to report.
    fn wait(&self, timeout: Duration) -> Result<(bool, bool)> {
        let live = [&self.solution, &self.interactor].into_iter();
        let live = live.filter(|side| side.completed.is_none());
        let live_count = live.clone().count();
        let launchers = live.map(|side| Interest::Read(side.workspace.launcher.as_source()));
        let interests = launchers.chain(self.questions.interests()).chain(self.replies.interests());
        let ready = poll::wait(interests, Some(timeout)).doing(RELAYING)?;
        let (launchers, relays) = ready.split_at(live_count);
        Ok((relays.contains(&true), launchers.contains(&true)))
    }

    /// Takes the figures of the sides that have ended. Returns whether any newly had.
    fn collect(&mut self) -> Result<bool> {
        let mut has_any_ended = false;
        for side in [&mut self.solution, &mut self.interactor] {
            if side.completed.is_none() && side.workspace.launcher.has_ended()? {
                side.completed = Some(side.workspace.finish(side.invocation, None, self.cancel)?);
                self.next_silence = FIRST_SILENCE_AFTER_AN_END;
                has_any_ended = true;
            }
        }
        Ok(has_any_ended)
    }

    /// Nothing is relayed meanwhile, so neither side can wake the other between the two probes.
    fn look(&mut self, length: Duration) -> Result<Option<Silence>> {
        let solution = self.solution.activity(&self.replies)?;
        let interactor = self.interactor.activity(&self.questions)?;
        // A side that spoke or ended just before its probe looked idle, but had been at work.
        if self.collect()? || self.wait(Duration::ZERO)?.0 {
            return Ok(None);
        }
        Ok(Some(Silence { length, solution, interactor }))
    }
}

impl Side<'_> {
    fn activity(&mut self, input: &Relay) -> Result<Option<Activity>> {
        if self.completed.is_some() {
            return Ok(None);
        }
        let activity = self.workspace.launcher.probe()?.activity;
        // Only Linux shows what a program is blocked on. Elsewhere, one that leaves its input unread
        // is at least not waiting for more.
        if activity == Activity::Blocked && !os::uses_linux_features() && input.unheard_bytes() > 0
        {
            return Ok(Some(Activity::Sleeping));
        }
        Ok(Some(activity))
    }
}
