//! What the API's clients can change: submissions, clarifications, the start and the thaw.

use super::objects::{Lens, account_id};
use super::show;
use crate::archive::{self, UnpackLimits};
use crate::remote::terms::SourceFiles;
use crate::server::contests::control::{Control, control};
use crate::server::contests::messages::{self, Draft};
use crate::server::contests::submit::{self, Delivery, MAX_FILES, past_size_limit, size_limit};
use crate::server::http::{Reply, Request};
use crate::server::refusal::{Outcome, Refusal};
use base64::Engine;
use hyper::{StatusCode, header};
use serde_json::Value;

/// The specification's: a start this near can no longer be changed, nor one be set this near.
const START_MARGIN_MS: i64 = 30_000;

/// A request's JSON object.
struct Body(Value);

impl Body {
    fn of(request: &Request) -> Outcome<Self> {
        let value = serde_json::from_slice(&request.body).ok().filter(Value::is_object);
        value.map(Self).ok_or_else(|| Refusal::invalid("the body must be a JSON object"))
    }

    fn optional(&self, name: &str) -> Outcome<Option<&str>> {
        match &self.0[name] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text)),
            _ => Err(Refusal::invalid(format!("`{name}` must be a string"))),
        }
    }

    fn required(&self, name: &str) -> Outcome<&str> {
        self.optional(name)?.ok_or_else(|| Refusal::invalid(format!("`{name}` is missing")))
    }

    fn time(&self, name: &str) -> Outcome<Option<i64>> {
        let parse = |text: &str| text.parse::<jiff::Timestamp>().map(|time| time.as_millisecond());
        self.optional(name)?
            .map(parse)
            .transpose()
            .map_err(|_| Refusal::invalid(format!("`{name}` is not a time")))
    }

    /// The server sets a new object's id and time, and `team` can name nobody but the sender.
    fn check_new_object(&self, request: &Request, team: &str) -> Outcome<()> {
        if let Some(name) =
            ["id", "time", "contest_time"].into_iter().find(|name| !self.0[name].is_null())
        {
            return Err(Refusal::invalid(format!("`{name}` is set by the server")));
        }
        let own = account_id(request.account()?);
        if self.optional(team)?.is_some_and(|id| id != own) {
            return Err(Refusal::forbidden(format!("`{team}` can only be your own")));
        }
        Ok(())
    }
}

/// An id in a body that names nothing is a mistake in the request, and not a missing address.
fn as_invalid(refusal: Refusal) -> Refusal {
    if refusal.status == StatusCode::NOT_FOUND {
        Refusal::invalid(refusal.message)
    } else {
        refusal
    }
}

fn created(request: &Request, id: i64, object: impl FnOnce(&Lens) -> Value) -> Outcome<Reply> {
    let mirror = request.server.mirror();
    let object = object(&Lens::new(&request.server, &mirror, request.contest()?, &request.viewer));
    let location = format!("{}/{id}", request.path.trim_end_matches('/'));
    Ok(Reply::json(&object).status(StatusCode::CREATED).header(header::LOCATION, &location))
}

pub fn submit(request: &Request) -> Outcome<Reply> {
    let server = &request.server;
    let body = Body::of(request)?;
    body.check_new_object(request, "team_id")?;
    let problem = request
        .problem_called(&server.mirror(), body.required("problem_id")?)
        .map_err(as_invalid)?;
    let limit = size_limit(&server.mirror().package_of(&problem).facts);
    let delivery = Delivery {
        problem,
        language: Some(body.required("language_id")?.into()),
        files: files_in(&body, limit)?,
        arrived_ms: request.now,
    };
    let submission = submit::submit(server, request.account()?, delivery)?;
    created(request, submission.id, |lens| lens.submission(&submission))
}

fn files_in(body: &Body, limit: usize) -> Outcome<SourceFiles> {
    let Some([file]) = body.0["files"].as_array().map(Vec::as_slice) else {
        return Err(Refusal::invalid("`files` must list one zip file"));
    };
    if !file["mime"].is_null() && file["mime"] != "application/zip" {
        return Err(Refusal::invalid("the file's `mime` must be application/zip"));
    }
    // Encoders such as base64(1) break their lines.
    let encoded: String =
        file["data"].as_str().unwrap_or_default().split_ascii_whitespace().collect();
    let zip = base64::engine::general_purpose::STANDARD.decode(encoded);
    let zip = zip.map_err(|_| Refusal::invalid("the file's `data` must be in base64"))?;
    let limits = UnpackLimits { bytes: limit as u64, entries: 2 * MAX_FILES };
    archive::files_in_zip(&zip, limits)
        .map_err(Refusal::invalid)?
        .ok_or_else(|| past_size_limit(limit))
}

pub fn clarify(request: &Request) -> Outcome<Reply> {
    let body = Body::of(request)?;
    body.check_new_object(request, "from_team_id")?;
    let draft = draft_of(request, &body).map_err(as_invalid)?;
    let (contest, author) = (request.contest()?, request.account()?);
    let message = request.server.change(|transaction| {
        messages::send(transaction, contest.id, author, draft, request.now)
    })?;
    created(request, message.id, |lens| lens.clarification(&message))
}

fn draft_of(request: &Request, body: &Body) -> Outcome<Draft> {
    let contest = request.contest()?;
    let mirror = request.server.mirror();
    let mut draft = Draft { text: body.required("text")?.into(), ..Draft::default() };
    if let Some(name) = body.optional("problem_id")? {
        draft.problem = Some(request.problem_called(&mirror, name)?.id);
    }
    if let Some(id) = body.optional("reply_to_id")? {
        let earlier = id.parse().ok().and_then(|id| mirror.message(contest, id));
        let earlier = earlier.filter(|message| request.viewer.sees_message(message));
        draft.reply_to = Some(earlier.ok_or_else(|| Refusal::not_found("clarification"))?.id);
    }
    // The specification's text has a list of teams, and its schema a single one. To overlook either
    // would send a private answer to everyone.
    let recipient = match (&body.0["to_team_ids"], &body.0["to_group_ids"]) {
        (Value::Null, Value::Null) => body.optional("to_team_id")?,
        (Value::Array(ids), Value::Null) if ids.len() == 1 && ids[0].is_string() => ids[0].as_str(),
        _ => return Err(Refusal::invalid("a clarification goes to one team or to all")),
    };
    if let Some(id) = recipient {
        let mut teams =
            mirror.entrants_of(contest).map(|entrant| &mirror.accounts[&entrant.account]);
        let team = teams.find(|team| request.viewer.is_staff() && account_id(team) == id);
        draft.to_team =
            Some(team.ok_or_else(|| Refusal::not_found("team that you can write to"))?.id);
    }
    Ok(draft)
}

pub fn change_contest(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let now = request.now;
    let body = Body::of(request)?;
    if body.required("id")? != contest.slug {
        return Err(Refusal::conflict("`id` is not that of the address"));
    }
    let wanted = if let Some(thaw) = body.time("scoreboard_thaw_time")? {
        // A second allows for two clocks that both mean now.
        if thaw > now + 1000 {
            return Err(Refusal::forbidden(
                "the scoreboard can be thawed only now, and not at a later time",
            ));
        }
        Control::Thaw
    } else if body.0.get("start_time").is_some() {
        let start = body.time("start_time")?;
        if [start, contest.schedule.start_ms]
            .into_iter()
            .flatten()
            .any(|time| time < now + START_MARGIN_MS)
        {
            return Err(Refusal::forbidden(
                "the old start and the new one must both be at least 30 s away",
            ));
        }
        Control::StartAt(start)
    } else {
        return Err(Refusal::invalid("give `start_time` or `scoreboard_thaw_time`"));
    };
    let changed =
        request.server.change(|transaction| control(transaction, contest.id, wanted, now));
    changed.map_err(|refusal| {
        if refusal.status == StatusCode::CONFLICT {
            Refusal::forbidden(refusal.message)
        } else {
            refusal
        }
    })?;
    show(request, |lens| Ok(lens.contest()))
}
