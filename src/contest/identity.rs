//! Which problem is meant, and what makes two problems the same one.

use super::Contest;
use crate::error::{Context, Error, Result};
use crate::formats::Loader;
use crate::host::Host;
use crate::model::Problem;
use crate::os::RealPath;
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
        let name = problem.name.clone();
        if problem.is_bundled || is_copy_of_bundled(host, problem)? {
            return Ok(Self { name, place: String::new() });
        }
        Ok(Self { name, place: location_of(problem)?.to_string_lossy().into_owned() })
    }

    pub fn is_bundled(&self) -> bool {
        self.place.is_empty()
    }
}

/// In a checkout of the judge, `fool` means ./problems/fool, which is the bundled problem still.
fn is_copy_of_bundled(host: &Host, problem: &Problem) -> Result<bool> {
    let marker = |problem: &Problem| std::fs::read(problem.root.join("problem.toml")).ok();
    let Some(own) = marker(problem) else {
        return Ok(false);
    };
    let Some(bundled) = Loader(host).bundled_named(&problem.name)? else {
        return Ok(false);
    };
    let own_names = problem.cases.iter().map(|case| &case.name);
    let bundled_names = bundled.cases.iter().map(|case| &case.name);
    Ok(marker(&bundled) == Some(own) && own_names.eq(bundled_names))
}

/// The empty path is the current folder. A path may lead on into a zip file.
pub(super) fn real_path(path: &Path) -> Result<PathBuf> {
    if let Some(zip) = path.ancestors().skip(1).find(|above| above.is_file())
        && let Ok(inner) = path.strip_prefix(zip)
    {
        return Ok(real_path(zip)?.join(inner).components().collect());
    }
    Path::new(".").join(path).real_path().at(path)
}

/// Its real folder or zip file.
fn location_of(problem: &Problem) -> Result<PathBuf> {
    real_path(problem.archive.as_ref().unwrap_or(&problem.root))
}

/// What loads the whole of `problem` again from any folder: a bundled name or a full path.
pub fn lasting_reference(problem: &Problem) -> Result<String> {
    let problem = problem.whole();
    if problem.is_bundled {
        return Ok(problem.name.clone());
    }
    let path = location_of(problem)?;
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
    // A problem that really is at that path comes before the contest's.
    if reference.exists()
        && let Ok(local) = Loader(host).load(reference)
        && !local.cases.is_empty()
        && !local.is_bundled
    {
        return Ok(local);
    }
    listed.load(host)
}

/// Whether a lower score is better.
pub fn is_minimised(problem: &Problem) -> bool {
    problem.whole().scoring.as_ref().is_some_and(|root| root.is_minimised)
}
