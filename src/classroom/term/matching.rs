//! Tells whose work is whose, where a folder and a roster spell a student differently.

use super::Roster;
use crate::classroom::Sheet;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// For each sheet, the students on the roster that it fits best.
pub fn rows_of(roster: &Roster, sheets: &[Sheet]) -> Vec<Vec<usize>> {
    let mut index: HashMap<(Clue, String), Vec<usize>> = HashMap::new();
    for (row, listed) in roster.students.iter().enumerate() {
        let mut clues = vec![
            (Clue::Name, words(&listed.name).join(" ")),
            (Clue::LooseName, loosely(&listed.name)),
        ];
        clues.push((Clue::JoinedName, plain_words(&listed.name).concat()));
        clues.extend(listed.site_id.clone().map(|id| (Clue::SiteId, id)));
        clues.extend(listed.aliases.iter().map(|alias| (Clue::Id, as_id(alias))));
        for clue in clues {
            let rows = index.entry(clue).or_default();
            if rows.last() != Some(&row) {
                rows.push(row);
            }
        }
    }
    let rows_for = |sheet: &Sheet| {
        let site_id = sheet.hand_in.site_id.clone();
        let lookup = |clue, key: String| index.get(&(clue, key)).cloned();
        // Where both have the site's own number, a namesake with another is someone else.
        if let (Some(id), true) = (&site_id, sheet.hand_in.site == roster.layout.site()) {
            return lookup(Clue::SiteId, id.clone()).unwrap_or_default();
        }
        let name = sheet.hand_in.name.as_ref().unwrap_or(&sheet.student);
        let id_in_name = || {
            name.split(['_', '-', ' ', '(', ')'])
                .find_map(|part| lookup(Clue::Id, as_id(part)).filter(|_| part.len() > 3))
        };
        let by_name = lookup(Clue::Id, as_id(name))
            .or_else(|| lookup(Clue::Name, words(name).join(" ")))
            .or_else(|| lookup(Clue::LooseName, loosely(name)))
            .or_else(|| lookup(Clue::JoinedName, plain_words(name).concat()))
            .or_else(id_in_name);
        // The site's number may be the roster's id, or only look like one, so it settles what names cannot.
        let by_number = site_id.and_then(|id| lookup(Clue::Id, as_id(&id)));
        match (by_name, by_number) {
            (Some(rows), Some(numbered)) if numbered.iter().all(|row| rows.contains(row)) => {
                numbered
            }
            (by_name, by_number) => by_name.or(by_number).unwrap_or_default(),
        }
    };
    sheets.iter().map(rows_for).collect()
}

/// The sheets whose student has this name or id, in the class's folder or on the roster.
pub fn students_called(label: &str, sheets: &[Sheet]) -> Vec<usize> {
    let labels_of = |sheet: &Sheet| {
        let person = sheet.marking.as_ref().and_then(|marking| marking.person.as_ref());
        let mut labels = vec![sheet.student.clone()];
        labels
            .extend(person.into_iter().flat_map(|person| [person.id.clone(), person.name.clone()]));
        labels
    };
    let those_where = |fits: &dyn Fn(&String) -> bool| -> Vec<usize> {
        (0..sheets.len()).filter(|&index| labels_of(&sheets[index]).iter().any(fits)).collect()
    };
    let exactly = those_where(&|other| other == label);
    if exactly.is_empty() {
        those_where(&|other| loosely(other) == loosely(label))
    } else {
        exactly
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Clue {
    SiteId,
    /// Any id, user name or address.
    Id,
    Name,
    /// In any order, and without accents.
    LooseName,
    /// With no blanks, as Canvas writes it.
    JoinedName,
}

/// A spreadsheet drops the zeros at the start of a number, and may add a decimal place.
fn as_id(text: &str) -> String {
    text.trim().trim_end_matches(".0").trim_start_matches('0').to_lowercase()
}

/// A Mac saves an accent apart from its letter, so they are put together again.
fn words(name: &str) -> Vec<String> {
    let composed: String = name.nfkc().flat_map(char::to_lowercase).collect();
    let is_gap = |character: char| character.is_whitespace() || ",_-.".contains(character);
    let without_quotes = composed.replace(['\'', '’'], "");
    without_quotes.split(is_gap).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn plain_words(name: &str) -> Vec<String> {
    let without_accents =
        |word: String| word.nfd().filter(|&character| !is_combining_mark(character)).collect();
    words(name).into_iter().map(without_accents).collect()
}

fn loosely(name: &str) -> String {
    let mut words = plain_words(name);
    words.sort();
    words.join(" ")
}
