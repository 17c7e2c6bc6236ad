//! Tests a solution for a person to see: runs it, explains a crash, and hides the secret cases of
//! a running contest. `test`, `watch` and `submit` all go through [`test_solution`].

use super::Redactor;
use crate::engine::{Session, TestOptions, explain_failure, explain_run};
use crate::error::Result;
use crate::model::{Event, Program, Run, RunPlan};

/// Is told of a test as it happens. Secret cases are already redacted.
pub trait Observer {
    fn see(&mut self, event: Event);

    /// A crash is about to be run again in the debug build, which may take a while.
    fn explaining_crash(&mut self) {}
}

pub struct TestedSolution {
    /// Redacted, and so safe to show.
    pub run: Run,
    /// Tells which cases any further work, such as shrinking, must leave alone.
    pub redactor: Redactor,
    /// For history, which shows it once the contest is over. No command can reach it.
    pub(super) unredacted: Run,
    pub(super) plan: Option<RunPlan>,
}

pub fn test_solution(
    session: &Session,
    solution: &Program,
    options: &TestOptions,
    observer: &mut dyn Observer,
) -> Result<TestedSolution> {
    let redactor = Redactor::for_problem(session.host, session.problem);
    let mut plan = None;
    let mut unredacted = session.test(solution, options, &mut |event| {
        if let Event::Started(started) = &event {
            plan = Some(RunPlan::clone(started));
        }
        observer.see(redactor.redact_event(event));
    })?;

    let observer = std::cell::RefCell::new(observer);
    let is_public = |case_name: &str| !redactor.hides(case_name);
    let announce = || observer.borrow_mut().explaining_crash();
    explain_run(session, solution, &mut unredacted, &is_public, &announce)?;
    if options.explains_any_failure {
        explain_failure(session, solution, &mut unredacted, &is_public, &announce)?;
    }

    let mut run = unredacted.clone();
    redactor.redact(&mut run);
    Ok(TestedSolution { run, redactor, unredacted, plan })
}
