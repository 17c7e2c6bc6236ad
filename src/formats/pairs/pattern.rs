//! Pairs files by the user's own pattern, for names that the general rule cannot read.

use super::{Found, sort_and_name};
use crate::error::{Error, Result};
use crate::model::{Case, CasePattern, Data};
use crate::os::with_slashes;
use glob::Pattern;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub fn find_by_pattern(folder: &Path, pattern: &CasePattern) -> Result<Found> {
    let mut answers = matching(folder, pattern.answer.around_star())?;
    let mut inputs = matching(folder, pattern.input.around_star())?;
    // `*.txt` matches the answers `*.r.txt` too, and the longer pattern is the one that is meant.
    if pattern.input.length() < pattern.answer.length() {
        remove_shared(&mut inputs, &answers);
    } else {
        remove_shared(&mut answers, &inputs);
    }
    let mut found = Found::default();
    for (name, input) in inputs {
        let answer = answers.remove(&name).map(Data::File);
        found.cases.push(Case::new(name, Data::File(input), answer));
    }
    let orphans = answers.values();
    found
        .warnings
        .extend(orphans.map(|path| format!("{} is an answer with no input", path.display())));
    sort_and_name(&mut found.cases, folder);
    Ok(found)
}

/// Files, by the text that stands for the star.
type Matches = BTreeMap<String, PathBuf>;

fn matching(folder: &Path, (before, after): (&str, &str)) -> Result<Matches> {
    let start = with_slashes(&folder.join(before));
    let wildcard = format!("{}*{}", Pattern::escape(&start), Pattern::escape(after));
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let paths = glob::glob_with(&wildcard, options)
        .map_err(|cause| Error::new(format!("case_pattern: {cause}")))?;
    let mut matches = Matches::new();
    for path in paths {
        let path = path.map_err(|error| Error::at(error.path(), error.error().to_string()))?;
        let text = with_slashes(&path);
        // The matches of `./x` come back as `x`.
        let rest = text.trim_start_matches("./").strip_prefix(start.trim_start_matches("./"));
        if let Some(name) = rest.and_then(|rest| rest.strip_suffix(after))
            && path.is_file()
        {
            matches.insert(name.to_owned(), path.clone());
        }
    }
    Ok(matches)
}

fn remove_shared(matches: &mut Matches, others: &Matches) {
    let taken: std::collections::HashSet<&PathBuf> = others.values().collect();
    matches.retain(|_, path| !taken.contains(path));
}
