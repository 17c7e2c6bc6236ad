//! Adds a case of the user's own to a folder.

use super::file_transaction::FileTransaction;
use crate::contest::OWN_CASE_PREFIX;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::Loader;
use crate::host::Host;
use crate::model::Problem;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The problem in `folder`, or else in the current folder, which may have no cases yet.
pub fn open(host: &Host, folder: Option<&Path>) -> Result<Problem> {
    let problem = match load(host, folder) {
        Err(error) if error.kind() == ErrorKind::NoCases => Problem::default(),
        loaded => loaded?,
    };
    if problem.is_bundled || problem.archive.is_some() {
        let name = problem.reference();
        return Err(Error::new(format!(
            "{name} cannot be changed; `judge new {name}` makes a folder to add cases to"
        )));
    }
    Ok(problem)
}

fn load(host: &Host, folder: Option<&Path>) -> Result<Problem> {
    match folder {
        Some(folder) => Loader(host).load(folder),
        None => Loader(host).for_solution(None),
    }
}

pub struct NewCase<'a> {
    /// What follows `user-` in its name; `None` for the next free number.
    pub name: Option<&'a str>,
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

/// Writes the case beside the others of the problem that [`open`] finds, and returns its files.
pub fn add(host: &Host, problem_folder: Option<&Path>, case: NewCase) -> Result<Vec<PathBuf>> {
    let NewCase { name, input, answer } = case;
    let problem = &open(host, problem_folder)?;
    if input.is_empty() && answer.is_none() {
        return Err(Error::new("the case is empty; pass --input and --answer, or two files"));
    }
    if let Some(name) = name.filter(|name| name.is_empty() || name.contains('/')) {
        return Err(Error::new(format!("{name:?} is no name for a case")));
    }
    let folder = case_folder(problem);
    let path =
        |name: &str, extension: &str| folder.join(format!("{OWN_CASE_PREFIX}{name}.{extension}"));
    let is_free = |name: &String| {
        ["in", "out", "ans"].iter().all(|extension| !path(name, extension).exists())
    };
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
    // Loading the problem again shows whether the case will be run.
    if load(host, problem_folder)?.cases.len() != problem.cases.len() + 1 {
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
    // The first part of each input's path within the problem.
    let tops: Vec<&OsStr> =
        inputs.filter_map(|path| path.strip_prefix(&problem.root).ok()?.iter().next()).collect();
    let find = |name: &str| tops.iter().find(|top| top.eq_ignore_ascii_case(name));
    if let Some(existing) = find("tests").or(find("test")) {
        problem.root.join(existing)
    } else if tops.is_empty() || find("samples").is_some() {
        problem.root.join("tests")
    } else {
        problem.root.clone()
    }
}
