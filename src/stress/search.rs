//! Runs rounds of generator, reference and solution until one fails.

use super::error::{SetupFault, StressResult, unless_fault};
use super::runner::{Bytes, FailingInput, StressRunner};
use super::schedule::Schedule;
use crate::cancel::Cancel;
use crate::engine::in_order;
use crate::error::{ErrorKind, Result};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A size is too large if the generator and the reference need this much more than twice the time
/// that they needed at first.
const SLOW_HELPER_MARGIN: Duration = Duration::from_millis(500);

pub enum SearchOutcome {
    NothingFound,
    Interrupted,
    Found(Box<Counterexample>),
}

/// The round at which the search stopped.
pub struct Counterexample {
    pub seed: u64,
    pub size: u64,
    /// `None` if the generator failed.
    pub input: Option<Bytes>,
    /// The solution's failure, or that of another program.
    pub failure: std::result::Result<FailingInput, SetupFault>,
}

pub struct Search {
    pub tried: u64,
    pub elapsed: Duration,
    /// Of the inputs that were tried.
    pub largest_size: u64,
    /// The first seed that was not used.
    pub next_seed: u64,
    pub warnings: Vec<String>,
    pub outcome: SearchOutcome,
}

struct Round {
    seed: u64,
    size: u64,
    input: Option<Bytes>,
    /// The CPU time of the generator and the reference.
    helper_time: Duration,
    /// `None` if the solution passed.
    failure: Option<std::result::Result<FailingInput, SetupFault>>,
}

/// `progress` is told of each input that passes.
pub fn search(
    runner: &StressRunner,
    schedule: &Schedule,
    progress: &mut dyn FnMut(&Search),
) -> Result<Search> {
    let started = Instant::now();
    let mut search = Search {
        tried: 0,
        elapsed: Duration::ZERO,
        largest_size: 0,
        next_seed: schedule.first_seed,
        warnings: Vec::new(),
        outcome: SearchOutcome::NothingFound,
    };
    // Rounds above the cap are left out, not resized, so that the others keep their inputs.
    let size_cap = AtomicU64::new(u64::MAX);
    let is_capped = |index| schedule.size(index) > size_cap.load(Ordering::Relaxed);
    let work = |index: usize, cancel: &Cancel| {
        if is_capped(index) {
            return Ok(None);
        }
        Round::play(runner, schedule.seed(index), schedule.size(index), cancel).map(Some)
    };

    let mut first_round = None;
    let mut inputs_vary = false;
    let mut cap_warning = None;
    let deliver = |index: usize, round: Option<Round>| {
        let Some(round) = round else { return Ok(ControlFlow::Continue(())) };
        // The cap may have come down while it ran.
        if is_capped(index) {
            return Ok(ControlFlow::Continue(()));
        }
        search.elapsed = started.elapsed();
        search.next_seed = round.seed.wrapping_add(1);
        let (first_input, first_time) =
            first_round.get_or_insert((round.input.clone(), round.helper_time));
        inputs_vary |= *first_input != round.input;

        let too_large =
            if schedule.is_size_fixed { None } else { round.why_too_large(runner, *first_time)? };
        if let Some(reason) = &too_large {
            let cap = Schedule::TINY.max(round.size * 2 / 3);
            size_cap.store(cap, Ordering::Relaxed);
            cap_warning =
                Some(format!("kept to sizes up to {cap}, since at size {} {reason}", round.size));
        }
        let is_left_out = too_large.is_some() && round.failure.is_some();
        if !is_left_out {
            search.tried += 1;
            search.largest_size = search.largest_size.max(round.size);
            if let Round { seed, size, input, failure: Some(failure), .. } = round {
                let found = Counterexample { seed, size, input, failure };
                search.outcome = SearchOutcome::Found(Box::new(found));
                return Ok(ControlFlow::Break(()));
            }
        }
        progress(&search);
        let is_over = schedule.runs.is_some_and(|runs| search.tried >= runs)
            || schedule.budget.is_some_and(|budget| search.elapsed >= budget);
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let session = runner.session;
    match in_order(usize::MAX, session.host.config.job_count(), session.cancel, work, deliver) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            search.outcome = SearchOutcome::Interrupted;
        }
        Err(error) => return Err(error),
    }

    search.warnings.extend(cap_warning);
    if !inputs_vary && search.tried > 2 {
        let warning = "the generator printed the same input each time; it should seed itself with its first argument";
        search.warnings.push(warning.into());
    }
    if let SearchOutcome::Found(found) = &search.outcome
        && let Ok(failure) = &found.failure
    {
        runner.check_toolchain(failure)?;
    }
    Ok(search)
}

impl Round {
    fn play(runner: &StressRunner, seed: u64, size: u64, cancel: &Cancel) -> Result<Self> {
        let mut round =
            Self { seed, size, input: None, helper_time: Duration::ZERO, failure: None };
        round.failure = match round.run_programs(runner, cancel) {
            Ok(failure) => failure.map(Ok),
            Err(error) => Some(Err(error.into_fault()?)),
        };
        Ok(round)
    }

    fn run_programs(
        &mut self,
        runner: &StressRunner,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        let generated = runner.generate(self.seed, self.size, cancel)?;
        let input = generated.output;
        self.input = Some(input.clone());
        let judged = runner.answer(&input, cancel).and_then(|answer| {
            self.helper_time = generated.cpu + answer.cpu;
            runner.judge_solution(&runner.evaluator, &input, answer.output, cancel)
        });
        // An input that passes is not validated, which spares a process in each round.
        let Some(failure) = judged.transpose() else { return Ok(None) };
        runner.validate(&input, cancel)?;
        runner.confirm(failure?, cancel)
    }

    /// Why this round's size seems to be more than the generator or the reference was written for.
    fn why_too_large(&self, runner: &StressRunner, first_time: Duration) -> Result<Option<String>> {
        if self.size <= Schedule::TINY {
            return Ok(None);
        }
        Ok(match &self.failure {
            None if self.helper_time > first_time * 2 + SLOW_HELPER_MARGIN => {
                Some("the generator or the reference is slow".into())
            }
            Some(Err(fault)) if fault.may_be_due_to_size && self.depends_on_size(runner)? => {
                fault.message.lines().next().map(String::from)
            }
            _ => None,
        })
    }

    /// Whether the generator makes another input when it is asked for the smallest size.
    fn depends_on_size(&self, runner: &StressRunner) -> Result<bool> {
        let smallest = unless_fault(runner.generate(self.seed, 1, runner.session.cancel))?;
        Ok(smallest.is_some_and(|smallest| Some(smallest.output) != self.input))
    }
}
