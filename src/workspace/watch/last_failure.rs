//! Runs first the case that failed last, since it is the one being worked on.

use crate::contest::testing::{Observer, TestedSolution, test_solution};
use crate::engine::{Session, TestOptions};
use crate::error::Result;
use crate::model::{Event, Problem, Program};

#[derive(Default)]
pub struct LastFailure {
    case_name: Option<String>,
}

impl LastFailure {
    pub fn move_to_front(&self, problem: &mut Problem) {
        // Which cases of a scored problem are skipped, and so its score, depends on their order.
        if problem.scoring.is_some() {
            return;
        }
        let name = self.case_name.as_ref();
        if let Some(position) = problem.cases.iter().position(|case| Some(&case.name) == name) {
            problem.cases[..=position].rotate_right(1);
        }
    }

    /// [`test_solution`], noting the first failure even if a save then cuts the run short.
    pub fn test(
        &mut self,
        session: &Session,
        solution: &Program,
        options: &TestOptions,
        observer: &mut dyn Observer,
    ) -> Result<TestedSolution> {
        let mut finder = FailureFinder { inner: observer, first_failure: None };
        let tested = test_solution(session, solution, options, &mut finder);
        // A compile error runs no case, so it says nothing about the last failure.
        let has_run_all = tested.as_ref().is_ok_and(|tested| !tested.run.cases.is_empty());
        if finder.first_failure.is_some() || has_run_all {
            self.case_name = finder.first_failure;
        }
        tested
    }
}

struct FailureFinder<'a> {
    inner: &'a mut dyn Observer,
    first_failure: Option<String>,
}

impl Observer for FailureFinder<'_> {
    fn see(&mut self, event: Event) {
        if let Event::CaseFinished(case) = &event
            && case.verdict.is_failure()
        {
            self.first_failure.get_or_insert_with(|| case.name.clone());
        }
        self.inner.see(event);
    }

    fn explaining_crash(&mut self) {
        self.inner.explaining_crash();
    }
}
