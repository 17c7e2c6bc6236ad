//! One solution on one case gives a result.

mod batch;
mod dialogue;
mod fault;
mod jury;
mod material;
mod relay;
mod transcript;

pub use batch::execute;
pub use fault::{Ruling, exceeded, fault};
pub use material::Material;

use crate::build::Runnable;
use crate::cancel::Cancel;
use crate::diff;
use crate::error::{Context, Result};
use crate::host::Host;
use crate::model::{Case, CaseResult, Difference, Evidence, Limits, Settings, Utterance, Verdict};
use crate::process::Execution;
use crate::sys::files::read_from_start;
use jury::Jury;
use std::fs::File;
use std::sync::Arc;

const SHOWN_LINES: u64 = 8;

/// The rules of one problem, with its checker and interactor built.
#[derive(Clone)]
pub struct Referee<'a> {
    pub host: &'a Host,
    pub settings: Settings,
    pub checker: Option<Arc<Runnable>>,
    pub interactor: Option<Arc<Runnable>>,
}

pub struct Outcome {
    pub result: CaseResult,
    pub execution: Execution,
    /// All that the solution wrote, unless it was in a dialogue.
    pub output: Option<File>,
}

struct Trial<'a> {
    referee: &'a Referee<'a>,
    solution: &'a Runnable,
    input: Material,
    answer: Option<Material>,
    limits: Limits,
    cancel: &'a Cancel,
}

/// What a trial of either kind found.
struct Attempt {
    execution: Execution,
    ruling: Ruling,
    output: Option<File>,
    difference: Option<Difference>,
    transcript: Vec<Utterance>,
}

impl Referee<'_> {
    /// `case` must already be generated. An error means that nothing can be said of the solution.
    pub fn judge(&self, solution: &Runnable, case: &Case, cancel: &Cancel) -> Result<Outcome> {
        let open = |data| Material::open(data, self.settings.cleans_cases());
        let (input, answer) = (open(&case.input)?, case.answer.as_ref().map(open).transpose()?);
        let limits = self.settings.limits_for(answer.as_ref().map_or(0, |answer| answer.size));
        let trial = Trial { referee: self, solution, input, answer, limits, cancel };
        let mut attempt = match &self.interactor {
            Some(interactor) => trial.converse(interactor)?,
            None => trial.run_batch()?,
        };
        let verdict = attempt.ruling.verdict;
        let evidence =
            (verdict != Verdict::Accepted).then(|| trial.evidence(&mut attempt).map(Box::new));
        let milliseconds = |time: std::time::Duration| time.as_micros() as f64 / 1000.0;
        let result = CaseResult {
            cpu_ms: milliseconds(attempt.execution.cpu),
            wall_ms: milliseconds(attempt.execution.wall),
            memory_kib: attempt.execution.peak_memory >> 10,
            evidence: evidence.transpose().doing("read a case")?,
            ..CaseResult::unrun(&case.name, verdict, attempt.ruling.message)
        };
        Ok(Outcome { result, execution: attempt.execution, output: attempt.output })
    }
}

impl Trial<'_> {
    fn jury<'j>(&self, program: &'j Runnable, role: &'static str) -> Jury<'j> {
        Jury::new(program, self.referee.settings.protocol.unwrap_or_default(), role, &self.limits)
    }

    fn evidence(&self, attempt: &mut Attempt) -> std::io::Result<Evidence> {
        let output = attempt.output.as_ref().filter(|_| attempt.difference.is_none());
        let is_checkers_word = matches!(
            attempt.ruling.verdict,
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
            stderr: diff::ends(&attempt.execution.stderr, 5, 7),
            transcript: std::mem::take(&mut attempt.transcript),
            output_path: None,
        })
    }
}
