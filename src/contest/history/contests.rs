//! Storing contests and their entries, which the schema calls attempts.

use super::{Code, History, RecordedSubmission, Writer, by_name, damaged, random_id};
use crate::contest::{self, Contest, ContestEntry, ContestProblem, Plan, Scoring};
use crate::contest::{ProblemId, clock};
use crate::error::{Error, Result};
use rusqlite::types::{FromSql, FromSqlResult, ValueRef};
use rusqlite::{Params, params};
use std::ops::Range;

impl FromSql for Scoring {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        by_name(value)
    }
}

impl History {
    /// The newest first.
    pub fn contests(&self) -> Result<Vec<Contest>> {
        self.contests_where("true ORDER BY id DESC", [])
    }

    pub fn running_contest(&self, now: i64) -> Result<Option<Contest>> {
        Ok(self.contests_where("end_ms > ? ORDER BY id DESC LIMIT 1", [now])?.pop())
    }

    /// The running contest, or else the newest.
    pub fn current_contest(&self, now: i64) -> Result<Option<Contest>> {
        Ok(self.contests_where("true ORDER BY end_ms > ? DESC, id DESC LIMIT 1", [now])?.pop())
    }

    /// By its number, or the newest of this name.
    pub fn contest_called(&self, name: &str) -> Result<Contest> {
        let condition = "id = ?1 OR name = ?1 ORDER BY id = ?1 DESC, id DESC LIMIT 1";
        self.contests_where(condition, [name])?.pop().ok_or_else(|| {
            Error::new(format!("no contest here is called {name}; `judge contest list` shows them"))
        })
    }

    fn contests_where(&self, condition: &str, values: impl Params) -> Result<Vec<Contest>> {
        let query = format!(
            "SELECT id, sitting, start_ms, end_ms, name, title, scoring, penalty, duration_ms
             FROM contests WHERE {condition}"
        );
        let mut contests = self.rows(&query, values, |row| {
            let (id, sitting, start_ms, end_ms, name, title, scoring, penalty, duration_ms) =
                row.try_into()?;
            let plan = Plan { name, title, scoring, penalty, duration_ms, problems: Vec::new() };
            Ok(Contest { id, sitting, start_ms, end_ms, plan })
        })?;
        for contest in &mut contests {
            let query = "SELECT name, place, reference FROM contest_problems
                         JOIN problems ON id = problem WHERE contest = ? ORDER BY position";
            contest.plan.problems = self.rows(query, [contest.id], |row| {
                let (name, place, reference) = row.try_into()?;
                Ok(ContestProblem { id: ProblemId { name, place }, reference })
            })?;
        }
        Ok(contests)
    }

    /// In the order in which they were made, which is the same on every machine.
    pub fn entries(&self, contest: &Contest) -> Result<Vec<ContestEntry>> {
        let query = "SELECT id, sitting, user, position, elapsed_ms, is_late, verdict, score,
                            is_minimised, size
                     FROM attempts WHERE contest = ? ORDER BY id";
        let mut entries = self.rows(query, [contest.id], |row| {
            Ok(ContestEntry {
                id: row.get("id")?,
                sitting: row.get("sitting")?,
                user: row.get("user")?,
                problem: row.get::<_, u32>("position")? as usize,
                elapsed_ms: row.get("elapsed_ms")?,
                upsolving: row.get("is_late")?,
                verdict: row.get::<_, Code>("verdict")?.0,
                score: row.get("score")?,
                minimised: row.get("is_minimised")?,
                size: row.get("size")?,
            })
        })?;
        if entries.iter().any(|entry| entry.problem >= contest.plan.problems.len()) {
            return Err(damaged(&self.path, "a contest has lost a problem"));
        }
        entries.sort_by_cached_key(|entry| entry.elapsed_ms);
        Ok(entries)
    }

    /// Whether `contest` was this sitting, or has had results from it.
    pub(in crate::contest) fn knows_sitting(
        &self,
        contest: &Contest,
        sitting: &str,
    ) -> Result<bool> {
        let query = "SELECT 1 FROM attempts WHERE contest = ? AND sitting = ? LIMIT 1";
        Ok(contest.sitting == sitting
            || !self.rows(query, params![contest.id, sitting], |_| Ok(()))?.is_empty())
    }
}

impl Writer<'_> {
    /// Starts its clock. Only one contest runs at a time.
    pub fn start_contest(&self, plan: Plan) -> Result<Contest> {
        self.write(|| {
            let now = clock::now();
            if let Some(running) = self.running_contest(now)? {
                return Err(Error::new(format!(
                    "{} is still running, with {} left; `judge contest end` ends it",
                    running.plan.name,
                    clock::hours(running.end_ms - now)
                )));
            }
            self.insert_contest(random_id(), now..now + plan.duration_ms, plan)
        })
    }

    pub fn end_contest(&self) -> Result<Contest> {
        self.write(|| {
            let end_ms = clock::now();
            let running = self.running_contest(end_ms)?;
            let running = running.ok_or_else(|| Error::new("no contest is running"))?;
            self.change("UPDATE contests SET end_ms = ? WHERE id = ?", [end_ms, running.id])?;
            Ok(Contest { end_ms, ..running })
        })
    }

    /// Lets `work` make several of the changes below as one.
    pub(in crate::contest) fn all_or_nothing<T>(
        &self,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.write(work)
    }

    pub(in crate::contest) fn insert_contest(
        &self,
        sitting: String,
        period_ms: Range<i64>,
        plan: Plan,
    ) -> Result<Contest> {
        let Range { start: start_ms, end: end_ms } = period_ms;
        let Plan { name, title, scoring, penalty, duration_ms, problems } = &plan;
        self.change(
            "INSERT INTO contests (sitting, start_ms, end_ms, name, title, scoring, penalty, duration_ms)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![sitting, start_ms, end_ms, name, title, scoring.name(), penalty, duration_ms],
        )?;
        let id = self.connection.last_insert_rowid();
        for (position, problem) in (0_i64..).zip(problems) {
            self.change(
                "INSERT INTO contest_problems (contest, position, problem, reference) VALUES (?, ?, ?, ?)",
                params![id, position, self.problem_row(&problem.id)?, problem.reference],
            )?;
        }
        Ok(Contest { id, sitting, start_ms, end_ms, plan })
    }

    /// False if the contest has it already. `submission` is given for one made on this machine.
    pub(in crate::contest) fn insert_entry(
        &self,
        contest: &Contest,
        entry: &ContestEntry,
        submission: Option<i64>,
    ) -> Result<bool> {
        let changed = self.change(
            "INSERT INTO attempts (contest, id, sitting, user, position, elapsed_ms, is_late, verdict,
                                   score, is_minimised, size, submission)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            params![
                contest.id,
                entry.id,
                entry.sitting,
                entry.user.name(),
                entry.problem as i64,
                entry.elapsed_ms,
                entry.upsolving,
                entry.verdict.code(),
                entry.score,
                entry.minimised,
                entry.size,
                submission,
            ],
        );
        Ok(changed? > 0)
    }

    /// Gives a merged attempt that is already here to `entry`'s user. False if nothing changed.
    pub(in crate::contest) fn rename_entry(
        &self,
        contest: &Contest,
        entry: &ContestEntry,
    ) -> Result<bool> {
        let statement = "UPDATE attempts SET user = ?1
                         WHERE contest = ?2 AND id = ?3 AND submission IS NULL AND user != ?1";
        Ok(self.change(statement, params![entry.user.name(), contest.id, entry.id])? > 0)
    }

    /// Enters it in the contest that was running, or else as upsolving in the newest with its problem.
    pub(super) fn enter(&self, submission: &RecordedSubmission, minimised: bool) -> Result<()> {
        if !contest::counts_in_contest(submission.verdict) {
            return Ok(());
        }
        let problem = submission.problem_id();
        let moment = submission.submitted_ms;
        let condition =
            "start_ms <= ?1 AND id IN (SELECT contest FROM contest_problems WHERE problem = ?2)
                         ORDER BY end_ms > ?1 DESC, id DESC LIMIT 1";
        let found = self.contests_where(condition, [moment, self.problem_row(&problem)?])?.pop();
        let Some(contest) = found else {
            return Ok(());
        };
        let entry = ContestEntry {
            id: random_id(),
            sitting: contest.sitting.clone(),
            user: submission.user.clone(),
            problem: contest.position_of(&problem).unwrap_or_default(),
            elapsed_ms: moment - contest.start_ms,
            upsolving: !contest.is_running(moment),
            verdict: submission.verdict,
            score: submission.score,
            minimised,
            size: u32::try_from(submission.size).unwrap_or(u32::MAX),
        };
        self.insert_entry(&contest, &entry, Some(submission.id)).map(drop)
    }
}
