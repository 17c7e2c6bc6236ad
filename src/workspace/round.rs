//! The solutions of a round: side by side in one folder, or each in its problem's.

use crate::formats::{Loader, is_named_for_cases, is_problem};
use crate::host::Host;
use crate::text::natural_order;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// Deep enough for `site/contest/letter`. The folder may be a home, so the search is bounded.
const MAX_DEPTH: usize = 3;
const MAX_FOLDERS: usize = 500;
const OTHER_FOLDERS: [&str; 5] = ["target", "node_modules", "__pycache__", "venv", "src"];

/// In the order of their paths. The empty path is the current folder.
pub fn solutions_under(host: &Host, top: &Path) -> Vec<PathBuf> {
    let loader = Loader(host);
    let mut found = Vec::new();
    let mut pending = VecDeque::from([(top.to_owned(), 0)]);
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = pending.pop_front() else { break };
        let mut solutions = loader.solutions_in(&folder).unwrap_or_default();
        // Further down, a source with no cases of its own is more likely part of a library.
        if depth > 0 && !is_problem(&folder) {
            let has_own_cases = |solution: &PathBuf| {
                loader
                    .for_solution(Some(solution))
                    .is_ok_and(|problem| problem.root.starts_with(&folder))
            };
            solutions.retain(has_own_cases);
        }
        found.extend(solutions);
        if depth < MAX_DEPTH && !is_problem(&folder) {
            pending.extend(subfolders(&folder).into_iter().map(|below| (below, depth + 1)));
        }
    }
    found.sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
    found
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let may_hold_problems = |name: &PathBuf| {
        let text = name.to_string_lossy();
        !text.starts_with('.') && !OTHER_FOLDERS.contains(&&*text) && !is_named_for_cases(name)
    };
    let names = folders.map(|entry| PathBuf::from(entry.file_name()));
    names.filter(may_hold_problems).map(|name| folder.join(name)).collect()
}
