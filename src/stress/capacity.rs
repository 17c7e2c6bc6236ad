//! Finds how large an input the reference can take, by trying ever larger ones until it turns slow.
//!
//! It is not simply tried on the size in question. That would cost a time-out, and a brute force
//! that is far beyond its limits may even answer at once, and wrongly: `1 << n` wraps round.

use super::error::unless_fault;
use super::helper::Start;
use super::round::Round;
use super::runner::StressRunner;
use super::schedule::Schedule;
use crate::error::Result;
use crate::sync::lock;
use std::sync::Mutex;
use std::time::Duration;

/// With this seed a description keeps its values small, so that only the size is tested.
const SEED: u64 = 1;
/// Once a step takes this much longer than the first, the next could take seconds.
const SLOW: Duration = Duration::from_millis(150);
/// Below this size the steps are short, since the time may double with each element.
const DOUBLING_FROM: u64 = 64;

pub struct ReferenceCapacity {
    /// No step goes beyond this.
    top: u64,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    reached: u64,
    first_time: Option<Duration>,
    is_final: bool,
    slow_step: Option<Step>,
}

/// One run of the reference.
#[derive(Clone, Copy)]
struct Step {
    bytes: usize,
    time: Duration,
}

impl ReferenceCapacity {
    pub fn new(schedule: &Schedule) -> Self {
        Self {
            top: schedule.largest_size.max(schedule.probe_size.unwrap_or(0)),
            progress: Mutex::default(),
        }
    }

    /// Climbs only as far as is needed to tell.
    pub fn includes(&self, size: u64, runner: &StressRunner) -> Result<bool> {
        let cancel = runner.session.cancel;
        let mut progress = lock(&self.progress);
        while progress.reached < size.min(self.top) && !progress.is_final {
            let next = match progress.reached {
                0 => Schedule::TINY,
                small @ ..DOUBLING_FROM => small + 2.max(small / 6),
                large => large.saturating_mul(2),
            };
            let next = next.min(self.top);
            let mut timed = None;
            if let Some(generated) =
                unless_fault(runner.generate(SEED, next, Start::Quick, cancel))?
            {
                let time = unless_fault(runner.time_reference(&generated.output, cancel))?;
                timed = time.map(|time| Step { bytes: generated.output.len(), time });
            }
            let Some(step) = timed else {
                progress.is_final = true;
                break;
            };
            progress.reached = next;
            if step.time > *progress.first_time.get_or_insert(step.time) + SLOW {
                progress.is_final = true;
                progress.slow_step = Some(step);
            }
        }
        Ok(size <= progress.reached)
    }

    /// The size up to which the reference can be believed, if it was far quicker on this round's input
    /// than on a shorter one.
    pub fn exceeded_by(&self, round: &Round, runner: &StressRunner) -> Result<Option<u64>> {
        if self.includes(round.size, runner)? {
            return Ok(None);
        }
        let progress = lock(&self.progress);
        let bytes = round.input.as_ref().map_or(0, |input| input.len());
        let is_too_quick = |slow: Step| bytes > slow.bytes && round.helper_time < slow.time / 4;
        Ok(progress.slow_step.is_some_and(is_too_quick).then_some(progress.reached))
    }

    /// The reference has failed at `size` after all.
    pub fn exclude(&self, size: u64) {
        let mut progress = lock(&self.progress);
        progress.reached = progress.reached.min(size / 2);
        progress.is_final = true;
    }
}
