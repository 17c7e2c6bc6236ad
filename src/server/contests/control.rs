//! The organiser's controls: the clock, the freeze, revealing, and who can join.

use super::schedule::{Pause, Phase};
use super::unfinalised;
use crate::contest::clock::MAX_DURATION;
use crate::server::accounts::secrets::join_code;
use crate::server::records::{Contest, Submission};
use crate::server::refusal::{Outcome, Refusal};
use crate::server::store::{Transaction, values};

pub enum Control {
    /// Now, at a later moment, or (with `None`) when the organiser says so.
    StartAt(Option<i64>),
    Pause,
    Resume,
    Extend(i64),
    EndAt(i64),
    Freeze,
    /// Makes the results of these submissions public.
    Reveal(Vec<i64>),
    Thaw,
    Finalise,
    Reopen,
    NewJoinCode,
    CloseJoining,
    Hide(bool),
}

pub fn control(transaction: &mut Transaction, id: i64, control: Control, now: i64) -> Outcome<()> {
    let changes_results = !matches!(
        control,
        Control::Reveal(_)
            | Control::Thaw
            | Control::Reopen
            | Control::NewJoinCode
            | Control::CloseJoining
            | Control::Hide(_)
    );
    let mut contest: Contest =
        if changes_results { unfinalised(transaction, id)? } else { transaction.get(id)? };
    let phase = contest.schedule.phase(now);
    let require = |phases: &[Phase], otherwise: &str| {
        if phases.contains(&phase) { Ok(()) } else { Err(Refusal::conflict(otherwise)) }
    };
    match control {
        Control::StartAt(start) => {
            require(&[Phase::Waiting], "it has started already")?;
            contest.schedule.start_ms = start.map(|start| start.max(now));
        }
        Control::Pause => {
            require(&[Phase::Running], "only a running contest can be paused")?;
            contest.schedule.pauses.push(Pause { from_ms: now, until_ms: None });
        }
        Control::Resume => {
            require(&[Phase::Paused], "it is not paused")?;
            resume(&mut contest, now);
        }
        Control::Extend(length) => {
            let duration = contest.schedule.duration_ms + length;
            set_duration(&mut contest, duration, now)?;
        }
        Control::EndAt(end) => {
            require(&[Phase::Running, Phase::Paused, Phase::Ended], "it has not started")?;
            let has_ended_sooner = phase == Phase::Ended && end <= now;
            if has_ended_sooner {
                return Err(Refusal::conflict("it has ended already"));
            }
            resume(&mut contest, now);
            let duration = contest.schedule.elapsed(end.max(now)).max(1);
            set_duration(&mut contest, duration, now)?;
        }
        Control::Freeze => {
            require(&[Phase::Running, Phase::Paused], "only a running contest can be frozen")?;
            if contest.schedule.has_frozen(now) {
                return Err(Refusal::conflict("the scoreboard has been frozen already"));
            }
            contest.schedule.freeze_at_ms = Some(contest.schedule.elapsed(now));
        }
        Control::Reveal(submissions) => {
            require(&[Phase::Ended], "results are revealed after the end")?;
            for id in submissions {
                let mut submission: Submission = transaction.get(id)?;
                submission.is_revealed = true;
                transaction.update(&mut submission)?;
                contest.last_revealed = Some(id);
            }
        }
        Control::Thaw => {
            require(&[Phase::Ended], "results are revealed after the end")?;
            if !contest.schedule.has_frozen(now) || contest.thawed_ms.is_some() {
                return Err(Refusal::conflict("the scoreboard is not frozen"));
            }
            contest.thawed_ms = Some(now);
            contest.thawed_revision = transaction.revision;
        }
        Control::Finalise => {
            require(&[Phase::Ended], "the contest has not ended")?;
            require_settled(transaction, &contest)?;
            contest.finalised_ms = Some(now);
        }
        Control::Reopen => contest.finalised_ms = None,
        Control::NewJoinCode => contest.join_code = Some(join_code()?),
        Control::CloseJoining => contest.join_code = None,
        Control::Hide(is_hidden) => contest.is_hidden = is_hidden,
    }
    Ok(transaction.update(&mut contest)?)
}

fn resume(contest: &mut Contest, now: i64) {
    if let Some(pause) = contest.schedule.pauses.last_mut() {
        pause.until_ms.get_or_insert(now.max(pause.from_ms));
    }
}

fn set_duration(contest: &mut Contest, duration_ms: i64, now: i64) -> Outcome<()> {
    if contest.thawed_ms.is_some() || contest.last_revealed.is_some() {
        return Err(Refusal::conflict("results have been revealed, so the contest cannot go on"));
    }
    if duration_ms > MAX_DURATION {
        return Err(Refusal::invalid("a contest lasts at most 366 days"));
    }
    let schedule = &mut contest.schedule;
    // A freeze that is to come keeps its distance from the end. One that has begun must stay, or
    // its results would show.
    if !schedule.has_frozen(now) {
        let gained = duration_ms - schedule.duration_ms;
        let moved = schedule.freeze_at_ms.map(|freeze| freeze + gained.max(0));
        schedule.freeze_at_ms = moved.filter(|&freeze| freeze < duration_ms);
    }
    schedule.duration_ms = duration_ms;
    Ok(())
}

fn require_settled(transaction: &mut Transaction, contest: &Contest) -> Outcome<()> {
    let sql = "SELECT MIN(s.id) FROM submissions s JOIN judgings j ON j.submission = s.id \
               WHERE s.contest = $1 AND s.kind = 'in_time' AND s.is_struck = 0 \
               AND j.standing = 'current' AND (j.verdict IS NULL OR j.verdict = 'JE')";
    if let Some(id) = transaction.value::<Option<i64>>(sql, &values![contest.id])? {
        return Err(Refusal::conflict(format!("submission {id} has no verdict yet, or has JE")));
    }
    Ok(())
}

/// A struck submission counts nowhere, and can be brought back.
pub fn set_struck(transaction: &mut Transaction, id: i64, is_struck: bool) -> Outcome<()> {
    let mut submission: Submission = transaction.get(id)?;
    unfinalised(transaction, submission.contest)?;
    submission.is_struck = is_struck;
    Ok(transaction.update(&mut submission)?)
}
