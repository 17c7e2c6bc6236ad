//! The API's scoreboard.

use super::objects::Lens;
use super::time::{absolute, relative};
use crate::contest::clock::MINUTE;
use crate::contest::standings::Cell;
use crate::report::json;
use crate::server::contests::board::{Board, BoardRow, Freshness, Tally, View};
use crate::server::http::{Reply, Request};
use crate::server::refusal::{Outcome, Refusal};
use serde_json::{Value, json};

pub fn reply(request: &Request) -> Outcome<Reply> {
    let Request { server, viewer, .. } = request;
    let contest = request.contest()?;
    if !viewer.sees_other_teams(contest) {
        return Err(Refusal::not_found("scoreboard"));
    }
    if request.query.given("group_id").is_some() {
        return Err(Refusal::invalid("there is no such group"));
    }
    server.catch_up();
    let view = if viewer.is_staff() { View::Staff } else { View::Public };
    let board = server.board(contest, view, Freshness::Exact, request.now);
    let text = board.json.get_or_init(|| {
        let mirror = server.mirror();
        let lens = Lens::new(server, &mirror, contest, viewer);
        // Row by row, since a tree of the whole would take many times the text's memory.
        let rows: Vec<String> =
            board.rows.iter().map(|one| json::compact(&row(&lens, &board, one))).collect();
        let time = absolute(board.made_ms);
        let contest_time = relative(lens.contest.schedule.elapsed(board.made_ms));
        let (state, rows) = (lens.state(), rows.join(","));
        format!(
            r#"{{"time":"{time}","contest_time":"{contest_time}","state":{state},"rows":[{rows}]}}"#
        )
        .into()
    });
    Ok(Reply::of("application/json", text.clone()))
}

/// The rules count whole minutes.
fn minutes(elapsed_ms: i64) -> String {
    relative(elapsed_ms / MINUTE * MINUTE)
}

fn row(lens: &Lens, board: &Board, row: &BoardRow) -> Value {
    let results = &row.results;
    let time = row.tallies.iter().filter_map(|tally| tally.improved_ms).max().map(minutes);
    let score = match lens.is_scored() {
        true => json!({"score": results.score, "time": time}),
        false => {
            json!({"num_solved": results.solved, "total_time": relative(results.penalty * MINUTE), "time": time})
        }
    };
    let cells = board.problems.iter().zip(results.cells.iter().zip(&row.tallies));
    let cells = cells.filter(|_| lens.contest.schedule.has_started(board.made_ms));
    let problems: Vec<Value> =
        cells.map(|(totals, (cell, tally))| problem(lens, &totals.name, cell, tally)).collect();
    json!({"rank": row.rank, "team_id": lens.team_id(row.account), "score": score, "problems": problems})
}

fn problem(lens: &Lens, id: &str, cell: &Cell, tally: &Tally) -> Value {
    let mut object =
        json!({"problem_id": id, "num_judged": tally.judged, "num_pending": tally.pending});
    let score = cell.score.unwrap_or(0.0).max(0.0);
    let has_earned = if lens.is_scored() {
        object["score"] = score.into();
        score > 0.0
    } else {
        object["solved"] = cell.solved.into();
        cell.solved
    };
    if has_earned {
        object["time"] = minutes(tally.improved_ms.unwrap_or(0)).into();
    }
    object
}
