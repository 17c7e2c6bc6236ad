//! Recorded submissions as text: the receipt, the table, and one submission in full.

use super::columns::Align::{Left, Right};
use super::columns::{self, plain};
use super::standings::rounded_score;
use super::{Line, Tone, View, memory, run, time};
use crate::contest::history::{RecordedReport, RecordedSubmission, StoredLines, SubmissionDetails};
use crate::contest::submit::Receipt;
use crate::contest::{clock, letter};
use crate::model::Verdict;
use crate::text::{clean_reader, count, visible_lines};
use std::io::Read;

pub fn receipt(receipt: &Receipt, now: i64) -> Line {
    let submission = &receipt.submission;
    let line = plain(format!(
        "recorded as submission {} by {} · {}",
        submission.id,
        submission.user.name(),
        count(submission.size, "byte")
    ));
    if let Some(name) = &submission.contest
        && submission.upsolving
    {
        return line.with(Tone::Plain, format!(" · upsolving {name}"));
    }
    let Some(running) = &receipt.running_contest else {
        return line;
    };
    match (&submission.contest, running.position_of(&submission.problem_id())) {
        (Some(name), Some(position)) => line
            .with(Tone::Plain, format!(" · {name} {}, {}", letter(position), running.state(now))),
        _ => line.with(Tone::Caution, format!(" · does not count in {}", running.plan.name)),
    }
}

pub fn table(submissions: &[RecordedSubmission], shows_user: bool) -> Vec<Line> {
    let mut headings = vec![("id", Right), ("when", Left)];
    if shows_user {
        headings.push(("user", Left));
    }
    headings.extend([
        ("problem", Left),
        ("verdict", Left),
        ("time", Right),
        ("memory", Right),
        ("bytes", Right),
        ("lang", Left),
    ]);
    if submissions.iter().any(|submission| submission.contest.is_some()) {
        headings.push(("contest", Left));
    }
    columns::table(&headings, submissions.iter().map(|submission| row(submission, shows_user)))
}

fn row(submission: &RecordedSubmission, shows_user: bool) -> Vec<Line> {
    let mut verdict = submission.verdict.to_string();
    if let Some(score) = submission.score {
        verdict += &format!(" {}", rounded_score(score));
    }
    // After a compile error, no case has run.
    let figure = |text: String| if submission.cases > 0 { plain(text) } else { Line::default() };
    let mut cells =
        vec![plain(submission.id), Line::new(Tone::Faint, clock::local(submission.submitted_ms))];
    if shows_user {
        cells.push(plain(submission.user.name()));
    }
    cells.extend([
        plain(&submission.problem),
        Line::new(Tone::of(submission.verdict), verdict),
        figure(time(submission.cpu_ms)),
        figure(memory(submission.memory_kib as u64)),
        plain(submission.size),
        plain(&submission.language),
    ]);
    cells.extend(contest_note(submission).map(plain));
    cells
}

fn contest_note(submission: &RecordedSubmission) -> Option<String> {
    let name = submission.contest.as_ref()?;
    Some(if submission.upsolving { format!("{name}, upsolving") } else { name.clone() })
}

/// The title, the numbered source and the report.
pub fn details(details: &SubmissionDetails, view: View) -> Vec<Line> {
    let source = source(&details.source);
    let digits = source.len().to_string().len();
    let mut lines = vec![title(&details.submission), Line::default()];
    for (number, line) in (1..).zip(source) {
        lines.push(Line::new(Tone::Faint, format!("  {number:>digits$} │ ")).join(line));
    }
    lines.push(Line::default());
    lines.extend(report(&details.report, view));
    lines
}

/// A source's lines, safe for a terminal.
pub fn source(bytes: &[u8]) -> Vec<Line> {
    let mut text = Vec::new();
    // Reading from memory cannot fail.
    let _ = clean_reader(bytes).read_to_end(&mut text);
    visible_lines(&text).lines().map(plain).collect()
}

fn title(submission: &RecordedSubmission) -> Line {
    let mut facts = vec![clock::local(submission.submitted_ms), count(submission.size, "byte")];
    facts.extend(contest_note(submission));
    Line::new(Tone::Strong, format!("submission {}", submission.id))
        .with(Tone::Plain, format!(" by {} · {}", submission.user.name(), facts.join(" · ")))
}

fn report(report: &RecordedReport, view: View) -> Vec<Line> {
    let mut lines = match &report.drawing {
        Some(drawing) => restore(&drawing.heading),
        None => report.plan().as_ref().map(run::heading).unwrap_or_default(),
    };
    let cases = &report.run.cases;
    if !cases.is_empty() {
        lines.push(Line::default());
    }
    let names: Vec<String> = cases.iter().map(|case| case.name.clone()).collect();
    let name_width = run::name_width(&names);
    for case in cases.iter().filter(|case| case.verdict != Verdict::Skipped) {
        lines.push(run::case_line(case, name_width, view));
    }
    lines.extend(match &report.drawing {
        Some(drawing) => restore(&drawing.details),
        None => run::details(&report.run, view, &|_| None),
    });
    lines.extend([Line::default(), run::summary(&report.run)]);
    lines
}

/// The lines of a report that was stored already drawn.
fn restore(stored: &StoredLines) -> Vec<Line> {
    let add_span =
        |line: Line, (style, text): &(String, String)| line.with(stored_tone(style), text);
    stored.iter().map(|spans| spans.iter().fold(Line::default(), add_span)).collect()
}

fn stored_tone(style: &str) -> Tone {
    match style {
        "strong" => Tone::Strong,
        "faint" => Tone::Faint,
        "good" => Tone::Good,
        "bad" => Tone::Bad,
        "caution" => Tone::Caution,
        "expected" => Tone::Expected,
        "expected-word" => Tone::ExpectedWord,
        "actual" => Tone::Actual,
        "actual-word" => Tone::ActualWord,
        _ => Tone::Plain,
    }
}
