//! `judge watch`: a full screen on a terminal, and otherwise one report after another.

mod full_screen;
mod scrolling;
mod task;
mod terminal;
mod tester;

use super::subject::Subject;
use crate::app::{App, Status};
use crate::options::Rules;
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::Loader;
use judge::internal::host::Host;
use judge::internal::os::terminal::has_cursor_control;
use judge::internal::workspace::listen::{DEFAULT_PORT, Listener};
use judge::internal::workspace::watch::WatchedFiles;
use judge::{Problem, Program};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(mut_arg("solution", |argument| argument.value_name("FOLDER_OR_SOLUTION").help(
    "A round's folder, a source file, or a letter in your contest [default: this folder]"
)))]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Print one report after another, in place of the full screen
    #[arg(long)]
    no_clear: bool,
    /// Import problems from Competitive Companion into the folder
    #[arg(long, conflicts_with_all = ["no_clear", "problem", "command"])]
    listen: bool,
    /// The port on 127.0.0.1 to listen on; 0 for any that is free
    #[arg(long, default_value_t = DEFAULT_PORT, requires = "listen")]
    port: u16,
    #[command(flatten)]
    rules: Rules,
}

/// What the screen lists.
enum Scope {
    /// Every solution under a folder.
    Round(PathBuf),
    One(Subject),
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        self.rules.settings().validate().map_err(Error::new)?;
        let has_screen = !self.no_clear && has_terminal();
        match self.folder() {
            Some(folder) if has_screen => {
                let listener = self.listen.then(|| Listener::bind(self.port)).transpose()?;
                full_screen::run(app, self, &Scope::Round(folder.to_owned()), listener)
            }
            Some(_) if self.listen => {
                Err(Error::new("--listen needs a terminal; `judge listen` works without one"))
            }
            None if self.listen => Err(Error::new("--listen takes a folder to import into")),
            folder => {
                let subject = self.one_subject(app, host, folder)?;
                if has_screen {
                    return full_screen::run(app, self, &Scope::One(subject), None);
                }
                scrolling::run(app, &subject, &self.rules)
            }
        }
    }

    /// The folder to watch, unless the user named one solution or one problem.
    fn folder(&self) -> Option<&Path> {
        let Subject { solution, problem, command, .. } = &self.subject;
        match solution {
            _ if problem.is_some() || command.is_some() => None,
            Some(path) => path.is_dir().then_some(path),
            None => Some(Path::new("")),
        }
    }

    /// Missing cases may yet be added, but a mistyped name is an error at once.
    fn one_subject(&self, app: &App, host: &Host, folder: Option<&Path>) -> Result<Subject> {
        let mut subject = self.subject.clone();
        if let Some(folder) = folder.filter(|_| subject.solution.is_some()) {
            let solution = Loader(host).solution_in(folder)?;
            subject.solution =
                Some(solution.ok_or_else(|| Error::at(folder, "holds no solution"))?);
        }
        let subject = subject.resolved(app, host)?;
        if let Some(path) = &subject.solution {
            path.metadata().at(path)?;
            host.languages.of_source(path, subject.lang.as_deref())?;
        }
        let is_named = subject.solution.is_some() || subject.command.is_some();
        match load(app, host, &subject) {
            Ok((problem, _)) if problem.is_bundled && !is_named => {
                Err(Error::new("name the solution to watch, as in `judge watch a.cpp`"))
            }
            Err(error)
                if !is_named || subject.problem.as_ref().is_some_and(|path| !path.exists()) =>
            {
                Err(error)
            }
            _ => Ok(subject),
        }
    }
}

/// `--verbose` writes to the same terminal, and would tear the screen.
fn has_terminal() -> bool {
    let is_logging = log::log_enabled!(log::Level::Debug);
    io::stdout().is_terminal() && io::stdin().is_terminal() && has_cursor_control() && !is_logging
}

fn load(app: &App, host: &Host, subject: &Subject) -> Result<(Problem, Program)> {
    let problem = subject.problem(app, host)?;
    let program = subject.program(&problem)?;
    Ok((problem, program))
}

/// Adds all that a test of `subject` depends on.
fn survey(app: &App, host: &Host, subject: &Subject, rules: &Rules, files: &mut WatchedFiles) {
    let settings = rules.settings();
    let mut programs: Vec<Program> =
        settings.checker.into_iter().chain(settings.interactor).collect();
    match load(app, host, subject) {
        Ok((problem, solution)) => {
            files.add_problem(host, &problem);
            programs.push(solution);
        }
        Err(error) => {
            let solution = subject.solution.as_deref();
            let folder = subject.problem.as_deref().or(solution.and_then(Path::parent));
            files.add_broken_problem(folder.unwrap_or(Path::new("")), &error);
            programs.extend(solution.map(Program::source));
        }
    }
    programs.iter().for_each(|program| files.add_program(host, program));
}
