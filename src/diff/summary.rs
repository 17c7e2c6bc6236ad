//! Puts the first mismatch into one sentence.

use super::Side;
use super::window::is_continuation;
use crate::compare::is_space;
use crate::text::visible;

/// The bytes of a word that are quoted on each side of the mismatch.
const REACH: usize = 24;

pub fn sentence(expected: &Side, actual: &Side) -> String {
    let sides = [expected, actual];
    let follows_word = |side: &&Side| side.halves().0.last().is_some_and(|&byte| !is_space(byte));
    let starts_word = |side: &&Side| side.halves().1.first().is_some_and(|&byte| !is_space(byte));
    let is_within_word = sides.iter().all(follows_word) && sides.iter().any(starts_word);
    let [wanted, got] = sides.map(|side| describe(side, is_within_word));
    // A missing line is numbered as the answer has it.
    let place = if actual.focus_line().is_none() && expected.focus_line().is_some() {
        expected.position
    } else {
        actual.position
    };
    // The texts may part in the middle of a character.
    let column = place.column
        - u64::from(
            is_within_word && actual.halves().1.first().is_some_and(|&byte| is_continuation(byte)),
        );
    let note = code_points(expected, actual).unwrap_or_default();
    format!("line {}, column {}: expected {wanted}, got {got}{note}", place.line, column.max(1))
}

/// Names the two characters that differ if either is not ASCII. Latin `A` and Cyrillic `А`, or `é`
/// as one character and as two, look the same in any font.
fn code_points(expected: &Side, actual: &Side) -> Option<String> {
    let wanted = character_at_mismatch(expected)?;
    let got = character_at_mismatch(actual)?;
    if wanted == got || (wanted.is_ascii() && got.is_ascii()) {
        return None;
    }
    Some(format!(" (U+{:04X} against U+{:04X})", u32::from(wanted), u32::from(got)))
}

/// `None` at a blank or the end of the line, and where the text is not UTF-8.
fn character_at_mismatch(side: &Side) -> Option<char> {
    let bytes = &side.focus_line()?.bytes;
    // The texts may part in the middle of a character.
    let start =
        bytes.get(..=side.position.index())?.iter().rposition(|&byte| !is_continuation(byte))?;
    let character = bytes[start..].utf8_chunks().next()?.valid().chars().next()?;
    let covers_mismatch = start + character.len_utf8() > side.position.index();
    if !covers_mismatch || character.is_ascii_whitespace() {
        return None;
    }
    Some(character)
}

fn describe(side: &Side, is_within_word: bool) -> String {
    let (before, after) = side.halves();
    let name = match after.first() {
        _ if is_within_word => return quote(before, after),
        None if side.is_at_end => "the end of the output",
        None if before.is_empty() => "an empty line",
        None => "the end of the line",
        Some(b' ') => "a space",
        Some(b'\t') => "a tab",
        Some(b'\r') => "a carriage return",
        Some(&byte) if is_space(byte) => return format!("\"{}\"", visible([byte])),
        Some(_) => return quote(&[], after),
    };
    name.to_owned()
}

/// The word that ends `before` and goes on into `after`.
fn quote(before: &[u8], after: &[u8]) -> String {
    let word_length =
        |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|&&byte| !is_space(byte)).count();
    let back = word_length(&mut before.iter().rev());
    let forward = word_length(&mut after.iter());
    let word = [&before[before.len() - back..], &after[..forward]].concat();
    let boundary = |index: usize| {
        (index..word.len())
            .take(4)
            .find(|&i| !is_continuation(word[i]))
            .unwrap_or(index)
            .min(word.len())
    };
    let start = if back > REACH { boundary(back - REACH) } else { 0 };
    let end = boundary(back + REACH);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "\"{}{}{}\"",
        ellipsis(start > 0),
        visible(&word[start..end]),
        ellipsis(end < word.len())
    )
}
