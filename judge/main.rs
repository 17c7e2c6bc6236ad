//! The `judge` command.

mod app;
mod commands;
mod console;
mod options;
mod reporter;
mod verbose;

use app::{App, Status};
use clap::Parser;
use judge::ErrorKind;
use judge::internal::exec::with_quick_launcher;
use std::process::ExitCode;

/// Judges competitive-programming solutions: builds them, runs them isolated and under limits,
/// and shows where the output differs.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "Start with: judge test SOLUTION"
)]
pub struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: options::Global,
}

fn main() -> ExitCode {
    judge::serve_if_launcher();
    let Cli { command, global } = Cli::parse();
    // `test` is typed most often, and is often so short that starting is much of it.
    let status = if matches!(command, commands::Command::Test(_)) {
        with_quick_launcher(|| start(global, command))
    } else {
        start(global, command)
    };
    ExitCode::from(status.code())
}

fn start(global: options::Global, command: commands::Command) -> Status {
    if global.verbose {
        verbose::enable();
    }
    match App::new(global) {
        Ok(app) => run(&app, command),
        Err(error) => {
            eprintln!("error: {error}");
            Status::Unjudged
        }
    }
}

fn run(app: &App, command: commands::Command) -> Status {
    let result = command.run(app);
    app.console.end_progress();
    match (app.console.write_error(), result) {
        (Some(error), _) if error.kind() == std::io::ErrorKind::BrokenPipe => Status::PipeClosed,
        (Some(error), _) => {
            app.console.error(&format!("cannot write the report: {error}"));
            Status::Unjudged
        }
        (None, Ok(status)) => {
            app.precompile_later();
            status
        }
        // Ctrl-C also reaches tools that are being asked for their paths, which then seem to fail.
        (None, Err(error))
            if error.kind() == ErrorKind::Interrupted || app.cancel.is_cancelled() =>
        {
            Status::Interrupted
        }
        (None, Err(error)) => {
            app.console.error(&error.to_string());
            Status::Unjudged
        }
    }
}
