//! Statements and editorials for a terminal.

use super::catalogue::difficulty_name;
use super::columns::plain;
use super::{Line, Tone, View, markdown, run, short_path};
use crate::statement::{Document, SampleText, Statement};
use crate::text::count;

/// Prose is hard to read any wider.
const MAX_PROSE_WIDTH: usize = 100;
const MAX_SAMPLE_LINES: usize = 60;
/// A sample's line is cut once it would wrap onto more rows than this.
const MAX_ROWS_PER_SAMPLE_LINE: usize = 4;

pub fn draw(statement: &Statement, view: View) -> Vec<Line> {
    let about = &statement.about;
    let mut lines = vec![Line::new(Tone::Strong, &statement.title)];
    let mut tags: Vec<&str> = about.difficulty.map(difficulty_name).into_iter().collect();
    tags.extend(about.topics.iter().map(String::as_str));
    if !tags.is_empty() {
        lines.push(Line::new(Tone::Faint, tags.join(" · ")));
    }
    let cases = count(statement.case_count, "case");
    lines.push(plain(format!("{} · {cases}", run::rules(&statement.settings))));
    lines.push(Line::default());
    match &statement.text {
        Some(text) => lines.extend(document(text, view)),
        None => {
            let origin =
                about.origin.as_ref().map_or(String::new(), |text| format!("; see {text}"));
            lines.push(Line::new(Tone::Faint, format!("It has no statement here{origin}")));
        }
    }
    for (number, sample) in (1..).zip(&statement.samples) {
        lines.extend([Line::default(), Line::new(Tone::Strong, format!("Sample {number}"))]);
        lines.extend(sample_text("input", &sample.input, view));
        if let Some(answer) = &sample.answer {
            lines.extend(sample_text("output", answer, view));
        }
    }
    lines
}

pub fn document(document: &Document, view: View) -> Vec<Line> {
    match document {
        Document::Markdown(text) => markdown::render(text, view.width.min(MAX_PROSE_WIDTH)),
        Document::Verbatim(text) => Line::each("", Tone::Plain, text.trim_end()),
        Document::File(path) => vec![plain(format!("Open {}", short_path(path)))],
    }
}

fn sample_text(label: &str, sample: &SampleText, view: View) -> Vec<Line> {
    let body = Line::each("    ", Tone::Plain, &sample.text);
    let is_cut = sample.is_cut || body.len() > MAX_SAMPLE_LINES;
    let max_width = view.width * MAX_ROWS_PER_SAMPLE_LINE;
    let mut lines = vec![Line::default(), Line::new(Tone::Faint, label)];
    lines.extend(body.into_iter().take(MAX_SAMPLE_LINES).map(|line| line.clipped(max_width)));
    if is_cut {
        lines.push(Line::new(Tone::Faint, "    …"));
    }
    lines
}
