//! The flags that say which solution runs on which cases.

use super::shared::{current_contest, named_problem};
use crate::app::App;
use crate::options::{Rules, flag, value_name};
use clap::Args;
use judge::internal::error::{Context, Error, Result};
use judge::internal::formats::{Loader, is_problem};
use judge::internal::host::Host;
use judge::internal::text::pasteable_line;
use judge::internal::workspace::new::folder_for;
use judge::{CaseResult, Problem, Program, TestOptions};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Args, Clone, Default)]
pub struct Subject {
    /// A source file, or a letter in your contest [default: this folder's solution]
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
    /// For commands that have only these of its flags.
    pub fn naming(
        solution: &Option<PathBuf>,
        problem: &Option<PathBuf>,
        lang: &Option<String>,
    ) -> Self {
        Self {
            solution: solution.clone(),
            problem: problem.clone(),
            lang: lang.clone(),
            ..Self::default()
        }
    }

    /// This, with the solution that the user means: the folder's own where they named none, and
    /// that of a problem's folder where they gave its letter or its path.
    pub fn resolved(&self, app: &App, host: &Host) -> Result<Self> {
        let mut subject = self.clone();
        match &self.solution {
            Some(name) => subject.solution = Some(solution_called(app, host, name)?),
            None if self.command.is_some() => {}
            None => match &self.problem {
                None => subject.solution = Loader(host).implied_solution()?,
                // A letter means the contestant's own work, never the setter's solution.
                Some(name) => subject.solution = solution_for_letter(app, host, name)?,
            },
        }
        Ok(subject)
    }

    /// One problem, or all of them if the user named nothing.
    pub fn problems(&self, app: &App, host: &Host) -> Vec<Result<Problem>> {
        if self.problem.is_none() && self.solution.is_none() && self.command.is_none() {
            return Loader(host).all().into_iter().map(|listed| listed.loaded).collect();
        }
        vec![self.problem(app, host)]
    }

    /// The problem that was named, or else the one beside the solution.
    pub fn problem(&self, app: &App, host: &Host) -> Result<Problem> {
        match &self.problem {
            Some(reference) => named_problem(app, host, reference),
            None => Loader(host).for_solution(self.solution.as_deref()),
        }
    }

    /// For commands that can do without cases. Unless one `is_required`, a problem that is missing
    /// or broken gives way to one with no cases.
    pub fn problem_if_any(&self, app: &App, host: &Host, is_required: bool) -> Result<Problem> {
        match (self.problem(app, host), &self.solution) {
            (Err(_), Some(solution)) if !is_required && self.problem.is_none() => {
                solution.metadata().at(solution)?;
                let mut problem = Problem::default();
                problem.name = solution.display().to_string();
                Ok(problem)
            }
            (loaded, _) => loaded,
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

    /// Whether `--case` picks exactly one of `problem`'s cases.
    pub fn names_one_case(&self, problem: &Problem) -> bool {
        let options = self.options(&Rules::default());
        !self.cases.is_empty() && options.select(problem).is_ok_and(|cases| cases.len() == 1)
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

/// The source that `name` stands for: itself, `a.cpp` for `a`, or the solution in the folder of a
/// contest's problem `a`.
pub fn solution_called(app: &App, host: &Host, name: &Path) -> Result<PathBuf> {
    let loader = Loader(host);
    let is_short = name.extension().is_none() && name.iter().count() == 1;
    if !is_short || host.languages.of_path(name).is_some() {
        return Ok(name.to_owned());
    }
    if let Some(solution) = solution_for_letter(app, host, name)? {
        return Ok(solution);
    }
    if name.is_dir() && is_letter(name) {
        return Ok(loader.solution_in(name)?.unwrap_or_else(|| name.to_owned()));
    }
    if name.exists() {
        return Ok(name.to_owned());
    }
    let mut sources = loader.solutions_in(Path::new(""))?;
    sources.retain(|path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)));
    Ok(if let [only] = &sources[..] { only.clone() } else { name.to_owned() })
}

/// The solution in the folder that `judge contest start` made for the problem with this letter.
pub fn solution_for_letter(app: &App, host: &Host, name: &Path) -> Result<Option<PathBuf>> {
    if !is_letter(name) || name.exists() {
        return Ok(None);
    }
    let contest = current_contest(app, host);
    let listed = contest.as_ref().and_then(|contest| contest.problem_called(name.to_str()?));
    let Some(listed) = listed else {
        return Ok(None);
    };
    let folder = folder_for(&listed.id.name);
    // The user may be in the contest's folder, or in that of one of its problems.
    match [folder.clone(), Path::new("..").join(folder)].into_iter().find(|path| is_problem(path)) {
        Some(folder) => Loader(host).solution_in(&folder),
        None => Err(Error::new(format!(
            "problem {0} has no folder here; `judge new {0}` makes one",
            name.display()
        ))),
    }
}

/// As in `a` and `C2`.
fn is_letter(name: &Path) -> bool {
    let bytes = name.as_os_str().as_encoded_bytes();
    matches!(bytes, [first] | [first, _] if first.is_ascii_alphabetic())
}

/// `path`, in a form that cannot be taken for a flag.
fn path_argument(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return Path::new(".").join(path).into();
    }
    path.into()
}
