//! Runs a suite on a submission: each check after its prerequisite, the others side by side.

use super::Submission;
use super::arrange::Wanted;
use super::attempt::{Attempt, Desk};
use super::failure::{Failure, Halt};
use super::load::load_suite;
use super::results::{Cause, CheckResult, Heading, Outcome};
use super::suite::{Check, Suite};
use crate::cancel::Cancel;
use crate::engine::{Session, in_order};
use crate::error::{ErrorKind, Result};
use crate::model::Data;
use crate::report::View;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;

const HIDDEN: &str = "this check is hidden, so its details are not shown";

/// Who reads the results.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Student,
    /// Sees the details of hidden checks.
    Teacher,
}

pub struct Examiner<'a> {
    pub session: Session<'a>,
    pub suite: Suite,
    pub(super) view: View,
    audience: Audience,
}

/// What a check hands on: its desk, or why those that need it are skipped.
type Legacy = std::result::Result<Desk, String>;

impl<'a> Examiner<'a> {
    /// `file` holds the checks. No program can read it, the cases, or anything in `private`.
    pub fn new(
        mut session: Session<'a>,
        file: Option<&Path>,
        private: Option<&Path>,
        audience: Audience,
        view: View,
    ) -> Result<Self> {
        let problem = session.problem;
        let suite = load_suite(problem, file, &session.settings)?;
        let cases = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let secrets = cases.filter_map(Data::path).chain(file).chain(private);
        let fixtures = suite.answers.iter().map(AsRef::as_ref);
        session.builder.secrets = session.host.secrets(secrets.chain(fixtures));
        Ok(Self { session, suite, view, audience })
    }

    pub fn headings(&self) -> Vec<Heading> {
        let heading = |check: &Check| Heading {
            id: check.id.clone(),
            name: check.name.clone(),
            points: check.points,
            hidden: check.is_hidden,
            needs: check.needs.map(|earlier| self.suite.checks[earlier].id.clone()),
        };
        self.suite.checks.iter().map(heading).collect()
    }

    pub(super) fn wanted(&self) -> Wanted<'_> {
        Wanted::new(&self.suite, &self.session.problem.name, &self.session.host.languages)
    }

    /// `see` is given each result, in order, as soon as it is known.
    pub fn examine(
        &self,
        submission: &Submission,
        jobs: usize,
        cancel: &Cancel,
        see: &mut dyn FnMut(usize, &CheckResult),
    ) -> Result<Vec<CheckResult>> {
        let checks = &self.suite.checks;
        let fresh: Legacy = submission.obstacle.clone().map_or(Ok(Desk::of(submission)), Err);
        let legacies: Vec<OnceLock<Legacy>> = checks.iter().map(|_| OnceLock::new()).collect();
        let mut is_needed = vec![false; checks.len()];
        checks.iter().filter_map(|check| check.needs).for_each(|index| is_needed[index] = true);
        let work = |index: usize, cancel: &Cancel| {
            let check = &checks[index];
            // Work is taken in order, so the prerequisite is done or in other hands.
            let (result, legacy) =
                match check.needs.map_or(&fresh, |earlier| legacies[earlier].wait()) {
                    Ok(desk) => {
                        let attempt = Attempt::new(self, submission, desk.clone(), cancel);
                        self.run(check, attempt, is_needed[index])
                    }
                    Err(reason) => (
                        Ok(CheckResult::unrun(Outcome::Skipped, reason.clone())),
                        Err(reason.clone()),
                    ),
                };
            legacies[index].get_or_init(|| legacy);
            result
        };
        let mut results = Vec::with_capacity(checks.len());
        in_order(checks.len(), jobs, cancel, work, |index, result| {
            see(index, &result);
            results.push(result);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(results)
    }

    fn run(
        &self,
        check: &Check,
        mut attempt: Attempt,
        is_needed: bool,
    ) -> (Result<CheckResult>, Legacy) {
        let ended = check.steps.iter().try_for_each(|step| attempt.take(step));
        let ended =
            ended.and_then(|()| if is_needed { attempt.desk() } else { Ok(Desk::default()) });
        let is_secret = check.is_hidden && self.audience == Audience::Student;
        let log = if is_secret { Vec::new() } else { std::mem::take(&mut attempt.log) };
        let (result, legacy) = match ended {
            Ok(desk) => (Ok(CheckResult { status: Outcome::Passed, cause: None, log }), Some(desk)),
            Err(Halt::Failed(failure)) => {
                let cause = Some(Box::new(self.cause(check, *failure, is_secret)));
                (Ok(CheckResult { status: Outcome::Failed, cause, log }), None)
            }
            Err(Halt::Broken(error))
                if error.kind() == ErrorKind::Interrupted || attempt.cancel.is_cancelled() =>
            {
                (Err(error), None)
            }
            Err(Halt::Broken(error)) => {
                (Ok(CheckResult::unrun(Outcome::Error, error.to_string())), None)
            }
        };
        (result, legacy.ok_or_else(|| format!("can't check until \"{}\" passes", check.name)))
    }

    fn cause(&self, check: &Check, failure: Failure, is_secret: bool) -> Cause {
        let mut hints = check.hints.iter().chain(&self.suite.hints);
        let chosen = hints.find(|hint| hint.pattern.is_match(&failure.printed));
        let hint = chosen.map(|hint| &hint.text).or(check.hint.as_ref()).cloned();
        if is_secret {
            return Cause { reason: HIDDEN.into(), hint, ..Cause::default() };
        }
        let (expected, actual) = failure.mismatch.map(Into::into).unzip();
        // The judge knows of a loop or a missing flush; a check's one hint is written for neither.
        let general = failure.advice.filter(|_| chosen.is_none()).map(String::from);
        let hint = [general, hint].into_iter().flatten().reduce(|first, next| first + "\n" + &next);
        Cause { reason: failure.reason, hint, expected, actual, details: failure.details }
    }
}
