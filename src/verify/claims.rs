//! Holds a run to what its solution's author declared.

use crate::model::{CaseResult, CaseSet, Claim, Expectation, Run, Verdict};
use crate::score::{is_below, points};

/// Authors round the scores that they declare.
const SCORE_SLACK: f64 = 5e-5;

/// How a run differs from what was declared. The text follows the solution's name.
pub enum Discrepancy {
    Fault(String),
    /// It gets the declared verdict overall, but something about it is unexpected.
    Warning(String),
}

pub fn assess(expected: &Expectation, run: &Run) -> Option<Discrepancy> {
    if run.verdict == Verdict::Skipped {
        return None;
    }
    let surprise = surprise(expected, run);
    if let Some(surprise) = &surprise
        && !holds_for_whole_run(expected, run)
    {
        return Some(Discrepancy::Fault(format!(
            "should get {}, but {surprise}",
            expected.label()
        )));
    }
    match expected.claims.iter().find_map(|claim| broken(expected, claim, run)) {
        Some(text) => Some(Discrepancy::Fault(text)),
        None => warning(expected, run, surprise),
    }
}

fn warning(expected: &Expectation, run: &Run, surprise: Option<String>) -> Option<Discrepancy> {
    let is_short =
        expected.is_correct() && run.verdict == Verdict::Partial && !declares_score(expected);
    let text = match surprise {
        Some(surprise) => format!("gets {} overall, but also {surprise}", expected.label()),
        None if is_short => format!("passes every case, but {}", outcome(run)),
        None => return None,
    };
    Some(Discrepancy::Warning(text))
}

fn declares_score(expected: &Expectation) -> bool {
    expected.claims.iter().any(|claim| claim.score.is_some())
}

fn surprise(expected: &Expectation, run: &Run) -> Option<String> {
    if let Some(case) =
        run.cases.iter().find(|case| !expected.permits(case.verdict) && !is_excused(expected, case))
    {
        return Some(on_case(case));
    }
    let is_sound = run.verdict != Verdict::JudgeError;
    let is_met = expected.requires(run.verdict)
        || (is_sound
            && run
                .cases
                .iter()
                .any(|case| expected.requires(case.verdict) && !wants_only_points(expected)))
        || (wants_only_points(expected) && falls_short(run));
    if is_met { None } else { Some(outcome(run)) }
}

fn wants_only_points(expected: &Expectation) -> bool {
    expected.required == [Verdict::Partial]
}

fn is_excused(expected: &Expectation, case: &CaseResult) -> bool {
    case.verdict == Verdict::Partial && expected.permits(Verdict::WrongAnswer)
}

/// Whether the problem's own rules accept the run, without its being sure to have the best score.
fn falls_short(run: &Run) -> bool {
    run.groups.first().is_some_and(|total| {
        total.verdict == Verdict::Partial
            || (total.verdict == Verdict::Accepted && total.max_score.is_none())
    })
}

fn holds_for_whole_run(expected: &Expectation, run: &Run) -> bool {
    let overall = run.groups.first().map_or(run.verdict, |total| total.verdict);
    let has_fault = run.cases.iter().any(|case| case.verdict == Verdict::JudgeError);
    expected.is_of_whole_run && expected.requires(overall) && !has_fault
}

fn after_colon(message: &Option<String>) -> String {
    message.as_ref().map_or(String::new(), |text| format!(": {text}"))
}

fn on_case(case: &CaseResult) -> String {
    format!("got {} on {}{}", case.verdict, case.name, after_colon(&case.message))
}

fn outcome(run: &Run) -> String {
    let score = run.score.map_or(String::new(), |score| format!(" with {} points", points(score)));
    format!("got {}{score}{}", run.verdict, after_colon(&run.message))
}

/// How `run` breaks `claim`, if it does.
fn broken(expected: &Expectation, claim: &Claim, run: &Run) -> Option<String> {
    let place = match &claim.scope {
        CaseSet::All => String::new(),
        CaseSet::Some { pattern, names } if names.is_empty() => {
            return Some(format!("has a rule for {pattern}, which matches no case"));
        }
        CaseSet::Some { pattern, .. } => format!(" on {pattern}"),
    };
    let cases = || run.cases.iter().filter(|case| claim.scope.contains(&case.name));
    let judged = || cases().filter(|case| case.verdict != Verdict::Skipped);
    if let Some(permitted) = &claim.permitted
        && let Some(case) = judged().find(|case| !expected.is_among(permitted, case.verdict))
    {
        return Some(format!(
            "may get only {}{place}, but {}",
            Verdict::either(permitted),
            on_case(case)
        ));
    }
    if let Some(required) = &claim.required
        && !judged().any(|case| expected.is_among(required, case.verdict))
    {
        return Some(format!("should get {}{place}, but never did", Verdict::either(required)));
    }
    let says = |case: &CaseResult, text: &str| {
        case.feedback.as_deref().or(case.message.as_deref()).is_some_and(|said| said.contains(text))
    };
    if let Some(text) = claim.message.as_ref().filter(|text| !cases().any(|case| says(case, text)))
    {
        return Some(format!("should be told {text:?}{place}, but never was"));
    }
    let (low, high) = claim.score?;
    let mut groups = run
        .groups
        .iter()
        .filter(|group| match claim.scope {
            CaseSet::All => group.depth == 0,
            _ => claim.scope.contains(&group.name),
        })
        .peekable();
    let wanted =
        if low == high { points(low) } else { format!("{} to {}", points(low), points(high)) };
    if groups.peek().is_none() {
        return Some(format!("should score {wanted}{place}, but there is no such score"));
    }
    let is_outside =
        |score| is_below(score, low - SCORE_SLACK) || is_below(high + SCORE_SLACK, score);
    let stray = groups.find(|group| is_outside(group.score))?;
    Some(format!("should score {wanted}{place}, but scored {}", points(stray.score)))
}
