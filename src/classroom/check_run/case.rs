//! The step that judges the student's program on one of the problem's test cases.

use super::{CheckRun, nothing_built};
use crate::build::CompileFailure;
use crate::classroom::CheckEvidence;
use crate::classroom::build::without_folder;
use crate::classroom::failure::{Failure, StepResult};
use crate::engine::{ScoreTracker, Trust};
use crate::error::Error;
use crate::model::Verdict;

/// The bytes of output in which hints' patterns are looked for.
const MAX_SEARCHED_OUTPUT: u64 = 1 << 20;

impl CheckRun<'_> {
    pub(super) fn run_case(&mut self, index: usize) -> StepResult {
        let session = &self.examiner.session;
        let build = self.latest_build()?.ok_or_else(nothing_built)?;
        let case = &session.problem.cases[index];
        self.log.push(format!("running case {}...", case.name));
        let mut evaluator =
            session.evaluator()?.map_err(|CompileFailure(text)| Error::new(text))?;
        evaluator.settings = self.settings.clone();
        let ready = session.produce(case, Trust::Hashes, self.cancel)?;
        let evaluation = evaluator.judge(&build.runnable, &ready.case, self.cancel);
        if evaluation.is_err() {
            // They are then built again when the check is repeated.
            session.forget_damaged_helpers();
        }
        let evaluation = evaluation?;
        // On a scored problem, the checker may have given only part of the case's points.
        let mut result = ScoreTracker::new(session.problem, &[case]).record(0, evaluation.result);
        if result.verdict == Verdict::Accepted {
            return Ok(());
        }

        ready.require_intact()?;
        self.examiner.redactor.redact_case(&mut result);
        let message = result.message.unwrap_or_default();
        match (result.verdict, &build.runnable.language) {
            (Verdict::JudgeError | Verdict::Unchecked, _) => {
                return Err(Error::new(message).about(&case.name).into());
            }
            (Verdict::RuntimeError, Some(language)) => {
                session.builder.check_toolchain(language, false)?;
            }
            _ => {}
        }

        let reason = format!("{}: {message}", result.verdict.description());
        let mut failure = Failure::new(reason.trim_end_matches([':', ' ']));
        if self.examiner.redactor.hides(&case.name) {
            return Err(failure.into());
        }
        if let Some(output) = &evaluation.output {
            failure.printed = output.head(MAX_SEARCHED_OUTPUT)?;
        }
        failure.printed.extend(&evaluation.completed.stderr);
        if let Some(mut evidence) = result.evidence {
            for line in &mut evidence.stderr.lines {
                line.bytes = without_folder(&line.bytes, build.folder());
            }
            // The journal is JSON, which can hold a path only as text.
            let input_path = evidence.input_path.take();
            evidence.input_path = input_path.map(|path| path.display().to_string().into());
            failure.evidence.push(CheckEvidence::Case(evidence));
        }
        Err(failure.into())
    }
}
