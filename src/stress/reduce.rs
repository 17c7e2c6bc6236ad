//! Shrinks a failure by running the shrinker's candidates.

use super::error::unless_fault;
use super::helper::Start;
use super::runner::{Bytes, FailingInput, StressRunner, Trial};
use super::schedule::Schedule;
use super::shrink::{Candidates, Oracle, shrink, shrink_by};
use crate::cancel::Cancel;
use crate::engine::in_order;
use crate::error::{Error, ErrorKind, Result};
use crate::evaluate::Evaluator;
use crate::model::Verdict;
use crate::sync::lock;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub const MAX_SHRINKABLE_BYTES: usize = 32 << 20;
const MAX_EXAMPLES: usize = 48;
const MAX_EXAMPLE_SIZE: u64 = 12;
/// Examples are gathered until they hold this many bytes.
const EXAMPLE_BYTES: usize = 1 << 20;
/// An input that only just runs out of time would not fail again, so it must overrun by this factor.
const TIME_MARGIN: f64 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ShrinkOutcome {
    /// Nothing more could be taken away.
    Finished,
    OutOfTime,
    /// By the user, or by a failure of the machine.
    Interrupted,
    TooLarge,
    /// It was not asked for.
    Skipped,
}

pub struct Reduction {
    pub original: FailingInput,
    pub best: FailingInput,
    /// The candidates that were run.
    pub tried: u64,
    pub outcome: ShrinkOutcome,
    /// What interrupted it, if the machine did.
    pub machine_error: Option<Error>,
}

impl Reduction {
    pub fn unshrunk(failure: FailingInput, outcome: ShrinkOutcome) -> Self {
        Self { original: failure.clone(), best: failure, tried: 0, outcome, machine_error: None }
    }

    pub fn is_smaller(&self) -> bool {
        self.best.input != self.original.input
    }
}

/// Ctrl-C, a failure of the machine and the end of `budget` all leave the best input so far.
/// `progress` is told of each better one.
pub fn reduce(
    runner: &StressRunner,
    failure: FailingInput,
    schedule: &Schedule,
    uses_cases: bool,
    budget: Duration,
    progress: &mut dyn FnMut(&Reduction),
) -> Result<Reduction> {
    if failure.input.len() > MAX_SHRINKABLE_BYTES {
        return Ok(Reduction::unshrunk(failure, ShrinkOutcome::TooLarge));
    }
    let started = Instant::now();
    let input = failure.input.clone();
    let mut evaluator = runner.evaluator(failure.uses_reference).clone();
    if failure.result.verdict == Verdict::TimeLimit {
        let limit = evaluator.settings.limits().cpu.as_secs_f64();
        evaluator.settings.time_limit = Some(limit * TIME_MARGIN);
    }
    let reduction = Reduction::unshrunk(failure, ShrinkOutcome::Finished);
    progress(&reduction);
    let mut tester = CandidateTester {
        runner,
        evaluator,
        reduction,
        deadline: started + budget,
        passing: Mutex::default(),
        hasher: RandomState::new(),
        progress,
    };
    let shrunk = match &runner.description {
        Some(description) => shrink_by(description, &input, &mut tester),
        None => {
            let mut examples = if uses_cases { case_examples(runner) } else { Vec::new() };
            add_generated_examples(&mut examples, runner, schedule, started + budget / 3)
                .and_then(|()| shrink(&input, &examples, runner.is_validated(), &mut tester))
        }
    };
    let cancel = runner.session.cancel;
    let shrunk = shrunk.and_then(|()| runner.add_answer(&mut tester.reduction.best, cancel));
    let mut reduction = tester.reduction;
    match shrunk {
        Ok(()) => {}
        Err(_) if reduction.outcome == ShrinkOutcome::OutOfTime => {}
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            reduction.outcome = ShrinkOutcome::Interrupted;
        }
        Err(error) if error.kind() == ErrorKind::Machine => {
            reduction.outcome = ShrinkOutcome::Interrupted;
            reduction.machine_error = Some(error);
        }
        Err(error) => return Err(error),
    }
    Ok(reduction)
}

/// Some of the problem's own inputs, to learn the format from.
fn case_examples(runner: &StressRunner) -> Vec<Vec<u8>> {
    let mut examples = Vec::new();
    let mut total_bytes = 0;
    for case in &runner.session.problem.cases {
        let file = case.input.path().and_then(|path| path.metadata().ok());
        let fits = file.is_none_or(|file| total_bytes + file.len() as usize <= EXAMPLE_BYTES);
        if fits
            && examples.len() < MAX_EXAMPLES
            && let Ok(input) = runner.read(&case.input)
        {
            total_bytes += input.len();
            examples.push(input.to_vec());
        }
    }
    examples
}

/// They do not depend on how far a search had got.
fn add_generated_examples(
    examples: &mut Vec<Vec<u8>>,
    runner: &StressRunner,
    schedule: &Schedule,
    deadline: Instant,
) -> Result<()> {
    if runner.programs.generator.is_none() {
        return Ok(());
    }
    let work = |index: usize, cancel: &Cancel| {
        // Small and large sizes take turns, in case there is time for only a few.
        let size = MAX_EXAMPLE_SIZE - (index as u64 * 5 + 6) % MAX_EXAMPLE_SIZE;
        let generated = runner.generate(
            schedule.seed(index),
            size.min(schedule.largest_size),
            Start::Quick,
            cancel,
        );
        Ok(unless_fault(generated)?.map(|generated| generated.output))
    };
    let mut total_bytes: usize = examples.iter().map(Vec::len).sum();
    let deliver = |index: usize, input: Option<Bytes>| {
        if let Some(input) = input {
            total_bytes += input.len();
            if examples.iter().all(|example| **example != *input) {
                examples.push(input.to_vec());
            }
        }
        let is_enough = (total_bytes > EXAMPLE_BYTES && index > 0) || Instant::now() > deadline;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let session = runner.session;
    in_order(MAX_EXAMPLES, session.host.config.job_count(), session.cancel, work, deliver)
}

struct CandidateTester<'a, 'session> {
    runner: &'a StressRunner<'session>,
    evaluator: Evaluator<'session>,
    reduction: Reduction,
    deadline: Instant,
    /// Hashes of the candidates that did not fail in the same way.
    passing: Mutex<HashSet<u64>>,
    hasher: RandomState,
    progress: &'a mut dyn FnMut(&Reduction),
}

enum CandidateResult {
    /// There was no such candidate, or it is known to pass.
    NotRun,
    Passed {
        hash: u64,
    },
    Failed(Box<FailingInput>),
}

impl Oracle for CandidateTester<'_, '_> {
    fn first_failing(&mut self, count: usize, candidates: &Candidates) -> Result<Option<usize>> {
        let Self { runner, evaluator, reduction, deadline, passing, hasher, progress } = self;
        let passing = &*passing;
        let original = reduction.original.clone();
        let trial =
            Trial { evaluator, uses_reference: original.uses_reference, start: Start::Quick };
        let work = |index: usize, cancel: &Cancel| {
            let Some(input) = candidates(index) else { return Ok(CandidateResult::NotRun) };
            let hash = hasher.hash_one(&input);
            if lock(passing).contains(&hash) {
                return Ok(CandidateResult::NotRun);
            }
            let tried = runner.try_input_under(trial, &input.into(), cancel);
            Ok(match unless_fault(tried)?.flatten() {
                Some(failure) if failure.fails_like(&original) => {
                    CandidateResult::Failed(Box::new(failure))
                }
                _ => CandidateResult::Passed { hash },
            })
        };
        // Only results that are delivered are remembered, so the number of jobs changes nothing.
        let mut found = None;
        let deliver = |index: usize, result: CandidateResult| {
            match result {
                CandidateResult::NotRun => {}
                CandidateResult::Passed { hash } => {
                    if lock(passing).insert(hash) {
                        reduction.tried += 1;
                    }
                }
                CandidateResult::Failed(failure) => {
                    found = Some(index);
                    reduction.best = *failure;
                    reduction.tried += 1;
                    progress(reduction);
                }
            }
            if Instant::now() >= *deadline {
                reduction.outcome = ShrinkOutcome::OutOfTime;
                return Err(Error::interrupted());
            }
            Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let session = runner.session;
        in_order(count, session.host.config.job_count(), session.cancel, work, deliver)?;
        Ok(found)
    }
}
