//! One Python check, from the order to its result.

use super::programs::Programs;
use super::protocol::{CheckOutcome, Complaint, Finished, Message, Order};
use super::runner::{Reply, Runner};
use crate::cancel::Cancel;
use crate::classroom::build::without_folder;
use crate::classroom::check_run::{CheckState, FinishedCheck, read_working_folder};
use crate::classroom::failure::{Failure, StepError};
use crate::classroom::missing::Requirements;
use crate::classroom::shell::Shell;
use crate::classroom::suite::{Check, PythonCheck};
use crate::classroom::{Examiner, Submission};
use crate::compare::{Rules, Spacing};
use crate::error::{Context, Error, Result};
use crate::evaluate::exceeded;
use crate::exec::Exit;
use crate::model::Limits;
use crate::os::{files, signals};
use std::path::Path;
use std::time::Duration;

/// How a check's process came to an end.
enum Ending {
    Finished(Box<Finished>),
    /// It said nothing of a result. The runner cannot be used again.
    Cut {
        reason: String,
        may_have_been_killed: bool,
    },
}

/// `runner` is one that has served this submission before, and is left there if it can do so again.
pub fn run_check<'a>(
    examiner: &Examiner<'a>,
    submission: &Submission,
    (check, python): (&Check, &PythonCheck),
    state: &CheckState,
    keeps_state: bool,
    spare_runner: &mut Option<Runner<'a>>,
    cancel: &Cancel,
) -> Result<FinishedCheck> {
    let session = &examiner.session;
    let checks = examiner.suite.python.as_ref().ok_or_else(|| Error::new("no Python checks"))?;
    let mut runner = match spare_runner.take() {
        Some(runner) => runner,
        None => Runner::start(session, checks, cancel)?.0,
    };
    let folder = runner.folder.clone();
    files::empty_folder(&folder).doing("empty a working folder")?;
    state.tree.to_file_set().write_to(&folder).doing("put files in a working folder")?;

    let shell = Shell { session, tree: &state.tree, cancel };
    let requirements = Requirements::new(examiner, submission);
    // The check's own timeouts come first.
    let limits =
        Limits { cpu: python.timeout + Duration::from_secs(1), ..session.settings.limits() };
    let mut programs = Programs::new(shell, requirements, &folder, limits);
    runner.say(&Order { name: &check.id, folder: &folder, state: state.returned.as_deref() })?;
    let ending = serve(&mut runner, &mut programs, python.timeout, cancel)?;
    programs.end_all()?;

    let mut finished = FinishedCheck::of(Ok(CheckState::default()));
    finished.may_have_been_killed = programs.may_have_been_killed;
    let Finished { outcome, log, data } = match ending {
        Ending::Finished(report) => *report,
        Ending::Cut { reason, may_have_been_killed } => {
            let evidence = Vec::from_iter(programs.transcript());
            finished.result = Err(Box::new(Failure { evidence, ..Failure::new(reason) }));
            finished.may_have_been_killed |= may_have_been_killed;
            return Ok(finished);
        }
    };
    *spare_runner = Some(runner);
    finished.log = log;
    finished.data = data;
    match outcome {
        CheckOutcome::Passed { state: returned } if keeps_state => {
            finished.result = match read_working_folder(&folder) {
                Ok(tree) => Ok(CheckState { tree, returned, ..CheckState::default() }),
                Err(StepError::Failed(failure)) => Err(failure),
                Err(StepError::NotJudged(error)) => return Err(error),
            };
        }
        CheckOutcome::Passed { .. } => {}
        CheckOutcome::Failed(complaint) => {
            if let Some(module) = &complaint.missing_module {
                requirements.rule_out_package(module)?;
            }
            finished.result = Err(Box::new(failure_of(complaint, &programs, &folder)));
        }
        CheckOutcome::Error(exception) => return Err(exception.into_error()),
    }
    Ok(finished)
}

/// Does what the check asks until it ends. Its time is the runner's and its programs' together.
fn serve(
    runner: &mut Runner,
    programs: &mut Programs,
    timeout: Duration,
    cancel: &Cancel,
) -> Result<Ending> {
    let cut = |reason, may_have_been_killed| Ok(Ending::Cut { reason, may_have_been_killed });
    let timed_out =
        || cut(format!("check timed out after {} seconds", timeout.as_secs_f64()), false);
    let end_of_time = runner.clock() + timeout;
    let mut report = None;
    loop {
        let deadline = end_of_time.saturating_sub(programs.time_spent);
        let time_left = deadline.saturating_sub(runner.clock());
        if time_left.is_zero() {
            return timed_out();
        }
        let message = match runner.listen(deadline, cancel)? {
            Reply::Message(message) => message,
            Reply::DeadlinePassed => return timed_out(),
            Reply::Ended(completed) => {
                return match exceeded(&completed).and_then(|judgement| judgement.message) {
                    Some(limit) => cut(format!("the check {limit}"), false),
                    None => Err(Error::machine(format!("the checks' Python {}", completed.exit))),
                };
            }
        };
        match message {
            Message::Start { command, env, folder } => {
                runner.say(&programs.start(command, &env, folder)?)?;
            }
            Message::Type { program, line } => {
                runner.say(&programs.type_line(program, line.as_deref())?)?;
            }
            Message::Wait { program, seconds, is_hasty } => {
                let length =
                    Duration::try_from_secs_f64(seconds).unwrap_or_default().min(time_left);
                runner.say(&programs.wait(program, length, is_hasty)?)?;
            }
            Message::End { program } => runner.say(&programs.end(program)?)?,
            Message::Finished(finished) => report = Some(finished),
            // Without a report, code that it imported from the student has ended the process.
            Message::Exited { signal } => {
                return match (report, signal) {
                    (Some(finished), _) => Ok(Ending::Finished(finished)),
                    (None, Some(signal)) => cut(
                        format!("the check {}", Exit::Signalled(signal)),
                        signals::TERMINATING.contains(&signal),
                    ),
                    (None, None) => cut("the check was ended before it finished".into(), false),
                };
            }
            Message::Loaded { .. } | Message::Broken(_) => {
                return Err(Error::new("the checks' Python spoke out of turn"));
            }
        }
    }
}

fn failure_of(complaint: Complaint, programs: &Programs, folder: &Path) -> Failure {
    let shorten = |text: &str| without_folder(text.as_bytes(), folder);
    let rationale = shorten(&complaint.rationale.unwrap_or_default());
    let reason = String::from_utf8_lossy(&rationale).into_owned();
    let mut evidence = Vec::from_iter(programs.transcript());
    let mut failure = Failure::new(&reason);
    if let (Some(expected), Some(actual)) = (&complaint.expected, &complaint.actual) {
        failure = Failure::of_mismatch(reason, expected.as_bytes(), actual.as_bytes());
        let rules = Rules { spacing: Spacing::Lines, ignore_case: false, tolerance: None };
        let identical = Rules { spacing: Spacing::Identical, ..rules };
        let compare =
            |rules| Failure::between(expected.as_bytes(), actual.as_bytes(), "actual", rules);
        if complaint.is_worth_a_diff {
            // Blanks at the ends of lines are pointed at only if nothing else differs.
            let compared = compare(&rules).or_else(|| compare(&identical));
            evidence.extend(compared.into_iter().flat_map(|compared| compared.evidence));
        }
        if let Some(exit) = programs.crash() {
            failure.reason += &format!("; the program {exit}");
        }
    }
    if !complaint.notes.is_empty() {
        evidence.extend(Failure::with_message("", &shorten(&complaint.notes.join("\n"))).evidence);
    }
    Failure { evidence, help: complaint.help, public_reason: complaint.public_reason, ..failure }
}
