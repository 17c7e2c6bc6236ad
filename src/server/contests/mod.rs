//! What happens in a contest. Each action is one transaction, which checks all that it depends on.

pub mod board;
pub mod control;
pub mod exports;
pub mod gradebook;
pub mod messages;
pub mod rejudge;
pub mod schedule;
pub mod setup;
pub mod submit;

use super::records::{Contest, Entrant};
use super::refusal::{Outcome, Refusal};
use super::store::{Transaction, values};
use crate::error::Result;

/// Puts a team on the scoreboard, unless it is there.
pub fn enter(transaction: &mut Transaction, contest: i64, account: i64) -> Result<()> {
    let known: Option<Entrant> =
        transaction.find("contest = $1 AND account = $2", &values![contest, account])?;
    if known.is_none() {
        transaction.insert(Entrant { contest, account, ..Entrant::default() })?;
    }
    Ok(())
}

/// The contest, for an action that may change its results.
fn unfinalised(transaction: &mut Transaction, contest: i64) -> Outcome<Contest> {
    let contest: Contest = transaction.get(contest)?;
    if contest.finalised_ms.is_some() {
        return Err(Refusal::conflict("the results are final; an admin must reopen them first"));
    }
    Ok(contest)
}
