//! Finds where a problem's cases are weak: wrong solutions that they let through, cases that add
//! nothing, and a time limit that does not sit between the fast solutions and the slow ones.

mod coverage;
mod search;
mod time_limit;

pub use coverage::Coverage;
pub use search::{Attack, NewCase};
pub use time_limit::TimeAdvice;

use super::Verification;
use crate::contest::refuse_during_contest;
use crate::engine::{Session, TestOptions};
use crate::error::Result;
use crate::model::{Event, Program, Verdict};
use serde::Serialize;
use std::time::Duration;

pub struct Options {
    /// Further solutions that the user suspects.
    pub suspects: Vec<Program>,
    /// For the search against each solution, and again for shrinking.
    pub budget: Duration,
    /// Whether to add what is found to the problem's cases.
    pub saves: bool,
}

#[derive(Serialize)]
pub struct Strengthening {
    pub attacks: Vec<Attack>,
    /// `None` if no case rejects any solution.
    pub coverage: Option<Coverage>,
    pub time_limit: Option<TimeAdvice>,
}

pub fn strengthen(
    session: &Session,
    verification: &Verification,
    options: &Options,
    emit: &mut dyn FnMut(Event),
) -> Result<Strengthening> {
    refuse_during_contest(session.host, session.problem, "test data")?;
    let mut attacks = Vec::new();
    let runs = || session.problem.submissions.iter().zip(&verification.runs);
    for (solution, verified) in runs() {
        let expected = &solution.expected;
        if verified.run.verdict == Verdict::Accepted && !expected.requires(Verdict::Accepted) {
            let is_slow = expected
                .required
                .iter()
                .all(|verdict| matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit));
            attacks.push(search::attack(
                session,
                &solution.name,
                &solution.program,
                is_slow,
                options,
                emit,
            )?);
        }
    }
    for suspect in &options.suspects {
        let name = suspect.label();
        emit(Event::Working(format!("running {name}")));
        let run = session.test(
            suspect,
            &TestOptions { fail_fast: true, ..TestOptions::default() },
            &mut |_| {},
        )?;
        attacks.push(match run.first_failure() {
            Some(case) => Attack::without_case(
                name,
                0,
                format!("{} rejects it already, with {}", case.name, case.verdict),
            ),
            None if run.verdict.is_failure() => Attack::without_case(
                name,
                0,
                format!("it gets {}: {}", run.verdict, run.message.unwrap_or_default()),
            ),
            None => search::attack(session, &name, suspect, false, options, emit)?,
        });
    }
    let runs: Vec<_> =
        runs().map(|(solution, verified)| (&solution.expected, &verified.run)).collect();
    Ok(Strengthening {
        attacks,
        coverage: coverage::of(session.problem, runs.iter().map(|(_, run)| *run)),
        time_limit: time_limit::advise(session, &runs),
    })
}
