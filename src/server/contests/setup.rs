//! Adds a contest or an assignment to the store, or finds the one that the same command added before.

use super::control::{Control, control};
use super::rejudge::{self, Scope};
use super::schedule::{Phase, Schedule};
use crate::contest::{Plan, RuleChoices, clock, letter};
use crate::error::{Error, Result};
use crate::server::Server;
use crate::server::accounts::secrets::join_code;
use crate::server::problems::{Candidate, find_assignment, find_contest, publish};
use crate::server::records::{Contest, RejudgeState, ServedProblem};
use crate::server::refusal::Refusal;
use crate::server::store::{Transaction, values};
use std::path::PathBuf;

/// The API's ids have at most 36 characters, and a number may have to be added.
const MAX_SLUG_LENGTH: usize = 32;

#[derive(Default)]
pub struct ContestRequest {
    /// Problems, or one contest; see [`Plan::of`].
    pub references: Vec<PathBuf>,
    pub rules: RuleChoices,
    pub start: Option<Start>,
    /// How long before the end.
    pub freeze_ms: Option<i64>,
    /// With this it is an assignment, and its problems are graded by their checks.
    pub deadline_ms: Option<i64>,
    /// The files are temporary, so the contest can never be one that was added before.
    pub is_uploaded: bool,
}

#[derive(Clone, Copy)]
pub enum Start {
    /// As soon as the problems are ready, which may take minutes.
    Now,
    At(i64),
}

impl std::str::FromStr for Start {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("now") {
            Ok(Self::Now)
        } else {
            clock::parse_moment(text).map(Self::At)
        }
    }
}

pub struct Prepared {
    pub contest: Contest,
    pub is_new: bool,
}

impl Server {
    /// `remark` is told of progress, and of what the organiser should know.
    pub fn prepare_contest(
        &self,
        request: &ContestRequest,
        remark: &dyn Fn(Remark),
    ) -> Result<Prepared> {
        let (mut plan, candidates) = match request.deadline_ms {
            Some(_) => find_assignment(self, &request.references)?,
            None => find_contest(self, &request.references)?,
        };
        plan.adjust(&request.rules)?;
        let find = |transaction: &mut Transaction| match request.is_uploaded {
            true => Ok(None),
            false => find_earlier(transaction, request, &plan, &candidates),
        };
        let earlier = self.store.read(find)?;
        if earlier.is_none() {
            // Found now, since publishing may take a while.
            schedule_of(request, &plan)?;
        }
        let known = earlier.map_or(Vec::new(), |(_, problems)| problems);
        let mut packages = Vec::new();
        for (position, candidate) in candidates.iter().enumerate() {
            let is_known =
                known.get(position).is_some_and(|one| one.origin_digest == candidate.digest());
            packages.push(if is_known { None } else { Some(publish(self, candidate, remark)?) });
        }
        self.change(|transaction| {
            // Another server may have added it in the meantime.
            let (contest, problems, is_new) = match find(transaction)? {
                Some((contest, problems)) => {
                    (update(transaction, contest, request, &plan, remark)?, problems, false)
                }
                None => (create(transaction, request, &plan)?, Vec::new(), true),
            };
            for (position, (candidate, package)) in candidates.iter().zip(packages).enumerate() {
                match (problems.get(position), package) {
                    (Some(problem), package) => {
                        follow_origin(transaction, problem.clone(), candidate, package, remark)?
                    }
                    (None, Some(package)) => {
                        add_problem(transaction, &contest, position, candidate, package)?
                    }
                    (None, None) => return Err(Error::machine("the contest changed; try again")),
                }
            }
            Ok(Prepared { contest, is_new })
        })
    }
}

pub enum Remark {
    Working(String),
    Warning(String),
}

/// The newest contest of this name whose problems these are. Clubs reuse names such as `problems`
/// and `a`, so at least one must also be in the same place or have the same contents.
fn find_earlier(
    transaction: &mut Transaction,
    request: &ContestRequest,
    plan: &Plan,
    candidates: &[Candidate],
) -> Result<Option<(Contest, Vec<ServedProblem>)>> {
    let parameters = values![plan.name, request.deadline_ms.is_some()];
    let namesakes: Vec<Contest> =
        transaction.select("name = $1 AND is_assignment = $2 ORDER BY id DESC", &parameters)?;
    for contest in namesakes {
        let problems: Vec<ServedProblem> =
            transaction.select("contest = $1 ORDER BY id", &values![contest.id])?;
        let may_grow = contest.schedule.phase(clock::now()) != Phase::Ended;
        let has_room =
            candidates.len() == problems.len() || (may_grow && candidates.len() > problems.len());
        let pairs = || problems.iter().zip(candidates);
        let has_same_names =
            pairs().all(|(old, new)| old.slug.starts_with(&slug(&new.name, "problem")));
        let is_related =
            pairs().any(|(old, new)| old.origin == new.origin || old.origin_digest == new.digest());
        if has_room && has_same_names && is_related {
            return Ok(Some((contest, problems)));
        }
    }
    Ok(None)
}

fn schedule_of(request: &ContestRequest, plan: &Plan) -> Result<Schedule> {
    let start_ms = request.start.map(|start| match start {
        Start::Now => clock::now(),
        Start::At(moment) => moment,
    });
    let mut schedule = Schedule { start_ms, duration_ms: plan.duration_ms, ..Schedule::default() };
    if let Some(deadline) = request.deadline_ms {
        let start = *schedule.start_ms.get_or_insert_with(clock::now);
        schedule.duration_ms = deadline + 1 - start;
        if !(1..=clock::MAX_DURATION).contains(&schedule.duration_ms) {
            return Err(Error::new(
                "the deadline must be after the start, and within 366 days of it",
            ));
        }
    }
    if let Some(freeze) = request.freeze_ms {
        if freeze > schedule.duration_ms {
            return Err(Error::new("the freeze is longer than the contest"));
        }
        schedule.freeze_at_ms = Some(schedule.duration_ms - freeze);
    }
    Ok(schedule)
}

fn create(transaction: &mut Transaction, request: &ContestRequest, plan: &Plan) -> Result<Contest> {
    let taken: Vec<Contest> = transaction.select("1 = 1", &[])?;
    let is_taken = |slug: &str| taken.iter().any(|contest| contest.slug == slug);
    transaction.insert(Contest {
        slug: unique(slug(&plan.name, "contest"), is_taken),
        name: plan.name.clone(),
        title: plan.title.clone(),
        is_assignment: request.deadline_ms.is_some(),
        scoring: plan.scoring,
        penalty: plan.penalty.into(),
        join_code: Some(join_code()?),
        schedule: schedule_of(request, plan)?,
        ..Contest::default()
    })
}

/// Before the start the command decides. After it, only the organiser's page does, so that a
/// restart cannot undo a pause or an extension.
fn update(
    transaction: &mut Transaction,
    mut contest: Contest,
    request: &ContestRequest,
    plan: &Plan,
    remark: &dyn Fn(Remark),
) -> Result<Contest> {
    let now = clock::now();
    if contest.schedule.has_started(now) {
        let end = contest.schedule.end_ms().unwrap_or(i64::MAX);
        if let Some(deadline) = request.deadline_ms.filter(|&deadline| deadline >= end.max(now)) {
            control(transaction, contest.id, Control::EndAt(deadline + 1), now)
                .map_err(Refusal::into_error)?;
            return transaction.get(contest.id);
        }
        if plan.scoring != contest.scoring || i64::from(plan.penalty) != contest.penalty {
            remark(Remark::Warning(format!(
                "{} has started, so its scoring stays as it was",
                contest.slug
            )));
        }
        return Ok(contest);
    }
    let start_ms = contest.schedule.start_ms;
    contest.schedule = schedule_of(request, plan)?;
    contest.schedule.start_ms = contest.schedule.start_ms.or(start_ms);
    contest.title = plan.title.clone();
    contest.scoring = plan.scoring;
    contest.penalty = plan.penalty.into();
    transaction.update(&mut contest)?;
    Ok(contest)
}

fn add_problem(
    transaction: &mut Transaction,
    contest: &Contest,
    position: usize,
    candidate: &Candidate,
    package: i64,
) -> Result<()> {
    let others: Vec<ServedProblem> = transaction.select("contest = $1", &values![contest.id])?;
    let is_taken = |slug: &str| others.iter().any(|problem| problem.slug == slug);
    let problem = ServedProblem {
        contest: contest.id,
        slug: unique(slug(&candidate.name, "problem"), is_taken),
        label: letter(position),
        package,
        origin: candidate.origin.clone(),
        origin_digest: candidate.digest(),
        ..ServedProblem::default()
    };
    transaction.insert(problem).map(drop)
}

/// A problem whose files have changed is replaced as by an upload: through a rejudge.
fn follow_origin(
    transaction: &mut Transaction,
    mut problem: ServedProblem,
    candidate: &Candidate,
    package: Option<i64>,
    remark: &dyn Fn(Remark),
) -> Result<()> {
    let has_changed = problem.origin_digest != candidate.digest();
    let name = &candidate.name;
    if let Some(package) = package.filter(|_| has_changed) {
        let scope = Scope::Replacement { problem: problem.id, package };
        let text = match rejudge::begin(transaction, problem.contest, scope) {
            Ok(rejudge) if rejudge.state == RejudgeState::Applied => {
                format!("{name} has changed, and is replaced")
            }
            Ok(_) => format!(
                "{name} has changed, and is being rejudged; the old version counts until you apply that under Manage. For a new contest, pass --name"
            ),
            Err(refusal) if refusal.failure.is_none() => {
                let reason = refusal.message;
                remark(Remark::Warning(format!(
                    "{name} has changed, but is not replaced: {reason}"
                )));
                return Ok(());
            }
            Err(refusal) => return Err(refusal.into_error()),
        };
        remark(Remark::Warning(text));
        problem = transaction.get(problem.id)?;
        problem.origin_digest = candidate.digest();
    }
    problem.origin = candidate.origin.clone();
    transaction.update(&mut problem)
}

/// `name` with only the characters that the API allows in an id.
fn slug(name: &str, fallback: &str) -> String {
    let words = name.split(|next: char| !next.is_ascii_alphanumeric() && next != '_');
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(MAX_SLUG_LENGTH);
    if slug.is_empty() { fallback.into() } else { slug }
}

fn unique(slug: String, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{slug}-{number}"));
    let mut choices = std::iter::once(slug.clone()).chain(numbered);
    choices.find(|choice| !is_taken(choice)).unwrap_or_default()
}
