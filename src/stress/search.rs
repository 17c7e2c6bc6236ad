//! Runs rounds of generator, reference and solution until one fails.

use super::rig::{Bytes, Checked, Failure, Fault, Rig};
use super::schedule::{Schedule, TINY};
use crate::cancel::Cancel;
use crate::engine::in_order;
use crate::error::{ErrorKind, Result};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A size is too large if the generator and the reference need this much more time than at first.
const SLOW: Duration = Duration::from_millis(500);

/// Why the search ended.
pub enum Stop {
    Finished,
    Interrupted,
    Found(Box<Find>),
}

pub struct Find {
    pub seed: u64,
    pub size: u64,
    /// A fault comes with the input, if one was made.
    pub outcome: std::result::Result<Failure, (Fault, Option<Bytes>)>,
}

pub struct Search {
    pub tried: u64,
    pub elapsed: Duration,
    /// Of the inputs that were tried.
    pub largest_size: u64,
    /// The first seed that was not used.
    pub next_seed: u64,
    pub warnings: Vec<String>,
    pub stop: Stop,
}

struct Round {
    input: Option<Bytes>,
    helper_time: Duration,
    outcome: std::result::Result<Option<Failure>, Fault>,
}

/// `progress` is told of each input that passes.
pub fn search(rig: &Rig, schedule: &Schedule, progress: &mut dyn FnMut(&Search)) -> Result<Search> {
    let mut search = Search {
        tried: 0,
        elapsed: Duration::ZERO,
        largest_size: 0,
        next_seed: schedule.first_seed,
        warnings: Vec::new(),
        stop: Stop::Finished,
    };
    // Rounds above the cap are left out, not resized, so that the others keep their inputs.
    let cap = AtomicU64::new(u64::MAX);
    let is_capped = |round| schedule.size(round) > cap.load(Ordering::Relaxed);
    let work = |round: usize, cancel: &Cancel| {
        let (seed, size) = (schedule.seed(round), schedule.size(round));
        (!is_capped(round)).then(|| play(rig, seed, size, cancel)).transpose()
    };
    let (started, mut first, mut varies, mut capped_by) = (Instant::now(), None, false, None);
    let deliver = |round: usize, played: Option<Round>| {
        let Some(played) = played.filter(|_| !is_capped(round)) else {
            return Ok(ControlFlow::Continue(()));
        };
        let (seed, size) = (schedule.seed(round), schedule.size(round));
        (search.elapsed, search.next_seed) = (started.elapsed(), seed.wrapping_add(1));
        let (first_input, first_time) =
            first.get_or_insert((played.input.clone(), played.helper_time));
        varies |= *first_input != played.input;
        let excuse = match &played.outcome {
            _ if size <= TINY => None,
            Ok(None) if played.helper_time > *first_time * 2 + SLOW => {
                Some("the generator or the reference is slow".to_owned())
            }
            Err(fault) if fault.may_be_size && heeds_size(rig, seed, &played.input)? => {
                fault.message.lines().next().map(String::from)
            }
            _ => None,
        };
        let is_excused = excuse.is_some();
        if let Some(excuse) = excuse {
            let lowered = TINY.max(size * 2 / 3);
            cap.store(lowered, Ordering::Relaxed);
            capped_by =
                Some(format!("kept to sizes up to {lowered}, since at size {size} {excuse}"));
        }
        if played.outcome.is_ok() || !is_excused {
            (search.tried, search.largest_size) = (search.tried + 1, search.largest_size.max(size));
            if let Some(outcome) = played.outcome.transpose() {
                let outcome = outcome.map_err(|fault| (fault, played.input));
                search.stop = Stop::Found(Box::new(Find { seed, size, outcome }));
                return Ok(ControlFlow::Break(()));
            }
        }
        progress(&search);
        let is_over = schedule.runs.is_some_and(|runs| search.tried >= runs)
            || schedule.budget.is_some_and(|budget| search.elapsed >= budget);
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let session = rig.session;
    match in_order(usize::MAX, session.host.config.job_count(), session.cancel, work, deliver) {
        Err(error) if error.kind() == ErrorKind::Interrupted => search.stop = Stop::Interrupted,
        ended => ended?,
    }
    search.warnings.extend(capped_by);
    if !varies && search.tried > 2 {
        let warning = "the generator printed the same input each time; it should seed itself with its first argument";
        search.warnings.push(warning.into());
    }
    if let Stop::Found(find) = &search.stop
        && let Ok(failure) = &find.outcome
    {
        rig.prove_toolchain(failure)?;
    }
    Ok(search)
}

fn play(rig: &Rig, seed: u64, size: u64, cancel: &Cancel) -> Result<Round> {
    let (mut input, mut helper_time) = (None, Duration::ZERO);
    let mut steps = || -> Checked<Option<Failure>> {
        let made = rig.generate(seed, size, cancel)?;
        let input = &*input.insert(made.output);
        let outcome = rig.answer(input, cancel).and_then(|answer| {
            helper_time = made.cpu + answer.cpu;
            rig.challenge(&rig.evaluator, input, answer.output, cancel)
        });
        // An input that passes is not validated, which spares a process in each round.
        if !matches!(outcome, Ok(None)) {
            rig.validate(input, cancel)?;
        }
        rig.confirm(outcome?, cancel)
    };
    let outcome = match steps() {
        Ok(failure) => Ok(failure),
        Err(trouble) => Err(trouble.into_fault()?),
    };
    Ok(Round { input, helper_time, outcome })
}

/// Whether the generator, asked for the smallest size, makes something other than `input`.
fn heeds_size(rig: &Rig, seed: u64, input: &Option<Bytes>) -> Result<bool> {
    match rig.generate(seed, 1, rig.session.cancel) {
        Ok(smallest) => Ok(Some(smallest.output) != *input),
        Err(trouble) => trouble.into_fault().map(|_| false),
    }
}
