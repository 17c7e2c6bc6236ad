//! Checks the letters of strings and grids.

use super::cursor::quoted;
use crate::spec::document::{Letter, letters_of};
use crate::spec::model::{Rules, Text};
use crate::spec::properties::{bracket_pairs, is_balanced, misplaced};
use crate::text::count;

/// What is wrong with the letters of a string, or with all of a grid's.
pub fn landmark_fault(letters: &[Letter], rules: &Rules) -> Option<String> {
    let show = |letter: &Letter| quoted(&letter.bytes().collect::<Vec<_>>());
    for letter in &rules.once {
        let times = letters.iter().filter(|other| *other == letter).count();
        if times != 1 {
            return Some(format!("has {} {}, not once", show(letter), count(times, "time")));
        }
    }
    let ends = [(letters.first(), &rules.first, "begin"), (letters.last(), &rules.last, "end")];
    ends.into_iter().find_map(|(letter, allowed, verb)| {
        let letter = letter.filter(|letter| !allowed.is_empty() && !allowed.contains(letter))?;
        Some(format!("may not {verb} with {}", show(letter)))
    })
}

pub fn text_fault(word: &[u8], text: &Text, rules: &Rules) -> Option<String> {
    let letters: Vec<Letter> = letters_of(word).collect();
    if let Some(letter) = letters.iter().find(|letter| text.alphabet.binary_search(letter).is_err())
    {
        return Some(format!(
            "has {}, which is not in its alphabet",
            quoted(&letter.bytes().collect::<Vec<_>>())
        ));
    }
    if text.pattern.as_ref().is_some_and(|pattern| !pattern.matches(&letters)) {
        return Some("does not match its pattern".into());
    }
    if rules.is_balanced && !is_balanced(&letters, &bracket_pairs(&text.alphabet)) {
        return Some("is not balanced".into());
    }
    if let Some((index, fault)) = misplaced(&letters, rules.letters) {
        return Some(format!("{fault}, at its letter {}", index + 1));
    }
    if rules.is_table { None } else { landmark_fault(&letters, rules) }
}
