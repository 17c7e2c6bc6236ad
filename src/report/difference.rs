//! Draws a difference, unified or side by side. Marks and a caret carry it without colour.

use super::fit::{Emphasis, differing_words, fit};
use super::{Line, Tone, View};
use crate::model::{DiffRow, Difference, ShownLine};
use crate::text::count;

/// One side of a row.
struct Cell {
    number: u64,
    mark: Line,
    text: Line,
    /// Where the caret goes, if this is the first mismatch.
    caret: Option<usize>,
}

/// `names` head the expected and the actual side.
pub fn draw(difference: &Difference, names: [&str; 2], view: View) -> Vec<Line> {
    let numbers = difference.rows.iter().flat_map(|row| match row {
        DiffRow::Same { expected, actual } => [Some(expected), Some(actual)],
        DiffRow::Changed { expected, actual, .. } => [expected.as_ref(), actual.as_ref()],
    });
    let digits = numbers.flatten().map(|line| line.number).max().unwrap_or(1).to_string().len();
    let column = if view.is_side_by_side { (view.width - 5) / 2 } else { view.width - 2 };
    let text_width = column.saturating_sub(digits + 4).max(12);
    let first_change =
        difference.rows.iter().position(|row| matches!(row, DiffRow::Changed { .. }));
    let rows = difference
        .rows
        .iter()
        .enumerate()
        .map(|(index, row)| cells(row, Some(index) == first_change, text_width));
    let gutter = |number: u64| Line::new(Tone::Faint, format!("{number:>digits$} "));
    let text = |cell: &Cell| gutter(cell.number).join(cell.mark.clone()).join(cell.text.clone());
    let caret = |cell: &Cell| {
        cell.caret.map(|at| Line::default().padded(digits + 3 + at).with(Tone::Caution, "^"))
    };
    let heading = |mark: &str, tone, name: &str, lines: u64| {
        Line::new(tone, format!("{mark} {name}"))
            .with(Tone::Faint, format!(" ({})", count(lines, "line")))
    };
    let headings = [
        heading("-", Tone::Expected, names[0], difference.expected_lines),
        heading("+", Tone::Actual, names[1], difference.actual_lines),
    ];
    let mut lines = Vec::new();
    if view.is_side_by_side {
        let beside =
            |[left, right]: [Line; 2]| left.padded(column).with(Tone::Plain, "   ").join(right);
        lines.push(beside(headings));
        for row in rows {
            lines.push(beside([0, 1].map(|side| row[side].as_ref().map(text).unwrap_or_default())));
            let carets = [0, 1].map(|side| row[side].as_ref().and_then(caret));
            if carets.iter().any(Option::is_some) {
                lines.push(beside(carets.map(Option::unwrap_or_default)));
            }
        }
    } else {
        let [left, right] = headings;
        lines.push(left.with(Tone::Plain, "   ").join(right));
        for (row, [expected, actual]) in difference.rows.iter().zip(rows) {
            if matches!(row, DiffRow::Changed { .. }) {
                lines.extend(expected.as_ref().map(text));
            }
            lines.extend(actual.as_ref().map(text));
            lines.extend(actual.as_ref().and_then(caret));
        }
    }
    lines.into_iter().map(|line| Line::new(Tone::Plain, "  ").join(line)).collect()
}

fn cells(row: &DiffRow, is_first_change: bool, width: usize) -> [Option<Cell>; 2] {
    let cell = |line: &ShownLine, mark: &str, emphasis: Emphasis, has_caret: bool| {
        let (text, focus) = fit(line, emphasis, width);
        Cell {
            number: line.number,
            mark: Line::new(emphasis.tone, mark),
            text,
            caret: if has_caret { Some(focus) } else { None },
        }
    };
    match row {
        DiffRow::Same { expected, actual } => [expected, actual]
            .map(|line| Some(cell(line, "  ", Emphasis::none(Tone::Plain), false))),
        DiffRow::Changed { expected, actual, focus } => {
            let sides = [expected.as_ref(), actual.as_ref()];
            let focus = [focus.0, focus.1];
            let both = sides[0].zip(sides[1]);
            let words = both
                .map(|(left, right)| differing_words([&left.bytes, &right.bytes], focus))
                .unwrap_or_default();
            let styles = [
                ("- ", Tone::Expected, Tone::ExpectedWord),
                ("+ ", Tone::Actual, Tone::ActualWord),
            ];
            [0, 1].map(|side| {
                let (mark, tone, word_tone) = styles[side];
                let emphasis =
                    Emphasis { tone, word_tone, words: &words[side], focus: focus[side] };
                sides[side]
                    .map(|line| cell(line, mark, emphasis, is_first_change && both.is_some()))
            })
        }
    }
}
