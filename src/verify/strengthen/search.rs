//! Searches with each of a problem's generators for an input that a solution fails.

use super::Options;
use crate::engine::Session;
use crate::error::Result;
use crate::model::{Event, GeneratorCall, Program, Verdict};
use crate::stress::{
    self, Counterexample, FailingInput, Reduction, Schedule, SearchOutcome, ShrinkOutcome,
    StressPrograms, StressRunner,
};
use crate::text::shell_line;
use serde::Serialize;
use std::path::PathBuf;

/// Clear of the seeds that the problem's own cases are likely to have.
const FIRST_SEED: u64 = 1000;
/// A larger input is given as the command that makes it.
const MAX_SHOWN_BYTES: usize = 2000;

/// The search against one solution.
#[derive(Serialize)]
pub struct Attack {
    pub solution: String,
    pub tried: u64,
    pub case: Option<NewCase>,
    /// Why there is no case.
    pub message: Option<String>,
}

#[derive(Serialize)]
pub struct NewCase {
    pub verdict: Verdict,
    /// `None` if it is large.
    pub input: Option<String>,
    pub input_bytes: usize,
    /// What made it, before any shrinking.
    pub command: String,
    pub is_shrunk: bool,
    pub saved: Option<PathBuf>,
}

impl Attack {
    pub(super) fn without_case(solution: String, tried: u64, message: String) -> Self {
        Self { solution, tried, case: None, message: Some(message) }
    }
}

/// A solution that `is_slow` is tried only on the largest inputs.
pub fn attack(
    session: &Session,
    name: &str,
    solution: &Program,
    is_slow: bool,
    options: &Options,
    emit: &mut dyn FnMut(Event),
) -> Result<Attack> {
    let rounds = plan(session, is_slow);
    let mut tried = 0;
    let mut obstacle = None;
    for (call, schedule) in &rounds {
        emit(Event::Working(format!("searching for a case against {name}")));
        let mut programs =
            StressPrograms::find(session.host, session.problem, solution.clone(), false);
        programs.generator = Some(call.program.clone());
        programs.arguments.clone_from(&call.arguments);
        let runner = match StressRunner::build(session, &programs) {
            Ok(runner) => runner,
            Err(error) => {
                obstacle = Some(error.into_fault()?.message);
                continue;
            }
        };
        let schedule =
            Schedule { budget: Some(options.budget / rounds.len() as u32), ..schedule.clone() };
        let search = stress::search(&runner, &schedule, &mut |_| {})?;
        session.cancel.check()?;
        tried += search.tried;
        let SearchOutcome::Found(found) = search.outcome else { continue };
        let Counterexample { seed, size, failure, .. } = *found;
        let command =
            shell_line(&runner.generator_command(seed, size, |program| session.label(program)));
        match failure {
            Ok(failure) => {
                emit(Event::Working(format!("shrinking the case against {name}")));
                let case = Some(offer(&runner, failure, &schedule, command, options)?);
                return Ok(Attack { solution: name.into(), tried, case, message: None });
            }
            Err(fault) => {
                obstacle = Some(format!("on the input from {command}, {}", fault.message))
            }
        }
    }
    let message = match obstacle {
        _ if rounds.is_empty() => "the problem has no generator that takes a seed".into(),
        Some(obstacle) => obstacle,
        None => "it passes every input that was tried; raise --budget, or write a generator for its mistake".into(),
    };
    Ok(Attack::without_case(name.into(), tried, message))
}

/// Small inputs from every generator come first, since they are quick and need little shrinking.
fn plan(session: &Session, is_slow: bool) -> Vec<(GeneratorCall, Schedule)> {
    let problem = session.problem;
    let mut calls = problem.generator_calls.clone();
    let usual_size = Schedule::usual_largest_size(problem);
    if let Some(program) = problem.generator.clone()
        && calls.iter().all(|call| call.program != program)
    {
        let arguments = vec![GeneratorCall::SEED.into(), GeneratorCall::SIZE.into()];
        let description =
            program.is_description().then(|| session.description(&program).ok()).flatten();
        let largest_size =
            description.and_then(|description| description.largest_size()).or(Some(usual_size));
        calls.push(GeneratorCall { program, arguments, largest_size });
    }
    let schedule = |largest_size, is_size_fixed| Schedule {
        first_seed: FIRST_SEED,
        is_size_fixed,
        ..Schedule::up_to(largest_size)
    };
    let sized = calls.iter().filter(|call| call.largest_size.is_some() && !is_slow);
    let small = sized.map(|call| (call.clone(), schedule(usual_size, false)));
    let large =
        calls.iter().map(|call| (call.clone(), schedule(call.largest_size.unwrap_or(1), true)));
    small.chain(large).collect()
}

fn offer(
    runner: &StressRunner,
    failure: FailingInput,
    schedule: &Schedule,
    command: String,
    options: &Options,
) -> Result<NewCase> {
    // A case that only just passes a limit would be the weakest that rejects the solution.
    let reduction = if matches!(failure.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
        Reduction::unshrunk(failure, ShrinkOutcome::Skipped)
    } else {
        stress::reduce(runner, failure, schedule, true, options.budget, &mut |_| {})?
    };
    runner.session.cancel.check()?;
    let mut saved = None;
    if options.saves {
        saved =
            Some(stress::save(runner.session, &runner.programs.solution, &reduction, false)?.input);
    }
    let input = &reduction.best.input;
    Ok(NewCase {
        verdict: reduction.best.result.verdict,
        input: (input.len() <= MAX_SHOWN_BYTES)
            .then(|| String::from_utf8_lossy(input).into_owned()),
        input_bytes: input.len(),
        command,
        is_shrunk: reduction.is_smaller(),
        saved,
    })
}
