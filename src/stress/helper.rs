//! Runs the generator and the reference, whose failures are never the solution's.

use super::error::{StressError, StressResult};
use super::forked::Forks;
use super::runner::Bytes;
use crate::build::Runnable;
use crate::cancel::Cancel;
use crate::diff;
use crate::engine::Session;
use crate::error::{Context, ErrorKind, Result};
use crate::evaluate::{BatchRun, CaseFile, fault};
use crate::model::{Data, GeneratorCall, Program, Settings, Verdict};
use crate::spec::Spec;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

/// A reference is often a brute force, so it gets twice the time limit, and at least this.
const MIN_HELPER_SECONDS: f64 = 5.0;
const MIN_HELPER_MEMORY_MIB: u64 = 2048;
const MIN_HELPER_OUTPUT_MIB: u64 = 64;

/// Whether a program may be forked from one that is kept started.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Quick,
    Ordinary,
}

/// What a helper printed, and the CPU time that it took.
pub struct HelperOutput<T> {
    pub output: T,
    pub cpu: Duration,
    pub was_forked: bool,
}

/// `settings`, with the higher limits of the generator and the reference.
pub fn helper_settings(settings: &Settings) -> Settings {
    let limits = settings.limits();
    Settings {
        time_limit: Some(MIN_HELPER_SECONDS.max(2.0 * limits.cpu.as_secs_f64())),
        memory_limit: Some(MIN_HELPER_MEMORY_MIB.max(limits.memory >> 20)),
        output_limit: Some(MIN_HELPER_OUTPUT_MIB.max(limits.output >> 20)),
        ..settings.clone()
    }
}

/// A built generator or reference.
pub struct Helper<'a> {
    session: &'a Session<'a>,
    role: &'static str,
    pub program: Arc<Runnable>,
    pub forks: Option<Forks<'a>>,
}

impl<'a> Helper<'a> {
    fn new(session: &'a Session<'a>, role: &'static str, program: Arc<Runnable>) -> Self {
        let forks =
            Forks::of_script(session, &program, helper_settings(&session.settings).limits());
        Self { session, role, program, forks }
    }

    pub fn reference(session: &'a Session<'a>, program: Runnable) -> Result<Self> {
        let mut helper = Self::new(session, "reference", Arc::new(program));
        if helper.forks.is_none() {
            helper.forks = Forks::of_compiled(
                session,
                &helper.program,
                helper_settings(&session.settings).limits(),
            )?;
        }
        Ok(helper)
    }

    /// `None` if it must be run in the ordinary way.
    pub fn run_forked(
        &self,
        arguments: &[String],
        input: &[u8],
    ) -> Result<Option<HelperOutput<Bytes>>> {
        let Some(forks) = &self.forks else { return Ok(None) };
        let Some(forked) = forks.run(&self.program, arguments, input)? else { return Ok(None) };
        Ok(Some(HelperOutput {
            output: self.as_saved(forked.output)?,
            cpu: forked.cpu,
            was_forked: true,
        }))
    }

    pub fn run(&self, run: &BatchRun, cancel: &Cancel) -> StressResult<HelperOutput<Bytes>> {
        let (completed, output) = run.run(self.session.host, cancel)?;
        let (cause, passed_a_limit) = match (fault(&completed, &self.program), output) {
            (None, Some(output)) => {
                let output = self.as_saved(output.to_vec()?)?;
                return Ok(HelperOutput { output, cpu: completed.cpu, was_forked: false });
            }
            (None, None) => ("it wrote no output file".into(), false),
            (Some(judgement), _) => {
                (judgement.message.unwrap_or_default(), judgement.verdict != Verdict::RuntimeError)
            }
        };
        self.program.require_intact()?;
        let mut message = format!("the {} failed: {cause}", self.role);
        for line in diff::ends(&completed.stderr, 2, 6).lines {
            message.push('\n');
            message += &String::from_utf8_lossy(&line.bytes);
        }
        Err(StressError::of_helper_at_size(message, passed_a_limit))
    }

    /// Its output, as it would be read once saved as a case.
    pub fn as_saved(&self, output: Vec<u8>) -> Result<Bytes> {
        read_case(&Data::Bytes(output.into()), self.session.settings.cleans_cases())
    }
}

pub fn read_case(data: &Data, cleans: bool) -> Result<Bytes> {
    let mut bytes = Vec::new();
    CaseFile::open(data, cleans)?.reader().read_to_end(&mut bytes).doing("read an input")?;
    Ok(bytes.into())
}

/// What makes inputs from a seed and a size.
pub enum Generator<'a> {
    /// In its arguments, `GeneratorCall`'s marks stand for the seed and the size.
    Program(Box<Helper<'a>>, Vec<String>),
    Description(Arc<Spec>),
}

impl<'a> Generator<'a> {
    pub fn build(
        session: &'a Session<'a>,
        program: &Program,
        arguments: &[String],
    ) -> StressResult<Self> {
        if program.is_description() {
            return Ok(Self::Description(session.description(program)?));
        }
        match session.helper(program) {
            Ok(built) => Ok(Self::Program(
                Box::new(Helper::new(session, "generator", built)),
                arguments.to_vec(),
            )),
            Err(error) if error.kind() == ErrorKind::Other => {
                Err(StressError::of_helper(error.to_string()))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub fn generate(
        &self,
        seed: u64,
        size: u64,
        start: Start,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Bytes>> {
        match self {
            Self::Description(spec) => match spec.generate(seed, size) {
                Ok(input) => Ok(HelperOutput {
                    output: input.into(),
                    cpu: Duration::ZERO,
                    was_forked: false,
                }),
                Err(error) => Err(StressError::of_helper_at_size(error.to_string(), true)),
            },
            Self::Program(helper, arguments) => {
                let arguments = filled_in(arguments, seed, size);
                if start == Start::Quick
                    && let Some(printed) = helper.run_forked(&arguments, &[])?
                {
                    return Ok(printed);
                }
                let limits = helper_settings(&helper.session.settings).limits();
                helper.run(&BatchRun::new(&helper.program, &arguments, limits), cancel)
            }
        }
    }

    /// Whether `forked` is not what the program prints in an ordinary run; then it is forked no more.
    /// A program that ignores its seed prints something new each time, however it is started.
    pub(super) fn disowns(
        &self,
        forked: &Bytes,
        seed: u64,
        size: u64,
        cancel: &Cancel,
    ) -> StressResult<bool> {
        let Self::Program(helper, _) = self else { return Ok(false) };
        let ordinary =
            || self.generate(seed, size, Start::Ordinary, cancel).map(|printed| printed.output);
        let first = ordinary()?;
        let differs = first != *forked && first == ordinary()?;
        if differs {
            helper.forks.iter().for_each(Forks::stop_using);
        }
        Ok(differs)
    }
}

pub fn filled_in(arguments: &[String], seed: u64, size: u64) -> Vec<String> {
    let fill = |argument: &String| {
        let argument = argument.replace(GeneratorCall::SEED, &seed.to_string());
        argument.replace(GeneratorCall::SIZE, &size.to_string())
    };
    arguments.iter().map(fill).collect()
}
