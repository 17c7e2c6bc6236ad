//! The cases that cargo-compete saves for `src/bin/a.rs` in its package's `testcases/a.yml`.

use super::{problem_beside, sample};
use crate::error::{Error, Result};
use crate::formats::pairs::{self, Depth};
use crate::model::{CaseOptions, CompareMode, Comparison, Problem};
use crate::os::RealPath;
use crate::text::yaml::read_yaml;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
struct Suite {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Matching>,
    #[serde(default)]
    cases: Vec<SavedCase>,
    #[serde(default)]
    extend: Vec<Extension>,
}

#[derive(Deserialize)]
enum Matching {
    Exact,
    Lines,
    SplitWhitespace,
    Float { relative_error: Option<f64>, absolute_error: Option<f64> },
    Checker {},
}

#[derive(Deserialize)]
struct SavedCase {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    #[serde(rename = "out")]
    answer: Option<String>,
}

/// A folder of further cases, which need not exist.
#[derive(Deserialize)]
struct Extension {
    path: Option<PathBuf>,
}

pub fn find(solution: &Path) -> Result<Option<Problem>> {
    let Some(path) = suite_file(solution) else {
        return Ok(None);
    };
    let suite: Suite = read_yaml(&path)?;
    if suite.kind == "Interactive" {
        let advice = format!("play it by hand with `judge run {}`", solution.display());
        return Err(Error::at(&path, format!("is an interactive problem with no cases; {advice}")));
    }
    let mut problem = problem_beside(solution);
    for (index, case) in suite.cases.iter().enumerate() {
        let name = case.name.clone().unwrap_or_else(|| (index + 1).to_string());
        problem.cases.extend(sample(name, &case.input, case.answer.as_deref().unwrap_or_default()));
    }
    let folders = suite.extend.iter().filter_map(|extension| extension.path.as_ref());
    for folder in folders.map(|folder| path.with_file_name(folder)).filter(|path| path.is_dir()) {
        let found = pairs::find(&folder, Depth::Nested)?;
        problem.warnings.extend(found.warnings);
        for mut case in found.cases {
            case.name = format!("{}/{}", problem.name, case.name);
            problem.cases.push(case);
        }
    }
    if let Some(text) = &suite.timelimit {
        let limit: jiff::SignedDuration = text
            .parse()
            .map_err(|_| Error::at(&path, format!("timelimit is {text:?}; write it as in 2s")))?;
        problem.settings.time_limit = Some(limit.as_secs_f64());
    }
    apply_matching(suite.matching, &mut problem, &path);
    problem.settings.validate().map_err(|cause| Error::at(&path, cause))?;
    Ok(Some(problem))
}

fn suite_file(solution: &Path) -> Option<PathBuf> {
    if solution.extension()? != "rs" {
        return None;
    }
    let name = Path::new("testcases").join(solution.file_name()?).with_extension("yml");
    let real = solution.real_path().ok()?;
    let package = real.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
    Some(package.join(name)).filter(|path| path.is_file())
}

fn apply_matching(matching: Option<Matching>, problem: &mut Problem, path: &Path) {
    match matching {
        None | Some(Matching::Lines) => {}
        Some(Matching::Exact) => problem.settings.compare = Some(CompareMode::Exact),
        Some(Matching::SplitWhitespace) => problem.settings.compare = Some(CompareMode::Tokens),
        Some(Matching::Float { relative_error, absolute_error }) => {
            let comparison = Some(Comparison {
                is_case_sensitive: true,
                is_space_sensitive: false,
                absolute_tolerance: absolute_error,
                relative_tolerance: relative_error,
            });
            let options = CaseOptions { comparison, ..CaseOptions::default() };
            problem.settings.case_options = Some(Arc::new(options));
        }
        // Comparing with one right answer would fail the others.
        Some(Matching::Checker {}) => {
            problem.warnings.push(format!(
                "{} checks with a shell command, which is not run, so outputs are not checked",
                path.display()
            ));
            problem.cases.iter_mut().for_each(|case| case.answer = None);
        }
    }
}
