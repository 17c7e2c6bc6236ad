//! `judge verify`.

use crate::app::{App, Status};
use crate::options::{Rules, TextOrJson};
use crate::reporter::Reporter;
use judge::internal::engine::Session;
use judge::internal::error::Result;
use judge::internal::layout::Loader;
use judge::internal::report::{Line, Tone};
use judge::internal::verify::{self, grid};
use judge::{Problem, Verdict};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Paths or bundled problems' names [default: this folder, all under ./problems, or all bundled]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Only print the hashes of the generated cases, to pin in problem.toml
    #[arg(long, conflicts_with = "format")]
    hashes: bool,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    rules: Rules,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let (host, console) = (app.host()?, &app.console);
        let problems: Vec<Problem> = match &self.problems[..] {
            [] => Loader(host).all()?,
            references => references
                .iter()
                .map(|reference| Loader(host).load(reference))
                .collect::<Result<_>>()?,
        };
        let mut verifications = Vec::new();
        for problem in &problems {
            let session = Session::new(host, problem, &self.rules.settings(), &app.cancel)?;
            if self.hashes {
                console.print(Line::each("", Tone::Plain, &verify::pins(&session)?));
                continue;
            }
            console.begin_progress(0);
            let mut reporter = Reporter::new(console, false);
            let verification = verify::verify(&session, &mut |event| reporter.see(event))?;
            console.end_progress();
            if self.format == TextOrJson::Text {
                console.print(
                    grid::draw(&verification, console.view).into_iter().chain([Line::default()]),
                );
            }
            verifications.push(verification);
        }
        match self.format {
            _ if self.hashes => {}
            TextOrJson::Text => console.print(grid::summary(&verifications)),
            TextOrJson::Json => console.write(&verify::json(&verifications)),
        }
        let mut runs = verifications.iter().flat_map(|verification| &verification.runs);
        Ok(match verifications.iter().all(verify::Verification::passed) {
            true => Status::Passed,
            false if runs.any(|entry| entry.run.verdict == Verdict::JudgeError) => Status::Unjudged,
            false => Status::Failed,
        })
    }
}
