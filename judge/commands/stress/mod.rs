//! `judge stress`.

mod generate;
mod setup;
mod shrinking;

pub use shrinking::seconds;

pub use shrinking::{Shrinking, shrink_failing_case};

use crate::app::{App, Status};
use crate::options::{Rules, TextOrJson, flag};
use clap::Args;
use judge::Problem;
use judge::internal::error::Result;
use judge::internal::model::Data;
use judge::internal::report::stress::{self as text, FailureJson, StressJson};
use judge::internal::report::{self, Line, failure};
use judge::internal::stress::{
    self, Counterexample, FailingInput, Saved, Schedule, Search, SearchOutcome, SetupFault,
    StressRunner,
};
use judge::internal::text::{count, pasteable_line};
use shrinking::Origin;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Search generated inputs for one that fails, then shrink and save it
    Stress(Box<Arguments>),
    /// Print one input from a description or a generator, or draft a description from the samples
    Generate(generate::Arguments),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        let mut arguments = match self {
            Self::Stress(arguments) => arguments,
            Self::Generate(arguments) => return arguments.run(app),
        };
        let host = app.host_with(|config| config.explain &= !arguments.no_explain)?;
        arguments.solution = arguments.subject().resolved(app, host)?.solution;
        arguments.run(app)
    }
}

#[derive(Args)]
pub struct Arguments {
    /// A source file, or a letter in your contest [default: this folder's solution]
    solution: Option<PathBuf>,
    /// A problem, a folder of cases or a bundled problem's name [default: found beside the solution]
    #[arg(short, long, visible_short_alias = 'd')]
    problem: Option<PathBuf>,
    /// Run this in place of building a source; it is split into arguments, with no shell
    #[arg(short, long, conflicts_with_all = ["solution", "lang", "debug"])]
    command: Option<String>,
    /// The solution's language, where the file extension does not tell it
    #[arg(long)]
    lang: Option<String>,
    /// Build the solution with sanitizers and assertions
    #[arg(long)]
    debug: bool,
    /// Prints an input when called with SEED SIZE [default: the problem's, gen.*, or the description]
    #[arg(short, long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Look only for crashes, time-outs and what a checker refuses
    #[arg(long, conflicts_with = "reference")]
    no_reference: bool,
    /// Try and shrink this input in place of searching
    #[arg(long, value_name = "FILE", conflicts_with_all = ["runs", "budget"])]
    input: Option<PathBuf>,
    /// The first input's seed; each later one has the next
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Stop after this many inputs
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop after this long [default: 10, or none with --runs]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    /// The largest size, which is also tried early [default: the description's or the problem's, or 500]
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u64).range(1..))]
    max_size: Option<u64>,
    /// Make every input of this size
    #[arg(long, conflicts_with_all = ["max_size", "input"], value_parser = clap::value_parser!(u64).range(1..))]
    size: Option<u64>,
    /// Keep the failing input as it was generated
    #[arg(long, conflicts_with = "shrink_budget")]
    no_shrink: bool,
    /// Do not run a crash again in the debug build to find its line
    #[arg(long)]
    no_explain: bool,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// More arguments for the generator
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<String>,
    #[command(flatten)]
    shrinking: Shrinking,
    #[command(flatten)]
    rules: Rules,
}

impl Arguments {
    fn show(&self, app: &App, lines: impl IntoIterator<Item = Line>) {
        if self.format == TextOrJson::Text {
            app.console.print(std::iter::once(Line::default()).chain(lines));
        }
    }

    fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let problem = self.problem(app, host)?;
        let session = app.session(host, &problem, &self.rules.settings(), &app.cancel)?;
        let programs = self.programs(&session)?;
        for warning in host.isolation_warning()?.iter().chain(&session.warnings) {
            app.console.warn(warning);
        }
        if self.format == TextOrJson::Text {
            app.console.print(text::heading(&session, &programs)?);
        }
        if let Some(draft) = programs.guess() {
            self.show(app, text::guess(draft));
            if self.format == TextOrJson::Json {
                app.console.remark(text::guess(draft));
            }
        }
        app.console.set_step("building");
        let outcome = match (StressRunner::build(&session, &programs), &self.input) {
            (Err(error), _) => {
                let failure = Some(self.show_fault(app, &error.into_fault()?, None));
                self.show_verdict(app, failure.as_ref());
                StressJson { tried: 0, failure, draft: None }
            }
            (Ok(runner), Some(path)) => {
                let failure = self.try_input(app, &runner, &self.schedule(&runner), path)?;
                self.show_verdict(app, failure.as_ref());
                StressJson { tried: 1, failure, draft: None }
            }
            (Ok(runner), None) => self.search(app, &runner, &self.schedule(&runner))?,
        };
        if self.format == TextOrJson::Json {
            app.console.write(&report::json::document(&outcome));
        }
        if app.cancel.is_cancelled() {
            return Ok(Status::Interrupted);
        }
        Ok(outcome.failure.map_or(Status::Passed, |failure| Status::of(failure.verdict())))
    }

    fn search(&self, app: &App, runner: &StressRunner, schedule: &Schedule) -> Result<StressJson> {
        if !runner.checks_output() && !self.no_reference {
            app.console.warn(
                "with no --reference or --checker, only crashes and exceeded limits can be found",
            );
        }
        app.console.begin_progress(schedule.runs.unwrap_or(0) as usize);
        let mut progress = |search: &Search| {
            app.console.advance();
            let passed = count(search.tried, "input");
            app.console.set_step(&format!("{passed} passed · sizes up to {}", search.largest_size));
        };
        let search = stress::search(runner, schedule, &mut progress)?;
        for warning in &search.warnings {
            app.console.warn(warning);
        }
        let mut failure = None;
        if let SearchOutcome::Found(found) = &search.outcome {
            self.show(app, [text::counterexample(runner, found, search.tried)]);
            failure = Some(self.show_counterexample(app, runner, schedule, found)?);
        }
        app.console.end_progress();
        let verdict = failure.as_ref().map(FailureJson::verdict);
        self.show(app, [text::summary(&search, verdict, runner.checks_output())]);
        let draft = runner.programs.guess().map(|draft| draft.text().into());
        Ok(StressJson { tried: search.tried, failure, draft })
    }

    fn show_counterexample(
        &self,
        app: &App,
        runner: &StressRunner,
        schedule: &Schedule,
        found: &Counterexample,
    ) -> Result<FailureJson> {
        let mut json = match found.failure.clone() {
            Ok(failure) => self.show_failure(app, runner, schedule, failure, Origin::Generated)?,
            Err(mut fault) => {
                if runner.programs.guess().is_some() {
                    fault.message += "\nthe description is a guess, so this input may be invalid";
                } else if found.size > Schedule::TINY && self.size.is_none() {
                    fault.message += &format!(
                        "\nif size {} is beyond the problem's limits, pass --max-size",
                        found.size
                    );
                }
                self.show_fault(app, &fault, found.input.as_deref())
            }
        };
        json.seed = Some(found.seed);
        json.size = Some(found.size);
        Ok(json)
    }

    fn try_input(
        &self,
        app: &App,
        runner: &StressRunner,
        schedule: &Schedule,
        path: &Path,
    ) -> Result<Option<FailureJson>> {
        let input = runner.read(&Data::File(path.into()))?;
        match runner.try_input(&input, &app.cancel) {
            Ok(None) => Ok(None),
            Ok(Some(failure)) => {
                self.show_failure(app, runner, schedule, failure, Origin::File(path)).map(Some)
            }
            Err(error) => Ok(Some(self.show_fault(app, &error.into_fault()?, Some(&input)))),
        }
    }

    fn show_verdict(&self, app: &App, failure: Option<&FailureJson>) {
        app.console.end_progress();
        self.show(app, [text::verdict_line(failure.map(FailureJson::verdict))]);
    }

    fn show_fault(&self, app: &App, fault: &SetupFault, input: Option<&[u8]>) -> FailureJson {
        self.show(app, text::fault(fault, input, app.console.view));
        FailureJson::of_fault(fault, input)
    }

    /// Shrinks and saves it first.
    fn show_failure(
        &self,
        app: &App,
        runner: &StressRunner,
        schedule: &Schedule,
        failure: FailingInput,
        origin: Origin,
    ) -> Result<FailureJson> {
        let shrinks = !self.no_shrink;
        let mut report =
            self.shrinking.shrink_and_save(app, runner, schedule, failure, origin, shrinks)?;
        if let Some(saved) = &report.saved {
            let argv = self.rerun_command(app, runner.session.problem, saved);
            report.lines.push(failure::labelled("re-run", &pasteable_line(&argv)));
        }
        self.show(app, report.lines);
        Ok(report.json)
    }

    fn rerun_command(&self, app: &App, problem: &Problem, saved: &Saved) -> Vec<OsString> {
        let mut argv = self.subject().argv(app, problem, &self.rules);
        if saved.is_case {
            let name = saved.input.file_stem().unwrap_or_default();
            argv.extend(["--case".into(), name.into()]);
        } else {
            argv[1] = "stress".into();
            let mut flags = self.shrinking.flags();
            flags.extend(flag("--input", Some(saved.input.display().to_string())));
            argv.extend(flags.into_iter().map(OsString::from));
        }
        argv
    }
}
