//! The other end of a server: what `judge login`, `judge fetch` and `judge submit --server` do.
//! The server itself shares [`terms`] and [`Report`] with it.

mod connection;
mod details;
mod fetch;
mod login;
mod report;
mod submit;
pub mod terms;

pub use fetch::{Fetched, fetch_problems};
pub use login::{Login, log_in, log_out, split_address};
pub use report::{CaseSummary, Report};
pub use submit::{Sent, SubmitRequest, await_report, send};

use crate::error::{Error, Result};
use connection::Connection;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct RemoteContest {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Deserialize)]
pub struct RemoteProblem {
    pub id: String,
    pub label: String,
    pub name: String,
}

#[derive(Deserialize)]
struct RemoteState {
    started: Option<String>,
    ended: Option<String>,
}

/// Whether `text` can be put in an address or a path as it is. The ids come from another machine.
fn is_plain_id(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|next| next.is_ascii_alphanumeric() || "-_".contains(next))
}

impl Connection {
    /// The one with this id; else the only one that is running; else, if none is, the newest.
    fn contest(&self, id: Option<&str>) -> Result<RemoteContest> {
        let mut all: Vec<RemoteContest> = self.get("contests")?;
        all.retain(|contest| is_plain_id(&contest.id));
        let ids = |contests: &[RemoteContest]| {
            contests.iter().map(|one| one.id.as_str()).collect::<Vec<_>>().join(", ")
        };
        if let Some(id) = id {
            let unknown =
                || Error::new(format!("the server has no contest {id}, only {}", ids(&all)));
            return all.iter().find(|contest| contest.id == id).cloned().ok_or_else(unknown);
        }
        let mut running = Vec::new();
        for contest in &all {
            let state: RemoteState = self.get(&format!("contests/{}/state", contest.id))?;
            if state.started.is_some() && state.ended.is_none() {
                running.push(contest.clone());
            }
        }
        if running.len() > 1 {
            return Err(Error::new(format!(
                "several contests are running; choose with --contest: {}",
                ids(&running)
            )));
        }
        running.pop().or(all.pop()).ok_or_else(|| Error::new("the server has no contest"))
    }

    fn problems(&self, contest: &RemoteContest) -> Result<Vec<RemoteProblem>> {
        let mut problems: Vec<RemoteProblem> =
            self.get(&format!("contests/{}/problems", contest.id))?;
        problems.retain(|problem| is_plain_id(&problem.id));
        if problems.is_empty() {
            return Err(Error::new(format!("{} has not started", contest.name)));
        }
        Ok(problems)
    }
}
