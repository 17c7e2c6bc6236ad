//! Writes a small, complete problem for a setter to start from.

use super::file_transaction::FileTransaction;
use crate::error::{Context, Error, Result};
use crate::formats::{COLLECTION, is_problem};
use std::fs;
use std::path::{Path, PathBuf};

/// A path within the problem, and the text to write there.
type File = (&'static str, &'static str);

macro_rules! embedded {
    ($folder:literal, $($name:literal),+) => {
        (concat!($($name),+), include_str!(concat!("problem/", $folder, "/", $($name),+)))
    };
}

macro_rules! template {
    ($language:literal, $extension:literal) => {
        Template {
            language: $language,
            programs: [
                embedded!($language, "main", $extension),
                embedded!($language, "generator", $extension),
                embedded!($language, "validator", $extension),
                embedded!($language, "solutions/accepted/one_by_one", $extension),
                embedded!($language, "solutions/wrong_answer/overflows", $extension),
            ],
            checker: embedded!($language, "checker", $extension),
            interactor: embedded!($language, "interactor", $extension),
        }
    };
}

struct Template {
    language: &'static str,
    programs: [File; 5],
    checker: File,
    interactor: File,
}

const COMMON_FILES: [File; 5] = [
    embedded!("common", "problem.toml"),
    embedded!("common", "statement.md"),
    embedded!("common", "editorial.md"),
    embedded!("common", "tests/sample/1.in"),
    embedded!("common", "tests/sample/1.out"),
];
/// The first is the default.
const TEMPLATES: [Template; 3] =
    [template!("rust", ".rs"), template!("cpp", ".cpp"), template!("python", ".py")];

#[derive(Clone, Copy)]
pub enum Jury {
    Checker,
    Interactor,
}

/// Makes the problem's folder, or adds only `jury` to a problem that is there. Returns the folder,
/// and the one file that was added, if that is all. A bare name goes under ./problems if that exists.
pub fn new_problem(
    place: &Path,
    language: Option<&str>,
    jury: Option<Jury>,
) -> Result<(PathBuf, Option<PathBuf>)> {
    let collection = Path::new(COLLECTION);
    let is_bare_name = place.iter().count() == 1;
    let folder =
        if is_bare_name && collection.is_dir() { collection.join(place) } else { place.to_owned() };
    let template = template_for(language, &folder)?;
    let jury = jury.map(|jury| match jury {
        Jury::Checker => template.checker,
        Jury::Interactor => template.interactor,
    });
    let mut transaction = FileTransaction::default();
    if let Some((name, text)) = jury.filter(|_| is_problem(&folder)) {
        transaction.write(&folder.join(name), text.as_bytes())?;
        return Ok((folder, transaction.commit().pop()));
    }
    let title = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    // The title goes into a TOML string as it is.
    let needs_escape = |character: char| character.is_control() || matches!(character, '"' | '\\');
    if title.is_empty() || title.contains(needs_escape) {
        return Err(Error::at(&folder, "is no name for a problem"));
    }
    fs::create_dir_all(folder.with_file_name("")).at(&folder)?;
    fs::create_dir(&folder).at(&folder)?;
    for (file, text) in COMMON_FILES.into_iter().chain(template.programs).chain(jury) {
        transaction.write(&folder.join(file), text.replace("{title}", title).as_bytes())?;
    }
    transaction.commit();
    Ok((folder, None))
}

/// Without a `language`, that of the main solution in `folder`, if there is one.
fn template_for(language: Option<&str>, folder: &Path) -> Result<&'static Template> {
    let Some(language) = language else {
        let own = TEMPLATES.iter().find(|template| folder.join(template.programs[0].0).is_file());
        return Ok(own.unwrap_or(&TEMPLATES[0]));
    };
    let missing = || {
        Error::new(format!("there is no problem template in {language}; use cpp, python or rust"))
    };
    TEMPLATES.iter().find(|template| template.language == language).ok_or_else(missing)
}
