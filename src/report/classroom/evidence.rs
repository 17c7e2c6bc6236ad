//! Draws why a check failed: the dialogue, the diff, or what a compiler said.

use crate::classroom::{Cause, CheckEvidence, Screen, StyledText, TypedInput};
use crate::model::Excerpt;
use crate::report::html::class_of;
use crate::report::{Line, Tone, View, difference, failure};
use crate::text::count;

pub fn draw(cause: &Cause, view: View) -> Vec<Line> {
    let mut lines: Vec<Line> = cause.drawn_lines.iter().map(|spans| line_of(spans)).collect();
    for evidence in &cause.evidence {
        lines.extend(match evidence {
            CheckEvidence::Screen(dialogue) => screen(dialogue, view),
            CheckEvidence::Message(excerpt) => message(excerpt),
            CheckEvidence::Difference { difference, actual_name } => {
                difference::draw(difference, ["expected", actual_name], view)
            }
            CheckEvidence::Case(evidence) => failure::evidence(evidence, view),
        });
    }
    lines
}

/// What was typed is in ‹brackets›.
fn screen(screen: &Screen, view: View) -> Vec<Line> {
    let gutter = || Line::new(Tone::Faint, "  │ ");
    let command = gutter().with(Tone::Faint, "$ ").with(Tone::Strong, &screen.command);
    let mut lines = vec![command.clipped(view.width)];
    let mut previous_number = 0;
    for row in &screen.rows {
        let left_out = row.printed.number.saturating_sub(previous_number + 1);
        if left_out > 0 {
            lines.push(Line::new(Tone::Faint, format!("  ⋮ {}", count(left_out, "more line"))));
        }
        previous_number = row.printed.number;
        let line = gutter().with(Tone::Plain, &row.printed.bytes);
        let line = match &row.typed {
            None => line,
            Some(TypedInput::EndOfFile) => line.with(Tone::Faint, "‹end of file›"),
            Some(TypedInput::Line(text)) => {
                line.with(Tone::Faint, "‹").with(Tone::Strong, text).with(Tone::Faint, "›")
            }
        };
        lines.push(line.clipped(view.width));
    }
    lines
}

fn message(excerpt: &Excerpt) -> Vec<Line> {
    let mut text = String::new();
    for line in &excerpt.lines {
        text += &String::from_utf8_lossy(&line.bytes);
        text += if line.cut_after { "…\n" } else { "\n" };
    }
    let mut lines = failure::message(&text, Tone::Plain, usize::MAX);
    let left_out = excerpt.total_lines.saturating_sub(excerpt.lines.len() as u64);
    if left_out > 0 {
        lines.push(Line::new(Tone::Faint, format!("  … {}", count(left_out, "more line"))));
    }
    lines
}

/// A line as the JSON reports hold it.
pub fn spans_of(line: &Line) -> Vec<StyledText> {
    line.spans().iter().map(|(tone, text)| (class_of(*tone).into(), text.clone())).collect()
}

fn line_of(spans: &[StyledText]) -> Line {
    use Tone::{Actual, ActualWord, Bad, Caution, Expected, ExpectedWord, Faint, Good, Strong};
    let tones = [Strong, Faint, Good, Bad, Caution, Expected, ExpectedWord, Actual, ActualWord];
    let mut line = Line::default();
    for (style, text) in spans {
        let tone = tones.into_iter().find(|tone| class_of(*tone) == style);
        line = line.with(tone.unwrap_or(Tone::Plain), text);
    }
    line
}
