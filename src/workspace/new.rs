//! Makes a learner's folder: a starter file, the statement and the samples.

use super::file_transaction::{FileTransaction, is_vacant, quoted};
use super::starter::{Facts, Starter};
use crate::cancel::Cancel;
use crate::contest::{Contest, ContestProblem, ProblemId, lasting_reference};
use crate::engine::{Session, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::CaseFile;
use crate::formats::Loader;
use crate::host::Host;
use crate::model::{Problem, Settings};
use crate::statement::joined_sections;
use crate::text::read_toml;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

pub const MARKER: &str = "problem.toml";

/// Makes `folder` for `problem` and returns the new files.
/// A folder that was started for the same problem gains only a starter that it lacks.
pub fn for_problem(
    host: &Host,
    problem: &Problem,
    folder: &Path,
    starter: &Starter,
    cancel: &Cancel,
) -> Result<Vec<PathBuf>> {
    let mut transaction = FileTransaction::default();
    if !is_vacant(folder) {
        if folder.join(&starter.file_name).exists() || !is_started_for(host, problem, folder) {
            return Err(already_exists(folder));
        }
        starter.write(&mut transaction, folder, &Facts::of(problem))?;
        return Ok(transaction.commit());
    }
    starter.write(&mut transaction, folder, &Facts::of(problem))?;
    let reference = lasting_reference(problem)?;
    let problem = problem.whole();
    match &problem.about.statement {
        Some(sections) if sections.is_dir() => {
            transaction
                .write(&folder.join("statement.tex"), joined_sections(sections)?.as_bytes())?;
        }
        Some(path) => {
            let name = Path::new("statement").with_extension(path.extension().unwrap_or_default());
            transaction.write(&folder.join(name), File::open(path).at(path)?)?;
        }
        None => {}
    }
    let session = Session::untimed(host, problem, &Settings::default(), cancel)?;
    for (index, case) in problem.cases.iter().filter(|case| case.is_sample).enumerate() {
        let ready = session.produce(case, Trust::Hashes, cancel)?;
        for (extension, data) in
            [("in", Some(&ready.case.input)), ("out", ready.case.answer.as_ref())]
        {
            if let Some(data) = data {
                let file = CaseFile::open(data, false)?;
                transaction.write(&sample_path(folder, index, extension), file.reader())?;
            }
        }
    }
    let marker = format!(
        "# The limits and the checking are that problem's, and `judge submit` runs all its cases.\n\
         based_on = {}\n",
        quoted(&reference)
    );
    transaction.write(&folder.join(MARKER), marker.as_bytes())?;
    cancel.check()?;
    Ok(transaction.commit())
}

/// Makes a folder for each of the contest's problems, named after it. The clock is running, so a
/// folder that cannot be made does not stop the others.
pub fn for_contest(
    host: &Host,
    contest: &Contest,
    starter: &Starter,
    cancel: &Cancel,
) -> Vec<Result<PathBuf>> {
    let make = |listed: &ContestProblem| {
        let folder = folder_for(&listed.id.name);
        for_problem(host, &listed.load(host)?, &folder, starter, cancel)?;
        Ok(folder)
    };
    contest.plan.problems.iter().map(make).collect()
}

/// Makes `folder` for a problem that the judge does not have, and returns the new files.
pub fn blank(folder: &Path, starter: &Starter) -> Result<Vec<PathBuf>> {
    if !is_vacant(folder) {
        return Err(already_exists(folder));
    }
    let mut transaction = FileTransaction::default();
    let title = &folder.to_string_lossy();
    let facts = Facts { title, url: "", contest: "", limits: Settings::default().limits() };
    starter.write(&mut transaction, folder, &facts)?;
    let marker = "# time_limit = 2       # CPU seconds\n# memory_limit = 1024  # MiB\n";
    transaction.write(&folder.join(MARKER), marker.as_bytes())?;
    Ok(transaction.commit())
}

/// Makes `folder` with `files`, such as a server hands out for the problem at the address `url`.
pub fn with_files(
    folder: &Path,
    files: &BTreeMap<String, Vec<u8>>,
    starter: &Starter,
    title: &str,
    url: &str,
) -> Result<Vec<PathBuf>> {
    if !is_vacant(folder) {
        return Err(Error::at(
            folder,
            "already exists, and is left as it is; --into chooses another place",
        ));
    }
    let mut transaction = FileTransaction::default();
    for (name, contents) in files {
        transaction.write(&folder.join(name), &contents[..])?;
    }
    let stated: StatedLimits = read_toml(&folder.join(MARKER))?;
    let settings = Settings {
        time_limit: stated.time_limit,
        memory_limit: stated.memory_limit,
        ..Settings::default()
    };
    settings.validate().map_err(|cause| Error::at(&folder.join(MARKER), cause))?;
    starter.write(
        &mut transaction,
        folder,
        &Facts { title, url, contest: "", limits: settings.limits() },
    )?;
    Ok(transaction.commit())
}

#[derive(serde::Deserialize)]
struct StatedLimits {
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
}

/// An outside package may call itself anything, but its folder goes in the current one.
pub fn folder_for(problem_name: &str) -> PathBuf {
    Path::new(problem_name).file_name().unwrap_or("problem".as_ref()).into()
}

pub(super) fn sample_path(folder: &Path, index: usize, extension: &str) -> PathBuf {
    folder.join(format!("tests/sample-{}.{extension}", index + 1))
}

fn is_started_for(host: &Host, problem: &Problem, folder: &Path) -> bool {
    let id = |problem: &Problem| ProblemId::of(host, problem).ok();
    folder.join(MARKER).is_file()
        && Loader(host)
            .load(folder)
            .is_ok_and(|there| there.base.is_some() && id(&there) == id(problem))
}

fn already_exists(folder: &Path) -> Error {
    Error::at(
        folder,
        "already exists, and is left as it is; `judge new --into` makes another folder",
    )
}
