//! The queue is the judgings that are not done. The database's transactions keep it right:
//! a judging is queued with its submission, and gets its verdict at most once.

use crate::contest::clock::{self, MINUTE};
use crate::error::{Error, Result};
use crate::remote::Report;
use crate::remote::terms::FILES;
use crate::report::json;
use crate::server::records::{Judging, JudgingState, Standing, Submission};
use crate::server::store::{Column, Store, Transaction, take, values};

/// Each of a team's waiting submissions is due this long after the one before. So a flood stretches
/// out behind everyone else's, and still has its turn.
const SPACING_MS: i64 = MINUTE;
/// A rejudge waits for everything that a contestant is waiting for.
const REJUDGE_DELAY_MS: i64 = 10_000 * MINUTE;
/// A worker that has given no sign of life for so long is taken for dead.
const SILENCE_MS: i64 = 8_000;
/// A submission that has outlived so many workers may be what kills them.
const MAX_ATTEMPTS: i64 = 25;

/// One thread that judges one submission at a time.
#[derive(Debug, Clone)]
pub struct WorkerInfo {
    pub id: String,
    /// As in `lab-3, process 4711, 2 of 4`.
    pub name: String,
    pub languages: Vec<String>,
}

pub struct Waiting {
    pub count: i64,
    last_due_ms: Option<i64>,
}

pub fn waiting_of(transaction: &mut Transaction, account: i64) -> Result<Waiting> {
    let sql = "SELECT COUNT(*), MAX(due_ms) FROM judgings \
               WHERE state IN ('queued', 'running') AND account = $1 AND rejudge IS NULL";
    let row = &mut transaction.rows(sql, &values![account])?.into_iter().flatten();
    Ok(Waiting { count: take(row)?, last_due_ms: take(row)? })
}

pub fn add(
    transaction: &mut Transaction,
    submission: &Submission,
    package: i64,
    rejudge: Option<i64>,
) -> Result<()> {
    let mut judging = Judging {
        submission: submission.id,
        account: submission.account,
        language: submission.language.clone(),
        package,
        rejudge,
        due_ms: submission.arrived_ms,
        ..Judging::default()
    };
    if rejudge.is_some() {
        judging.standing = Standing::Proposed;
        judging.due_ms = clock::now() + REJUDGE_DELAY_MS;
    } else if let Some(last) = waiting_of(transaction, submission.account)?.last_due_ms {
        judging.due_ms = judging.due_ms.max(last + SPACING_MS);
    }
    transaction.insert(judging).map(drop)
}

pub fn live_workers(transaction: &mut Transaction) -> Result<Vec<WorkerInfo>> {
    let since = transaction.clock()? - SILENCE_MS;
    let sql = "SELECT id, name, languages FROM workers WHERE seen_ms > $1 ORDER BY name";
    let worker = |row: Vec<_>| {
        let row = &mut row.into_iter();
        Ok(WorkerInfo { id: take(row)?, name: take(row)?, languages: take(row)? })
    };
    transaction.rows(sql, &values![since])?.into_iter().map(worker).collect()
}

pub fn show_signs_of_life(store: &Store, workers: &[WorkerInfo]) -> Result<()> {
    store.write_aside(|transaction| {
        let now = transaction.clock()?;
        let sql = "INSERT INTO workers VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET seen_ms = $4";
        workers.iter().try_for_each(|one| transaction.execute(sql, &values![one.id, one.name, one.languages, now]))
    })
}

/// What they were judging can then be taken by others at once.
pub fn dismiss(store: &Store, workers: &[WorkerInfo]) -> Result<()> {
    store.write_aside(|transaction| {
        let sql = "DELETE FROM workers WHERE id = $1";
        workers.iter().try_for_each(|worker| transaction.execute(sql, &values![worker.id]))
    })
}

/// For a store that no other process can be using.
pub fn dismiss_all(store: &Store) -> Result<()> {
    store.write_aside(|transaction| transaction.execute("DELETE FROM workers", &[]))
}

/// The next judging for `worker`, now marked as its own.
pub fn claim(store: &Store, worker: &WorkerInfo) -> Result<Option<Judging>> {
    // An idle worker only reads.
    if store.read(|transaction| next_for(transaction, worker))?.is_none() {
        return Ok(None);
    }
    store.change(|transaction| claim_within(transaction, worker))
}

pub fn claim_within(transaction: &mut Transaction, worker: &WorkerInfo) -> Result<Option<Judging>> {
    while let Some(mut judging) = next_for(transaction, worker)? {
        judging.state = JudgingState::Running;
        judging.worker = Some(worker.id.clone());
        judging.attempts += 1;
        judging.started_ms = clock::now();
        transaction.update(&mut judging)?;
        if judging.attempts <= MAX_ATTEMPTS {
            return Ok(Some(judging));
        }
        let report =
            Report::Failure(format!("{MAX_ATTEMPTS} workers died while they were judging it"));
        finish(transaction, &judging, &report)?;
    }
    Ok(None)
}

fn next_for(transaction: &mut Transaction, worker: &WorkerInfo) -> Result<Option<Judging>> {
    let live = live_workers(transaction)?;
    let can_judge = |judging: &Judging| {
        judging.language == FILES || worker.languages.contains(&judging.language)
    };
    let running: Vec<Judging> = transaction.select("state = 'running' ORDER BY due_ms", &[])?;
    // Its own is one whose claim was committed just as the connection broke.
    let is_abandoned = |judging: &&Judging| {
        let owner = judging.worker.as_ref();
        owner == Some(&worker.id) || !live.iter().any(|one| Some(&one.id) == owner)
    };
    if let Some(judging) = running.iter().filter(is_abandoned).find(|judging| can_judge(judging)) {
        return Ok(Some(judging.clone()));
    }
    // No team has every worker, so someone else's submission never waits for a flood to be judged.
    let share = live.len().saturating_sub(1).max(1);
    let has_share =
        |account: &i64| running.iter().filter(|one| one.account == *account).count() >= share;
    let busy =
        running.iter().map(|judging| judging.account).find(has_share).filter(|_| live.len() > 1);
    let languages = worker.languages.iter().map(String::as_str).chain([FILES]);
    let mut parameters = vec![busy.unwrap_or(0).to_value()];
    parameters.extend(languages.map(|id| id.to_owned().to_value()));
    let places: Vec<String> = (2..=parameters.len()).map(|number| format!("${number}")).collect();
    let places = places.join(", ");
    let condition = format!(
        "state = 'queued' AND account <> $1 AND language IN ({places}) ORDER BY due_ms, id"
    );
    transaction.find(&condition, &parameters)
}

/// Records the verdict, unless another worker was first or the judging is no longer wanted.
pub fn finish(transaction: &mut Transaction, claimed: &Judging, report: &Report) -> Result<()> {
    let mut judging: Judging = transaction.get(claimed.id)?;
    if !judging.is_waiting() {
        return Ok(());
    }
    judging.state = JudgingState::Done;
    judging.worker = claimed.worker.clone();
    judging.started_ms = claimed.started_ms;
    judging.ended_ms = clock::now().max(claimed.started_ms);
    judging.verdict = Some(report.verdict());
    judging.score = report.score();
    judging.cases = report.case_summaries();
    transaction.update(&mut judging)?;
    transaction
        .execute("INSERT INTO reports VALUES ($1, $2)", &values![judging.id, json::compact(report)])
}

/// `None` until the judging is done.
pub fn load_report(store: &Store, judging: i64) -> Result<Option<Report>> {
    let sql = "SELECT report FROM reports WHERE judging = $1";
    let text: Option<String> =
        store.read(|transaction| transaction.value(sql, &values![judging]))?;
    let report = text.map(|text| serde_json::from_str(&text)).transpose();
    report.map_err(|error| {
        Error::new(format!("the report of judging {judging} cannot be read: {error}"))
    })
}
