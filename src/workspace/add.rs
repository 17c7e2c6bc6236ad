//! Adds a case of the user's own to a folder.

use super::file_transaction::FileTransaction;
use crate::contest::OWN_CASE_PREFIX;
use crate::error::{Error, Result};
use crate::model::Problem;
use std::path::{Path, PathBuf};

/// Writes the case beside `problem`'s others, and returns its files. `reload` loads the problem
/// again, to prove that the case will be run.
pub fn add(
    problem: &Problem,
    name: Option<&str>,
    (input, answer): (&[u8], Option<&[u8]>),
    reload: &dyn Fn() -> Result<Problem>,
) -> Result<Vec<PathBuf>> {
    if let Some(name) = name.filter(|name| name.is_empty() || name.contains('/')) {
        return Err(Error::new(format!("{name:?} is no name for a case")));
    }
    let folder = case_folder(problem);
    let path =
        |name: &str, extension: &str| folder.join(format!("{OWN_CASE_PREFIX}{name}.{extension}"));
    let is_free = |name: &String| ["in", "out", "ans"].iter().all(|end| !path(name, end).exists());
    let numbered = || (1_u32..).map(|number| number.to_string()).find(is_free);
    let name = name.map(String::from).or_else(numbered).unwrap_or_default();
    if !is_free(&name) {
        return Err(Error::at(
            &folder,
            format!("already has a case called {OWN_CASE_PREFIX}{name}"),
        ));
    }
    let mut transaction = FileTransaction::default();
    // The answer comes first, so that a watcher never runs the input without it.
    if let Some(answer) = answer {
        transaction.write(&path(&name, "out"), answer)?;
    }
    transaction.write(&path(&name, "in"), input)?;
    if reload()?.cases.len() != problem.cases.len() + 1 {
        return Err(Error::new(format!(
            "{} does not take its cases from {}, so nothing was added; `judge new` makes a folder that does",
            problem.name,
            folder.display()
        )));
    }
    Ok(transaction.commit().into_iter().rev().collect())
}

/// Where the others are, since a new `tests` folder would hide loose pairs.
fn case_folder(problem: &Problem) -> PathBuf {
    let inputs = problem.cases.iter().filter_map(|case| case.input.path());
    let tops: Vec<&Path> = inputs
        .filter_map(|path| path.strip_prefix(&problem.root).ok()?.iter().next().map(Path::new))
        .collect();
    let is_called = |top: &&&Path, name: &str| top.as_os_str().eq_ignore_ascii_case(name);
    let top = |name: &str| tops.iter().find(|top| is_called(top, name)).copied();
    let usual = (tops.is_empty() || top("samples").is_some()).then_some(Path::new("tests"));
    match top("tests").or(top("test")).or(usual) {
        Some(name) => problem.root.join(name),
        None => problem.root.clone(),
    }
}
