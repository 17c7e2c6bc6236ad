//! Beginning a rejudge, seeing what it would change, and settling it.

use super::layout::Page;
use super::manage;
use super::parts::{self, Paging, contest_path, name, submission_path};
use super::uploads::{Upload, tell_terminal};
use crate::server::contests::board::{Board, Freshness, View};
use crate::server::contests::rejudge::{self, Scope};
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::problems::{find_replacement, publish};
use crate::server::records::{Contest, Judging, Rejudge, RejudgeState, Standing};
use crate::server::refusal::{Outcome, Refusal};
use crate::text::count;
use maud::{Markup, html};
use std::collections::HashMap;

fn path_of(contest: &Contest, rejudge: &Rejudge) -> String {
    format!("{}/rejudges/{}", contest_path(contest), rejudge.id)
}

fn begin_with(request: &Request, scope: Scope) -> Outcome<Reply> {
    let contest = request.contest()?;
    let rejudge =
        request.server.change(|transaction| rejudge::begin(transaction, contest.id, scope))?;
    request.server.wake_workers();
    Ok(Reply::redirect(&path_of(contest, &rejudge)))
}

pub fn begin(request: &Request) -> Outcome<Reply> {
    let form = &request.form;
    let scope = match (form.given("problem"), form.given("submission"), form.text("scope")) {
        (Some(name), ..) => {
            Scope::Problem(request.problem_called(&request.server.mirror(), name)?.id)
        }
        (_, Some(id), _) => {
            Scope::Submission(id.parse().map_err(|_| Refusal::not_found("submission"))?)
        }
        (.., "errors") => Scope::JudgeErrors,
        (.., "all") => Scope::Contest,
        _ => return Err(Refusal::invalid("say what is to be rejudged")),
    };
    begin_with(request, scope)
}

pub fn replace(request: &Request) -> Outcome<Reply> {
    let server = &request.server;
    let problem = request.problem()?.id;
    let upload = Upload::of(request)?;
    let candidate = find_replacement(server, &upload.path, request.contest()?.is_assignment);
    let package =
        candidate.and_then(|candidate| publish(server, &candidate, &tell_terminal(request)));
    begin_with(
        request,
        Scope::Replacement { problem, package: package.map_err(|error| upload.blame(error))? },
    )
}

fn named_rejudge(request: &Request) -> Outcome<Rejudge> {
    request.server.catch_up();
    let found = request.server.mirror().rejudges.get(&request.number("rejudge")?).cloned();
    let contest = request.contest()?;
    found
        .filter(|rejudge| rejudge.contest == contest.id)
        .ok_or_else(|| Refusal::not_found("rejudge"))
}

pub fn page(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let rejudge = named_rejudge(request)?;
    let is_open = rejudge.state == RejudgeState::Open;
    let board = |view| request.server.board(contest, view, Freshness::Exact, request.now);
    let boards = (is_open && !contest.is_assignment)
        .then(|| (board(View::Staff), board(View::After(rejudge.id))));
    let mirror = request.server.mirror();
    let judgings: Vec<&Judging> =
        mirror.judgings.values().filter(|one| one.rejudge == Some(rejudge.id)).collect();
    let waiting = judgings.iter().filter(|judging| judging.is_waiting()).count();
    let pairs = judgings
        .iter()
        .filter(|new| new.verdict.is_some())
        .filter_map(|&new| Some((former(&mirror, new)?, new)));
    let changes: Vec<_> =
        pairs.filter(|(old, new)| (old.verdict, old.score) != (new.verdict, new.score)).collect();
    let paging = Paging::of(request, changes.len());
    let button = |action, label, question| {
        parts::button(request, &path_of(contest, &rejudge), ("action", action), label, question)
    };
    let body = html! {
        h1 { "Rejudge of " (rejudge.subject) }
        div #rejudge data-live {
            p aria-live="polite" data-soon[waiting > 0] {
                (judgings.len() - waiting) " of " (count(judgings.len(), "submission")) " judged. "
                b { @if changes.len() == 1 { "1 result differs." } @else { (changes.len()) " results differ." } }
            }
            @match rejudge.state {
                RejudgeState::Open => div.actions {
                    span.main { (button("apply", "Apply", if waiting > 0 { "Some are still to be judged, and will count unseen. Apply anyway?" } else { "" })) }
                    (button("discard", "Discard", ""))
                    span.faint { "Until you apply it, the teams see nothing of it." }
                },
                RejudgeState::Applied => p.notice.good { "It has been applied." },
                RejudgeState::Discarded => p.notice { "It has been discarded." },
            }
            @if !changes.is_empty() {
                h2 { "Verdicts" }
                div.scrolling { table.rows {
                    thead { tr { th { "#" } th { "Team" } th { "Problem" } th { "Before" } th { "After" } } }
                    tbody { @for (old, new) in paging.select(&changes) { (change(&mirror, contest, old, new)) } }
                } }
                (paging.links(request))
            }
            @if let Some((before, after)) = &boards { (rank_changes(before, after)) }
        }
    };
    Ok(Page::new("Rejudge").under("/manage").draw(request, &mirror, body))
}

/// The judging that counted when `new` was begun.
fn former<'a>(mirror: &'a Mirror, new: &Judging) -> Option<&'a Judging> {
    let mut all = mirror.judgings_of(&mirror.submissions[&new.submission]);
    all.rfind(|judging| judging.id < new.id && judging.standing != Standing::Proposed)
}

fn change(mirror: &Mirror, contest: &Contest, old: &Judging, new: &Judging) -> Markup {
    let submission = &mirror.submissions[&new.submission];
    let path = submission_path(contest, submission);
    html! {
        tr {
            td { a href=(path) { (submission.id) } }
            td { (name(&mirror.accounts[&submission.account].name)) }
            td { (mirror.problems[&submission.problem].label) }
            @for judging in [old, new] { td { a.plain href={ (path) "?judging=" (judging.id) } { (parts::result(mirror, judging)) } } }
        }
    }
}

fn rank_changes(before: &Board, after: &Board) -> Markup {
    let ranks: HashMap<i64, usize> =
        before.rows.iter().map(|row| (row.account, row.rank)).collect();
    let pairs = after.rows.iter().filter_map(|row| Some((row, *ranks.get(&row.account)?)));
    let moved: Vec<_> =
        pairs.filter(|(row, rank)| row.rank != *rank).take(parts::ROWS_PER_PAGE).collect();
    html! {
        @if !moved.is_empty() {
            h2 { "Ranks" }
            table.rows {
                thead { tr { th { "Team" } th { "Before" } th { "After" } } }
                tbody { @for (row, rank) in moved { tr { td { (name(&row.name)) } td { (rank) } td { (row.rank) } } } }
            }
        }
    }
}

pub fn settle(request: &Request) -> Outcome<Reply> {
    let rejudge = named_rejudge(request)?;
    let state = match request.form.text("action") {
        "apply" => RejudgeState::Applied,
        "discard" => RejudgeState::Discarded,
        _ => return Err(Refusal::invalid("a rejudge is either applied or discarded")),
    };
    if rejudge.replacement.is_some() && !request.viewer.is_admin() {
        return Err(Refusal::forbidden("only an admin can settle a new version of a problem"));
    }
    request.server.change(|transaction| rejudge::settle(transaction, rejudge.id, state))?;
    let contest = request.contest()?;
    let is_applied = state == RejudgeState::Applied;
    Ok(Reply::redirect(&if is_applied {
        path_of(contest, &rejudge)
    } else {
        manage::path_of(contest)
    }))
}
