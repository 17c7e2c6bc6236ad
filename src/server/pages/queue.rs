//! The queue, the workers, and the submissions that could not be judged.

use super::layout::Page;
use super::parts::{self, ROWS_PER_PAGE, moment, name, submission_path};
use crate::remote::terms::FILES;
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::{Judging, JudgingState, Submission};
use crate::server::refusal::Outcome;
use maud::{Markup, html};

pub fn page(request: &Request) -> Outcome<Reply> {
    let mirror = request.server.mirror();
    let mut waiting: Vec<&Judging> = mirror.waiting.iter().map(|id| &mirror.judgings[id]).collect();
    waiting.sort_by_key(|judging| (judging.state != JudgingState::Running, judging.due_ms));
    let errors: Vec<&Submission> = mirror.judge_errors().take(ROWS_PER_PAGE).collect();
    let has_worker = |judging: &Judging| {
        judging.language == FILES
            || mirror.workers.iter().any(|worker| worker.languages.contains(&judging.language))
    };
    let body = html! {
        h1 { "Queue" }
        div #queue data-live {
            @if !errors.is_empty() {
                h2 { "Judge errors" }
                p.faint { "These cost their teams nothing, and count as pending. Each one's page gives the cause." }
                table.rows { @for submission in errors { tr { (cells(&mirror, submission)) } } }
            }
            h2 { "Workers (" (mirror.workers.len()) ")" }
            div.scrolling { table.rows { @for worker in &mirror.workers {
                @let own = waiting.iter().find(|one| one.state == JudgingState::Running && one.worker.as_ref() == Some(&worker.id));
                tr {
                    td { (name(&worker.name)) small.faint { (worker.languages.join(", ")) } }
                    td { @match own { Some(judging) => { "judging " (link(&mirror, &mirror.submissions[&judging.submission])) }, None => "idle" } }
                }
            } } }
            h2 { "Waiting (" (waiting.len()) ")" }
            div.scrolling { table.rows { @for judging in waiting.iter().take(ROWS_PER_PAGE) { tr {
                (cells(&mirror, &mirror.submissions[&judging.submission]))
                td {
                    (parts::result(&mirror, judging))
                    @if judging.rejudge.is_some() { " rejudge" }
                    @if judging.attempts > 1 { " attempt " (judging.attempts) }
                    @if !has_worker(judging) { " " b.bad { "no worker has " (request.server.language_name(&judging.language)) } }
                }
            } } } }
        }
    };
    Ok(Page::new("Queue").draw(request, &mirror, body))
}

fn link(mirror: &Mirror, submission: &Submission) -> Markup {
    html! { a href=(submission_path(&mirror.contests[&submission.contest], submission)) { (submission.id) } }
}

fn cells(mirror: &Mirror, submission: &Submission) -> Markup {
    html! {
        td { (link(mirror, submission)) }
        td { (name(&mirror.accounts[&submission.account].name)) }
        td { (mirror.contests[&submission.contest].slug) " " (mirror.problems[&submission.problem].label) }
        td.minor { (moment(submission.arrived_ms)) }
    }
}
