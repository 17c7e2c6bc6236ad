//! Finds the generator and the reference that the user did not name.

use crate::host::Host;
use crate::model::{Problem, Program, Verdict};
use std::path::{Path, PathBuf};

const GENERATORS: [&str; 2] = ["generator", "gen"];
const REFERENCES: [&str; 6] = ["reference", "ref", "brute", "bruteforce", "brute_force", "naive"];

/// The programs of a stress test, apart from those that the problem's settings name.
pub struct Cast {
    pub solution: Program,
    pub generator: Option<Program>,
    /// Passed to the generator after the seed and the size.
    pub arguments: Vec<String>,
    pub reference: Option<Program>,
    /// Whether to build the solution with sanitizers and assertions.
    pub debug: bool,
}

impl Cast {
    pub fn find(host: &Host, problem: &Problem, solution: Program, debug: bool) -> Self {
        let real = |program: &Program| program.path()?.canonicalize().ok();
        let is_another =
            |program: &Program| real(program).is_none() || real(program) != real(&solution);
        let beside = |stems: &[&str]| Self::named(host, problem, stems);
        let whole = problem.whole();
        let accepted = whole
            .submissions
            .iter()
            .filter(|entry| entry.expected.required == [Verdict::Accepted])
            .map(|entry| entry.program.clone());
        // Among loose files, a `main.cpp` is less surely the answer than a `brute.cpp`.
        let (early, late) = match is_plain_folder(problem) {
            true => (beside(&REFERENCES), None),
            false => (None, beside(&REFERENCES)),
        };
        let mut references =
            early.into_iter().chain(whole.solution.clone()).chain(accepted).chain(late);
        Self {
            generator: problem
                .generator
                .clone()
                .or_else(|| beside(&GENERATORS))
                .or(whole.generator.clone()),
            reference: references.find(is_another),
            arguments: Vec::new(),
            solution,
            debug,
        }
    }

    /// The source in the problem's folder that has the earliest of these names.
    pub fn named(host: &Host, problem: &Problem, stems: &[&str]) -> Option<Program> {
        let entries = Path::new(".").join(&problem.root).read_dir().ok()?.flatten();
        let mut sources: Vec<PathBuf> = entries
            .map(|entry| problem.root.join(entry.file_name()))
            .filter(|path| host.languages.of_path(path).is_some() && path.is_file())
            .collect();
        sources.sort();
        let has_stem =
            |path: &Path, stem| path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem));
        stems
            .iter()
            .find_map(|stem| sources.iter().find(|path| has_stem(path, stem)))
            .map(Program::source)
    }
}

/// Whether nothing but its cases makes this a problem.
fn is_plain_folder(problem: &Problem) -> bool {
    problem.about.title.is_none()
        && problem.about.statement.is_none()
        && !problem.settings.is_foreign_package
}
