//! The organiser's page of a contest: its clock, its problems, and what can be taken away.

use super::layout::Page;
use super::parts::{self, contest_path, problem_path};
use crate::classroom::term::parse_deadline;
use crate::contest::clock;
use crate::error::Context;
use crate::report::classroom::{documents, html as gradebook_page, spreadsheet};
use crate::server::api;
use crate::server::contests::board::{Freshness, View};
use crate::server::contests::control::{self, Control};
use crate::server::contests::schedule::Phase;
use crate::server::contests::{exports, gradebook};
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, RejudgeState};
use crate::server::refusal::{Outcome, Refusal};
use crate::text::count;
use maud::{Markup, html};

pub fn path_of(contest: &Contest) -> String {
    format!("{}/manage", contest_path(contest))
}

pub fn page(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let mirror = request.server.mirror();
    let path = contest_path(contest);
    let is_admin = request.viewer.is_admin();
    let open = mirror
        .rejudges
        .values()
        .filter(|one| one.contest == contest.id && one.state == RejudgeState::Open);
    let body = html! {
        h1 { "Manage" }
        div #rejudges data-live { @for rejudge in open {
            p.notice.caution { a href={ (path) "/rejudges/" (rejudge.id) } { "The rejudge of " (rejudge.subject) } " has yet to be applied or discarded." }
        } }
        div.halves {
            @if is_admin { section.panel { h2 { "Clock" } div #controls data-live { (clock_controls(request, contest)) } } }
            section.panel { h2 { "Joining" } div #joining data-live { (joining(request, &mirror, contest)) } }
        }
        h2 { "Problems" }
        (problems(request, &mirror, contest))
        div.actions {
            (parts::button(request, &format!("{path}/rejudges"), ("scope", "all"), "Rejudge all submissions", ""))
            (parts::button(request, &format!("{path}/rejudges"), ("scope", "errors"), "Rejudge the judge errors", ""))
            span.faint { "A rejudge shows what would change, and counts only once you apply it." }
        }
        h2 { "Export" }
        p.actions {
            @if !contest.is_assignment {
                a href={ (path) "/export/results.csv" } { "Results as CSV" }
                a href={ (path) "/export/results.json" } { "Results as JSON" }
            }
            a href={ (path) "/export/sources.zip" } { "Sources" }
            @if is_admin { a href="/backup" { "Backup of the whole server" } }
        }
    };
    Ok(Page::new("Manage").under("/manage").draw(request, &mirror, body))
}

fn clock_controls(request: &Request, contest: &Contest) -> Markup {
    let path = format!("{}/control", contest_path(contest));
    let button = |action, label, question| {
        parts::button(request, &path, ("action", action), label, question)
    };
    let with_field = |action: &str, label: &str, field: Markup, button: &str| {
        html! {
            form.fields method="post" action=(path) {
                (parts::token(request))
                label { (label) (field) }
                button name="action" value=(action) { (button) }
            }
        }
    };
    let time_field = || html! { input type="datetime-local" name="time" required; };
    let phase = contest.schedule.phase(request.now);
    let has_frozen = contest.schedule.has_frozen(request.now);
    let is_under_way = matches!(phase, Phase::Running | Phase::Paused);
    let is_contest = !contest.is_assignment;
    let is_revealed = contest.thawed_ms.is_some() || contest.last_revealed.is_some();
    html! {
        div.actions {
            @if phase == Phase::Waiting { span.main { (button("start", "Start now", "")) } }
            @if phase == Phase::Waiting && contest.schedule.start_ms.is_some() { (button("hold", "Stop the countdown", "")) }
            @if phase == Phase::Running && is_contest { (button("pause", "Pause", "")) }
            @if phase == Phase::Paused { span.main { (button("resume", "Resume", "")) } }
            @if is_under_way && is_contest && !has_frozen { (button("freeze", "Freeze now", "Hide new results until after the end?")) }
            @if is_under_way { (button("end", "End now", "End it now, for everyone?")) }
            @if phase == Phase::Ended && has_frozen && contest.thawed_ms.is_none() {
                a.button.primary href={ (contest_path(contest)) "/projector" } { "Reveal one by one" }
                (button("thaw", "Reveal all", "Show all frozen results to everyone?"))
            }
            @if contest.finalised_ms.is_some() { (button("reopen", "Reopen the results", "")) }
            @else if phase == Phase::Ended { (button("finalise", "Make the results final", "")) }
        }
        @if phase == Phase::Waiting { (with_field("start", "Start at (the server's time zone)", time_field(), "Set")) }
        @if contest.finalised_ms.is_none() && !is_revealed {
            @if contest.is_assignment && phase != Phase::Waiting {
                (with_field("deadline", "New deadline (the server's time zone)", time_field(), "Set"))
            } @else {
                (with_field("extend", "Extend by", html! { input name="length" value="10m" size="8" required; }, "Extend"))
            }
        }
    }
}

fn joining(request: &Request, mirror: &Mirror, contest: &Contest) -> Markup {
    let path = format!("{}/control", contest_path(contest));
    let button = |action, label| parts::button(request, &path, ("action", action), label, "");
    html! {
        @if let Some(code) = &contest.join_code {
            p { "At " a href={ "/join?code=" (code) } { (request.origin()) "/join" } " with the code" }
            p #code .code-word { (code) }
        } @else {
            p { "Only those who have an account can take part." }
        }
        p.faint { (count(mirror.entrants_of(contest).count(), if contest.is_assignment { "student" } else { "team" })) " so far" }
        @if request.viewer.is_admin() {
            div.actions {
                (button("new-code", "New code"))
                @if contest.join_code.is_some() { (button("close", "Close joining")) }
                @if contest.is_hidden { (button("show", "Show it again")) } @else { (button("hide", "Hide it from teams")) }
                a href={ "/accounts?for=" (contest.slug) } { "Print accounts" }
            }
        }
    }
}

fn problems(request: &Request, mirror: &Mirror, contest: &Contest) -> Markup {
    html! {
        div.scrolling { table.rows { @for problem in mirror.problems_of(contest) {
            @let package = mirror.package_of(problem);
            @let facts = &package.facts;
            @let path = problem_path(contest, problem);
            tr {
                td {
                    (parts::problem_link(mirror, contest, problem))
                    small.faint {
                        @if facts.has_checks { (count(facts.checks.len(), "check")) } @else { (count(facts.case_count, "case")) }
                        " · " (facts.time_limit) " s" @if facts.is_time_limit_inferred { ", inferred" }
                        " · version " (package.digest[..8])
                    }
                }
                @if facts.has_checks {
                    td { "Gradebook: " @for format in ["csv", "html", "json"] { a href={ (path) "/gradebook/grades." (format) } { (format.to_uppercase()) } " " } }
                }
                td { (parts::button(request, &format!("{}/rejudges", contest_path(contest)), ("problem", &problem.slug), "Rejudge", "")) }
                @if request.viewer.is_admin() {
                    td { form.actions method="post" action={ (path) "/replace" } enctype="multipart/form-data" {
                        (parts::token(request))
                        input type="file" name="file" accept=".zip" required aria-label={ "A new version of " (problem.label) ", as a zip file" };
                        button { "Replace" }
                    } }
                }
            }
        } } }
    }
}

pub fn control(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let Request { form, now, .. } = request;
    let wanted = match form.text("action") {
        "start" => {
            let time = form
                .given("time")
                .map(clock::parse_moment)
                .transpose()
                .map_err(Refusal::invalid)?;
            if time.is_some_and(|time| time < *now) {
                return Err(Refusal::invalid(format!(
                    "that time has passed; on the server it is {}",
                    clock::local(*now)
                )));
            }
            Control::StartAt(time.or(Some(*now)))
        }
        "hold" => Control::StartAt(None),
        "pause" => Control::Pause,
        "resume" => Control::Resume,
        "extend" => {
            Control::Extend(clock::parse_length(form.text("length")).map_err(Refusal::invalid)?)
        }
        "deadline" => {
            Control::EndAt(parse_deadline(form.text("time")).map_err(Refusal::invalid)? + 1)
        }
        "end" => Control::EndAt(*now),
        "freeze" => Control::Freeze,
        "thaw" => Control::Thaw,
        "finalise" => Control::Finalise,
        "reopen" => Control::Reopen,
        "new-code" => Control::NewJoinCode,
        "close" => Control::CloseJoining,
        "hide" => Control::Hide(true),
        "show" => Control::Hide(false),
        _ => return Err(Refusal::invalid("there is no such action")),
    };
    request.server.change(|transaction| control::control(transaction, contest.id, wanted, *now))?;
    Ok(Reply::redirect(&path_of(contest)))
}

pub fn export(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let server = &request.server;
    let board = || server.board(contest, View::Staff, Freshness::Exact, request.now);
    let file = request.parameter("file");
    let reply = match file {
        "results.csv" => {
            let board = board();
            Reply::of(
                "text/csv; charset=utf-8",
                exports::results_csv(&server.mirror(), contest, &board)?,
            )
        }
        "results.json" => api::scoreboard::reply(request)?,
        "sources.zip" => {
            let scratch = tempfile::tempfile_in(server.host.cache.root()).doing("make a file")?;
            Reply::file("application/zip", exports::sources_zip(server, contest, scratch)?)?
        }
        _ => return Err(Refusal::not_found("export")),
    };
    Ok(reply.saved_as(&format!("{}-{file}", contest.slug)))
}

pub fn gradebook(request: &Request) -> Outcome<Reply> {
    let contest = Some(request.contest()?)
        .filter(|one| one.is_assignment)
        .ok_or_else(|| Refusal::not_found("gradebook"))?;
    let problem = request.problem()?;
    let book = gradebook::gradebook(&request.server, contest, &problem)?;
    let file = request.parameter("file");
    let mut bytes = Vec::new();
    let (content_type, written) = match file {
        "grades.csv" => ("text/csv; charset=utf-8", spreadsheet::gradebook_csv(&book, &mut bytes)),
        "grades.json" => ("application/json", documents::gradebook_json(&book, &mut bytes)),
        "grades.html" => ("text/html; charset=utf-8", gradebook_page::gradebook(&book, &mut bytes)),
        _ => return Err(Refusal::not_found("gradebook")),
    };
    written.doing("write the gradebook")?;
    let reply = Reply::of(content_type, bytes);
    Ok(if file == "grades.html" {
        reply
    } else {
        reply.saved_as(&format!("{}-{file}", problem.slug))
    })
}
