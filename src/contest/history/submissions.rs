//! Recording submissions, and looking them up.

use super::report::{DRAWN_FORMAT, RecordedReport, STRUCTURED_FORMAT};
use super::{Code, History, Sql, Writer, damaged};
use crate::contest::{ProblemId, User, clock};
use crate::error::{Error, Result};
use crate::model::{CaseResult, Verdict};
use rusqlite::{Row, ToSql, params};
use serde::{Serialize, Serializer};
use std::collections::HashMap;

pub struct NewSubmission<'a> {
    pub user: &'a User,
    pub problem: &'a ProblemId,
    pub submitted_ms: i64,
    pub source: &'a [u8],
    pub report: &'a RecordedReport,
    /// False if it was judged by other rules than the problem's, which no contest accepts.
    pub is_eligible: bool,
    /// Whether a lower score is better.
    pub is_minimised: bool,
}

/// A recorded submission. Serialised, it is an item of `judge history`'s JSON.
#[derive(Debug, Serialize)]
pub struct RecordedSubmission {
    pub id: i64,
    pub user: User,
    pub problem: String,
    /// The problem's folder; `None` for a bundled problem.
    pub folder: Option<String>,
    #[serde(rename = "time", serialize_with = "as_universal")]
    pub submitted_ms: i64,
    pub file: String,
    pub language: String,
    /// Of the source, in bytes.
    pub size: i64,
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// The most that any case took.
    pub cpu_ms: f64,
    pub memory_kib: i64,
    pub passed: i64,
    pub cases: i64,
    pub contest: Option<String>,
    pub upsolving: bool,
}

/// All that is kept of one submission.
pub struct SubmissionDetails {
    pub submission: RecordedSubmission,
    /// Byte for byte.
    pub source: Vec<u8>,
    pub report: RecordedReport,
}

fn as_universal<S: Serializer>(moment: &i64, to: S) -> std::result::Result<S::Ok, S::Error> {
    to.serialize_str(&clock::universal(*moment))
}

#[derive(Default)]
pub struct Filter<'a> {
    pub id: Option<i64>,
    pub user: Option<&'a User>,
    pub problem: Option<&'a str>,
    /// Only so many of the latest.
    pub limit: Option<u32>,
}

/// How far one user has come with one problem.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Progress {
    pub solved: bool,
    pub attempts: i64,
    pub best_score: Option<f64>,
    /// Of the attempts that were not rejected.
    #[serde(skip)]
    pub lowest_score: Option<f64>,
}

impl RecordedSubmission {
    pub fn problem_id(&self) -> ProblemId {
        ProblemId { name: self.problem.clone(), place: self.folder.clone().unwrap_or_default() }
    }

    fn of(row: &Row) -> Sql<Self> {
        Ok(Self {
            id: row.get(0)?,
            user: row.get(1)?,
            problem: row.get(2)?,
            folder: row.get(3)?,
            submitted_ms: row.get(4)?,
            file: row.get(5)?,
            language: row.get(6)?,
            size: row.get(7)?,
            verdict: row.get::<_, Code>(8)?.0,
            score: row.get(9)?,
            cpu_ms: row.get(10)?,
            memory_kib: row.get(11)?,
            passed: row.get(12)?,
            cases: row.get(13)?,
            contest: row.get(14)?,
            upsolving: row.get(15)?,
        })
    }
}

impl History {
    /// The oldest first.
    pub fn submissions(&self, filter: &Filter) -> Result<Vec<RecordedSubmission>> {
        let user = filter.user.map(User::name);
        // Leaving out the unused conditions lets SQLite choose an index for the rest.
        let conditions: [(&str, Option<&dyn ToSql>); 3] = [
            (" AND s.id = ?", filter.id.as_ref().map(|id| id as _)),
            (" AND s.user = ?", user.as_ref().map(|name| name as _)),
            (" AND p.name = ? COLLATE NOCASE", filter.problem.as_ref().map(|name| name as _)),
        ];
        let used = conditions.into_iter().filter_map(|(text, value)| Some((text, value?)));
        let (conditions, values): (String, Vec<&dyn ToSql>) = used.unzip();
        let query = format!(
            "SELECT s.id, s.user, p.name, nullif(p.place, ''), s.submitted_ms, s.file, s.language,
                    s.size, s.verdict, s.score, s.cpu_ms, s.memory_kib, s.passed, s.cases, c.name,
                    coalesce(a.is_late, 0)
             FROM submissions s CROSS JOIN problems p ON p.id = s.problem
             LEFT JOIN attempts a ON a.submission = s.id LEFT JOIN contests c ON c.id = a.contest
             WHERE true{conditions} ORDER BY s.id DESC LIMIT {}",
            filter.limit.map_or(-1, i64::from)
        );
        let mut submissions = self.rows(&query, &values[..], RecordedSubmission::of)?;
        submissions.reverse();
        Ok(submissions)
    }

    pub fn submission(&self, id: i64) -> Result<RecordedSubmission> {
        let found = self.submissions(&Filter { id: Some(id), ..Filter::default() })?.pop();
        found.ok_or_else(|| Error::new(format!("there is no submission {id}")))
    }

    /// The report is redacted if its problem is in the running contest.
    pub fn details(&self, id: i64) -> Result<SubmissionDetails> {
        let submission = self.submission(id)?;
        let query = "SELECT * FROM details WHERE submission = ?";
        let read = |row: &Row| {
            let format = match row.get("format") {
                // Version 1 of the schema has no such column.
                Err(rusqlite::Error::InvalidColumnName(_)) => DRAWN_FORMAT,
                format => format?,
            };
            Ok((row.get("source")?, row.get::<_, String>("report")?, format))
        };
        let (source, json, format) =
            self.explained(self.connection.query_row(query, [id], read))?;
        let mut report = RecordedReport::from_json(format, &json)
            .map_err(|cause| damaged(&self.path, &format!("the report of {id}: {cause}")))?;
        if let Some(contest) = self.running_contest(clock::now())?
            && contest.position_of(&submission.problem_id()).is_some()
        {
            report.redact();
        }
        Ok(SubmissionDetails { submission, source, report })
    }

    pub fn progress(&self, user: &User) -> Result<HashMap<ProblemId, Progress>> {
        let query = "SELECT name, place, solved, attempts, best, lowest FROM problems JOIN (
                         SELECT problem, max(verdict = 'AC') solved, count(*) attempts, max(score) best,
                                min(score) FILTER (WHERE verdict IN ('AC', 'PARTIAL')) lowest
                         FROM submissions WHERE user = ? GROUP BY problem
                     ) ON id = problem";
        let rows = self.rows(query, [user.name()], |row| {
            let (name, place, solved, attempts, best_score, lowest_score) = row.try_into()?;
            Ok((ProblemId { name, place }, Progress { solved, attempts, best_score, lowest_score }))
        });
        Ok(rows?.into_iter().collect())
    }
}

impl Writer<'_> {
    /// Also enters it in the contest that has its problem, if there is one.
    pub fn record(&self, new: &NewSubmission) -> Result<RecordedSubmission> {
        let run = &new.report.run;
        let is_passed = |case: &&CaseResult| case.verdict == Verdict::Accepted;
        self.write(|| {
            self.change(
                "INSERT INTO submissions (user, problem, submitted_ms, file, language, size, verdict,
                                          score, cpu_ms, memory_kib, passed, cases)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    new.user.name(),
                    self.problem_row(new.problem)?,
                    new.submitted_ms,
                    run.solution,
                    run.language.as_deref().unwrap_or_default(),
                    new.source.len() as i64,
                    run.verdict.code(),
                    run.score,
                    run.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max),
                    run.cases.iter().map(|case| case.memory_kib as i64).max().unwrap_or(0),
                    run.cases.iter().filter(is_passed).count() as i64,
                    run.cases.len() as i64,
                ],
            )?;
            let id = self.connection.last_insert_rowid();
            let report = new.report.to_json().map_err(Error::new)?;
            let statement = "INSERT INTO details (submission, source, report, format) VALUES (?, ?, ?, ?)";
            self.change(statement, params![id, new.source, report, STRUCTURED_FORMAT])?;
            if new.is_eligible {
                self.enter(&self.submission(id)?, new.is_minimised)?;
            }
            self.submission(id)
        })
    }
}
