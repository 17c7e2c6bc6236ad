//! Lines up rows of cells for a terminal.

use crate::report::{Line, Tone};

const GAP: usize = 2;
const WIDEST_CELL: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub fn plain(text: impl ToString) -> Line {
    Line::new(Tone::Plain, text.to_string())
}

/// `rows` under their headings.
pub fn table(headings: &[(&str, Align)], rows: impl IntoIterator<Item = Vec<Line>>) -> Vec<Line> {
    let heading = headings.iter().map(|(text, _)| Line::new(Tone::Faint, text)).collect();
    let clip = |row: Vec<Line>| row.into_iter().map(|cell| cell.clipped(WIDEST_CELL)).collect();
    let sides: Vec<Align> = headings.iter().map(|(_, side)| *side).collect();
    aligned(&sides, std::iter::once(heading).chain(rows.into_iter().map(clip)).collect())
}

pub(super) fn aligned(sides: &[Align], rows: Vec<Vec<Line>>) -> Vec<Line> {
    let width_of = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(Line::width).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..sides.len()).map(width_of).collect();
    let draw = |row: Vec<Line>| {
        let cells = row.into_iter().zip(sides.iter().zip(&widths));
        cells.fold(Line::default(), |line, (cell, (side, &width))| {
            let indent = if *side == Align::Right { width - cell.width() } else { 0 };
            line.join(Line::default().padded(indent).join(cell).padded(width + GAP))
        })
    };
    rows.into_iter().map(draw).collect()
}
