//! What surrounds every page: its head, the bar with the clock, and the notices.
//!
//! An element with `data-live` is kept up to date by the script, which asks for the page again.

use super::assets::{SCRIPT, STYLES};
use super::parts::{self, contest_path, moment, name};
use crate::contest::clock::{self, MINUTE};
use crate::server::contests::schedule::Phase;
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Message};
use crate::text::{count, readable};
use maud::{DOCTYPE, Markup, html};

/// For so long, an announcement or an answer is shown on every page.
const NEWS_MS: i64 = 10 * MINUTE;
const NEWS_CHARACTERS: usize = 200;

pub struct Page<'a> {
    title: &'a str,
    /// The end of the address of the contest's tab to mark.
    tab: Option<&'a str>,
    class: &'a str,
}

impl<'a> Page<'a> {
    pub fn new(title: &'a str) -> Self {
        Self { title, tab: None, class: "" }
    }

    pub fn under(self, tab: &'a str) -> Self {
        Self { tab: Some(tab), ..self }
    }

    /// `narrow` or `projector`.
    pub fn styled(self, class: &'a str) -> Self {
        Self { class, ..self }
    }

    pub fn draw(&self, request: &Request, mirror: &Mirror, body: Markup) -> Reply {
        let contest = request.contest.as_ref();
        let site = contest.map_or("judge", |contest| &contest.title);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (readable(self.title)) " · " (readable(site)) }
                    link rel="icon" href="/static/icon.svg";
                    link rel="stylesheet" href=(STYLES.address);
                    script defer src=(SCRIPT.address) {}
                }
                body class=(self.class) data-now=[(!request.is_live).then_some(request.now)] {
                    @if self.class != "projector" {
                        a.skip href="#main" { "Skip to the content" }
                        (self.bar(request, mirror))
                    }
                    main #main {
                        p #offline .notice.caution role="status" hidden { "The server does not answer, so this page may be out of date. It keeps trying." }
                        @if self.class != "projector" && (contest.is_some() || request.viewer.is_staff()) {
                            div #notices data-live aria-live="polite" { (self.notices(request, mirror)) }
                        }
                        (body)
                    }
                }
            }
        };
        Reply::of("text/html; charset=utf-8", page.into_string())
    }

    fn bar(&self, request: &Request, mirror: &Mirror) -> Markup {
        let viewer = &request.viewer;
        html! {
            header.bar {
                div.top {
                    a.brand href="/" { "judge" }
                    @if let Some(contest) = &request.contest {
                        a.title href=(contest_path(contest)) { (name(&contest.title)) }
                        (countdown(request, contest))
                    }
                    nav.who aria-label="Account" {
                        @if viewer.is_staff() { a href="/queue" { "Queue" } }
                        @if viewer.is_admin() { a href="/accounts" { "Accounts" } }
                        @if let Some(account) = &viewer.0 {
                            a href="/account" { (name(&account.name)) }
                            (parts::button(request, "/logout", ("action", "logout"), "Sign out", ""))
                        } @else {
                            a href="/join" { "Join" }
                            a href="/login" { "Sign in" }
                        }
                    }
                }
                @if let Some(contest) = &request.contest { (self.tabs(request, mirror, contest)) }
            }
        }
    }

    fn tabs(&self, request: &Request, mirror: &Mirror, contest: &Contest) -> Markup {
        let viewer = &request.viewer;
        let is_signed_in = viewer.0.is_some();
        let open_questions = if viewer.is_staff() { unanswered(mirror, contest).len() } else { 0 };
        let clarifications = match open_questions {
            0 => "Clarifications".into(),
            number => format!("Clarifications ({number} open)"),
        };
        let tabs = [
            ("", "Problems", true),
            ("/submissions", "Submissions", is_signed_in),
            ("/scoreboard", "Scoreboard", !contest.is_assignment),
            ("/clarifications", &clarifications, is_signed_in),
            ("/manage", "Manage", viewer.is_staff()),
        ];
        html! {
            nav #tabs .tabs data-live aria-label="Contest" {
                @for (end, label, _) in tabs.into_iter().filter(|(_, _, is_shown)| *is_shown) {
                    a href={ (contest_path(contest)) (end) } aria-current=[(self.tab == Some(end)).then_some("page")] { (label) }
                }
            }
        }
    }

    fn notices(&self, request: &Request, mirror: &Mirror) -> Markup {
        let is_staff = request.viewer.is_staff();
        let errors = if is_staff { mirror.judge_errors().count() } else { 0 };
        let is_news = |message: &&Message| {
            message.from_team.is_none()
                && message.sent_ms + NEWS_MS > request.now
                && request.viewer.sees_message(message)
        };
        let contest =
            request.contest.as_ref().filter(|_| !is_staff && self.tab != Some("/clarifications"));
        let news = contest
            .and_then(|contest| Some((contest, mirror.messages_of(contest).rfind(is_news)?)));
        html! {
            @if errors > 0 {
                p.notice.bad { b { "JE" } " " a href="/queue" { (count(errors, "submission")) " could not be judged" } ". Mend the cause, and rejudge." }
            }
            @if is_staff && mirror.workers.is_empty() && !mirror.waiting.is_empty() {
                p.notice.bad { "No worker is running, so " a href="/queue" { "the queue" } " is not moving." }
            }
            @if let Some((contest, message)) = news {
                p.notice {
                    a href={ (contest_path(contest)) "/clarifications" } {
                        b { @if message.reply_to.is_some() { "Answer" } @else { "Announcement" } }
                    }
                    ": " (name(&opening_of(&message.text)))
                }
            }
        }
    }
}

fn opening_of(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(NEWS_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

pub fn unanswered<'a>(mirror: &'a Mirror, contest: &Contest) -> Vec<&'a Message> {
    let answers = mirror.messages_of(contest).filter(|message| message.from_team.is_none());
    let answered: std::collections::HashSet<i64> =
        answers.filter_map(|message| message.reply_to).collect();
    mirror
        .messages_of(contest)
        .filter(|one| one.from_team.is_some() && !answered.contains(&one.id))
        .collect()
}

/// The contest's clock, which the script keeps running.
pub fn countdown(request: &Request, contest: &Contest) -> Markup {
    html! { span #clock .clock data-live role="timer" { (state(request, contest)) } }
}

pub fn state(request: &Request, contest: &Contest) -> Markup {
    let schedule = &contest.schedule;
    // A live page leaves the digits to the script, so that it does not change every second.
    let until = |end: i64| html! { b data-until=(end) { @if !request.is_live { (clock::hours(end - request.now + 999)) } } };
    let end = schedule.end_ms().unwrap_or(request.now);
    html! {
        @match (schedule.phase(request.now), schedule.start_ms) {
            (Phase::Waiting, Some(start)) => { "Starts in " (until(start)) },
            (Phase::Waiting, None) => "Not started",
            (Phase::Running, _) if contest.is_assignment => { "Due " (moment(end - 1)) },
            (Phase::Running, _) => { (until(end)) " left" },
            (Phase::Paused, _) => { b { "Paused" } ", " (clock::hours(schedule.duration_ms - schedule.elapsed(request.now))) " left" },
            (Phase::Ended, _) if contest.is_assignment => "Past the deadline",
            (Phase::Ended, _) => "Ended",
        }
    }
}
