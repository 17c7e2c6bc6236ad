//! A time limit from the gap between the accepted solutions and those that should be too slow.

use crate::engine::Session;
use crate::model::{Expectation, Run, Verdict};
use crate::verify::solutions::TimeMargins;
use serde::Serialize;

const MIN_ACCEPTED_MARGIN: f64 = 2.0;
/// A limit is a multiple of the first of these seconds that has one in the gap.
const STEPS: [f64; 3] = [1.0, 0.5, 0.1];

#[derive(Serialize)]
pub struct TimeAdvice {
    pub slowest_accepted: Timed,
    pub fastest_slow: Option<Timed>,
    /// In seconds. `None` if no limit leaves a margin on both sides.
    pub suggested: Option<f64>,
}

/// A solution on its slowest case.
#[derive(Serialize)]
pub struct Timed {
    pub solution: String,
    pub cpu_ms: f64,
    /// It would have run for longer.
    pub was_stopped: bool,
}

pub fn advise(session: &Session, runs: &[(&Expectation, &Run)]) -> Option<TimeAdvice> {
    let margins = TimeMargins::of(session);
    let cutoff_ms = session.settings.limits().cpu.as_secs_f64() * 1000.0 * margins.slow;
    let timed = |is_meant: fn(&Expectation) -> bool| {
        let meant = runs.iter().filter(move |(expected, _)| is_meant(expected));
        meant.filter_map(|(_, run)| {
            let ran = run.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
            let cpu_ms = ran.map(|case| case.cpu_ms).reduce(f64::max)?;
            Some(Timed { solution: run.solution.clone(), cpu_ms, was_stopped: cpu_ms >= cutoff_ms })
        })
    };
    let by_time = |a: &Timed, b: &Timed| a.cpu_ms.total_cmp(&b.cpu_ms);
    let slowest_accepted = timed(Expectation::is_correct).max_by(by_time)?;
    let fastest_slow = timed(|expected| expected.required == [Verdict::TimeLimit]).min_by(by_time);
    let accepted_margin = session.problem.timing.map_or(0.0, |timing| timing.accepted_margin);
    let lowest = slowest_accepted.cpu_ms / 1000.0 * accepted_margin.max(MIN_ACCEPTED_MARGIN);
    let highest = fastest_slow.as_ref().map(|slow| slow.cpu_ms / 1000.0 / margins.slow);
    Some(TimeAdvice { slowest_accepted, fastest_slow, suggested: round_limit(lowest, highest) })
}

/// The round number between these seconds that is nearest to their geometric mean.
fn round_limit(lowest: f64, highest: Option<f64>) -> Option<f64> {
    let middle = highest.map_or(lowest, |highest| (lowest * highest).sqrt());
    STEPS.into_iter().find_map(|step| {
        let first = (lowest / step).ceil().max(1.0);
        let last = highest.map_or(first, |highest| (highest / step).floor());
        if first > last {
            return None;
        }
        Some(((middle / step).round().clamp(first, last) * step * 10.0).round() / 10.0)
    })
}

#[cfg(test)]
mod tests {
    use super::round_limit;

    #[test]
    fn the_limit_is_round_and_in_the_middle_of_the_gap() {
        assert_eq!(round_limit(0.01, None), Some(1.0));
        assert_eq!(round_limit(2.2, None), Some(3.0));
        assert_eq!(round_limit(1.0, Some(16.0)), Some(4.0));
        assert_eq!(round_limit(1.2, Some(1.8)), Some(1.5));
        assert_eq!(round_limit(0.21, Some(0.35)), Some(0.3));
        assert_eq!(round_limit(1.0, Some(0.9)), None);
    }
}
