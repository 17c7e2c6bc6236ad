//! The page of clarifications.

use super::layout::{Page, unanswered};
use super::parts::{self, Paging, contest_path, moment, name};
use crate::server::contests::messages::{self, Draft, MAX_CHARACTERS};
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Message};
use crate::server::refusal::{Outcome, Refusal};
use crate::text::readable;
use maud::{Markup, html};

fn path_of(contest: &Contest) -> String {
    format!("{}/clarifications", contest_path(contest))
}

pub fn page(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let viewer = &request.viewer;
    let mirror = request.server.mirror();
    let open = unanswered(&mirror, contest);
    let is_open = |message: &Message| open.iter().any(|one| one.id == message.id);
    // A question that has an answer is shown with it.
    let shown = mirror.messages_of(contest).rev().filter(|one| viewer.sees_message(one));
    let mut shown: Vec<&Message> =
        shown.filter(|one| one.from_team.is_none() || is_open(one)).collect();
    shown.sort_by_key(|message| !(viewer.is_staff() && message.from_team.is_some()));
    let paging = Paging::of(request, shown.len());
    let body = html! {
        h1 { "Clarifications" }
        div.columns {
            div #messages data-live {
                @for message in paging.select(&shown) { (entry(request, &mirror, contest, message)) }
                @if shown.is_empty() { p.faint { "Nothing has been asked or announced." } }
                (paging.links(request))
            }
            aside { (form(request, &mirror, contest)) }
        }
    };
    Ok(Page::new("Clarifications").under("/clarifications").draw(request, &mirror, body))
}

fn text_of(message: &Message) -> Markup {
    html! { p.text dir="auto" { @for line in message.text.lines() { (readable(&line.replace('\t', "    "))) "\n" } } }
}

fn entry(request: &Request, mirror: &Mirror, contest: &Contest, message: &Message) -> Markup {
    let viewer = &request.viewer;
    let question = message.reply_to.and_then(|id| mirror.message(contest, id));
    // An answer to everyone does not show the question, which may give away a team's idea.
    let question = question.filter(|question| viewer.sees_message(question));
    let team = |id: i64| name(&mirror.accounts[&id].name);
    html! {
        section.panel.message {
            p.faint {
                b { @match (message.from_team, message.to_team) {
                    (Some(from), _) => { "Open question from " (team(from)) },
                    (None, Some(to)) => { "To " (team(to)) " only" },
                    (None, None) => "To everyone",
                } }
                " · " (moment(message.sent_ms))
                @if let Some(problem) = message.problem { " · " (parts::problem_link(mirror, contest, &mirror.problems[&problem])) }
            }
            @if let Some(question) = question { blockquote { (text_of(question)) } }
            (text_of(message))
            @if viewer.is_staff() && message.from_team.is_some() {
                form.stack method="post" action=(path_of(contest)) {
                    (parts::token(request))
                    input type="hidden" name="reply_to" value=(message.id);
                    textarea name="text" rows="2" required maxlength=(MAX_CHARACTERS) aria-label="Answer" {}
                    div.actions {
                        button.primary name="to" value="team" { "Answer this team" }
                        button name="to" value="everyone" title="The others see the answer, but not the question" { "Answer everyone" }
                    }
                }
            }
        }
    }
}

fn form(request: &Request, mirror: &Mirror, contest: &Contest) -> Markup {
    let is_staff = request.viewer.is_staff();
    html! {
        form.stack.panel method="post" action=(path_of(contest)) {
            (parts::token(request))
            h2 { @if is_staff { "Announce" } @else { "Ask the organisers" } }
            @if contest.schedule.has_started(request.now) {
                label for="problem" { "About" }
                select #problem name="problem" {
                    option value="" { "No problem in particular" }
                    @for problem in mirror.problems_of(contest) {
                        option value=(problem.slug) { (problem.label) ". " (mirror.package_of(problem).facts.title) }
                    }
                }
            }
            label for="text" { @if is_staff { "Announcement" } @else { "Question" } }
            textarea #text name="text" rows="5" required maxlength=(MAX_CHARACTERS) {}
            button.primary { @if is_staff { "Tell everyone" } @else { "Ask" } }
        }
    }
}

fn draft_of(request: &Request, contest: &Contest) -> Outcome<Draft> {
    let form = &request.form;
    let mirror = request.server.mirror();
    let mut draft = Draft { text: form.text("text").into(), ..Draft::default() };
    if let Some(problem) = form.given("problem") {
        draft.problem = Some(request.problem_called(&mirror, problem)?.id);
    }
    if let Some(id) = form.given("reply_to").filter(|_| request.viewer.is_staff()) {
        let question = id.parse().ok().and_then(|id| mirror.message(contest, id));
        let question = question.ok_or_else(|| Refusal::not_found("question"))?;
        draft.reply_to = Some(question.id);
        draft.problem = question.problem;
        draft.to_team = question.from_team.filter(|_| form.text("to") != "everyone");
    }
    Ok(draft)
}

pub fn send(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let author = request.account()?;
    let draft = draft_of(request, contest)?;
    request.server.change(|transaction| {
        messages::send(transaction, contest.id, author, draft, request.now)
    })?;
    Ok(Reply::redirect(&path_of(contest)))
}
