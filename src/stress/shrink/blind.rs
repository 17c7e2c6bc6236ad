//! Edits that know nothing of the format. They are tried only where a validator can refuse them.

use super::Oracle;
use super::plainness::is_simpler;
use crate::error::Result;
use crate::spec::{Cell, Document, Token};
use std::ops::Range;

/// How many places an edit of each size is tried at.
const MOST_PLACES: usize = 48;

enum Cut {
    Lines(Range<usize>),
    /// These columns of these lines.
    Tokens(Range<usize>, Range<usize>),
    /// These letters of the tokens in this column of these lines.
    Letters(Range<usize>, usize, Range<usize>),
    Nothing,
}

/// A cut, and a number to lower with it by some amount.
type Edit = (Cut, Option<(Cell, i64)>);

/// Applies edits to `document` for as long as any keeps the failure.
pub fn shrink(mut document: Document, oracle: &mut dyn Oracle) -> Result<Document> {
    let mut resume_at = 0;
    loop {
        let (text, edits) = (document.render(), edits(&document));
        let edit = |attempt: usize| &edits[(resume_at + attempt) % edits.len()];
        let candidate = |attempt: usize| {
            Some(apply(&document, edit(attempt)).render()).filter(|new| is_simpler(new, &text))
        };
        let Some(attempt) = oracle.first_failing(edits.len(), &candidate)? else {
            return Ok(document);
        };
        document = apply(&document, edit(attempt));
        resume_at = (resume_at + attempt) % edits.len();
    }
}

/// Ranges within `length`, the longest first.
fn pieces(length: usize) -> Vec<Range<usize>> {
    let halves = std::iter::successors(Some(length / 2), |size| Some(size / 2));
    let sizes = halves.take_while(|&size| size > 4).chain([4, 3, 2, 1]);
    let places = |size: usize| {
        let stride = if size > 4 { size } else { 1 };
        (0..=length - size).step_by(stride).map(move |start| start..start + size)
    };
    let fitting = sizes.filter(|&size| size <= length && length / size <= MOST_PLACES);
    fitting.flat_map(places).collect()
}

fn edits(document: &Document) -> Vec<Edit> {
    let lines = document.rows.len();
    // The numbers that may announce `amount` things on `line`.
    let counts = |line: usize, amount: usize| {
        let mut near: Vec<usize> =
            [0, 1, line.saturating_sub(1), line].into_iter().filter(|&at| at <= line).collect();
        near.sort_unstable();
        near.dedup();
        let cells = near.into_iter().flat_map(|line| {
            (0..document.line(line).len().min(3)).map(move |column| Cell { line, column })
        });
        let cells = cells.filter(|&cell| document[cell].number().is_some_and(|number| number > 0));
        let amounts = if amount > 1 { vec![amount as i64, 1] } else { vec![1] };
        let lowerings = cells.flat_map(|cell| amounts.iter().map(move |&by| Some((cell, by))));
        std::iter::once(None).chain(lowerings).collect::<Vec<_>>()
    };
    let mut edits = Vec::new();
    for piece in pieces(lines) {
        let lowerings = counts(piece.start, piece.len()).into_iter();
        edits.extend(lowerings.map(|lowering| (Cut::Lines(piece.clone()), lowering)));
    }
    for line in 0..lines.min(MOST_PLACES) {
        let tokens = document.line(line);
        let is_like = |other: &usize| document.line(*other).len() == tokens.len();
        let starts_block = line == 0 || !is_like(&(line - 1));
        let block = line..line + (line..lines).take_while(is_like).count();
        let whole_block = (starts_block && block.len() > 1).then_some(block);
        for span in std::iter::once(line..line + 1).chain(whole_block) {
            for piece in pieces(tokens.len()).into_iter().filter(|piece| piece.len() != 3) {
                let lowerings = counts(line, piece.len()).into_iter();
                edits.extend(lowerings.map(|by| (Cut::Tokens(span.clone(), piece.clone()), by)));
            }
            let words = tokens.iter().enumerate().filter(|(_, token)| token.number().is_none());
            for (column, word) in words.take(MOST_PLACES) {
                let cuts = pieces(word.length()).into_iter();
                edits.extend(cuts.map(|piece| (Cut::Letters(span.clone(), column, piece), None)));
            }
        }
    }
    for line in 0..lines.min(2) {
        edits.extend(counts(line, 1).into_iter().map(|lowering| (Cut::Nothing, lowering)));
    }
    edits
}

fn apply(document: &Document, (cut, lowering): &Edit) -> Document {
    let lowered =
        lowering.and_then(|(cell, by)| Some((cell, Token::Number(document[cell].number()? - by))));
    let mut document = document.with(lowered);
    match cut {
        Cut::Lines(lines) => drop(document.rows.drain(lines.clone())),
        Cut::Tokens(lines, columns) => {
            for row in &mut document.rows[lines.clone()] {
                row.tokens.drain(columns.clone());
            }
        }
        Cut::Letters(lines, column, cut) => {
            for row in &mut document.rows[lines.clone()] {
                let letters = row.tokens[*column].letters().into_iter().enumerate();
                let kept = letters.filter(|(at, _)| !cut.contains(at)).map(|(_, letter)| letter);
                row.tokens[*column] = Token::spelled(kept);
                row.tokens.retain(|token| token.length() > 0);
            }
        }
        Cut::Nothing => {}
    }
    document
}
