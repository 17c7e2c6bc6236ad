//! Pieces that several pages have.

use crate::contest::clock;
use crate::model::Verdict;
use crate::report::standings::rounded_score;
use crate::report::{Tone, html::class_of};
use crate::server::http::Request;
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Judging, JudgingState, ServedProblem, Submission};
use crate::text::readable;
use maud::{Markup, html};

pub const ROWS_PER_PAGE: usize = 100;

pub fn contest_path(contest: &Contest) -> String {
    format!("/c/{}", contest.slug)
}

pub fn problem_path(contest: &Contest, problem: &ServedProblem) -> String {
    format!("/c/{}/problems/{}", contest.slug, problem.slug)
}

pub fn submission_path(contest: &Contest, submission: &Submission) -> String {
    format!("/c/{}/submissions/{}", contest.slug, submission.id)
}

pub fn query(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// A name that a user chose. Whatever its direction, it leaves the text around it in order.
pub fn name(text: &str) -> Markup {
    html! { bdi { (readable(text)) } }
}

/// A refusal's message, as a sentence.
pub fn error(message: &str) -> Markup {
    let mut characters = message.chars();
    let first: String = characters.next().into_iter().flat_map(char::to_uppercase).collect();
    html! { p.notice.bad role="alert" { (first) (characters.as_str()) "." } }
}

/// Every form that changes something has this.
pub fn token(request: &Request) -> Markup {
    html! { input type="hidden" name="token" value=(request.form_token()); }
}

/// A button that is a form of its own. The script asks `question` first, unless it is empty.
pub fn button(
    request: &Request,
    path: &str,
    (name, value): (&str, &str),
    label: &str,
    question: &str,
) -> Markup {
    html! {
        form.inline method="post" action=(path) data-confirm=[Some(question).filter(|text| !text.is_empty())] {
            (token(request))
            button name=(name) value=(value) { (label) }
        }
    }
}

/// The script shows it in the reader's own time zone.
pub fn moment(ms: i64) -> Markup {
    let text = clock::universal(ms);
    html! { time datetime=(text) { (text.replace('T', " ").replace('Z', " UTC")) } }
}

pub fn problem_link(mirror: &Mirror, contest: &Contest, problem: &ServedProblem) -> Markup {
    html! {
        a href=(problem_path(contest, problem)) { (problem.label) ". " (name(&mirror.package_of(problem).facts.title)) }
    }
}

/// Its words say it all, so it needs no colour.
pub fn verdict(verdict: Verdict) -> Markup {
    html! { span class={ "badge " (class_of(Tone::of(verdict))) } { b { (verdict.code()) } " " (verdict.description()) } }
}

pub fn result(mirror: &Mirror, judging: &Judging) -> Markup {
    let facts = &mirror.packages[&judging.package].facts;
    let points = judging.score.map(|score| match facts.max_score {
        Some(most) => format!("{} of {} points", rounded_score(score), rounded_score(most)),
        None => format!("{} points", rounded_score(score)),
    });
    html! {
        @match (judging.state, judging.verdict, &points) {
            (_, Some(found), Some(points)) if facts.has_checks => span class={ "badge " (class_of(Tone::of(found))) } { (points) },
            (_, Some(found), _) => { (verdict(found)) @if let Some(points) = &points { " " (points) } },
            (JudgingState::Cancelled, ..) => span.badge { "cancelled" },
            (JudgingState::Running, ..) => span.badge data-soon { "judging…" },
            _ => span.badge data-soon { "queued…" },
        }
    }
}

/// Which rows of a long table are shown.
pub struct Paging {
    number: usize,
    count: usize,
}

impl Paging {
    pub fn of(request: &Request, rows: usize) -> Self {
        let count = rows.div_ceil(ROWS_PER_PAGE).max(1);
        Self { number: request.query.text("page").parse().unwrap_or(1).clamp(1, count), count }
    }

    pub fn shows(&self, row: usize) -> bool {
        row / ROWS_PER_PAGE + 1 == self.number
    }

    pub fn select<T>(&self, rows: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        rows.into_iter().skip((self.number - 1) * ROWS_PER_PAGE).take(ROWS_PER_PAGE)
    }

    pub fn links(&self, request: &Request) -> Markup {
        let link = |number: usize| {
            let others = request.query.texts.iter().filter(|(name, _)| name != "page").cloned();
            format!("?{}", query(others.chain([("page".into(), number.to_string())])))
        };
        html! {
            @if self.count > 1 {
                nav.actions aria-label="Pages" {
                    @if self.number > 1 { a href=(link(self.number - 1)) { "Previous" } }
                    span.faint { "Page " (self.number) " of " (self.count) }
                    @if self.number < self.count { a href=(link(self.number + 1)) { "Next" } }
                }
            }
        }
    }
}
