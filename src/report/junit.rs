//! JUnit XML, which CI services display. For `judge test`: a suite per run, a test per case.

use super::{View, failure};
use crate::model::{CaseResult, Run, Verdict};
use crate::text::escape_markup;

pub(super) struct Test {
    pub class: String,
    pub name: String,
    pub seconds: f64,
    /// `None` if it passed.
    pub fault: Option<Fault>,
}

pub(super) struct Fault {
    /// `failure`, `error` or `skipped`.
    pub element: &'static str,
    pub kind: String,
    pub message: String,
    pub details: String,
}

pub fn document(runs: &[Run]) -> String {
    suites(runs.iter().map(|run| {
        // A suite with no tests would pass.
        let build = [CaseResult::unrun("build", run.verdict, run.message.clone())];
        let cases = if run.cases.is_empty() { &build } else { &run.cases[..] };
        let tests = cases.iter().map(|case| test_of(run, case)).collect();
        (format!("{}: {}", run.problem, run.solution), tests)
    }))
}

fn test_of(run: &Run, case: &CaseResult) -> Test {
    let element = match case.verdict {
        Verdict::Accepted => None,
        Verdict::Skipped | Verdict::Unchecked => Some("skipped"),
        Verdict::JudgeError => Some("error"),
        _ => Some("failure"),
    };
    let fault = |element| {
        let first_line = case.message.as_deref().and_then(|text| text.lines().next());
        let lines = failure::draw(case, View::default());
        Fault {
            element,
            kind: case.verdict.to_string(),
            message: first_line.unwrap_or(case.verdict.description()).to_owned(),
            details: lines.iter().map(|line| line.render(false)).collect::<Vec<_>>().join("\n"),
        }
    };
    let seconds = case.wall_ms / 1000.0;
    Test { class: run.problem.clone(), name: case.name.clone(), seconds, fault: element.map(fault) }
}

/// A whole document, from each suite's name and tests.
pub(super) fn suites(suites: impl Iterator<Item = (String, Vec<Test>)>) -> String {
    let suites: String = suites.map(|(name, tests)| suite(&name, &tests)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\">\n{suites}</testsuites>\n"
    )
}

fn suite(name: &str, tests: &[Test]) -> String {
    let faults = || tests.iter().filter_map(|test| test.fault.as_ref());
    let tally = |element| faults().filter(|fault| fault.element == element).count();
    format!(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3}\">\n{}  </testsuite>\n",
        escape_markup(name),
        tests.len(),
        tally("failure"),
        tally("error"),
        tally("skipped"),
        tests.iter().map(|test| test.seconds).sum::<f64>(),
        tests.iter().map(test).collect::<String>(),
    )
}

fn test(test: &Test) -> String {
    let class = escape_markup(&test.class);
    let name = escape_markup(&test.name);
    let seconds = test.seconds;
    let opening =
        format!("    <testcase classname=\"{class}\" name=\"{name}\" time=\"{seconds:.3}\"");
    let Some(Fault { element, kind, message, details }) = &test.fault else {
        return format!("{opening}/>\n");
    };
    let message = escape_markup(message);
    if *element == "skipped" {
        return format!("{opening}><skipped message=\"{message}\"/></testcase>\n");
    }
    let body = escape_markup(details);
    format!(
        "{opening}><{element} type=\"{kind}\" message=\"{message}\">{body}</{element}></testcase>\n"
    )
}
