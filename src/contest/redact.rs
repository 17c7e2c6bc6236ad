//! Hides a problem's secret cases while it is in a running contest.

use super::history::History;
use super::identity::real_path;
use super::{Contest, ProblemId, clock};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{Case, CaseResult, Event, OWN_CASE_PREFIX, Problem, Run};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Stands for whatever was said about a secret case.
const NOTICE: &str = "hidden until the contest ends";

/// Leaves a secret case its name, verdict and figures, and removes everything else.
#[derive(Debug)]
pub struct Redactor {
    /// The only cases that may be shown; `None` outside a contest.
    public_cases: Option<BTreeSet<String>>,
}

impl Redactor {
    pub fn for_problem(host: &Host, problem: &Problem) -> Self {
        // A folder from `judge new` holds only what its owner may see.
        if problem.base.is_some() {
            return Self { public_cases: None };
        }
        let contest = running_contest(host);
        Self { public_cases: contest.and_then(|contest| public_cases_in(host, &contest, problem)) }
    }

    pub(super) fn showing_only(cases: BTreeSet<String>) -> Self {
        Self { public_cases: Some(cases) }
    }

    pub fn hides(&self, case_name: &str) -> bool {
        self.public_cases.as_ref().is_some_and(|public| !public.contains(case_name))
    }

    /// `message`, which may quote the case, or else the notice that stands for it.
    pub fn redact_message(&self, case_name: &str, message: String) -> String {
        if self.hides(case_name) { NOTICE.into() } else { message }
    }

    pub fn redact_case(&self, case: &mut CaseResult) {
        if self.hides(&case.name) {
            case.evidence = None;
            case.feedback = None;
            case.message = if case.verdict.is_failure() { Some(NOTICE.into()) } else { None };
        }
    }

    pub(super) fn redact_event(&self, mut event: Event) -> Event {
        if let Event::CaseFinished(case) = &mut event {
            self.redact_case(case);
        }
        event
    }

    pub fn redact(&self, run: &mut Run) {
        let quotes_secret_case = run.message.is_some()
            && run.cases.iter().any(|case| self.hides(&case.name) && case.message == run.message);
        for case in &mut run.cases {
            self.redact_case(case);
        }
        if quotes_secret_case {
            run.message = run.first_failure().and_then(|case| case.message.clone());
        }
    }

    /// As `redact`, but the checker's message stays in `feedback`, which no report shows. Verifying
    /// compares it with what a solution's author declared.
    pub fn redact_keeping_feedback(&self, run: &mut Run) {
        let feedback: Vec<_> = run
            .cases
            .iter()
            .map(|case| case.feedback.clone().or_else(|| case.message.as_deref().map(Into::into)))
            .collect();
        self.redact(run);
        for (case, feedback) in run.cases.iter_mut().zip(feedback) {
            case.feedback = feedback;
        }
    }
}

/// An error if `problem` is in the running contest. `part` is what would be given away, as in
/// `editorial`.
pub fn refuse_during_contest(host: &Host, problem: &Problem, part: &str) -> Result<()> {
    let Some(contest) = running_contest(host) else {
        return Ok(());
    };
    let id = ProblemId::of(host, problem)?;
    if contest.position_of(&id).is_none() {
        return Ok(());
    }
    let state = contest.state(clock::now());
    Err(Error::new(format!("the {part} of {} is {NOTICE} ({state})", id.name)))
}

/// A history that cannot be read has no running contest: testing must not depend on it.
fn running_contest(host: &Host) -> Option<Contest> {
    let history = History::read(&host.config.data_folder).ok()??;
    history.running_contest(clock::now()).ok()?
}

/// `None` if `problem` has nothing to do with `contest`.
fn public_cases_in(host: &Host, contest: &Contest, problem: &Problem) -> Option<BTreeSet<String>> {
    let id = ProblemId::of(host, problem).ok()?;
    if contest.position_of(&id).is_some() {
        return Some(public_cases(problem));
    }
    // A folder such as `sum/tests` loads as a problem of its own, but has the same secret files.
    let place = PathBuf::from(&id.place);
    let enclosing = contest
        .plan
        .problems
        .iter()
        .find(|listed| !listed.id.is_bundled() && place.starts_with(&listed.id.place))?;
    let input_file = |case: &Case| real_path(case.input.path()?).ok();
    let whole = enclosing.load(host).ok()?;
    let secret_inputs: BTreeSet<PathBuf> =
        whole.cases.iter().filter(|case| !is_public(case)).filter_map(input_file).collect();
    let is_secret =
        |case: &Case| input_file(case).is_some_and(|path| secret_inputs.contains(&path));
    let public = problem.cases.iter().filter(|case| !is_secret(case));
    Some(public.map(|case| case.name.clone()).collect())
}

/// The samples, and the cases that the user added.
pub(super) fn public_cases(problem: &Problem) -> BTreeSet<String> {
    let public = problem.cases.iter().filter(|case| is_public(case));
    public.map(|case| case.name.clone()).collect()
}

fn is_public(case: &Case) -> bool {
    case.is_sample || is_users_own(case)
}

/// Whether it was added by `judge add`, or saved by `judge stress`.
fn is_users_own(case: &Case) -> bool {
    let mut parts = case.name.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let is_from_stress = name.starts_with("stress-") || name.contains("-stress-");
    // A setter may well have a case called secret/stress-1, so the folder matters too.
    let is_at_top = parts.next().is_none_or(|folder| folder == "tests");
    is_at_top && (name.starts_with(OWN_CASE_PREFIX) || is_from_stress)
}

/// A problem's topics are a hint, so they are hidden while it is in a running contest.
pub fn hides_topics(host: &Host, problem: &Problem) -> bool {
    let is_listed = |contest: Contest| {
        ProblemId::of(host, problem).is_ok_and(|id| contest.position_of(&id).is_some())
    };
    !problem.about.topics.is_empty() && running_contest(host).is_some_and(is_listed)
}
