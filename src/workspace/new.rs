//! Makes a learner's folder: a starter file, the statement and the samples.

use super::file_transaction::{FileTransaction, is_vacant, quoted};
use crate::cancel::Cancel;
use crate::contest::{Contest, ContestProblem, ProblemId, lasting_reference};
use crate::engine::{Session, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::CaseFile;
use crate::formats::Loader;
use crate::host::Host;
use crate::language::Language;
use crate::model::{Problem, Settings};
use crate::text::read_text;
use std::fs::File;
use std::path::{Path, PathBuf};

pub(super) const MARKER: &str = "problem.toml";
const DEFAULT_LANGUAGE: &str = "cpp";
const BUILT_IN: [(&str, &str); 7] = [
    ("c", include_str!("starters/main.c")),
    ("cpp", include_str!("starters/main.cpp")),
    ("go", include_str!("starters/main.go")),
    ("java", include_str!("starters/Main.java")),
    ("js", include_str!("starters/main.js")),
    ("py", include_str!("starters/main.py")),
    ("rs", include_str!("starters/main.rs")),
];

/// The file that a solution starts as. It is called `main`, so that commands find it unnamed.
pub struct Starter {
    pub file_name: String,
    text: String,
}

impl Starter {
    /// `template`, else the user's own for the language, else a built-in one. Without a
    /// language, that of the user's only template, else C++.
    pub fn choose(host: &Host, language: Option<&str>, template: Option<&Path>) -> Result<Self> {
        let languages = &host.languages;
        let mut templates = own_templates(host);
        let language = match (template, language, &templates[..]) {
            (Some(path), chosen, _) => languages.of_source(path, chosen)?,
            (None, None, [only]) => languages.of_source(only, None)?,
            (None, chosen, _) => languages.named(chosen.unwrap_or(DEFAULT_LANGUAGE))?,
        };
        let extension = extension_of(language);
        // PyPy shares Python's templates, since their files have the same extension.
        let language_id = |path: &Path| languages.of_path(path).map(|found| &found.id);
        let family = language_id(&Path::new("main").with_extension(extension));
        templates.retain(|path| language_id(path) == family);
        let named_after_language = templates
            .iter()
            .find(|path| path.file_stem().is_some_and(|stem| *stem == *language.id));
        let own_template = named_after_language.or(templates.first()).map(PathBuf::as_path);
        let built_in = BUILT_IN.iter().find(|(own_extension, _)| *own_extension == extension);
        let text = match template.or(own_template) {
            Some(path) => read_text(path)?,
            None => built_in.map_or("", |(_, text)| text).into(),
        };
        let stem = if extension == "java" { "Main" } else { "main" };
        Ok(Self { file_name: format!("{stem}.{extension}"), text })
    }

    pub(super) fn write(&self, transaction: &mut FileTransaction, folder: &Path) -> Result<()> {
        transaction.write(&folder.join(&self.file_name), self.text.as_bytes())
    }
}

/// The sources in the user's templates folder, sorted.
fn own_templates(host: &Host) -> Vec<PathBuf> {
    let mut templates = Vec::new();
    let entries = host.config.settings_folder.join("templates").read_dir();
    for entry in entries.into_iter().flatten().flatten() {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && host.languages.of_path(&entry.path()).is_some() {
            templates.push(entry.path());
        }
    }
    templates.sort();
    templates
}

/// A language such as PyPy claims no file extension, but its modules have one.
fn extension_of(language: &Language) -> &str {
    let of_modules = || language.modules.iter().find_map(|pattern| pattern.strip_prefix("*."));
    language.extensions.first().map(String::as_str).or_else(of_modules).unwrap_or(&language.id)
}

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
        starter.write(&mut transaction, folder)?;
        return Ok(transaction.commit());
    }
    starter.write(&mut transaction, folder)?;
    let reference = lasting_reference(problem)?;
    let problem = problem.whole();
    if let Some(path) = &problem.about.statement {
        let name = Path::new("statement").with_extension(path.extension().unwrap_or_default());
        transaction.write(&folder.join(name), File::open(path).at(path)?)?;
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
    starter.write(&mut transaction, folder)?;
    let marker = "# time_limit = 2       # CPU seconds\n# memory_limit = 1024  # MiB\n";
    transaction.write(&folder.join(MARKER), marker.as_bytes())?;
    Ok(transaction.commit())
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
