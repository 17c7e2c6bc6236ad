//! Results for programs.

use super::{evidence, text};
use crate::classroom::{CheckResult, Gradebook, Heading, Outcome, Sheet, total_points};
use crate::report::{View, html, json, junit};
use serde::Serialize;
use serde_json::json;
use std::io::{self, Write};

pub fn checks_json(problem: &str, headings: &[Heading], sheet: &Sheet) -> String {
    #[derive(Serialize)]
    struct Named<'a> {
        #[serde(flatten)]
        heading: &'a Heading,
        #[serde(flatten)]
        result: &'a CheckResult,
    }
    let sheet = with_drawn_details(sheet);
    let checks =
        headings.iter().zip(&sheet.checks).map(|(heading, result)| Named { heading, result });
    json::document(&json!({
        "problem": problem,
        "submission": sheet.submission,
        "score": sheet.score,
        "max_score": total_points(headings),
        "checks": checks.collect::<Vec<_>>(),
    }))
}

/// The JSON reports hold a failure's evidence as the lines that a page would show.
fn with_drawn_details(sheet: &Sheet) -> Sheet {
    let mut sheet = sheet.clone();
    for cause in sheet.checks.iter_mut().filter_map(|check| check.cause.as_mut()) {
        let lines = evidence::draw(cause, html::VIEW);
        cause.drawn_lines = lines.iter().map(evidence::spans_of).collect();
        cause.evidence.clear();
    }
    sheet
}

pub fn check50_json(slug: &str, headings: &[Heading], sheet: &Sheet) -> String {
    let result = |(heading, result): (&Heading, &CheckResult)| {
        let cause = result.cause.as_ref().map(|cause| {
            let mut fields = json!({"rationale": cause.reason, "help": cause.hint});
            if let (Some(expected), Some(actual)) = (&cause.expected, &cause.actual) {
                fields["expected"] = json!(expected);
                fields["actual"] = json!(actual);
            }
            fields
        });
        let passed = match result.status {
            Outcome::Passed => Some(true),
            Outcome::Failed => Some(false),
            Outcome::Skipped | Outcome::Error => None,
        };
        json!({
            "name": heading.id,
            "description": heading.name,
            "passed": passed,
            "log": result.log,
            "cause": cause,
            "data": result.data,
            "dependency": heading.needs,
        })
    };
    let results: Vec<_> = headings.iter().zip(&sheet.checks).map(result).collect();
    json::to_text(&json!({"slug": slug, "results": results, "version": env!("CARGO_PKG_VERSION")}))
}

/// Written a student at a time, each on a line.
pub fn gradebook_json(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let mut head = json!({
        "problem": book.problem,
        "checks_digest": book.checks_digest,
        "class_digest": book.class_digest,
        "shard": book.shard,
        "isolation": book.isolation,
        "max_score": book.max_score(),
        "checks": book.checks,
    });
    for (name, list) in
        [("term_flags", json!(book.term_flags)), ("identical", json!(book.identical()))]
    {
        if list != json!([]) {
            head[name] = list;
        }
    }
    let head = json::document(&head);
    writeln!(out, "{},\"students\":[", head.strip_suffix("}\n").unwrap_or(&head))?;
    for (index, sheet) in book.students.iter().enumerate() {
        let comma = if index + 1 < book.students.len() { "," } else { "" };
        writeln!(out, "{}{comma}", json::to_text(&with_drawn_details(sheet)).trim_end())?;
    }
    writeln!(out, "]}}")
}

/// Gradescope's results.json. It has no score if a check could not be run.
pub fn gradescope_json(headings: &[Heading], sheet: &Sheet) -> String {
    let test = |(heading, result): (&Heading, &CheckResult)| {
        let has_passed = result.status == Outcome::Passed;
        let mut fields = json!({
            "name": heading.title(),
            "max_score": heading.points,
            "status": if has_passed { "passed" } else { "failed" },
            "output": details(heading, result),
            "output_format": "text",
            "visibility": "visible",
        });
        if sheet.score.is_some() {
            fields["score"] = json!(if has_passed { heading.points } else { 0.0 });
        }
        fields
    };
    let tests: Vec<_> = headings.iter().zip(&sheet.checks).map(test).collect();
    let summary = text::summary(headings, sheet).render(false);
    let mut results = json!({"output": summary, "output_format": "text", "tests": tests});
    if let Some(score) = sheet.score {
        results["score"] = json!(score);
    }
    json::to_text(&results)
}

/// JUnit XML, with a suite for each sheet.
pub fn junit_xml(problem: &str, headings: &[Heading], sheets: &[Sheet]) -> String {
    let test = |(heading, result): (&Heading, &CheckResult)| junit::Test {
        class: problem.to_owned(),
        name: heading.title(),
        seconds: 0.0,
        fault: result.cause.as_ref().map(|cause| junit::Fault {
            element: match result.status {
                Outcome::Skipped => "skipped",
                Outcome::Error => "error",
                Outcome::Passed | Outcome::Failed => "failure",
            },
            kind: "check".into(),
            message: cause.reason.lines().next().unwrap_or_default().to_owned(),
            details: details(heading, result),
        }),
    };
    let suite = |sheet: &Sheet| {
        let who = if sheet.student.is_empty() { &sheet.submission } else { &sheet.student };
        (format!("{problem}: {who}"), headings.iter().zip(&sheet.checks).map(test).collect())
    };
    junit::suites(sheets.iter().map(suite))
}

/// What the terminal shows beneath a check's name.
fn details(heading: &Heading, result: &CheckResult) -> String {
    let lines = text::check(heading, result, View::default());
    lines.iter().skip(1).map(|line| line.render(false)).collect::<Vec<_>>().join("\n")
}
