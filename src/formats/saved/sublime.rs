//! The cases that Sublime Text's FastOlympicCoding plug-in saves beside a solution.

use super::{problem_beside, sample};
use crate::error::{Error, Result};
use crate::model::Problem;
use crate::text::read_text;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// Added to the solution's file name. The second is for systems that allow no colon.
const SUFFIXES: [&str; 2] = [":tests", "__tests"];

#[derive(Deserialize)]
struct Test {
    test: String,
    #[serde(default)]
    correct_answers: Vec<String>,
}

pub fn find(solution: &Path) -> Result<Option<Problem>> {
    let with_suffix = |suffix: &str| {
        let mut name = solution.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    };
    let Some(path) = SUFFIXES.map(with_suffix).into_iter().find(|path| path.is_file()) else {
        return Ok(None);
    };
    let tests: Vec<Test> = serde_json::from_str(&read_text(&path)?)
        .map_err(|cause| Error::at(&path, format!("is not a list of tests: {cause}")))?;
    let mut problem = problem_beside(solution);
    for (index, test) in tests.iter().enumerate() {
        let name = format!("sublime/{}", index + 1);
        // With several right outputs, comparing with one would fail the others.
        let answer = match &test.correct_answers[..] {
            [] => "",
            [only] => only,
            _ => {
                problem.warnings.push(format!("{name} has several answers, so it is not checked"));
                ""
            }
        };
        problem.cases.extend(sample(name, &test.test, answer));
    }
    problem.settings.case_options = Some(super::trimming_lines());
    Ok(Some(problem))
}
