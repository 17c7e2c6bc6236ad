//! `judge stress`.

mod shrinking;

pub use shrinking::{Shrinking, shrink_failing_case};

use super::test::Subject;
use crate::app::{App, Status};
use crate::options::{Rules, TextOrJson};
use clap::Args;
use judge::internal::error::{Error, Result};
use judge::internal::formats::Loader;
use judge::internal::host::Host;
use judge::internal::model::Data;
use judge::internal::os::files::is_executable;
use judge::internal::report::{self, Line, Tone, failure};
use judge::internal::stress::report::{self as text, Document, Record};
use judge::internal::stress::{self, Cast, Failure, Fault, Rig, Schedule, Search, Stop};
use judge::internal::text::{count, shell_line};
use judge::{Problem, Program, Verdict};
use shrinking::{Origin, seconds};
use std::path::{Path, PathBuf};
use std::time::Duration;

const USUAL_BUDGET: Duration = Duration::from_secs(10);

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Search generated inputs for one that fails, then shrink and save it
    Stress(Arguments),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        let Self::Stress(arguments) = self;
        arguments.run(app)
    }
}

#[derive(Args)]
pub struct Arguments {
    /// A source file [default: the problem's own solution]
    solution: Option<PathBuf>,
    /// A problem, a folder of cases or a bundled problem's name [default: found beside the solution]
    #[arg(short, long, visible_short_alias = 'd')]
    problem: Option<PathBuf>,
    /// Run this in place of building a source; it is split into words, with no shell
    #[arg(short, long, conflicts_with_all = ["solution", "lang", "debug"])]
    command: Option<String>,
    /// The solution's language, where the file's ending does not tell it
    #[arg(long)]
    lang: Option<String>,
    /// Build the solution with sanitizers and assertions
    #[arg(long)]
    debug: bool,
    /// Prints an input when called with SEED SIZE [default: the problem's, or gen.*]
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
    /// The largest size to ask the generator for [default: 500, or the problem's largest if less]
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u64).range(1..))]
    max_size: Option<u64>,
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

/// A source, or else a program that is ready to run.
fn program_at(host: &Host, path: &Path) -> Program {
    match host.languages.of_path(path).is_none() && is_executable(path) {
        true => Program::Command(vec![Path::new(".").join(path).display().to_string()]),
        false => Program::source(path),
    }
}

/// What a search, or the trial of one input, came to.
struct Ending {
    record: Option<Record>,
    is_interrupted: bool,
}

impl Arguments {
    fn subject(&self) -> Subject {
        Subject {
            solution: self.solution.clone(),
            problem: self.problem.clone(),
            command: self.command.clone(),
            lang: self.lang.clone(),
            debug: self.debug,
            ..Subject::default()
        }
    }

    /// Unlike `judge test`, this needs no cases.
    fn problem(&self, host: &Host) -> Result<Problem> {
        let found = match &self.problem {
            Some(reference) => Loader(host).load(reference),
            None => Loader(host).for_solution(self.solution.as_deref()),
        };
        let mut problem = match found {
            Err(error) if error.kind() == judge::ErrorKind::NoCases => {
                let mut problem = Problem::default();
                problem.root =
                    self.solution.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).into();
                let folder = Path::new(".").join(&problem.root).canonicalize().unwrap_or_default();
                problem.name = folder.file_name().unwrap_or_default().to_string_lossy().into();
                // They count as the problem's own as soon as a case is saved.
                problem.validators.extend(Cast::named(host, &problem, &["validator"]));
                problem.settings.checker = Cast::named(host, &problem, &["checker"]);
                problem.settings.interactor = Cast::named(host, &problem, &["interactor"]);
                problem
            }
            found => found?,
        };
        self.shrinking.adjust(host, &mut problem);
        Ok(problem)
    }

    fn cast(&self, host: &Host, problem: &Problem) -> Result<Cast> {
        if self.solution.is_none() && self.command.is_none() && problem.solution.is_none() {
            return Err(Error::new(
                "name a solution, as in `judge stress a.cpp --generator gen.py --reference brute.py`",
            ));
        }
        let mut cast =
            self.shrinking.cast(host, problem, self.subject().program(problem)?, self.debug);
        cast.generator =
            self.generator.as_ref().map(|path| program_at(host, path)).or(cast.generator);
        cast.reference.take_if(|_| self.no_reference);
        cast.arguments = self.arguments.clone();
        if cast.generator.is_none() && self.input.is_none() {
            return Err(Error::new(
                "there is no generator; name one with --generator. It is called with a seed and a size, and prints one input",
            ));
        }
        Ok(cast)
    }

    fn show(&self, app: &App, lines: impl IntoIterator<Item = Line>) {
        if self.format == TextOrJson::Text {
            app.console.print(std::iter::once(Line::default()).chain(lines));
        }
    }

    fn run(&self, app: &App) -> Result<Status> {
        let host = app.host_with(|config| config.explain &= !self.no_explain)?;
        let problem = self.problem(host)?;
        let cast = self.cast(host, &problem)?;
        let session = app.session(host, &problem, &self.rules.settings(), &app.cancel)?;
        host.isolation_warning()?
            .iter()
            .chain(&session.warnings)
            .for_each(|warning| app.console.warn(warning));
        if self.format == TextOrJson::Text {
            app.console.print(text::heading(&session, &cast)?);
        }
        let schedule = Schedule {
            first_seed: self.seed,
            largest_size: self.max_size.unwrap_or(Schedule::usual_largest_size(&problem)),
            runs: self.runs,
            budget: self.budget.or(self.runs.is_none().then_some(USUAL_BUDGET)),
        };
        app.console.set_step("building");
        let (tried, ending) = match (Rig::build(&session, &cast), &self.input) {
            (Err(trouble), _) => {
                (0, self.conclude_alone(app, self.blame(app, &trouble.into_fault()?, None)))
            }
            (Ok(rig), Some(path)) => (1, self.try_input(app, &rig, &schedule, path)?),
            (Ok(rig), None) => self.search(app, &rig, &schedule)?,
        };
        app.console.end_progress();
        let status =
            ending.record.as_ref().map_or(Status::Passed, |record| Status::of(record.verdict()));
        if self.format == TextOrJson::Json {
            app.console.write(&report::json::document(&Document { tried, failure: ending.record }));
        }
        Ok(if ending.is_interrupted { Status::Interrupted } else { status })
    }

    fn search(&self, app: &App, rig: &Rig, schedule: &Schedule) -> Result<(u64, Ending)> {
        if !rig.checks_output() && !self.no_reference {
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
        let mut search = stress::search(rig, schedule, &mut progress)?;
        search.warnings.iter().for_each(|warning| app.console.warn(warning));
        let ending = match std::mem::replace(&mut search.stop, Stop::Finished) {
            Stop::Finished => Ending { record: None, is_interrupted: false },
            Stop::Interrupted => Ending { record: None, is_interrupted: true },
            Stop::Found(find) => {
                let generator =
                    rig.cast.generator.iter().map(|program| text::label(rig.session, program));
                let call: Vec<String> =
                    generator.chain(rig.generator_arguments(find.seed, find.size)).collect();
                let verdict = find
                    .outcome
                    .as_ref()
                    .map_or(Verdict::JudgeError, |failure| failure.result.verdict);
                let line = Line::new(Tone::of(verdict), verdict.code());
                self.show(
                    app,
                    [line.with(
                        Tone::Plain,
                        format!(" on input {}, made by: {}", search.tried, shell_line(&call)),
                    )],
                );
                let mut ending = match find.outcome {
                    Ok(failure) => self.settle(app, rig, schedule, failure, Origin::Generated)?,
                    Err((mut fault, input)) => {
                        if find.size > Schedule::TINY {
                            fault.message += &format!(
                                "\nif size {} is beyond the problem's limits, pass --max-size",
                                find.size
                            );
                        }
                        self.blame(app, &fault, input.as_deref())
                    }
                };
                if let Some(record) = &mut ending.record {
                    (record.seed, record.size) = (Some(find.seed), Some(find.size));
                }
                ending
            }
        };
        app.console.end_progress();
        let verdict = ending.record.as_ref().map(Record::verdict);
        self.show(app, [text::summary(&search, verdict, rig.checks_output())]);
        Ok((search.tried, ending))
    }

    fn try_input(&self, app: &App, rig: &Rig, schedule: &Schedule, path: &Path) -> Result<Ending> {
        let input = rig.read(&Data::File(path.into()))?;
        let ending = match rig.examine(&input, &app.cancel) {
            Ok(Some(failure)) => self.settle(app, rig, schedule, failure, Origin::File(path))?,
            Ok(None) => Ending { record: None, is_interrupted: false },
            Err(trouble) => self.blame(app, &trouble.into_fault()?, Some(&input)),
        };
        Ok(self.conclude_alone(app, ending))
    }

    /// Shows the last line, where there was no search to sum up.
    fn conclude_alone(&self, app: &App, ending: Ending) -> Ending {
        app.console.end_progress();
        let verdict = ending.record.as_ref().map(|record| text::verdict_line(record.verdict()));
        self.show(app, [verdict.unwrap_or_else(|| Line::new(Tone::Good, "No failure"))]);
        ending
    }

    fn blame(&self, app: &App, fault: &Fault, input: Option<&[u8]>) -> Ending {
        self.show(app, text::fault(fault, input, app.console.view));
        Ending { record: Some(Record::of_fault(fault, input)), is_interrupted: false }
    }

    fn settle(
        &self,
        app: &App,
        rig: &Rig,
        schedule: &Schedule,
        failure: Failure,
        origin: Origin,
    ) -> Result<Ending> {
        let mut settled =
            self.shrinking.settle(app, rig, schedule, failure, origin, !self.no_shrink)?;
        let command = settled.saved.as_ref().map(|saved| {
            let mut words = self.subject().words(app, rig.session.problem, &self.rules);
            let name = saved.input.file_stem().unwrap_or_default().to_string_lossy();
            match saved.is_case {
                true => words.extend(["--case".into(), name.into()]),
                false => {
                    words[1] = "stress".into();
                    words.extend(self.shrinking.flags());
                    words.extend(crate::options::flag(
                        "--input",
                        Some(saved.input.display().to_string()),
                    ));
                }
            }
            failure::labelled("re-run", &shell_line(&words))
        });
        settled.lines.extend(command);
        self.show(app, settled.lines);
        Ok(Ending { record: Some(settled.record), is_interrupted: app.cancel.is_cancelled() })
    }
}
