//! Judges one solution on a problem's cases.

use super::{Contender, ScoreTracker, Session, TestOptions, in_order};
use crate::build::CompileFailure;
use crate::cache::sha256;
use crate::error::{Context, Error, Result};
use crate::evaluate::Evaluation;
use crate::exec::Blob;
use crate::model::{Case, CaseResult, Event, Program, Run, RunPlan, Verdict};
use crate::sync::lock;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

/// The first failures keep their whole output, and some more keep their evidence.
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
        let evaluator = match self.evaluator()? {
            Ok(evaluator) => evaluator,
            Err(failure) => return Ok(unbuilt(run, Verdict::JudgeError, failure)),
        };
        let contender = Contender::new(self, solution, options.debug, runnable, evaluator);
        let stops = |result: &CaseResult| options.fail_fast && result.verdict.is_failure();
        let results = self.run_cases(&contender, &cases, &stops, emit)?;
        let is_cut_short = results.iter().rev().skip(1).any(stops);
        run.conclude(results);
        if cases.len() == self.problem.cases.len() && !is_cut_short {
            self.score(&mut run)?;
        }
        Ok(run)
    }

    /// A run of `solution` with no cases yet. An error if it is missing or in no known language.
    pub fn blank_run(&self, solution: &Program) -> Result<Run> {
        let language = match solution {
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
            let Evaluation { mut result, output, .. } = contender.judge(cases[index], cancel)?;
            if result.verdict == Verdict::Accepted {
                return Ok((result, None));
            }
            // Keep evidence for failed cases first, then for unchecked ones.
            let place = (!result.verdict.is_failure(), index);
            let mut noteworthy = lock(&noteworthy);
            noteworthy.insert(place);
            let rank = noteworthy.range(..place).take(EVIDENCE_KEPT).count();
            if rank >= EVIDENCE_KEPT {
                result.evidence = None;
            }
            Ok((result, if rank < OUTPUTS_KEPT { output } else { None }))
        };
        let mut results: Vec<CaseResult> = Vec::with_capacity(cases.len());
        let mut has_checked_toolchain = false;
        let deliver = |index, (result, output): (CaseResult, Option<Blob>)| {
            let mut result = tracker.record(index, result);
            // A runtime that cannot start any program is not the solution's crash.
            if result.verdict == Verdict::RuntimeError
                && !has_checked_toolchain
                && let Some(language) = &contender.runnable().language
            {
                self.builder.check_toolchain(language, contender.debug)?;
                has_checked_toolchain = true;
            }
            if let (Some(evidence), Some(output)) = (&mut result.evidence, output) {
                evidence.output_path = self.keep_output(&output);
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

    /// A full disk costs the copy, not the verdict.
    fn keep_output(&self, output: &Blob) -> Option<PathBuf> {
        const NAME: &str = "output.txt";
        if output.size() == 0 {
            return None;
        }
        let digest = sha256(output.reader()).ok()?;
        let entry = self.host.cache.store_file("output", &digest[..16], NAME, output.reader());
        Some(entry.ok()?.path().join(NAME))
    }
}

/// `run`, ended by a program that does not compile.
fn unbuilt(mut run: Run, verdict: Verdict, CompileFailure(message): CompileFailure) -> Run {
    run.verdict = verdict;
    run.message = Some(message);
    run
}
