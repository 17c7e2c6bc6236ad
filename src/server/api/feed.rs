//! The event feed. Nothing is logged for it: each pass sends the objects whose records have changed
//! since the last, as they are now. So it serves from any revision, on any server.

use super::BATCH;
use super::endpoint::Endpoint;
use super::objects::Lens;
use crate::cache::Key;
use crate::contest::clock;
use crate::error::Result;
use crate::report::json;
use crate::server::Server;
use crate::server::http::{Chunks, Next, Reply, Request};
use crate::server::records::{Contest, Submission};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::viewer::Viewer;
use hyper::header::HeaderName;
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An empty line shows that the feed is alive, and finds out whether the client still is.
const KEEP_ALIVE_MS: i64 = 10_000;
/// Between passes. What the clock alone changes is noticed as soon.
const PASS_INTERVAL_MS: i64 = 250;
/// Organisers' feeds are not counted, so the public cannot crowd out the resolver.
const MAX_PUBLIC_FEEDS: usize = 200;
const SET_UP: [Endpoint; 3] = [Endpoint::JudgementTypes, Endpoint::Languages, Endpoint::Problems];
const OF_SUBMISSIONS: [Endpoint; 3] = [Endpoint::Submissions, Endpoint::Judgements, Endpoint::Runs];

static PUBLIC_FEEDS: AtomicUsize = AtomicUsize::new(0);

/// All that a client has been sent. Written out, it is a token.
#[derive(Clone, Default, PartialEq)]
struct Position {
    revision: i64,
    /// Digests of the contest, its set-up and its state, which change with time as well.
    digests: [String; 3],
}

impl Position {
    fn token(&self) -> String {
        format!("{}-{}", self.revision, self.digests.join("-"))
    }

    fn of_token(token: &str) -> Option<Self> {
        let [revision, contest, set_up, state] = token.split('-').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            revision: revision.parse().ok()?,
            digests: [contest, set_up, state].map(String::from),
        })
    }
}

/// A pass that is under way.
struct Pass {
    target: Position,
    /// Those that come later belong to the next pass, which also sends their teams.
    submission_count: usize,
    submissions_done: usize,
    /// Its clarifications, and the state that ends the feed if this is the last pass.
    closing: Vec<Event>,
    is_last: bool,
}

type Event = (&'static str, Value, Value);

struct Feed {
    server: Arc<Server>,
    contest: Contest,
    viewer: Viewer,
    token: Option<String>,
    /// With `stream=false`, the feed ends when it has caught up.
    is_endless: bool,
    position: Position,
    pass: Option<Pass>,
    /// Kept back until it is known whether it is the last of its pass, and so carries the new token.
    held: Option<Event>,
    next_pass_ms: i64,
    written_ms: i64,
    has_ended: bool,
}

pub fn reply(request: &Request) -> Outcome<Reply> {
    let Request { server, viewer, query, .. } = request;
    server.catch_up();
    let invalid =
        || Refusal::invalid("the token is not one of this feed's; read it from the start");
    if query.given("since_id").is_some() {
        return Err(invalid());
    }
    let position = query.given("since_token").map_or(Some(Position::default()), Position::of_token);
    let position = position
        .filter(|position| position.revision <= server.mirror().revision)
        .ok_or_else(invalid)?;
    let feed = Feed {
        server: server.clone(),
        contest: request.contest()?.clone(),
        viewer: viewer.clone(),
        token: request.token.clone(),
        is_endless: query.text("stream") != "false",
        position,
        pass: None,
        held: None,
        next_pass_ms: 0,
        written_ms: 0,
        has_ended: false,
    };
    if !viewer.is_staff() && PUBLIC_FEEDS.fetch_add(1, Ordering::Relaxed) >= MAX_PUBLIC_FEEDS {
        return Err(Refusal::too_often("too many event feeds are open", KEEP_ALIVE_MS));
    }
    // Without the header, nginx would hold events back until its buffer is full.
    Ok(Reply::stream("application/x-ndjson", feed)
        .header(HeaderName::from_static("x-accel-buffering"), "no"))
}

impl Drop for Feed {
    fn drop(&mut self) {
        if !self.viewer.is_staff() {
            PUBLIC_FEEDS.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

impl Chunks for Feed {
    fn next(&mut self) -> Result<Next> {
        let now = clock::now();
        if self.has_ended || !self.is_still_allowed() {
            return Ok(Next::End);
        }
        if self.pass.is_none() && now < self.next_pass_ms {
            return Ok(Next::Wait);
        }
        let mut text = self.advance();
        self.next_pass_ms = now + PASS_INTERVAL_MS;
        if text.is_empty() && self.is_endless && now > self.written_ms + KEEP_ALIVE_MS {
            text.push('\n');
        }
        if !text.is_empty() {
            self.written_ms = now;
        }
        Ok(Next::Data(text.into_bytes()))
    }
}

impl Feed {
    /// A feed ends when its reader is signed out, disabled, or given another role or password.
    fn is_still_allowed(&self) -> bool {
        if self.token.as_ref().is_some_and(|token| self.server.account_of_token(token).is_none()) {
            return false;
        }
        let mirror = self.server.mirror();
        let is_unchanged = self.viewer.0.as_ref().is_none_or(|then| {
            let now = &mirror.accounts[&then.id];
            !now.is_disabled && now.role == then.role && now.password_hash == then.password_hash
        });
        is_unchanged && self.viewer.sees_contest(&mirror.contests[&self.contest.id])
    }

    /// Does one batch of a pass, and returns its lines.
    fn advance(&mut self) -> String {
        let mirror = self.server.mirror();
        let lens = Lens::new(&self.server, &mirror, &self.contest, &self.viewer);
        let since = self.position.revision;
        let mut events = Vec::from_iter(self.held.take());
        let mut pass =
            self.pass.take().unwrap_or_else(|| begin_pass(&lens, &self.position, &mut events));
        let ids = &mirror.submission_ids(&self.contest, None)[..pass.submission_count];
        while pass.submissions_done < ids.len() && events.len() < BATCH {
            add_submission(
                &lens,
                &mirror.submissions[&ids[pass.submissions_done]],
                since,
                &mut events,
            );
            pass.submissions_done += 1;
        }
        let is_complete = pass.submissions_done == ids.len();
        drop(mirror);

        if is_complete {
            events.append(&mut pass.closing);
        }
        let last = events.pop();
        let earlier_token = self.position.token();
        let mut text: String =
            events.into_iter().map(|event| line(event, &earlier_token)).collect();
        if is_complete {
            text.extend(last.map(|event| line(event, &pass.target.token())));
            self.position = pass.target;
            self.has_ended = pass.is_last || !self.is_endless;
        } else {
            self.held = last;
            self.pass = Some(pass);
        }
        text
    }
}

fn line((kind, id, data): Event, token: &str) -> String {
    json::to_text(&json!({"type": kind, "id": id, "data": data, "token": token}))
}

fn events_of(endpoint: Endpoint, objects: Vec<Value>) -> impl Iterator<Item = Event> {
    objects.into_iter().map(move |object| (endpoint.name(), object["id"].clone(), object))
}

/// Adds all that submissions may refer to.
fn begin_pass(lens: &Lens, known: &Position, events: &mut Vec<Event>) -> Pass {
    let changed = |endpoint| events_of(endpoint, lens.collection(endpoint, known.revision));
    let contest = vec![("contest", Value::Null, lens.contest())];
    let set_up: Vec<Event> = SET_UP.into_iter().flat_map(changed).collect();
    let state = ("state", Value::Null, lens.state());
    let digest =
        |events: &[Event]| Key::new("events").add(json::compact(&events)).finish()[..8].to_owned();
    let digests = [digest(&contest), digest(&set_up), digest(std::slice::from_ref(&state))];
    let [is_contest_new, is_set_up_new, is_state_new] =
        [0, 1, 2].map(|at| digests[at] != known.digests[at]);
    events.extend(contest.into_iter().filter(|_| is_contest_new));
    events.extend(set_up.into_iter().filter(|_| is_set_up_new));
    let has_changes = lens.mirror.revision > known.revision;
    let mut closing = Vec::new();
    if has_changes {
        events.extend(changed(Endpoint::Teams));
        closing.extend(changed(Endpoint::Clarifications));
    }
    if is_state_new {
        // Clients take the results for complete as soon as they are called final.
        let mut opening = state.clone();
        opening.2["finalized"] = Value::Null;
        opening.2["end_of_updates"] = Value::Null;
        if opening != state {
            closing.push(state);
        }
        events.push(opening);
    }
    Pass {
        target: Position { revision: lens.mirror.revision, digests },
        submission_count: if has_changes {
            lens.mirror.submission_ids(lens.contest, None).len()
        } else {
            0
        },
        submissions_done: 0,
        closing,
        is_last: lens.end_of_updates().is_some(),
    }
}

fn add_submission(lens: &Lens, submission: &Submission, since: i64, events: &mut Vec<Event>) {
    if !submission.is_struck {
        for endpoint in OF_SUBMISSIONS {
            events.extend(events_of(endpoint, lens.of_submission(endpoint, submission, since)));
        }
    } else if submission.revision > since && since > 0 && lens.is_listed(submission) {
        // Deleted in the reverse order, so that nothing refers to what has gone.
        for endpoint in OF_SUBMISSIONS.into_iter().rev() {
            let gone = events_of(endpoint, lens.even_if_struck(endpoint, submission, 0));
            events.extend(gone.map(|(kind, id, _)| (kind, id, Value::Null)));
        }
    }
}
