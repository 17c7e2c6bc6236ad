//! A contest's clock. *Moments* are on the wall; *elapsed* times leave out the pauses.

use serde::{Deserialize, Serialize};

/// This is a stored format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    /// `None` until the organiser starts it or sets a time.
    pub start_ms: Option<i64>,
    pub duration_ms: i64,
    /// The elapsed time from which results are hidden.
    pub freeze_at_ms: Option<i64>,
    pub pauses: Vec<Pause>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub from_ms: i64,
    /// `None` while it lasts.
    pub until_ms: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    Running,
    Paused,
    Ended,
}

impl Schedule {
    /// Negative before a start that has been set, and 0 if none has.
    pub fn elapsed(&self, moment: i64) -> i64 {
        let Some(start) = self.start_ms else { return 0 };
        let paused =
            |pause: &Pause| (pause.until_ms.unwrap_or(moment).min(moment) - pause.from_ms).max(0);
        moment - start - self.pauses.iter().map(paused).sum::<i64>()
    }

    /// When the clock reaches `elapsed`. `None` if that waits for the organiser.
    pub fn moment_of(&self, elapsed: i64) -> Option<i64> {
        let mut moment = self.start_ms? + elapsed;
        for pause in &self.pauses {
            if pause.from_ms < moment {
                moment += pause.until_ms? - pause.from_ms;
            }
        }
        Some(moment)
    }

    pub fn end_ms(&self) -> Option<i64> {
        self.moment_of(self.duration_ms)
    }

    pub fn has_started(&self, moment: i64) -> bool {
        self.start_ms.is_some_and(|start| start <= moment)
    }

    pub fn phase(&self, moment: i64) -> Phase {
        let covers =
            |pause: &Pause| (pause.from_ms..pause.until_ms.unwrap_or(i64::MAX)).contains(&moment);
        if !self.has_started(moment) {
            Phase::Waiting
        } else if self.elapsed(moment) >= self.duration_ms {
            Phase::Ended
        } else if self.pauses.iter().any(covers) {
            Phase::Paused
        } else {
            Phase::Running
        }
    }

    pub fn is_after_freeze(&self, elapsed: i64) -> bool {
        self.freeze_at_ms.is_some_and(|freeze| elapsed >= freeze)
    }

    /// Whether the freeze has begun. It may since have been lifted.
    pub fn has_frozen(&self, moment: i64) -> bool {
        self.has_started(moment) && self.is_after_freeze(self.elapsed(moment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_stops_the_clock_and_puts_off_the_freeze_and_the_end() {
        let pauses = vec![
            Pause { from_ms: 1010, until_ms: Some(1030) },
            Pause { from_ms: 1050, until_ms: None },
        ];
        let mut schedule =
            Schedule { start_ms: Some(1000), duration_ms: 100, freeze_at_ms: Some(80), pauses };
        let elapsed = [990, 1010, 1020, 1040, 9999].map(|moment| schedule.elapsed(moment));
        assert_eq!(elapsed, [-10, 10, 10, 20, 30]);
        let phases = [999, 1000, 1010, 1030, 9999].map(|moment| schedule.phase(moment));
        use Phase::{Ended, Paused, Running, Waiting};
        assert_eq!(phases, [Waiting, Running, Paused, Running, Paused]);
        assert_eq!((schedule.moment_of(20), schedule.end_ms()), (Some(1040), None));

        schedule.pauses[1].until_ms = Some(2050);
        assert_eq!(schedule.end_ms(), Some(2120));
        assert_eq!([2119, 2120].map(|moment| schedule.phase(moment)), [Running, Ended]);
        assert_eq!([2099, 2100].map(|moment| schedule.has_frozen(moment)), [false, true]);
    }
}
