//! Writes a small, complete problem for a setter to start from.

use super::file_transaction::FileTransaction;
use crate::error::{Context, Error, Result};
use crate::formats::COLLECTION;
use std::fs;
use std::path::{Path, PathBuf};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("problem/", $name)))),*]
    };
}

const FILES: [(&str, &str); 10] = files![
    "problem.toml",
    "statement.md",
    "editorial.md",
    "main.rs",
    "generator.rs",
    "validator.rs",
    "tests/sample/1.in",
    "tests/sample/1.out",
    "solutions/accepted/one_by_one.rs",
    "solutions/wrong_answer/overflows.rs"
];

/// Makes the problem's folder, which must not exist, and returns it. A bare name goes under
/// ./problems if that exists.
pub fn new_problem(place: &Path) -> Result<PathBuf> {
    let collection = Path::new(COLLECTION);
    let is_bare_name = place.iter().count() == 1;
    let folder =
        if is_bare_name && collection.is_dir() { collection.join(place) } else { place.to_owned() };
    let title = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    // The title goes into a TOML string as it is.
    let needs_escape = |character: char| character.is_control() || matches!(character, '"' | '\\');
    if title.is_empty() || title.contains(needs_escape) {
        return Err(Error::at(&folder, "is no name for a problem"));
    }
    fs::create_dir_all(folder.with_file_name("")).at(&folder)?;
    fs::create_dir(&folder).at(&folder)?;
    let mut transaction = FileTransaction::default();
    for (file, text) in FILES {
        transaction.write(&folder.join(file), text.replace("{title}", title).as_bytes())?;
    }
    transaction.commit();
    Ok(folder)
}
