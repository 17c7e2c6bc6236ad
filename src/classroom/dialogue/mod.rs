//! One `run` of a check: a program on a terminal, and the turns of the dialogue with it.

mod memory;
mod output;
mod screen;

pub use output::{Matcher, is_number};

use super::failure::{Checked, Failure, Halt, quote};
use super::suite::{Run, Start, Status, Turn};
use crate::cancel::Cancel;
use crate::evaluate::exceeded;
use crate::exec::{Exit, Invocation, LimitExceeded, TerminalRun, Workspace};
use crate::os::signals::SIGSEGV;
use output::before_prompt;
use std::time::Duration;

/// How long check50 waits for a text, and then for the program's end.
const CHECK50_OUTPUT: Duration = Duration::from_secs(3);
const CHECK50_EXIT: Duration = Duration::from_secs(5);
const ENDLESS: &str = "Is there a loop that never ends?";

/// The circumstances of a run.
pub struct Stage<'a> {
    /// The command, as a student would type it.
    pub command: String,
    /// The bytes that it may print.
    pub most_output: u64,
    pub matcher: Matcher,
    /// Takes the judge's own folders out of a program's words.
    pub tidy: &'a dyn Fn(&[u8]) -> Vec<u8>,
    pub cancel: &'a Cancel,
}

/// Adds to `log` what is done, in check50's words.
pub fn hold(
    run: &Run,
    workspace: &mut Workspace,
    mut invocation: Invocation,
    stage: &Stage,
    log: &mut Vec<String>,
) -> Checked {
    let is_check50 = matches!(run.start, Start::Check50(_));
    if is_check50 {
        invocation.limits.cpu = CHECK50_OUTPUT + CHECK50_EXIT;
        invocation.wall = invocation.limits.wall();
    }
    if run.checks_memory {
        for (name, value) in memory::OPTIONS {
            invocation.set_env(name, value);
        }
    }
    invocation.set_env("TERM", "dumb");
    log.push(format!("running {}...", stage.command));
    let program = workspace.start_on_terminal(invocation, stage.most_output as usize, stage.cancel)?;
    let mut dialogue = Dialogue { program, stage, is_check50, claimed: 0, last_said: None };
    let result = dialogue.follow(run, log);
    dialogue.program.end()?;
    let output = &dialogue.program.output;
    let tidy_text = || String::from_utf8_lossy(&(stage.tidy)(output)).into_owned();
    let finding = run.checks_memory.then(|| memory::finding(&tidy_text())).flatten();
    let (mut failure, shown) = match (finding, result) {
        (_, Err(halt @ Halt::Broken(_))) | (Some(halt @ Halt::Broken(_)), _) => return Err(halt),
        (Some(Halt::Failed(failure)), _) => (failure, memory::report_start(output)),
        (None, Err(Halt::Failed(failure))) => (dialogue.explain(failure), output.len()),
        (None, Ok(())) => return Ok(()),
    };
    let typed = &dialogue.program.typed;
    let typed = &typed[..typed.partition_point(|typed| typed.offset <= shown)];
    let screen =
        screen::draw(&stage.command, &output[..shown], typed, stage.tidy, stage.matcher.view);
    failure.details.splice(..0, screen);
    failure.printed = dialogue.program.output;
    Err(Halt::Failed(failure))
}

struct Dialogue<'a, 'e> {
    program: TerminalRun<'a, 'e>,
    stage: &'a Stage<'a>,
    is_check50: bool,
    /// The bytes of output that turns have accounted for.
    claimed: usize,
    /// An `expect` with no input after it, and where its output began: nothing may be added.
    last_said: Option<(&'a Turn, usize)>,
}

impl<'a> Dialogue<'a, '_> {
    fn follow(&mut self, run: &'a Run, log: &mut Vec<String>) -> Checked {
        for (index, turn) in run.turns.iter().enumerate() {
            log.push(describe(turn));
            self.take(turn, run.turns.get(index + 1))?;
        }
        if !run.turns.iter().any(|turn| matches!(turn, Turn::Exit(_))) {
            let stops_at_prompt =
                matches!(run.turns.last(), Some(Turn::Prompt(_) | Turn::Reject(_)));
            self.program.wait(&|_| stops_at_prompt && !run.checks_memory, None)?;
            // A check may well stop short of the program's end, but leaks show only there.
            if !self.program.is_waiting() || run.checks_memory {
                self.expect_exit(Status::Is(0))?;
            }
        }
        if let Some((turn, start)) = self.last_said {
            self.stage.matcher.claim(turn, &self.program.output[start..]).map_err(Halt::Failed)?;
        }
        Ok(())
    }

    fn take(&mut self, turn: &'a Turn, next: Option<&Turn>) -> Checked {
        if !matches!(turn, Turn::Exit(_)) {
            self.last_said = None;
        }
        match turn {
            Turn::Send(text) if self.is_check50 => self.program.type_lines(text),
            Turn::Send(text) => self.send(text)?,
            Turn::EndOfFile => {
                self.program.wait(&|_| true, None)?;
                self.program.type_end_of_file();
            }
            Turn::Reject(text) => self.expect_rejection(text, next)?,
            Turn::Exit(status) => self.expect_exit(*status)?,
            _ => self.expect_output(turn, next)?,
        }
        Ok(())
    }

    fn send(&mut self, text: &str) -> Checked {
        self.program.wait(&|_| true, None)?;
        if self.program.completed.is_some() {
            return Err(
                Failure::new(format!("the program ended before it read {}", quote(text))).into()
            );
        }
        self.program.type_lines(text);
        Ok(())
    }

    fn expect_output(&mut self, turn: &'a Turn, next: Option<&Turn>) -> Checked {
        let (start, matcher) = (self.claimed, self.stage.matcher);
        let is_complete = matches!(turn, Turn::Expect(_));
        let (following, next) = (next, next.filter(|_| is_complete));
        let claim =
            |output: &[u8], next| matcher.claim(turn, before_prompt(&output[start..], next));
        let deadline = self.is_check50.then(|| self.program.clock() + CHECK50_OUTPUT);
        self.program.wait(&|output| claim(output, next).is_ok(), deadline)?;
        let has_ended = self.program.completed.is_some();
        if let (Turn::Prompt(text), true) = (turn, has_ended) {
            let wanted = text.as_ref().map_or("for input".into(), quote);
            return Err(Failure::new(format!("the program ended before it asked {wanted}")).into());
        }
        let next = next.filter(|_| !has_ended);
        let length = claim(&self.program.output, next).map_err(|mut failure| {
            if !has_ended && failure.advice.is_none() && !matches!(turn, Turn::Prompt(_)) {
                failure.advice = Some(match deadline.is_some_and(|end| self.program.clock() >= end) {
                    true => "The program was still running after 3 s.",
                    false => "The program was waiting for more input.",
                });
            }
            Halt::Failed(failure)
        })?;
        self.claimed += length;
        // A search says nothing of what follows its find, so a prompt is not held to that.
        if !is_complete && matches!(following, Some(Turn::Prompt(_))) {
            self.claimed += before_prompt(&self.program.output[self.claimed..], following).len();
        }
        self.last_said = is_complete.then_some((turn, start));
        Ok(())
    }

    fn expect_rejection(&mut self, text: &str, next: Option<&Turn>) -> Checked {
        self.send(text)?;
        let start = self.program.output.len();
        let is_blank = |output: &[u8]| output.trim_ascii().is_empty();
        let has_prompted = !is_blank(&self.program.output);
        let asks_again = |output: &[u8]| !has_prompted || !is_blank(&output[start..]);
        self.program.wait(&asks_again, None)?;
        let instead = match &self.program.completed {
            Some(_) => "it ended",
            None if !asks_again(&self.program.output) => "it printed no new prompt",
            None => {
                self.claimed = start + before_prompt(&self.program.output[start..], next).len();
                return Ok(());
            }
        };
        let reason =
            format!("expected the program to reject \"{text}\" and ask again, but {instead}");
        Err(Failure::new(reason).into())
    }

    fn expect_exit(&mut self, wanted: Status) -> Checked {
        let deadline = self.is_check50.then(|| self.program.clock() + CHECK50_EXIT);
        self.program.wait(&|_| false, deadline)?;
        let Some(completed) = &self.program.completed else {
            let doing = match deadline.is_some_and(|end| self.program.clock() >= end) {
                true => "was still running after 5 s",
                false => "was waiting for more input",
            };
            return Err(
                Failure::new(format!("expected the program to exit, but it {doing}")).into()
            );
        };
        let reason = match (wanted, completed.exit) {
            _ if self.program.has_flooded() || exceeded(completed).is_some() => {
                "the program passed a limit".into()
            }
            _ if self.is_check50 && str::from_utf8(&self.program.output).is_err() => {
                "the output is not valid UTF-8 text".into()
            }
            (Status::NoSegmentationFault, ending) if ending != Exit::Signalled(SIGSEGV) => {
                return Ok(());
            }
            (_, ending @ Exit::Signalled(_)) => format!("the program {ending}"),
            (Status::Is(wanted), Exit::Exited(status)) if status != wanted => {
                format!("expected exit status {wanted}, not {status}")
            }
            (Status::Failure, Exit::Exited(0)) => "expected an exit status other than 0".into(),
            _ => return Ok(()),
        };
        Err(Failure::new(reason).into())
    }

    fn explain(&self, failure: Box<Failure>) -> Box<Failure> {
        match self.mishap() {
            // An event loop that waits for more input is ended only by the limit.
            Some(limit) if self.program.is_waiting() && failure.mismatch.is_some() => {
                Box::new(Failure {
                    reason: format!("{}; {}", failure.reason, limit.reason),
                    ..*failure
                })
            }
            mishap => mishap.map_or(failure, Box::new),
        }
    }

    /// A crash or a limit, which explains a failure better than the turn that noticed it.
    fn mishap(&self) -> Option<Failure> {
        let completed = self.program.completed.as_ref()?;
        let (what, is_endless) = match (exceeded(completed), completed.exit) {
            _ if self.program.has_flooded() => {
                (format!("printed more than {} MiB", self.stage.most_output >> 20), true)
            }
            (Some(judgement), _) => {
                let is_endless = completed.limit_exceeded == Some(LimitExceeded::Cpu);
                (judgement.message?, is_endless)
            }
            (None, ending @ Exit::Signalled(_)) if !completed.was_stopped => {
                (ending.to_string(), false)
            }
            _ => return None,
        };
        Some(Failure {
            advice: is_endless.then_some(ENDLESS),
            ..Failure::new(format!("the program {what}"))
        })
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
        Turn::Exit(Status::Is(status)) => {
            format!("checking that program exited with status {status}...")
        }
        Turn::Exit(_) => "checking that program exited...".into(),
    }
}
