//! Fits a line of a user's text into a column, keeping the place that matters in view.

use super::{Line, Tone};
use crate::compare::is_space;
use crate::model::ShownLine;
use crate::text::glyphs;
use std::ops::Range;

/// How to show one line.
#[derive(Clone, Copy)]
pub struct Emphasis<'a> {
    pub tone: Tone,
    pub word_tone: Tone,
    /// The bytes to show in `word_tone`. Blanks among them become dots.
    pub words: &'a [Range<usize>],
    /// The byte to keep in view.
    pub focus: usize,
}

impl Emphasis<'_> {
    pub fn none(tone: Tone) -> Self {
        Self { tone, word_tone: tone, words: &[], focus: 0 }
    }
}

/// The line in at most `width` cells, and the cell of its focus.
pub fn fit(line: &ShownLine, emphasis: Emphasis, width: usize) -> (Line, usize) {
    let mut glyphs = glyphs(&line.bytes);
    // A cut may have split a character.
    if line.cut_before {
        glyphs.retain(|glyph| glyph.offset >= 3.min(emphasis.focus));
    }
    let focus = glyphs.partition_point(|glyph| glyph.offset <= emphasis.focus);
    let focus =
        if emphasis.focus >= line.bytes.len() { glyphs.len() } else { focus.saturating_sub(1) };
    let cells = |range: Range<usize>| glyphs[range].iter().map(|glyph| glyph.width).sum::<usize>();
    // The choice depends only on what precedes the focus, so that both sides of a diff line up.
    let mut start = 0;
    if cells(0..focus) + 10 > width {
        start = (0..focus)
            .rev()
            .take_while(|&first| cells(first..focus) <= width / 2)
            .last()
            .unwrap_or(focus);
    }
    let mut fitted = Line::default();
    if start > 0 || line.cut_before {
        fitted.push(Tone::Faint, "…");
    }
    let focus_cell = fitted.width() + cells(start..focus);
    let is_cut = line.cut_after || fitted.width() + cells(start..glyphs.len()) > width;
    let mut used = fitted.width() + usize::from(is_cut);
    for glyph in &glyphs[start..] {
        used += glyph.width;
        if used > width {
            break;
        }
        if emphasis.words.iter().any(|word| word.contains(&glyph.offset)) {
            fitted.push(emphasis.word_tone, if glyph.text == " " { "·" } else { &glyph.text })
        } else {
            fitted.push(emphasis.tone, &glyph.text)
        }
    }
    if is_cut {
        fitted.push(Tone::Faint, "…");
    }
    (fitted, focus_cell)
}

/// The words, and runs of blanks, in which two lines differ from the given bytes on.
pub fn differing_words(lines: [&[u8]; 2], focus: [usize; 2]) -> [Vec<Range<usize>>; 2] {
    let pieces = [0, 1].map(|side| {
        let mut end = 0;
        let ranges = lines[side].chunk_by(|&a, &b| is_space(a) == is_space(b)).map(|run| {
            end += run.len();
            end - run.len()..end
        });
        ranges.filter(|range| range.end >= focus[side]).collect::<Vec<_>>()
    });
    let texts = [0, 1].map(|side| {
        pieces[side].iter().map(|range| &lines[side][range.clone()]).collect::<Vec<_>>()
    });
    let changed: Vec<[Range<usize>; 2]> = if texts[0].len() == texts[1].len() {
        (0..texts[0].len())
            .filter(|&index| texts[0][index] != texts[1][index])
            .map(|index| [index..index + 1, index..index + 1])
            .collect()
    } else {
        crate::diff::align(&texts[0], &texts[1], None)
            .iter()
            .filter(|step| step.tag() != similar::DiffTag::Equal)
            .map(|step| [step.old_range(), step.new_range()])
            .collect()
    };
    [0, 1].map(|side| {
        let spans = changed.iter().flat_map(|change| {
            let run = &pieces[side][change[side].clone()];
            // Blanks between changed words are not themselves the fault.
            run.iter().filter(move |piece| run.len() == 1 || !is_space(lines[side][piece.start]))
        });
        spans.cloned().collect()
    })
}
