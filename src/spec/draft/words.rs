//! Drafts strings: their alphabets, their landmarks, and patterns such as `12:30` or `1+2*3`.

use super::{CONVINCING, Purpose};
use crate::spec::document::Letter;
use crate::spec::properties::{bracket_pairs, is_balanced};
use std::collections::{BTreeMap, BTreeSet};

const MOST_PATTERNS: usize = 4;
const LONGEST_CODE: usize = 12;

pub type Word = Vec<Letter>;

fn escaped(letter: Letter, specials: &str) -> String {
    match letter.to_char() {
        Some(character) if specials.contains(character) || "\"\\".contains(character) => {
            format!("\\{character}")
        }
        Some(character) if !character.is_ascii_control() => character.into(),
        _ => format!("\\x{:02X}", letter.first_byte()),
    }
}

/// A token as a description writes it.
pub fn quoted(word: &[Letter]) -> String {
    format!("\"{}\"", word.iter().map(|&letter| escaped(letter, "")).collect::<String>())
}

/// As in `0-9abx`.
fn listed(letters: &BTreeSet<Letter>) -> String {
    let letters: Vec<Letter> = letters.iter().copied().collect();
    let follows = |before: &Letter, after: &Letter| {
        let [before, after] = [before, after].map(|letter| letter.first_byte());
        before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric() && before + 1 == after
    };
    let write = |run: &[Letter]| match run {
        [first, _, _, .., last] => format!("{}-{}", escaped(*first, ""), escaped(*last, "")),
        _ => run.iter().map(|&letter| escaped(letter, "-[]^")).collect(),
    };
    letters.chunk_by(follows).map(write).collect()
}

/// Digits, capitals and other letters are each one sort. Any other sign is a sort by itself.
fn sort_of(letter: Letter) -> u8 {
    match letter.first_byte() {
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' => b'A',
        b'a'..=b'z' | 0x80.. => b'a',
        other => other,
    }
}

/// All the words of one field.
pub struct Spelling<'a> {
    words: &'a [Word],
    alphabet: BTreeSet<Letter>,
    purpose: Purpose,
}

impl<'a> Spelling<'a> {
    pub fn of(words: &'a [Word], purpose: Purpose) -> Self {
        let mut alphabet: BTreeSet<Letter> = words.iter().flatten().copied().collect();
        if purpose != Purpose::Shrinking {
            // A few letters are an alphabet such as "LRUD". More are a part of the whole.
            for (sort, enough) in [('a'..='z', 4), ('A'..='Z', 6), ('0'..='9', 4)] {
                if sort.clone().filter(|&letter| alphabet.contains(&letter.into())).count()
                    >= enough
                {
                    alphabet.extend(sort.map(Letter::from));
                }
            }
        }
        if alphabet.is_empty() {
            alphabet.insert('a'.into());
        }
        Self { words, alphabet, purpose }
    }

    pub fn alphabet(&self) -> String {
        format!("\"{}\"", listed(&self.alphabet))
    }

    fn class(&self, is_member: impl Fn(Letter) -> bool) -> String {
        format!(
            "[{}]",
            listed(&self.alphabet.iter().copied().filter(|&letter| is_member(letter)).collect())
        )
    }

    /// Whether two letters that are both members ever stand side by side.
    fn has_neighbours(&self, is_member: impl Fn(Letter) -> bool) -> bool {
        self.words
            .iter()
            .any(|word| word.windows(2).any(|pair| is_member(pair[0]) && is_member(pair[1])))
    }

    /// The class, and a `+` if it ever runs on.
    fn run_of(&self, is_member: impl Fn(Letter) -> bool + Copy) -> String {
        self.class(is_member) + if self.has_neighbours(is_member) { "+" } else { "" }
    }

    /// Each word as its runs of one sort, if there are enough words and only a few such outlines.
    fn outlines(&self) -> Option<BTreeSet<Vec<u8>>> {
        let mut outlines = BTreeSet::new();
        for word in self.words {
            let mut sorts: Vec<u8> = word.iter().copied().map(sort_of).collect();
            sorts.dedup();
            outlines.insert(sorts);
            if outlines.len() > MOST_PATTERNS {
                return None;
            }
        }
        (self.words.len() >= CONVINCING).then_some(outlines)
    }

    /// For a date or a chess square, as opposed to a row of a grid: the letters seen at each position.
    pub fn code(&self) -> Option<String> {
        let length = self.words.first()?.len();
        let is_code = length <= LONGEST_CODE
            && self.words.iter().all(|word| word.len() == length)
            && self.outlines()?.iter().all(|sorts| sorts.len() > 1);
        let at = |position: usize| {
            self.class(|letter| self.words.iter().any(|word| word[position] == letter))
        };
        is_code.then(|| (0..length).map(at).collect())
    }

    pub fn pattern(&self) -> Option<String> {
        if let Some(outlines) =
            self.outlines().filter(|outlines| outlines.iter().any(|sorts| sorts.len() > 1))
        {
            let write = |sorts: &Vec<u8>| {
                sorts
                    .iter()
                    .map(|&sort| self.run_of(|letter| sort_of(letter) == sort))
                    .collect::<String>()
            };
            return Some(outlines.iter().map(write).collect::<Vec<_>>().join("|"));
        }
        // Operands with single operators between them, or words with single blanks.
        let is_operator = |letter: Letter| !sort_of(letter).is_ascii_alphanumeric();
        let has_operand_at_each_end = |word: &Word| {
            [word.first(), word.last()]
                .iter()
                .all(|end| end.is_some_and(|&letter| !is_operator(letter)))
        };
        let is_expression = self.words.len() >= CONVINCING
            && self.alphabet.iter().any(|&letter| is_operator(letter))
            && self.words.iter().all(has_operand_at_each_end)
            && !self.has_neighbours(is_operator);
        let operand = self.run_of(|letter| !is_operator(letter));
        is_expression.then(|| format!("{operand}({}{operand})*", self.class(is_operator)))
    }

    /// What each word is by itself, such as " balanced".
    pub fn rules(&self) -> String {
        let mut rules = String::new();
        let pairs = bracket_pairs(&self.alphabet.iter().copied().collect::<Vec<_>>());
        if !pairs.is_empty() && self.words.iter().all(|word| is_balanced(word, &pairs)) {
            rules += " balanced";
        }
        let neighbours: usize = self.words.iter().map(|word| word.len().saturating_sub(1)).sum();
        let is_telling = self.alphabet.len() > 1
            && (neighbours >= CONVINCING || self.purpose == Purpose::Shrinking);
        if is_telling && self.words.iter().all(|word| word.is_sorted()) {
            rules += " sorted letters";
        }
        rules
    }

    /// " first …" for numbers that are too long for an integer, and never start with a zero.
    pub fn leading_digits(&self) -> Option<String> {
        let zero = Letter::from('0');
        let is_numeric = self.alphabet.iter().all(|&letter| sort_of(letter) == b'0');
        let mut others = self.alphabet.clone();
        let is_telling =
            others.remove(&zero) && others.len() > usize::from(self.purpose != Purpose::Shrinking);
        (is_numeric && is_telling && self.words.iter().all(|word| word.first() != Some(&zero)))
            .then(|| format!(" first \"{}\"", listed(&others)))
    }

    /// The letters that each of `wholes` has once, such as a maze's start, and those that it always
    /// begins and ends with. A whole is one string, or all the letters of one grid.
    pub fn landmarks(&self, wholes: &[Word]) -> String {
        let has_many = wholes.len() >= CONVINCING;
        let mut once = self.alphabet.clone();
        once.retain(|&letter| has_many || (sort_of(letter) == b'A' && self.alphabet.len() <= 8));
        for whole in wholes {
            let mut tally: BTreeMap<Letter, usize> = BTreeMap::new();
            whole.iter().for_each(|&letter| *tally.entry(letter).or_default() += 1);
            once.retain(|letter| tally.get(letter) == Some(&1));
        }
        let mut rules = String::new();
        if !once.is_empty() && (once.len() < self.alphabet.len() || has_many) {
            rules += &format!(" once \"{}\"", listed(&once));
        }
        for (word, end) in [
            ("first", <[Letter]>::first as fn(&[Letter]) -> Option<&Letter>),
            ("last", <[Letter]>::last),
        ] {
            let seen: BTreeSet<Letter> =
                wholes.iter().filter_map(|whole| end(whole)).copied().collect();
            if has_many && seen.len() == 1 && self.alphabet.len() > 1 {
                rules += &format!(" {word} \"{}\"", listed(&seen));
            }
        }
        rules
    }
}
