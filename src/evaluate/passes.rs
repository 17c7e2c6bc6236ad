//! Runs a solution once or, where the jury hands it a new input, several times.

use super::{CaseEvaluator, Judgement, Pass};
use crate::build::Runnable;
use crate::error::Result;
use crate::exec::{Blob, FileSet};
use crate::model::{Protocol, Verdict};

const NEXT_INPUT: &str = "nextpass.in";

impl CaseEvaluator<'_> {
    /// The last pass, with the highest time and memory of any.
    pub(super) fn run_passes(&mut self, solution: &Runnable) -> Result<Pass> {
        if self.jury_reads_sources() {
            self.sources = solution.sources.clone();
        }
        let mut pass = self.run_once(solution)?;
        let Some(max_passes) = self.evaluator.settings.passes else {
            return Ok(pass);
        };
        let mut number = 1;
        while let Some(next_input) = self.next_input(&mut pass, number, max_passes) {
            let previous_input = std::mem::replace(&mut self.input, next_input.into());
            self.first_input.get_or_insert(previous_input);
            let earlier = pass.completed;
            pass = self.run_once(solution)?;
            pass.completed.cpu = pass.completed.cpu.max(earlier.cpu);
            pass.completed.wall = pass.completed.wall.max(earlier.wall);
            pass.completed.peak_memory = pass.completed.peak_memory.max(earlier.peak_memory);
            number += 1;
        }
        if pass.judgement.verdict.is_failure() {
            let message = pass.judgement.message.take().unwrap_or_default();
            pass.judgement.message = Some(format!("pass {number}: {message}"));
        } else if let Some(input) = self.first_input.take() {
            // A checker that follows is given the case as it was.
            self.input = input;
        }
        Ok(pass)
    }

    /// Only a problem with several passes carries the feedback folder from one run to the next.
    pub(super) fn keep_feedback(&mut self, feedback: FileSet) {
        if self.evaluator.settings.passes.is_some() {
            self.feedback = feedback;
        }
    }

    fn run_once(&mut self, solution: &Runnable) -> Result<Pass> {
        let has_talked_enough =
            self.evaluator.settings.talks_only_once && self.first_input.is_some();
        match &self.evaluator.interactor {
            Some(interactor) if !has_talked_enough => self.converse(solution, interactor),
            _ => self.run_batch(solution),
        }
    }

    /// The input of the pass after `pass`, if there is to be one. A validator that asks for one
    /// against the rules turns the verdict into a judge error.
    fn next_input(&mut self, pass: &mut Pass, number: u32, max_passes: u32) -> Option<Blob> {
        // An ICPC validator asks for each further pass; under testlib their number is fixed.
        let next_input = if self.evaluator.settings.protocol == Some(Protocol::Icpc) {
            self.feedback.take_file(NEXT_INPUT)?
        } else {
            pass.summary.take_if(|_| number < max_passes)?
        };
        let mistake = match pass.judgement.verdict {
            Verdict::Accepted if number < max_passes => return Some(next_input),
            Verdict::Accepted => format!("asked for more than {max_passes} passes"),
            Verdict::WrongAnswer => format!("wrote {NEXT_INPUT} for an output that it rejected"),
            _ => return None,
        };
        pass.judgement = Judgement::new(Verdict::JudgeError, format!("the validator {mistake}"));
        None
    }
}
