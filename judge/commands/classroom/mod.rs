//! The commands for a course.

mod check;
mod grade;
mod outputs;
mod style;

use crate::app::{App, Status};
use crate::options::Rules;
use crate::reporter::Reporter;
use judge::Problem;
use judge::internal::classroom::{Examiner, Slug, load_problem};
use judge::internal::engine::Session;
use judge::internal::error::Result;
use judge::internal::formats::Loader;
use judge::internal::host::Host;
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
    Grade(Box<grade::Arguments>),
    /// Join the JSON results of `grade --shard` into one gradebook
    Merge(Box<grade::Merge>),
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

// Which checks to run.
#[derive(clap::Args)]
struct Checks {
    /// A folder with checks.yaml, .cs50.yml or cases; a bundled problem's name; or a check50 slug
    problem: PathBuf,
    /// Use a slug's checks as they were last fetched
    #[arg(long)]
    offline: bool,
}

impl Checks {
    /// The problem, and the file that holds its checks.
    fn load(&self, app: &App, host: &Host) -> Result<(Problem, Option<PathBuf>)> {
        host.executor.require_terminals("a course's checks")?;
        let Some(slug) = Slug::parse(&self.problem) else {
            return load_problem(&Loader(host), &self.problem);
        };
        let fetched = slug.fetch(&host.cache, self.offline, &app.cancel)?;
        if let Some(warning) = &fetched.warning {
            app.console.warn(warning);
        }
        load_problem(&Loader(host), &fetched.folder)
    }

    /// Says, after `what`, where the checks come from and how they are run.
    fn terms(&self, examiner: &Examiner, what: &str) -> Result<Line> {
        let session = &examiner.session;
        let origin = match &examiner.suite.file {
            _ if session.problem.is_bundled => "bundled".into(),
            _ if Slug::parse(&self.problem).is_some() => format!("from {}", self.problem.display()),
            Some(file) => format!("from {}", file.components().collect::<PathBuf>().display()),
            None => format!("from the cases of {}", session.problem.reference()),
        };
        let isolation = isolation(&session.host.protections()?);
        Ok(Line::new(Tone::Faint, format!("{what}, {origin} · {isolation}")))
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
