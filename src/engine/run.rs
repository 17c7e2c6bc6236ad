//! Judges one solution on a problem's cases.

use super::{ScoreTracker, Session, TestOptions, Trust, in_order};
use crate::build::{CompileFailure, Runnable};
use crate::cache::sha256;
use crate::error::{Context, Result};
use crate::evaluate::{Evaluator, Outcome};
use crate::model::{Case, CaseResult, Event, Program, Run, RunPlan, Verdict};
use crate::os::files::read_from_start;
use crate::sync::lock;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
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
        let cases = options.select(self.problem)?;
        let mut run = self.blank_run(solution)?;
        self.host
            .isolation_warning()?
            .into_iter()
            .chain(self.problem.warnings.clone())
            .chain(self.warnings.clone())
            .chain(self.language_warning(&run))
            .for_each(|text| emit(Event::Warning(text)));
        emit(Event::Started(Box::new(self.plan(&run, &cases))));
        let built = {
            let emit = RefCell::new(&mut *emit);
            self.builder.build(solution, options.debug, &|| {
                emit.borrow_mut()(Event::Working(format!("compiling {}", run.solution)))
            })?
        };
        let ready = match built {
            Ok(runnable) => {
                if self.settings.checker.is_some() || self.settings.interactor.is_some() {
                    emit(Event::Working("building the problem's programs".into()));
                }
                self.evaluator()?
                    .map(|evaluator| (runnable, evaluator))
                    .map_err(|failure| (Verdict::JudgeError, failure))
            }
            Err(failure) => Err((Verdict::CompileError, failure)),
        };
        match ready {
            Ok((runnable, evaluator)) => {
                let stops = |result: &CaseResult| options.fail_fast && result.verdict.is_failure();
                let results =
                    self.run_cases(&evaluator, &runnable, &cases, options.debug, &stops, emit)?;
                let is_cut_short = results.iter().rev().skip(1).any(stops);
                run.conclude(results);
                if cases.len() == self.problem.cases.len() && !is_cut_short {
                    self.score(&mut run)?;
                }
            }
            Err((verdict, CompileFailure(text))) => {
                (run.verdict, run.message) = (verdict, Some(text))
            }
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

    fn language_warning(&self, run: &Run) -> Option<String> {
        let (taken, language) = (&self.builder.build_config.languages, run.language.as_ref()?);
        (!taken.is_empty() && !taken.contains(language))
            .then(|| format!("the contest did not take {language}, only {}", taken.join(", ")))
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
        evaluator: &Evaluator,
        solution: &Runnable,
        cases: &[&Case],
        debug: bool,
        stops: &dyn Fn(&CaseResult) -> bool,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Vec<CaseResult>> {
        let tracker = ScoreTracker::new(self.problem, cases);
        let noteworthy = Mutex::new(BTreeSet::new());
        let work = |index: usize, cancel: &_| {
            if let Some(result) = tracker.known_result(index) {
                return Ok((result, None));
            }
            let ready = self.produce(cases[index], Trust::Hashes, cancel)?;
            let Outcome { mut result, output, .. } =
                evaluator.judge(solution, &ready.case, cancel)?;
            if result.verdict == Verdict::Accepted {
                return Ok((result, None));
            }
            // Failures outrank unchecked cases for the room that there is.
            let place = (!result.verdict.is_failure(), index);
            let mut noteworthy = lock(&noteworthy);
            noteworthy.insert(place);
            let rank = noteworthy.range(..place).take(EVIDENCE_KEPT).count();
            result.evidence.take_if(|_| rank >= EVIDENCE_KEPT);
            Ok((result, output.filter(|_| rank < OUTPUTS_KEPT)))
        };
        let mut results: Vec<CaseResult> = Vec::with_capacity(cases.len());
        let mut is_proven = false;
        let deliver = |index, (result, output): (CaseResult, Option<File>)| {
            let mut result = tracker.record(index, result);
            if let (Verdict::RuntimeError, Some(language), false) =
                (result.verdict, &solution.language, is_proven)
            {
                self.builder.check_toolchain(language, debug)?;
                is_proven = true;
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
        results.extend(
            cases[results.len()..]
                .iter()
                .map(|case| CaseResult::unrun(&case.name, Verdict::Skipped, None)),
        );
        Ok(results)
    }

    /// A full disk costs the copy, not the verdict.
    fn keep_output(&self, output: &File) -> Option<PathBuf> {
        output.metadata().ok().filter(|metadata| metadata.len() > 0)?;
        let digest = sha256(read_from_start(output)).ok()?;
        let entry = self
            .host
            .cache
            .store_file("output", &digest[..16], "output.txt", read_from_start(output))
            .ok()?;
        Some(entry.path().join("output.txt"))
    }
}
