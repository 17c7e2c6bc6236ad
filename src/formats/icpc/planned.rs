//! The cases and groups that generators.yaml describes, which need not exist under data/.

use super::Package;
use crate::formats::keys::Keys;
use crate::model::{Data, Generated, Program};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// All names are paths from data/.
#[derive(Default)]
pub struct Plan {
    /// Each with what its test_group.yaml would hold.
    pub folders: BTreeMap<String, Option<Keys>>,
    pub cases: BTreeMap<String, PlannedCase>,
}

#[derive(Clone)]
pub struct PlannedCase {
    pub input: Data,
    pub answer: Option<Data>,
    /// For a test of the output validator.
    pub output: Option<Data>,
    /// What its own .yaml file would hold.
    pub keys: Option<Keys>,
    /// Makes the answer if nothing else does. By default, the problem's own solution.
    pub solution: Option<PathBuf>,
}

impl Plan {
    pub fn folders_in(&self, folder: &str) -> Vec<String> {
        self.folders.keys().filter(|name| is_directly_in(name, folder)).cloned().collect()
    }

    pub fn cases_in(&self, folder: &str) -> Vec<(String, PlannedCase)> {
        let cases = self.cases.iter().filter(|(name, _)| is_directly_in(name, folder));
        cases.map(|(name, case)| (name.clone(), case.clone())).collect()
    }
}

fn is_directly_in(name: &str, folder: &str) -> bool {
    name.rsplit_once('/').map_or(folder.is_empty() && !name.is_empty(), |(own, _)| own == folder)
}

impl Package<'_> {
    /// Has a solution make the answers that planned cases lack. Call it once the submissions are read.
    pub(super) fn plan_answers(&mut self) {
        // Their validators are given an empty answer, unless the generator writes one.
        let has_empty_answers = self.is("interactive") || self.is("multi-pass");
        let problem = &mut self.problem;
        let tests = problem.validator_tests.iter_mut().filter(|test| test.output.is_some());
        for case in problem.cases.iter_mut().chain(tests.map(|test| &mut test.case)) {
            let Some(planned) = self.plan.cases.get(&case.name) else { continue };
            if case.answer.is_some() || has_empty_answers {
                continue;
            }
            let named = planned.solution.as_deref().map(|path| {
                let mut programs = problem.submissions.iter().map(|one| &one.program);
                let submission = programs.find(|program| program.path() == Some(path));
                submission.cloned().unwrap_or_else(|| Program::source(path))
            });
            let arguments = problem.settings.options_of(case).solution_arguments.clone();
            let solution = named.or_else(|| problem.solution.clone());
            case.answer = solution.map(|program| Generated::by(program, arguments).into());
        }
    }
}
