//! The API's objects that belong to one submission: itself, its judgements and their runs.

use super::endpoint::Endpoint;
use super::objects::{JUDGEMENT_TYPES, Lens, seconds};
use super::time::{absolute, relative};
use crate::contest::standings::FULL_SCORE;
use crate::model::Verdict;
use crate::remote::terms::api_id;
use crate::server::records::{Judging, Standing, Submission, SubmissionKind};
use serde_json::{Value, json};

/// The API has no type for some of the points, so that is a wrong answer with a score.
fn judgement_type(verdict: Verdict) -> &'static str {
    JUDGEMENT_TYPES.iter().find(|(_, known)| *known == verdict).map_or("WA", |(id, _)| id)
}

impl<'a> Lens<'a> {
    /// The submission that the object with this id belongs to.
    pub fn submission_behind(&self, endpoint: Endpoint, id: &str) -> Option<&'a Submission> {
        let mut number = id.split('-').next()?.parse().ok()?;
        if endpoint != Endpoint::Submissions {
            number = self.mirror.judgings.get(&number)?.submission;
        }
        self.mirror
            .submissions
            .get(&number)
            .filter(|submission| submission.contest == self.contest.id)
    }

    /// Whether it is part of the contest as the viewer knows it, were it not struck.
    pub fn is_listed(&self, submission: &Submission) -> bool {
        let is_after_updates =
            self.end_of_updates().is_some_and(|end| submission.arrived_ms >= end);
        let is_own = self.viewer.id() == Some(submission.account);
        // An organiser's trial has no team, which the API requires.
        submission.kind != SubmissionKind::Trial
            && self.viewer.sees_submission(self.contest, submission)
            && (is_own || !is_after_updates)
    }

    pub fn of_submission(
        &self,
        endpoint: Endpoint,
        submission: &Submission,
        since: i64,
    ) -> Vec<Value> {
        if submission.is_struck || !self.is_listed(submission) {
            return Vec::new();
        }
        self.even_if_struck(endpoint, submission, since)
    }

    pub fn even_if_struck(
        &self,
        endpoint: Endpoint,
        submission: &Submission,
        since: i64,
    ) -> Vec<Value> {
        let has_changed = submission.revision > since;
        let has_thawed = self.contest.thawed_revision > since
            && self.contest.schedule.is_after_freeze(submission.elapsed_ms)
            && !self.viewer.sees_inside(submission);
        let is_wanted = |judging: &&Judging| {
            (has_changed || has_thawed || judging.revision > since)
                && judging.verdict.is_some()
                && judging.standing != Standing::Proposed
                && self.viewer.sees_result(self.contest, submission)
        };
        let judgings = self.mirror.judgings_of(submission).filter(is_wanted);
        match endpoint {
            Endpoint::Submissions if has_changed => vec![self.submission(submission)],
            Endpoint::Judgements => judgings.map(|judging| self.judgement(judging)).collect(),
            // A run's time could carry a secret input out.
            Endpoint::Runs if self.viewer.is_staff() => {
                judgings.flat_map(|judging| self.runs(judging)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn submission(&self, submission: &Submission) -> Value {
        let href = format!("contests/{}/submissions/{}/files", self.contest.slug, submission.id);
        let file = json!({"href": href, "filename": "files.zip", "mime": "application/zip"});
        json!({
            "id": submission.id.to_string(),
            "language_id": api_id(&submission.language),
            "problem_id": self.mirror.problems[&submission.problem].slug,
            "team_id": self.team_id(submission.account),
            "time": absolute(submission.arrived_ms),
            "contest_time": relative(submission.elapsed_ms),
            "entry_point": null,
            "files": if self.viewer.sees_inside(submission) { vec![file] } else { Vec::new() },
        })
    }

    fn judgement(&self, judging: &Judging) -> Value {
        let schedule = &self.contest.schedule;
        let longest =
            judging.cases.iter().map(|(_, time)| *time).max().filter(|_| self.viewer.is_staff());
        let mut object = json!({
            "id": judging.id.to_string(),
            "submission_id": judging.submission.to_string(),
            "judgement_type_id": judging.verdict.map(judgement_type),
            "current": judging.standing == Standing::Current,
            "start_time": absolute(judging.started_ms),
            "start_contest_time": relative(schedule.elapsed(judging.started_ms)),
            "end_time": absolute(judging.ended_ms),
            "end_contest_time": relative(schedule.elapsed(judging.ended_ms)),
            "max_run_time": longest.map(seconds),
        });
        if self.is_scored() {
            let without_points =
                if judging.verdict == Some(Verdict::Accepted) { FULL_SCORE } else { 0.0 };
            object["score"] = judging.score.unwrap_or(without_points).max(0.0).into();
        }
        object
    }

    fn runs(&self, judging: &Judging) -> impl Iterator<Item = Value> {
        let ran =
            judging.cases.iter().zip(1..).filter(|((verdict, _), _)| {
                !matches!(verdict, Verdict::Skipped | Verdict::Unchecked)
            });
        ran.map(move |(&(verdict, time), ordinal)| {
            json!({
                "id": format!("{}-{ordinal}", judging.id),
                "judgement_id": judging.id.to_string(),
                "ordinal": ordinal,
                "judgement_type_id": judgement_type(verdict),
                "time": absolute(judging.ended_ms),
                "contest_time": relative(self.contest.schedule.elapsed(judging.ended_ms)),
                "run_time": seconds(time),
            })
        })
    }
}
