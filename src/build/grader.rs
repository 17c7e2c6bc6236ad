//! An IOI-style task as contestants get it: the solution has no `main`, and a grader lies beside it.

use super::unit::Unit;
use crate::text::c_lines;
use std::path::PathBuf;

const NAMES: [&str; 4] = ["grader", "Grader", "sample_grader", "stub"];

/// The grader to compile with `unit`, if it needs one.
pub fn beside(unit: &Unit) -> Option<PathBuf> {
    if !unit.language.has_headers() {
        return None;
    }
    let extension = unit.path.extension()?;
    let mut candidates = NAMES.iter().map(|name| unit.folder.join(name).with_extension(extension));
    let grader = candidates.find(|path| path.is_file())?;
    // Some solutions include their grader.
    let name = grader.file_name()?.to_str()?;
    let lines = c_lines(&unit.contents);
    let is_whole = lines.iter().any(|line| {
        line.words().any(|word| word == "main")
            || line.included().is_some_and(|header| header.name.ends_with(name))
    });
    (!is_whole).then_some(grader)
}
