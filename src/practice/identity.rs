//! Which problem is meant, and what makes two problems the same one.

use super::contest::Contest;
use crate::error::{Context, Error, Result};
use crate::host::Host;
use crate::layout::Loader;
use crate::model::Problem;
use std::path::{Path, PathBuf};

/// What history knows a problem by. Names alone will not do: every contest has an `a`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ProblemId {
    pub name: String,
    /// Its real folder; empty for a bundled problem.
    pub place: String,
}

impl ProblemId {
    pub fn of(host: &Host, problem: &Problem) -> Result<Self> {
        let problem = whole(problem);
        let place = match problem.is_bundled || is_copy_of_bundled(host, problem)? {
            true => String::new(),
            false => real_path(&problem.root)?.to_string_lossy().into_owned(),
        };
        Ok(Self { name: problem.name.clone(), place })
    }
}

/// The problem with all its cases, where `problem` is a learner's folder with only the samples.
pub fn whole(problem: &Problem) -> &Problem {
    problem.base.as_deref().unwrap_or(problem)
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

/// The empty path is the current folder.
pub(super) fn real_path(path: &Path) -> Result<PathBuf> {
    Path::new(".").join(path).canonicalize().at(path)
}

/// What loads the whole of `problem` again from any folder: a bundled name or a full path.
/// `given` is what it was loaded from, which for an archive is not its root.
pub(super) fn lasting_reference(problem: &Problem, given: &Path) -> Result<String> {
    let is_archive = given.is_file() && !given.ends_with("problem.toml");
    let path = match whole(problem) {
        whole if whole.is_bundled => return Ok(whole.name.clone()),
        _ if is_archive => real_path(given)?,
        whole => real_path(&whole.root)?,
    };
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
/// Returns the problem and what it was loaded from.
pub fn find_problem(
    host: &Host,
    contest: Option<&Contest>,
    reference: &Path,
) -> Result<(Problem, PathBuf)> {
    let listed = contest.and_then(|contest| contest.problem_called(reference.to_str()?));
    let Some(listed) = listed else {
        return Ok((Loader(host).load(reference)?, reference.to_owned()));
    };
    let local = reference.exists().then(|| Loader(host).load(reference).ok()).flatten();
    match local.filter(|problem| !problem.cases.is_empty() && !problem.is_bundled) {
        Some(problem) => Ok((problem, reference.to_owned())),
        None => Ok((listed.load(host)?, PathBuf::from(&listed.reference))),
    }
}
