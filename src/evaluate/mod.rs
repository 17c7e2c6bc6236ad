//! One solution on one case gives a result.

mod batch;
mod case_file;
mod checker;
mod dialogue;
mod fault;
mod passes;
mod relay;
mod transcript;

pub use batch::execute;
pub use case_file::{CaseFile, supply_files};
pub use fault::{Judgement, exceeded, fault};

use crate::build::Runnable;
use crate::cache::Staging;
use crate::cancel::Cancel;
use crate::diff;
use crate::error::{Context, Result};
use crate::exec::{Completed, Launcher};
use crate::host::Host;
use crate::model::{
    Case, CaseOptions, CaseResult, Data, Difference, Evidence, Limits, Settings, Utterance, Verdict,
};
use crate::os::files::{self, read_from_start};

use std::fs::File;
use std::sync::Arc;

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
}

pub struct Outcome {
    pub result: CaseResult,
    pub completed: Completed,
    /// All that the solution wrote, unless it was in a dialogue.
    pub output: Option<File>,
}

struct Trial<'a> {
    evaluator: &'a Evaluator<'a>,
    case_options: &'a CaseOptions,
    input: CaseFile,
    answer: Option<CaseFile>,
    limits: Limits,
    cancel: &'a Cancel,
    /// Keeps the jury's feedback files from one pass to the next.
    kept_feedback: Option<Staging>,
}

/// What a trial of either kind found.
struct Attempt {
    completed: Completed,
    judgement: Judgement,
    output: Option<File>,
    difference: Option<Difference>,
    transcript: Vec<Utterance>,
    /// What an interactor wrote for the checker.
    summary: Option<File>,
}

impl Evaluator<'_> {
    /// `case` must already be generated. An error means that nothing can be said of the solution.
    pub fn judge(&self, solution: &Runnable, case: &Case, cancel: &Cancel) -> Result<Outcome> {
        let mut trial = self.trial(case, cancel)?;
        let mut attempt = trial.run_passes(solution)?;
        if let (Verdict::Accepted, Some(summary), Some(_)) =
            (attempt.judgement.verdict, &attempt.summary, &self.checker)
        {
            attempt.judgement = trial.check(summary)?.0;
        }
        let verdict = attempt.judgement.verdict;
        let evidence =
            (verdict != Verdict::Accepted).then(|| trial.evidence(&mut attempt).map(Box::new));
        let milliseconds = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
        let result = CaseResult {
            cpu_ms: milliseconds(attempt.completed.cpu),
            wall_ms: milliseconds(attempt.completed.wall),
            memory_kib: attempt.completed.peak_memory >> 10,
            checker_score: attempt.judgement.mark,
            feedback: attempt.judgement.feedback,
            evidence: evidence.transpose().doing("read a case")?,
            ..CaseResult::unrun(&case.name, verdict, attempt.judgement.message)
        };
        Ok(Outcome { result, completed: attempt.completed, output: attempt.output })
    }

    /// The ruling on an output that no solution made.
    pub fn check(&self, case: &Case, output: &Data, cancel: &Cancel) -> Result<Judgement> {
        let output = files::sealed_copy(&mut CaseFile::open(output, false)?.reader());
        Ok(self.trial(case, cancel)?.check(&output.doing("copy the output")?)?.0)
    }

    /// What the interactor writes for the checker after talking to `solution`; else why it does not.
    pub fn summarise(
        &self,
        solution: &Runnable,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<std::result::Result<File, Judgement>> {
        let Attempt { judgement, summary, .. } = self.trial(case, cancel)?.run_passes(solution)?;
        Ok(summary.filter(|_| judgement.verdict == Verdict::Accepted).ok_or(judgement))
    }

    fn trial<'t>(&'t self, case: &'t Case, cancel: &'t Cancel) -> Result<Trial<'t>> {
        let case_options = self.settings.options_of(case);
        let open = |data| CaseFile::open(data, self.settings.cleans_under(case_options));
        let (input, answer) = (open(&case.input)?, case.answer.as_ref().map(open).transpose()?);
        let limits = self.settings.limits_for(answer.as_ref().map_or(0, |answer| answer.size));
        Ok(Trial {
            evaluator: self,
            case_options,
            input,
            answer,
            limits,
            cancel,
            kept_feedback: None,
        })
    }
}

impl Trial<'_> {
    /// Puts the files that come with the case in `launcher`'s working folder.
    fn supply_files(&self, launcher: &Launcher) -> Result<()> {
        self.case_options.files.iter().try_for_each(|folder| supply_files(folder, launcher))
    }

    fn evidence(&self, attempt: &mut Attempt) -> std::io::Result<Evidence> {
        let output = attempt.output.as_ref().filter(|_| attempt.difference.is_none());
        let is_checkers_word = matches!(
            attempt.judgement.verdict,
            Verdict::WrongAnswer | Verdict::Partial | Verdict::JudgeError
        );
        let answer = self.answer.as_ref().filter(|_| output.is_some() && is_checkers_word);
        Ok(Evidence {
            input: diff::head(self.input.reader(), SHOWN_LINES)?,
            input_path: self.input.path().map(ToOwned::to_owned),
            output: output
                .map(|file| diff::head(read_from_start(file), SHOWN_LINES))
                .transpose()?,
            answer: answer.map(|answer| diff::head(answer.reader(), SHOWN_LINES)).transpose()?,
            difference: attempt.difference.take(),
            stderr: diff::ends(&attempt.completed.stderr, 5, 7),
            transcript: std::mem::take(&mut attempt.transcript),
            output_path: None,
        })
    }
}
