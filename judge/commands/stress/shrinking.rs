//! What `judge stress` and `judge test --shrink` do with a failure: shrink, explain and save it.

use super::setup::program_at;
use crate::app::App;
use crate::options::flag;
use clap::Args;
use judge::internal::engine::{Session, Trust, explain};
use judge::internal::error::Result;
use judge::internal::host::Host;
use judge::internal::model::Case;
use judge::internal::report::Line;
use judge::internal::report::stress::{self as text, FailureJson};
use judge::internal::stress::{
    self, Description, FailingInput, Reduction, Saved, Schedule, ShrinkOutcome, StressPrograms,
    StressRunner,
};
use judge::{ErrorKind, Problem, Program, Run, Verdict};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
const MAX_SECONDS: f64 = 1e7;

#[derive(Args)]
#[command(next_help_heading = "Reference and shrinking")]
pub struct Shrinking {
    /// A solution that is taken to be right [default: the problem's own, or brute.*]
    #[arg(short, long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Reads an input, and exits with 0 or 42 if it is valid [default: the problem's]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// A description of the input, which makes, validates and shrinks inputs [default: input.spec]
    #[arg(long, value_name = "FILE_OR_TEXT", allow_hyphen_values = true)]
    spec: Option<String>,
    /// Stop shrinking after this long [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_budget: Option<Duration>,
}

pub fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(format!("expected from 0 to {MAX_SECONDS} seconds"))
}

/// Where a failing input came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin<'a> {
    Generated,
    File(&'a Path),
    /// One of the problem's that has no file of its own.
    Case,
}

pub struct FailureReport {
    pub lines: Vec<Line>,
    pub json: FailureJson,
    pub saved: Option<Saved>,
}

impl Shrinking {
    pub fn is_given(&self) -> bool {
        self.reference.is_some()
            || self.validator.is_some()
            || self.spec.is_some()
            || self.shrink_budget.is_some()
    }

    pub fn flags(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        [
            flag("--reference", path(&self.reference)),
            flag("--validator", path(&self.validator)),
            flag("--spec", self.spec.clone()),
        ]
        .concat()
    }

    pub fn adjust(&self, host: &Host, problem: &mut Problem) {
        if problem.validators.is_empty()
            && let Some(base) = &problem.base
        {
            problem.validators = base.validators.clone();
        }
        if let Some(path) = &self.validator {
            problem.validators = vec![program_at(host, path)];
        }
    }

    pub fn programs(
        &self,
        host: &Host,
        problem: &Problem,
        solution: Program,
        debug: bool,
    ) -> Result<StressPrograms> {
        let mut programs = StressPrograms::find(host, problem, solution, debug);
        programs.reference =
            self.reference.as_ref().map(|path| program_at(host, path)).or(programs.reference);
        if let Some(argument) = &self.spec {
            programs.description = Some(Description::given(argument)?);
            programs.generator = None;
        } else if let Some(validator) =
            self.validator.as_ref().map(Program::source).filter(Program::is_description)
        {
            programs.description = Some(Description::File(validator));
        }
        Ok(programs)
    }

    /// After Ctrl-C, the best input so far is still saved and shown.
    pub fn shrink_and_save(
        &self,
        app: &App,
        runner: &StressRunner,
        schedule: &Schedule,
        failure: FailingInput,
        origin: Origin,
        shrinks: bool,
    ) -> Result<FailureReport> {
        let console = &app.console;
        let solution = &runner.programs.solution;
        console.begin_progress(0);
        let mut progress = |reduction: &Reduction| {
            let size = text::size_of(&reduction.best.input);
            console.set_step(&format!("shrinking: {size} · Ctrl-C keeps the best so far"));
        };
        let mut reduction = if shrinks {
            let budget = self.shrink_budget.unwrap_or(DEFAULT_BUDGET);
            let uses_cases = origin != Origin::Generated;
            stress::reduce(runner, failure, schedule, uses_cases, budget, &mut progress)?
        } else {
            Reduction::unshrunk(failure, ShrinkOutcome::Skipped)
        };
        if let Some(error) = &reduction.machine_error {
            console.warn(&format!("shrinking stopped early: {error}"));
        }

        let is_from_file = matches!(origin, Origin::File(_));
        let mut saved = None;
        if !is_from_file || reduction.is_smaller() {
            match stress::save(runner.session, solution, &reduction, !is_from_file) {
                Ok(paths) => saved = Some(paths),
                Err(error) => console.warn(&format!("the input is not saved: {error}")),
            }
        }

        let case = runner.case(&reduction.best.input, &reduction.best.answer);
        let announce = || console.set_step("explaining the crash");
        let explained =
            explain(runner.session, solution, &case, &mut reduction.best.result, &announce);
        if let Err(error) = explained
            && error.kind() != ErrorKind::Interrupted
        {
            return Err(error);
        }
        console.end_progress();

        let mut json = FailureJson::of(&reduction, saved.as_ref(), runner.is_validated());
        if let Origin::File(path) = origin {
            json.was_read_from(path);
        }
        let lines = text::reduction(&reduction, saved.as_ref(), runner, console.view);
        Ok(FailureReport { lines, json, saved })
    }
}

/// Shrinks the smallest case that got the run's verdict. What stands in the way is only a warning.
pub fn shrink_failing_case(
    app: &App,
    session: &Session,
    shrinking: &Shrinking,
    programs: &StressPrograms,
    run: &Run,
    is_public: &dyn Fn(&str) -> bool,
) -> Result<Option<FailureReport>> {
    if !run.verdict.is_failure() || run.verdict == Verdict::JudgeError {
        return Ok(None);
    }
    let has_failed = |case: &&Case| {
        run.cases.iter().any(|result| result.name == case.name && result.verdict == run.verdict)
    };
    let bytes = |case: &&Case| {
        case.input.path().and_then(|path| path.metadata().ok()).map_or(u64::MAX, |file| file.len())
    };
    let failing = session.problem.cases.iter().filter(has_failed);
    let Some(case) = failing.min_by_key(|case| (!is_public(&case.name), bytes(case))) else {
        return Ok(None);
    };
    let give_up = |cause: &str| {
        app.console.warn(&format!("{} is not shrunk: {cause}", case.name));
        Ok(None)
    };
    if !is_public(&case.name) {
        return give_up("it is hidden until the contest ends");
    }
    app.console.begin_progress(0);
    app.console.set_step(&format!("preparing to shrink {}", case.name));
    let mut runner = match StressRunner::build(session, programs) {
        Ok(runner) => runner,
        Err(error) => return give_up(&error.into_fault()?.message),
    };
    if !runner.checks_output() && matches!(run.verdict, Verdict::WrongAnswer | Verdict::Partial) {
        return give_up(
            "there is no reference to tell the right answers; name one with --reference",
        );
    }
    let ready = session.produce(case, Trust::Hashes, &app.cancel)?;
    let failure = match runner.try_case(&ready.case, &app.cancel) {
        Ok(Some(failure)) => failure,
        Ok(None) => return give_up("the solution did not fail on it again"),
        Err(error) => return give_up(&error.into_fault()?.message),
    };
    let schedule = Schedule::up_to(Schedule::usual_largest_size(session.problem));
    let origin = case.input.path().map_or(Origin::Case, Origin::File);
    shrinking.shrink_and_save(app, &runner, &schedule, failure, origin, true).map(Some)
}
