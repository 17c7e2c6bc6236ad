//! Finds the headers and modules beside a source, which are all that it may read there.

use crate::exec::Secrets;
use crate::os::RealPath;
use glob::Pattern;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// A source may sit at the top of a home folder, so the search is bounded, nearest first.
const MAX_DEPTH: usize = 6;
const MAX_ENTRIES_BELOW: usize = 10_000;
const MAX_MODULES_BELOW: usize = 2_000;
const BUILD_FOLDERS: &[&str] = &["target", "node_modules", "__pycache__", "venv"];

/// The files and folders under `folder` whose names match `patterns`, sorted.
pub fn find(folder: &Path, patterns: &[String], secrets: &Secrets) -> Vec<PathBuf> {
    let patterns: Vec<Pattern> =
        patterns.iter().filter_map(|pattern| Pattern::new(pattern).ok()).collect();
    let matches = |name: &str| patterns.iter().any(|pattern| pattern.matches(name));
    let mut found = Vec::new();
    let mut pending = VecDeque::from([(folder.to_owned(), 0)]);
    let mut entries_below = 0;
    while let Some((current, depth)) = pending.pop_front() {
        for entry in current.read_dir().into_iter().flatten().flatten() {
            entries_below += usize::from(depth > 0);
            if depth > 0 && (entries_below > MAX_ENTRIES_BELOW || found.len() > MAX_MODULES_BELOW) {
                pending.clear();
                break;
            }
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = entry.path();
            let Ok(kind) = entry.file_type() else { continue };
            if name.starts_with('.') || secrets.contains(&path) {
                continue;
            }
            // A link counts as what it points to, so that `x.h` cannot stand for any other file.
            let real =
                if kind.is_symlink() { path.real_path().unwrap_or_default() } else { path.clone() };
            let real_name = real.file_name().unwrap_or_default().to_string_lossy();
            if secrets.contains(&real) {
                continue;
            }
            if kind.is_dir() || (kind.is_symlink() && real.is_dir()) {
                if matches(&format!("{real_name}/")) {
                    found.push(path);
                } else if depth < MAX_DEPTH
                    && !BUILD_FOLDERS.contains(&&*name)
                    && !folder.starts_with(&real)
                {
                    pending.push_back((real, depth + 1));
                }
            } else if matches(&name) && matches(&real_name) && real.is_file() {
                found.push(path);
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

/// Whether the name of the file at `path`, or of its folder, matches one of `patterns`.
pub fn is_module(path: &Path, patterns: &[String]) -> bool {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let names = [name_of(path), name_of(path.parent().unwrap_or(path)) + "/"];
    let mut patterns = patterns.iter().filter_map(|pattern| Pattern::new(pattern).ok());
    patterns.any(|pattern| names.iter().any(|name| pattern.matches(name)))
}

/// The files and folders with these `names` in the folders above `folder`. A link is left out,
/// since it could stand for any file.
pub fn above(folder: &Path, names: &[String], secrets: &Secrets) -> Vec<PathBuf> {
    let candidates = folder.ancestors().flat_map(|above| names.iter().map(|name| above.join(name)));
    let is_plain = |path: &PathBuf| path.symlink_metadata().is_ok_and(|entry| !entry.is_symlink());
    candidates.filter(|path| is_plain(path) && !secrets.contains(path)).collect()
}
