//! Results for programs and spreadsheets.

use super::evidence;
use crate::classroom::{CheckResult, Gradebook, Heading, Outcome, Sheet, total_points};
use crate::report::{html, json};
use crate::text::visible;
use serde::Serialize;
use serde_json::json;
use std::io::{self, Write};

/// Without it, Excel reads a CSV file in the system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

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
            "data": {},
            "dependency": heading.needs,
        })
    };
    let results: Vec<_> = headings.iter().zip(&sheet.checks).map(result).collect();
    json::to_text(&json!({"slug": slug, "results": results, "version": env!("CARGO_PKG_VERSION")}))
}

/// Written a student at a time, each on a line.
pub fn gradebook_json(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let head = json::document(&json!({
        "problem": book.problem,
        "checks_digest": book.checks_digest,
        "class_digest": book.class_digest,
        "shard": book.shard,
        "isolation": book.isolation,
        "max_score": book.max_score(),
        "checks": book.checks,
    }));
    writeln!(out, "{},\"students\":[", head.strip_suffix("}\n").unwrap_or(&head))?;
    for (index, sheet) in book.students.iter().enumerate() {
        let comma = if index + 1 < book.students.len() { "," } else { "" };
        writeln!(out, "{}{comma}", json::to_text(&with_drawn_details(sheet)).trim_end())?;
    }
    writeln!(out, "]}}")
}

/// A check's column holds the points earned.
pub fn gradebook_csv(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out);
    let fixed = ["student", "score", "max_score", "reason", "submission"].map(String::from);
    writer.write_record(
        fixed.into_iter().chain(book.checks.iter().map(|check| as_text(&check.name))),
    )?;
    for sheet in &book.students {
        let fixed = [
            as_text(&sheet.student),
            sheet.score.map(|score| score.to_string()).unwrap_or_default(),
            book.max_score().to_string(),
            as_text(sheet.reason.as_deref().unwrap_or_default()),
            as_text(&sheet.submission),
        ];
        let earned =
            book.checks.iter().zip(&sheet.checks).map(|(heading, check)| match check.status {
                Outcome::Passed => heading.points.to_string(),
                Outcome::Error => String::new(),
                // Its prerequisite may be the check that could not be run.
                Outcome::Skipped if sheet.score.is_none() => String::new(),
                _ => "0".into(),
            });
        writer.write_record(fixed.into_iter().chain(earned))?;
    }
    writer.flush()
}

/// An apostrophe keeps a spreadsheet from taking text for a formula. Where the list separator is
/// a semicolon, a cell also begins after each of those.
fn as_text(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{piece}") } else { piece.to_owned() }
    };
    visible(text).split_inclusive(';').map(guard).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text() {
        let texts = ["=1+1", " @a", "\t=1", "a;-1", "Student-É 1"];
        assert_eq!(texts.map(as_text), ["'=1+1", "' @a", "\\t=1", "a;'-1", "Student-É 1"]);
    }
}
