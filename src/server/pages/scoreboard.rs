//! The scoreboard, and the projector's view of it.

use super::layout::{Page, countdown};
use super::parts::{self, Paging, contest_path, name};
use crate::contest::standings::Cell;
use crate::contest::{Scoring, clock};
use crate::report::standings::rounded_score;
use crate::server::contests::board::{Board, BoardRow, Freshness, Tally, View};
use crate::server::contests::control::{Control, control};
use crate::server::contests::schedule::Phase;
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::Contest;
use crate::server::refusal::{Outcome, Refusal};
use maud::{Markup, PreEscaped, html};

fn ranked_contest(request: &Request) -> Outcome<&Contest> {
    Some(request.contest()?)
        .filter(|contest| !contest.is_assignment)
        .ok_or_else(|| Refusal::not_found("scoreboard"))
}

fn is_frozen(contest: &Contest, now: i64) -> bool {
    contest.schedule.has_frozen(now) && contest.thawed_ms.is_none()
}

pub fn page(request: &Request) -> Outcome<Reply> {
    let contest = ranked_contest(request)?;
    let is_frozen = is_frozen(contest, request.now);
    let is_staff = request.viewer.is_staff();
    let view = if is_staff && is_frozen { View::Staff } else { View::Public };
    let board = request.server.board(contest, view, Freshness::Recent, request.now);
    let paging = Paging::of(request, board.rows.len());
    let own = request.viewer.id();
    let rows = board
        .rows
        .iter()
        .enumerate()
        .filter(|(at, row)| paging.shows(*at) || Some(row.account) == own);
    let rows: Vec<usize> = rows.map(|(at, _)| at).collect();
    let mirror = request.server.mirror();
    let body = html! {
        div.heading { h1 { "Scoreboard" } a href={ (contest_path(contest)) "/projector" } { "Projector view" } }
        div #board data-live {
            @if is_frozen {
                p.notice {
                    b { "Frozen" } " at " (clock::hours(contest.schedule.freeze_at_ms.unwrap_or(0))) ". "
                    @if is_staff { "You see every result; the teams do not." } @else { "Later submissions are marked ?, and your own verdicts are under Submissions." }
                }
            }
            (table(request, &mirror, contest, &board, &rows, own))
            (paging.links(request))
            p.faint.legend { (legend(contest.scoring)) }
        }
    };
    Ok(Page::new("Scoreboard").under("/scoreboard").draw(request, &mirror, body))
}

/// It shows what the public may see, whoever is signed in at the projector.
pub fn projector(request: &Request) -> Outcome<Reply> {
    let contest = ranked_contest(request)?;
    let board = request.server.board(contest, View::Public, Freshness::Recent, request.now);
    let mirror = request.server.mirror();
    let is_frozen = is_frozen(contest, request.now);
    let can_reveal = is_frozen && contest.schedule.phase(request.now) == Phase::Ended;
    let revealed =
        contest.last_revealed.filter(|_| is_frozen).map(|id| mirror.submissions[&id].account);
    let rows: Vec<usize> = (0..board.rows.len()).collect();
    let body = html! {
        div.heading {
            h1 { a.plain href={ (contest_path(contest)) "/scoreboard" } { (name(&contest.title)) } }
            div #reveal .actions data-live {
                @if is_frozen { span.badge { "Frozen" } }
                @if can_reveal && request.viewer.is_admin() {
                    form.inline data-reveal method="post" action={ (contest_path(contest)) "/reveal" } {
                        (parts::token(request))
                        button { @if board.next_to_reveal().is_some() { "Reveal the next" } @else { "Finish" } " (space)" }
                    }
                }
            }
            (countdown(request, contest))
        }
        div #board data-live data-revealing[revealed.is_some()] { (table(request, &mirror, contest, &board, &rows, revealed)) }
    };
    Ok(Page::new("Projector").styled("projector").draw(request, &mirror, body))
}

/// Shows one more frozen result, from the bottom up. After the last, the freeze is over.
pub fn reveal_next(request: &Request) -> Outcome<Reply> {
    let contest = ranked_contest(request)?;
    let Request { server, now, .. } = request;
    server.catch_up();
    let board = server.board(contest, View::Public, Freshness::Exact, *now);
    let next = board.next_to_reveal().map_or(Control::Thaw, |ids| Control::Reveal(ids.to_vec()));
    server.change(|transaction| control(transaction, contest.id, next, *now))?;
    Ok(Reply::redirect(&format!("{}/projector", contest_path(contest))))
}

fn table(
    request: &Request,
    mirror: &Mirror,
    contest: &Contest,
    board: &Board,
    rows: &[usize],
    marked: Option<i64>,
) -> Markup {
    let scoring = contest.scoring;
    let has_started = contest.schedule.has_started(request.now);
    // A thousand viewers share one drawing of the rows.
    let drawn = board.drawn_rows.get_or_init(|| {
        board.rows.iter().map(|row| cells(row, scoring, has_started).into_string()).collect()
    });
    let problems = mirror.problems_of(contest).zip(&board.problems).filter(|_| has_started);
    html! {
        div.scrolling tabindex="0" role="region" aria-label="Standings" { table.board {
            thead { tr {
                th.rank scope="col" { "#" }
                th.team scope="col" { "Team" }
                th scope="col" { "Solved" }
                @match scoring {
                    Scoring::Icpc => th scope="col" { "Penalty" },
                    Scoring::Score => th scope="col" { "Score" },
                    Scoring::Golf => th scope="col" { "Bytes" },
                    Scoring::Solved => {},
                }
                @for (problem, totals) in problems {
                    th scope="col" {
                        a href=(parts::problem_path(contest, problem)) title=(mirror.package_of(problem).facts.title) { (problem.label) }
                        small title="Teams that have solved it" { (totals.solvers) " ✓" }
                    }
                }
            } }
            tbody { @for &at in rows {
                @let account = board.rows[at].account;
                tr id={ "team-" (account) } aria-current=[(marked == Some(account)).then_some("true")] { (PreEscaped(&drawn[at])) }
            } }
        } }
        @if board.rows.is_empty() { p.faint { "No team has joined yet." } }
    }
}

fn cells(row: &BoardRow, scoring: Scoring, has_started: bool) -> Markup {
    let results = &row.results;
    html! {
        td.rank { (row.rank) }
        th.team scope="row" { (name(&row.name)) }
        td { b { (results.solved) } }
        @match scoring {
            Scoring::Icpc => td { (results.penalty) },
            Scoring::Score => td { b { (rounded_score(results.score)) } },
            Scoring::Golf => td { (results.bytes) },
            Scoring::Solved => {},
        }
        @for (one, tally) in results.cells.iter().zip(&row.tallies).filter(|_| has_started) { (cell(one, tally, scoring)) }
    }
}

/// Each state has a sign of its own, so it can be read without colour.
fn cell(cell: &Cell, tally: &Tally, scoring: Scoring) -> Markup {
    let sign = if cell.first_to_solve { "★" } else { "✓" };
    let points =
        cell.score.filter(|&score| scoring == Scoring::Score && (cell.solved || score != 0.0));
    let tries = tally.judged + tally.pending;
    let (class, text) = match (points, cell.minute) {
        (Some(points), _) if cell.solved => ("solved", format!("{sign} {}", rounded_score(points))),
        (Some(points), _) => ("partial", rounded_score(points)),
        (_, Some(_)) if scoring == Scoring::Golf => {
            ("solved", format!("{sign} {}", cell.bytes.unwrap_or(0)))
        }
        (_, Some(minute)) => ("solved", format!("{sign} {minute}")),
        _ if tally.pending > 0 => ("pending", "?".into()),
        _ if cell.upsolved => ("upsolved", "(✓)".into()),
        _ if tries > 0 => ("rejected", "✗".into()),
        _ => return html! { td {} },
    };
    let note = match (tally.judged, tally.pending) {
        (0, 0) => String::new(),
        (1, 0) => "1 try".into(),
        (judged, 0) => format!("{judged} tries"),
        (0, pending) => format!("{pending} new"),
        (judged, pending) => format!("{judged} + {pending} new"),
    };
    html! { td class=(class) { (text) small { (note) } } }
}

fn legend(scoring: Scoring) -> String {
    let solved = match scoring {
        Scoring::Icpc | Scoring::Solved => "solved, at that minute",
        Scoring::Score => "solved, with those points",
        Scoring::Golf => "solved, in so many bytes",
    };
    format!(
        "✓ {solved} · ★ first to solve · ✗ rejected · ? not known yet · (✓) solved after the end"
    )
}
