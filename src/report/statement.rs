//! Statements and editorials for a terminal.

use super::catalogue::difficulty_name;
use super::columns::plain;
use super::{Line, Tone, View, document, run, short_path};
use crate::statement::document::Node;
use crate::statement::{SampleText, Statement, Text};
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
    let (before, after) = statement.text_around_samples();
    let width = view.width.min(MAX_PROSE_WIDTH);
    match &statement.text {
        Some(pdf) if pdf.is_pdf() => lines.extend(text(pdf, view)),
        Some(_) => lines.extend(document::render(before, width)),
        None => {
            let origin =
                about.origin.as_ref().map_or(String::new(), |text| format!("; see {text}"));
            lines.push(Line::new(Tone::Faint, format!("It has no statement here{origin}")));
        }
    }
    for (number, sample) in (1..).zip(&statement.samples) {
        lines.extend([Line::default(), Line::new(Tone::Strong, format!("Sample {number}"))]);
        lines.extend(sample.iter().flat_map(|side| sample_text(side, view)));
    }
    let notes = document::render(after, width);
    if !notes.is_empty() {
        lines.push(Line::default());
        lines.extend(notes);
    }
    lines
}

pub fn text(text: &Text, view: View) -> Vec<Line> {
    if text.is_pdf() {
        return vec![plain(format!("Open {}", short_path(&text.path)))];
    }
    let title = text.title.iter().map(|title| Node::heading(1, title));
    let nodes: Vec<Node> = title.chain(text.nodes.iter().cloned()).collect();
    document::render(&nodes, view.width.min(MAX_PROSE_WIDTH))
}

fn sample_text(sample: &SampleText, view: View) -> Vec<Line> {
    let body = Line::each("    ", Tone::Plain, &sample.text);
    let is_cut = sample.is_cut || body.len() > MAX_SAMPLE_LINES;
    let max_width = view.width * MAX_ROWS_PER_SAMPLE_LINE;
    let mut lines = vec![Line::default(), Line::new(Tone::Faint, sample.label)];
    lines.extend(body.into_iter().take(MAX_SAMPLE_LINES).map(|line| line.clipped(max_width)));
    if is_cut {
        lines.push(Line::new(Tone::Faint, "    …"));
    }
    lines
}
