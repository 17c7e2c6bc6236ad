//! The API's objects, as one viewer may see them.
//!
//! Functions that take `since` leave out what has not changed after that revision.

use super::endpoint::Endpoint;
use super::time::{absolute, relative};
use crate::contest::Scoring;
use crate::contest::clock::{self, MINUTE};
use crate::contest::standings::FULL_SCORE;
use crate::model::Verdict;
use crate::remote::terms::{FILES, api_id};
use crate::server::Server;
use crate::server::contests::schedule::Phase;
use crate::server::contests::submit::size_limit;
use crate::server::judging::languages;
use crate::server::mirror::Mirror;
use crate::server::problems::PackageFacts;
use crate::server::records::{Account, Contest, Message, Role, ServedProblem};
use crate::server::viewer::Viewer;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub const JUDGEMENT_TYPES: [(&str, Verdict); 8] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("MLE", Verdict::MemoryLimit),
    ("OLE", Verdict::OutputLimit),
    ("RTE", Verdict::RuntimeError),
    ("CE", Verdict::CompileError),
    ("JE", Verdict::JudgeError),
];

/// The username, where the API allows that as an id.
pub fn account_id(account: &Account) -> String {
    let name = &account.username;
    let is_allowed = name.chars().all(|next| next.is_ascii_alphanumeric() || "_.-".contains(next));
    let is_id = is_allowed
        && name.len() <= 36
        && !name.starts_with(['-', '.', '_'])
        && !name.ends_with('.');
    if is_id { name.clone() } else { format!("_{}", account.id) }
}

pub fn seconds(milliseconds: u32) -> f64 {
    f64::from(milliseconds) / 1000.0
}

/// One contest, seen by one viewer at one moment.
pub struct Lens<'a> {
    server: &'a Server,
    pub mirror: &'a Mirror,
    pub contest: &'a Contest,
    pub viewer: &'a Viewer,
    pub now: i64,
}

impl<'a> Lens<'a> {
    pub fn new(
        server: &'a Server,
        mirror: &'a Mirror,
        contest: &Contest,
        viewer: &'a Viewer,
    ) -> Self {
        Self { server, mirror, contest: &mirror.contests[&contest.id], viewer, now: clock::now() }
    }

    pub fn is_scored(&self) -> bool {
        self.contest.scoring == Scoring::Score
    }

    pub fn contest(&self) -> Value {
        let Contest { schedule, .. } = self.contest;
        let mut object = json!({
            "id": self.contest.slug,
            "name": self.contest.title,
            "formal_name": self.contest.title,
            "start_time": schedule.start_ms.map(absolute),
            "duration": relative(schedule.duration_ms),
            "scoreboard_freeze_duration": schedule.freeze_at_ms.map(|at| relative(schedule.duration_ms - at)),
            "scoreboard_thaw_time": self.contest.thawed_ms.map(absolute),
            "scoreboard_type": if self.is_scored() { "score" } else { "pass-fail" },
        });
        if !self.is_scored() {
            object["penalty_time"] = relative(self.contest.penalty * MINUTE).into();
        }
        object
    }

    pub fn state(&self) -> Value {
        let Contest { schedule, thawed_ms, finalised_ms, .. } = self.contest;
        let frozen = schedule
            .freeze_at_ms
            .filter(|_| schedule.has_frozen(self.now))
            .and_then(|at| schedule.moment_of(at));
        json!({
            "started": schedule.start_ms.filter(|_| schedule.has_started(self.now)).map(absolute),
            "frozen": frozen.map(absolute),
            "ended": schedule.end_ms().filter(|_| schedule.phase(self.now) == Phase::Ended).map(absolute),
            "thawed": thawed_ms.map(absolute),
            "finalized": finalised_ms.map(absolute),
            "end_of_updates": self.end_of_updates().map(absolute),
        })
    }

    /// Once the results are both final and public. It must come after every other change.
    pub fn end_of_updates(&self) -> Option<i64> {
        let thawed =
            if self.contest.schedule.freeze_at_ms.is_some() { self.contest.thawed_ms? } else { 0 };
        Some(self.contest.finalised_ms?.max(thawed) + 1)
    }

    /// For any endpoint that is not of submissions.
    pub fn collection(&self, endpoint: Endpoint, since: i64) -> Vec<Value> {
        match endpoint {
            Endpoint::JudgementTypes => {
                JUDGEMENT_TYPES.into_iter().map(judgement_type_object).collect()
            }
            Endpoint::Languages => self.languages(),
            Endpoint::Problems if self.viewer.sees_problems(self.contest, self.now) => self
                .mirror
                .problems_of(self.contest)
                .zip(0..)
                .map(|(problem, at)| self.problem(problem, at))
                .collect(),
            Endpoint::Teams => self.teams(since).map(team_object).collect(),
            Endpoint::Accounts if self.viewer.is_admin() => {
                let staff = self.mirror.accounts.values().filter(|one| one.role != Role::Team);
                let teams = self.teams(since).filter(|one| one.role == Role::Team);
                staff.chain(teams).map(|account| self.account(account)).collect()
            }
            Endpoint::Accounts => self.viewer.0.iter().map(|own| self.account(own)).collect(),
            Endpoint::Clarifications => {
                let messages = self.mirror.messages_of(self.contest);
                messages
                    .filter(|one| one.revision > since && self.viewer.sees_message(one))
                    .map(|one| self.clarification(one))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn languages(&self) -> Vec<Value> {
        let offered = self.server.offered_languages(self.mirror, &PackageFacts::default());
        let mut ids: BTreeSet<&str> = offered.iter().map(|language| language.id.as_str()).collect();
        ids.extend(self.mirror.languages_used(self.contest).map(String::as_str));
        if self
            .mirror
            .problems_of(self.contest)
            .any(|one| self.mirror.package_of(one).facts.takes_files())
        {
            ids.insert(FILES);
        }
        let object = |id: &str| {
            let extensions =
                self.server.host.languages.named(id).map(languages::extensions).unwrap_or_default();
            json!({"id": api_id(id), "name": self.server.language_name(id), "entry_point_required": false, "extensions": extensions})
        };
        ids.into_iter().map(object).collect()
    }

    fn problem(&self, problem: &ServedProblem, ordinal: usize) -> Value {
        let facts = &self.mirror.package_of(problem).facts;
        let mut object = json!({
            "id": problem.slug,
            "label": problem.label,
            "name": facts.title,
            "ordinal": ordinal,
            "time_limit": seconds((facts.time_limit * 1000.0).round() as u32),
            "memory_limit": facts.memory_limit_mib,
            "code_limit": size_limit(facts) >> 10,
            "test_data_count": facts.case_count,
        });
        if self.is_scored() {
            object["max_score"] =
                facts.max_score.filter(|_| !facts.is_minimised).unwrap_or(FULL_SCORE).into();
        }
        object
    }

    /// The entrants, and a team that is looking on, since its account refers to it.
    fn teams(&self, since: i64) -> impl Iterator<Item = &Account> {
        let is_seen =
            |id: i64| self.viewer.sees_other_teams(self.contest) || self.viewer.id() == Some(id);
        let entrants =
            self.mirror.entrants_of(self.contest).filter(move |entrant| is_seen(entrant.account));
        let changed = entrants.filter_map(move |entrant| {
            Some(&self.mirror.accounts[&entrant.account])
                .filter(|account| account.revision.max(entrant.revision) > since)
        });
        let is_looking_on = |own: &&Account| {
            own.role == Role::Team && !self.mirror.has_entered(self.contest, own.id)
        };
        changed
            .chain(self.viewer.0.as_ref().filter(is_looking_on).filter(|own| own.revision > since))
    }

    pub fn account(&self, account: &Account) -> Value {
        let id = account_id(account);
        let team = Some(&id).filter(|_| account.role == Role::Team);
        json!({"id": id, "username": account.username, "name": account.name, "type": account.role.name(), "team_id": team})
    }

    pub fn team_id(&self, account: i64) -> String {
        account_id(&self.mirror.accounts[&account])
    }

    pub fn clarification(&self, message: &Message) -> Value {
        let question = message.reply_to.and_then(|id| self.mirror.message(self.contest, id));
        json!({
            "id": message.id.to_string(),
            "from_team_id": message.from_team.map(|id| self.team_id(id)),
            "to_team_id": message.to_team.map(|id| self.team_id(id)),
            "reply_to_id": question.filter(|one| self.viewer.sees_message(one)).map(|one| one.id.to_string()),
            "problem_id": message.problem.map(|id| &self.mirror.problems[&id].slug),
            "text": message.text,
            "time": absolute(message.sent_ms),
            "contest_time": relative(message.elapsed_ms),
        })
    }
}

fn judgement_type_object((id, verdict): (&str, Verdict)) -> Value {
    let has_penalty = Verdict::REJECTIONS.contains(&verdict);
    json!({"id": id, "name": verdict.description(), "penalty": has_penalty, "solved": verdict == Verdict::Accepted})
}

fn team_object(account: &Account) -> Value {
    let id = account_id(account);
    json!({"id": id, "name": account.name, "label": id})
}
