//! The built programs of a stress test, and what each does with one input.

use super::Cast;
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::engine::Session;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::{Blob, Exit};
use crate::model::{Case, CaseOptions, CaseResult, CheckerScore, Data, Program, Verdict};

use crate::evaluate::{BatchRun, CaseFile, Evaluator, fault, files_in_folders};
use crate::{diff, verify};
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

/// A reference is often a brute force, so it gets twice the time limit, and at least this.
const LEAST_HELPER_SECONDS: f64 = 5.0;
const HELPER_MEBIBYTES: u64 = 2048;

pub type Bytes = Arc<[u8]>;
pub type Checked<T> = std::result::Result<T, Trouble>;

pub enum Trouble {
    /// It gets a verdict and a report.
    Fault(Fault),
    Error(Error),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Trouble {
    fn of_helper(message: impl Into<String>, may_be_size: bool) -> Self {
        Self::Fault(Fault { verdict: Verdict::JudgeError, message: message.into(), may_be_size })
    }

    pub fn into_fault(self) -> Result<Fault> {
        match self {
            Self::Fault(fault) => Ok(fault),
            Self::Error(error) => Err(error),
        }
    }
}

/// Something other than the solution went wrong, or the solution does not compile.
#[derive(Debug, Clone)]
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
    /// Whether a smaller input might not have caused it.
    pub may_be_size: bool,
}

/// An input on which the solution fails.
#[derive(Debug, Clone)]
pub struct Failure {
    pub input: Bytes,
    pub answer: Option<Bytes>,
    pub result: CaseResult,
    ending: Exit,
}

impl Failure {
    /// The same verdict and, for a crash, the same signal or status.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.result.verdict == other.result.verdict
            && (self.result.verdict != Verdict::RuntimeError || self.ending == other.ending)
    }
}

fn is_partial(result: &CaseResult) -> bool {
    let is_short = matches!(result.checker_score, Some(CheckerScore::Share(share)) if share < 1.0);
    result.verdict == Verdict::Partial || (result.verdict == Verdict::Accepted && is_short)
}

/// What a helper printed, and the CPU time that it took.
pub(super) struct Made<T> {
    pub output: T,
    pub cpu: Duration,
}

pub struct Rig<'a> {
    pub session: &'a Session<'a>,
    pub cast: &'a Cast,
    pub(super) evaluator: Evaluator<'a>,
    /// The same rules, with the reference's limits.
    patient: Evaluator<'a>,
    solution: Runnable,
    generator: Option<Arc<Runnable>>,
    reference: Option<Runnable>,
    /// Those of the package's case that is being shrunk.
    case_options: Option<Arc<CaseOptions>>,
}

impl<'a> Rig<'a> {
    pub fn build(session: &'a Session<'a>, cast: &'a Cast) -> Checked<Self> {
        let programs = cast.generator.iter().chain(&cast.reference).chain([&cast.solution]);
        // Missing files are reported before anything is compiled.
        for path in programs.chain(&session.problem.validators).filter_map(Program::path) {
            path.metadata().at(path)?;
        }
        let build = |program, debug| session.builder.build(program, debug, &|| {});
        let (solution, reference) = std::thread::scope(|scope| {
            // The session remembers what it has built, failures included.
            scope.spawn(|| cast.generator.iter().for_each(|program| _ = session.helper(program)));
            let reference = scope.spawn(|| {
                let program = cast.reference.as_ref()?;
                let embedded = session.builder.embedded(program);
                Some(embedded.map_or_else(|| build(program, false), |ready| Ok(Ok(ready))))
            });
            (build(&cast.solution, cast.debug), reference.join().expect("building does not panic"))
        });
        let solution = solution?.map_err(|CompileFailure(message)| {
            Trouble::Fault(Fault { verdict: Verdict::CompileError, message, may_be_size: false })
        })?;
        let reference = reference.transpose()?.transpose().map_err(|CompileFailure(text)| {
            Trouble::of_helper(format!("the reference does not compile:\n{text}"), false)
        })?;
        let generator =
            match cast.generator.as_ref().map(|program| session.helper(program)).transpose() {
                Err(error) if error.kind() == ErrorKind::Other => {
                    return Err(Trouble::of_helper(error.to_string(), false));
                }
                built => built?,
            };
        let evaluator = match session.evaluator()? {
            Ok(evaluator) => evaluator,
            Err(CompileFailure(text)) => return Err(Trouble::of_helper(text, false)),
        };
        let mut patient = evaluator.clone();
        let limits = session.settings.limits();
        patient.settings.time_limit =
            Some(LEAST_HELPER_SECONDS.max(2.0 * limits.cpu.as_secs_f64()));
        patient.settings.memory_limit = Some(HELPER_MEBIBYTES.max(limits.memory >> 20));
        patient.settings.output_limit = Some(64.max(limits.output >> 20));
        Ok(Self {
            session,
            cast,
            evaluator,
            patient,
            solution,
            generator,
            reference,
            case_options: None,
        })
    }

    pub fn is_validated(&self) -> bool {
        !self.session.problem.validators.is_empty()
    }

    /// Whether a wrong output would be noticed.
    pub fn checks_output(&self) -> bool {
        self.reference.is_some()
            || self.evaluator.checker.is_some()
            || self.evaluator.interactor.is_some()
    }

    pub fn generator_arguments(&self, seed: u64, size: u64) -> Vec<String> {
        [&[seed.to_string(), size.to_string()], &self.cast.arguments[..]].concat()
    }

    pub(super) fn generate(&self, seed: u64, size: u64, cancel: &Cancel) -> Checked<Made<Bytes>> {
        let Some(generator) = &self.generator else {
            return Err(Trouble::of_helper("there is no generator", false));
        };
        let arguments = self.generator_arguments(seed, size);
        self.run_helper("generator", generator, &arguments, None, cancel)
    }

    /// The reference's output or, where there is a dialogue, what the interactor then tells the checker.
    pub(super) fn answer(&self, input: &Bytes, cancel: &Cancel) -> Checked<Made<Option<Bytes>>> {
        let Evaluator { interactor, checker, settings, .. } = &self.evaluator;
        let output = match &self.reference {
            Some(reference) if interactor.is_none() && settings.passes.unwrap_or(1) == 1 => {
                let arguments = &self.case_options().solution_arguments;
                let made =
                    self.run_helper("reference", reference, arguments, Some(input), cancel)?;
                return Ok(Made { output: Some(made.output), cpu: made.cpu });
            }
            Some(reference) if interactor.is_some() && checker.is_some() => {
                let summary =
                    self.patient.summarise(reference, &self.case(input, &None), cancel)?;
                let summary = summary.map_err(|judgement| {
                    let cause = judgement.message.unwrap_or_default();
                    Trouble::of_helper(
                        format!("the reference itself gets {}: {cause}", judgement.verdict),
                        false,
                    )
                })?;
                Some(self.contents(&summary)?)
            }
            _ => None,
        };
        Ok(Made { output, cpu: Duration::ZERO })
    }

    fn contents(&self, output: &Blob) -> Result<Bytes> {
        self.read(&Data::Bytes(output.to_vec()?.into()))
    }

    fn case_options(&self) -> &CaseOptions {
        self.case_options.as_deref().unwrap_or(self.session.settings.usual_options())
    }

    pub fn case(&self, input: &Bytes, answer: &Option<Bytes>) -> Case {
        let case = Case::new("stress", Data::Bytes(input.clone()), answer.clone().map(Data::Bytes));
        Case { case_options: self.case_options.clone(), ..case }
    }

    fn run_helper(
        &self,
        role: &str,
        program: &Runnable,
        arguments: &[String],
        input: Option<&Bytes>,
        cancel: &Cancel,
    ) -> Checked<Made<Bytes>> {
        let rules = &self.patient.settings;
        let limits = rules.limits();
        let mut run = BatchRun::new(program, arguments, limits);
        // A reference keeps to the problem's named files; a generator prints.
        if let Some(input) = input {
            let files = files_in_folders(self.case_options().files.as_slice())?;
            run = run.with_files(&files).as_solution(input.clone().into(), rules);
        }
        let (completed, output) = run.run(self.session.host, cancel)?;
        let judgement = fault(&completed, program);
        let Some(file) = output.filter(|_| judgement.is_none()) else {
            let may_be_size = judgement
                .as_ref()
                .is_some_and(|judgement| judgement.verdict != Verdict::RuntimeError);
            let cause = judgement
                .and_then(|judgement| judgement.message)
                .unwrap_or("it wrote no output file".into());
            let stderr = diff::ends(&completed.stderr, 2, 6).lines;
            let stderr =
                stderr.iter().map(|line| format!("\n{}", String::from_utf8_lossy(&line.bytes)));
            let message = format!("the {role} failed: {cause}{}", stderr.collect::<String>());
            return Err(Trouble::of_helper(message, may_be_size));
        };
        Ok(Made { output: self.contents(&file)?, cpu: completed.cpu })
    }

    /// Runs the solution under `evaluator`. `None` if it passes.
    pub(super) fn challenge(
        &self,
        evaluator: &Evaluator,
        input: &Bytes,
        answer: Option<Bytes>,
        cancel: &Cancel,
    ) -> Checked<Option<Failure>> {
        let outcome = evaluator.judge(&self.solution, &self.case(input, &answer), cancel)?;
        let (mut result, ending) = (outcome.result, outcome.completed.exit);
        if is_partial(&result) {
            result.verdict = Verdict::Partial;
        }
        let words = result.message.as_deref().unwrap_or_default();
        match result.verdict {
            Verdict::JudgeError => Err(Trouble::of_helper(words, false)),
            Verdict::Unchecked if self.checks_output() => Err(Trouble::of_helper(
                format!("{words}\nthe checker may need an answer; name a --reference"),
                false,
            )),
            verdict if verdict.is_failure() => {
                Ok(Some(Failure { input: input.clone(), answer, result, ending }))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn validate(&self, input: &Bytes, cancel: &Cancel) -> Checked<()> {
        let objection = verify::objection(self.session, &Data::Bytes(input.clone()), cancel)?;
        let refusal =
            |words| Trouble::of_helper(format!("the validator refuses the input: {words}"), true);
        objection.map(refusal).map_or(Ok(()), Err)
    }

    /// Judges the reference as if it were the solution, which shows up one that is wrong or erratic.
    /// `None` if the reference gets the same part of the points.
    pub(super) fn confirm(
        &self,
        failure: Option<Failure>,
        cancel: &Cancel,
    ) -> Checked<Option<Failure>> {
        let (Some(reference), Some(found)) = (&self.reference, &failure) else {
            return Ok(failure);
        };
        let result =
            self.patient.judge(reference, &self.case(&found.input, &found.answer), cancel)?.result;
        if !result.verdict.is_failure() || result.verdict == Verdict::Partial {
            let is_as_good = found.result.verdict == Verdict::Partial
                && is_partial(&result)
                && result.checker_score == found.result.checker_score;
            return Ok(failure.filter(|_| !is_as_good));
        }
        let has_jury = self.evaluator.checker.is_some() || self.evaluator.interactor.is_some();
        let what = match has_jury {
            true => format!("the reference itself gets {}", result.verdict),
            false => "the reference does not repeat its own answer".into(),
        };
        let message = format!("{what}: {}", result.message.unwrap_or_default());
        Err(Trouble::of_helper(message, result.verdict == Verdict::TimeLimit))
    }

    /// Tries one input with every check: `None` if the solution passes.
    pub fn examine(&self, input: &Bytes, cancel: &Cancel) -> Checked<Option<Failure>> {
        self.examine_under(&self.evaluator, input, cancel)
    }

    /// The same for one of the problem's cases, which the reference must first get right.
    pub fn examine_case(&mut self, case: &Case, cancel: &Cancel) -> Checked<Option<Failure>> {
        self.case_options = case.case_options.clone();
        if let Some(reference) = &self.reference {
            let result = self.patient.judge(reference, case, cancel)?.result;
            if result.verdict.is_failure() && result.verdict != Verdict::Partial {
                let cause = result.message.unwrap_or_default();
                return Err(Trouble::of_helper(
                    format!("the reference gets {} on it: {cause}", result.verdict),
                    false,
                ));
            }
        }
        self.examine(&self.read(&case.input)?, cancel)
    }

    pub(super) fn examine_under(
        &self,
        evaluator: &Evaluator,
        input: &Bytes,
        cancel: &Cancel,
    ) -> Checked<Option<Failure>> {
        self.validate(input, cancel)?;
        let answer = self.answer(input, cancel)?.output;
        self.confirm(self.challenge(evaluator, input, answer, cancel)?, cancel)
    }

    /// An error if it is the toolchain, and not the solution, that crashes.
    pub(super) fn prove_toolchain(&self, failure: &Failure) -> Result<()> {
        match (&self.solution.language, failure.result.verdict) {
            (Some(language), Verdict::RuntimeError) => {
                self.session.builder.check_toolchain(language, self.cast.debug)
            }
            _ => Ok(()),
        }
    }

    /// A case's input, as the solution would read it.
    pub fn read(&self, data: &Data) -> Result<Bytes> {
        let (case_file, mut bytes) = (
            CaseFile::open(data, self.session.settings.cleans_under(self.case_options()))?,
            Vec::new(),
        );
        case_file.reader().read_to_end(&mut bytes).doing("read an input")?;
        Ok(bytes.into())
    }
}
