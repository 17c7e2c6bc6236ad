//! Adds a case of the user's own to a folder.

use super::file_transaction::FileTransaction;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::formats::{Loader, is_named_for_cases, own_case_folder};
use crate::host::Host;
use crate::model::{OWN_CASE_PREFIX, Problem};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Whose case it is.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    /// Every solution that is tested in this folder; `None` for the current one.
    Folder(Option<&'a Path>),
    Solution(&'a Path),
}

/// The problem that a case is added to, which may have no cases yet.
pub fn open(host: &Host, owner: Owner) -> Result<Problem> {
    let problem = match load(host, owner) {
        Err(error) if error.kind() == ErrorKind::NoCases => Problem::default(),
        loaded => loaded?,
    };
    let is_read_only = problem.is_bundled || problem.archive.is_some();
    if is_read_only && matches!(owner, Owner::Folder(_)) {
        let name = problem.reference();
        return Err(Error::new(format!(
            "{name} cannot be changed; `judge new {name}` makes a folder to add cases to"
        )));
    }
    Ok(problem)
}

fn load(host: &Host, owner: Owner) -> Result<Problem> {
    match owner {
        Owner::Folder(Some(folder)) => Loader(host).load(folder),
        Owner::Folder(None) => Loader(host).for_solution(None),
        Owner::Solution(path) if path.metadata().at(path)?.is_dir() => {
            Err(Error::at(path, "is a folder; --for takes a solution, and -p a folder"))
        }
        Owner::Solution(path) => Loader(host).for_solution(Some(path)),
    }
}

pub struct NewCase<'a> {
    /// What follows `user-` in its name; `None` for the next free number.
    pub name: Option<&'a str>,
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

/// Writes the case beside the others of the problem that [`open`] finds, and returns its files.
pub fn add(host: &Host, owner: Owner, case: NewCase) -> Result<Vec<PathBuf>> {
    let NewCase { name, input, answer } = case;
    let problem = &open(host, owner)?;
    if input.is_empty() && answer.is_none() {
        return Err(Error::new("the case is empty; pass --input and --answer, or two files"));
    }
    if let Some(name) =
        name.filter(|name| name.is_empty() || name.contains(std::path::is_separator))
    {
        return Err(Error::new(format!("{name:?} is no name for a case")));
    }
    let folder = match owner {
        Owner::Folder(_) => case_folder(problem),
        Owner::Solution(path) => own_case_folder(path),
    };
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
    if load(host, owner)?.cases.len() != problem.cases.len() + 1 {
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
    } else if let Some(folder) = tops
        .iter()
        .find(|top| is_named_for_cases(Path::new(top)) && problem.root.join(top).is_dir())
    {
        problem.root.join(folder)
    } else {
        problem.root.clone()
    }
}
