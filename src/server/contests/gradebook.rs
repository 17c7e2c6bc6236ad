//! An assignment's results, as the gradebook that `judge grade` would write.

use crate::classroom::term::whole_days_late;
use crate::classroom::{Gradebook, Marking, Outcome, Person, Shard, Sheet};
use crate::error::Result;
use crate::model::Protection;
use crate::remote::Report;
use crate::server::Server;
use crate::server::judging::queue::load_report;
use crate::server::mirror::Mirror;
use crate::server::records::{Account, Contest, Role, ServedProblem, Submission, SubmissionKind};

/// A student, and the hand-in that counts for them.
pub struct HandedIn {
    pub student: Account,
    pub submission: Option<Submission>,
    pub days_late: u32,
}

/// A student's last hand-in before the deadline, or else their last of all. The deadline is the one
/// that holds now, so an extension covers what came before it was granted.
pub fn counting_hand_in<'a>(
    contest: &Contest,
    own: impl Iterator<Item = &'a Submission>,
) -> Option<&'a Submission> {
    own.max_by_key(|one| (days_late(contest, one) == 0, one.arrived_ms))
}

/// For every student, in the order of their usernames.
pub fn hand_ins(mirror: &Mirror, contest: &Contest, problem: &ServedProblem) -> Vec<HandedIn> {
    let accounts = mirror.entrants_of(contest).map(|entrant| &mirror.accounts[&entrant.account]);
    let of_student = |student: &Account| {
        let own = mirror.submissions_of(contest, Some(student.id));
        let own = own.filter(|one| {
            one.problem == problem.id && !one.is_struck && one.kind != SubmissionKind::Trial
        });
        let submission = counting_hand_in(contest, own);
        HandedIn {
            student: student.clone(),
            days_late: submission.map_or(0, |one| days_late(contest, one)),
            submission: submission.cloned(),
        }
    };
    let mut all: Vec<_> = accounts.filter(|one| one.role == Role::Team).map(of_student).collect();
    all.sort_by(|a, b| a.student.folded_username.cmp(&b.student.folded_username));
    all
}

pub fn days_late(contest: &Contest, submission: &Submission) -> u32 {
    whole_days_late(submission.elapsed_ms, contest.schedule.duration_ms - 1)
}

pub fn gradebook(server: &Server, contest: &Contest, problem: &ServedProblem) -> Result<Gradebook> {
    let mirror = server.mirror();
    let headings = mirror.package_of(problem).facts.checks.clone();
    let with_judging = |handed_in: HandedIn| {
        let judging = handed_in.submission.as_ref().map(|one| mirror.current_judging(one).id);
        (handed_in, judging)
    };
    let rows: Vec<_> = hand_ins(&mirror, contest, problem).into_iter().map(with_judging).collect();
    drop(mirror);

    let mut students = Vec::new();
    for (HandedIn { student, submission, days_late }, judging) in rows {
        let number = submission.as_ref().map_or(String::new(), |one| one.id.to_string());
        let unrun = |status, reason: &str| {
            let result = crate::classroom::CheckResult::unrun(status, reason.into());
            vec![result; headings.len()]
        };
        let report = judging.map(|id| load_report(&server.store, id)).transpose()?;
        let checks = match report {
            None => unrun(Outcome::Skipped, "nothing was handed in"),
            Some(Some(Report::Checks { results, .. })) if results.len() == headings.len() => {
                results
            }
            Some(Some(Report::Failure(reason))) => unrun(Outcome::Error, &reason),
            Some(_) => unrun(Outcome::Error, "it is still being checked"),
        };
        let mut sheet = Sheet::new(&student.username, &number, &headings, checks);
        sheet.hand_in.time = submission.map(|one| one.arrived_ms);
        let person = Some(Person { id: student.username, name: student.name, row: 0 });
        sheet.marking = Some(Marking { person, days_late, ..Marking::default() });
        students.push(sheet);
    }
    Ok(Gradebook {
        problem: problem.slug.clone(),
        checks_digest: String::new(),
        class_digest: String::new(),
        shard: Shard::WHOLE,
        isolation: Protection::ALL.into(),
        checks: headings,
        term_flags: vec!["--roster".into(), "--deadline".into()],
        students,
    })
}
