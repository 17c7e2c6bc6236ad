//! Which of a folder's files and sub-folders hold its cases.

use super::pairs::{self, Depth, Found};
use crate::error::Result;
use crate::model::CasePattern;
use crate::text::count;
use std::path::{Path, PathBuf};

const CASE_FOLDERS: [&str; 3] = ["samples", "test", "tests"];
/// These names have other uses too, so they count only where there are no cases otherwise.
const FURTHER_CASE_FOLDERS: [&str; 10] = [
    "testcases",
    "test_cases",
    "test-cases",
    "testcase",
    "cases",
    "testdata",
    "sample",
    "examples",
    "example",
    "data",
];
const SAMPLE_FOLDERS: [&str; 4] = ["samples", "sample", "examples", "example"];

pub struct FolderCases {
    pub found: Found,
    /// The cases have a folder of their own, and are not loose among other files.
    pub is_laid_out: bool,
}

/// `entries` are those of `root`, and `loose` is how far to look if it has no case folder.
pub fn find(
    root: &Path,
    entries: &[PathBuf],
    loose: Depth,
    pattern: Option<&CasePattern>,
) -> Result<FolderCases> {
    if let Some(pattern) = pattern {
        let found = pairs::find_by_pattern(root, pattern)?;
        if !found.cases.is_empty() {
            return Ok(FolderCases { found, is_laid_out: false });
        }
    }
    let mut found = cases_in_folders(entries, &CASE_FOLDERS)?;
    let is_laid_out = !found.cases.is_empty();
    let mut is_all_searched = false;
    if is_laid_out {
        let beside = pairs::find(root, Depth::Loose).unwrap_or_default();
        found.warnings.extend(left_out_warning(&beside));
    } else {
        let loose_pairs = pairs::find(root, loose)?;
        found.cases = loose_pairs.cases;
        found.warnings.extend(loose_pairs.warnings);
        is_all_searched = loose == Depth::Nested;
    }
    if is_all_searched {
        return Ok(FolderCases { found, is_laid_out });
    }
    // `data` may hold anything, however large or private, and that is no fault of the problem.
    let further = cases_in_folders(entries, &FURTHER_CASE_FOLDERS).unwrap_or_default();
    if found.cases.is_empty() && further.cases.iter().any(|case| case.answer.is_some()) {
        found.cases = further.cases;
        found.warnings.extend(further.warnings);
    } else {
        found.warnings.extend(left_out_warning(&further));
    }
    Ok(FolderCases { found, is_laid_out })
}

/// Whether a folder or zip file with this name holds cases of the problems around it.
pub fn is_named_for_cases(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    CASE_FOLDERS.iter().chain(&FURTHER_CASE_FOLDERS).any(|name| stem.eq_ignore_ascii_case(name))
}

/// Names the pairs that lie elsewhere than the cases that are run.
fn left_out_warning(elsewhere: &Found) -> Option<String> {
    let pairs = elsewhere.cases.iter().filter(|case| case.answer.is_some());
    let inputs: Vec<&Path> = pairs.filter_map(|case| case.input.path()).collect();
    let first = inputs.first()?.display();
    let left = count(inputs.len(), "case");
    Some(format!("left out {left} away from the others ({first}); keep the cases in one place"))
}

/// The cases of every folder with one of these names. Names include the folder only if there are several.
fn cases_in_folders(entries: &[PathBuf], names: &[&str]) -> Result<Found> {
    let mut all = Found::default();
    let mut groups = Vec::new();
    for folder in entries {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if names.contains(&&*name.to_lowercase()) && folder.is_dir() {
            let found = pairs::find(folder, Depth::Nested)?;
            all.warnings.extend(found.warnings);
            if !found.cases.is_empty() {
                groups.push((name, found.cases));
            }
        }
    }
    let has_several = groups.len() > 1;
    for (folder, cases) in groups {
        all.cases.extend(cases.into_iter().map(|mut case| {
            case.is_sample |= SAMPLE_FOLDERS.contains(&&*folder.to_lowercase());
            if has_several {
                case.name = format!("{folder}/{}", case.name);
            }
            case
        }));
    }
    Ok(all)
}
