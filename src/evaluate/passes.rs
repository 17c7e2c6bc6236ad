//! Runs a solution once or, where the jury hands it a new input, several times.

use super::{Attempt, CaseFile, Judgement, Trial};
use crate::build::Runnable;
use crate::error::{Context, Result};
use crate::model::{Protocol, Verdict};
use std::fs::{self, File};

const NEXT_INPUT: &str = "nextpass.in";

impl Trial<'_> {
    /// The last pass, with the highest time and memory of any.
    pub(super) fn run_passes(&mut self, solution: &Runnable) -> Result<Attempt> {
        let Some(most) = self.evaluator.settings.passes else {
            return self.run_once(solution);
        };
        let is_asked_for = self.evaluator.settings.protocol == Some(Protocol::Icpc);
        self.kept_feedback = is_asked_for.then(|| self.evaluator.host.cache.stage()).transpose()?;
        let (mut first_input, mut pass) = (None, 1);
        let mut attempt = self.run_once(solution)?;
        loop {
            let next = match is_asked_for {
                true => self.take_next_input()?,
                false => attempt.summary.take_if(|_| pass < most),
            };
            let failed = |cause: String| {
                Judgement::new(Verdict::JudgeError, format!("the validator {cause}"))
            };
            match (next, attempt.judgement.verdict) {
                (Some(_), Verdict::WrongAnswer) => {
                    attempt.judgement =
                        failed(format!("wrote {NEXT_INPUT} for an output that it rejected"))
                }
                (Some(_), Verdict::Accepted) if pass >= most => {
                    attempt.judgement = failed(format!("asked for more than {most} passes"))
                }
                (Some(next), Verdict::Accepted) => {
                    let next = CaseFile::of_file(next).doing("read the next pass's input")?;
                    first_input.get_or_insert(std::mem::replace(&mut self.input, next));
                    let earlier =
                        std::mem::replace(&mut attempt, self.run_once(solution)?).completed;
                    let latest = &mut attempt.completed;
                    latest.cpu = latest.cpu.max(earlier.cpu);
                    latest.wall = latest.wall.max(earlier.wall);
                    latest.peak_memory = latest.peak_memory.max(earlier.peak_memory);
                    pass += 1;
                    continue;
                }
                _ => {}
            }
            break;
        }
        if attempt.judgement.verdict.is_failure() {
            let words = attempt.judgement.message.take().unwrap_or_default();
            attempt.judgement.message = Some(format!("pass {pass}: {words}"));
        } else if let Some(input) = first_input {
            // A checker that follows is given the case as it was.
            self.input = input;
        }
        Ok(attempt)
    }

    fn run_once(&self, solution: &Runnable) -> Result<Attempt> {
        match &self.evaluator.interactor {
            Some(interactor) => self.converse(solution, interactor),
            None => self.run_batch(solution),
        }
    }

    fn take_next_input(&self) -> Result<Option<File>> {
        let path = self.kept_feedback.as_ref().map(|kept| kept.path().join(NEXT_INPUT));
        let take = |path: &std::path::PathBuf| {
            File::open(path).and_then(|file| fs::remove_file(path).map(|()| file)).at(path)
        };
        path.as_ref().filter(|path| path.exists()).map(take).transpose()
    }
}
