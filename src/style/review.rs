//! A source set beside its formatted text, and its score.

use super::styles::Style;
use crate::compare::common_prefix;
use crate::diff::align;
use crate::model::{DiffRow, Difference, ShownLine};
use serde::Serialize;
use similar::{DiffOp, DiffTag, TextDiff};
use std::time::{Duration, Instant};

const CONTEXT_LINES: usize = 2;
const DIFF_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Serialize)]
pub struct Review {
    pub file: String,
    pub formatter: String,
    /// As in "CS50's style".
    pub style: String,
    /// From 0 to 1; exactly 1 only if nothing would change.
    pub score: f64,
    /// The mean of the lines removed and the lines added.
    pub changed_lines: f64,
    /// A patch that formats the file.
    pub diff: String,
    #[serde(skip)]
    pub difference: Difference,
}

impl Review {
    pub(super) fn of(file: String, style: &Style, source: &str, formatted: &str) -> Self {
        let texts = [formatted, source].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::configure()
            .timeout(DIFF_DEADLINE)
            .newline_terminated(true)
            .diff_slices(&texts[1], &texts[0]);
        let changes = diff.ops().iter().filter(|step| step.tag() != DiffTag::Equal);
        let changed: usize =
            changes.map(|step| step.old_range().len() + step.new_range().len()).sum();
        let changed_lines = changed as f64 / 2.0;
        // Blank lines are a part of Python's style, so style50 counts them there.
        let is_counted = |line: &&&str| file.ends_with(".py") || !line.trim().is_empty();
        let lines = texts[0].iter().filter(is_counted).count().max(1);
        let steps = diff.grouped_ops(CONTEXT_LINES).concat();
        Self {
            score: (1.0 - changed_lines / lines as f64).max(0.0),
            changed_lines,
            diff: diff.unified_diff().header(&file, &file).to_string(),
            difference: Difference {
                summary: String::new(),
                rows: steps
                    .iter()
                    .flat_map(|step| pairs(step, &texts))
                    .map(|pair| row(pair, &texts))
                    .collect(),
                expected_lines: texts[0].len() as u64,
                actual_lines: texts[1].len() as u64,
                near_miss: None,
            },
            file,
            formatter: style.command[0].clone(),
            style: style.name.clone(),
        }
    }

    /// Rounded down, so that only a clean file shows 1.00.
    pub fn shown_score(&self) -> f64 {
        (self.score * 100.0 + 1e-9).floor() / 100.0
    }

    pub fn is_clean(&self) -> bool {
        self.difference.rows.is_empty()
    }
}

/// The indices of the formatted and the source's lines that stand side by side in `step`.
/// Lines that differ only in spacing are paired, wherever others were split or joined.
fn pairs(step: &DiffOp, texts: &[Vec<&str>; 2]) -> Vec<[Option<usize>; 2]> {
    let ranges = [step.new_range(), step.old_range()];
    let squeezed = [0, 1].map(|side| {
        let lines = texts[side][ranges[side].clone()].iter();
        lines.map(|line| line.split_whitespace().collect()).collect::<Vec<String>>()
    });
    let [left, right] =
        squeezed.each_ref().map(|lines| lines.iter().map(String::as_bytes).collect::<Vec<_>>());
    let parts = align(&left, &right, Some(Instant::now() + DIFF_DEADLINE));
    let side_by_side = |part: DiffOp| {
        let within = [part.old_range(), part.new_range()];
        let starts = [ranges[0].start, ranges[1].start];
        (0..within[0].len().max(within[1].len())).map(move |offset| {
            [0, 1].map(|side| Some(starts[side] + within[side].clone().nth(offset)?))
        })
    };
    parts.into_iter().flat_map(side_by_side).collect()
}

/// `texts` are the formatted lines and the source's, with their line breaks.
fn row(indices: [Option<usize>; 2], texts: &[Vec<&str>; 2]) -> DiffRow {
    let lines = [0, 1].map(|side| indices[side].map(|index| texts[side][index]));
    let bare = lines.map(|line| line.map(|line| line.trim_end_matches('\n')));
    // Where only the last line break is missing, it must be seen.
    let shown = if bare[0] == bare[1] && lines[0] != lines[1] { lines } else { bare };
    let sides = [0, 1].map(|side| {
        let (index, text) = indices[side].zip(shown[side])?;
        Some(ShownLine { number: index as u64 + 1, bytes: text.into(), ..ShownLine::default() })
    });
    match sides {
        [Some(expected), Some(actual)] if lines[0] == lines[1] => {
            DiffRow::Same { expected, actual }
        }
        [expected, actual] => {
            let both = expected.as_ref().zip(actual.as_ref());
            let same = both.map_or(0, |(left, right)| common_prefix(&left.bytes, &right.bytes));
            DiffRow::Changed { expected, actual, focus: (same, same) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(source: &str, formatted: &str) -> f64 {
        Review::of(String::new(), &Style::cs50("c").unwrap(), source, formatted).score
    }

    #[test]
    fn the_score_is_the_share_of_lines_that_stay() {
        assert_eq!(score("a\n\nb\n", "a\n\nb\n"), 1.0);
        assert_eq!(score("", ""), 1.0);
        assert_eq!(score("a\n b\n\nc\nd\n", "a\nb\n\nc\nd\n"), 0.75);
        assert_eq!(score("a\nb", "a\nb\n"), 0.5);
        assert_eq!(score("x\ny\nz\n", "a\n"), 0.0);
    }
}
