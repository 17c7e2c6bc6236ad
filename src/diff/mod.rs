//! Explains a mismatch that `compare` found. It never decides a verdict, and its work on the
//! texts is a few passes in constant memory.

mod align;
mod rows;
mod summary;
#[cfg(test)]
mod tests;
mod window;

pub use align::align;
pub use window::{ends, head};

use crate::compare::{Mismatch, Rules, Spacing, Tolerance, first_mismatch};
use crate::model::{Difference, Excerpt, ShownLine};
use std::io::{self, Read};
use window::Position;

const LINES_BEFORE: u64 = 2;
/// More lines than are shown, so that the two sides can be lined up again.
const LINES_COMPARED: u64 = 40;
/// An error this small is taken for rounding.
const ROUNDING: f64 = 5e-3;

/// Opens a text at its start, as often as asked.
pub type Reopen<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

/// One text around the mismatch.
struct Side {
    position: Position,
    excerpt: Excerpt,
    is_at_end: bool,
}

impl Side {
    fn read(open: Reopen, offset: u64) -> io::Result<Self> {
        let mut source = open()?;
        let position = Position::of(offset, &mut source)?;
        let is_at_end = source.read(&mut [0])? == 0;
        let excerpt = window::around(open()?, position, LINES_BEFORE, LINES_COMPARED)?;
        Ok(Self { position, excerpt, is_at_end })
    }

    /// The lines before that of the mismatch, and the rest.
    fn split(&self) -> (&[ShownLine], &[ShownLine]) {
        let lines = &self.excerpt.lines;
        lines.split_at(lines.partition_point(|line| line.number < self.position.line))
    }

    fn focus_line(&self) -> Option<&ShownLine> {
        self.split().1.first()
    }

    /// The mismatch's line, before and from that place.
    fn halves(&self) -> (&[u8], &[u8]) {
        let bytes = self.focus_line().map_or(&[][..], |line| &line.bytes);
        bytes.split_at(self.position.index().min(bytes.len()))
    }
}

pub fn explain(
    expected: Reopen,
    actual: Reopen,
    mismatch: Mismatch,
    rules: &Rules,
) -> io::Result<Difference> {
    let left = Side::read(expected, mismatch.expected)?;
    let right = Side::read(actual, mismatch.actual)?;
    Ok(Difference {
        summary: summary::sentence(&left, &right),
        rows: rows::rows(&left, &right, rules),
        expected_lines: left.excerpt.total_lines,
        actual_lines: right.excerpt.total_lines,
        near_miss: near_miss(expected, actual, rules)?.map(String::from),
    })
}

/// The difference between two texts in memory, if `rules` see one.
pub fn between(expected: &[u8], actual: &[u8], rules: &Rules) -> Option<Difference> {
    let mismatch = first_mismatch(expected, actual, rules).ok()??;
    explain(&|| Ok(Box::new(expected)), &|| Ok(Box::new(actual)), mismatch, rules).ok()
}

const SPACING: &str = "only spacing or line breaks differ";
const LETTER_CASE: &str = "only letter case differs";
const SPACING_AND_LETTER_CASE: &str = "only spacing and letter case differ";
const NUMBERS: &str = "only the rounding or form of numbers differs";

/// The flags that overlook a near miss, given its note.
pub fn remedy_for(note: &str) -> Option<&'static str> {
    match note {
        SPACING => Some("--compare tokens"),
        LETTER_CASE => Some("--ignore-case"),
        SPACING_AND_LETTER_CASE => Some("--compare tokens --ignore-case"),
        NUMBERS => Some("--tolerance, with the error that the statement allows"),
        _ => None,
    }
}

fn near_miss(expected: Reopen, actual: Reopen, rules: &Rules) -> io::Result<Option<&'static str>> {
    let free = Rules { spacing: Spacing::Free, ..*rules };
    let lenient = [
        (free, SPACING),
        (Rules { ignore_case: true, ..*rules }, LETTER_CASE),
        (Rules { ignore_case: true, ..free }, SPACING_AND_LETTER_CASE),
        (Rules { tolerance: Some(Tolerance::either(ROUNDING)), ..free }, NUMBERS),
    ];
    for (lenient, note) in lenient {
        if lenient != *rules && first_mismatch(expected()?, actual()?, &lenient)?.is_none() {
            return Ok(Some(note));
        }
    }
    Ok(None)
}
