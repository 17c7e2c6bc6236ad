//! A built solution with the problem's jury, which are built again if the cache loses them mid-run.

use super::{Session, Trust};
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::evaluate::{Evaluation, Evaluator};
use crate::model::{Case, Program};
use crate::sync::lock;
use std::sync::{Arc, Mutex};

pub struct Contender<'a> {
    session: &'a Session<'a>,
    program: &'a Program,
    pub debug: bool,
    pub keeps_evidence: bool,
    built: Mutex<(Arc<Runnable>, Arc<Evaluator<'a>>)>,
}

impl<'a> Contender<'a> {
    /// `runnable` was built from `program`.
    pub fn new(
        session: &'a Session<'a>,
        program: &'a Program,
        debug: bool,
        runnable: Runnable,
        evaluator: Evaluator<'a>,
    ) -> Self {
        let keeps_evidence = evaluator.always_gathers_evidence;
        let built = Mutex::new((Arc::new(runnable), Arc::new(evaluator)));
        Self { session, program, debug, keeps_evidence, built }
    }

    pub fn runnable(&self) -> Arc<Runnable> {
        lock(&self.built).0.clone()
    }

    /// Generates `case` if need be, and judges the solution on it.
    pub fn judge(&self, case: &Case, cancel: &Cancel) -> Result<Evaluation> {
        match self.judge_once(case, cancel) {
            Err(error)
                if error.kind() != ErrorKind::Interrupted && self.repair(case, &error)? =>
            {
                log::debug!("{}: {error}; judging it again", case.name);
                self.judge_once(case, cancel)
            }
            result => result,
        }
    }

    fn judge_once(&self, case: &Case, cancel: &Cancel) -> Result<Evaluation> {
        let (runnable, evaluator) = lock(&self.built).clone();
        let ready = self.session.produce(case, Trust::Hashes, cancel)?;
        let evaluation = evaluator.judge(&runnable, &ready.case, cancel);
        let has_passed = evaluation.as_ref().is_ok_and(|done| !done.result.verdict.is_failure());
        if !has_passed {
            ready.require_intact()?;
        }
        evaluation
    }

    /// Builds what is damaged again. Returns whether `error` may now be gone.
    fn repair(&self, case: &Case, error: &Error) -> Result<bool> {
        let mut built = lock(&self.built);
        let (runnable, evaluator) = &mut *built;
        let had_damaged_helpers = self.session.forget_damaged_helpers();
        if evaluator.is_damaged() {
            let rebuilt = self.session.evaluator()?;
            let mut rebuilt = rebuilt.map_err(|CompileFailure(text)| Error::new(text))?;
            rebuilt.always_gathers_evidence = self.keeps_evidence;
            *evaluator = Arc::new(rebuilt);
        }
        if runnable.is_damaged() {
            *runnable = match self.session.builder.build(self.program, self.debug, &|| {})? {
                Ok(rebuilt) if rebuilt.identity == runnable.identity => Arc::new(rebuilt),
                // All of a run's results must be those of one program.
                _ => return Err(error.clone().about(&case.name)),
            };
        }
        Ok(had_damaged_helpers || error.kind() == ErrorKind::Machine)
    }
}
