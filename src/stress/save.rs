//! Saves a failing input as a new case. Nothing is ever overwritten.

use super::{Failure, Reduction};
use crate::engine::Session;
use crate::error::{Context, Result};
use crate::model::{Case, Program};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

const ANSWER_ENDINGS: [&str; 4] = ["out", "ans", "ok", "expected"];

pub struct Saved {
    pub input: PathBuf,
    /// The input before shrinking.
    pub original: Option<PathBuf>,
    /// Whether it lies among the problem's cases, so that `judge test` runs it.
    pub is_case: bool,
}

/// Where new cases go, and how they are named.
struct Shelf {
    folder: PathBuf,
    prefix: String,
    answer_ending: &'static str,
    is_case: bool,
}

/// The original is saved too if it differs and `keeps_original`.
pub fn save(
    session: &Session,
    solution: &Program,
    reduction: &Reduction,
    keeps_original: bool,
) -> Result<Saved> {
    let aside = Shelf {
        folder: solution
            .path()
            .filter(|path| !is_cached(session, path))
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
            .join("stress"),
        prefix: format!("{}-", session.problem.name.trim_start_matches(['.', '/'])),
        answer_ending: ANSWER_ENDINGS[0],
        is_case: false,
    };
    let original = Some(&reduction.original).filter(|_| keeps_original && reduction.is_smaller());
    let put = |shelf: &Shelf| shelf.put(&reduction.best, original);
    match among_cases(session, solution) {
        // The problem's folder may be someone else's.
        Some(shelf) => put(&shelf).or_else(|error| put(&aside).map_err(|_| error)),
        None => put(&aside),
    }
}

fn is_cached(session: &Session, path: &Path) -> bool {
    path.starts_with(session.host.cache.root())
}

/// `None` if the problem's cases are not the user's own files.
fn among_cases(session: &Session, solution: &Program) -> Option<Shelf> {
    let problem = session.problem;
    let own: Vec<(&Case, &Path)> = problem
        .cases
        .iter()
        .filter_map(|case| Some((case, case.input.path()?)))
        .filter(|(_, path)| !is_cached(session, path))
        .collect();
    let neighbour = own.iter().rfind(|(case, _)| !case.is_sample).or(own.last());
    let folder = match neighbour {
        Some((_, path)) => {
            let folder = path.parent()?;
            // A case in tests/sample would pass for one of the statement's.
            let is_samples = folder.ends_with("sample")
                && folder.parent().is_some_and(|above| above.ends_with("tests"));
            if is_samples { folder.with_file_name("secret") } else { folder.to_owned() }
        }
        None if problem.cases.is_empty() && !problem.is_bundled => problem.root.join("tests"),
        None => return None,
    };
    let ending = neighbour.and_then(|(case, _)| case.answer.as_ref()?.path()?.extension());
    // In a contest's folder, a case belongs to the solution that it is named after.
    let stem = solution.path().and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    let is_named_after =
        |(case, _): &(&Case, &Path)| case.name.to_lowercase().starts_with(&stem.to_lowercase());
    let is_shared = !stem.is_empty()
        && !own.is_empty()
        && own.iter().all(is_named_after)
        && !"stress".starts_with(&*stem);
    Some(Shelf {
        folder,
        prefix: if is_shared { format!("{stem}-stress-") } else { "stress-".into() },
        answer_ending: ANSWER_ENDINGS
            .into_iter()
            .find(|known| ending == Some(known.as_ref()))
            .unwrap_or(ANSWER_ENDINGS[0]),
        is_case: true,
    })
}

impl Shelf {
    fn put(&self, best: &Failure, original: Option<&Failure>) -> Result<Saved> {
        let folder = Path::new(".").join(&self.folder);
        fs::create_dir_all(&folder).at(&self.folder)?;
        let entries = folder.read_dir().at(&self.folder)?.flatten();
        let numbers = entries.filter_map(|entry| {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            name.strip_prefix(&self.prefix.to_lowercase())?
                .split(['.', '-'])
                .next()?
                .parse::<u32>()
                .ok()
        });
        let mut number = u64::from(numbers.max().unwrap_or(0));
        let name = loop {
            number += 1;
            let name = format!("{}{number}", self.prefix);
            // Another judge may have taken the name meanwhile.
            match self.write_case(&name, best) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                written => break written.map(|()| name).at(&self.folder)?,
            }
        };
        let original_name = format!("{name}-original");
        original
            .map(|failure| self.write_case(&original_name, failure))
            .transpose()
            .at(&self.folder)?;
        Ok(Saved {
            input: self.path(&name, "in"),
            original: original.map(|_| self.path(&original_name, "in")),
            is_case: self.is_case,
        })
    }

    fn path(&self, name: &str, ending: &str) -> PathBuf {
        self.folder.join(format!("{name}.{ending}"))
    }

    /// A case that cannot be written whole is not left in part.
    fn write_case(&self, name: &str, failure: &Failure) -> std::io::Result<()> {
        let mut created = Vec::new();
        let mut write = |ending: &str, bytes: &[u8]| {
            let mut file = fs::File::create_new(self.path(name, ending))?;
            created.push(self.path(name, ending));
            file.write_all(bytes)
        };
        let written = write("in", &failure.input).and_then(|()| {
            failure.answer.iter().try_for_each(|answer| write(self.answer_ending, answer))
        });
        written.inspect_err(|_| created.iter().for_each(|path| drop(fs::remove_file(path))))
    }
}
