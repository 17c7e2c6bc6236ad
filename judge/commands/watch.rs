//! `judge watch`.

use super::shared::explain_crash;
use crate::app::{App, Status};
use crate::commands::test::Subject;
use crate::options::Rules;
use crate::reporter::Reporter;
use judge::internal::cancel::Cancel;
use judge::internal::contest::Redactor;
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::Loader;
use judge::internal::host::Host;
use judge::internal::report::{Line, Tone};
use judge::internal::workspace::watch::{self, WatchedFiles};
use judge::{Problem, Program};
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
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
        let mut later_host = None;
        self.refuse_hopeless(app.host()?)?;
        let mut last_failure = None;
        loop {
            let host = later_host.as_ref().unwrap_or(app.host()?);
            let mut renewed = None;
            watch::watch(&app.cancel, &|| self.survey(host), &mut |stop| {
                self.clear(app);
                let outcome = renew(app, host).and_then(|new| {
                    renewed = new;
                    match renewed {
                        Some(_) => Ok(()),
                        None => self.test(app, host, &mut last_failure, stop),
                    }
                });
                app.console.end_progress();
                if renewed.is_some() || app.cancel.is_cancelled() {
                    return ControlFlow::Break(());
                }
                let note = match outcome {
                    Err(_) if stop.is_cancelled() => "changed; starting again",
                    outcome => {
                        outcome.unwrap_or_else(|error| app.console.error(&error.to_string()));
                        "watching for changes; Ctrl-C stops"
                    }
                };
                app.console.print([Line::new(Tone::Faint, note), Line::default()]);
                ControlFlow::Continue(())
            })?;
            later_host = renewed;
        }
    }

    /// Missing cases may yet be added, but a mistyped name is an error at once.
    fn refuse_hopeless(&self, host: &Host) -> Result<()> {
        self.rules.settings().validate().map_err(Error::new)?;
        if let Some(path) = &self.subject.solution {
            path.metadata().at(path)?;
            host.languages.of_source(path, self.subject.lang.as_deref())?;
        }
        let is_named = self.subject.solution.is_some() || self.subject.command.is_some();
        match self.load(host) {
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

    fn load(&self, host: &Host) -> Result<(Problem, Program)> {
        let problem = match &self.subject.problem {
            Some(reference) => Loader(host).load(reference)?,
            None => Loader(host).for_solution(self.subject.solution.as_deref())?,
        };
        let program = self.subject.program(&problem)?;
        Ok((problem, program))
    }

    fn survey(&self, host: &Host) -> WatchedFiles {
        let (mut scope, settings) = (WatchedFiles::new(host), self.rules.settings());
        let mut programs: Vec<Program> =
            settings.checker.into_iter().chain(settings.interactor).collect();
        match self.load(host) {
            Ok((problem, solution)) => {
                scope.add_problem(host, &problem);
                programs.push(solution);
            }
            Err(error) => {
                let solution = self.subject.solution.as_deref();
                let folder = self.subject.problem.as_deref().or(solution.and_then(Path::parent));
                scope.add_failure(&error.to_string(), folder.unwrap_or(Path::new("")));
                programs.extend(solution.map(Program::source));
            }
        }
        programs.iter().for_each(|program| scope.add_program(host, program));
        scope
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
        last_failure: &mut Option<String>,
        stop: &Cancel,
    ) -> Result<()> {
        let (mut problem, solution) = self.load(host)?;
        let redactor = Redactor::over(host, &problem);
        // Which cases of a scored problem are skipped, and so its score, depends on their order.
        if let Some(position) =
            problem.cases.iter().position(|case| Some(&case.name) == last_failure.as_ref())
            && problem.scoring.is_none()
        {
            problem.cases[..=position].rotate_right(1);
        }
        let options = self.subject.options(&self.rules);
        let session = app.session(host, &problem, &options.settings, stop)?;
        let (mut reporter, mut has_failed) = (Reporter::new(&app.console, true), false);
        let mut run = session.test(&solution, &options, &mut |event| {
            // Noted as it comes, since the next save may cut this run short.
            if let judge::Event::CaseFinished(case) = &event
                && case.verdict.is_failure()
                && !std::mem::replace(&mut has_failed, true)
            {
                *last_failure = Some(case.name.clone());
            }
            reporter.see(redactor.event(event));
        })?;
        last_failure.take_if(|_| !has_failed && !run.cases.is_empty());
        redactor.redact(&mut run);
        explain_crash(app, &session, &solution, &mut run, &redactor)?;
        reporter.finish(
            &run,
            &|case| Some(self.subject.rerun(app, &problem, &self.rules, case)),
            Vec::new(),
        );
        for (language, debug) in host.take_wanted_headers() {
            app.host()?.want_header(host.languages.named(&language)?, debug);
        }
        app.precompile_later();
        Ok(())
    }
}

/// A new host, if judge.toml no longer says what `host` was made from.
fn renew(app: &App, host: &Host) -> Result<Option<Host>> {
    let config = app.config()?;
    (format!("{config:?}") != format!("{:?}", host.config)).then(|| Host::new(config)).transpose()
}
