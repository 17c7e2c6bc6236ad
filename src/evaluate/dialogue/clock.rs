//! Decides whose time each silence in a dialogue is, and when one side has had too much.
//!
//! Only silences in which neither side computes or waits for a core are counted. So a busy machine,
//! a stopped judge and a slow interactor cost the solution nothing.

use crate::exec::{Activity, Silence};
use crate::model::{Limits, Speaker};
use std::time::Duration;

const SHORTEST_DEADLOCK: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timeout {
    SolutionSlept,
    SolutionDidNotEnd,
    InteractorSlept,
    InteractorDidNotEnd,
    /// Each side waits for the other.
    Deadlock,
}

pub struct Clock {
    solution_limits: Limits,
    interactor_limits: Limits,
    solution_idle: Duration,
    interactor_idle: Duration,
    /// Silence in which neither side was seen to sleep. It belongs to whoever speaks next.
    unassigned: Duration,
    /// How long it is since either side spoke or computed.
    pub stalled: Duration,
}

impl Clock {
    pub fn new(solution_limits: Limits, interactor_limits: Limits) -> Self {
        Self {
            solution_limits,
            interactor_limits,
            solution_idle: Duration::ZERO,
            interactor_idle: Duration::ZERO,
            unassigned: Duration::ZERO,
            stalled: Duration::ZERO,
        }
    }

    pub fn hear(&mut self, speaker: Speaker) {
        let silence = std::mem::take(&mut self.unassigned);
        match speaker {
            Speaker::Solution => self.solution_idle += silence,
            Speaker::Interactor => self.interactor_idle += silence,
        }
        self.stalled = Duration::ZERO;
    }

    pub fn observe(&mut self, silence: Silence) -> Option<Timeout> {
        use Activity::{Reading, Running, Sleeping};
        let Silence { length, solution, interactor } = silence;
        if solution == Some(Running) || interactor == Some(Running) {
            self.stalled = Duration::ZERO;
            return None;
        }
        self.stalled += length;
        match (solution, interactor) {
            (Some(Sleeping), _) | (_, None) => self.solution_idle += length,
            (None, _) | (_, Some(Sleeping)) => self.interactor_idle += length,
            _ => self.unassigned += length,
        }
        if self.solution_idle > self.solution_limits.wall() {
            let is_alone = interactor.is_none();
            return Some(if is_alone {
                Timeout::SolutionDidNotEnd
            } else {
                Timeout::SolutionSlept
            });
        }
        if self.interactor_idle > self.interactor_limits.wall() {
            let is_alone = solution.is_none();
            return Some(if is_alone {
                Timeout::InteractorDidNotEnd
            } else {
                Timeout::InteractorSlept
            });
        }
        // A side that is blocked for no visible reason may yet speak, and gets its whole allowance.
        let longest_wait = match (solution?, interactor?) {
            (Reading, Reading) => self.solution_limits.cpu.max(SHORTEST_DEADLOCK),
            (_, Reading) => self.solution_limits.wall(),
            _ => self.interactor_limits.wall(),
        };
        (self.unassigned > longest_wait).then_some(Timeout::Deadlock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Activity::{Blocked, Reading, Running, Sleeping};

    /// The solution may idle for 3 s, and the interactor for 11 s.
    fn clock() -> Clock {
        Clock::new(Limits::new(1, 64, 1), Limits::new(5, 64, 1))
    }

    fn second(solution: Option<Activity>, interactor: Option<Activity>) -> Silence {
        Silence { length: Duration::from_secs(1), solution, interactor }
    }

    /// The first timeout in a minute of such silence, and the second in which it comes.
    fn first_timeout(silence: Silence) -> Option<(u32, Timeout)> {
        let mut clock = clock();
        (1..=60).find_map(|seconds| Some((seconds, clock.observe(silence)?)))
    }

    #[test]
    fn waiting_for_a_side_that_computes_or_wants_a_core_is_free() {
        assert_eq!(first_timeout(second(Some(Reading), Some(Running))), None);
        assert_eq!(first_timeout(second(Some(Running), Some(Reading))), None);
    }

    #[test]
    fn each_side_sleeps_on_its_own_allowance() {
        let cases = [
            (Some(Sleeping), Some(Reading), 4, Timeout::SolutionSlept),
            (Some(Reading), Some(Sleeping), 12, Timeout::InteractorSlept),
            (Some(Blocked), None, 4, Timeout::SolutionDidNotEnd),
            (None, Some(Blocked), 12, Timeout::InteractorDidNotEnd),
            (Some(Reading), Some(Reading), 2, Timeout::Deadlock),
            (Some(Blocked), Some(Reading), 4, Timeout::Deadlock),
            (Some(Reading), Some(Blocked), 12, Timeout::Deadlock),
        ];
        for (solution, interactor, seconds, timeout) in cases {
            assert_eq!(first_timeout(second(solution, interactor)), Some((seconds, timeout)));
        }
    }

    #[test]
    fn a_silence_that_cannot_be_told_belongs_to_whoever_ends_it() {
        let timeout_when_ended_by = |speaker| {
            let mut clock = clock();
            (0..8).find_map(|_| {
                let timeout = clock.observe(second(Some(Blocked), Some(Blocked)));
                clock.hear(speaker);
                timeout
            })
        };
        assert_eq!(timeout_when_ended_by(Speaker::Solution), Some(Timeout::SolutionSlept));
        assert_eq!(timeout_when_ended_by(Speaker::Interactor), None);
    }
}
