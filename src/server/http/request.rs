//! A request that has been read whole, and whose sender is known.

use crate::server::Server;
use crate::server::accounts::secrets::digest_of;
use crate::server::mirror::Mirror;
use crate::server::records::{Account, Contest, ServedProblem, Submission};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::viewer::Viewer;
use bytes::Bytes;
use std::net::IpAddr;
use std::sync::Arc;

pub const SESSION_COOKIE: &str = "judge_session";

pub struct Request {
    pub server: Arc<Server>,
    pub viewer: Viewer,
    /// When its last byte arrived.
    pub now: i64,
    pub path: String,
    /// What stands in the path for each `{name}` of the route.
    pub parameters: Vec<(&'static str, String)>,
    pub query: Fields,
    pub form: Fields,
    /// Only for the API, whose bodies are no forms.
    pub body: Bytes,
    /// That of the session by which the viewer is known.
    pub token: Option<String>,
    pub address: IpAddr,
    pub is_https: bool,
    /// As in `example.org:8080`, as the client knows this server.
    pub host: String,
    /// A page is asking whether it has changed, and will use only its live parts.
    pub is_live: bool,
    /// The one in the path, which the viewer may see.
    pub contest: Option<Contest>,
}

/// The fields of a query or a form.
#[derive(Default)]
pub struct Fields {
    pub texts: Vec<(String, String)>,
    /// Each with the name that it had on the sender's machine.
    pub files: Vec<(String, Bytes)>,
}

impl Fields {
    pub fn decode(encoded: &[u8]) -> Self {
        Self { texts: form_urlencoded::parse(encoded).into_owned().collect(), files: Vec::new() }
    }

    /// Empty if it is missing.
    pub fn text(&self, name: &str) -> &str {
        self.texts.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    /// Trimmed; `None` if it is missing or blank.
    pub fn given(&self, name: &str) -> Option<&str> {
        Some(self.text(name).trim()).filter(|text| !text.is_empty())
    }
}

impl Request {
    pub fn is_for_api(&self) -> bool {
        self.path == "/api" || self.path.starts_with("/api/")
    }

    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.iter().find(|(own, _)| *own == name).map_or("", |(_, value)| value)
    }

    /// The parameter `name`, as the id of one of those.
    pub fn number(&self, name: &str) -> Outcome<i64> {
        self.parameter(name).parse().map_err(|_| Refusal::not_found(name))
    }

    pub fn account(&self) -> Outcome<&Account> {
        self.viewer.0.as_ref().ok_or_else(|| Refusal::not_signed_in("sign in first"))
    }

    pub fn contest(&self) -> Outcome<&Contest> {
        self.contest.as_ref().ok_or_else(|| Refusal::not_found("contest"))
    }

    /// Before the start, a right name is refused just as a wrong one is.
    pub fn problem_called(&self, mirror: &Mirror, name: &str) -> Outcome<ServedProblem> {
        let contest = self.contest()?;
        if !self.viewer.sees_problems(contest, self.now) {
            return Err(Refusal::forbidden("the contest has not started"));
        }
        mirror.problem_called(contest, name).cloned().ok_or_else(|| Refusal::not_found("problem"))
    }

    /// The one in the path.
    pub fn problem(&self) -> Outcome<ServedProblem> {
        self.problem_called(&self.server.mirror(), self.parameter("problem"))
    }

    /// The one in the path, if the viewer may see its source and its report.
    pub fn submission(&self) -> Outcome<Submission> {
        let id = self.number("submission")?;
        let contest = self.contest()?;
        if !self.server.mirror().submissions.contains_key(&id) {
            self.server.catch_up();
        }
        let found = self.server.mirror().submissions.get(&id).cloned();
        let found = found.filter(|one| one.contest == contest.id && self.viewer.sees_inside(one));
        found.ok_or_else(|| Refusal::not_found("submission of yours"))
    }

    /// What a form must carry, to show that it is from one of this session's own pages.
    pub fn form_token(&self) -> String {
        self.token.as_deref().map_or(String::new(), |token| digest_of("form", token))
    }

    /// As in `https://example.org`.
    pub fn origin(&self) -> String {
        format!("{}://{}", if self.is_https { "https" } else { "http" }, self.host)
    }
}
