//! `judge verify`.

use super::shared::named_problem;
use super::stress::seconds;
use crate::app::{App, Status};
use crate::options::{Rules, TextOrJson};
use crate::reporter::Reporter;
use judge::internal::engine::Session;
use judge::internal::error::Result;
use judge::internal::formats::{ListedProblem, Loader};
use judge::internal::report::{self, Line, Tone};
use judge::internal::verify::{self, Verification, strengthen};
use judge::{Problem, Program, Verdict};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders or zip files, of one problem or a contest, or bundled problems' names [default: this folder, all under ./problems, or all bundled]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Only print the hashes of the generated cases, to pin in problem.toml
    #[arg(long, conflicts_with = "format")]
    hashes: bool,
    /// Run everything again, even what has not changed since the last time
    #[arg(long)]
    fresh: bool,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    strengthening: Strengthening,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Strengthening the cases")]
struct Strengthening {
    /// Search for cases against wrong solutions that pass, list idle cases and suggest a time limit
    #[arg(long, conflicts_with = "hashes")]
    strengthen: bool,
    /// Search against this solution too
    #[arg(long, value_name = "FILE", requires = "strengthen")]
    against: Vec<PathBuf>,
    /// How long to search against each solution [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "strengthen")]
    budget: Option<Duration>,
    /// Add the cases that are found to the problem
    #[arg(long, requires = "strengthen")]
    save: bool,
}

impl Strengthening {
    fn options(&self) -> Option<strengthen::Options> {
        self.strengthen.then(|| strengthen::Options {
            suspects: self.against.iter().map(Program::source).collect(),
            budget: self.budget.unwrap_or(Duration::from_secs(10)),
            saves: self.save,
        })
    }
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let console = &app.console;
        let loader = Loader(host);
        let problems = if self.problems.is_empty() {
            loader.all()
        } else {
            let load = |place: &PathBuf| {
                if loader.list(place).is_empty() {
                    let loaded = named_problem(app, host, place);
                    return vec![ListedProblem { reference: place.clone(), loaded }];
                }
                loader.load_each(place)
            };
            self.problems.iter().flat_map(load).collect()
        };
        let count = problems.len();
        let mut verifications = Vec::new();
        let mut has_broken = false;
        for ListedProblem { reference, loaded } in problems {
            let name = match &loaded {
                Ok(problem) => problem.name.clone(),
                Err(_) => reference.display().to_string(),
            };
            match loaded.and_then(|problem| self.verify(app, &problem)) {
                Ok(verification) => verifications.extend(verification),
                // One broken problem does not hide the results of the others.
                Err(error) if count > 1 && !app.cancel.is_cancelled() => {
                    console.end_progress();
                    console.error(&error.to_string());
                    verifications.push(Verification::of_broken(name, &error));
                    has_broken = true;
                }
                Err(error) => return Err(error),
            }
        }
        match self.format {
            _ if self.hashes => {}
            TextOrJson::Text => console.print(report::verify::summary(&verifications)),
            TextOrJson::Json => console.write(&report::verify::json(&verifications)),
        }
        let mut runs = verifications.iter().flat_map(|verification| &verification.runs);
        let has_judge_error =
            runs.any(|entry| entry.run.verdict == Verdict::JudgeError && !entry.as_expected);
        if verifications.iter().all(Verification::passed) {
            Ok(Status::Passed)
        } else if has_broken || has_judge_error {
            Ok(Status::Unjudged)
        } else {
            Ok(Status::Failed)
        }
    }

    /// `None` if only hashes are wanted.
    fn verify(&self, app: &App, problem: &Problem) -> Result<Option<Verification>> {
        let host = app.host()?;
        let console = &app.console;
        let settings = self.rules.settings();
        if self.hashes {
            let session = Session::untimed(host, problem, &settings, &app.cancel)?;
            console.print(Line::each("", Tone::Plain, &verify::hashes_to_pin(&session)?));
            return Ok(None);
        }
        let session = app.session(host, problem, &settings, &app.cancel)?;
        let mut reporter = Reporter::new(console, false);
        let mut see = |event| reporter.see(event);
        let mut verification = verify::verify(&session, self.fresh, &mut see)?;
        if let Some(options) = self.strengthening.options()
            && !verification.runs.is_empty()
        {
            let found = strengthen::strengthen(&session, &verification, &options, &mut see)?;
            verification.findings.strengthening = Some(found);
        }
        console.end_progress();
        if self.format == TextOrJson::Text {
            console.print(
                report::verify::draw(&verification, console.view)
                    .into_iter()
                    .chain([Line::default()]),
            );
        }
        Ok(Some(verification))
    }
}
