//! A solution talking with an interactor.
//!
//! The executor's [`Conversation`] carries the words. This module decides when each side sees the
//! end of its input; `clock` decides when one has waited too long, and `verdict` who is to blame.

mod clock;
mod transcript;
mod verdict;

use super::checker::{OUTPUT_FILE, feedback_of};
use super::fault::{Judgement, fault, thread_fault};
use super::{CaseEvaluator, Pass, files_in_folders};
use crate::build::Runnable;
use crate::error::Result;
use crate::exec::{Activity, Completed, Conversation, Invocation, Silence, retry_if_disturbed};
use crate::model::{Speaker, Verdict};
use clock::{Clock, Timeout};
use std::time::Duration;
use transcript::Transcript;
use verdict::{InteractorEnd, complains_of_end_of_input};

/// An interactor that is blocked for this long, on no read that can be seen, is taken to want input.
const SETTLING: Duration = Duration::from_millis(300);
/// An interactor that polls its input is never seen to wait. It gets the end of it after this long.
const POLLING_GRACE: Duration = Duration::from_secs(1);
/// An interactor that has not stirred this long after the end of its input was not waiting for any.
const WAKING: Duration = Duration::from_secs(1);
/// A solution that leaves more replies unread than a pipe holds has stopped listening.
const PIPE_BYTES: u64 = 64 << 10;

struct Dialogue<'a> {
    on_case: &'a CaseEvaluator<'a>,
    solution: &'a Runnable,
    interactor: &'a Runnable,
    conversation: Conversation<'a>,
    clock: Clock,
    transcript: Transcript,
    last_speaker: Option<Speaker>,
    /// The solution's crash, or the limit that it passed.
    fault: Option<Judgement>,
    has_solution_ended: bool,
    silence_since_end: Duration,
    /// The interactor was waiting for input when that was closed, and had had the last word.
    was_left_unanswered: bool,
    /// How long it has been blocked since then. One that was really waiting would have woken.
    stillness_since_closing: Duration,
    interactor_end: Option<InteractorEnd>,
}

impl CaseEvaluator<'_> {
    pub(super) fn converse(&mut self, solution: &Runnable, interactor: &Runnable) -> Result<Pass> {
        let mut solution_run =
            solution.invocation(&self.case_options.solution_arguments, self.limits);
        solution_run.files_in.add_all("", &files_in_folders(self.case_options.files.as_slice())?);
        let interactor_run = self.jury_invocation(interactor, None)?;
        let hold = || {
            Dialogue::start(self, (solution, &solution_run), (interactor, &interactor_run))?.hold()
        };
        let was_killed = |(pass, interactor): &(Pass, Option<Completed>)| {
            interactor.iter().chain([&pass.completed]).any(Completed::may_have_been_killed)
        };
        let (pass, interactor) = retry_if_disturbed(self.cancel, hold, was_killed)?;
        if let Some(completed) = interactor {
            self.keep_feedback(feedback_of(&completed));
        }
        Ok(pass)
    }
}

impl<'a> Dialogue<'a> {
    fn start(
        on_case: &'a CaseEvaluator<'a>,
        (solution, solution_run): (&'a Runnable, &'a Invocation),
        (interactor, interactor_run): (&'a Runnable, &'a Invocation),
    ) -> Result<Self> {
        let executor = &on_case.evaluator.host.executor;
        Ok(Self {
            on_case,
            solution,
            interactor,
            conversation: executor.converse(solution_run, interactor_run, on_case.cancel)?,
            clock: Clock::new(solution_run.limits, interactor_run.limits),
            transcript: Transcript::default(),
            last_speaker: None,
            fault: None,
            has_solution_ended: false,
            silence_since_end: Duration::ZERO,
            was_left_unanswered: false,
            stillness_since_closing: Duration::ZERO,
            interactor_end: None,
        })
    }

    /// Also returns the interactor's run, if that has ended.
    fn hold(mut self) -> Result<(Pass, Option<Completed>)> {
        while !self.is_decided() {
            let silence = self.conversation.step(|speaker, bytes| {
                self.transcript.record(speaker, bytes);
                self.clock.hear(speaker);
                self.last_speaker = Some(speaker);
            })?;
            self.enforce_output_limit()?;
            self.note_solutions_end();
            self.note_interactors_end();
            self.pass_on_end_of_replies();
            let Some(silence) = silence else { continue };
            if let Some(mut timeout) = self.clock.observe(silence) {
                let is_unproven =
                    timeout == Timeout::Deadlock && silence.interactor == Some(Activity::Blocked);
                if is_unproven && !self.wakes_at_end_of_input()? {
                    timeout = Timeout::InteractorSlept;
                }
                self.time_out(timeout);
                break;
            }
            self.pass_on_end_of_questions(silence);
        }
        let completed = self.conversation.stop_solution()?.clone();
        let interactor = self.conversation.completed(Speaker::Interactor).cloned();
        let was_prompted = self.interactor_end.as_ref().is_some_and(|end| end.met_end_of_input);
        let mut judgement = verdict::decide(self.fault, self.interactor_end);
        if judgement.verdict == Verdict::WrongAnswer && was_prompted {
            judgement = thread_fault(&completed, self.solution).unwrap_or(judgement);
        }
        let mut summary = None;
        if judgement.verdict == Verdict::Accepted {
            let written = interactor.as_ref().and_then(|run| run.files.file(OUTPUT_FILE));
            summary = Some(written.cloned().unwrap_or_default());
        }
        let (transcript, dialogue) = self.transcript.finish();
        let pass = Pass {
            completed,
            judgement,
            output: None,
            difference: None,
            transcript,
            dialogue: Some(dialogue),
            summary,
        };
        Ok((pass, interactor))
    }

    /// After a rejection there is no need to wait for the solution.
    fn is_decided(&self) -> bool {
        let Some(interactor) = &self.interactor_end else { return false };
        self.has_solution_ended
            || matches!(interactor.judgement.verdict, Verdict::WrongAnswer | Verdict::JudgeError)
    }

    fn enforce_output_limit(&mut self) -> Result<()> {
        let limit = self.on_case.limits.output;
        if self.fault.is_none() && self.conversation.questions.total_bytes() > limit {
            let message = format!("wrote more than {} MiB", limit >> 20);
            self.fault = Some(Judgement::new(Verdict::OutputLimit, message));
            self.conversation.stop_solution()?;
        }
        Ok(())
    }

    fn note_solutions_end(&mut self) {
        if self.has_solution_ended {
            return;
        }
        let Some(completed) = self.conversation.completed(Speaker::Solution) else { return };
        if self.fault.is_none() {
            self.fault = fault(completed, self.solution);
        }
        self.has_solution_ended = true;
        self.conversation.replies.close();
    }

    fn note_interactors_end(&mut self) {
        if self.interactor_end.is_some() {
            return;
        }
        let Some(completed) = self.conversation.completed(Speaker::Interactor) else { return };
        let feedback = feedback_of(completed);
        let result = self.on_case.jury_result(self.interactor, "interactor", completed, &feedback);
        let Conversation { questions, replies, .. } = &self.conversation;
        let met_end_of_input = questions.is_closed();
        // One that reads to the end only to be sure that nothing follows neither loops nor complains.
        let missed_more_input = (self.was_left_unanswered && self.stillness_since_closing < WAKING)
            || completed.limit_exceeded.is_some()
            || complains_of_end_of_input(&completed.stderr_text());
        self.interactor_end = Some(InteractorEnd {
            judgement: result.judgement(),
            broke_down: result.broke_down(),
            met_end_of_input,
            was_left_waiting: met_end_of_input && missed_more_input,
            had_backlog: questions.is_backed_up(),
            was_ignored: replies.unheard_bytes() > PIPE_BYTES,
        });
        self.conversation.questions.close();
    }

    fn pass_on_end_of_replies(&mut self) {
        let replies = &mut self.conversation.replies;
        let has_finished = self.interactor_end.is_some() || replies.is_speaker_done();
        if has_finished && !replies.is_closed() && replies.is_delivered() {
            replies.close();
        }
    }

    /// The interactor sees the end of its input only once it waits for more. Until then it rules on
    /// what was said as if nothing had happened, so its verdict does not depend on a race.
    fn pass_on_end_of_questions(&mut self, silence: Silence) {
        let questions = &mut self.conversation.questions;
        let has_ended = silence.solution.is_none();
        // A dying program closes its output a moment before it is seen to end.
        let has_closed_output =
            questions.is_speaker_done() && silence.solution != Some(Activity::Running);
        if questions.is_closed() {
            if silence.interactor == Some(Activity::Blocked) {
                self.stillness_since_closing += silence.length;
            }
            return;
        }
        if !(has_ended || has_closed_output) || !questions.is_delivered() {
            return;
        }
        self.silence_since_end += silence.length;
        let ended_well = has_ended && self.fault.is_none();
        let is_waiting = questions.is_consumed()
            && match silence.interactor {
                Some(Activity::Reading) => true,
                Some(Activity::Blocked) => ended_well || self.clock.stalled > SETTLING,
                _ => false,
            };
        if is_waiting || (ended_well && self.silence_since_end > POLLING_GRACE) {
            questions.close();
            self.was_left_unanswered = is_waiting && self.last_speaker != Some(Speaker::Solution);
        }
    }

    /// Tells an interactor that waits for input from one that hangs, where that cannot be seen.
    /// It ends the dialogue.
    fn wakes_at_end_of_input(&mut self) -> Result<bool> {
        self.conversation.stop_solution()?;
        self.conversation.questions.close();
        let mut waited = Duration::ZERO;
        while waited < WAKING {
            let mut has_spoken = false;
            let silence = self.conversation.step(|speaker, _| {
                has_spoken |= speaker == Speaker::Interactor;
            })?;
            let is_running = silence.is_some_and(|now| now.interactor == Some(Activity::Running));
            let has_ended = self.conversation.completed(Speaker::Interactor).is_some();
            if has_spoken || is_running || has_ended {
                return Ok(true);
            }
            waited += silence.map_or(Duration::ZERO, |silence| silence.length);
        }
        Ok(false)
    }

    fn time_out(&mut self, timeout: Timeout) {
        let late = |message| Some(Judgement::new(Verdict::TimeLimit, message));
        let stuck = |message| Some(InteractorEnd::stuck(message));
        match timeout {
            Timeout::SolutionSlept => self.fault = late("slept until the deadline"),
            Timeout::SolutionDidNotEnd => self.fault = late("did not end after the interactor had"),
            Timeout::Deadlock => {
                self.fault =
                    late("both sides were waiting for input; did you flush after printing?");
            }
            Timeout::InteractorSlept => {
                self.interactor_end =
                    stuck("the interactor slept while the solution waited for it");
            }
            Timeout::InteractorDidNotEnd => {
                self.interactor_end = stuck("the interactor did not end after the solution had");
            }
        }
    }
}
