//! Chooses the problem when the user named none.

use super::bundled::Bundle;
use super::pairs::Depth;
use super::{Loader, cph, entries, is_problem};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::model::Problem;
use crate::text::count;
use std::path::Path;

/// The folders in which the formats keep a problem's own solutions.
const SOLUTION_FOLDERS: [&str; 3] = ["solutions", "submissions", "sol"];
/// How many folders above a solution such a folder is looked for.
const SOLUTION_DEPTH: usize = 4;

impl Loader<'_> {
    /// Looks beside `solution`, then in the current folder, then for a bundled problem of its name.
    pub fn for_solution(&self, solution: Option<&Path>) -> Result<Problem> {
        let mut warnings = Vec::new();
        for place in places_to_search(solution)? {
            let mut problem = self.folder(place, Depth::Loose)?;
            if is_problem(place) {
                return Ok(problem);
            }
            if let Some(path) = solution {
                self.drop_cases_of_others(&mut problem, path)?;
                if let Some(mut saved) = cph::find(path)? {
                    if !problem.cases.is_empty() {
                        let left = count(problem.cases.len(), "case");
                        saved.warnings.push(format!(
                            "using the cases that CPH saved; -p with the folder runs its {left}"
                        ));
                    }
                    return Ok(saved);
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
