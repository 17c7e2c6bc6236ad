//! Saves a failing input as a new case. Nothing is ever overwritten.

use super::{FailingInput, Reduction};
use crate::engine::Session;
use crate::error::{Context, Result};
use crate::model::{Case, Program};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const ANSWER_EXTENSIONS: [&str; 4] = ["out", "ans", "ok", "expected"];

pub struct Saved {
    pub input: PathBuf,
    /// The input before shrinking.
    pub original: Option<PathBuf>,
    /// Whether it lies among the problem's cases, so that `judge test` runs it.
    pub is_case: bool,
}

/// Where new cases go, and how they are named.
struct SaveLocation {
    folder: PathBuf,
    prefix: String,
    answer_extension: &'static str,
    is_case: bool,
}

/// The original is saved too if it differs and `keeps_original`.
pub fn save(
    session: &Session,
    solution: &Program,
    reduction: &Reduction,
    keeps_original: bool,
) -> Result<Saved> {
    let mut original = None;
    if keeps_original && reduction.is_smaller() {
        original = Some(&reduction.original);
    }
    let save_in = |location: SaveLocation| location.save(&reduction.best, original);
    let fallback = SaveLocation::beside_solution(session, solution);
    match SaveLocation::among_cases(session, solution) {
        // The problem's folder may be someone else's.
        Some(location) => save_in(location).or_else(|error| save_in(fallback).map_err(|_| error)),
        None => save_in(fallback),
    }
}

fn is_cached(session: &Session, path: &Path) -> bool {
    path.starts_with(session.host.cache.root())
}

impl SaveLocation {
    fn beside_solution(session: &Session, solution: &Program) -> Self {
        let own_path = solution.path().filter(|path| !is_cached(session, path));
        Self {
            folder: own_path.and_then(Path::parent).unwrap_or(Path::new("")).join("stress"),
            prefix: format!("{}-", session.problem.name.trim_start_matches(['.', '/'])),
            answer_extension: ANSWER_EXTENSIONS[0],
            is_case: false,
        }
    }

    /// `None` if the problem's cases are not the user's own files.
    fn among_cases(session: &Session, solution: &Program) -> Option<Self> {
        let problem = session.problem;
        let own_cases: Vec<(&Case, &Path)> = problem
            .cases
            .iter()
            .filter_map(|case| Some((case, case.input.path()?)))
            .filter(|(_, path)| !is_cached(session, path))
            .collect();
        let neighbour = own_cases.iter().rfind(|(case, _)| !case.is_sample).or(own_cases.last());
        let is_own_problem =
            problem.root.join("problem.toml").is_file() && !is_cached(session, &problem.root);
        let folder = match neighbour {
            Some((_, path)) => {
                let folder = path.parent()?;
                // A case in tests/sample would be taken for one of the statement's.
                if folder.ends_with("tests/sample") || folder.ends_with("data/sample") {
                    folder.with_file_name("secret")
                } else {
                    folder.to_owned()
                }
            }
            None if problem.cases.is_empty() && !problem.is_bundled => problem.root.join("tests"),
            // All of a setter's cases may be generated.
            None if is_own_problem => problem.root.join("tests/secret"),
            None => return None,
        };
        let extension = neighbour.and_then(|(case, _)| case.answer.as_ref()?.path()?.extension());
        let answer_extension =
            ANSWER_EXTENSIONS.into_iter().find(|known| extension == Some(known.as_ref()));

        // In a contest's folder, a case belongs to the solution that it is named after.
        let stem = solution.path().and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        let is_named_after_solution =
            |(case, _): &(&Case, &Path)| case.name.to_lowercase().starts_with(&stem.to_lowercase());
        let needs_stem = !own_cases.is_empty()
            && own_cases.iter().all(is_named_after_solution)
            && !"stress".starts_with(&*stem);
        Some(Self {
            folder,
            prefix: if needs_stem { format!("{stem}-stress-") } else { "stress-".into() },
            answer_extension: answer_extension.unwrap_or(ANSWER_EXTENSIONS[0]),
            is_case: true,
        })
    }

    fn save(&self, best: &FailingInput, original: Option<&FailingInput>) -> Result<Saved> {
        let folder = Path::new(".").join(&self.folder);
        fs::create_dir_all(&folder).at(&self.folder)?;
        let entries = folder.read_dir().at(&self.folder)?.flatten();
        let numbers =
            entries.filter_map(|entry| self.number_of(&entry.file_name().to_string_lossy()));
        let mut number = u64::from(numbers.max().unwrap_or(0));
        let name = loop {
            number += 1;
            let name = format!("{}{number}", self.prefix);
            match self.write_case(&name, best) {
                Ok(()) => break name,
                // Another judge has taken the name meanwhile.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error).at(&self.folder),
            }
        };
        let mut saved =
            Saved { input: self.path(&name, "in"), original: None, is_case: self.is_case };
        if let Some(original) = original {
            let name = format!("{name}-original");
            self.write_case(&name, original).at(&self.folder)?;
            saved.original = Some(self.path(&name, "in"));
        }
        Ok(saved)
    }

    /// As in 3 for `stress-3-original.in`.
    fn number_of(&self, file_name: &str) -> Option<u32> {
        let file_name = file_name.to_lowercase();
        let rest = file_name.strip_prefix(&self.prefix.to_lowercase())?;
        rest.split(['.', '-']).next()?.parse().ok()
    }

    fn path(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{name}.{extension}"))
    }

    /// A case that cannot be written whole is not left in part.
    fn write_case(&self, name: &str, failure: &FailingInput) -> io::Result<()> {
        let mut created = Vec::new();
        let mut write = |extension: &str, bytes: &[u8]| {
            let path = self.path(name, extension);
            let mut file = fs::File::create_new(&path)?;
            created.push(path);
            file.write_all(bytes)
        };
        let mut written = write("in", &failure.input);
        if let (Ok(()), Some(answer)) = (&written, &failure.answer) {
            written = write(self.answer_extension, answer);
        }
        if written.is_err() {
            for path in created {
                let _ = fs::remove_file(path);
            }
        }
        written
    }
}
