//! Runs a suite on a submission: each check after its prerequisite, the others side by side.

use super::Submission;
use super::arrange::WantedFiles;
use super::check_run::{CheckRun, CheckState, FinishedCheck};
use super::failure::Failure;
use super::load::load_suite;
use super::results::{Cause, CheckResult, Heading, Outcome};
use super::suite::{Check, Suite};
use crate::cancel::Cancel;
use crate::contest::Redactor;
use crate::engine::{Session, in_order};
use crate::error::{ErrorKind, Result};
use crate::exec::retry_if_disturbed;
use crate::model::Data;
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
    audience: Audience,
    pub(super) redactor: Redactor,
}

/// What a check hands on to those that need it.
enum PrerequisiteResult {
    Passed(CheckState),
    /// They are skipped, for this reason.
    Unmet(String),
}

impl<'a> Examiner<'a> {
    /// `file` holds the checks. No program can read it, the cases, or anything in `private`.
    pub fn new(
        mut session: Session<'a>,
        file: Option<&Path>,
        private: Option<&Path>,
        audience: Audience,
    ) -> Result<Self> {
        let problem = session.problem;
        let suite = load_suite(problem, file, &session.settings)?;
        let cases = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let secrets = cases.filter_map(Data::path).chain(file).chain(private);
        let fixtures = suite.answers.iter().map(AsRef::as_ref);
        session.builder.secrets = session.host.secrets(secrets.chain(fixtures));
        let redactor = Redactor::for_problem(session.host, problem);
        Ok(Self { session, suite, audience, redactor })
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

    pub(super) fn wanted_files(&self) -> WantedFiles<'_> {
        WantedFiles::new(&self.suite, &self.session.problem.name, &self.session.host.languages)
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
        let start = match &submission.obstacle {
            Some(reason) => PrerequisiteResult::Unmet(reason.clone()),
            None => PrerequisiteResult::Passed(CheckState::of(submission)),
        };
        let handed_on: Vec<OnceLock<PrerequisiteResult>> =
            checks.iter().map(|_| OnceLock::new()).collect();
        let mut is_prerequisite = vec![false; checks.len()];
        for index in checks.iter().filter_map(|check| check.needs) {
            is_prerequisite[index] = true;
        }

        let work = |index: usize, cancel: &Cancel| {
            let check = &checks[index];
            // Work is taken in order, so the prerequisite is done, or another thread is on it.
            let prerequisite = check.needs.map_or(&start, |earlier| handed_on[earlier].wait());
            let state = match prerequisite {
                PrerequisiteResult::Passed(state) => state,
                PrerequisiteResult::Unmet(reason) => {
                    handed_on[index].get_or_init(|| PrerequisiteResult::Unmet(reason.clone()));
                    return Ok(CheckResult::unrun(Outcome::Skipped, reason.clone()));
                }
            };
            let run_once = || {
                CheckRun::new(self, submission, state.clone(), cancel)
                    .finish(&check.steps, is_prerequisite[index])
            };
            let finished = retry_if_disturbed(cancel, run_once, |run| run.may_have_been_killed);
            handed_on[index].get_or_init(|| match &finished {
                Ok(FinishedCheck { result: Ok(state), .. }) => {
                    PrerequisiteResult::Passed(state.clone())
                }
                _ => PrerequisiteResult::Unmet(format!(
                    "can't check until \"{}\" passes",
                    check.name
                )),
            });
            // A signal to the whole job may be what ended the student's program.
            cancel.check()?;
            match finished {
                Ok(finished) => Ok(self.result_of(check, finished)),
                Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
                Err(error) => Ok(CheckResult::unrun(Outcome::Error, error.to_string())),
            }
        };
        let mut results = Vec::with_capacity(checks.len());
        in_order(checks.len(), jobs, cancel, work, |index, result| {
            see(index, &result);
            results.push(result);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(results)
    }

    fn result_of(&self, check: &Check, finished: FinishedCheck) -> CheckResult {
        let is_secret = check.is_hidden && self.audience == Audience::Student;
        let log = if is_secret { Vec::new() } else { finished.log };
        match finished.result {
            Ok(_) => CheckResult { status: Outcome::Passed, cause: None, log },
            Err(failure) => {
                let cause = Some(Box::new(self.cause(check, *failure, is_secret)));
                CheckResult { status: Outcome::Failed, cause, log }
            }
        }
    }

    fn cause(&self, check: &Check, failure: Failure, is_secret: bool) -> Cause {
        let mut hints = check.hints.iter().chain(&self.suite.hints);
        let matching = hints.find(|hint| hint.pattern.is_match(&failure.printed));
        let mut hint = matching.map(|hint| &hint.text).or(check.hint.as_ref()).cloned();
        if is_secret {
            return Cause { reason: HIDDEN.into(), hint, ..Cause::default() };
        }
        // A check's general hint is not written for an endless loop or a missing flush, so the
        // judge's advice on those comes first.
        if matching.is_none()
            && let Some(advice) = failure.advice
        {
            hint = Some(match hint {
                Some(general) => format!("{advice}\n{general}"),
                None => advice.into(),
            });
        }
        let mut cause =
            Cause { reason: failure.reason, hint, evidence: failure.evidence, ..Cause::default() };
        if let Some(mismatch) = failure.mismatch {
            cause.expected = Some(mismatch.expected);
            cause.actual = Some(mismatch.actual);
        }
        cause
    }
}
