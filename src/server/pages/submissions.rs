//! The list of submissions, and one submission with its verdict, evidence and source.

use super::layout::Page;
use super::parts::{self, Paging, contest_path, moment, name, submission_path};
use crate::archive::ZipBuilder;
use crate::contest::clock;
use crate::model::Verdict;
use crate::remote::Report;
use crate::remote::terms::SourceFiles;
use crate::report::html::{VIEW, block};
use crate::report::{self, Line};
use crate::server::contests::control::set_struck;
use crate::server::contests::gradebook::days_late;
use crate::server::contests::submit::files_of;
use crate::server::http::{Reply, Request};
use crate::server::judging::queue::load_report;
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Judging, Standing, Submission, SubmissionKind};
use crate::server::refusal::{Outcome, Refusal};
use crate::text::{count, visible_lines};
use maud::{Markup, PreEscaped, html};
use std::io::Cursor;

const MAX_SHOWN_BYTES: usize = 256 << 10;
const FILTERED_VERDICTS: [&str; 9] = ["AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "PARTIAL", "JE"];

pub fn list(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let Request { viewer, query, .. } = request;
    let mirror = request.server.mirror();
    let is_staff = viewer.is_staff();
    let team = query.given("team").map(str::to_lowercase);
    let is_wanted = |one: &&Submission| {
        let author = &mirror.accounts[&one.account];
        let has_team = |text: &String| {
            author.folded_username.contains(text) || author.name.to_lowercase().contains(text)
        };
        query.given("problem").is_none_or(|slug| mirror.problems[&one.problem].slug == slug)
            && query.given("verdict").is_none_or(|code| {
                mirror.current_judging(one).verdict.map(Verdict::code) == Some(code)
            })
            && team.as_ref().is_none_or(has_team)
    };
    let rows: Vec<_> = mirror
        .submissions_of(contest, viewer.id().filter(|_| !is_staff))
        .rev()
        .filter(is_wanted)
        .collect();
    let paging = Paging::of(request, rows.len());
    let body = html! {
        h1 { @if is_staff { "All submissions" } @else { "Your submissions" } }
        @if is_staff { (filters(request, &mirror, contest)) }
        div #list data-live {
            @if rows.is_empty() { p.faint { "There are none. A problem's page has the form." } } @else {
                div.scrolling { table.rows {
                    thead { tr { th { "#" } th { "Time" } @if is_staff { th { "Team" } } th { "Problem" } th.minor { "Language" } th { "Result" } } }
                    tbody { @for submission in paging.select(&rows) { tr {
                        td { a href=(submission_path(contest, submission)) { (submission.id) } }
                        td { (time_of(contest, submission)) }
                        @if is_staff { td { (name(&mirror.accounts[&submission.account].name)) } }
                        td { (parts::problem_link(&mirror, contest, &mirror.problems[&submission.problem])) }
                        td.minor { (request.server.language_name(&submission.language)) }
                        td { (linked_result(&mirror, contest, submission)) }
                    } } }
                } }
                (paging.links(request))
            }
        }
    };
    Ok(Page::new("Submissions").under("/submissions").draw(request, &mirror, body))
}

fn filters(request: &Request, mirror: &Mirror, contest: &Contest) -> Markup {
    let query = &request.query;
    html! {
        form.fields {
            label { "Team" input name="team" value=(query.text("team")); }
            label { "Problem" select name="problem" {
                option value="" { "any" }
                @for problem in mirror.problems_of(contest) {
                    option value=(problem.slug) selected[query.text("problem") == problem.slug] { (problem.label) }
                }
            } }
            label { "Verdict" select name="verdict" {
                option value="" { "any" }
                @for code in FILTERED_VERDICTS { option selected[query.text("verdict") == code] { (code) } }
            } }
            button { "Filter" }
        }
    }
}

fn time_of(contest: &Contest, submission: &Submission) -> Markup {
    let is_on_the_clock = !contest.is_assignment && submission.kind == SubmissionKind::InTime;
    if is_on_the_clock {
        html! { (clock::hours(submission.elapsed_ms)) }
    } else {
        moment(submission.arrived_ms)
    }
}

/// Why it does not count, or not as usual.
fn remark(contest: &Contest, submission: &Submission) -> Option<&'static str> {
    match submission.kind {
        _ if submission.is_struck => Some("struck"),
        SubmissionKind::Trial => Some("trial"),
        _ if contest.is_assignment => (days_late(contest, submission) > 0).then_some("late"),
        SubmissionKind::AfterTheEnd => Some("upsolving"),
        SubmissionKind::InTime => None,
    }
}

fn linked_result(mirror: &Mirror, contest: &Contest, submission: &Submission) -> Markup {
    html! {
        a.plain href=(submission_path(contest, submission)) { (parts::result(mirror, mirror.current_judging(submission))) }
        @if let Some(remark) = remark(contest, submission) { " " i { (remark) } }
    }
}

pub fn short_table(mirror: &Mirror, contest: &Contest, submissions: &[&Submission]) -> Markup {
    html! {
        table.rows { @for submission in submissions {
            tr { td { (time_of(contest, submission)) } td { (linked_result(mirror, contest, submission)) } }
        } }
    }
}

pub fn page(request: &Request) -> Outcome<Reply> {
    let Request { server, viewer, .. } = request;
    let contest = request.contest()?;
    let submission = request.submission()?;
    let judging = shown_judging(request, &server.mirror(), &submission)?;
    let report =
        judging.verdict.map(|_| load_report(&server.store, judging.id)).transpose()?.flatten();
    let report =
        report.map(|report| if viewer.is_staff() { report } else { report.for_contestant() });
    let mut files = SourceFiles::new();
    if !request.is_live {
        files = server.store.read(|transaction| files_of(transaction, submission.id))?;
    }
    let mirror = server.mirror();
    let path = submission_path(contest, &submission);
    let body = html! {
        h1 { "Submission " (submission.id) }
        p {
            (parts::problem_link(&mirror, contest, &mirror.problems[&submission.problem]))
            span.faint {
                " · " (name(&mirror.accounts[&submission.account].name)) " · " (server.language_name(&submission.language))
                " · " (count(submission.size, "byte")) " · " (time_of(contest, &submission))
            }
        }
        p #verdict .verdict data-live aria-live="polite" {
            (parts::result(&mirror, &judging))
            @if let Some(remark) = remark(contest, &submission) { " " i { (remark) } }
        }
        div #report data-live {
            @if let Some(report) = report { (details(report)) }
            @if viewer.is_staff() { (for_staff(request, &mirror, contest, &submission, &judging)) }
        }
        h2 { "Source" }
        p { a href={ (path) "/files.zip" } { "Download" } }
        @for (file_name, contents) in &files { (source(file_name, contents)) }
    };
    Ok(Page::new(&format!("Submission {}", submission.id))
        .under("/submissions")
        .draw(request, &mirror, body))
}

/// The current one, unless an organiser asks for another.
fn shown_judging(request: &Request, mirror: &Mirror, submission: &Submission) -> Outcome<Judging> {
    let Some(wanted) = request.query.given("judging").filter(|_| request.viewer.is_staff()) else {
        return Ok(mirror.current_judging(submission).clone());
    };
    let found = mirror.judgings_of(submission).find(|judging| judging.id.to_string() == wanted);
    found.cloned().ok_or_else(|| Refusal::not_found("judging"))
}

fn details(report: Report) -> Markup {
    let lines = |lines: &[Line]| html! { @if !lines.is_empty() { (PreEscaped(block(lines))) } };
    html! {
        @if let Report::Cases { run, .. } = &report {
            ol.cases aria-label="Cases" {
                @for case in run.cases.iter().filter(|case| case.verdict != Verdict::Skipped) {
                    li class=(report::html::class_of(report::Tone::of(case.verdict))) {
                        b { (case.verdict.code()) } " " (name(&case.name))
                        // A secret case's figures have been taken out.
                        @if case.memory_kib > 0 { span.faint { " " (report::time(case.cpu_ms)) ", " (report::memory(case.memory_kib)) } }
                    }
                }
            }
        }
        (lines(&report.details(VIEW)))
    }
}

fn for_staff(
    request: &Request,
    mirror: &Mirror,
    contest: &Contest,
    submission: &Submission,
    shown: &Judging,
) -> Markup {
    let path = submission_path(contest, submission);
    let (action, label) =
        if submission.is_struck { ("restore", "Count it again") } else { ("strike", "Strike") };
    let standing = |judging: &Judging| match judging.standing {
        Standing::Current => "counts",
        Standing::Proposed => "not applied",
        Standing::Replaced => "replaced",
    };
    html! {
        div.actions {
            (parts::button(request, &format!("{}/rejudges", contest_path(contest)), ("submission", &submission.id.to_string()), "Rejudge", ""))
            (parts::button(request, &format!("{path}/strike"), ("action", action), label, ""))
        }
        @if mirror.judgings_of(submission).count() > 1 {
            h2 { "Judgings" }
            table.rows { @for judging in mirror.judgings_of(submission).rev() { tr {
                td { @if judging.id == shown.id { b { (judging.id) ", shown" } } @else { a href={ (path) "?judging=" (judging.id) } { (judging.id) } } }
                td { (parts::result(mirror, judging)) }
                td { (standing(judging)) }
            } } }
        }
    }
}

fn source(file_name: &str, contents: &[u8]) -> Markup {
    html! {
        h3 { (name(file_name)) }
        @if contents.len() > MAX_SHOWN_BYTES || contents.contains(&0) {
            p.faint { (count(contents.len(), "byte")) ", which are too many to show, or not text" }
        } @else {
            @let text = String::from_utf8_lossy(contents);
            pre.source tabindex="0" { @for line in text.lines() { span { (visible_lines(line.as_bytes())) "\n" } } }
        }
    }
}

pub fn files(request: &Request) -> Outcome<Reply> {
    let submission = request.submission()?;
    let mut zip = ZipBuilder::new(Cursor::new(Vec::new()));
    for (name, contents) in
        request.server.store.read(|transaction| files_of(transaction, submission.id))?
    {
        zip.add(&name, &contents[..], false)?;
    }
    Ok(Reply::of("application/zip", zip.finish()?.into_inner())
        .saved_as(&format!("submission-{}.zip", submission.id)))
}

pub fn strike(request: &Request) -> Outcome<Reply> {
    let submission = request.submission()?;
    let is_struck = request.form.text("action") != "restore";
    request.server.change(|transaction| set_struck(transaction, submission.id, is_struck))?;
    Ok(Reply::redirect(&submission_path(request.contest()?, &submission)))
}
