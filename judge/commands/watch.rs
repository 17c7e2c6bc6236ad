//! `judge watch`.

use super::subject::Subject;
use crate::app::{App, Status};
use crate::options::Rules;
use crate::reporter::Reporter;
use judge::internal::cancel::Cancel;
use judge::internal::error::{Context, Error, Result};
use judge::internal::host::Host;
use judge::internal::report::{Line, Tone};
use judge::internal::workspace::watch::{LastFailure, WatchedFiles, watch};
use judge::{CaseResult, Problem, Program};
use std::io::{self, IsTerminal};
use std::path::Path;

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Keep earlier runs on the screen
    #[arg(long)]
    no_clear: bool,
    #[command(flatten)]
    rules: Rules,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let first_host = app.host()?;
        self.refuse_mistyped_names(app, first_host)?;
        let mut last_failure = LastFailure::default();
        let mut round = |host: Result<&Host>, stop: &Cancel| {
            self.clear(app);
            let outcome = host.and_then(|host| self.test(app, host, &mut last_failure, stop));
            app.console.end_progress();
            if !app.cancel.is_cancelled() {
                show_end_of_round(app, &outcome, stop);
            }
            outcome
        };
        watch(
            first_host,
            &app.cancel,
            &|| app.config(),
            &|host| self.survey(app, host),
            &mut round,
        )?;
        Ok(Status::Passed)
    }

    /// Missing cases may yet be added, but a mistyped name is an error at once.
    fn refuse_mistyped_names(&self, app: &App, host: &Host) -> Result<()> {
        self.rules.settings().validate().map_err(Error::new)?;
        if let Some(path) = &self.subject.solution {
            path.metadata().at(path)?;
            host.languages.of_source(path, self.subject.lang.as_deref())?;
        }
        let is_named = self.subject.solution.is_some() || self.subject.command.is_some();
        match self.load(app, host) {
            Ok((problem, _)) if problem.is_bundled && !is_named => {
                Err(Error::new("name the solution to watch, as in `judge watch a.cpp`"))
            }
            Err(error)
                if !is_named
                    || self.subject.problem.as_ref().is_some_and(|path| !path.exists()) =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn load(&self, app: &App, host: &Host) -> Result<(Problem, Program)> {
        let problem = self.subject.problem(app, host)?;
        let program = self.subject.program(&problem)?;
        Ok((problem, program))
    }

    fn survey(&self, app: &App, host: &Host) -> WatchedFiles {
        let mut files = WatchedFiles::new(host);
        let settings = self.rules.settings();
        let mut programs: Vec<Program> =
            settings.checker.into_iter().chain(settings.interactor).collect();
        match self.load(app, host) {
            Ok((problem, solution)) => {
                files.add_problem(host, &problem);
                programs.push(solution);
            }
            Err(error) => {
                let solution = self.subject.solution.as_deref();
                let folder = self.subject.problem.as_deref().or(solution.and_then(Path::parent));
                files.add_broken_problem(folder.unwrap_or(Path::new("")), &error);
                programs.extend(solution.map(Program::source));
            }
        }
        programs.iter().for_each(|program| files.add_program(host, program));
        files
    }

    fn clear(&self, app: &App) {
        let is_dumb = std::env::var_os("TERM").is_none_or(|name| name == "dumb");
        if !self.no_clear && !is_dumb && io::stdout().is_terminal() {
            app.console.write(CLEAR_SCREEN);
        }
    }

    fn test(
        &self,
        app: &App,
        host: &Host,
        last_failure: &mut LastFailure,
        stop: &Cancel,
    ) -> Result<()> {
        for warning in &host.config.warnings {
            app.console.warn(warning);
        }
        let (mut problem, solution) = self.load(app, host)?;
        last_failure.move_to_front(&mut problem);
        let options = self.subject.options(&self.rules);
        let session = app.session(host, &problem, &options.settings, stop)?;
        let mut reporter = Reporter::new(&app.console, true);
        let tested = last_failure.test(&session, &solution, &options, &mut reporter)?;
        let rerun = |case: &CaseResult| Some(self.subject.rerun(app, &problem, &self.rules, case));
        reporter.finish(&tested.run, &rerun, Vec::new());
        crate::app::precompile_later(host);
        Ok(())
    }
}

fn show_end_of_round(app: &App, outcome: &Result<()>, stop: &Cancel) {
    let mut note = "watching for changes; Ctrl-C stops";
    match outcome {
        Ok(()) => {}
        Err(_) if stop.is_cancelled() => note = "changed; starting again",
        Err(error) => app.console.error(&error.to_string()),
    }
    app.console.print([Line::new(Tone::Faint, note), Line::default()]);
}
