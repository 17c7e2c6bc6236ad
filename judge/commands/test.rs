//! `judge test`.

use super::stress::{Shrinking, shrink_failing_case};
use super::subject::Subject;
use crate::app::{App, Status};
use crate::options::Rules;
use crate::reporter::Reporter;
use clap::{Args, ValueEnum};
use judge::internal::contest::testing::{TestedSolution, test_solution};
use judge::internal::error::{Error, Result};
use judge::internal::report::stress::FailureJson;
use judge::internal::report::{self, Line};
use judge::{Problem, Run};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Reduce a failing case to a small one, and save that as a new case
    #[arg(long)]
    shrink: bool,
    /// Do not run a crash again in the debug build to find its line
    #[arg(long)]
    no_explain: bool,
    /// Also try a wrong answer under the sanitizers, and find where a slow one is spinning
    #[arg(long, conflicts_with = "no_explain")]
    explain: bool,
    /// With --format json: add each case's input, answer, output and stderr, and the warnings
    #[arg(long)]
    evidence: bool,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    shrinking: Shrinking,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Text,
    Json,
    Junit,
    Html,
}

/// A run as the JSON has it.
#[derive(serde::Serialize)]
struct Tested {
    #[serde(flatten)]
    run: Run,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<FailureJson>,
}

impl Tested {
    fn with_evidence(&self) -> serde_json::Value {
        let mut document = serde_json::json!(self);
        report::evidence_json::add(&mut document, &self.run);
        document
    }
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        if self.shrinking.is_given() && !self.shrink {
            return Err(Error::new(
                "--reference, --validator, --spec and --shrink-budget need --shrink",
            ));
        }
        if self.evidence && self.format != Format::Json {
            return Err(Error::new("--evidence needs --format json"));
        }
        let host = app.host_with(|config| config.explain &= !self.no_explain)?;
        let subject = self.subject.resolved(app, host)?;
        let mut problems = subject.problems(app, host);
        problems.iter_mut().flatten().for_each(|problem| self.shrinking.adjust(host, problem));
        let is_text = self.format == Format::Text;
        let mut tested = Vec::new();
        let mut status = Status::Passed;
        for problem in &problems {
            match problem
                .as_ref()
                .map_err(Error::clone)
                .and_then(|problem| self.test(app, &subject, problem))
            {
                Ok(outcome) => {
                    status = status.max(Status::of(outcome.run.verdict));
                    tested.push(outcome);
                }
                // One broken problem does not hide the results of the others.
                Err(error) if problems.len() > 1 && !app.cancel.is_cancelled() => {
                    app.console.error(&error.to_string());
                    status = Status::Unjudged;
                }
                Err(error) => return Err(error),
            }
            if is_text && problems.len() > 1 {
                app.console.print([Line::default()]);
            }
            if self.shrink && app.cancel.is_cancelled() {
                status = Status::Interrupted;
                break;
            }
            if self.subject.fail_fast && status != Status::Passed {
                break;
            }
        }
        let runs = || tested.iter().map(|outcome| outcome.run.clone()).collect::<Vec<_>>();
        match self.format {
            Format::Text if problems.len() > 1 => {
                app.console.print(report::run::overview(&runs(), problems.len()))
            }
            Format::Text => {}
            Format::Json if self.evidence => {
                let runs: Vec<_> = tested.iter().map(Tested::with_evidence).collect();
                app.console.write(&report::json::runs(&runs));
            }
            Format::Json => app.console.write(&report::json::runs(&tested)),
            Format::Junit => app.console.write(&report::junit::document(&runs())),
            Format::Html => app.console.write(&report::html::runs(&runs())),
        }
        Ok(status)
    }

    fn test(&self, app: &App, subject: &Subject, problem: &Problem) -> Result<Tested> {
        let host = app.host()?;
        let solution = subject.program(problem)?;
        let mut options = subject.options(&self.rules);
        let has_one_case = subject.names_one_case(problem);
        options.keeps_evidence = self.evidence || has_one_case;
        options.explains_any_failure = self.explain;
        let mut reporter = Reporter::new(&app.console, self.format == Format::Text);
        reporter.shows_whole_stderr = has_one_case;
        reporter.explaining_step = match self.explain {
            true => "trying the debug build",
            false => "explaining the crash (--no-explain skips this)",
        };
        let session = app.session(host, problem, &options.settings, &app.cancel)?;
        let TestedSolution { run, redactor, .. } =
            test_solution(&session, &solution, &options, &mut reporter)?;

        let mut shrunk = None;
        let mut lines = Vec::new();
        if self.shrink {
            let programs =
                self.shrinking.programs(host, problem, solution.clone(), subject.debug)?;
            let is_public = |case_name: &str| !redactor.hides(case_name);
            let settled =
                shrink_failing_case(app, &session, &self.shrinking, &programs, &run, &is_public)?;
            if let Some(settled) = settled {
                shrunk = Some(settled.json);
                lines.push(Line::default());
                lines.extend(settled.lines);
            }
        }
        if matches!(self.format, Format::Junit | Format::Html) {
            app.console.remark(std::mem::take(&mut lines));
        }
        reporter.finish(&run, &|case| Some(subject.rerun(app, problem, &self.rules, case)), lines);
        Ok(Tested { run, shrunk })
    }
}
