//! The scoreboard: the standings of a practice contest, with what is pending or frozen beside them.

use super::schedule::Phase;
use crate::contest::standings::{Cell, Row, Standings, Totals};
use crate::contest::{ContestEntry, ContestProblem, Plan, ProblemId, Scoring, User};
use crate::model::Verdict;
use crate::server::Server;
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Judging, Role, Standing, Submission, SubmissionKind};
use crate::server::viewer::is_frozen;
use crate::sync::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A page may show a board that is this many times as old as it took to make. So a busy contest
/// spends a fixed share of a core on its board, and a small one's is always new.
const AGE_PER_COST: u32 = 50;
const MAX_AGE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// Without frozen results.
    Public,
    Staff,
    /// As it would be if this rejudge were applied.
    After(i64),
}

pub struct Board {
    pub made_ms: i64,
    pub rows: Vec<BoardRow>,
    pub problems: Vec<Totals>,
    /// The rows as HTML and as the API's JSON, each made when it is first wanted.
    pub drawn_rows: OnceLock<Vec<String>>,
    pub json: OnceLock<bytes::Bytes>,
}

pub struct BoardRow {
    pub account: i64,
    pub name: String,
    pub rank: usize,
    pub results: Row,
    /// One for each of the cells of `results`.
    pub tallies: Vec<Tally>,
}

/// What the standings do not tell of a team's submissions on one problem.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// Up to the first accepted one, where later ones cannot matter.
    pub judged: u32,
    /// Not judged yet, frozen, or with JE.
    pub pending: u32,
    pub frozen: Vec<i64>,
    /// When its result last got better.
    pub improved_ms: Option<i64>,
    is_settled: bool,
    best_score: Option<f64>,
}

/// What a board is made from. It is copied, so that the mirror is not held during the ranking.
struct Material {
    plan: Plan,
    names: HashMap<i64, String>,
    entries: Vec<ContestEntry>,
    tallies: HashMap<i64, Vec<Tally>>,
}

/// The latest board of each contest and view.
#[derive(Default)]
pub struct Boards(Mutex<HashMap<(i64, View), Kept>>);

struct Kept {
    board: Arc<Board>,
    /// The contest's own revision, and what the time decides. A board never lags behind these.
    state: (i64, Phase, bool),
    results_revision: i64,
    good_until: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Freshness {
    Exact,
    /// For a page that is about to ask again.
    Recent,
}

impl Server {
    pub fn board(
        &self,
        contest: &Contest,
        view: View,
        freshness: Freshness,
        now: i64,
    ) -> Arc<Board> {
        let started = Instant::now();
        let mirror = self.mirror();
        let contest = &mirror.contests[&contest.id];
        let key = (contest.id, view);
        let state =
            (contest.revision, contest.schedule.phase(now), contest.schedule.has_frozen(now));
        let results_revision = mirror.results_revision(contest);
        if let Some(kept) = lock(&self.boards.0).get_mut(&key).filter(|kept| kept.state == state) {
            let is_recent = freshness == Freshness::Recent && started < kept.good_until;
            if is_recent || kept.results_revision == results_revision {
                return kept.board.clone();
            }
            // While this request makes the next board, the others keep to the last.
            kept.good_until = started + MAX_AGE;
        }
        let material = Material::gather(&mirror, contest, view);
        drop(mirror);
        let board = Arc::new(material.rank(now));
        if !matches!(view, View::After(_)) {
            let good_until = Instant::now() + (started.elapsed() * AGE_PER_COST).min(MAX_AGE);
            let kept = Kept { board: board.clone(), state, results_revision, good_until };
            lock(&self.boards.0).insert(key, kept);
        }
        board
    }
}

impl Material {
    fn gather(mirror: &Mirror, contest: &Contest, view: View) -> Self {
        let problems: Vec<_> = mirror.problems_of(contest).collect();
        let accounts =
            mirror.entrants_of(contest).map(|entrant| &mirror.accounts[&entrant.account]);
        let teams = accounts.filter(|account| account.role == Role::Team);
        let names: HashMap<_, _> = teams.map(|team| (team.id, team.name.clone())).collect();
        let mut tallies = HashMap::new();
        let mut entries = Vec::new();
        for &account in names.keys() {
            let mut own = vec![Tally::default(); problems.len()];
            let mut submissions: Vec<_> = mirror.submissions_of(contest, Some(account)).collect();
            submissions.retain(|one| !one.is_struck && one.kind != SubmissionKind::Trial);
            submissions.sort_by_key(|one| one.elapsed_ms);
            let user = user_of(account);
            for submission in submissions {
                let position = problems.partition_point(|one| one.id < submission.problem);
                let minimised = mirror.package_of(problems[position]).facts.is_minimised;
                let is_hidden = view == View::Public && is_frozen(contest, submission);
                let judging = judging_in(mirror, submission, view);
                let ruling = judging.ruling().filter(|_| !is_hidden);
                let entry = ruling.map(|verdict| ContestEntry {
                    id: String::new(),
                    sitting: String::new(),
                    user: user.clone(),
                    problem: position,
                    elapsed_ms: submission.elapsed_ms,
                    upsolving: submission.kind == SubmissionKind::AfterTheEnd,
                    verdict,
                    score: judging.score,
                    minimised,
                    size: submission.size as u32,
                });
                if submission.kind == SubmissionKind::InTime {
                    own[position].count(
                        contest.scoring,
                        entry.as_ref(),
                        is_hidden.then_some(submission.id),
                    );
                }
                entries.extend(entry);
            }
            tallies.insert(account, own);
        }
        let listed = |name: &String| ContestProblem {
            id: ProblemId { name: name.clone(), place: String::new() },
            reference: String::new(),
        };
        let plan = Plan {
            name: contest.slug.clone(),
            title: contest.title.clone(),
            scoring: contest.scoring,
            penalty: contest.penalty as u32,
            // Whether a submission was in time was settled when it arrived.
            duration_ms: i64::MAX,
            problems: problems.iter().map(|problem| listed(&problem.slug)).collect(),
        };
        Self { plan, names, entries, tallies }
    }

    fn rank(mut self, now: i64) -> Board {
        let scoring = self.plan.scoring;
        self.entries.sort_by_key(|entry| entry.elapsed_ms);
        let standings = Standings::of(&self.plan, scoring, &self.entries);
        let rank_of_absent = rank_after(&standings);
        let mut results: HashMap<User, Row> =
            standings.rows.into_iter().map(|row| (row.user.clone(), row)).collect();
        let mut rows = Vec::new();
        for (account, name) in self.names {
            let user = user_of(account);
            let blank_cells = || vec![Cell::default(); self.plan.problems.len()];
            let results = results.remove(&user).unwrap_or_else(|| Row::of(&user, blank_cells(), 0));
            let tallies = self.tallies.remove(&account).unwrap_or_default();
            let rank = results.rank.unwrap_or(rank_of_absent);
            rows.push(BoardRow { account, name, rank, results, tallies });
        }
        rows.sort_by_cached_key(|row| (row.rank, row.name.to_lowercase(), row.account));
        let problems = standings.problems;
        Board { made_ms: now, rows, problems, drawn_rows: OnceLock::new(), json: OnceLock::new() }
    }
}

/// Teams may share a name, so the standings know them by number.
fn user_of(account: i64) -> User {
    account.to_string().parse().expect("a number is a valid name")
}

fn judging_in<'a>(mirror: &'a Mirror, submission: &Submission, view: View) -> &'a Judging {
    let is_wanted = |judging: &&Judging| {
        judging.standing == Standing::Proposed
            && judging.verdict.is_some()
            && judging.rejudge.map(View::After) == Some(view)
    };
    mirror
        .judgings_of(submission)
        .find(is_wanted)
        .unwrap_or_else(|| mirror.current_judging(submission))
}

/// The rank of the teams that have no verdict. They tie with any that have earned nothing.
fn rank_after(standings: &Standings) -> usize {
    let ranked = standings.rows.partition_point(|row| row.rank.is_some());
    let Some(last) = standings.rows[..ranked].last() else { return 1 };
    let last_rank = last.rank.unwrap_or(1);
    match standings.scoring {
        Scoring::Score if last.score <= 0.0 => last_rank,
        Scoring::Score => ranked + 1,
        _ if last.solved == 0 => last_rank,
        Scoring::Solved => last_rank + 1,
        Scoring::Icpc | Scoring::Golf => ranked + 1,
    }
}

impl Tally {
    /// `entry` is `None` if the verdict is not known, or not to be shown.
    fn count(&mut self, scoring: Scoring, entry: Option<&ContestEntry>, frozen: Option<i64>) {
        if self.is_settled {
            return;
        }
        let Some(entry) = entry else {
            self.pending += 1;
            self.frozen.extend(frozen);
            return;
        };
        self.judged += 1;
        let is_accepted = entry.verdict == Verdict::Accepted;
        let is_better = |score: f64| match self.best_score {
            Some(best) if entry.minimised => score < best,
            best => score > best.unwrap_or(0.0),
        };
        let has_improved = match entry.score {
            Some(score) if scoring == Scoring::Score => is_better(score),
            _ => is_accepted && self.improved_ms.is_none(),
        };
        if has_improved {
            self.best_score = entry.score;
            self.improved_ms = Some(entry.elapsed_ms);
        }
        self.is_settled = is_accepted && matches!(scoring, Scoring::Icpc | Scoring::Solved);
    }
}

impl Board {
    /// The frozen submissions of the lowest team that has any, on its first such problem.
    pub fn next_to_reveal(&self) -> Option<&[i64]> {
        let mut tallies = self.rows.iter().rev().flat_map(|row| &row.tallies);
        tallies.find(|tally| !tally.frozen.is_empty()).map(|tally| tally.frozen.as_slice())
    }
}
