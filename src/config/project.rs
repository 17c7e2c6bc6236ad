//! What a project's judge.toml may not do. It can arrive in a downloaded folder, so it is trusted
//! no more than the sources beside it.
//!
//! `compile`, `run`, `format`, `tools`, `needs`, `env`, `checker` and `interactor` need no rule here: all of
//! them take effect inside the sandbox. The only programs that are asked about their installation
//! outside it are found on the user's PATH, never by a path that a settings file gives.

use crate::language::Row;
use crate::os::RealPath;
use std::path::{Path, PathBuf};

/// What `rows` let a language read that is not source code near a solution.
pub fn widening_globs<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<PathBuf> {
    let lists = rows.flat_map(|row| [&row.readable, &row.project_files, &row.path_variables]);
    lists.flatten().flatten().map(PathBuf::from).collect()
}

/// Names the paths in `added` that are outside the project, and that the user's `own` settings had
/// not made readable already.
pub fn widening_warning(file: &Path, added: &[PathBuf], own: &[PathBuf]) -> Option<String> {
    let project = file.with_file_name("").real_path().ok()?;
    let is_inside = |path: &Path| path.starts_with(&project) && path != project;
    let new_paths: Vec<String> = added
        .iter()
        .filter(|path| !is_inside(path) && !own.iter().any(|allowed| path.starts_with(allowed)))
        .map(|path| path.display().to_string())
        .collect();
    if new_paths.is_empty() {
        return None;
    }
    Some(format!("{} lets every program read {}", file.display(), new_paths.join(", ")))
}
