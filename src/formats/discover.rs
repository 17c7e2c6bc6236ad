//! Chooses the problem when the user named none.

use super::bundled::Bundle;
use super::pairs::{self, Depth};
use super::{COLLECTION, Loader, entries, is_problem, saved};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::model::{OWN_CASE_PREFIX, Problem};
use crate::os::RealPath;
use crate::text::count;
use std::path::{Path, PathBuf};

/// The folders in which the formats keep a problem's own solutions.
const SOLUTION_FOLDERS: [&str; 3] = ["solutions", "submissions", "sol"];
/// How many folders above a solution such a folder is looked for.
const SOLUTION_DEPTH: usize = 4;
/// A source with one of these names is the solution of its folder, the earliest first.
const SOLUTION_NAMES: [&str; 4] = ["main", "solution", "sol", "solve"];
/// A source with one of these names only helps to test the solution.
const HELPER_NAMES: [&str; 12] = [
    "gen",
    "generator",
    "brute",
    "naive",
    "slow",
    "check",
    "checker",
    "interactor",
    "validator",
    "grader",
    "stub",
    "template",
];

/// Where the cases that belong to `solution` alone are kept: `a.cpp.tests` for `a.cpp`.
pub fn own_case_folder(solution: &Path) -> PathBuf {
    let mut path = solution.as_os_str().to_owned();
    path.push(".tests");
    path.into()
}

impl Loader<'_> {
    /// The solution that is meant where the user named none: the current folder's one source.
    /// `None` if the folder has a solution of its own by its format, or has nothing to judge.
    pub fn implied_solution(&self) -> Result<Option<PathBuf>> {
        let here = Path::new("");
        let has_own = is_problem(here) && self.folder(here, Depth::Loose)?.solution.is_some();
        if has_own || (!is_problem(here) && !self.list(Path::new(COLLECTION)).is_empty()) {
            return Ok(None);
        }
        self.solution_in(here)
    }

    /// The source in `folder` that is named as a solution, or else its only source.
    pub fn solution_in(&self, folder: &Path) -> Result<Option<PathBuf>> {
        match &self.solutions_in(folder)?[..] {
            [] => Ok(None),
            [only] => Ok(Some(only.clone())),
            [first, second, more @ ..] => Err(Error::new(format!(
                "there are several solutions ({}, {}{}); name the one that you mean",
                first.display(),
                second.display(),
                if more.is_empty() { "" } else { " and more" }
            ))),
        }
    }

    /// The sources in `folder` that may be solutions: those named so, or else all but helpers.
    pub fn solutions_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut sources = entries(folder)?;
        if folder.join("Cargo.toml").is_file() {
            sources.retain(|path| !path.ends_with("build.rs"));
            sources.push(folder.join("src/main.rs"));
            sources.extend(entries(&folder.join("src/bin")).unwrap_or_default());
        }
        sources
            .retain(|path| self.is_source(path) && !HELPER_NAMES.contains(&&*lowercase_stem(path)));
        let is_there = |name: &&str| sources.iter().any(|path| lowercase_stem(path) == *name);
        if let Some(name) = SOLUTION_NAMES.into_iter().find(is_there) {
            sources.retain(|path| lowercase_stem(path) == name);
        }
        Ok(sources)
    }

    /// The problem that is found for `solution`, with the cases that were added for it alone.
    pub fn for_solution(&self, solution: Option<&Path>) -> Result<Problem> {
        let shared = self.shared_by_folder(solution);
        let Some(solution) = solution.filter(|path| own_case_folder(path).is_dir()) else {
            return shared;
        };
        let mut problem = match shared {
            Err(error) if error.kind() == ErrorKind::NoCases => saved::problem_beside(solution),
            found => found?,
        };
        let own = pairs::find(&own_case_folder(solution), Depth::Nested)?;
        problem.warnings.extend(own.warnings);
        for mut case in own.cases {
            if problem.cases.iter().any(|shared| shared.name == case.name) {
                case.name = format!("{}-{}", case.name, lowercase_stem(solution));
            }
            case.case_options = problem.cases.first().and_then(|first| first.case_options.clone());
            problem.cases.push(case);
        }
        Ok(problem)
    }

    /// Looks beside `solution`, then in the current folder, then for a bundled problem of its name.
    fn shared_by_folder(&self, solution: Option<&Path>) -> Result<Problem> {
        let mut warnings = Vec::new();
        for place in places_to_search(solution)? {
            let mut problem = self.folder(place, Depth::Loose)?;
            if is_problem(place) {
                return Ok(problem);
            }
            if let Some(path) = solution {
                self.drop_cases_of_others(&mut problem, path)?;
                if let Some((tool, saved)) = saved::find(path)? {
                    return Ok(with_added_cases(saved, tool, problem));
                }
            }
            if !problem.cases.is_empty() {
                return Ok(problem);
            }
            warnings.append(&mut problem.warnings);
        }
        let stem = solution.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        if let Some(bundle) = Bundle::named(&stem) {
            return self.bundle(bundle);
        }
        let place = solution.map_or(String::new(), |path| format!("beside {} or ", path.display()));
        let oddity = warnings.first().map_or(String::new(), |warning| format!(" ({warning})"));
        let advice = "add pairs such as tests/1.in and tests/1.out, or name a problem with -p";
        let message = format!("no test cases {place}in the current folder{oddity}; {advice}");
        Err(Error::of_kind(ErrorKind::NoCases, message))
    }

    /// In a contest's folder, `a.cpp` takes `a1.in` and leaves `b1.in` to `b.cpp`.
    fn drop_cases_of_others(&self, problem: &mut Problem, solution: &Path) -> Result<()> {
        let own = lowercase_stem(solution);
        if !problem.cases.iter().any(|case| is_named_after(&case.name, &own)) {
            return Ok(());
        }
        let mut sources = entries(solution.parent().unwrap_or(Path::new("")))?;
        sources.retain(|path| self.is_source(path));
        let others: Vec<String> = sources.iter().map(|path| lowercase_stem(path)).collect();
        let before = problem.cases.len();
        problem.cases.retain(|case| {
            is_named_after(&case.name, &own)
                || !others.iter().any(|other| is_named_after(&case.name, other))
        });
        if problem.cases.len() < before {
            let left = count(before - problem.cases.len(), "case");
            problem.warnings.push(format!(
                "left out {left} named after other solutions; -p with the folder runs them all"
            ));
        }
        Ok(())
    }
}

/// A tool's cases, and those of the folder that `judge add` wrote. The folder's other cases may
/// be for any solution in it.
fn with_added_cases(mut saved: Problem, tool: &str, folder: Problem) -> Problem {
    let is_saved = |path: &Path| {
        let mut inputs = saved.cases.iter().filter_map(|case| case.input.path());
        inputs.any(|input| input.real_path().ok() == path.real_path().ok())
    };
    let unsaved = folder.cases.into_iter().filter(|case| !case.input.path().is_some_and(is_saved));
    let (added, others): (Vec<_>, Vec<_>) = unsaved.partition(|case| {
        case.name.rsplit('/').next().is_some_and(|name| name.starts_with(OWN_CASE_PREFIX))
    });
    saved.cases.extend(added);
    if !others.is_empty() {
        let left = count(others.len(), "case");
        saved
            .warnings
            .push(format!("using the cases that {tool} saved; -p with the folder runs its {left}"));
    }
    saved
}

/// The solution's folder, the problem that it is a solution of, and the current folder.
fn places_to_search(solution: Option<&Path>) -> Result<Vec<&Path>> {
    let here = Path::new("");
    let mut places = Vec::new();
    if let Some(path) = solution {
        if path.metadata().at(path)?.is_dir() && is_problem(path) {
            return Err(Error::at(path, "is a problem, not a solution; pass it with -p"));
        }
        let beside = path.parent().unwrap_or(here);
        places.push(beside);
        let solution_folder = beside
            .ancestors()
            .take(SOLUTION_DEPTH)
            .find(|folder| SOLUTION_FOLDERS.iter().any(|name| folder.ends_with(name)));
        if let Some(root) = solution_folder.and_then(Path::parent)
            && is_problem(root)
        {
            places.push(root);
        }
    }
    places.push(here);
    places.dedup();
    Ok(places)
}

fn lowercase_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `a1` and `a-big` are named after `a`, but `ab1` is not; nor is `p12` after `p1`.
fn is_named_after(case_name: &str, stem: &str) -> bool {
    let continues_stem = |next: char| {
        next.is_alphabetic() || (next.is_numeric() && stem.ends_with(char::is_numeric))
    };
    case_name
        .to_lowercase()
        .strip_prefix(stem)
        .is_some_and(|rest| !rest.starts_with(continues_stem))
}
