//! One solution on one case gives a result.
//!
//! An [`Evaluator`] holds a problem's rules. For each case it makes a `CaseEvaluator`, which runs
//! the solution once or in several passes. A pass is a batch run whose output is checked afterwards,
//! or a dialogue with an interactor.

mod batch;
mod batch_run;
mod case_file;
mod checker;
mod dialect;
mod dialogue;
mod fault;
mod passes;
mod protocol;

pub use batch_run::{BatchRun, files_in_folders};
pub use case_file::CaseFile;
pub use fault::{Judgement, exceeded, fault, library_complaint, thread_fault};

use crate::build::Runnable;
use crate::cancel::Cancel;
use crate::diff;
use crate::error::{Context, Error, Result};
use crate::exec::{Blob, Completed, FileSet};
use crate::host::Host;
use crate::model::{
    Case, CaseOptions, CaseResult, Data, Difference, Evidence, Limits, Settings, Utterance, Verdict,
};
use std::sync::Arc;
use std::time::Duration;

const SHOWN_LINES: u64 = 8;

/// The rules of one problem, with its checker and interactor built.
#[derive(Clone)]
pub struct Evaluator<'a> {
    pub host: &'a Host,
    pub settings: Settings,
    pub checker: Option<Arc<Runnable>>,
    pub interactor: Option<Arc<Runnable>>,
    /// These must accept what `checker` does.
    pub more_checkers: Vec<Arc<Runnable>>,
    /// An accepted case gets evidence too.
    pub always_gathers_evidence: bool,
}

pub struct Evaluation {
    pub result: CaseResult,
    pub completed: Completed,
    /// All that the solution wrote, unless it was in a dialogue.
    pub output: Option<Blob>,
    /// All that was said, if it was in one.
    pub dialogue: Option<Blob>,
}

struct CaseEvaluator<'a> {
    evaluator: &'a Evaluator<'a>,
    case: &'a Case,
    case_options: &'a CaseOptions,
    /// That of the pass that is being run.
    input: CaseFile,
    /// The case's own, while a later pass is being run.
    first_input: Option<CaseFile>,
    /// The solution's source files, for a jury that may read them.
    sources: FileSet,
    answer: Option<CaseFile>,
    limits: Limits,
    cancel: &'a Cancel,
    /// The jury's feedback files, as the last pass left them.
    feedback: FileSet,
}

/// What one run of the solution showed.
struct Pass {
    completed: Completed,
    judgement: Judgement,
    output: Option<Blob>,
    difference: Option<Difference>,
    transcript: Vec<Utterance>,
    dialogue: Option<Blob>,
    /// What an interactor wrote for the checker.
    summary: Option<Blob>,
}

impl Evaluator<'_> {
    /// `case` must already be generated. An error means that nothing can be said of the solution.
    pub fn judge(&self, solution: &Runnable, case: &Case, cancel: &Cancel) -> Result<Evaluation> {
        let evaluation = self.evaluate(solution, case, cancel);
        let has_passed =
            evaluation.as_ref().is_ok_and(|done| done.result.verdict == Verdict::Accepted);
        if !has_passed || solution.has_changed_source() {
            cancel.check()?;
            solution.require_intact()?;
        }
        if !has_passed && self.is_damaged() {
            let message = "one of the problem's programs was changed or removed while in use";
            return Err(Error::machine(message));
        }
        evaluation
    }

    fn evaluate(&self, solution: &Runnable, case: &Case, cancel: &Cancel) -> Result<Evaluation> {
        let mut on_case = self.on_case(case, cancel)?;
        let mut pass = on_case.run_passes(solution)?;
        if pass.judgement.verdict == Verdict::Accepted
            && self.checker.is_some()
            && let Some(summary) = &pass.summary
        {
            pass.judgement = on_case.check(summary)?.0;
        }
        let verdict = pass.judgement.verdict;
        let mut evidence = None;
        if verdict != Verdict::Accepted || self.always_gathers_evidence {
            evidence = Some(Box::new(on_case.evidence(&mut pass).doing("read a case")?));
        }
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let result = CaseResult {
            cpu_ms: milliseconds(pass.completed.cpu),
            wall_ms: milliseconds(pass.completed.wall),
            memory_kib: pass.completed.peak_memory >> 10,
            checker_score: pass.judgement.score,
            feedback: pass.judgement.feedback,
            evidence,
            has_exhausted_stack: fault::has_exhausted_stack(&pass.completed),
            ..CaseResult::unrun(&case.name, verdict, pass.judgement.message)
        };
        Ok(Evaluation {
            result,
            completed: pass.completed,
            output: pass.output,
            dialogue: pass.dialogue,
        })
    }

    /// Checks an output that no solution made.
    pub fn check(&self, case: &Case, output: &Data, cancel: &Cancel) -> Result<Judgement> {
        let output = CaseFile::open(output, false)?.blob()?;
        Ok(self.on_case(case, cancel)?.check(&output)?.0)
    }

    /// What the interactor writes for the checker after talking to `solution`; else why it does not.
    pub fn summarise(
        &self,
        solution: &Runnable,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<std::result::Result<Blob, Judgement>> {
        // There is no answer yet against which a last pass without the interactor could be checked.
        let unchecked = Self { checker: None, ..self.clone() };
        let pass = unchecked.on_case(case, cancel)?.run_passes(solution)?;
        Ok(match pass.summary.or(pass.output) {
            Some(summary) if !pass.judgement.verdict.is_failure() => Ok(summary),
            _ => Err(pass.judgement),
        })
    }

    /// Whether the checker or the interactor has gone from the cache, or was damaged there.
    pub fn is_damaged(&self) -> bool {
        let mut programs = self.checker.iter().chain(&self.interactor).chain(&self.more_checkers);
        programs.any(|program| program.is_damaged())
    }

    fn on_case<'c>(&'c self, case: &'c Case, cancel: &'c Cancel) -> Result<CaseEvaluator<'c>> {
        let case_options = self.settings.options_of(case);
        let open = |data| CaseFile::open(data, self.settings.cleans_under(case_options));
        let input = open(&case.input)?;
        let answer = case.answer.as_ref().map(open).transpose()?;
        let answer_size = answer.as_ref().map_or(0, CaseFile::size);
        Ok(CaseEvaluator {
            evaluator: self,
            case,
            case_options,
            input,
            first_input: None,
            sources: FileSet::default(),
            answer,
            limits: self.settings.limits_for(case_options, answer_size),
            cancel,
            feedback: FileSet::default(),
        })
    }
}

impl CaseEvaluator<'_> {
    fn evidence(&self, pass: &mut Pass) -> std::io::Result<Evidence> {
        // A diff shows the output and the answer better than their first lines do.
        let mut output = None;
        let mut answer = None;
        if let (Some(written), None) = (&pass.output, &pass.difference) {
            output = Some(diff::head(written.reader(), SHOWN_LINES)?);
            let was_checked = matches!(
                pass.judgement.verdict,
                Verdict::WrongAnswer | Verdict::Partial | Verdict::JudgeError
            );
            if was_checked && let Some(expected) = &self.answer {
                answer = Some(diff::head(expected.reader(), SHOWN_LINES)?);
            }
        }
        Ok(Evidence {
            input: diff::head(self.input.reader(), SHOWN_LINES)?,
            input_path: self.input.path().map(ToOwned::to_owned),
            output,
            answer,
            difference: pass.difference.take(),
            stderr: diff::ends(&pass.completed.stderr, 5, 7),
            transcript: std::mem::take(&mut pass.transcript),
            answer_path: self.answer.as_ref().and_then(CaseFile::path).map(ToOwned::to_owned),
            ..Evidence::default()
        })
    }
}
