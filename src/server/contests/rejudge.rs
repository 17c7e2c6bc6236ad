//! Judges submissions again, beside their present verdicts. Nothing counts until it is applied.

use super::unfinalised;
use crate::server::judging::queue;
use crate::server::records::{
    Judging, JudgingState, Rejudge, RejudgeState, ServedProblem, Standing, Submission,
};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::store::{Transaction, values};
use std::collections::HashMap;

pub enum Scope {
    Contest,
    JudgeErrors,
    Problem(i64),
    Submission(i64),
    /// The problem's submissions, on a package that takes its place when this is applied.
    Replacement {
        problem: i64,
        package: i64,
    },
}

pub fn begin(transaction: &mut Transaction, contest: i64, scope: Scope) -> Outcome<Rejudge> {
    unfinalised(transaction, contest)?;
    let problems: Vec<ServedProblem> = transaction.select("contest = $1", &values![contest])?;
    let mut packages: HashMap<i64, i64> =
        problems.iter().map(|one| (one.id, one.package)).collect();
    let label = |id: i64| problems.iter().find(|one| one.id == id).map_or("", |one| &one.label);
    let mut rejudge = Rejudge { contest, ..Rejudge::default() };
    let mut submissions: Vec<Submission> =
        transaction.select("contest = $1 ORDER BY id", &values![contest])?;
    match scope {
        Scope::Contest => rejudge.subject = "all submissions".into(),
        Scope::JudgeErrors => {
            rejudge.subject = "the judge errors".into();
            let failed: Vec<Judging> =
                transaction.select("standing = 'current' AND verdict = 'JE'", &[])?;
            submissions.retain(|one| failed.iter().any(|judging| judging.submission == one.id));
        }
        Scope::Problem(problem) => {
            rejudge.subject = format!("problem {}", label(problem));
            submissions.retain(|one| one.problem == problem);
        }
        Scope::Submission(id) => {
            rejudge.subject = format!("submission {id}");
            submissions.retain(|one| one.id == id);
        }
        Scope::Replacement { problem, package } => {
            rejudge.subject = format!("a new version of problem {}", label(problem));
            rejudge.problem = Some(problem);
            rejudge.replacement = Some(package);
            packages.insert(problem, package);
            submissions.retain(|one| one.problem == problem);
        }
    }
    if submissions.is_empty() && rejudge.replacement.is_none() {
        return Err(Refusal::conflict("there is nothing to rejudge"));
    }
    refuse_overlap(transaction, &rejudge, &submissions)?;
    let rejudge = transaction.insert(rejudge)?;
    for submission in &submissions {
        queue::add(transaction, submission, packages[&submission.problem], Some(rejudge.id))?;
    }
    if submissions.is_empty() {
        return settle(transaction, rejudge.id, RejudgeState::Applied);
    }
    Ok(rejudge)
}

/// Two open rejudges of one submission could be applied in either order, with different results.
fn refuse_overlap(
    transaction: &mut Transaction,
    rejudge: &Rejudge,
    submissions: &[Submission],
) -> Outcome<()> {
    let open: Vec<Rejudge> =
        transaction.select("contest = $1 AND state = 'open'", &values![rejudge.contest])?;
    for other in open {
        let theirs: Vec<Judging> = transaction.select("rejudge = $1", &values![other.id])?;
        let is_shared = |judging: &Judging| {
            submissions.binary_search_by_key(&judging.submission, |one| one.id).is_ok()
        };
        if theirs.iter().any(is_shared) {
            let subject = other.subject;
            return Err(Refusal::conflict(format!(
                "first apply or discard the rejudge of {subject}"
            )));
        }
    }
    Ok(())
}

/// Applies or discards it. What is applied before it is judged counts when its verdict comes.
pub fn settle(transaction: &mut Transaction, id: i64, state: RejudgeState) -> Outcome<Rejudge> {
    let mut rejudge: Rejudge = transaction.get(id)?;
    if rejudge.state != RejudgeState::Open {
        return Err(Refusal::conflict("this rejudge has been settled already"));
    }
    let is_applied = state == RejudgeState::Applied;
    if is_applied {
        unfinalised(transaction, rejudge.contest)?;
    }
    for mut judging in transaction.select::<Judging>("rejudge = $1", &values![id])? {
        if is_applied {
            make_current(transaction, &mut judging)?;
        } else if judging.is_waiting() {
            judging.state = JudgingState::Cancelled;
        }
        transaction.update(&mut judging)?;
    }
    if let (true, Some(problem), Some(package)) = (is_applied, rejudge.problem, rejudge.replacement)
    {
        let mut problem: ServedProblem = transaction.get(problem)?;
        problem.package = package;
        transaction.update(&mut problem)?;
    }
    rejudge.state = state;
    transaction.update(&mut rejudge)?;
    Ok(rejudge)
}

fn make_current(transaction: &mut Transaction, judging: &mut Judging) -> Outcome<()> {
    let condition = "submission = $1 AND standing = 'current'";
    for mut former in transaction.select::<Judging>(condition, &values![judging.submission])? {
        former.standing = Standing::Replaced;
        if former.is_waiting() {
            former.state = JudgingState::Cancelled;
        }
        // Its team now waits for the new verdict, so that takes the old one's place in the queue.
        judging.due_ms = judging.due_ms.min(former.due_ms);
        transaction.update(&mut former)?;
    }
    judging.standing = Standing::Current;
    Ok(())
}
