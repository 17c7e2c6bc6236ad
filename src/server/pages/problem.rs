//! A problem's page: its statement, its samples, and the form for submitting.

use super::layout::Page;
use super::parts::{self, problem_path, submission_path};
use super::submissions;
use crate::remote::terms::FILES;
use crate::remote::terms::SourceFiles;
use crate::server::contests::schedule::Phase;
use crate::server::contests::submit::{self, Delivery, size_limit};
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::problems::PackageFacts;
use crate::server::records::{Contest, ServedProblem};
use crate::server::refusal::{Outcome, Refusal};
use maud::{Markup, PreEscaped, html};

const RECENT_SUBMISSIONS: usize = 5;

fn facts_of(request: &Request, problem: &ServedProblem) -> PackageFacts {
    request.server.mirror().package_of(problem).facts.clone()
}

/// What `report::html` drew when the problem was published.
fn stored_html(request: &Request, digest: &str) -> Outcome<Markup> {
    let bytes =
        if request.is_live { Default::default() } else { request.server.cached_blob(digest)? };
    Ok(PreEscaped(String::from_utf8_lossy(&bytes).into_owned()))
}

pub fn page(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let problem = request.problem()?;
    let facts = facts_of(request, &problem);
    let statement = stored_html(request, &facts.statement)?;
    let path = problem_path(contest, &problem);
    let mirror = request.server.mirror();
    let own = mirror
        .submissions_of(contest, request.viewer.id())
        .rev()
        .filter(|one| one.problem == problem.id);
    let own: Vec<_> = own.take(RECENT_SUBMISSIONS).collect();
    let body = html! {
        nav.letters aria-label="Problems" {
            @for other in mirror.problems_of(contest) {
                a.letter href=(problem_path(contest, other)) title=(mirror.package_of(other).facts.title)
                    aria-current=[(other.id == problem.id).then_some("page")] { (other.label) }
            }
            a.jump href="#submit" { "To the form" }
        }
        div.columns {
            (statement)
            aside {
                (form(request, &mirror, contest, &path, &facts))
                div #own data-live {
                    p.actions {
                        a href={ (path) "/samples.zip" } { "Download the samples" }
                        @if shows_editorial(request, &mirror, contest, &facts) { a href={ (path) "/editorial" } { "Editorial" } }
                    }
                    @if !own.is_empty() { h2 { "Your submissions" } (submissions::short_table(&mirror, contest, &own)) }
                }
            }
        }
    };
    Ok(Page::new(&format!("{}. {}", problem.label, facts.title))
        .under("")
        .draw(request, &mirror, body))
}

fn form(
    request: &Request,
    mirror: &Mirror,
    contest: &Contest,
    path: &str,
    facts: &PackageFacts,
) -> Markup {
    let last_used = mirror
        .submissions_of(contest, request.viewer.id())
        .next_back()
        .map(|one| one.language.as_str());
    let limit = format!("at most {} KiB", size_limit(facts) >> 10);
    html! {
        form #submit .stack.panel method="post" action={ (path) "/submit" } enctype="multipart/form-data" {
            (parts::token(request))
            @if facts.has_checks {
                h2 { "Hand in" }
                label for="file" { "Your files, or one zip file " span.faint { (limit) } }
                input #file type="file" name="file" multiple required;
                button.primary { "Hand in" }
            } @else {
                h2 { "Submit" }
                label for="source" { "Paste your solution" }
                textarea #source .code name="source" rows="10" spellcheck="false" autocapitalize="none" {}
                label for="file" { "Or choose a file " span.faint { (limit) } }
                input #file type="file" name="file" multiple[facts.takes_answers];
                label for="language" { "Language" }
                select #language name="language" {
                    option value="" { "By the file's name" }
                    @if facts.takes_answers { option value=(FILES) { "Answers, and no program" } }
                    @for language in request.server.offered_languages(mirror, facts) {
                        option value=(language.id) data-extensions=(language.extensions.join(" ")) selected[last_used == Some(&language.id)] { (language.name) }
                    }
                }
                button.primary { "Submit" }
            }
        }
    }
}

pub fn submit(request: &Request) -> Outcome<Reply> {
    let problem = request.problem()?;
    let form = &request.form;
    let mut files = SourceFiles::new();
    for (name, contents) in &form.files {
        // Some browsers send the whole path.
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if files.insert(name.into(), contents.to_vec()).is_some() {
            return Err(Refusal::invalid(format!("two of the files are called {name}")));
        }
    }
    if form.given("source").is_some() {
        if !files.is_empty() {
            return Err(Refusal::invalid(
                "there is both a pasted solution and a file; send only one",
            ));
        }
        // A browser sends each line's end as two bytes, which would count in code golf.
        files.insert(String::new(), form.text("source").replace("\r\n", "\n").into_bytes());
    }
    let delivery = Delivery {
        problem,
        language: form.given("language").map(String::from),
        files,
        arrived_ms: request.now,
    };
    let submission = submit::submit(&request.server, request.account()?, delivery)?;
    Ok(Reply::redirect(&submission_path(request.contest()?, &submission)))
}

pub fn handout(request: &Request) -> Outcome<Reply> {
    let problem = request.problem()?;
    let zip = request.server.cached_blob(&facts_of(request, &problem).handout)?;
    Ok(Reply::of("application/zip", zip).saved_as(&format!("{}.zip", problem.slug)))
}

/// Only once every contest that has the problem is over, since a club may use one twice. An
/// assignment's never is, since late work is still taken.
fn shows_editorial(
    request: &Request,
    mirror: &Mirror,
    contest: &Contest,
    facts: &PackageFacts,
) -> bool {
    let is_in_use = |problem: &ServedProblem| {
        let other = &mirror.contests[&problem.contest];
        mirror.package_of(problem).facts.editorial == facts.editorial
            && other.schedule.phase(request.now) != Phase::Ended
    };
    let is_open = !contest.is_assignment && !mirror.problems.values().any(is_in_use);
    facts.editorial.is_some() && (request.viewer.is_staff() || is_open)
}

pub fn editorial(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let problem = request.problem()?;
    let facts = facts_of(request, &problem);
    if !shows_editorial(request, &request.server.mirror(), contest, &facts) {
        return Err(Refusal::forbidden(
            "an editorial, if there is one, is shown once the problem is in no unfinished contest",
        ));
    }
    let text = stored_html(request, facts.editorial.as_deref().unwrap_or_default())?;
    let mirror = request.server.mirror();
    let body = html! { p { (parts::problem_link(&mirror, contest, &problem)) } (text) };
    Ok(Page::new(&format!("{}: editorial", facts.title)).under("").draw(request, &mirror, body))
}
