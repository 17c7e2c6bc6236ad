//! Tries one input: the reference answers it, the solution is judged, and a failure is confirmed.

use super::{Bytes, FailingInput, StressRunner};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::evaluate::{BatchRun, Evaluator, files_in_folders};
use crate::exec::Exit;
use crate::model::{Case, CaseResult, CheckerScore, Data, Verdict};
use crate::spec::Spacing;
use crate::stress::error::{StressError, StressResult, unless_fault};
use crate::stress::forked::Forks;
use crate::stress::helper::{HelperOutput, Start};
use std::sync::atomic::Ordering;
use std::time::Duration;

/// The reference's time limit while it is only being tried out.
const TRYING_SECONDS: f64 = 1.0;

/// How one input is tried.
#[derive(Clone, Copy)]
pub(in crate::stress) struct Trial<'a> {
    pub evaluator: &'a Evaluator<'a>,
    /// Without the reference, only time, memory and crashes are judged.
    pub uses_reference: bool,
    pub start: Start,
}

impl StressRunner<'_> {
    /// Whether a solution is run once, on stdin and stdout alone, as a forked program must be.
    fn suits_forks(&self) -> bool {
        let Evaluator { interactor, settings, .. } = &self.evaluator;
        interactor.is_none()
            && settings.passes.unwrap_or(1) == 1
            && settings.input_file.is_none()
            && settings.output_file.is_none()
            && self.case_options().files.is_none()
    }

    /// The reference's output or, where there is a dialogue, what the interactor then tells the checker.
    pub(in crate::stress) fn answer(
        &self,
        input: &Bytes,
        trial: Trial,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Option<Bytes>>> {
        let trial = Trial { evaluator: &self.helper_evaluator, ..trial };
        self.run_reference(input, trial, cancel).map_err(StressError::of_reference)
    }

    fn run_reference(
        &self,
        input: &Bytes,
        trial: Trial,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Option<Bytes>>> {
        let Evaluator { interactor, checker, settings, .. } = trial.evaluator;
        let mut answer = HelperOutput { output: None, cpu: Duration::ZERO, was_forked: false };
        let Some(reference) = self.reference.as_ref().filter(|_| trial.uses_reference) else {
            return Ok(answer);
        };
        if interactor.is_none() && settings.passes.unwrap_or(1) == 1 {
            let options = self.case_options();
            let mut forked = None;
            if trial.start == Start::Quick && self.suits_forks() {
                forked = reference.run_forked(&options.solution_arguments, input)?;
            }
            let ordinary = || {
                let run = BatchRun::new(
                    &reference.program,
                    &options.solution_arguments,
                    settings.limits(),
                )
                .with_files(&files_in_folders(options.files.as_slice())?)
                .as_solution(input.clone().into(), settings);
                reference.run(&run, cancel)
            };
            let HelperOutput { output, cpu, was_forked } = forked.map_or_else(ordinary, Ok)?;
            answer = HelperOutput { output: Some(output), cpu, was_forked };
        } else if interactor.is_some() && checker.is_some() {
            match trial.evaluator.summarise(&reference.program, &self.case(input, &None), cancel)? {
                Ok(summary) => answer.output = Some(reference.as_saved(summary.to_vec()?)?),
                Err(judgement) => {
                    reference.program.require_intact()?;
                    let cause = judgement.message.unwrap_or_default();
                    let message =
                        format!("the reference itself gets {}: {cause}", judgement.verdict);
                    return Err(StressError::of_helper(message));
                }
            }
        }
        Ok(answer)
    }

    /// The CPU time that the reference takes. It is a fault if that is more than a moment.
    pub(in crate::stress) fn time_reference(
        &self,
        input: &Bytes,
        cancel: &Cancel,
    ) -> StressResult<Duration> {
        let mut evaluator = self.helper_evaluator.clone();
        evaluator.settings.time_limit = Some(TRYING_SECONDS);
        let trial = Trial { evaluator: &evaluator, uses_reference: true, start: Start::Quick };
        Ok(self.run_reference(input, trial, cancel)?.cpu)
    }

    /// Gives an answer to a failure that was found without the reference, if it has become as short
    /// as the inputs that the reference is known to get right.
    pub(in crate::stress) fn add_answer(
        &self,
        failure: &mut FailingInput,
        cancel: &Cancel,
    ) -> Result<()> {
        if !failure.uses_reference
            && failure.input.len() <= self.agreed_bytes.load(Ordering::Relaxed)
        {
            let trial =
                Trial { evaluator: &self.evaluator, uses_reference: true, start: Start::Ordinary };
            failure.answer = unless_fault(self.answer(&failure.input, trial, cancel))?
                .and_then(|answer| answer.output);
        }
        Ok(())
    }

    /// Whether a forked run shows that the solution passes. Only an ordinary one can show that it fails.
    fn passes_forked(
        &self,
        case: &Case,
        input: &[u8],
        trial: Trial,
        cancel: &Cancel,
    ) -> Result<bool> {
        let forks = self
            .solution_forks
            .as_ref()
            .filter(|_| trial.start == Start::Quick && self.suits_forks());
        let Some(forks) = forks else { return Ok(false) };
        let Some(forked) =
            forks.run(&self.solution, &self.case_options().solution_arguments, input)?
        else {
            return Ok(false);
        };
        let judgement = trial.evaluator.check(case, &Data::Bytes(forked.output.into()), cancel)?;
        let is_unchecked =
            judgement.verdict == Verdict::Unchecked && trial.evaluator.checker.is_none();
        Ok(is_unchecked || (judgement.verdict == Verdict::Accepted && judgement.score.is_none()))
    }

    /// `None` if the solution passes.
    pub(in crate::stress) fn judge_solution(
        &self,
        input: &Bytes,
        answer: HelperOutput<Option<Bytes>>,
        trial: Trial,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        let case = self.case(input, &answer.output);
        let mut failure = None;
        if !self.passes_forked(&case, input, trial, cancel)? {
            failure = self.judge_ordinarily(&case, trial, cancel)?;
        }
        let Some((result, exit)) = failure else {
            if answer.output.is_some() {
                self.agreed_bytes.fetch_max(input.len(), Ordering::Relaxed);
            }
            return Ok(None);
        };
        let Trial { uses_reference, .. } = trial;
        let has_forked_answer = answer.was_forked;
        Ok(Some(FailingInput {
            input: input.clone(),
            answer: answer.output,
            result,
            uses_reference,
            has_forked_answer,
            exit,
        }))
    }

    fn judge_ordinarily(
        &self,
        case: &Case,
        trial: Trial,
        cancel: &Cancel,
    ) -> StressResult<Option<(CaseResult, Exit)>> {
        let evaluation = trial.evaluator.judge(&self.solution, case, cancel)?;
        let mut result = evaluation.result;
        let needs_no_answer = [Verdict::TimeLimit, Verdict::MemoryLimit, Verdict::RuntimeError];
        if !trial.uses_reference && !needs_no_answer.contains(&result.verdict) {
            return Ok(None);
        }
        if is_partial(&result) {
            result.verdict = Verdict::Partial;
        }
        let lacks_answer = result.verdict == Verdict::Unchecked && self.checks_output();
        if !result.verdict.is_failure() && result.verdict != Verdict::JudgeError && !lacks_answer {
            return Ok(None);
        }
        let message = result.message.as_deref().unwrap_or_default();
        if lacks_answer {
            let advice = "the checker may need an answer; name a --reference";
            return Err(StressError::of_helper(format!("{message}\n{advice}")));
        }
        if result.verdict == Verdict::JudgeError {
            return Err(StressError::of_helper(message));
        }
        Ok(Some((result, evaluation.completed.exit)))
    }

    pub(in crate::stress) fn validate(&self, input: &Bytes, cancel: &Cancel) -> StressResult<()> {
        // Blanks are the generator's own affair, so a description is not as strict here as in `verify`.
        if let Some(description) = &self.description
            && let Err(refusal) = description.validate(input, Spacing::Loose)
        {
            let message = format!("{} refuses the input: {refusal}", description.origin());
            return Err(StressError::of_helper_at_size(message, true));
        }
        let validators = &self.session.problem.validators;
        let descriptions: Vec<usize> =
            (0..validators.len()).filter(|&index| validators[index].is_description()).collect();
        let input = Data::Bytes(input.clone());
        let options = self.session.settings.usual_options();
        match self.session.validate_input(&input, options, &descriptions, cancel)? {
            None => Ok(()),
            Some(refusal) => {
                let message = format!("the validator refuses the input: {refusal}");
                Err(StressError::of_helper_at_size(message, true))
            }
        }
    }

    /// Judges the reference as if it were the solution, which exposes one that is wrong or erratic.
    /// `None` if the reference gets the same part of the points.
    pub(in crate::stress) fn confirm(
        &self,
        failure: FailingInput,
        trial: Trial,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        let Some(reference) = self.reference.as_ref().filter(|_| trial.uses_reference) else {
            return Ok(Some(failure));
        };
        let case = self.case(&failure.input, &failure.answer);
        let result = self.helper_evaluator.judge(&reference.program, &case, cancel)?.result;
        if fails_outright(&result) && failure.has_forked_answer {
            reference.forks.iter().for_each(Forks::stop_using);
            return self.try_input_under(
                Trial { start: Start::Ordinary, ..trial },
                &failure.input,
                cancel,
            );
        }
        if fails_outright(&result) {
            let what_happened = if self.has_jury_program() {
                format!("the reference itself gets {}", result.verdict)
            } else {
                "the reference does not repeat its own answer".into()
            };
            let message = format!("{what_happened}: {}", result.message.unwrap_or_default());
            let is_too_slow = result.verdict == Verdict::TimeLimit;
            return Err(StressError::of_helper_at_size(message, is_too_slow).of_reference());
        }
        let is_as_good = failure.result.verdict == Verdict::Partial
            && is_partial(&result)
            && result.checker_score == failure.result.checker_score;
        Ok(if is_as_good { None } else { Some(failure) })
    }

    /// Tries one input with every check: `None` if the solution passes.
    pub fn try_input(&self, input: &Bytes, cancel: &Cancel) -> StressResult<Option<FailingInput>> {
        let trial =
            Trial { evaluator: &self.evaluator, uses_reference: true, start: Start::Ordinary };
        let failure = self.try_input_under(trial, input, cancel)?;
        if let Some(failure) = &failure {
            self.check_toolchain(failure)?;
        }
        Ok(failure)
    }

    /// The same for one of the problem's cases, which the reference must first get right.
    pub fn try_case(&mut self, case: &Case, cancel: &Cancel) -> StressResult<Option<FailingInput>> {
        self.case_options = case.case_options.clone();
        if let Some(reference) = &self.reference {
            let result = self.helper_evaluator.judge(&reference.program, case, cancel)?.result;
            if fails_outright(&result) {
                let cause = result.message.unwrap_or_default();
                let message = format!("the reference gets {} on it: {cause}", result.verdict);
                return Err(StressError::of_helper(message));
            }
        }
        self.try_input(&self.read(&case.input)?, cancel)
    }

    pub(in crate::stress) fn try_input_under(
        &self,
        trial: Trial,
        input: &Bytes,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        self.validate(input, cancel)?;
        let answer = self.answer(input, trial, cancel)?;
        match self.judge_solution(input, answer, trial, cancel)? {
            Some(failure) => self.confirm(failure, trial, cancel),
            None => Ok(None),
        }
    }
}

fn is_partial(result: &CaseResult) -> bool {
    let is_short = matches!(result.checker_score, Some(CheckerScore::Share(share)) if share < 1.0);
    result.verdict == Verdict::Partial || (result.verdict == Verdict::Accepted && is_short)
}

fn fails_outright(result: &CaseResult) -> bool {
    result.verdict.is_failure() && result.verdict != Verdict::Partial
}
