//! `judge submit`.

use super::shared::Who;
use super::subject::solution_called;
use crate::app::{App, Status};
use crate::options::{Rules, TextOrJson};
use crate::reporter::Reporter;
use judge::Run;
use judge::internal::contest::clock;
use judge::internal::contest::history::RecordedSubmission;
use judge::internal::contest::submit::{SubmitRequest, submit};
use judge::internal::error::Result;
use judge::internal::report::{history, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file [default: this folder's main.*]
    file: Option<PathBuf>,
    /// A bundled problem's name, a path, or a letter in your contest [default: found beside the file]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    #[command(flatten)]
    who: Who,
    /// The language, where the file extension does not tell it (such as pypy)
    #[arg(long)]
    lang: Option<String>,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Send it to the server that you signed in to with `judge login`, and wait for the verdict
    #[cfg(feature = "server")]
    #[arg(long, conflicts_with_all = ["user", "Rules"])]
    server: bool,
    /// The contest's id on the server [default: the folder's, or the one that is running]
    #[cfg(feature = "server")]
    #[arg(long, value_name = "ID", requires = "server")]
    contest: Option<String>,
    #[command(flatten)]
    rules: Rules,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    runs: [&'a Run; 1],
    submission: &'a RecordedSubmission,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let file = self.file.as_deref().map(|name| solution_called(app, host, name));
        #[cfg(feature = "server")]
        if self.server {
            let request = judge::internal::remote::SubmitRequest {
                path: file.transpose()?,
                contest: self.contest.clone(),
                problem: self.problem.as_ref().map(|name| name.to_string_lossy().into_owned()),
                language: self.lang.clone(),
            };
            return super::server::submit(app, &request, self.format);
        }
        let request = SubmitRequest {
            user: self.who.user()?,
            file: file.transpose()?,
            problem: self.problem.clone(),
            language: self.lang.clone(),
            overrides: self.rules.settings(),
        };
        let mut reporter = Reporter::new(&app.console, self.format == TextOrJson::Text);
        // A package's time limit may have to be inferred before the first case runs.
        app.console.begin_progress(0);
        let receipt = submit(host, &request, &app.cancel, &mut reporter)?;
        reporter.finish(&receipt.run, &|_| None, Vec::new());
        match self.format {
            TextOrJson::Text => app.console.print([history::receipt(&receipt, clock::now())]),
            TextOrJson::Json => {
                let document = Document { runs: [&receipt.run], submission: &receipt.submission };
                app.console.write(&json::document(&document));
            }
        }
        Ok(Status::of(receipt.run.verdict))
    }
}
