//! `judge export`.

use super::shared::named_problem;
use crate::app::{App, Status};
use crate::reporter::Reporter;
use judge::Settings;
use judge::internal::engine::Session;
use judge::internal::error::Result;
use judge::internal::export::{self, Flavour};
use judge::internal::report::html::statement::problem_page;
use judge::internal::report::{Line, Tone};
use judge::internal::statement::Statement;
use judge::internal::text::{count, pasteable_line};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Write a problem as a package for DOMjudge or Kattis
    Export(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's folder, or a bundled problem's name
    problem: PathBuf,
    /// In the ICPC format, version 2025-09
    #[arg(long, required_unless_present = "domjudge", conflicts_with = "domjudge")]
    icpc: bool,
    /// As DOMjudge 8.3 and 9.0 import it
    #[arg(long)]
    domjudge: bool,
    /// A new folder, or a new file that ends in .zip [default: icpc/NAME, or domjudge/NAME.zip]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        let Self::Export(arguments) = self;
        let host = app.host()?;
        let console = &app.console;
        let loaded = named_problem(app, host, &arguments.problem)?;
        let problem = loaded.whole();
        let session = Session::untimed(host, problem, &Settings::default(), &app.cancel)?;
        let name = export::short_name(problem);
        let mut target = Path::new("icpc").join(&name);
        let mut flavour = Flavour::Icpc;
        if arguments.domjudge {
            // DOMjudge takes a problem's id from its zip file's name.
            target = Path::new("domjudge").join(format!("{name}.zip"));
            let statement = Statement::for_page(&session)?;
            let gaps = statement.text.iter().flat_map(|text| &text.warnings);
            gaps.for_each(|gap| console.warn(&format!("in the statement, {gap}")));
            flavour = Flavour::Domjudge { page: problem_page(&statement) };
        }
        let target = arguments.output.unwrap_or(target);
        problem.warnings.iter().for_each(|text| console.warn(text));
        console.begin_progress(0);
        let mut reporter = Reporter::new(console, false);
        export::write(&session, &flavour, &target, &mut |event| reporter.see(event))?;
        console.end_progress();
        let place = target.display().to_string();
        let cases = count(problem.cases.len(), "case");
        console.print([
            Line::new(Tone::Plain, "wrote ")
                .with(Tone::Strong, &place)
                .with(Tone::Plain, format!(" with {cases}")),
            Line::new(
                Tone::Faint,
                format!("check it with: {}", pasteable_line(&["judge", "verify", &place])),
            ),
        ]);
        Ok(Status::Passed)
    }
}
