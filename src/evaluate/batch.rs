//! A solution that reads its whole input and writes one output, and the checking of that output.

use super::checker::feedback_of;
use super::fault::{Judgement, fault, thread_fault};
use super::{BatchRun, CaseEvaluator, CaseFile, Pass, files_in_folders};
use crate::build::Runnable;
use crate::compare::{Rules, first_mismatch};
use crate::diff;
use crate::error::{Context, Result};
use crate::exec::Blob;
use crate::model::{Data, Difference, Verdict};
use std::collections::BTreeMap;

impl CaseEvaluator<'_> {
    pub(super) fn run_batch(&mut self, solution: &Runnable) -> Result<Pass> {
        let settings = &self.evaluator.settings;
        let run = BatchRun::new(solution, &self.case_options.solution_arguments, self.limits);
        let (run, is_unanswered) = match solution.answers.as_ref().map(|all| self.own_answer(all)) {
            Some(Some(answer)) => (run.stdin(CaseFile::open(answer, false)?.blob()?), false),
            Some(None) => (run, true),
            None => {
                let files = files_in_folders(self.case_options.files.as_slice())?;
                (run.with_files(&files).as_solution(self.input.blob()?, settings), false)
            }
        };
        let (completed, output) = run.run(self.evaluator.host, self.cancel)?;
        let (mut judgement, mut difference) = match (fault(&completed, solution), &output) {
            (Some(fault), _) => (fault, None),
            _ if is_unanswered => {
                (Judgement::new(Verdict::WrongAnswer, "no answer was handed in"), None)
            }
            (None, Some(output)) => self.check(output)?,
            (None, None) => {
                let name = settings.output_file.as_deref().unwrap_or_default();
                (Judgement::new(Verdict::WrongAnswer, format!("did not write {name}")), None)
            }
        };
        if judgement.verdict == Verdict::WrongAnswer
            && let Some(fault) = thread_fault(&completed, solution)
        {
            judgement = fault;
            difference = None;
        }
        Ok(Pass {
            completed,
            judgement,
            output,
            difference,
            transcript: Vec::new(),
            dialogue: None,
            summary: None,
        })
    }

    /// The file that was handed in for this case. Contestants are given the samples' answers.
    fn own_answer<'d>(&'d self, answers: &'d BTreeMap<String, Data>) -> Option<&'d Data> {
        if self.case.is_sample { self.case.answer.as_ref() } else { answers.get(&self.case.name) }
    }

    pub(super) fn check(&mut self, output: &Blob) -> Result<(Judgement, Option<Difference>)> {
        let evaluator = self.evaluator;
        if let Some(checker) = &evaluator.checker {
            let mut judgement = self.ask_checker(checker, output)?;
            for checker in &evaluator.more_checkers {
                if judgement.verdict == Verdict::Accepted {
                    let next = self.ask_checker(checker, output)?;
                    judgement = Judgement { score: next.score.or(judgement.score), ..next };
                }
            }
            return Ok((judgement, None));
        }
        let Some(answer) = &self.answer else {
            return Ok((Judgement::new(Verdict::Unchecked, "the case has no answer"), None));
        };
        let rules = Rules::under(&evaluator.settings, self.case_options);
        Ok(match compare(answer, output, &rules).doing("compare the output")? {
            None => (Judgement::new(Verdict::Accepted, ""), None),
            Some(found) => (Judgement::new(Verdict::WrongAnswer, found.message()), Some(found)),
        })
    }

    fn ask_checker(&mut self, checker: &Runnable, output: &Blob) -> Result<Judgement> {
        let invocation = self.jury_invocation(checker, Some(output))?;
        let completed = self.evaluator.host.executor.run(&invocation, self.cancel)?;
        let feedback = feedback_of(&completed);
        let judgement = self.jury_result(checker, "checker", &completed, &feedback).judgement();
        self.keep_feedback(feedback);
        // Some checkers need no answer; the others fail on the empty one that they were given.
        let lacks_answer = self.answer.is_none() && self.evaluator.interactor.is_none();
        if lacks_answer && judgement.verdict == Verdict::JudgeError {
            let cause = judgement.message.unwrap_or_default();
            let message = format!("the case has no answer, and {cause}");
            return Ok(Judgement::new(Verdict::Unchecked, message));
        }
        Ok(judgement)
    }
}

fn compare(answer: &CaseFile, output: &Blob, rules: &Rules) -> std::io::Result<Option<Difference>> {
    let Some(mismatch) = first_mismatch(answer.reader(), output.reader(), rules)? else {
        return Ok(None);
    };
    diff::explain(&|| Ok(answer.reader()), &|| Ok(output.reader()), mismatch, rules).map(Some)
}
