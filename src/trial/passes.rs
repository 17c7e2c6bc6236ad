//! Runs a solution once or, where the jury hands it a new input, several times.

use super::{Attempt, Material, Ruling, Trial};
use crate::build::Runnable;
use crate::error::{Context, Result};
use crate::model::{Protocol, Verdict};
use std::fs::{self, File};

const NEXT_INPUT: &str = "nextpass.in";

impl Trial<'_> {
    /// The last pass, with the highest time and memory of any.
    pub(super) fn run_passes(&mut self, solution: &Runnable) -> Result<Attempt> {
        let Some(most) = self.referee.settings.passes else {
            return self.run_once(solution);
        };
        let is_asked_for = self.referee.settings.protocol == Some(Protocol::Icpc);
        self.kept_feedback = is_asked_for.then(|| self.referee.host.cache.stage()).transpose()?;
        let (mut first_input, mut pass) = (None, 1);
        let mut attempt = self.run_once(solution)?;
        loop {
            let next = match is_asked_for {
                true => self.take_next_input()?,
                false => attempt.summary.take_if(|_| pass < most),
            };
            let failed =
                |cause: String| Ruling::new(Verdict::JudgeError, format!("the validator {cause}"));
            match (next, attempt.ruling.verdict) {
                (Some(_), Verdict::WrongAnswer) => {
                    attempt.ruling =
                        failed(format!("wrote {NEXT_INPUT} for an output that it rejected"))
                }
                (Some(_), Verdict::Accepted) if pass >= most => {
                    attempt.ruling = failed(format!("asked for more than {most} passes"))
                }
                (Some(next), Verdict::Accepted) => {
                    let next = Material::of_file(next).doing("read the next pass's input")?;
                    first_input.get_or_insert(std::mem::replace(&mut self.input, next));
                    let earlier =
                        std::mem::replace(&mut attempt, self.run_once(solution)?).execution;
                    let latest = &mut attempt.execution;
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
        if attempt.ruling.verdict.is_failure() {
            let words = attempt.ruling.message.take().unwrap_or_default();
            attempt.ruling.message = Some(format!("pass {pass}: {words}"));
        } else if let Some(input) = first_input {
            // A checker that follows is given the case as it was.
            self.input = input;
        }
        Ok(attempt)
    }

    fn run_once(&self, solution: &Runnable) -> Result<Attempt> {
        match &self.referee.interactor {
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
