//! What the caller asks of a run, and the cases that this picks.

use crate::error::{Error, ErrorKind, Result};
use crate::model::{Case, Problem, Settings};

/// How to judge one solution. The default runs every case under the problem's settings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// Overrides the problem's settings.
    pub settings: Settings,
    /// Names, globs or folders of cases; empty for all.
    pub cases: Vec<String>,
    pub samples_only: bool,
    /// Skips the cases after the first failure.
    pub fail_fast: bool,
    /// Builds with sanitizers and assertions.
    pub debug: bool,
    /// Saves the texts of every case, and not only those of the first failures.
    #[doc(hidden)]
    pub keeps_evidence: bool,
    /// Also runs a wrong or slow answer again in the debug build.
    #[doc(hidden)]
    pub explains_any_failure: bool,
}

impl TestOptions {
    #[doc(hidden)]
    pub fn select<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Case>> {
        let none = |detail: &str| {
            let message = format!("{}: no test cases{detail}", problem.reference());
            Error::of_kind(ErrorKind::NoCases, message)
        };
        if problem.cases.is_empty() {
            let oddity =
                problem.warnings.first().map_or(String::new(), |warning| format!(" ({warning})"));
            return Err(none(&format!("{oddity}; add pairs such as tests/1.in and tests/1.out")));
        }
        let mut is_chosen = vec![self.cases.is_empty(); problem.cases.len()];
        for wanted in &self.cases {
            let matching = Case::matching(&problem.cases, wanted);
            if matching.is_empty() {
                return Err(none(&format!(
                    " match {wanted:?}; the first is named {:?}",
                    problem.cases[0].name
                )));
            }
            matching.into_iter().for_each(|index| is_chosen[index] = true);
        }
        let chosen = problem
            .cases
            .iter()
            .zip(is_chosen)
            .filter(|(case, is_chosen)| *is_chosen && (case.is_sample || !self.samples_only));
        let chosen: Vec<&Case> = chosen.map(|(case, _)| case).collect();
        match chosen.is_empty() {
            true => Err(none(
                " are samples; a sample's name or folder starts with `sample` or `example`",
            )),
            false => Ok(chosen),
        }
    }
}
