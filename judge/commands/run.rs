//! `judge run`.

use super::subject::Subject;
use crate::app::{App, Status};
use judge::Settings;
use judge::internal::build::{CompileFailure, brief_warnings};
use judge::internal::engine::Session;
use judge::internal::error::{Context, Result};
use judge::internal::evaluate::exceeded;
use judge::internal::exec::{Completed, Exit, LimitExceeded};
use judge::internal::os::become_program;
use judge::internal::os::signals::{SIGPIPE, shell_status};
use judge::internal::report::{Line, Tone, failure, run};
use judge::internal::workspace::run::{ManualRun, case_called};
use std::ffi::OsString;
use std::path::PathBuf;

const COMPILER_LINES: usize = 200;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file, or a letter in your contest [default: this folder's solution]
    solution: Option<PathBuf>,
    /// The problem whose cases --case means [default: found beside the solution]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// The language, where the file extension does not tell it (such as pypy)
    #[arg(long)]
    lang: Option<String>,
    /// Build with sanitizers and assertions
    #[arg(long)]
    debug: bool,
    /// Open the debug build in gdb, outside the sandbox
    #[arg(long)]
    gdb: bool,
    /// Read this case's input in place of stdin
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Resident memory [default: the problem's, or 1024]
    #[arg(short, long, value_name = "MIB")]
    memory_limit: Option<u64>,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let (host, console) = (app.host()?, &app.console);
        let subject =
            Subject::naming(&self.solution, &self.problem, &self.lang).resolved(app, host)?;
        let problem = subject.problem_if_any(app, host, self.case.is_some())?;
        let program = subject.program(&problem)?;
        let mut overrides = Settings::default();
        overrides.memory_limit = self.memory_limit;
        let session = Session::untimed(host, &problem, &overrides, &app.cancel)?;
        let case = self.case.as_deref().map(|name| case_called(&session, name)).transpose()?;

        console.begin_progress(0);
        let announce = || console.set_step(&format!("compiling {}", program.label()));
        let built = session.builder.build(&program, self.debug || self.gdb, &announce)?;
        console.end_progress();
        let runnable = match built {
            Ok(runnable) => runnable,
            Err(CompileFailure(text)) => {
                console.remark(failure::message(&text, Tone::Plain, COMPILER_LINES));
                return Ok(Status::Failed);
            }
        };
        console.remark(run::warnings(&brief_warnings(&runnable.warnings), console.view));
        app.precompile_later();

        let arguments = &self.arguments;
        let manual = ManualRun { session: &session, program: &program, runnable, arguments, case };
        if self.gdb {
            let mut debugger = manual.debugger()?;
            let notice = "under gdb the program is not isolated; type `run` to start it";
            console.remark([Line::new(Tone::Faint, notice)]);
            return Err(become_program(&mut debugger)).doing("start gdb");
        }
        host.isolation_warning()?.iter().for_each(|warning| console.warn(warning));
        let completed = manual.run()?;
        if let Some(cause) = abnormal_end(&completed) {
            console.remark([Line::new(Tone::Bad, format!("{} {cause}", program.label()))]);
        }
        Ok(Status::OfProgram(match completed.exit {
            // Only on Windows can a status be larger, and 256 must not pass for success.
            Exit::Exited(status) => u8::try_from(status).unwrap_or(u8::MAX),
            Exit::Signalled(signal) => shell_status(signal),
        }))
    }
}

/// What the program could not say itself.
fn abnormal_end(completed: &Completed) -> Option<String> {
    match (completed.limit_exceeded, completed.exit) {
        (Some(LimitExceeded::Memory), _) => {
            Some(format!("used more than {} MiB; -m allows more", completed.limits.memory >> 20))
        }
        (Some(_), _) => Some(format!("was stopped: {}", exceeded(completed)?.message?)),
        (None, Exit::Signalled(signal)) if signal != SIGPIPE => Some(completed.exit.to_string()),
        (None, _) => None,
    }
}
