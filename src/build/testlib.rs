//! Finds the testlib.h that a contest keeps once for all of its problems.

use crate::os::RealPath;
use crate::text::c_lines;
use std::fs;
use std::path::{Path, PathBuf};

pub const HEADER: &str = "testlib.h";
/// Reaches a contest's folder from `contest/problems/a/input_validators/strict/`.
const LEVELS_UP: usize = 5;
const SUBFOLDERS: [&str; 6] = ["", "include", "common", "lib", "testlib", "third_party"];

/// The nearest testlib.h above `source`, if that includes one and has none beside it.
pub fn shared_header(source: &Path) -> Option<PathBuf> {
    let source = source.real_path().ok()?;
    if source.with_file_name(HEADER).exists() {
        return None;
    }
    let lines = c_lines(&fs::read(&source).ok()?);
    lines.iter().find(|line| line.included().is_some_and(|header| header.name == HEADER))?;
    let folders = source.ancestors().skip(1).take(LEVELS_UP);
    let mut candidates = folders.flat_map(|folder| SUBFOLDERS.map(|inner| folder.join(inner)));
    candidates.find_map(|folder| Some(folder.join(HEADER)).filter(|path| path.is_file()))
}
