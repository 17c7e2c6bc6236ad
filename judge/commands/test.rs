//! `judge test`.

use super::stress::{Shrinking, shrink_failing_case};
use crate::app::{App, Status};
use crate::options::{Rules, flag, value_name};
use crate::reporter::Reporter;
use clap::{Args, ValueEnum};
use judge::internal::contest::testing::{TestedSolution, test_solution};
use judge::internal::error::{Error, Result};
use judge::internal::formats::Loader;
use judge::internal::report::stress::FailureJson;
use judge::internal::report::{self, Line};
use judge::internal::text::pasteable_line;
use judge::{CaseResult, Problem, Program, Run, TestOptions};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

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
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    shrinking: Shrinking,
}

// Which solution runs on which cases.
#[derive(Args, Clone, Default)]
pub struct Subject {
    /// A source file [default: the problem's own solution]
    pub solution: Option<PathBuf>,
    /// A problem, a folder of cases or a bundled problem's name [default: found beside the solution]
    #[arg(short, long, visible_short_alias = 'd', alias = "directory")]
    pub problem: Option<PathBuf>,
    /// Run this in place of building a source; it is split into arguments, with no shell
    #[arg(short, long, conflicts_with_all = ["solution", "lang", "debug"])]
    pub command: Option<String>,
    /// The language, where the file extension does not tell it (such as pypy)
    #[arg(long)]
    pub lang: Option<String>,
    /// Build with sanitizers and assertions
    #[arg(long)]
    pub debug: bool,
    /// Run only the cases that match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
    /// Run only the samples
    #[arg(long)]
    pub samples: bool,
    /// Stop at the first failure
    #[arg(long)]
    pub fail_fast: bool,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Format {
    Text,
    Json,
    Junit,
    Html,
}

impl Subject {
    /// One problem, or all of them if the user named nothing.
    fn problems(&self, loader: &Loader) -> Vec<Result<Problem>> {
        if self.problem.is_none() && self.solution.is_none() && self.command.is_none() {
            return loader.all().into_iter().map(|listed| listed.loaded).collect();
        }
        vec![self.problem(loader)]
    }

    /// The problem that was named, or else the one beside the solution.
    pub fn problem(&self, loader: &Loader) -> Result<Problem> {
        match &self.problem {
            Some(reference) => loader.load(reference),
            None => loader.for_solution(self.solution.as_deref()),
        }
    }

    pub fn program(&self, problem: &Problem) -> Result<Program> {
        if let Some(line) = &self.command {
            return shlex::split(line)
                .map(Program::Command)
                .ok_or_else(|| Error::new("--command: a quotation mark is not closed"));
        }
        if let Some(path) = &self.solution {
            return Ok(Program::source_in(path, self.lang.clone()));
        }
        let Some(own) = &problem.solution else {
            return Err(Error::new(format!(
                "{} has no solution of its own; name one, as in `judge test a.cpp`",
                problem.reference()
            )));
        };
        match own.path() {
            Some(path) if self.lang.is_some() => Ok(Program::source_in(path, self.lang.clone())),
            _ => Ok(own.clone()),
        }
    }

    pub fn options(&self, rules: &Rules) -> TestOptions {
        let mut options = TestOptions::default();
        options.settings = rules.settings();
        options.cases = self.cases.clone();
        options.samples_only = self.samples;
        options.fail_fast = self.fail_fast;
        options.debug = self.debug;
        options
    }

    /// The command that runs `case` alone, under the same rules.
    pub fn rerun(&self, app: &App, problem: &Problem, rules: &Rules, case: &CaseResult) -> String {
        let mut argv = self.argv(app, problem, rules);
        argv.extend(flag("--case", Some(case.name.clone())).into_iter().map(OsString::from));
        pasteable_line(&argv)
    }

    /// `judge test`, with this solution, problem and rules.
    pub fn argv(&self, app: &App, problem: &Problem, rules: &Rules) -> Vec<OsString> {
        let mut argv: Vec<OsString> = vec!["judge".into(), "test".into()];
        argv.extend(self.solution.as_deref().map(path_argument));
        argv.extend(flag("-c", self.command.clone()).into_iter().map(OsString::from));
        if let Some(reference) = &self.problem {
            argv.extend(["-p".into(), path_argument(reference)]);
        } else if self.solution.is_none() && self.command.is_none() {
            argv.extend(["-p".into(), path_argument(problem.reference().as_ref())]);
        }
        let mut flags = flag("--lang", self.lang.clone());
        if self.debug {
            flags.push("--debug".into());
        }
        flags.extend(rules.flags());
        flags.extend(flag("--sandbox", app.global.sandbox.map(value_name)));
        argv.extend(flags.into_iter().map(OsString::from));
        argv
    }
}

/// `path`, in a form that cannot be taken for a flag.
fn path_argument(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return Path::new(".").join(path).into();
    }
    path.into()
}

/// A run as the JSON has it.
#[derive(serde::Serialize)]
struct Tested {
    #[serde(flatten)]
    run: Run,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<FailureJson>,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        if self.shrinking.is_given() && !self.shrink {
            return Err(Error::new("--reference, --validator and --shrink-budget need --shrink"));
        }
        let host = app.host_with(|config| config.explain &= !self.no_explain)?;
        let mut problems = self.subject.problems(&Loader(host));
        problems.iter_mut().flatten().for_each(|problem| self.shrinking.adjust(host, problem));
        let is_text = self.format == Format::Text;
        let mut tested = Vec::new();
        let mut status = Status::Passed;
        for problem in &problems {
            match problem.as_ref().map_err(Error::clone).and_then(|problem| self.test(app, problem))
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
            Format::Json => app.console.write(&report::json::runs(&tested)),
            Format::Junit => app.console.write(&report::junit::document(&runs())),
            Format::Html => app.console.write(&report::html::runs(&runs())),
        }
        Ok(status)
    }

    fn test(&self, app: &App, problem: &Problem) -> Result<Tested> {
        let host = app.host()?;
        let solution = self.subject.program(problem)?;
        let options = self.subject.options(&self.rules);
        let mut reporter = Reporter::new(&app.console, self.format == Format::Text);
        reporter.explaining_step = "explaining the crash (--no-explain skips this)";
        let session = app.session(host, problem, &options.settings, &app.cancel)?;
        let TestedSolution { run, redactor, .. } =
            test_solution(&session, &solution, &options, &mut reporter)?;

        let mut shrunk = None;
        let mut lines = Vec::new();
        if self.shrink {
            let programs =
                self.shrinking.programs(host, problem, solution.clone(), self.subject.debug);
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
        reporter.finish(
            &run,
            &|case| Some(self.subject.rerun(app, problem, &self.rules, case)),
            lines,
        );
        Ok(Tested { run, shrunk })
    }
}
