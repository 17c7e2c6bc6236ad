//! What a project's judge.toml may not do. It can arrive in a downloaded folder, so it is trusted
//! no more than the sources beside it.
//!
//! `compile`, `run`, `tools`, `needs`, `env`, `checker` and `interactor` need no rule here: all of
//! them take effect inside the sandbox. The only programs that are asked about their installation
//! outside it are found on the user's PATH, never by a path that a settings file gives.

use crate::language::Row;
use std::path::{Path, PathBuf};

const ASSUME_FILENAME: &str = "--assume-filename={source}";

/// A formatter runs outside the sandbox, so a project may only choose clang-format's style. Any
/// other command is replaced by an empty one, and then the result is true.
pub fn remove_unsafe_formatter(row: &mut Row) -> bool {
    let Some(command) = &mut row.format else {
        return false;
    };
    let argv = &mut command.0;
    if !is_choice_of_style(argv) {
        argv.clear();
        return true;
    }
    if !argv.iter().any(|argument| argument == ASSUME_FILENAME) {
        argv.push(ASSUME_FILENAME.into());
    }
    false
}

fn is_choice_of_style(argv: &[String]) -> bool {
    let is_style = |argument: &str| {
        let style = argument.strip_prefix("--style=").or(argument.strip_prefix("-style="));
        style.is_some_and(|style| !style.starts_with("file:"))
    };
    let Some((program, arguments)) = argv.split_first() else {
        return false;
    };
    program == "clang-format"
        && arguments.iter().all(|argument| is_style(argument) || argument == ASSUME_FILENAME)
}

/// What `rows` let a language read that is not source code near a solution.
pub fn widening_globs<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<PathBuf> {
    let lists = rows.flat_map(|row| [&row.readable, &row.project_files, &row.path_variables]);
    lists.flatten().flatten().map(PathBuf::from).collect()
}

/// Names the paths in `added` that are outside the project, and that the user's `own` settings had
/// not made readable already.
pub fn widening_warning(file: &Path, added: &[PathBuf], own: &[PathBuf]) -> Option<String> {
    let project = file.with_file_name("").canonicalize().ok()?;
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
