//! JUnit XML, which CI services display: a suite per run, a test per case.

use super::{View, failure};
use crate::model::{CaseResult, Run, Verdict};
use crate::text::escape_markup;

pub fn document(runs: &[Run]) -> String {
    let suites: String = runs.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\">\n{suites}</testsuites>\n"
    )
}

fn element_for(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => None,
        Verdict::Skipped | Verdict::Unchecked => Some("skipped"),
        Verdict::JudgeError => Some("error"),
        _ => Some("failure"),
    }
}

fn suite(run: &Run) -> String {
    // A suite with no tests would pass.
    let build = [CaseResult::unrun("build", run.verdict, run.message.clone())];
    let cases = if run.cases.is_empty() { &build } else { &run.cases[..] };
    let tally =
        |element| cases.iter().filter(|case| element_for(case.verdict) == Some(element)).count();
    format!(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3}\">\n{}  </testsuite>\n",
        escape_markup(&format!("{}: {}", run.problem, run.solution)),
        cases.len(),
        tally("failure"),
        tally("error"),
        tally("skipped"),
        cases.iter().map(|case| case.wall_ms).sum::<f64>() / 1000.0,
        cases.iter().map(|case| test(run, case)).collect::<String>(),
    )
}

fn test(run: &Run, case: &CaseResult) -> String {
    let class = escape_markup(&run.problem);
    let name = escape_markup(&case.name);
    let seconds = case.wall_ms / 1000.0;
    let opening =
        format!("    <testcase classname=\"{class}\" name=\"{name}\" time=\"{seconds:.3}\"");
    let message = case
        .message
        .as_deref()
        .and_then(|text| text.lines().next())
        .unwrap_or(case.verdict.description());
    let message = escape_markup(message);
    match element_for(case.verdict) {
        None => format!("{opening}/>\n"),
        Some("skipped") => format!("{opening}><skipped message=\"{message}\"/></testcase>\n"),
        Some(element) => {
            let lines: Vec<String> = failure::draw(case, View::default())
                .iter()
                .map(|line| line.render(false))
                .collect();
            let kind = case.verdict;
            let body = escape_markup(&lines.join("\n"));
            format!(
                "{opening}><{element} type=\"{kind}\" message=\"{message}\">{body}</{element}></testcase>\n"
            )
        }
    }
}
