//! Writes a small, complete problem for a setter to start from.

use crate::error::{Context, Error, Result};
use std::fs;
use std::path::Path;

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

/// Makes `folder`, which must not exist.
pub fn new_problem(folder: &Path) -> Result<()> {
    let name = folder.file_name().and_then(|name| name.to_str());
    let name =
        name.filter(|name| !name.contains(|c: char| c.is_control() || matches!(c, '"' | '\\')));
    let name = name.ok_or_else(|| Error::at(folder, "is no name for a problem"))?;
    fs::create_dir_all(folder.with_file_name(""))
        .and_then(|()| fs::create_dir(folder))
        .at(folder)?;
    FILES.iter().try_for_each(|(file, text)| {
        let path = folder.join(file);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, text.replace("{title}", name)))
            .at(&path)
    })
}
