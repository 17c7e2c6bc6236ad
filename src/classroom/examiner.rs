//! Runs a suite on a submission: each check after its prerequisites, the others side by side.

use super::Submission;
use super::arrange::WantedFiles;
use super::check_run::{CheckRun, CheckState, FinishedCheck};
use super::failure::Failure;
use super::load::load_suite;
use super::python::{self, Runner};
use super::results::{Cause, CheckResult, Heading, Outcome, one_line};
use super::submission::Obstacle;
use super::suite::{Check, Suite};
use crate::cancel::Cancel;
use crate::contest::Redactor;
use crate::engine::{Session, in_order};
use crate::error::{ErrorKind, Result};
use crate::exec::retry_if_disturbed;
use crate::model::Data;
use crate::sync::lock;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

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

/// The checks of one submission, in progress.
struct Examination<'e, 'a> {
    examiner: &'e Examiner<'a>,
    submission: &'e Submission,
    /// By check, whether any other starts from what it leaves.
    is_prerequisite: Vec<bool>,
    handed_on: Vec<OnceLock<PrerequisiteResult>>,
    /// By the first of a step's unit tests, the run that all of them share.
    test_runs: Vec<OnceLock<Result<FinishedCheck>>>,
    idle_runners: Mutex<Vec<Runner<'a>>>,
}

/// What a check hands on to those that need it.
enum PrerequisiteResult {
    Passed(CheckState),
    /// They are skipped, for this reason.
    Unmet(String),
}

impl<'a> Examiner<'a> {
    /// `file` holds the checks. No program can read it, the cases, or anything in `class`.
    pub fn new(
        mut session: Session<'a>,
        file: Option<&Path>,
        class: Option<&Path>,
        audience: Audience,
    ) -> Result<Self> {
        let problem = session.problem;
        let cases = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
        let known = cases.filter_map(Data::path).chain(file).chain(class);
        session.builder.secrets = session.host.secrets(known.clone());
        let suite = load_suite(&session, file, class)?;
        let mut secrets: Vec<&Path> = known.collect();
        secrets.extend(suite.answers.iter().map(AsRef::<Path>::as_ref));
        session.builder.secrets = session.host.secrets(secrets);
        let redactor = Redactor::for_problem(session.host, problem);
        Ok(Self { session, suite, audience, redactor })
    }

    pub fn headings(&self) -> Vec<Heading> {
        let heading = |check: &Check| {
            let mut needs =
                check.needs.iter().map(|&earlier| self.suite.checks[earlier].id.clone());
            Heading {
                id: check.id.clone(),
                name: check.name.clone(),
                points: check.points,
                hidden: check.is_hidden,
                needs: needs.next(),
                also_needs: needs.collect(),
            }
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
        let mut is_prerequisite = vec![false; checks.len()];
        for &index in checks.iter().flat_map(|check| &check.needs) {
            is_prerequisite[checks[index].test.as_ref().map_or(index, |test| test.first)] = true;
        }
        let examination = Examination {
            examiner: self,
            submission,
            is_prerequisite,
            handed_on: checks.iter().map(|_| OnceLock::new()).collect(),
            test_runs: checks.iter().map(|_| OnceLock::new()).collect(),
            idle_runners: Mutex::default(),
        };
        let mut results = Vec::with_capacity(checks.len());
        let work = |index, cancel: &Cancel| examination.result_of(index, cancel);
        in_order(checks.len(), jobs, cancel, work, |index, result| {
            see(index, &result);
            results.push(result);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(results)
    }

    fn report(&self, check: &Check, finished: FinishedCheck) -> CheckResult {
        let FinishedCheck { result, log, data, .. } = finished;
        let (status, cause) = match result {
            Ok(_) => (Outcome::Passed, None),
            Err(failure) => (Outcome::Failed, Some(Box::new(self.cause(check, *failure)))),
        };
        let mut result = CheckResult { status, cause, log, data };
        if self.audience == Audience::Student {
            result.conceal(check.is_hidden);
        }
        result
    }

    fn cause(&self, check: &Check, failure: Failure) -> Cause {
        let mut hints = check.hints.iter().chain(&self.suite.hints);
        let matching = hints.find(|hint| hint.pattern.is_match(&failure.printed));
        let mut hint =
            matching.map(|hint| &hint.text).or(check.hint.as_ref()).cloned().or(failure.help);
        // A check's general hint is not written for an endless loop or a missing flush, so the
        // judge's advice on those comes first. It would tell something of a hidden check.
        if matching.is_none()
            && !check.is_hidden
            && let Some(advice) = failure.advice
        {
            hint = Some(match hint {
                Some(general) => format!("{advice}\n{general}"),
                None => advice.into(),
            });
        }
        let mut cause = Cause {
            reason: failure.reason,
            hint,
            public_reason: failure.public_reason,
            evidence: failure.evidence,
            ..Cause::default()
        };
        if let Some(mismatch) = failure.mismatch {
            cause.expected = Some(mismatch.expected);
            cause.actual = Some(mismatch.actual);
        }
        cause
    }
}

impl Examination<'_, '_> {
    fn result_of(&self, index: usize, cancel: &Cancel) -> Result<CheckResult> {
        let check = &self.examiner.suite.checks[index];
        if let Some(Obstacle::Unreadable(reason)) = &self.submission.obstacle {
            return Ok(CheckResult::unrun(Outcome::Error, reason.clone()));
        }
        let state = match self.starting_state(check) {
            PrerequisiteResult::Passed(state) => state,
            PrerequisiteResult::Unmet(reason) => {
                self.handed_on[index].get_or_init(|| PrerequisiteResult::Unmet(reason.clone()));
                return Ok(CheckResult::unrun(Outcome::Skipped, reason));
            }
        };
        let finished = match &check.test {
            Some(test) => {
                let shared =
                    self.test_runs[test.first].get_or_init(|| self.run(test.first, &state, cancel));
                shared.clone().map(|run| run.for_test(&test.id))
            }
            None => self.run(index, &state, cancel),
        };
        self.handed_on[index].get_or_init(|| match &finished {
            Ok(FinishedCheck { result: Ok(state), .. }) => {
                PrerequisiteResult::Passed(state.clone())
            }
            _ => PrerequisiteResult::Unmet(format!(
                "can't check until \"{}\" passes",
                one_line(&check.name)
            )),
        });
        // A signal to the whole job may be what ended the student's program.
        cancel.check()?;
        match finished {
            Ok(finished) => Ok(self.examiner.report(check, finished)),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            Err(error) => Ok(CheckResult::unrun(Outcome::Error, error.to_string())),
        }
    }

    fn starting_state(&self, check: &Check) -> PrerequisiteResult {
        if let Some(Obstacle::Unusable(reason)) = &self.submission.obstacle {
            return PrerequisiteResult::Unmet(reason.clone());
        }
        let mut joined: Option<CheckState> = None;
        for &earlier in &check.needs {
            // Work is taken in order, so the prerequisite is done, or another thread is on it.
            match (self.handed_on[earlier].wait(), &mut joined) {
                (PrerequisiteResult::Unmet(reason), _) => {
                    return PrerequisiteResult::Unmet(reason.clone());
                }
                (PrerequisiteResult::Passed(state), Some(joined)) => {
                    joined.add(state, self.submission)
                }
                (PrerequisiteResult::Passed(state), None) => joined = Some(state.clone()),
            }
        }
        PrerequisiteResult::Passed(joined.unwrap_or_else(|| CheckState::of(self.submission)))
    }

    fn run(&self, index: usize, state: &CheckState, cancel: &Cancel) -> Result<FinishedCheck> {
        let Self { examiner, submission, .. } = *self;
        let check = &examiner.suite.checks[index];
        let keeps_state = self.is_prerequisite[index];
        let run_once = || {
            let Some(function) = &check.python else {
                return CheckRun::new(examiner, submission, check, state.clone(), cancel)
                    .finish(keeps_state);
            };
            let mut runner = lock(&self.idle_runners).pop();
            let check = (check, function);
            let finished = python::run_check(
                examiner,
                submission,
                check,
                state,
                keeps_state,
                &mut runner,
                cancel,
            );
            lock(&self.idle_runners).extend(runner);
            finished
        };
        retry_if_disturbed(cancel, run_once, |run| run.may_have_been_killed)
    }
}
