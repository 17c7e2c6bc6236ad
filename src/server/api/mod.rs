//! The ICPC Contest API, version 2026-01: <https://ccs-specs.icpc.io/2026-01/contest_api>.
//!
//! [`objects`] turns records into the API's JSON for one viewer. The endpoints here and the [`feed`]
//! both use it, so they show the same.

mod endpoint;
pub mod feed;
mod objects;
mod results;
pub mod scoreboard;
pub mod terminal;
mod time;
pub mod writing;

use super::http::{Chunks, Next, Reply, Request};
use super::records::Role;
use super::refusal::{Outcome, Refusal};
use super::viewer::Viewer;
use super::{Server, records::Contest};
use crate::error::Result;
use crate::report::json;
use endpoint::Endpoint;
use hyper::{StatusCode, header};
use objects::Lens;
use serde_json::{Value, json};
use std::sync::Arc;

pub const VERSION: &str = "2026-01";
/// So many submissions' objects are made at a time, with the mirror held.
const BATCH: usize = 200;

pub fn refusal(refusal: &Refusal) -> Reply {
    let reply = Reply::json(&json!({"code": refusal.status.as_u16(), "message": refusal.message}))
        .status(refusal.status);
    if refusal.status == StatusCode::UNAUTHORIZED {
        return reply.header(header::WWW_AUTHENTICATE, "Basic realm=\"judge\", charset=\"UTF-8\"");
    }
    reply
}

/// Answers with what `pick` makes of the request's contest.
fn show(request: &Request, pick: impl FnOnce(&Lens) -> Outcome<Value>) -> Outcome<Reply> {
    // A client may have heard of a change from another server.
    request.server.catch_up();
    let mirror = request.server.mirror();
    Ok(Reply::json(&pick(&Lens::new(
        &request.server,
        &mirror,
        request.contest()?,
        &request.viewer,
    ))?))
}

pub fn information(_: &Request) -> Outcome<Reply> {
    Ok(Reply::json(&json!({
        "version": VERSION,
        "version_url": format!("https://ccs-specs.icpc.io/{VERSION}/contest_api"),
        "provider": {"name": "judge", "version": env!("CARGO_PKG_VERSION")},
    })))
}

pub fn contests(request: &Request) -> Outcome<Reply> {
    let Request { server, viewer, .. } = request;
    let mirror = server.mirror();
    let seen = mirror.contests.values().filter(|contest| viewer.sees_contest(contest));
    Ok(Reply::json(
        &seen
            .map(|contest| Lens::new(server, &mirror, contest, viewer).contest())
            .collect::<Vec<_>>(),
    ))
}

pub fn contest(request: &Request) -> Outcome<Reply> {
    show(request, |lens| Ok(lens.contest()))
}

pub fn state(request: &Request) -> Outcome<Reply> {
    show(request, |lens| Ok(lens.state()))
}

pub fn own_account(request: &Request) -> Outcome<Reply> {
    show(request, |lens| Ok(lens.account(request.account()?)))
}

pub fn access(request: &Request) -> Outcome<Reply> {
    let capabilities: &[&str] = match request.viewer.role() {
        None => &[],
        Some(Role::Team) => &["team_submit", "post_clar"],
        Some(Role::Judge) => &["post_clar"],
        Some(Role::Admin) => &["post_clar", "contest_start", "contest_thaw"],
    };
    show(request, |lens| {
        let collections = Endpoint::ALL
            .into_iter()
            .map(|endpoint| (endpoint.name(), endpoint.properties(lens.is_scored())));
        let mut endpoints = vec![
            ("contest", endpoint::CONTEST_PROPERTIES.into()),
            ("state", endpoint::STATE_PROPERTIES.into()),
        ];
        endpoints.extend(collections);
        if !lens.contest.is_assignment {
            endpoints.push(("scoreboard", "time contest_time state rows".into()));
        }
        let entry = |(name, properties): (&str, String)| json!({"type": name, "properties": properties.split_whitespace().collect::<Vec<_>>()});
        Ok(
            json!({"capabilities": capabilities, "endpoints": endpoints.into_iter().map(entry).collect::<Vec<_>>()}),
        )
    })
}

fn endpoint_of(request: &Request) -> Outcome<Endpoint> {
    let name = request.parameter("endpoint");
    Endpoint::ALL
        .into_iter()
        .find(|endpoint| endpoint.name() == name)
        .ok_or_else(|| Refusal::not_found("endpoint"))
}

pub fn element(request: &Request) -> Outcome<Reply> {
    let endpoint = endpoint_of(request)?;
    let id = request.parameter("id");
    show(request, |lens| {
        let candidates = match endpoint.is_of_submissions() {
            true => lens
                .submission_behind(endpoint, id)
                .map_or(Vec::new(), |one| lens.of_submission(endpoint, one, 0)),
            false => lens.collection(endpoint, 0),
        };
        candidates
            .into_iter()
            .find(|object| object["id"] == id)
            .ok_or_else(|| Refusal::not_found("object"))
    })
}

pub fn collection(request: &Request) -> Outcome<Reply> {
    let endpoint = endpoint_of(request)?;
    request.server.catch_up();
    let filters =
        request.query.texts.iter().filter(|(name, _)| name.ends_with("_id")).cloned().collect();
    let listing = Listing {
        server: request.server.clone(),
        contest: request.contest()?.clone(),
        viewer: request.viewer.clone(),
        endpoint,
        filters,
        submissions_done: 0,
        separator: Some('['),
    };
    Ok(Reply::stream("application/json", listing))
}

/// A collection as one JSON array, made piece by piece: a contest's runs may be a hundred megabytes.
struct Listing {
    server: Arc<Server>,
    contest: Contest,
    viewer: Viewer,
    endpoint: Endpoint,
    /// Properties and the ids that they must hold. The empty id stands for null.
    filters: Vec<(String, String)>,
    submissions_done: usize,
    /// What comes before the next object; `None` after the end.
    separator: Option<char>,
}

impl Chunks for Listing {
    fn next(&mut self) -> Result<Next> {
        let Some(mut separator) = self.separator else { return Ok(Next::End) };
        let mirror = self.server.mirror();
        let lens = Lens::new(&self.server, &mirror, &self.contest, &self.viewer);
        let mut objects = Vec::new();
        let mut is_last = true;
        if self.endpoint.is_of_submissions() {
            let rest = &mirror.submission_ids(&self.contest, None)[self.submissions_done..];
            for id in rest.iter().take(BATCH) {
                objects.extend(lens.of_submission(self.endpoint, &mirror.submissions[id], 0));
            }
            self.submissions_done += BATCH;
            is_last = rest.len() <= BATCH;
        } else {
            objects = lens.collection(self.endpoint, 0);
        }
        drop(mirror);
        let mut text = String::new();
        let passes = |object: &Value| {
            self.filters.iter().all(|(name, id)| object[name].as_str().unwrap_or("") == id)
        };
        for object in objects.iter().filter(|object| passes(object)) {
            text.push(std::mem::replace(&mut separator, ','));
            text += &json::compact(object);
        }
        self.separator = Some(separator).filter(|_| !is_last);
        if is_last {
            text += if separator == '[' { "[]\n" } else { "]\n" };
        }
        Ok(Next::Data(text.into_bytes()))
    }
}
