//! The judge's own additions to the API, for `judge login` and `judge submit --server`.

use crate::server::http::{Reply, Request};
use crate::server::judging::queue::load_report;
use crate::server::refusal::Outcome;
use hyper::StatusCode;
use serde_json::json;

/// Exchanges a password for a token, so that a terminal need not keep the password.
pub fn begin_session(request: &Request) -> Outcome<Reply> {
    let account = request.account()?;
    let token = request.server.begin_session(account)?;
    Ok(Reply::json(&json!({"token": token, "username": account.username, "name": account.name})))
}

pub fn end_session(request: &Request) -> Outcome<Reply> {
    request.server.end_session(request.token.as_deref().unwrap_or_default())?;
    Ok(Reply::empty(StatusCode::NO_CONTENT))
}

/// Null until the submission has been judged.
pub fn report(request: &Request) -> Outcome<Reply> {
    let submission = request.submission()?;
    let judging = request.server.mirror().current_judging(&submission).clone();
    let report = judging
        .verdict
        .map(|_| load_report(&request.server.store, judging.id))
        .transpose()?
        .flatten();
    let is_staff = request.viewer.is_staff();
    Ok(Reply::json(&report.map(|report| if is_staff { report } else { report.for_contestant() })))
}
