//! Clarifications: teams' questions, the answers, and announcements.

use super::enter;
use crate::contest::clock::MINUTE;
use crate::server::records::{Account, Contest, Message, Role};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::store::{Transaction, values};

pub const MAX_CHARACTERS: usize = 4000;
const MAX_QUESTIONS_A_MINUTE: usize = 10;

#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub problem: Option<i64>,
    pub reply_to: Option<i64>,
    /// Only organisers choose. With `None`, they write to everyone.
    pub to_team: Option<i64>,
}

pub fn send(
    transaction: &mut Transaction,
    contest: i64,
    author: &Account,
    draft: Draft,
    now: i64,
) -> Outcome<Message> {
    let contest: Contest = transaction.get(contest)?;
    let text = draft.text.replace("\r\n", "\n").replace('\0', "\u{FFFD}").trim().to_owned();
    if text.is_empty() {
        return Err(Refusal::invalid("the message is empty"));
    }
    if text.chars().count() > MAX_CHARACTERS {
        return Err(Refusal::too_large(format!(
            "a message has at most {MAX_CHARACTERS} characters"
        )));
    }
    if draft.problem.is_some() && !contest.schedule.has_started(now) {
        return Err(Refusal::conflict("before the start, a message cannot be about a problem"));
    }
    let mut message = Message {
        contest: contest.id,
        to_team: draft.to_team,
        reply_to: draft.reply_to,
        problem: draft.problem,
        text,
        sent_ms: now,
        elapsed_ms: contest.schedule.elapsed(now),
        ..Message::default()
    };
    if author.role == Role::Team {
        if draft.to_team.is_some() {
            return Err(Refusal::forbidden("a team can write only to the organisers"));
        }
        limit_rate(transaction, author, now)?;
        enter(transaction, contest.id, author.id)?;
        message.from_team = Some(author.id);
    }
    Ok(transaction.insert(message)?)
}

fn limit_rate(transaction: &mut Transaction, team: &Account, now: i64) -> Outcome<()> {
    let condition = "from_team = $1 AND sent_ms > $2 ORDER BY sent_ms";
    let recent: Vec<Message> = transaction.select(condition, &values![team.id, now - MINUTE])?;
    if recent.len() < MAX_QUESTIONS_A_MINUTE {
        return Ok(());
    }
    let rule = format!("a team may ask {MAX_QUESTIONS_A_MINUTE} questions a minute");
    Err(Refusal::too_often(&rule, recent[0].sent_ms + MINUTE - now))
}
