//! Shrinks a failure by running the shrinker's candidates.

use super::rig::{Failure, Rig};
use super::schedule::Schedule;
use super::shrink::{Candidates, Oracle, shrink};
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

pub const LARGEST_INPUT: usize = 32 << 20;
const EXAMPLES: usize = 48;
const LARGEST_EXAMPLE_SIZE: u64 = 12;
/// Examples are gathered until they hold this many bytes.
const EXAMPLE_BYTES: usize = 1 << 20;
/// An input that only just runs out of time would not fail again, so it must overrun by this factor.
const TIME_MARGIN: f64 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Nothing more could be taken away.
    Finished,
    OutOfTime,
    Interrupted,
    TooLarge,
    /// It was not asked for.
    Skipped,
}

pub struct Reduction {
    pub original: Failure,
    pub best: Failure,
    /// The candidates that were run.
    pub tried: u64,
    pub ending: Ending,
}

impl Reduction {
    pub fn none(failure: Failure, ending: Ending) -> Self {
        Self { original: failure.clone(), best: failure, tried: 0, ending }
    }

    pub fn is_smaller(&self) -> bool {
        self.best.input != self.original.input
    }
}

/// Valid inputs to learn the format from: generated ones, and the problem's own if `uses_cases`.
/// They do not depend on how far a search had got.
fn examples_for(
    rig: &Rig,
    schedule: &Schedule,
    uses_cases: bool,
    deadline: Instant,
) -> Result<Vec<Vec<u8>>> {
    let (session, mut examples, mut bytes) = (rig.session, Vec::new(), 0);
    for case in session.problem.cases.iter().filter(|_| uses_cases) {
        let size = case.input.path().and_then(|path| path.metadata().ok()).map(|file| file.len());
        let fits = size.is_none_or(|size| bytes + size as usize <= EXAMPLE_BYTES);
        if let Some(input) =
            (fits && examples.len() < EXAMPLES).then(|| rig.read(&case.input).ok()).flatten()
        {
            bytes += input.len();
            examples.push(input.to_vec());
        }
    }
    let work = |index: usize, cancel: &Cancel| {
        // The larger come first, in case there is time for only a few.
        let size = LARGEST_EXAMPLE_SIZE - (index as u64 * 5 + 6) % LARGEST_EXAMPLE_SIZE;
        match rig.generate(schedule.seed(index), size.min(schedule.largest_size), cancel) {
            Ok(made) => Ok(Some(made.output)),
            Err(trouble) => trouble.into_fault().map(|_| None),
        }
    };
    let deliver = |index: usize, input: Option<super::rig::Bytes>| {
        bytes += input.as_ref().map_or(0, |input| input.len());
        examples
            .extend(input.map(|input| input.to_vec()).filter(|input| !examples.contains(input)));
        let is_enough = (bytes > EXAMPLE_BYTES && index > 0) || Instant::now() > deadline;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let count = if rig.cast.generator.is_some() { EXAMPLES } else { 0 };
    in_order(count, session.host.config.job_count(), session.cancel, work, deliver)?;
    Ok(examples)
}

/// Ctrl-C and the end of `budget` both leave the best input so far. `progress` is told of each better one.
pub fn reduce(
    rig: &Rig,
    failure: Failure,
    schedule: &Schedule,
    uses_cases: bool,
    budget: Duration,
    progress: &mut dyn FnMut(&Reduction),
) -> Result<Reduction> {
    if failure.input.len() > LARGEST_INPUT {
        return Ok(Reduction::none(failure, Ending::TooLarge));
    }
    let (started, input) = (Instant::now(), failure.input.clone());
    let mut evaluator = rig.evaluator.clone();
    if failure.result.verdict == Verdict::TimeLimit {
        evaluator.settings.time_limit =
            Some(evaluator.settings.limits().cpu.as_secs_f64() * TIME_MARGIN);
    }
    let mut runner = Runner {
        rig,
        evaluator,
        reduction: Reduction::none(failure, Ending::Finished),
        deadline: started + budget,
        passing: Mutex::default(),
        hasher: RandomState::new(),
        progress,
    };
    (runner.progress)(&runner.reduction);
    let shrunk = examples_for(rig, schedule, uses_cases, started + budget / 3)
        .and_then(|examples| shrink(&input, &examples, rig.is_validated(), &mut runner));
    let mut reduction = runner.reduction;
    match shrunk {
        Err(_) if reduction.ending == Ending::OutOfTime => {}
        Err(error) if error.kind() == ErrorKind::Interrupted => {
            reduction.ending = Ending::Interrupted
        }
        shrunk => shrunk?,
    }
    Ok(reduction)
}

struct Runner<'a> {
    rig: &'a Rig<'a>,
    evaluator: Evaluator<'a>,
    reduction: Reduction,
    deadline: Instant,
    /// Hashes of the candidates that did not fail in the same way.
    passing: Mutex<HashSet<u64>>,
    hasher: RandomState,
    progress: &'a mut dyn FnMut(&Reduction),
}

impl Oracle for Runner<'_> {
    fn first_failing(&mut self, count: usize, candidates: &Candidates) -> Result<Option<usize>> {
        let Self { rig, evaluator, reduction, deadline, passing, hasher, progress } = self;
        let (original, passing, mut found) = (reduction.original.clone(), &*passing, None);
        let work = |index: usize, cancel: &Cancel| {
            let Some(input) = candidates(index) else { return Ok(None) };
            let hash = hasher.hash_one(&input);
            if lock(passing).contains(&hash) {
                return Ok(None);
            }
            let failure = rig.examine_under(evaluator, &input.into(), cancel);
            let failure = failure.or_else(|trouble| trouble.into_fault().map(|_| None))?;
            Ok(Some((hash, failure.filter(|failure| failure.is_like(&original)))))
        };
        // Only results that are delivered are remembered, so the number of jobs changes nothing.
        let deliver = |index: usize, ran: Option<(u64, Option<Failure>)>| {
            match ran {
                Some((_, Some(failure))) => {
                    (reduction.best, found) = (failure, Some(index));
                    reduction.tried += 1;
                    progress(reduction);
                }
                Some((hash, None)) => reduction.tried += u64::from(lock(passing).insert(hash)),
                None => {}
            }
            if Instant::now() >= *deadline {
                reduction.ending = Ending::OutOfTime;
                return Err(Error::interrupted());
            }
            Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        in_order(count, rig.session.host.config.job_count(), rig.session.cancel, work, deliver)?;
        Ok(found)
    }
}
