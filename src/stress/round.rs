//! One round of a search: an input is generated, the reference answers it, and the solution is judged.

use super::error::{SetupFault, StressResult};
use super::helper::Start;
use super::runner::{Bytes, FailingInput, StressRunner, Trial};
use crate::cancel::Cancel;
use crate::error::Result;
use std::time::Duration;

pub struct Round {
    pub seed: u64,
    pub size: u64,
    pub is_probe: bool,
    /// Without the reference, only time, memory and crashes are judged.
    pub uses_reference: bool,
    /// `None` if the generator failed.
    pub input: Option<Bytes>,
    /// The CPU time of the generator and the reference.
    pub helper_time: Duration,
    /// `None` if the solution passed.
    pub failure: Option<std::result::Result<FailingInput, SetupFault>>,
    /// The validator refused an input that was made from a guess, so the round says nothing.
    pub is_misguessed: bool,
}

impl Round {
    pub fn new(seed: u64, size: u64, is_probe: bool, uses_reference: bool) -> Self {
        Self {
            seed,
            size,
            is_probe,
            uses_reference,
            input: None,
            helper_time: Duration::ZERO,
            failure: None,
            is_misguessed: false,
        }
    }

    pub fn fault(&self) -> Option<&SetupFault> {
        self.failure.as_ref()?.as_ref().err()
    }

    pub fn play(&mut self, runner: &StressRunner, cancel: &Cancel) -> Result<()> {
        // A probe is large, and measures the solution as it will be judged.
        let start = if self.is_probe { Start::Ordinary } else { Start::Quick };
        self.failure = match self.run_programs(runner, start, cancel) {
            Ok(failure) => failure.map(Ok),
            Err(error) => Some(Err(error.into_fault()?)),
        };
        Ok(())
    }

    fn run_programs(
        &mut self,
        runner: &StressRunner,
        start: Start,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        let generated = runner.generate(self.seed, self.size, start, cancel)?;
        let input = generated.output;
        self.input = Some(input.clone());
        let trial = Trial {
            evaluator: runner.evaluator(self.uses_reference),
            uses_reference: self.uses_reference,
            start,
        };
        let judged = runner.answer(&input, trial, cancel).and_then(|answer| {
            self.helper_time = generated.cpu + answer.cpu;
            runner.judge_solution(&input, answer, trial, cancel)
        });
        // An input that passes is not validated, which spares a process in each round.
        let Some(failure) = judged.transpose() else { return Ok(None) };
        if generated.was_forked
            && runner.generator()?.disowns(&input, self.seed, self.size, cancel)?
        {
            return self.run_programs(runner, Start::Ordinary, cancel);
        }
        match runner.validate(&input, cancel) {
            Ok(()) => runner.confirm(failure?, trial, cancel),
            Err(error) if runner.programs.guess().is_some() => {
                error.into_fault()?;
                self.is_misguessed = true;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
