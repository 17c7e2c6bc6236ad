//! Ranks entrants by their entries. Serialised, these are the JSON of the standings.

use super::{ContestEntry, Plan, Scoring, letter};
use crate::contest::User;
use crate::contest::clock::MINUTE;
use crate::model::Verdict;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::HashMap;

/// What an accepted solution of an unscored problem is worth.
pub const FULL_SCORE: f64 = 100.0;

#[derive(Debug, PartialEq, Serialize)]
pub struct Standings {
    pub scoring: Scoring,
    #[serde(rename = "standings")]
    pub rows: Vec<Row>,
    pub problems: Vec<Totals>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Row {
    /// `None` for someone who submitted only after the end.
    pub rank: Option<usize>,
    pub user: User,
    pub solved: usize,
    /// Minutes, by ICPC rules.
    pub penalty: i64,
    pub score: f64,
    pub bytes: u64,
    pub upsolved: usize,
    #[serde(rename = "problems")]
    pub cells: Vec<Cell>,
}

/// One entrant on one problem. Only `upsolved` tells of anything after the end.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Cell {
    pub solved: bool,
    pub submissions: u32,
    /// Before the first accepted one, leaving out compile errors.
    pub rejected: u32,
    /// Of the first accepted one, rounded down.
    pub minute: Option<i64>,
    pub score: Option<f64>,
    /// Of the shortest accepted source.
    pub bytes: Option<u32>,
    pub first_to_solve: bool,
    pub upsolved: bool,
}

/// All entrants on one problem.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub label: String,
    pub name: String,
    pub solvers: usize,
    pub submissions: usize,
    pub upsolvers: usize,
    pub first_to_solve: Option<First>,
    /// The best score, if this is a problem on which lower is better.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lowest_score: Option<f64>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct First {
    pub user: User,
    pub elapsed_ms: i64,
}

impl Standings {
    /// `entries` are in the order of their times.
    pub fn of(plan: &Plan, scoring: Scoring, entries: &[ContestEntry]) -> Self {
        let totals = |(position, problem): (usize, &super::ContestProblem)| Totals {
            label: letter(position),
            name: problem.id.name.clone(),
            ..Totals::default()
        };
        let mut problems: Vec<Totals> = plan.problems.iter().enumerate().map(totals).collect();
        let mut entrants: HashMap<&User, Vec<Cell>> = HashMap::new();
        for entry in entries {
            let blank = || vec![Cell::default(); plan.problems.len()];
            let cell = &mut entrants.entry(&entry.user).or_insert_with(blank)[entry.problem];
            // A friend may have allowed themselves longer.
            if entry.upsolving || entry.elapsed_ms >= plan.duration_ms {
                cell.upsolved |= entry.verdict == Verdict::Accepted;
            } else {
                cell.count(entry, &mut problems[entry.problem]);
            }
        }
        for (position, totals) in problems.iter().enumerate() {
            if let Some(lowest) = totals.lowest_score {
                for cell in entrants.values_mut().map(|cells| &mut cells[position]) {
                    cell.score = cell.score.map(|own| relative_score(own, lowest));
                }
            }
        }
        let mut rows: Vec<Row> =
            entrants.into_iter().map(|(user, cells)| Row::of(user, cells, plan.penalty)).collect();
        for (position, totals) in problems.iter_mut().enumerate() {
            totals.upsolvers = rows.iter().filter(|row| row.cells[position].upsolved).count();
        }
        rank(&mut rows, scoring);
        Self { scoring, rows, problems }
    }

    /// One for each problem; none if `user` has no entries.
    pub fn cells_of(&self, user: &User) -> &[Cell] {
        self.rows.iter().find(|row| row.user == *user).map_or(&[], |row| &row.cells)
    }
}

impl Cell {
    fn count(&mut self, entry: &ContestEntry, totals: &mut Totals) {
        let is_accepted = entry.verdict == Verdict::Accepted;
        self.submissions += 1;
        totals.submissions += 1;
        let score = entry.score.unwrap_or(if is_accepted { FULL_SCORE } else { 0.0 });
        if entry.verdict != Verdict::CompileError && !is_accepted && !self.solved {
            self.rejected += 1;
        }
        if !entry.minimised && entry.verdict != Verdict::CompileError {
            self.score = Some(self.score.map_or(score, |best| best.max(score)));
        } else if is_accepted || entry.verdict == Verdict::Partial {
            for best in [&mut self.score, &mut totals.lowest_score] {
                *best = Some(best.map_or(score, |best| best.min(score)));
            }
        }
        if !is_accepted {
            return;
        }
        self.bytes = Some(self.bytes.map_or(entry.size, |least| least.min(entry.size)));
        if !self.solved {
            self.solved = true;
            self.minute = Some(entry.elapsed_ms / MINUTE);
            totals.solvers += 1;
            let first = || First { user: entry.user.clone(), elapsed_ms: entry.elapsed_ms };
            self.first_to_solve =
                totals.first_to_solve.get_or_insert_with(first).elapsed_ms == entry.elapsed_ms;
        }
    }
}

/// Where lower is better, scores cannot be added to others, so the lowest is worth full points.
fn relative_score(own: f64, lowest: f64) -> f64 {
    if own == lowest {
        FULL_SCORE
    } else if lowest > 0.0 {
        FULL_SCORE * lowest / own
    } else {
        0.0
    }
}

impl Row {
    pub fn of(user: &User, mut cells: Vec<Cell>, penalty: u32) -> Self {
        for cell in cells.iter_mut().filter(|cell| cell.solved) {
            cell.upsolved = false;
        }
        let minutes =
            |cell: &Cell| Some(cell.minute? + i64::from(cell.rejected) * i64::from(penalty));
        let score = cells.iter().filter_map(|cell| cell.score).fold(0.0, |sum, score| sum + score);
        Self {
            rank: None,
            user: user.clone(),
            solved: cells.iter().filter(|cell| cell.solved).count(),
            penalty: cells.iter().filter_map(minutes).sum(),
            // Rounding makes 0.1 + 0.2 tie with 0.3.
            score: (score * 1e6).round() / 1e6,
            bytes: cells.iter().filter_map(|cell| cell.bytes).map(u64::from).sum(),
            upsolved: cells.iter().filter(|cell| cell.upsolved).count(),
            cells,
        }
    }

    fn took_part(&self) -> bool {
        self.cells.iter().any(|cell| cell.submissions > 0)
    }

    /// The better row is the lesser.
    fn compare(&self, other: &Self, scoring: Scoring) -> Ordering {
        let by_solved = other.solved.cmp(&self.solved);
        match scoring {
            Scoring::Icpc => by_solved.then(self.penalty.cmp(&other.penalty)),
            Scoring::Solved => by_solved,
            Scoring::Score => other.score.total_cmp(&self.score),
            Scoring::Golf => by_solved.then(self.bytes.cmp(&other.bytes)),
        }
    }
}

/// Equal rows share a rank. By solved count the next rank follows on (1, 1, 2); otherwise it
/// counts everyone ahead (1, 1, 3).
fn rank(rows: &mut [Row], scoring: Scoring) {
    rows.sort_by(|a, b| {
        let by_presence = b.took_part().cmp(&a.took_part());
        by_presence.then(a.compare(b, scoring)).then_with(|| a.user.cmp(&b.user))
    });
    let ranked = rows.partition_point(Row::took_part);
    let mut rank = 1;
    for equals in rows[..ranked].chunk_by_mut(|a, b| a.compare(b, scoring).is_eq()) {
        equals.iter_mut().for_each(|row| row.rank = Some(rank));
        rank += if scoring == Scoring::Solved { 1 } else { equals.len() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::ContestProblem;
    use crate::contest::ProblemId;
    use Verdict::{Accepted as AC, CompileError as CE, Partial, WrongAnswer as WA};

    /// User, problem, second, verdict, and a number that is both the size and any score.
    type Entry = (&'static str, usize, i64, Verdict, u32);

    fn standings(scoring: Scoring, log: &[Entry]) -> Standings {
        let problem = |name: &str| ContestProblem {
            id: ProblemId { name: name.into(), place: String::new() },
            reference: String::new(),
        };
        let name = String::new();
        let title = String::new();
        let problems = ["a", "b", "lowest-wins"].map(problem).into();
        let plan = Plan { name, title, scoring, penalty: 20, duration_ms: 60 * MINUTE, problems };
        let entry = |&(user, problem, second, verdict, size): &Entry| ContestEntry {
            id: String::new(),
            sitting: String::new(),
            user: user.parse().unwrap(),
            problem,
            elapsed_ms: second * 1000,
            upsolving: false,
            verdict,
            score: (verdict == Partial).then_some(f64::from(size) / 10.0),
            minimised: problem == 2,
            size,
        };
        Standings::of(&plan, scoring, &log.iter().map(entry).collect::<Vec<_>>())
    }

    fn ranks(standings: &Standings) -> Vec<(&str, usize)> {
        standings.rows.iter().map(|row| (row.user.name(), row.rank.unwrap_or(0))).collect()
    }

    #[test]
    fn icpc_charges_only_rejections_before_a_solve() {
        let log = [
            ("p", 0, 10, CE, 1),
            ("p", 0, 20, WA, 1),
            ("p", 1, 30, WA, 1),
            ("p", 0, 119, AC, 1),
            ("p", 0, 200, WA, 1),
            ("p", 0, 300, AC, 1),
            ("q", 0, 21 * 60, AC, 1),
            ("r", 1, 22 * 60, AC, 1),
        ];
        let found = standings(Scoring::Icpc, &log);
        assert_eq!(ranks(&found), [("p", 1), ("q", 1), ("r", 3)]);
        assert_eq!(found.rows.iter().map(|row| row.penalty).collect::<Vec<_>>(), [21, 21, 22]);
        assert_eq!((found.problems[0].solvers, found.problems[0].submissions), (2, 6));
        assert_eq!(found.problems[0].first_to_solve.as_ref().unwrap().elapsed_ms, 119_000);
        assert_eq!(ranks(&standings(Scoring::Solved, &log)), [("p", 1), ("q", 1), ("r", 1)]);
    }

    #[test]
    fn golf_takes_the_shortest_accepted_source_after_the_count() {
        let log = [
            ("p", 0, 1, AC, 90),
            ("p", 0, 2, WA, 5),
            ("q", 0, 3, AC, 80),
            ("p", 0, 4, AC, 70),
            ("p", 0, 5, AC, 99),
            ("r", 0, 6, AC, 500),
            ("r", 1, 7, AC, 500),
        ];
        let found = standings(Scoring::Golf, &log);
        assert_eq!(ranks(&found), [("r", 1), ("p", 2), ("q", 3)]);
        assert_eq!(found.rows[1].bytes, 70);
    }

    #[test]
    fn the_best_scores_add_up() {
        let log = [
            ("p", 0, 1, Partial, 1),
            ("p", 1, 2, Partial, 2),
            ("p", 1, 3, WA, 0),
            ("q", 0, 4, Partial, 3),
            ("r", 0, 5, AC, 0),
        ];
        let found = standings(Scoring::Score, &log);
        assert_eq!(ranks(&found), [("r", 1), ("p", 2), ("q", 2)]);
        assert_eq!(found.rows.iter().map(|row| row.score).collect::<Vec<_>>(), [100.0, 0.3, 0.3]);
    }

    #[test]
    fn where_lower_is_better_scores_are_shares_of_the_lowest() {
        let log = [
            ("p", 2, 1, Partial, 80),
            ("p", 2, 2, Partial, 40),
            ("q", 2, 3, Partial, 10),
            ("q", 2, 4, Partial, 90),
            ("r", 2, 5, WA, 0),
        ];
        let found = standings(Scoring::Score, &log);
        assert_eq!(ranks(&found), [("q", 1), ("p", 2), ("r", 3)]);
        assert_eq!(found.rows.iter().map(|row| row.score).collect::<Vec<_>>(), [100.0, 25.0, 0.0]);
    }

    #[test]
    fn what_comes_at_the_end_or_later_is_upsolving() {
        let log = [
            ("q", 0, 1, WA, 1),
            ("r", 0, 3599, AC, 9),
            ("p", 0, 3600, AC, 1),
            ("r", 0, 3601, AC, 1),
        ];
        let found = standings(Scoring::Golf, &log);
        assert_eq!(ranks(&found), [("r", 1), ("q", 2), ("p", 0)]);
        assert_eq!(
            (found.rows[0].bytes, found.rows[0].upsolved, found.rows[2].upsolved),
            (9, 0, 1)
        );
        let totals = &found.problems[0];
        assert_eq!((totals.solvers, totals.submissions, totals.upsolvers), (1, 2, 1));
    }
}
