//! Turns the flags of `judge stress` into its problem, its programs and its schedule.

use super::Arguments;
use crate::app::App;
use crate::commands::subject::Subject;
use judge::internal::engine::Session;
use judge::internal::error::{Error, Result};
use judge::internal::host::Host;
use judge::internal::os::RealPath;
use judge::internal::os::files::is_executable;
use judge::internal::stress::{Description, Generator, Schedule, StressPrograms, StressRunner};
use judge::{Problem, Program};
use std::path::Path;
use std::time::Duration;

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
/// Samples say little about limits, so a guess keeps its counts modest unless more is asked for.
pub const GUESSED_LARGEST_SIZE: u64 = 100;
pub const NO_INPUTS: &str = "there is no description of the input, no generator, and no sample whose format can be guessed; \
    describe it as in --spec 'n: 1..100; a[n]: 1..1e9', or name a --generator that prints one input for a seed and a size";

/// A source, or else a program that is ready to run.
pub fn program_at(host: &Host, path: &Path) -> Program {
    if host.languages.of_path(path).is_none() && is_executable(path) {
        Program::Command(vec![Path::new(".").join(path).display().to_string()])
    } else {
        Program::source(path)
    }
}

/// Unlike `judge test`, these commands need no cases.
pub fn problem_for(subject: &Subject, app: &App, host: &Host) -> Result<Problem> {
    match subject.problem(app, host) {
        Err(error) if error.kind() == judge::ErrorKind::NoCases => {
            let mut problem = Problem::default();
            problem.root =
                subject.solution.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).into();
            let folder = Path::new(".").join(&problem.root).real_path().unwrap_or_default();
            problem.name = folder.file_name().unwrap_or_default().to_string_lossy().into();
            // They count as the problem's own as soon as a case is saved.
            problem.validators.extend(StressPrograms::named(host, &problem, &["validator"]));
            problem.settings.checker = StressPrograms::named(host, &problem, &["checker"]);
            problem.settings.interactor = StressPrograms::named(host, &problem, &["interactor"]);
            Ok(problem)
        }
        found => found,
    }
}

impl Arguments {
    pub(super) fn subject(&self) -> Subject {
        Subject {
            solution: self.solution.clone(),
            problem: self.problem.clone(),
            command: self.command.clone(),
            lang: self.lang.clone(),
            debug: self.debug,
            ..Subject::default()
        }
    }

    pub(super) fn problem(&self, app: &App, host: &Host) -> Result<Problem> {
        let mut problem = problem_for(&self.subject(), app, host)?;
        self.shrinking.adjust(host, &mut problem);
        Ok(problem)
    }

    pub(super) fn programs(&self, session: &Session) -> Result<StressPrograms> {
        let Session { host, problem, .. } = *session;
        if self.solution.is_none() && self.command.is_none() && problem.solution.is_none() {
            return Err(Error::new(
                "name a solution, as in `judge stress a.cpp --generator gen.py --reference brute.py`",
            ));
        }
        let mut programs =
            self.shrinking.programs(host, problem, self.subject().program(problem)?, self.debug)?;
        programs.generator =
            self.generator.as_ref().map(|path| program_at(host, path)).or(programs.generator);
        if self.no_reference {
            programs.reference = None;
        }
        programs.arguments.extend_from_slice(&self.arguments);
        if let Some(generator) = programs
            .generator
            .take_if(|program| program.is_description() && programs.description.is_none())
        {
            programs.description = Some(Description::File(generator));
        }
        if programs.generator.is_none() && !self.arguments.is_empty() {
            return Err(Error::new(
                "the arguments after -- are for a generator, and there is none",
            ));
        }
        if programs.generator.is_none() && programs.description.is_none() && self.input.is_none() {
            let largest_size = self.size.or(self.max_size).unwrap_or(0).max(GUESSED_LARGEST_SIZE);
            programs.description = Some(
                Description::guess(session, largest_size)?.ok_or_else(|| Error::new(NO_INPUTS))?,
            );
        }
        Ok(programs)
    }

    pub(super) fn schedule(&self, runner: &StressRunner) -> Schedule {
        let problem = runner.session.problem;
        let (usual_size, known_size) = match (runner.generator(), &runner.programs.generator) {
            (Ok(Generator::Description(spec)), _) => {
                let usual = spec
                    .largest_size()
                    .unwrap_or(u64::MAX)
                    .clamp(Schedule::TINY, Schedule::USUAL_LARGEST_SIZE);
                (usual, spec.largest_size().filter(|_| runner.programs.guess().is_none()))
            }
            (_, generator) => {
                let generator = generator.as_ref().filter(|_| self.arguments.is_empty());
                (
                    Schedule::usual_largest_size(problem),
                    generator
                        .and_then(|program| Schedule::largest_generated_size(problem, program)),
                )
            }
        };
        let default_budget = if self.runs.is_some() { None } else { Some(DEFAULT_BUDGET) };
        Schedule {
            first_seed: self.seed,
            largest_size: self.size.or(self.max_size).unwrap_or(usual_size),
            probe_size: self.max_size.or(known_size),
            is_size_fixed: self.size.is_some(),
            runs: self.runs,
            budget: self.budget.or(default_budget),
        }
    }
}
