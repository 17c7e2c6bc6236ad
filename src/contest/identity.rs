//! Which problem is meant, and what makes two problems the same one.

use super::Contest;
use crate::error::{Context, Error, Result};
use crate::formats::Loader;
use crate::host::Host;
use crate::model::Problem;
use std::path::{Path, PathBuf};

/// What history knows a problem by. Names alone will not do: every contest has an `a`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ProblemId {
    pub name: String,
    /// Its real folder or zip file; empty for a bundled problem.
    pub place: String,
}

impl ProblemId {
    pub fn of(host: &Host, problem: &Problem) -> Result<Self> {
        let problem = problem.whole();
        let place = match problem.is_bundled || is_copy_of_bundled(host, problem)? {
            true => String::new(),
            false => home_of(problem)?.to_string_lossy().into_owned(),
        };
        Ok(Self { name: problem.name.clone(), place })
    }
}

/// In a checkout of the judge, `fool` means ./problems/fool, which is the bundled problem still.
fn is_copy_of_bundled(host: &Host, problem: &Problem) -> Result<bool> {
    let marker = |problem: &Problem| std::fs::read(problem.root.join("problem.toml")).ok();
    let Some(own) = marker(problem) else {
        return Ok(false);
    };
    Ok(Loader(host).bundled_named(&problem.name)?.is_some_and(|bundled| {
        let names = problem.cases.iter().map(|case| &case.name);
        marker(&bundled) == Some(own) && names.eq(bundled.cases.iter().map(|case| &case.name))
    }))
}

/// The empty path is the current folder. A path may lead on into a zip file.
pub(super) fn real_path(path: &Path) -> Result<PathBuf> {
    let file = path.ancestors().skip(1).find(|above| above.is_file());
    match file.and_then(|file| Some((file, path.strip_prefix(file).ok()?))) {
        Some((file, inner)) => Ok(real_path(file)?.join(inner).components().collect()),
        None => Path::new(".").join(path).canonicalize().at(path),
    }
}

fn home_of(problem: &Problem) -> Result<PathBuf> {
    real_path(problem.archive.as_ref().unwrap_or(&problem.root))
}

/// What loads the whole of `problem` again from any folder: a bundled name or a full path.
pub fn lasting_reference(problem: &Problem) -> Result<String> {
    let problem = problem.whole();
    if problem.is_bundled {
        return Ok(problem.name.clone());
    }
    let path = home_of(problem)?;
    let text = path.to_str().map(String::from);
    text.ok_or_else(|| Error::at(&path, "is not named in UTF-8, so it cannot be remembered"))
}

/// Loads a bundled problem's name, or else a path from `folder`.
pub(super) fn load_lasting(host: &Host, reference: &str, folder: &Path) -> Result<Problem> {
    match Loader(host).bundled_named(reference)? {
        Some(bundled) => Ok(bundled),
        None => Loader(host).load(&real_path(&folder.join(reference))?),
    }
}

/// As `Loader::load`, but the letters and names of `contest`'s problems are known too.
pub fn find_problem(host: &Host, contest: Option<&Contest>, reference: &Path) -> Result<Problem> {
    let listed = contest.and_then(|contest| contest.problem_called(reference.to_str()?));
    let Some(listed) = listed else {
        return Loader(host).load(reference);
    };
    let local = reference.exists().then(|| Loader(host).load(reference).ok()).flatten();
    let local = local.filter(|problem| !problem.cases.is_empty() && !problem.is_bundled);
    local.map_or_else(|| listed.load(host), Ok)
}

/// Whether a lower score is better.
pub fn is_minimised(problem: &Problem) -> bool {
    problem.whole().scoring.as_ref().is_some_and(|root| root.is_minimised)
}
