//! One `run` of a check: a program on a terminal, and the turns of the dialogue with it.
//!
//! Every deadline is on the program's own clock, which stands still while it waits for a core or
//! for the judge.

mod memory;
mod output;
pub(super) mod screen;

pub use output::is_number;

use super::CheckEvidence;
use super::failure::{Failure, StepError, StepResult, quote};
use super::suite::{ExpectedExit, ProgramRun, Start, Turn};
use crate::cancel::Cancel;
use crate::compare::Rules;
use crate::error::Result;
use crate::evaluate::exceeded;
use crate::exec::{Completed, Exit, Invocation, LimitExceeded, TerminalRun, Workspace};
use crate::os::signals::SIGSEGV;
use output::{before_prompt, match_turn};
use std::time::Duration;

/// How long check50 waits for a text, and then for the program's end.
const CHECK50_OUTPUT_TIMEOUT: Duration = Duration::from_secs(3);
const CHECK50_EXIT_TIMEOUT: Duration = Duration::from_secs(5);
/// Of one `send`. Any further lines are typed at once, so that a large input is not slow.
const MAX_LINES_TYPED_SINGLY: usize = 200;
const ENDLESS_LOOP_ADVICE: &str = "Is there a loop that never ends?";

pub struct DialogueOptions<'a> {
    /// The command, as a student would type it.
    pub command: String,
    /// The bytes that it may print.
    pub max_output: u64,
    pub rules: Rules,
    /// Takes the judge's own folders out of a program's messages.
    pub shorten_paths: &'a dyn Fn(&[u8]) -> Vec<u8>,
}

pub struct FinishedDialogue<'a> {
    pub workspace: Workspace<'a>,
    pub completed: Completed,
    pub failure: Option<Box<Failure>>,
    /// What was done, in the manner of check50's log.
    pub log: Vec<String>,
}

pub fn run<'a>(
    run: &ProgramRun,
    workspace: Workspace<'a>,
    mut invocation: Invocation,
    options: &DialogueOptions,
    cancel: &'a Cancel,
) -> Result<FinishedDialogue<'a>> {
    let is_check50 = matches!(run.start, Start::Check50(_));
    if is_check50 {
        invocation.limits.cpu = CHECK50_OUTPUT_TIMEOUT + CHECK50_EXIT_TIMEOUT;
        invocation.wall = invocation.limits.wall();
    }
    if run.checks_memory {
        for (name, value) in memory::SANITIZER_OPTIONS {
            invocation.set_env(name, value);
        }
    }
    invocation.set_env("TERM", "dumb");
    let max_output = options.max_output as usize;
    let mut program = workspace.start_on_terminal(invocation, max_output, cancel)?;
    if !is_check50 && !run.turns.iter().any(Turn::is_about_control_codes) {
        program.drop_control_sequences();
    }
    let mut dialogue = Dialogue {
        program,
        options,
        is_check50,
        matched_bytes: 0,
        last_expect: None,
        log: vec![format!("running {}...", options.command)],
    };
    let failure = match dialogue.follow(run) {
        Ok(()) => None,
        Err(StepError::Failed(failure)) => Some(failure),
        Err(StepError::NotJudged(error)) => return Err(error),
    };
    dialogue.finish(failure, run.checks_memory)
}

struct Dialogue<'a, 'e> {
    program: TerminalRun<'e>,
    options: &'a DialogueOptions<'a>,
    is_check50: bool,
    /// The bytes of output that turns have accounted for.
    matched_bytes: usize,
    /// An `expect` with no input after it, and where its output began. Nothing may be added to that.
    last_expect: Option<(&'a Turn, usize)>,
    log: Vec<String>,
}

impl<'a, 'e> Dialogue<'a, 'e> {
    fn follow(&mut self, run: &'a ProgramRun) -> StepResult {
        for (index, turn) in run.turns.iter().enumerate() {
            self.log.push(describe(turn));
            self.take_turn(turn, run.turns.get(index + 1))?;
        }
        if !run.turns.iter().any(|turn| matches!(turn, Turn::Exit(_))) {
            let stops_at_prompt =
                matches!(run.turns.last(), Some(Turn::Prompt(_) | Turn::Reject(_)));
            self.program.wait(&|_| stops_at_prompt && !run.checks_memory, None)?;
            // A check may well stop short of the program's end, but leaks show only there.
            if !self.program.is_waiting() || run.checks_memory {
                self.expect_exit(ExpectedExit::Status(0))?;
            }
        }
        if let Some((turn, start)) = self.last_expect {
            let output = &self.program.output[start..];
            match_turn(turn, output, &self.options.rules).map_err(StepError::Failed)?;
        }
        Ok(())
    }

    fn take_turn(&mut self, turn: &'a Turn, next: Option<&Turn>) -> StepResult {
        if !matches!(turn, Turn::Exit(_)) {
            self.last_expect = None;
        }
        match turn {
            Turn::Send(text) if self.is_check50 => self.program.type_lines(text),
            Turn::Send(text) => self.send(text)?,
            Turn::EndOfFile => {
                self.program.wait(&|_| true, None)?;
                self.program.type_end_of_file();
            }
            Turn::Reject(text) => self.expect_rejection(text, next)?,
            Turn::Exit(expected) => self.expect_exit(*expected)?,
            _ => self.expect_output(turn, next)?,
        }
        Ok(())
    }

    /// Only check50's steps have deadlines of their own.
    fn deadline_after(&self, timeout: Duration) -> Option<Duration> {
        if self.is_check50 { Some(self.program.clock() + timeout) } else { None }
    }

    fn has_passed(&self, deadline: Option<Duration>) -> bool {
        deadline.is_some_and(|end| self.program.clock() >= end)
    }

    fn send(&mut self, text: &str) -> StepResult {
        self.program.wait(&|_| true, None)?;
        if self.program.completed.is_some() {
            let reason = format!("the program ended before it read {}", quote(text));
            return Err(Failure::new(reason).into());
        }
        // A program that makes a new buffered reader for each line loses any that are typed ahead.
        let mut rest = text;
        for _ in 0..MAX_LINES_TYPED_SINGLY {
            let Some((line, later)) = rest.split_once('\n').filter(|_| self.program.is_reading())
            else {
                break;
            };
            self.program.type_lines(line);
            self.program.wait(&|_| true, None)?;
            rest = later;
        }
        if self.program.completed.is_none() {
            self.program.type_lines(rest);
        }
        Ok(())
    }

    fn expect_output(&mut self, turn: &'a Turn, next: Option<&Turn>) -> StepResult {
        let start = self.matched_bytes;
        let rules = &self.options.rules;
        // `expect` is compared with all of the output, apart from a prompt that the next turn wants.
        let is_expect = matches!(turn, Turn::Expect(_));
        let try_match = |output: &[u8], has_ended: bool| {
            let mut unmatched = &output[start..];
            if is_expect && !has_ended {
                unmatched = before_prompt(unmatched, next);
            }
            match_turn(turn, unmatched, rules)
        };
        let deadline = self.deadline_after(CHECK50_OUTPUT_TIMEOUT);
        self.program.wait(&|output| try_match(output, false).is_ok(), deadline)?;

        let has_ended = self.program.completed.is_some();
        if has_ended && let Turn::Prompt(text) = turn {
            let wanted = text.as_ref().map_or("for input".into(), quote);
            return Err(Failure::new(format!("the program ended before it asked {wanted}")).into());
        }
        match try_match(&self.program.output, has_ended) {
            Ok(length) => self.matched_bytes += length,
            Err(mut failure) => {
                if !has_ended && !matches!(turn, Turn::Prompt(_)) {
                    failure.advice.get_or_insert(if self.has_passed(deadline) {
                        "The program was still running after 3 s."
                    } else {
                        "The program was waiting for more input."
                    });
                }
                return Err(StepError::Failed(failure));
            }
        }
        if is_expect {
            self.last_expect = Some((turn, start));
        } else if matches!(next, Some(Turn::Prompt(_))) {
            // A search allows any text after what it found, so that text is no part of the prompt.
            let rest = &self.program.output[self.matched_bytes..];
            self.matched_bytes += before_prompt(rest, next).len();
        }
        Ok(())
    }

    fn expect_rejection(&mut self, text: &str, next: Option<&Turn>) -> StepResult {
        self.send(text)?;
        let start = self.program.output.len();
        let is_blank = |output: &[u8]| output.trim_ascii().is_empty();
        let has_prompted = !is_blank(&self.program.output);
        let asks_again = |output: &[u8]| !has_prompted || !is_blank(&output[start..]);
        self.program.wait(&asks_again, None)?;
        let instead = if self.program.completed.is_some() {
            "it ended"
        } else if !asks_again(&self.program.output) {
            "it printed no new prompt"
        } else {
            self.matched_bytes = start + before_prompt(&self.program.output[start..], next).len();
            return Ok(());
        };
        let reason =
            format!("expected the program to reject \"{text}\" and ask again, but {instead}");
        Err(Failure::new(reason).into())
    }

    fn expect_exit(&mut self, expected: ExpectedExit) -> StepResult {
        let deadline = self.deadline_after(CHECK50_EXIT_TIMEOUT);
        self.program.wait(&|_| false, deadline)?;
        let reason = match &self.program.completed {
            None if self.has_passed(deadline) => {
                "expected the program to exit, but it was still running after 5 s".into()
            }
            None => "expected the program to exit, but it was waiting for more input".into(),
            Some(run) if run.limit_exceeded.is_some() || self.program.has_flooded() => {
                "the program passed a limit".into()
            }
            Some(_) if self.is_check50 && str::from_utf8(&self.program.output).is_err() => {
                "the output is not valid UTF-8 text".into()
            }
            Some(run) => match wrong_exit(expected, run.exit) {
                Some(reason) => reason,
                None => return Ok(()),
            },
        };
        Err(Failure::new(reason).into())
    }

    /// Ends the program. `failure` is that of a turn, if one failed.
    fn finish(
        mut self,
        failure: Option<Box<Failure>>,
        checks_memory: bool,
    ) -> Result<FinishedDialogue<'e>> {
        let completed = self.program.end()?;
        let mut failure = failure.map(|failure| self.best_explanation(failure, &completed));
        let output = &self.program.output;
        let shorten_paths = self.options.shorten_paths;
        let mut own_output = &output[..];
        if checks_memory
            && let Some(found) =
                memory::failure_in(&String::from_utf8_lossy(&shorten_paths(output)))?
        {
            failure = Some(Box::new(found));
            own_output = &output[..memory::report_start(output)];
        }
        if let Some(failure) = &mut failure {
            let typed = &self.program.typed;
            let screen = screen::capture(&self.options.command, own_output, typed, shorten_paths);
            failure.evidence.insert(0, CheckEvidence::Screen(screen));
            failure.printed = std::mem::take(&mut self.program.output);
        }
        Ok(FinishedDialogue {
            workspace: self.program.into_workspace(),
            completed,
            failure,
            log: self.log,
        })
    }

    /// A crash or a limit explains a failure better than the turn that noticed it.
    fn best_explanation(&self, mut failure: Box<Failure>, completed: &Completed) -> Box<Failure> {
        let Some(cause) = self.crash_or_limit(completed) else { return failure };
        // An event loop that waits for more input is ended only by the limit.
        if self.program.is_waiting() && failure.mismatch.is_some() {
            failure.reason = format!("{}; {}", failure.reason, cause.reason);
            return failure;
        }
        Box::new(cause)
    }

    fn crash_or_limit(&self, completed: &Completed) -> Option<Failure> {
        let has_flooded = self.program.has_flooded();
        let what_happened = if has_flooded {
            format!("printed more than {} MiB", self.options.max_output >> 20)
        } else if let Some(judgement) = exceeded(completed) {
            judgement.message?
        } else if matches!(completed.exit, Exit::Signalled(_)) && !completed.was_stopped {
            completed.exit.to_string()
        } else {
            return None;
        };
        let mut failure = Failure::new(format!("the program {what_happened}"));
        if has_flooded || completed.limit_exceeded == Some(LimitExceeded::Cpu) {
            failure.advice = Some(ENDLESS_LOOP_ADVICE);
        }
        Some(failure)
    }
}

/// Why `exit` is not what was expected, if it is not.
fn wrong_exit(expected: ExpectedExit, exit: Exit) -> Option<String> {
    match (expected, exit) {
        (ExpectedExit::NoSegmentationFault, _) if exit != Exit::Signalled(SIGSEGV) => None,
        (_, Exit::Signalled(_)) => Some(format!("the program {exit}")),
        (ExpectedExit::Status(wanted), Exit::Exited(status)) if status != wanted => {
            Some(format!("expected exit status {wanted}, not {status}"))
        }
        (ExpectedExit::Failure, Exit::Exited(0)) => {
            Some("expected an exit status other than 0".into())
        }
        _ => None,
    }
}

fn describe(turn: &Turn) -> String {
    match turn {
        Turn::Prompt(None) => "checking for a prompt...".into(),
        Turn::Prompt(Some(text)) => format!("checking for the prompt {}...", quote(text)),
        Turn::Send(text) => format!("sending input {}...", quote(text)),
        Turn::EndOfFile => "sending EOF...".into(),
        Turn::Reject(text) => format!("checking that input {} is rejected...", quote(text)),
        Turn::Expect(text) | Turn::Contains(text) => {
            format!("checking for output {}...", quote(text))
        }
        Turn::Lacks(text) => format!("checking that the output lacks {}...", quote(text)),
        Turn::Matches(pattern) => format!("checking for output /{pattern}/..."),
        Turn::Number { value, .. } => format!("checking for the number {value}..."),
        Turn::Exit(ExpectedExit::Status(status)) => {
            format!("checking that program exited with status {status}...")
        }
        Turn::Exit(_) => "checking that program exited...".into(),
    }
}
