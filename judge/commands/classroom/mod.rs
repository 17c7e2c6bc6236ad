//! The commands for a course.

mod check;
mod grade;
mod outputs;
mod style;

use crate::app::{App, Status};
use crate::options::Rules;
use crate::reporter::Reporter;
use judge::Problem;
use judge::internal::classroom::Examiner;
use judge::internal::engine::Session;
use judge::internal::error::Result;
use judge::internal::report::run::isolation;
use judge::internal::report::{Line, Tone};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run a problem's named checks on your work, with hints for those that fail
    Check(check::Arguments),
    /// Show how a source differs from what its language's formatter would write
    Style(style::Arguments),
    /// Run a problem's checks for a whole class, and write the gradebook
    #[command(
        after_help = "Here --sandbox defaults to `require`. An interrupted run goes on where it stopped."
    )]
    Grade(grade::Arguments),
    /// Join the JSON results of `grade --shard` into one gradebook
    Merge(grade::Merge),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        match self {
            Self::Check(arguments) => arguments.run(app),
            Self::Style(arguments) => arguments.run(app),
            Self::Grade(arguments) => arguments.run(app),
            Self::Merge(arguments) => arguments.run(app),
        }
    }
}

/// A package's time limit may have to be inferred first, which takes a while.
fn open_session<'a>(app: &'a App, problem: &'a Problem, rules: &Rules) -> Result<Session<'a>> {
    let mut reporter = Reporter::new(&app.console, false);
    let mut see = |event| {
        app.console.begin_progress(0);
        reporter.see(event);
    };
    Session::with_progress(app.host()?, problem, &rules.settings(), &app.cancel, &mut see)
}

fn warn(app: &App, examiner: &Examiner) -> Result<()> {
    let session = &examiner.session;
    let mut warnings: Vec<String> = session.host.isolation_warning()?.into_iter().collect();
    let is_from_cases = examiner.suite.file.is_none();
    // Beside a file of checks, a stray `.out` is a fixture, and not a case that lacks its input.
    if is_from_cases {
        warnings.extend_from_slice(&session.problem.warnings);
    }
    warnings.extend_from_slice(&session.warnings);
    if is_from_cases && session.problem.scoring.is_some() {
        let text = "each case is worth one point here; `judge test` gives the problem's own score";
        warnings.push(text.into());
    }
    for warning in warnings {
        app.console.warn(&warning);
    }
    Ok(())
}

/// Says, after `what`, where the checks come from and how they are run.
fn terms(examiner: &Examiner, what: &str) -> Result<Line> {
    let session = &examiner.session;
    let origin = match &examiner.suite.file {
        _ if session.problem.is_bundled => "bundled".into(),
        Some(file) => format!("from {}", file.components().collect::<PathBuf>().display()),
        None => format!("from the cases of {}", session.problem.reference()),
    };
    let isolation = isolation(&session.host.protections()?);
    Ok(Line::new(Tone::Faint, format!("{what}, {origin} · {isolation}")))
}
