//! Finds the generator and the reference that the user did not name.

use crate::host::Host;
use crate::model::{GeneratorCall, Problem, Program, Verdict};
use std::path::{Path, PathBuf};

const GENERATORS: [&str; 2] = ["generator", "gen"];
const REFERENCES: [&str; 6] = ["reference", "ref", "brute", "bruteforce", "brute_force", "naive"];

/// The programs of a stress test, apart from those that the problem's settings name.
pub struct StressPrograms {
    pub solution: Program,
    pub generator: Option<Program>,
    /// The generator's, in which `GeneratorCall`'s marks stand for the seed and the size.
    pub arguments: Vec<String>,
    pub reference: Option<Program>,
    /// Whether to build the solution with sanitizers and assertions.
    pub debug: bool,
}

impl StressPrograms {
    pub fn find(host: &Host, problem: &Problem, solution: Program, debug: bool) -> Self {
        let whole = problem.whole();
        let generator = problem.generator.clone();
        let generator = generator.or_else(|| Self::named(host, problem, &GENERATORS));
        let generator = generator.or(whole.generator.clone());
        // Of several generators, the first that takes a seed and a size.
        let mut sized = whole.generator_calls.iter().filter(|call| call.largest_size.is_some());
        let generator = generator.or_else(|| Some(sized.next()?.program.clone()));

        let mut references: Vec<Program> = whole.solution.iter().cloned().collect();
        for submission in &whole.submissions {
            if submission.expected.required == [Verdict::Accepted] {
                references.push(submission.program.clone());
            }
        }
        if let Some(named) = Self::named(host, problem, &REFERENCES) {
            // Among loose files, `brute.cpp` is more likely to be right than `main.cpp`.
            let position = if is_plain_folder(problem) { 0 } else { references.len() };
            references.insert(position, named);
        }
        let reference = references.into_iter().find(|program| !is_same_file(program, &solution));
        let arguments = vec![GeneratorCall::SEED.into(), GeneratorCall::SIZE.into()];
        Self { solution, generator, arguments, reference, debug }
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

fn is_same_file(first: &Program, second: &Program) -> bool {
    let real_path = |program: &Program| program.path()?.canonicalize().ok();
    real_path(first).is_some_and(|path| Some(path) == real_path(second))
}

/// Whether nothing but its cases makes this a problem.
fn is_plain_folder(problem: &Problem) -> bool {
    problem.about.title.is_none()
        && problem.about.statement.is_none()
        && !problem.settings.is_foreign_package
}
