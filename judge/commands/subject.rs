//! The flags that say which solution runs on which cases.

use crate::app::App;
use crate::options::{Rules, flag, value_name};
use clap::Args;
use judge::internal::error::{Error, Result};
use judge::internal::formats::Loader;
use judge::internal::text::pasteable_line;
use judge::{CaseResult, Problem, Program, TestOptions};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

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

impl Subject {
    /// One problem, or all of them if the user named nothing.
    pub fn problems(&self, loader: &Loader) -> Vec<Result<Problem>> {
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
