//! Contests as text and as JSON, apart from the table of standings.

use super::columns::Align::{Left, Right};
use super::columns::{self, plain};
use super::{Line, Tone, json, standings};
use crate::contest::exchange::Merged;
use crate::contest::standings::{Cell, Standings};
use crate::contest::{Contest, Scoring, clock, letter};
use crate::text::count;
use serde::Serialize;
use std::collections::BTreeMap;

/// A contest in JSON.
#[derive(Serialize)]
struct Summary<'a> {
    id: i64,
    name: &'a str,
    title: &'a str,
    scoring: Scoring,
    penalty: u32,
    start: String,
    end: String,
    running: bool,
    seconds_left: i64,
    problems: Vec<&'a str>,
}

impl<'a> Summary<'a> {
    fn of(contest: &'a Contest, now: i64) -> Self {
        let plan = &contest.plan;
        Self {
            id: contest.id,
            name: &plan.name,
            title: &plan.title,
            scoring: plan.scoring,
            penalty: plan.penalty,
            start: clock::universal(contest.start_ms),
            end: clock::universal(contest.end_ms),
            running: contest.is_running(now),
            seconds_left: contest.seconds_left(now),
            problems: plan.problems.iter().map(|problem| problem.id.name.as_str()).collect(),
        }
    }
}

pub fn status_json(contest: &Contest, now: i64) -> String {
    json::document(&BTreeMap::from([("contest", Summary::of(contest, now))]))
}

pub fn list_json(contests: &[Contest], now: i64) -> String {
    let summaries: Vec<Summary> =
        contests.iter().map(|contest| Summary::of(contest, now)).collect();
    json::document(&BTreeMap::from([("contests", summaries)]))
}

pub fn standings_json(contest: &Contest, standings: &Standings, now: i64) -> String {
    #[derive(Serialize)]
    struct Body<'a> {
        contest: Summary<'a>,
        #[serde(flatten)]
        standings: &'a Standings,
    }
    json::document(&Body { contest: Summary::of(contest, now), standings })
}

/// The clock, and each problem with one user's state on it. `cells` is empty before they submit.
pub fn status(contest: &Contest, cells: &[Cell], now: i64) -> Vec<Line> {
    let rows = contest.plan.problems.iter().enumerate().map(|(position, problem)| {
        let state = cells.get(position).map(state).unwrap_or_default();
        vec![Line::new(Tone::Strong, letter(position)), plain(&problem.id.name), state]
    });
    let mut lines = Vec::from(standings::heading(contest, contest.plan.scoring, now));
    lines.extend(columns::table(&[("", Left); 3], rows));
    lines
}

fn state(cell: &Cell) -> Line {
    if cell.solved {
        Line::new(Tone::Good, "solved")
    } else if cell.upsolved {
        Line::new(Tone::Caution, "upsolved")
    } else if cell.submissions > 0 {
        Line::new(Tone::Bad, count(cell.submissions, "attempt"))
    } else {
        Line::default()
    }
}

pub fn list(contests: &[Contest], now: i64) -> Vec<Line> {
    let headings =
        [("id", Right), ("contest", Left), ("problems", Right), ("scoring", Left), ("clock", Left)];
    let rows = contests.iter().map(|contest| {
        vec![
            plain(contest.id),
            Line::new(Tone::Strong, &contest.plan.name),
            plain(contest.plan.problems.len()),
            plain(contest.plan.scoring.name()),
            plain(contest.state(now)),
        ]
    });
    columns::table(&headings, rows)
}

/// What merging one file did.
pub fn merged(merged: &Merged) -> Line {
    let mut text = format!(
        "{}: {} added to {} (contest {}), {} known already",
        merged.path.display(),
        count(merged.added, "submission"),
        merged.contest.plan.name,
        merged.contest.id,
        merged.known,
    );
    if merged.renamed > 0 {
        text += &format!(", {} renamed", merged.renamed);
    }
    plain(text)
}
