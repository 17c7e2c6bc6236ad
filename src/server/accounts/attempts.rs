//! Limits how fast passwords and join codes can be guessed.

use crate::contest::clock::MINUTE;
use crate::server::refusal::{Outcome, Refusal};
use crate::sync::lock;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

const WINDOW_MS: i64 = 5 * MINUTE;

/// What failures are counted against.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Counter {
    /// The tight limit. A rival on another machine cannot use it to lock a team out.
    Pair(IpAddr, String),
    Username(String),
    /// A whole class may share one address.
    Address(IpAddr),
}

impl Counter {
    fn all_for(address: IpAddr, subject: &str) -> [Self; 3] {
        [
            Self::Pair(address, subject.into()),
            Self::Username(subject.into()),
            Self::Address(address),
        ]
    }

    fn limit(&self) -> usize {
        match self {
            Self::Pair(_, subject) if subject == JOIN_CODES => 100,
            Self::Username(subject) if subject == JOIN_CODES => 1000,
            Self::Pair(..) => 10,
            Self::Username(_) => 100,
            Self::Address(_) => 200,
        }
    }
}

/// The subject of all guesses at join codes. No username has a colon.
pub const JOIN_CODES: &str = ":join";

/// The moments of recent failures.
#[derive(Default)]
pub struct Attempts(Mutex<HashMap<Counter, Vec<i64>>>);

impl Attempts {
    /// A refusal here comes before the secret is looked at, so it tells nothing of it.
    pub fn admit(&self, address: IpAddr, subject: &str, now: i64) -> Outcome<()> {
        let failures = lock(&self.0);
        for counter in Counter::all_for(address, subject) {
            let moments = failures.get(&counter).map_or(&[][..], Vec::as_slice);
            let decisive = moments.len().checked_sub(counter.limit()).map(|at| moments[at]);
            if let Some(moment) = decisive.filter(|moment| moment + WINDOW_MS > now) {
                return Err(Refusal::too_often(
                    "there were too many failed attempts",
                    moment + WINDOW_MS - now,
                ));
            }
        }
        Ok(())
    }

    pub fn note_failure(&self, address: IpAddr, subject: &str, now: i64) {
        let mut failures = lock(&self.0);
        failures.retain(|_, moments| {
            moments.retain(|moment| moment + WINDOW_MS > now);
            !moments.is_empty()
        });
        for counter in Counter::all_for(address, subject) {
            failures.entry(counter).or_default().push(now);
        }
    }

    /// For an account that has been given a new password.
    pub fn forget(&self, subject: &str) {
        lock(&self.0).retain(|counter, _| match counter {
            Counter::Pair(_, name) | Counter::Username(name) => name != subject,
            Counter::Address(_) => true,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guessing_stops_the_guesser_for_a_while_and_nobody_else() {
        let attempts = Attempts::default();
        let [rival, team] = ["10.0.0.1", "10.0.0.2"].map(|text| text.parse().unwrap());
        for moment in 0..10 {
            assert!(attempts.admit(rival, "ann", moment).is_ok());
            attempts.note_failure(rival, "ann", moment);
        }
        assert_eq!(attempts.admit(rival, "ann", 1000).unwrap_err().retry_after_seconds, Some(299));
        assert!(attempts.admit(team, "ann", 1000).is_ok());
        assert!(attempts.admit(rival, "bob", 1000).is_ok());
        assert!(attempts.admit(rival, "ann", WINDOW_MS).is_ok());
    }
}
