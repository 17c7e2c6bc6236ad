//! `judge check`.

use crate::app::{App, Status};
use crate::options::Rules;
use clap::{Args, ValueEnum};
use judge::internal::classroom::{Audience, Examiner, Outcome, Sheet};
use judge::internal::error::Result;
use judge::internal::report::classroom::{documents, html, text};
use judge::internal::report::{Line, Tone};
use judge::internal::text::count;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    checks: super::Checks,
    /// Your source, folder or archive
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: Rules,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Text,
    Json,
    Check50,
    Html,
    Gradescope,
    Junit,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let console = &app.console;
        let is_text = self.format == Format::Text;
        let (problem, file) = self.checks.load(app, host)?;
        let session = super::open_session(app, &problem, &self.rules)?;
        let examiner = Examiner::new(session, file.as_deref(), None, Audience::Student)?;
        let submission = examiner.read_own(&self.path)?;
        let headings = examiner.headings();
        super::warn(app, &examiner)?;
        let source = if self.path.is_dir() { submission.source() } else { None };
        let label = source.unwrap_or(&self.path).display().to_string();
        if is_text {
            let origin = self.checks.terms(&examiner, &count(headings.len(), "check"))?;
            let title = Line::new(Tone::Strong, &label).with(Tone::Plain, " on ");
            console.print([title.with(Tone::Strong, &problem.name), origin, Line::default()]);
        }
        console.begin_progress(headings.len());
        let jobs = host.config.job_count();
        let results = examiner.examine(&submission, jobs, &app.cancel, &mut |index, result| {
            console.advance();
            if is_text {
                console.print(text::check(&headings[index], result, console.view));
            }
        })?;
        console.end_progress();
        let sheet = Sheet::new("", &label, &headings, results);
        match self.format {
            Format::Text => console.print([Line::default(), text::summary(&headings, &sheet)]),
            Format::Json => {
                console.write(&documents::checks_json(&problem.name, &headings, &sheet))
            }
            Format::Check50 => console.write(&documents::check50_json(
                &self.checks.problem.to_string_lossy(),
                &headings,
                &sheet,
            )),
            Format::Gradescope => console.write(&documents::gradescope_json(&headings, &sheet)),
            Format::Junit => console.write(&documents::junit_xml(
                &problem.name,
                &headings,
                std::slice::from_ref(&sheet),
            )),
            Format::Html => console.write(&html::checks(&problem.name, &headings, &sheet)),
        }
        Ok(match sheet.score {
            None => Status::Unjudged,
            _ if sheet.tally(Outcome::Passed) < headings.len() => Status::Failed,
            _ => Status::Passed,
        })
    }
}
