//! Plays rounds until one fails, and keeps the generator and the reference within what they can do.

use super::capacity::ReferenceCapacity;
use super::error::{SetupFault, unless_fault};
use super::helper::{Generator, Start};
use super::round::Round;
use super::runner::{Bytes, FailingInput, StressRunner};
use super::schedule::Schedule;
use crate::cancel::Cancel;
use crate::engine::in_order;
use crate::error::{ErrorKind, Result};
use crate::model::Verdict;
use crate::spec::Spec;
use crate::sync::lock;
use crate::text::count;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A size is too large if the generator and the reference need this much more than twice the least
/// time that they have needed.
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
    /// Of those on which the reference was not left out.
    pub largest_compared_size: u64,
    /// The first seed that was not used.
    pub next_seed: u64,
    pub warnings: Vec<String>,
    pub outcome: SearchOutcome,
}

/// What the generator or the reference has proved unable to do. Each has the warning that says so.
#[derive(Default)]
struct Restrictions {
    /// Rounds above this size are left out, not resized, so that the others keep their inputs.
    size_cap: Option<(u64, String)>,
    no_probes: Option<String>,
    /// The reference is left out where a description's values are large.
    only_small_values: Option<String>,
    /// It is left out altogether, since it cannot take the fixed size.
    no_reference: Option<String>,
}

/// Decides how each round is played. Results come in order, but several rounds are under way at once.
struct Planner<'a, 'session> {
    runner: &'a StressRunner<'session>,
    schedule: &'a Schedule,
    capacity: ReferenceCapacity,
    restrictions: Mutex<Restrictions>,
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
        largest_compared_size: 0,
        next_seed: schedule.first_seed,
        warnings: Vec::new(),
        outcome: SearchOutcome::NothingFound,
    };
    let planner = Planner {
        runner,
        schedule,
        capacity: ReferenceCapacity::new(schedule),
        restrictions: Mutex::default(),
    };
    let mut first_input = None;
    let mut inputs_vary = false;
    let mut least_time = Duration::MAX;
    let mut misguessed = 0_u64;
    let deliver = |_, round: Option<Round>| {
        // A restriction may have come while it ran.
        let Some(round) = round.filter(|round| !planner.leaves_out(round)) else {
            return Ok(ControlFlow::Continue(()));
        };
        search.elapsed = started.elapsed();
        search.next_seed = round.seed.wrapping_add(1);
        inputs_vary |= *first_input.get_or_insert(round.input.clone()) != round.input;
        misguessed += u64::from(round.is_misguessed);
        if round.uses_reference && round.failure.is_none() {
            least_time = least_time.min(round.helper_time);
        }
        let is_excused = planner.restrict_after(&round, least_time)? && round.failure.is_some();
        if !is_excused {
            search.tried += 1;
            search.largest_size = search.largest_size.max(round.size);
            if round.uses_reference {
                search.largest_compared_size = search.largest_compared_size.max(round.size);
            }
            if let Round { seed, size, input, failure: Some(failure), .. } = round {
                search.outcome =
                    SearchOutcome::Found(Box::new(Counterexample { seed, size, input, failure }));
                return Ok(ControlFlow::Break(()));
            }
        }
        progress(&search);
        let is_over = schedule.runs.is_some_and(|runs| search.tried >= runs)
            || schedule.budget.is_some_and(|budget| search.elapsed >= budget);
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let session = runner.session;
    let work = |index: usize, cancel: &Cancel| planner.play(index, cancel);
    match in_order(usize::MAX, session.host.config.job_count(), session.cancel, work, deliver) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            search.outcome = SearchOutcome::Interrupted
        }
        Err(error) => return Err(error),
    }

    let Restrictions { size_cap, no_probes, only_small_values, no_reference } =
        std::mem::take(&mut *lock(&planner.restrictions));
    let warnings =
        [size_cap.map(|(_, warning)| warning), no_probes, only_small_values, no_reference];
    search.warnings.extend(warnings.into_iter().flatten());
    if misguessed > 0 {
        let inputs = count(misguessed, "failing input");
        search.warnings.push(format!(
            "the validator refused {inputs}, so the guessed description allows too much"
        ));
    }
    if !inputs_vary && search.tried > 2 && !planner.is_described() {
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

impl Planner<'_, '_> {
    fn is_described(&self) -> bool {
        matches!(self.runner.generator(), Ok(Generator::Description(_)))
    }

    fn has_large_values(&self, round: &Round) -> bool {
        self.is_described() && !Spec::keeps_values_small(round.seed, round.size)
    }

    fn leaves_out(&self, round: &Round) -> bool {
        let restrictions = lock(&self.restrictions);
        if round.is_probe {
            return restrictions.no_probes.is_some();
        }
        restrictions.size_cap.as_ref().is_some_and(|(cap, _)| round.size > *cap)
    }

    fn is_reference_excused(&self, round: &Round) -> bool {
        let restrictions = lock(&self.restrictions);
        restrictions.no_reference.is_some()
            || (restrictions.only_small_values.is_some() && self.has_large_values(round))
    }

    /// `None` if the round is left out.
    fn play(&self, index: usize, cancel: &Cancel) -> Result<Option<Round>> {
        let Self { runner, schedule, .. } = *self;
        let mut round =
            Round::new(schedule.seed(index), schedule.size(index), schedule.is_probe(index), true);
        if self.leaves_out(&round) {
            return Ok(None);
        }
        // In this search the sizes have not yet risen so far, so the reference has not been seen to cope.
        let is_sudden = !schedule.is_size_fixed && round.size > schedule.ceiling(index as u64);
        if runner.programs.reference.is_some() {
            if self.is_reference_excused(&round) {
                round.uses_reference = false;
            } else if round.is_probe {
                // A wrong answer is better found on one of the tiny inputs that are still to come.
                round.uses_reference =
                    !schedule.is_early(index) && self.capacity.includes(round.size, runner)?;
            } else if is_sudden
                && round.size > Schedule::TINY
                && !self.capacity.includes(round.size, runner)?
            {
                return Ok(None);
            }
        }
        round.play(runner, cancel)?;
        if round.is_probe
            && round.uses_reference
            && round.fault().is_some()
            && runner.programs.reference.is_some()
        {
            self.capacity.exclude(round.size);
            round.uses_reference = false;
            round.play(runner, cancel)?;
        }
        Ok(Some(round))
    }

    /// Whether `round` was more than the generator or the reference was written for. Later rounds
    /// then ask less of them.
    fn restrict_after(&self, round: &Round, least_time: Duration) -> Result<bool> {
        let size = round.size;
        let is_wrong = matches!(&round.failure, Some(Ok(failure)) if failure.answer.is_some() && failure.result.verdict == Verdict::WrongAnswer);
        if is_wrong
            && size > Schedule::TINY
            && !self.schedule.is_size_fixed
            && let Some(cap) = self.capacity.exceeded_by(round, self.runner)?
        {
            let warning = format!(
                "kept to sizes up to {cap}: the reference is slow there, yet differs at once at size {size}, so it seems to be past its limits"
            );
            lock(&self.restrictions).size_cap = Some((cap, warning));
            return Ok(true);
        }
        let is_slow =
            round.helper_time > least_time.saturating_mul(2).saturating_add(SLOW_HELPER_MARGIN);
        let reason = match round.fault() {
            Some(fault) if fault.may_be_due_to_size || round.is_probe => {
                fault.message.lines().next().unwrap_or_default()
            }
            None if is_slow
                && round.failure.is_none()
                && !round.is_probe
                && !self.schedule.is_size_fixed =>
            {
                "the generator or the reference is slow"
            }
            _ => return Ok(false),
        };
        let is_references = round.fault().is_none_or(|fault| fault.is_references);
        if round.is_probe {
            lock(&self.restrictions).no_probes =
                Some(format!("the largest size, {size}, is left out, since {reason}"));
        } else if is_references && size <= Schedule::TINY && self.has_large_values(round) {
            let warning = format!(
                "answers are compared only where the values are small, since on large ones {reason}"
            );
            lock(&self.restrictions).only_small_values = Some(warning);
        } else if is_references && size > Schedule::TINY && self.schedule.is_size_fixed {
            let warning =
                format!("only time, memory and crashes are judged, since at size {size} {reason}");
            lock(&self.restrictions).no_reference = Some(warning);
        } else if size > Schedule::TINY
            && !self.schedule.is_size_fixed
            && (round.failure.is_none() || self.depends_on_size(round)?)
        {
            let cap = Schedule::TINY.max(size * 2 / 3);
            lock(&self.restrictions).size_cap =
                Some((cap, format!("kept to sizes up to {cap}, since at size {size} {reason}")));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Whether the generator makes another input when it is asked for the smallest size.
    fn depends_on_size(&self, round: &Round) -> Result<bool> {
        let smallest = unless_fault(self.runner.generate(
            round.seed,
            1,
            Start::Ordinary,
            self.runner.session.cancel,
        ))?;
        Ok(smallest.is_some_and(|smallest| Some(smallest.output) != round.input))
    }
}
