//! A contest's first page: its problems, and how the viewer is doing on each.

use super::layout::Page;
use super::parts::{self, contest_path, name, problem_path};
use crate::contest::Scoring;
use crate::contest::clock;
use crate::model::Verdict;
use crate::server::contests::schedule::Phase;
use crate::server::contests::{self, gradebook::counting_hand_in};
use crate::server::http::{Reply, Request};
use crate::server::mirror::Mirror;
use crate::server::records::{Contest, Role, ServedProblem, Submission};
use crate::server::refusal::{Outcome, Refusal};
use maud::{Markup, html};

pub fn page(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let viewer = &request.viewer;
    let mirror = request.server.mirror();
    let has_ended = contest.schedule.phase(request.now) == Phase::Ended;
    let is_outside = viewer.role() == Some(Role::Team)
        && !viewer.id().is_some_and(|id| mirror.has_entered(contest, id));
    let body = html! {
        h1 { (name(&contest.title)) }
        div #overview data-live {
            p.faint { (rules(contest)) }
            @if viewer.0.is_none() {
                p.actions {
                    a.button.primary href="/join" { "Join with a code" }
                    a.button href={ "/login?" (parts::query([("next", &request.path)])) } { "Sign in" }
                }
            } @else if is_outside && !has_ended {
                (parts::button(request, &format!("{}/enter", contest_path(contest)), ("action", "enter"), "Take part", ""))
            }
            @if has_ended && !contest.is_assignment && viewer.0.is_some() {
                p.notice { "The contest has ended. You can still submit, without changing the ranks, and read the editorials." }
            }
            @if viewer.sees_problems(contest, request.now) {
                (problems(request, &mirror, contest))
            } @else {
                p.notice data-soon { "The problems appear here at the start. There is no need to reload." }
            }
        }
    };
    Ok(Page::new("Problems").under("").draw(request, &mirror, body))
}

fn rules(contest: &Contest) -> String {
    if contest.is_assignment {
        return "Hand in as often as you like. The last one before the deadline counts.".into();
    }
    let schedule = &contest.schedule;
    let ranking = match contest.scoring {
        Scoring::Icpc => format!(
            "Ranked by problems solved, then by time, with {} minutes for each rejected try.",
            contest.penalty
        ),
        Scoring::Solved => "Ranked by problems solved.".into(),
        Scoring::Score => "Ranked by the sum of each problem's best score.".into(),
        Scoring::Golf => "Ranked by problems solved, then by the shortest sources.".into(),
    };
    let freeze =
        schedule.freeze_at_ms.map(|at| format!(" The scoreboard freezes at {}.", clock::hours(at)));
    format!(
        "It lasts {}. {ranking}{}",
        clock::hours(schedule.duration_ms),
        freeze.unwrap_or_default()
    )
}

fn problems(request: &Request, mirror: &Mirror, contest: &Contest) -> Markup {
    html! {
        ul.cards {
            @for problem in mirror.problems_of(contest) {
                @let facts = &mirror.package_of(problem).facts;
                li {
                    span.letter { (problem.label) }
                    a href=(problem_path(contest, problem)) { (name(&facts.title)) }
                    @if let Some(best) = own_best(request, mirror, contest, problem) {
                        a.plain href=(parts::submission_path(contest, best)) { (parts::result(mirror, mirror.current_judging(best))) }
                    } @else if !facts.has_checks {
                        span.faint { (facts.time_limit) " s · " (facts.memory_limit_mib) " MiB" }
                    }
                }
            }
        }
    }
}

/// The viewer's submission that says most: the one that counts, or else the latest.
fn own_best<'a>(
    request: &Request,
    mirror: &'a Mirror,
    contest: &Contest,
    problem: &ServedProblem,
) -> Option<&'a Submission> {
    let own = mirror.submissions_of(contest, Some(request.viewer.id()?));
    let own = own.filter(|one| one.problem == problem.id && !one.is_struck);
    if contest.is_assignment {
        return counting_hand_in(contest, own);
    }
    let sign = if mirror.package_of(problem).facts.is_minimised { -1.0 } else { 1.0 };
    let worth = |one: &Submission| {
        let judging = mirror.current_judging(one);
        (judging.verdict == Some(Verdict::Accepted), judging.score.map(|score| sign * score))
    };
    own.max_by(|a, b| worth(a).partial_cmp(&worth(b)).unwrap_or(std::cmp::Ordering::Equal))
}

pub fn enter(request: &Request) -> Outcome<Reply> {
    let contest = request.contest()?;
    let account = request.account()?;
    if account.role != Role::Team || contest.schedule.phase(request.now) == Phase::Ended {
        return Err(Refusal::conflict("only a team can take part, and only until the end"));
    }
    request.server.change(|transaction| contests::enter(transaction, contest.id, account.id))?;
    Ok(Reply::redirect(&contest_path(contest)))
}
