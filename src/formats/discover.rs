//! Chooses the problem when the user named none.

use super::bundled::{BUNDLES, Bundle};
use super::pairs::Depth;
use super::{Loader, entries, is_problem};
use crate::error::{Context, Error, Result};
use crate::model::Problem;
use crate::text::count;
use std::path::Path;

impl Loader<'_> {
    /// Looks beside `solution`, then in the current folder, then for a bundled problem of its name.
    pub fn for_solution(&self, solution: Option<&Path>) -> Result<Problem> {
        let here = Path::new("");
        let mut places = Vec::new();
        if let Some(path) = solution {
            if path.metadata().at(path)?.is_dir() && is_problem(path) {
                return Err(Error::at(path, "is a problem, not a solution; pass it with -p"));
            }
            let beside = path.parent().unwrap_or(here);
            // A problem's own solutions are two folders down.
            let above = beside.ancestors().take(4).find(|folder| {
                ["solutions", "submissions", "sol"].iter().any(|name| folder.ends_with(name))
            });
            places.push(beside);
            places.extend(above.and_then(Path::parent).filter(|root| is_problem(root)));
        }
        places.push(here);
        places.dedup();
        let mut warnings = Vec::new();
        for place in places {
            let mut problem = self.folder(place, Depth::Loose)?;
            if let Some(path) = solution.filter(|_| !is_problem(place)) {
                self.drop_cases_of_others(&mut problem, path)?;
                if let Some(mut saved) = super::cph::find(path)? {
                    if !problem.cases.is_empty() {
                        let left = count(problem.cases.len(), "case");
                        saved.warnings.push(format!(
                            "using the cases that CPH saved; -p with the folder runs its {left}"
                        ));
                    }
                    return Ok(saved);
                }
            }
            if is_problem(place) || !problem.cases.is_empty() {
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
        Err(Error::new(format!(
            "no test cases {place}in the current folder{oddity}; add pairs such as tests/1.in and tests/1.out, or name a problem with -p"
        )))
    }

    /// The current folder if it is a problem; else every problem under ./problems; else the bundled ones.
    pub fn all(&self) -> Result<Vec<Problem>> {
        if is_problem(Path::new("")) {
            return Ok(vec![self.folder(Path::new(""), Depth::Loose)?]);
        }
        let collection = Path::new("problems");
        let mut problems = Vec::new();
        for folder in if collection.is_dir() { entries(collection)? } else { Vec::new() } {
            let loaded = match folder.is_dir() {
                true => Some(self.folder(&folder, Depth::Loose)?),
                false => self.zipped(&folder).transpose()?,
            };
            problems
                .extend(loaded.filter(|problem| is_problem(&folder) || !problem.cases.is_empty()));
        }
        if problems.is_empty() { self.bundled() } else { Ok(problems) }
    }

    pub fn bundled(&self) -> Result<Vec<Problem>> {
        BUNDLES.iter().map(|bundle| self.bundle(bundle)).collect()
    }

    /// In a contest's folder, `a.cpp` takes `a1.in` and leaves `b1.in` to `b.cpp`.
    fn drop_cases_of_others(&self, problem: &mut Problem, solution: &Path) -> Result<()> {
        let stem_of =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let claims = |stem: &str, name: &str| {
            let continues = |next: char| {
                next.is_alphabetic() || (next.is_numeric() && stem.ends_with(char::is_numeric))
            };
            name.to_lowercase().strip_prefix(stem).is_some_and(|rest| !rest.starts_with(continues))
        };
        let own = stem_of(solution);
        if !problem.cases.iter().any(|case| claims(&own, &case.name)) {
            return Ok(());
        }
        let sources = entries(solution.parent().unwrap_or(Path::new("")))?
            .into_iter()
            .filter(|path| self.is_source(path));
        let others: Vec<String> = sources.map(|path| stem_of(&path)).collect();
        let before = problem.cases.len();
        problem.cases.retain(|case| {
            claims(&own, &case.name) || !others.iter().any(|other| claims(other, &case.name))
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
