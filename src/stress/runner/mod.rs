//! The built programs of a stress test. `trial` has what they do with one input.

mod trial;

pub(super) use trial::Trial;

use super::error::{StressError, StressResult};
use super::forked::Forks;
use super::helper::{
    Generator, Helper, HelperOutput, Start, filled_in, helper_settings, read_case,
};
use super::{Description, StressPrograms};
use crate::build::{CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::engine::Session;
use crate::error::{Context, Result};
use crate::evaluate::Evaluator;
use crate::exec::Exit;
use crate::model::{Case, CaseOptions, CaseResult, Data, Program, Verdict};
use crate::os;
use crate::spec::Spec;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub type Bytes = Arc<[u8]>;

/// An input on which the solution fails.
#[derive(Debug, Clone)]
pub struct FailingInput {
    pub input: Bytes,
    pub answer: Option<Bytes>,
    pub result: CaseResult,
    /// Otherwise it was too large for the reference, and has no answer.
    pub uses_reference: bool,
    has_forked_answer: bool,
    exit: Exit,
}

impl FailingInput {
    /// The same verdict and, for a crash, the same signal or status.
    pub(super) fn fails_like(&self, other: &Self) -> bool {
        self.result.verdict == other.result.verdict
            && (self.result.verdict != Verdict::RuntimeError || self.exit == other.exit)
    }
}

pub struct StressRunner<'a> {
    pub session: &'a Session<'a>,
    pub programs: &'a StressPrograms,
    evaluator: Evaluator<'a>,
    /// The same rules with no checker, which would need an answer.
    unchecking_evaluator: Evaluator<'a>,
    /// The same rules, with the higher limits of the generator and the reference.
    helper_evaluator: Evaluator<'a>,
    solution: Runnable,
    solution_forks: Option<Forks<'a>>,
    generator: Option<Generator<'a>>,
    reference: Option<Helper<'a>>,
    pub(super) description: Option<Arc<Spec>>,
    /// Of the longest input on which the reference has agreed with the solution.
    agreed_bytes: AtomicUsize,
    /// Those of the package's case that is being shrunk.
    case_options: Option<Arc<CaseOptions>>,
}

impl<'a> StressRunner<'a> {
    pub fn build(session: &'a Session<'a>, programs: &'a StressPrograms) -> StressResult<Self> {
        // Missing files and mistakes in a description are reported before anything is compiled.
        let named = programs.generator.iter().chain(&programs.reference);
        let named = named.chain([&programs.solution]).chain(&session.problem.validators);
        for path in named.filter_map(Program::path) {
            path.metadata().at(path)?;
        }
        let description = programs
            .description
            .as_ref()
            .map(|description| description.load(session))
            .transpose()?;

        if let (Some(description), None) = (&description, &programs.generator) {
            // One that cannot be satisfied is as much a mistake as one that cannot be parsed.
            description.generate(1, 1)?;
        }

        let generator = || match &programs.generator {
            Some(program) => Generator::build(session, program, &programs.arguments).map(Some),
            None => Ok(description.clone().map(Generator::Description)),
        };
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
        Ok(Self {
            session,
            programs,
            unchecking_evaluator: Evaluator {
                checker: None,
                more_checkers: Vec::new(),
                ..evaluator.clone()
            },
            helper_evaluator: Evaluator {
                settings: helper_settings(&evaluator.settings),
                ..evaluator.clone()
            },
            evaluator,
            solution_forks: Forks::of_script(session, &solution, session.settings.limits()),
            solution,
            generator,
            reference,
            description,
            agreed_bytes: AtomicUsize::new(0),
            case_options: None,
        })
    }

    /// Whether a validator or the user's own description would refuse an invalid input.
    pub fn is_validated(&self) -> bool {
        !self.session.problem.validators.is_empty()
            || (self.description.is_some() && self.programs.guess().is_none())
    }

    pub(super) fn evaluator(&self, uses_reference: bool) -> &Evaluator<'a> {
        if uses_reference { &self.evaluator } else { &self.unchecking_evaluator }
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
        read_case(data, self.session.settings.cleans_under(self.case_options()))
    }

    /// What the user would type to make this input. `label` names a program.
    pub fn generator_command(
        &self,
        seed: u64,
        size: u64,
        label: impl Fn(&Program) -> String,
    ) -> Vec<String> {
        let StressPrograms { generator, arguments, description, .. } = self.programs;
        let source = match (generator, description) {
            (Some(program), _) if !program.is_description() => {
                return [vec![label(program)], filled_in(arguments, seed, size)].concat();
            }
            (Some(program), _) | (None, Some(Description::File(program))) => Some(label(program)),
            (None, Some(Description::Given { argument, .. })) => Some(argument.clone()),
            (None, Some(Description::Guess(_)) | None) => None,
        };
        let mut argv = vec!["judge".into(), "generate".into()];
        argv.extend(source.into_iter().flat_map(|source| ["--spec".into(), source]));
        argv.extend(["--seed".into(), seed.to_string(), "--size".into(), size.to_string()]);
        argv
    }

    pub fn generator(&self) -> StressResult<&Generator<'a>> {
        self.generator.as_ref().ok_or_else(|| StressError::of_helper("there is no generator"))
    }

    pub(super) fn generate(
        &self,
        seed: u64,
        size: u64,
        start: Start,
        cancel: &Cancel,
    ) -> StressResult<HelperOutput<Bytes>> {
        self.generator()?.generate(seed, size, start, cancel)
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

fn build_reference<'a>(
    session: &'a Session<'a>,
    program: Option<&Program>,
) -> StressResult<Option<Helper<'a>>> {
    let Some(program) = program else { return Ok(None) };
    if let Some(embedded) = session.builder.embedded(program) {
        return Ok(Some(Helper::reference(session, embedded)?));
    }
    match session.builder.build(program, false, &|| {})? {
        Ok(reference) => Ok(Some(Helper::reference(session, reference)?)),
        Err(CompileFailure(text)) => {
            Err(StressError::of_helper(format!("the reference does not compile:\n{text}")))
        }
    }
}
