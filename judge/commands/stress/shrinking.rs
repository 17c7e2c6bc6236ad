//! What `judge stress` and `judge test --shrink` do with a failure: shrink, explain and save it.

use super::program_at;
use crate::app::App;
use crate::options::flag;
use clap::Args;
use judge::internal::engine::{Session, Trust};
use judge::internal::error::Result;
use judge::internal::host::Host;
use judge::internal::model::Case;
use judge::internal::report::Line;
use judge::internal::stress::report::{self as text, Record};
use judge::internal::stress::{self, Cast, Ending, Failure, Reduction, Rig, Saved, Schedule};
use judge::{ErrorKind, Problem, Program, Run, Verdict};
use std::path::{Path, PathBuf};
use std::time::Duration;

const USUAL_BUDGET: Duration = Duration::from_secs(20);
const LONGEST_SECONDS: f64 = 1e7;

#[derive(Args)]
#[command(next_help_heading = "Reference and shrinking")]
pub struct Shrinking {
    /// A solution that is taken to be right [default: the problem's own, or brute.*]
    #[arg(short, long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Reads an input, and exits with 0 or 42 if it is valid [default: the problem's]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Stop shrinking after this long [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    shrink_budget: Option<Duration>,
}

pub fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or(format!("expected from 0 to {LONGEST_SECONDS} seconds"))
}

/// Where a failing input came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin<'a> {
    Generated,
    File(&'a Path),
    /// One of the problem's that has no file of its own.
    Case,
}

pub struct Settled {
    pub lines: Vec<Line>,
    pub record: Record,
    pub saved: Option<Saved>,
}

impl Shrinking {
    pub fn is_given(&self) -> bool {
        self.reference.is_some() || self.validator.is_some() || self.shrink_budget.is_some()
    }

    pub fn flags(&self) -> Vec<String> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        [flag("--reference", path(&self.reference)), flag("--validator", path(&self.validator))]
            .concat()
    }

    pub fn adjust(&self, host: &Host, problem: &mut Problem) {
        if let Some(base) = problem.base.as_ref().filter(|_| problem.validators.is_empty()) {
            problem.validators = base.validators.clone();
        }
        if let Some(path) = &self.validator {
            problem.validators = vec![program_at(host, path)];
        }
    }

    pub fn cast(&self, host: &Host, problem: &Problem, solution: Program, debug: bool) -> Cast {
        let mut cast = Cast::find(host, problem, solution, debug);
        cast.reference =
            self.reference.as_ref().map(|path| program_at(host, path)).or(cast.reference);
        cast
    }

    /// After Ctrl-C, the best input so far is still saved and shown.
    pub fn settle(
        &self,
        app: &App,
        rig: &Rig,
        schedule: &Schedule,
        failure: Failure,
        origin: Origin,
        shrinks: bool,
    ) -> Result<Settled> {
        let (console, solution) = (&app.console, &rig.cast.solution);
        console.begin_progress(0);
        let mut progress = |reduction: &Reduction| {
            let size = text::size_of(&reduction.best.input);
            console.set_step(&format!("shrinking: {size} · Ctrl-C keeps the best so far"));
        };
        let (budget, is_generated) =
            (self.shrink_budget.unwrap_or(USUAL_BUDGET), origin == Origin::Generated);
        let mut reduction = match shrinks {
            true => stress::reduce(rig, failure, schedule, !is_generated, budget, &mut progress)?,
            false => Reduction::none(failure, Ending::Skipped),
        };
        let saved = match origin {
            Origin::File(_) if !reduction.is_smaller() => None,
            _ => {
                stress::save(rig.session, solution, &reduction, !matches!(origin, Origin::File(_)))
                    .inspect_err(|error| console.warn(&format!("the input is not saved: {error}")))
                    .ok()
            }
        };
        let (case, announce) = (rig.case(&reduction.best.input, &reduction.best.answer), || {
            console.set_step("explaining the crash")
        });
        match stress::explain(rig.session, solution, &case, &mut reduction.best.result, &announce) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            explained => explained?,
        }
        console.end_progress();
        let mut record = Record::of(&reduction, saved.as_ref(), rig.is_validated());
        if let Origin::File(path) = origin {
            record.was_read_from(path);
        }
        let lines = text::reduction(&reduction, saved.as_ref(), rig.is_validated(), console.view);
        Ok(Settled { lines, record, saved })
    }
}

/// Shrinks the smallest case that got the run's verdict. What stands in the way is only a warning.
pub fn shrink_failing_case(
    app: &App,
    session: &Session,
    shrinking: &Shrinking,
    cast: &Cast,
    run: &Run,
    is_open: &dyn Fn(&str) -> bool,
) -> Result<Option<Settled>> {
    let has_failed = |case: &&Case| {
        run.cases.iter().any(|result| result.name == case.name && result.verdict == run.verdict)
    };
    let bytes = |case: &&Case| {
        case.input.path().and_then(|path| path.metadata().ok()).map_or(u64::MAX, |file| file.len())
    };
    let failing = session.problem.cases.iter().filter(has_failed);
    let case = failing.min_by_key(|case| (!is_open(&case.name), bytes(case)));
    let Some(case) =
        case.filter(|_| run.verdict.is_failure() && run.verdict != Verdict::JudgeError)
    else {
        return Ok(None);
    };
    let give_up = |cause: &str| {
        app.console.warn(&format!("{} is not shrunk: {cause}", case.name));
        Ok(None)
    };
    if !is_open(&case.name) {
        return give_up("it is hidden until the contest ends");
    }
    app.console.begin_progress(0);
    app.console.set_step(&format!("preparing to shrink {}", case.name));
    let mut rig = match Rig::build(session, cast) {
        Ok(rig) => rig,
        Err(trouble) => return give_up(&trouble.into_fault()?.message),
    };
    if !rig.checks_output() && matches!(run.verdict, Verdict::WrongAnswer | Verdict::Partial) {
        return give_up(
            "there is no reference to tell the right answers; name one with --reference",
        );
    }
    let ready = session.produce(case, Trust::Hashes, &app.cancel)?;
    let failure = match rig.examine_case(&ready.case, &app.cancel) {
        Ok(Some(failure)) => failure,
        Ok(None) => return give_up("the solution did not fail on it again"),
        Err(trouble) => return give_up(&trouble.into_fault()?.message),
    };
    let largest_size = Schedule::usual_largest_size(session.problem);
    let schedule = Schedule { first_seed: 1, largest_size, runs: None, budget: None };
    let origin = case.input.path().map_or(Origin::Case, Origin::File);
    shrinking.settle(app, &rig, &schedule, failure, origin, true).map(Some)
}
