//! Checks and gradebooks for a terminal.

use super::{evidence, mark, percent};
use crate::classroom::{CheckResult, Gradebook, Heading, Outcome, Sheet, total_points};
use crate::report::{Line, Tone, View, failure, run};
use crate::text::count;

const REASON_LINES: usize = 12;
const HINT_LABEL: &str = "  hint: ";

/// The check's mark and name, and beneath them its cause.
pub fn check(heading: &Heading, result: &CheckResult, view: View) -> Vec<Line> {
    let (mark, tone) = mark(result.status);
    let mut lines = vec![Line::new(tone, mark).with(Tone::Plain, format!(" {}", heading.title()))];
    let Some(cause) = &result.cause else {
        return lines;
    };
    let tone = if result.status == Outcome::Skipped { Tone::Faint } else { Tone::Strong };
    let mut body = failure::message(&cause.reason, tone, REASON_LINES);
    body.extend(evidence::draw(cause, view));
    let hint = Line::each("", Tone::Plain, cause.hint.as_deref().unwrap_or_default());
    for (index, line) in hint.into_iter().enumerate() {
        let label = if index == 0 { Line::new(Tone::Caution, HINT_LABEL) } else { Line::default() };
        body.push(label.padded(HINT_LABEL.len()).join(line));
    }
    lines.extend(body.into_iter().map(|line| Line::new(Tone::Plain, " ").join(line)));
    lines
}

pub fn summary(headings: &[Heading], sheet: &Sheet) -> Line {
    let passed = sheet.tally(Outcome::Passed);
    let tone = if passed == headings.len() { Tone::Good } else { Tone::Bad };
    let mut line =
        Line::new(tone, format!("{passed} of {} passed", count(headings.len(), "check")));
    for (outcome, label) in [(Outcome::Skipped, "skipped"), (Outcome::Error, "could not be run")] {
        if sheet.tally(outcome) > 0 {
            line = line.with(Tone::Plain, format!(" · {} {label}", sheet.tally(outcome)));
        }
    }
    let points =
        sheet.score.map(|score| format!(" · {score} of {} points", total_points(headings)));
    line.with(Tone::Plain, points.unwrap_or_default())
}

/// A row for each student, then each check's pass rate.
pub fn gradebook(book: &Gradebook, view: View) -> Vec<Line> {
    let names: Vec<String> = book.students.iter().map(|sheet| sheet.student.clone()).collect();
    let name_width = run::name_width(&names);
    let max_score = book.max_score();
    let score_width = book.students.iter().map(|sheet| score(sheet).len()).max().unwrap_or(0);
    let row = |sheet: &Sheet| {
        let (mark, tone) = mark(overall(sheet));
        Line::new(tone, format!("{mark} "))
            .join(Line::new(Tone::Plain, &sheet.student).padded(name_width))
            .with(Tone::Strong, format!("  {:>score_width$}/{max_score}  ", score(sheet)))
            .with(Tone::Faint, remarks(sheet))
            .clipped(view.width.max(name_width + 40))
    };
    let rate = |(index, heading): (usize, &Heading)| {
        let rate = percent(passes(book, index) as f64, book.students.len() as f64);
        Line::new(Tone::Strong, format!("{rate:>5} ")).with(Tone::Plain, heading.title())
    };
    let rows = book.students.iter().map(row).chain([Line::default()]);
    let rates = book.checks.iter().enumerate().map(rate);
    let mut lines: Vec<Line> = rows.chain(rates).chain([Line::default()]).collect();
    for names in book.identical() {
        let line = Line::new(Tone::Caution, format!("{} have the same code: ", names.len()));
        lines.push(line.with(Tone::Plain, names.join(", ")).clipped(view.width));
    }
    lines.push(class_summary(book));
    lines
}

pub(super) fn remarks(sheet: &Sheet) -> String {
    let mut remarks = marking_notes(sheet);
    remarks.extend(sheet.reason.clone());
    remarks.join(" · ")
}

/// How the score came to differ from the points of the checks that passed.
pub(super) fn marking_notes(sheet: &Sheet) -> Vec<String> {
    let Some(marking) = &sheet.marking else { return Vec::new() };
    let mut notes = Vec::new();
    if marking.days_late > 0 {
        let mut note = format!("{} late", count(marking.days_late, "day"));
        if marking.late_penalty > 0.0 {
            note += &format!(" (-{})", marking.late_penalty);
        }
        notes.push(note);
    }
    if marking.is_score_by_hand {
        notes.push("scored by hand".into());
    } else if !marking.points.is_empty() {
        notes.push(format!("{} marked by hand", count(marking.points.len(), "check")));
    }
    if marking.adjustment != 0.0 {
        notes.push(format!("{:+} by hand", marking.adjustment));
    }
    notes
}

pub fn class_summary(book: &Gradebook) -> Line {
    let scores: Vec<f64> = book.students.iter().filter_map(|sheet| sheet.score).collect();
    let perfect = book.students.iter().filter(|sheet| overall(sheet) == Outcome::Passed).count();
    let mut text = format!(" · {perfect} passed every check");
    if !scores.is_empty() {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        text += &format!(" · mean {mean:.1} of {} points", book.max_score());
    }
    if book.shard.count > 1 {
        text += &format!(" · shard {}", book.shard);
    }
    let ungraded = book.students.len() - scores.len();
    let line =
        Line::new(Tone::Strong, count(book.students.len(), "student")).with(Tone::Plain, text);
    if ungraded > 0 { line.with(Tone::Bad, format!(" · {ungraded} not graded")) } else { line }
}

pub(super) fn score(sheet: &Sheet) -> String {
    sheet.score.map_or("?".into(), |score| score.to_string())
}

pub(super) fn passes(book: &Gradebook, check: usize) -> usize {
    book.students.iter().filter(|sheet| sheet.checks[check].status == Outcome::Passed).count()
}

fn overall(sheet: &Sheet) -> Outcome {
    match (sheet.score, &sheet.reason) {
        (None, _) => Outcome::Error,
        (_, Some(_)) => Outcome::Failed,
        _ => Outcome::Passed,
    }
}
