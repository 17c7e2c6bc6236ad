//! The cases that an editor plug-in or another tool has saved for one solution.

mod cargo_compete;
pub mod cph;
mod sublime;

use crate::error::Result;
use crate::model::{Case, CaseOptions, Data, Problem, Spacing};
use std::path::Path;
use std::sync::Arc;

type Find = fn(&Path) -> Result<Option<Problem>>;

const TOOLS: [(&str, Find); 3] =
    [("CPH", cph::find), ("Sublime Text", sublime::find), ("cargo-compete", cargo_compete::find)];

/// The name of the first tool that has cases for `solution`, and those cases.
pub(super) fn find(solution: &Path) -> Result<Option<(&'static str, Problem)>> {
    for (tool, find) in TOOLS {
        if let Some(problem) = find(solution)?.filter(|found| !found.cases.is_empty()) {
            return Ok(Some((tool, problem)));
        }
    }
    Ok(None)
}

/// A sample from a tool's two text boxes. A box that was left blank is saved as an empty text.
fn sample(name: String, input: &str, answer: &str) -> Option<Case> {
    let data = |text: &str| Data::Bytes(text.as_bytes().into());
    let answer = if answer.trim().is_empty() { None } else { Some(data(answer)) };
    if answer.is_none() && input.trim().is_empty() {
        return None;
    }
    let mut case = Case::new(name, data(input), answer);
    case.is_sample = true;
    Some(case)
}

/// A problem with no cases yet, named after `solution` and in its folder.
pub(super) fn problem_beside(solution: &Path) -> Problem {
    Problem {
        name: solution.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        root: solution.parent().unwrap_or(Path::new("")).to_owned(),
        ..Problem::default()
    }
}

/// The editor plug-ins ignore white space at both ends of a line, so pasted answers often have some.
fn trimming_lines() -> Arc<CaseOptions> {
    Arc::new(CaseOptions { spacing: Some(Spacing::TrimmedLines), ..CaseOptions::default() })
}
