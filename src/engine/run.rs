//! Judges one solution on a problem's cases.

use super::keep::Written;
use super::{Contender, ScoreTracker, Session, TestOptions, in_order, named_files};
use crate::build::{CompileFailure, brief_warnings};
use crate::error::{Context, Error, Result};
use crate::model::{Case, CaseResult, Event, Program, Run, RunPlan, Verdict};
use crate::sync::lock;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Mutex;

/// The first failures keep their whole output, and some more keep their evidence and stderr.
const OUTPUTS_KEPT: usize = 3;
const EVIDENCE_KEPT: usize = 50;

impl Session<'_> {
    pub fn test(
        &self,
        solution: &Program,
        options: &TestOptions,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Run> {
        if self.settings.is_interactive && self.settings.interactor.is_none() {
            return Err(Error::new(format!(
                "{} is interactive; play it by hand with `judge run`, or test it with --interactor",
                self.problem.name
            )));
        }
        let cases = options.select(self.problem)?;
        let mut run = self.blank_run(solution)?;
        for warning in self.warnings_for(&run)? {
            emit(Event::Warning(warning));
        }
        emit(Event::Started(Box::new(self.plan(&run, &cases))));
        let built = {
            let emit = RefCell::new(&mut *emit);
            self.builder.build(solution, options.debug, &|| {
                emit.borrow_mut()(Event::Working(format!("compiling {}", run.solution)))
            })?
        };
        let runnable = match built {
            Ok(runnable) => runnable,
            Err(failure) => return Ok(unbuilt(run, Verdict::CompileError, failure)),
        };
        if self.settings.checker.is_some() || self.settings.interactor.is_some() {
            emit(Event::Working("building the problem's programs".into()));
        }
        run.warnings = brief_warnings(&runnable.warnings);
        let mut evaluator = match self.evaluator()? {
            Ok(evaluator) => evaluator,
            Err(failure) => return Ok(unbuilt(run, Verdict::JudgeError, failure)),
        };
        evaluator.always_gathers_evidence = options.keeps_evidence;
        let contender = Contender::new(self, solution, options.debug, runnable, evaluator);
        let stops = |result: &CaseResult| options.fail_fast && result.verdict.is_failure();
        let results = self.run_cases(&contender, &cases, &stops, emit)?;
        let is_cut_short = results.iter().rev().skip(1).any(stops);
        run.conclude(results);
        if let Some(hint) = named_files::hint(solution, &self.settings, &run) {
            emit(Event::Warning(hint));
        }
        if cases.len() == self.problem.cases.len() && !is_cut_short {
            self.score(&mut run)?;
        }
        Ok(run)
    }

    /// A run of `solution` with no cases yet. An error if it is missing or in no known language.
    pub fn blank_run(&self, solution: &Program) -> Result<Run> {
        let language = match solution {
            Program::Source { path, .. } if self.builder.holds_answers(path) => None,
            Program::Source { path, language } => {
                path.metadata().at(path)?;
                Some(self.builder.language_of(path, language.as_deref())?.id.clone())
            }
            Program::Command(_) => None,
        };
        Ok(Run::new(&self.problem.name, self.label(solution), language, self.host.protections()?))
    }

    fn warnings_for(&self, run: &Run) -> Result<Vec<String>> {
        let mut warnings = Vec::from_iter(self.host.isolation_warning()?);
        warnings.extend(self.host.executor.capabilities()?.caveats);
        warnings.extend(self.host.executor.ulimit_warnings(&self.settings.limits()));
        warnings.extend_from_slice(&self.problem.warnings);
        warnings.extend_from_slice(&self.warnings);
        let taken = &self.builder.build_config.languages;
        if let Some(language) = &run.language
            && !taken.is_empty()
            && !taken.contains(language)
        {
            warnings
                .push(format!("the contest did not take {language}, only {}", taken.join(", ")));
        }
        Ok(warnings)
    }

    fn plan(&self, run: &Run, cases: &[&Case]) -> RunPlan {
        RunPlan {
            problem: self.problem.name.clone(),
            folder: (!self.problem.is_bundled).then(|| self.problem.reference()),
            solution: run.solution.clone(),
            language: run
                .language
                .as_ref()
                .and_then(|id| Some(self.host.languages.named(id).ok()?.name.clone())),
            settings: self.settings.clone(),
            isolation: run.isolation.clone(),
            case_names: cases.iter().map(|case| case.name.clone()).collect(),
        }
    }

    /// The cases after a result for which `stops` holds are skipped.
    pub(super) fn run_cases(
        &self,
        contender: &Contender,
        cases: &[&Case],
        stops: &dyn Fn(&CaseResult) -> bool,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Vec<CaseResult>> {
        let tracker = ScoreTracker::new(self.problem, cases);
        let noteworthy = Mutex::new(BTreeSet::new());
        let work = |index: usize, cancel: &_| {
            if let Some(result) = tracker.known_result(index) {
                return Ok((result, None));
            }
            let evaluation = contender.judge(cases[index], cancel)?;
            if evaluation.result.evidence.is_none() {
                return Ok((evaluation.result, None));
            }
            let (mut result, mut written) = Written::split(evaluation);
            if contender.keeps_evidence {
                return Ok((result, Some(written)));
            }
            // Keep evidence for failed cases first, then for unchecked ones.
            let place = (!result.verdict.is_failure(), index);
            let mut noteworthy = lock(&noteworthy);
            noteworthy.insert(place);
            let rank = noteworthy.range(..place).take(EVIDENCE_KEPT).count();
            if rank >= EVIDENCE_KEPT {
                result.evidence = None;
                return Ok((result, None));
            }
            if rank >= OUTPUTS_KEPT {
                (written.output, written.dialogue) = (None, None);
            }
            Ok((result, Some(written)))
        };
        let mut results: Vec<CaseResult> = Vec::with_capacity(cases.len());
        let mut has_checked_toolchain = false;
        let deliver = |index: usize, (result, written): (CaseResult, Option<Written>)| {
            let mut result = tracker.record(index, result);
            // A runtime that cannot start any program is not the solution's crash.
            if result.verdict == Verdict::RuntimeError
                && !has_checked_toolchain
                && let Some(language) = &contender.runnable().language
            {
                self.builder.check_toolchain(language, contender.debug)?;
                has_checked_toolchain = true;
            }
            if let Some(written) = written {
                written.keep(&self.host.cache, cases[index], &mut result);
            }
            let stops = stops(&result);
            emit(Event::CaseFinished(result.clone()));
            results.push(result);
            Ok(if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        in_order(cases.len(), self.host.config.job_count(), self.cancel, work, deliver)?;
        for case in &cases[results.len()..] {
            results.push(CaseResult::unrun(&case.name, Verdict::Skipped, None));
        }
        Ok(results)
    }
}

/// `run`, ended by a program that does not compile.
fn unbuilt(mut run: Run, verdict: Verdict, CompileFailure(message): CompileFailure) -> Run {
    run.verdict = verdict;
    run.message = Some(message);
    run
}
