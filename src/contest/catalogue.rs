//! The problems within reach, and how far a user has come with each.

use super::history::Progress;
use super::{ProblemId, is_minimised};
use crate::archive::is_zip;
use crate::error::Result;
use crate::formats::{Loader, is_problem};
use crate::host::Host;
use crate::model::{Difficulty, Problem};
use crate::text::natural_order;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Serialize)]
pub struct Listing {
    /// What to pass to `judge show`.
    pub name: String,
    pub title: Option<String>,
    pub difficulty: Option<Difficulty>,
    pub topics: Vec<String>,
    pub bundled: bool,
    #[serde(flatten)]
    pub progress: Progress,
}

/// The bundled problems, then those in `folder`, its sub-folders and its `problems` folder.
/// A broken one is passed to `warn`.
pub fn list(
    host: &Host,
    folder: &Path,
    progress: &HashMap<ProblemId, Progress>,
    warn: &dyn Fn(String),
) -> Result<Vec<Listing>> {
    let loader = Loader(host);
    let mut problems = loader.bundled()?;
    let near =
        is_problem(folder).then(|| folder.to_owned()).into_iter().chain(problem_folders(folder));
    for path in near.chain(folders_and_zips(&folder.join("problems"))) {
        match loader.load(&Path::new(".").join(&path)) {
            Ok(problem) if problem.cases.is_empty() && !is_problem(&path) => {}
            Ok(problem) => problems.push(problem),
            Err(error) => warn(error.to_string()),
        }
    }
    let (mut listings, mut seen) = (Vec::new(), HashSet::new());
    for problem in &problems {
        let id = ProblemId::of(host, problem)?;
        let progress = progress.get(&id).cloned().unwrap_or_default();
        listings.extend(seen.insert(id).then(|| listing(problem, progress)));
    }
    Ok(listings)
}

fn listing(problem: &Problem, mut progress: Progress) -> Listing {
    if is_minimised(problem) {
        progress.best_score = progress.lowest_score;
    }
    let (about, reference) = (problem.about.clone(), problem.reference());
    Listing {
        name: reference.trim_start_matches("./").to_owned(),
        title: about.title,
        difficulty: about.difficulty,
        topics: about.topics,
        bundled: problem.whole().is_bundled,
        progress,
    }
}

/// The sub-folders of `folder` that have a problem's marker file.
pub(super) fn problem_folders(folder: &Path) -> Vec<PathBuf> {
    folders_and_zips(folder).into_iter().filter(|path| is_problem(path)).collect()
}

pub(super) fn folders_and_zips(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> =
        visible.map(|entry| entry.path()).filter(|path| path.is_dir() || is_zip(path)).collect();
    paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    paths
}
