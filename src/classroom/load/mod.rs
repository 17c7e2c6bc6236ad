//! Finds a problem's checks: checks.yaml, else .cs50.yml, else a check for each case.

mod cs50;
mod fixtures;
mod native;
mod steps;
mod unit_tests;

use super::suite::{Check, Step, Suite};
use crate::engine::Session;
use crate::error::{Context, Error, Result};
use crate::formats::Loader;
use crate::model::{Problem, Settings};
use crate::os::RealPath;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const FILES: [&str; 4] = ["checks.yaml", "checks.yml", ".cs50.yml", ".cs50.yaml"];

/// As for any command, but a folder with only checks is a problem too, and so is their file.
pub fn load_problem(loader: &Loader, reference: &Path) -> Result<(Problem, Option<PathBuf>)> {
    let is_yaml = |extension: &std::ffi::OsStr| {
        ["yaml", "yml"].iter().any(|own| extension.eq_ignore_ascii_case(own))
    };
    let (folder, file) = if reference.is_file() && reference.extension().is_some_and(is_yaml) {
        (reference.with_file_name(""), Some(reference.to_owned()))
    } else {
        (reference.to_owned(), file_in(reference))
    };
    // check50 knows no cases, so whatever lies beside its checks is a fixture.
    if file.as_deref().is_some_and(is_check50) {
        let real = Path::new(".").join(&folder).real_path().at(&folder)?;
        let name = real.file_name().unwrap_or_default().display().to_string();
        return Ok((Problem { name, root: folder, ..Problem::default() }, file));
    }
    // With a dot, it cannot be taken for a bundled problem's name.
    let problem = loader.load(&if file.is_some() { folder.join(".") } else { folder })?;
    let file = file.or_else(|| file_in(&problem.root));
    Ok((problem, file))
}

fn is_check50(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(".cs50"))
}

pub(super) fn file_in(folder: &Path) -> Option<PathBuf> {
    let listing = Path::new(".").join(folder).read_dir().ok()?;
    let names: BTreeSet<_> = listing.flatten().map(|entry| entry.file_name()).collect();
    let find = |wanted| names.iter().rfind(|name| name.eq_ignore_ascii_case(wanted));
    FILES.iter().find_map(find).map(|name| folder.join(name))
}

/// `class` is where the students' work is, if that is known.
pub fn load_suite(session: &Session, file: Option<&Path>, class: Option<&Path>) -> Result<Suite> {
    let Some(file) = file else {
        return from_cases(session.problem, &session.settings);
    };
    let suite = if is_check50(file) {
        cs50::load(file, session, class)?
    } else {
        native::load(file, session)?
    };
    if suite.checks.is_empty() {
        return Err(Error::at(file, "has no checks"));
    }
    Ok(Suite { file: Some(file.to_owned()), ..suite })
}

fn from_cases(problem: &Problem, settings: &Settings) -> Result<Suite> {
    let check = |id: &str, name: String, needs, points, step| Check {
        id: id.into(),
        name,
        needs,
        points,
        steps: vec![step],
        ..Check::default()
    };
    let has_jury = settings.checker.is_some() || settings.interactor.is_some();
    let mut checks = vec![
        check("exists", "the source exists".into(), vec![], 0.0, Step::Exists(Vec::new())),
        check("compiles", "it compiles".into(), vec![0], 0.0, Step::Build(Vec::new())),
    ];
    let preparations = checks.len();
    for (index, case) in problem.cases.iter().enumerate() {
        if has_jury || case.answer.is_some() {
            let id = format!("case/{}", case.name);
            let name = format!("passes case {}", case.name);
            checks.push(check(&id, name, vec![1], 1.0, Step::Case(index)));
        }
    }
    if checks.len() == preparations {
        return Err(Error::new(format!(
            "{}: nothing to check; add checks.yaml, or pairs such as tests/1.in and tests/1.out",
            problem.reference()
        )));
    }
    Ok(Suite { checks, ..Suite::default() })
}
