//! Keeps a problem's secret cases off the screen while it is in a running contest.

use super::history::History;
use super::{ProblemId, clock};
use crate::host::Host;
use crate::model::{Case, CaseResult, Event, Problem, Run};
use std::collections::BTreeSet;

const NOTICE: &str = "hidden until the contest ends";

/// Leaves a secret case its name, verdict and figures. The default hides nothing.
#[derive(Debug, Default)]
pub struct Redactor {
    shown: Option<BTreeSet<String>>,
}

impl Redactor {
    /// A history that cannot be read has no running contest: testing must not depend on it.
    pub fn over(host: &Host, problem: &Problem) -> Self {
        let is_in_contest = || {
            let history = History::read(&host.config.data_folder).ok()??;
            let contest = history.running_contest(clock::now()).ok()??;
            contest.position_of(&ProblemId::of(host, problem).ok()?)
        };
        // A learner's folder holds only what they may see.
        match problem.base.is_none() && is_in_contest().is_some() {
            true => Self::showing(public_cases(problem)),
            false => Self::default(),
        }
    }

    pub(super) fn showing(cases: BTreeSet<String>) -> Self {
        Self { shown: Some(cases) }
    }

    pub fn hides(&self, case_name: &str) -> bool {
        self.shown.as_ref().is_some_and(|shown| !shown.contains(case_name))
    }

    #[must_use]
    pub fn event(&self, mut event: Event) -> Event {
        if let Event::CaseFinished(case) = &mut event {
            self.redact_case(case);
        }
        event
    }

    pub fn redact(&self, run: &mut Run) {
        let is_quoted = |case: &CaseResult| case.message.is_some() && case.message == run.message;
        let has_leak = run.cases.iter().any(|case| self.hides(&case.name) && is_quoted(case));
        run.cases.iter_mut().for_each(|case| self.redact_case(case));
        if has_leak {
            run.message = run.first_failure().and_then(|case| case.message.clone());
        }
    }

    fn redact_case(&self, case: &mut CaseResult) {
        if self.hides(&case.name) {
            (case.evidence, case.feedback) = (None, None);
            case.message = case.verdict.is_failure().then(|| NOTICE.into());
        }
    }
}

/// The samples, and the cases that the user added.
pub(super) fn public_cases(problem: &Problem) -> BTreeSet<String> {
    let public = problem.cases.iter().filter(|case| case.is_sample || is_own(case));
    public.map(|case| case.name.clone()).collect()
}

/// It sorts after `sample` and `secret`.
pub const OWN_CASE_PREFIX: &str = "user-";

/// Added by `judge add`, or saved by `judge stress`.
fn is_own(case: &Case) -> bool {
    let mut parts = case.name.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let is_from_stress = name.starts_with("stress-") || name.contains("-stress-");
    // A setter may well have a secret case called stress-1.
    (name.starts_with(OWN_CASE_PREFIX) || is_from_stress)
        && parts.next().is_none_or(|folder| folder == "tests")
}
