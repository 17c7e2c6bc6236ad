//! The rows of the store. A field named after another record holds that record's id.

use super::contests::schedule::{Phase, Schedule};
use super::problems::PackageFacts;
use super::store::{json_columns, record};
use crate::contest::{Scoring, clock};
use crate::model::Verdict;
use crate::remote::CaseSummary;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Team,
    /// Sees everything, answers questions, rejudges and strikes.
    Judge,
    /// Also runs the clock, and manages accounts and problems.
    Admin,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Team, Self::Judge, Self::Admin];

    pub fn name(self) -> &'static str {
        match self {
            Self::Team => "team",
            Self::Judge => "judge",
            Self::Admin => "admin",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name))
    }
}

record! {
    Account in "accounts" {
        username: String,
        /// Two usernames that differ only in letter case are the same.
        folded_username: String,
        /// What the scoreboard shows.
        name: String,
        role: Role,
        password_hash: String,
        is_disabled: bool,
    }
}

record! {
    /// A browser or a terminal that is signed in.
    Session in "sessions" {
        token_hash: String,
        account: i64,
        expires_ms: i64,
        /// The token is that of a sign-in link, which is exchanged once for a session.
        is_link: bool,
    }
}

record! {
    /// A contest, or a course's assignment.
    Contest in "contests" {
        /// Its id in addresses and in the API.
        slug: String,
        /// That of its file or folder, by which the same command finds it again.
        name: String,
        title: String,
        is_assignment: bool,
        scoring: Scoring,
        /// Minutes for each rejected try.
        penalty: i64,
        /// `None` if nobody can join.
        join_code: Option<String>,
        is_hidden: bool,
        schedule: Schedule,
        thawed_ms: Option<i64>,
        thawed_revision: i64,
        /// The submission that the projector showed last.
        last_revealed: Option<i64>,
        finalised_ms: Option<i64>,
    }
}

impl Contest {
    /// As in `1:05:09 left`.
    pub fn state(&self, now: i64) -> String {
        let schedule = &self.schedule;
        let left = clock::hours(schedule.duration_ms - schedule.elapsed(now).max(0) + 999);
        match (schedule.phase(now), schedule.start_ms, schedule.end_ms()) {
            (Phase::Waiting, Some(start), _) => format!("starts {}", clock::local(start)),
            (Phase::Waiting, ..) => format!("{left}, from when the organiser presses Start"),
            (Phase::Running, _, Some(end)) if self.is_assignment => {
                format!("due {}", clock::local(end - 1))
            }
            (Phase::Running, ..) => format!("{left} left"),
            (Phase::Paused, ..) => format!("paused, {left} left"),
            (Phase::Ended, ..) => "ended".into(),
        }
    }
}

record! {
    /// One version of a problem. It never changes.
    Package in "packages" {
        /// Of the list of its files, by which a worker fetches them.
        digest: String,
        facts: PackageFacts,
    }
}

record! {
    /// A problem's place in a contest. Problems are in the order of their ids.
    ServedProblem in "problems" {
        contest: i64,
        slug: String,
        label: String,
        package: i64,
        /// The bundled name or full path that `judge serve` was given, and its digest at that time.
        origin: String,
        origin_digest: String,
    }
}

record! {
    /// A team on a contest's scoreboard.
    Entrant in "entrants" {
        contest: i64,
        account: i64,
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SubmissionKind {
    #[default]
    InTime,
    /// Upsolving, or a hand-in after the deadline.
    AfterTheEnd,
    /// From a judge or an admin, to try a problem out.
    Trial,
}

record! {
    Submission in "submissions" {
        contest: i64,
        problem: i64,
        account: i64,
        language: String,
        /// The bytes in all its files.
        size: i64,
        arrived_ms: i64,
        /// On the contest's clock.
        elapsed_ms: i64,
        kind: SubmissionKind,
        /// It is treated as if it had never been made.
        is_struck: bool,
        /// Its result is public, although it came after the freeze.
        is_revealed: bool,
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The one judging that counts for its submission.
    #[default]
    Current,
    /// Part of a rejudge that has not been applied.
    Proposed,
    Replaced,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JudgingState {
    #[default]
    Queued,
    Running,
    Done,
    Cancelled,
}

record! {
    /// One submission on one package. It is a record of its own, so a rejudge loses nothing.
    Judging in "judgings" {
        submission: i64,
        /// The submission's, here too since the queue goes by them.
        account: i64,
        language: String,
        package: i64,
        rejudge: Option<i64>,
        standing: Standing,
        state: JudgingState,
        /// Its place in the queue.
        due_ms: i64,
        worker: Option<String>,
        /// How often a worker has begun it.
        attempts: i64,
        started_ms: i64,
        ended_ms: i64,
        verdict: Option<Verdict>,
        score: Option<f64>,
        cases: Vec<CaseSummary>,
    }
}

impl Judging {
    pub fn is_waiting(&self) -> bool {
        matches!(self.state, JudgingState::Queued | JudgingState::Running)
    }

    /// Its verdict, unless that has yet to come or says nothing of the solution.
    pub fn ruling(&self) -> Option<Verdict> {
        self.verdict.filter(|&verdict| verdict != Verdict::JudgeError)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RejudgeState {
    #[default]
    Open,
    Applied,
    Discarded,
}

record! {
    /// New judgings, and perhaps a new version of a problem, that count only once they are applied.
    Rejudge in "rejudges" {
        contest: i64,
        /// With `replacement`, the problem that gets that package.
        problem: Option<i64>,
        replacement: Option<i64>,
        /// As in `problem B`.
        subject: String,
        state: RejudgeState,
    }
}

record! {
    /// A team's question, an answer, or an announcement.
    Message in "messages" {
        contest: i64,
        /// `None` if the organisers wrote it.
        from_team: Option<i64>,
        /// `None` in a question, and in what is said to everyone.
        to_team: Option<i64>,
        reply_to: Option<i64>,
        problem: Option<i64>,
        text: String,
        sent_ms: i64,
        elapsed_ms: i64,
    }
}

json_columns!(Role, Scoring, Schedule, PackageFacts, SubmissionKind, Standing, JudgingState);
json_columns!(RejudgeState, Verdict, Vec<CaseSummary>, Vec<String>);
