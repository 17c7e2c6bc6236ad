//! `judge bundle`.

use super::subject::Subject;
use crate::app::{App, Status};
use crate::options::Rules;
use judge::Event;
use judge::internal::contest::testing::Observer;
use judge::internal::error::{Context, Error, Result};
use judge::internal::report::{self, Line, Tone};
use judge::internal::workspace::bundle_trial::Candidate;
use judge::internal::workspace::{clipboard, hooks};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file, or a letter in your contest [default: this folder's solution]
    solution: Option<PathBuf>,
    /// The problem to test the bundle on [default: found beside the solution]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// The language, where the file extension does not tell it (such as pypy)
    #[arg(long)]
    lang: Option<String>,
    /// Write the bundle to this file [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the bundle on the clipboard, over SSH too
    #[arg(long)]
    copy: bool,
    /// Give the bundle to the submit_command of your judge.toml
    #[arg(long)]
    submit: bool,
    /// Hand the bundle over without building and testing it alone
    #[arg(long)]
    no_test: bool,
    #[command(flatten)]
    rules: Rules,
}

/// Keeps stdout for the bundle.
struct OnlyWarnings<'a>(&'a App);

impl Observer for OnlyWarnings<'_> {
    fn see(&mut self, event: Event) {
        if let Event::Warning(text) = event {
            self.0.console.warn(&text);
        }
    }
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let (host, console) = (app.host()?, &app.console);
        let subject =
            Subject::naming(&self.solution, &self.problem, &self.lang).resolved(app, host)?;
        let problem = subject.problem_if_any(app, host, false)?;
        let program = subject.program(&problem)?;
        let candidate = Candidate::make(host, &problem, &program, &app.cancel)?;
        let bundle = &candidate.bundle;
        if let Some(path) = self.output.as_ref().filter(|path| bundle.is_made_from(path)) {
            return Err(Error::at(path, "is one of the bundle's own sources; name another file"));
        }
        let url = problem.about.origin.as_deref();
        let sender =
            self.submit.then(|| hooks::submit_command(&host.config, &candidate.stored.path, url));
        let sender = sender.transpose()?;

        console.begin_progress(0);
        console.set_step("testing the bundle");
        let try_alone = || candidate.try_alone(&self.rules.settings(), &mut OnlyWarnings(app));
        let trial = (!self.no_test).then(try_alone).transpose()?;
        console.end_progress();
        console.remark([report::bundle::summary(bundle, trial.as_ref())]);
        if let Some(failed) = trial.filter(|trial| !trial.has_passed()) {
            console.remark(report::bundle::details(&failed, console.view));
            let advice = "the bundle was not handed over; --no-test hands it over as it is";
            console.remark([Line::new(Tone::Caution, advice)]);
            return Ok(Status::Failed);
        }

        match &self.output {
            Some(path) => std::fs::write(path, &bundle.text).at(path)?,
            None if self.copy || self.submit => {}
            None => console.write_source(&bundle.text),
        }
        if self.copy {
            console.remark([Line::new(Tone::Plain, clipboard::copy(&bundle.text)?)]);
        }
        let Some(mut sender) = sender else { return Ok(Status::Passed) };
        let status = sender.status().doing("start submit_command")?;
        if !status.success() {
            return Err(Error::new(format!("submit_command failed ({status})")));
        }
        Ok(Status::Passed)
    }
}
