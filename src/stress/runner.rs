//! The built programs of a stress test, and what each does with one input.

use super::StressPrograms;
use super::error::{StressError, StressResult};
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::diff;
use crate::engine::Session;
use crate::error::{Context, ErrorKind, Result};
use crate::evaluate::{BatchRun, CaseFile, Evaluator, fault, files_in_folders};
use crate::exec::{Blob, Exit};
use crate::model::{
    Case, CaseOptions, CaseResult, CheckerScore, Data, GeneratorCall, Program, Verdict,
};
use crate::os;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

/// A reference is often a brute force, so it gets twice the time limit, and at least this.
const MIN_HELPER_SECONDS: f64 = 5.0;
const MIN_HELPER_MEMORY_MIB: u64 = 2048;
const MIN_HELPER_OUTPUT_MIB: u64 = 64;

pub type Bytes = Arc<[u8]>;

/// An input on which the solution fails.
#[derive(Debug, Clone)]
pub struct FailingInput {
    pub input: Bytes,
    pub answer: Option<Bytes>,
    pub result: CaseResult,
    exit: Exit,
}

impl FailingInput {
    /// The same verdict and, for a crash, the same signal or status.
    pub(super) fn fails_like(&self, other: &Self) -> bool {
        self.result.verdict == other.result.verdict
            && (self.result.verdict != Verdict::RuntimeError || self.exit == other.exit)
    }
}

/// What a helper printed, and the CPU time that it took.
pub(super) struct HelperOutput<T> {
    pub output: T,
    pub cpu: Duration,
}

pub struct StressRunner<'a> {
    pub session: &'a Session<'a>,
    pub programs: &'a StressPrograms,
    pub(super) evaluator: Evaluator<'a>,
    /// The same rules, with the higher limits of the generator and the reference.
    helper_evaluator: Evaluator<'a>,
    solution: Runnable,
    generator: Option<Arc<Runnable>>,
    reference: Option<Runnable>,
    /// Those of the package's case that is being shrunk.
    case_options: Option<Arc<CaseOptions>>,
}

impl<'a> StressRunner<'a> {
    pub fn build(session: &'a Session<'a>, programs: &'a StressPrograms) -> StressResult<Self> {
        // Missing files are reported before anything is compiled.
        let named = programs.generator.iter().chain(&programs.reference);
        let named = named.chain([&programs.solution]).chain(&session.problem.validators);
        for path in named.filter_map(Program::path) {
            path.metadata().at(path)?;
        }

        let generator = || build_generator(session, programs.generator.as_ref());
        let reference = || build_reference(session, programs.reference.as_ref());
        let (solution, reference, generator) = std::thread::scope(|scope| {
            let generator = start_in_parallel(scope, &generator);
            let reference = start_in_parallel(scope, &reference);
            let solution = session.builder.build(&programs.solution, programs.debug, &|| {});
            (solution, reference(), generator())
        });
        let solution =
            solution?.map_err(|CompileFailure(text)| StressError::compile_error(text))?;
        let reference = reference?;
        let generator = generator?;
        let evaluator =
            session.evaluator()?.map_err(|CompileFailure(text)| StressError::of_helper(text))?;

        let limits = session.settings.limits();
        let mut helper_evaluator = evaluator.clone();
        let settings = &mut helper_evaluator.settings;
        settings.time_limit = Some(MIN_HELPER_SECONDS.max(2.0 * limits.cpu.as_secs_f64()));
        settings.memory_limit = Some(MIN_HELPER_MEMORY_MIB.max(limits.memory >> 20));
        settings.output_limit = Some(MIN_HELPER_OUTPUT_MIB.max(limits.output >> 20));
        Ok(Self {
            session,
            programs,
            evaluator,
            helper_evaluator,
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
        self.reference.is_some() || self.has_jury_program()
    }

    fn has_jury_program(&self) -> bool {
        self.evaluator.checker.is_some() || self.evaluator.interactor.is_some()
    }

    fn case_options(&self) -> &CaseOptions {
        self.case_options.as_deref().unwrap_or(self.session.settings.usual_options())
    }

    pub fn case(&self, input: &Bytes, answer: &Option<Bytes>) -> Case {
        let case = Case::new("stress", Data::Bytes(input.clone()), answer.clone().map(Data::Bytes));
        Case { case_options: self.case_options.clone(), ..case }
    }

    /// A case's input, as the solution would read it.
    pub fn read(&self, data: &Data) -> Result<Bytes> {
        let file = CaseFile::open(data, self.session.settings.cleans_under(self.case_options()))?;
        let mut bytes = Vec::new();
        file.reader().read_to_end(&mut bytes).doing("read an input")?;
        Ok(bytes.into())
    }

    /// A helper's output, as it would be read once saved as a case.
    fn read_output(&self, output: &Blob) -> Result<Bytes> {
        self.read(&Data::Bytes(output.to_vec()?.into()))
    }

    pub fn generator_arguments(&self, seed: u64, size: u64) -> Vec<String> {
        let fill = |argument: &String| {
            let argument = argument.replace(GeneratorCall::SEED, &seed.to_string());
            argument.replace(GeneratorCall::SIZE, &size.to_string())
        };
        self.programs.arguments.iter().map(fill).collect()
    }

    pub(super) fn generate(
        &self,
        seed: u64,
        size: u64,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Bytes>> {
        let Some(generator) = &self.generator else {
            return Err(StressError::of_helper("there is no generator"));
        };
        let limits = self.helper_evaluator.settings.limits();
        let run = BatchRun::new(generator, &self.generator_arguments(seed, size), limits);
        self.run_helper("generator", generator, &run, cancel)
    }

    /// The reference's output or, where there is a dialogue, what the interactor then tells the checker.
    pub(super) fn answer(
        &self,
        input: &Bytes,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Option<Bytes>>> {
        let Evaluator { interactor, checker, settings, .. } = &self.helper_evaluator;
        let mut answer = HelperOutput { output: None, cpu: Duration::ZERO };
        let Some(reference) = &self.reference else { return Ok(answer) };
        if interactor.is_none() && settings.passes.unwrap_or(1) == 1 {
            let options = self.case_options();
            let run = BatchRun::new(reference, &options.solution_arguments, settings.limits())
                .with_files(&files_in_folders(options.files.as_slice())?)
                .as_solution(input.clone().into(), settings);
            let printed = self.run_helper("reference", reference, &run, cancel)?;
            answer = HelperOutput { output: Some(printed.output), cpu: printed.cpu };
        } else if interactor.is_some() && checker.is_some() {
            match self.helper_evaluator.summarise(reference, &self.case(input, &None), cancel)? {
                Ok(summary) => answer.output = Some(self.read_output(&summary)?),
                Err(judgement) => {
                    reference.require_intact()?;
                    let cause = judgement.message.unwrap_or_default();
                    let message =
                        format!("the reference itself gets {}: {cause}", judgement.verdict);
                    return Err(StressError::of_helper(message));
                }
            }
        }
        Ok(answer)
    }

    fn run_helper(
        &self,
        role: &str,
        program: &Runnable,
        run: &BatchRun,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Bytes>> {
        let (completed, output) = run.run(self.session.host, cancel)?;
        let (cause, passed_a_limit) = match (fault(&completed, program), output) {
            (None, Some(output)) => {
                return Ok(HelperOutput { output: self.read_output(&output)?, cpu: completed.cpu });
            }
            (None, None) => ("it wrote no output file".into(), false),
            (Some(judgement), _) => {
                (judgement.message.unwrap_or_default(), judgement.verdict != Verdict::RuntimeError)
            }
        };
        program.require_intact()?;
        let mut message = format!("the {role} failed: {cause}");
        for line in diff::ends(&completed.stderr, 2, 6).lines {
            message.push('\n');
            message += &String::from_utf8_lossy(&line.bytes);
        }
        Err(StressError::of_helper_at_size(message, passed_a_limit))
    }

    /// `None` if the solution passes.
    pub(super) fn judge_solution(
        &self,
        evaluator: &Evaluator,
        input: &Bytes,
        answer: Option<Bytes>,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        let evaluation = evaluator.judge(&self.solution, &self.case(input, &answer), cancel)?;
        let mut result = evaluation.result;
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
        let exit = evaluation.completed.exit;
        Ok(Some(FailingInput { input: input.clone(), answer, result, exit }))
    }

    pub(super) fn validate(&self, input: &Bytes, cancel: &Cancel) -> StressResult<()> {
        let input = Data::Bytes(input.clone());
        let options = self.session.settings.usual_options();
        match self.session.validate_input(&input, options, &[], cancel)? {
            None => Ok(()),
            Some(refusal) => {
                let message = format!("the validator refuses the input: {refusal}");
                Err(StressError::of_helper_at_size(message, true))
            }
        }
    }

    /// Judges the reference as if it were the solution, which exposes one that is wrong or erratic.
    /// `None` if the reference gets the same part of the points.
    pub(super) fn confirm(
        &self,
        failure: FailingInput,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        let Some(reference) = &self.reference else { return Ok(Some(failure)) };
        let case = self.case(&failure.input, &failure.answer);
        let result = self.helper_evaluator.judge(reference, &case, cancel)?.result;
        if fails_outright(&result) {
            let what_happened = if self.has_jury_program() {
                format!("the reference itself gets {}", result.verdict)
            } else {
                "the reference does not repeat its own answer".into()
            };
            let message = format!("{what_happened}: {}", result.message.unwrap_or_default());
            let is_too_slow = result.verdict == Verdict::TimeLimit;
            return Err(StressError::of_helper_at_size(message, is_too_slow));
        }
        let is_as_good = failure.result.verdict == Verdict::Partial
            && is_partial(&result)
            && result.checker_score == failure.result.checker_score;
        Ok(if is_as_good { None } else { Some(failure) })
    }

    /// Tries one input with every check: `None` if the solution passes.
    pub fn try_input(&self, input: &Bytes, cancel: &Cancel) -> StressResult<Option<FailingInput>> {
        let failure = self.try_input_under(&self.evaluator, input, cancel)?;
        if let Some(failure) = &failure {
            self.check_toolchain(failure)?;
        }
        Ok(failure)
    }

    /// The same for one of the problem's cases, which the reference must first get right.
    pub fn try_case(&mut self, case: &Case, cancel: &Cancel) -> StressResult<Option<FailingInput>> {
        self.case_options = case.case_options.clone();
        if let Some(reference) = &self.reference {
            let result = self.helper_evaluator.judge(reference, case, cancel)?.result;
            if fails_outright(&result) {
                let cause = result.message.unwrap_or_default();
                let message = format!("the reference gets {} on it: {cause}", result.verdict);
                return Err(StressError::of_helper(message));
            }
        }
        self.try_input(&self.read(&case.input)?, cancel)
    }

    pub(super) fn try_input_under(
        &self,
        evaluator: &Evaluator,
        input: &Bytes,
        cancel: &Cancel,
    ) -> StressResult<Option<FailingInput>> {
        self.validate(input, cancel)?;
        let answer = self.answer(input, cancel)?.output;
        match self.judge_solution(evaluator, input, answer, cancel)? {
            Some(failure) => self.confirm(failure, cancel),
            None => Ok(None),
        }
    }

    /// An error if it is the toolchain, and not the solution, that crashes.
    pub(super) fn check_toolchain(&self, failure: &FailingInput) -> Result<()> {
        match (&self.solution.language, failure.result.verdict) {
            (Some(language), Verdict::RuntimeError) => {
                self.session.builder.check_toolchain(language, self.programs.debug)
            }
            _ => Ok(()),
        }
    }
}

/// Starts `work` on a thread, and returns a function that waits for its result. If the system has
/// no thread to spare, that function does the work itself.
fn start_in_parallel<'scope, T: Send + 'scope>(
    scope: &'scope std::thread::Scope<'scope, '_>,
    work: &'scope (impl Fn() -> T + Sync),
) -> impl FnOnce() -> T {
    let thread = os::spawn_scoped(scope, work);
    move || match thread {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    }
}

fn build_generator(
    session: &Session,
    program: Option<&Program>,
) -> StressResult<Option<Arc<Runnable>>> {
    let Some(program) = program else { return Ok(None) };
    match session.helper(program) {
        Ok(generator) => Ok(Some(generator)),
        Err(error) if error.kind() == ErrorKind::Other => {
            Err(StressError::of_helper(error.to_string()))
        }
        Err(error) => Err(error.into()),
    }
}

fn build_reference(session: &Session, program: Option<&Program>) -> StressResult<Option<Runnable>> {
    let Some(program) = program else { return Ok(None) };
    if let Some(embedded) = session.builder.embedded(program) {
        return Ok(Some(embedded));
    }
    match session.builder.build(program, false, &|| {})? {
        Ok(reference) => Ok(Some(reference)),
        Err(CompileFailure(text)) => {
            Err(StressError::of_helper(format!("the reference does not compile:\n{text}")))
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
