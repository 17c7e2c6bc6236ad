//! Makes strings and grids: of one letter or a few, periodic, palindromic or balanced.

use super::numbers::sort;
use super::{Generation, Made, stuck};
use crate::spec::document::Letter;
use crate::spec::expression::VariableId;
use crate::spec::model::{Domain, Rules, Text};
use crate::spec::number_set::NumberSet;
use crate::spec::properties::bracket_pairs;
use std::collections::HashSet;

const PATTERN_TRIES: usize = 20;
const DISTINCT_TRIES: usize = 200;

pub(super) fn bytes_of(letters: &[Letter]) -> Vec<u8> {
    letters.iter().flat_map(|letter| letter.bytes()).collect()
}

impl Generation<'_> {
    /// One string, or one of the variable's words.
    pub(super) fn word(&mut self, id: VariableId) -> Made<Vec<u8>> {
        let variable = &self.spec.variables[id];
        match &variable.domain {
            Domain::Words(words) => {
                let rank =
                    self.style_of(id).rank(&NumberSet::of_counts(0, words.len() - 1), self.random);
                Ok(words[rank as usize].clone())
            }
            Domain::Text(text) => {
                let length = self.choose_length(id, &text.length)?;
                self.make_room(length, variable.place)?;
                let mut letters = self.letters(id, text, length)?;
                self.place_landmarks(&mut letters, &variable.rules);
                Ok(bytes_of(&letters))
            }
            _ => unreachable!("numbers are not words"),
        }
    }

    /// `count` of them, sorted or distinct if the variable is.
    pub(super) fn words(&mut self, id: VariableId, count: usize) -> Made<Vec<Vec<u8>>> {
        let variable = &self.spec.variables[id];
        let was_retrying = self.is_retrying;
        let size = self.sizing.size;
        let mut words = Vec::with_capacity(count);
        let mut taken = HashSet::new();
        let mut repeats = 0;
        while words.len() < count && repeats < DISTINCT_TRIES {
            self.values[id].length = count;
            let word = self.word(id)?;
            if !variable.rules.items.is_distinct || taken.insert(word.clone()) {
                words.push(word);
                repeats = 0;
            } else {
                // The short words may all be taken.
                repeats += 1;
                self.is_retrying = true;
                self.sizing.size = self.sizing.size.max(repeats / 4);
                self.wasted += 1;
            }
        }
        self.is_retrying = was_retrying;
        self.sizing.size = size;
        if words.len() < count {
            return stuck(
                variable.place,
                format!("{} has too few distinct values for {count} of them", variable.name),
            );
        }
        sort(&mut words, variable.rules.items.order);
        Ok(words)
    }

    /// Without the letters that occur once, and whatever must come first and last.
    pub(super) fn letters(
        &mut self,
        id: VariableId,
        text: &Text,
        length: usize,
    ) -> Made<Vec<Letter>> {
        let variable = &self.spec.variables[id];
        let rules = &variable.rules;
        if let Some(pattern) = &text.pattern {
            let mut letters = Vec::new();
            for _ in 0..PATTERN_TRIES {
                letters.clear();
                pattern.generate(length, self.random, &mut letters);
                if letters.len() == length || text.length.exact().is_none() {
                    break;
                }
                self.wasted += letters.len();
            }
            return Ok(letters);
        }
        let mut alphabet = text.alphabet.clone();
        alphabet.retain(|letter| !rules.once.contains(letter));
        if alphabet.is_empty() {
            alphabet.clone_from(&text.alphabet);
        }
        if rules.is_balanced {
            return Ok(self.balanced(&alphabet, length));
        }
        let style = self.style_of(id);
        let allowed = NumberSet::of_counts(0, alphabet.len() - 1);
        let Some(ranks) = self.arranged_ranks(&allowed, length, rules.letters, style) else {
            return stuck(
                variable.place,
                format!("{} has too few letters for {length} distinct ones", variable.name),
            );
        };
        let mut letters: Vec<Letter> =
            ranks.into_iter().map(|rank| alphabet[rank as usize]).collect();
        if rules.letters.is_free() && !self.is_retrying && length > 1 {
            self.add_structure(&mut letters, &alphabet);
        }
        Ok(letters)
    }

    /// Now and then makes it periodic or a palindrome, or changes a few letters of one that is regular.
    fn add_structure(&mut self, letters: &mut [Letter], alphabet: &[Letter]) {
        let length = letters.len();
        match self.random.below(8) {
            0 => {
                let period = self.random.between(2, 4);
                (period..length).for_each(|index| letters[index] = letters[index - period]);
            }
            1 => (0..length / 2).for_each(|index| letters[length - 1 - index] = letters[index]),
            _ => {}
        }
        let changes = *self.random.pick(&[0, 0, 0, 1, length.div_ceil(8)]);
        for _ in 0..changes {
            letters[self.random.below(length)] = *self.random.pick(alphabet);
        }
    }

    pub(super) fn place_landmarks(&mut self, letters: &mut [Letter], rules: &Rules) {
        let Some(last) = letters.len().checked_sub(1) else { return };
        for (index, allowed) in [(0, &rules.first), (last, &rules.last)] {
            if !allowed.is_empty() && !allowed.contains(&letters[index]) {
                letters[index] = *self.random.pick(allowed);
            }
        }
        let is_fixed = |index: usize| {
            (index == 0 && !rules.first.is_empty()) || (index == last && !rules.last.is_empty())
        };
        let in_corners = self.random.one_in(3);
        for (number, letter) in rules.once.iter().enumerate() {
            if letters.contains(letter) {
                continue;
            }
            let start = if in_corners { number % 2 * last } else { self.random.between(0, last) };
            let mut places = (start..=last).chain(0..start);
            if let Some(index) =
                places.find(|&index| !is_fixed(index) && !rules.once.contains(&letters[index]))
            {
                letters[index] = *letter;
            }
        }
    }

    /// Nested to the full depth, flat, or anything between. Other letters are strewn among the brackets.
    fn balanced(&mut self, alphabet: &[Letter], length: usize) -> Vec<Letter> {
        let pairs = bracket_pairs(alphabet);
        let is_bracket =
            |letter: &Letter| pairs.iter().any(|(open, close)| letter == open || letter == close);
        let others: Vec<Letter> =
            alphabet.iter().copied().filter(|letter| !is_bracket(letter)).collect();
        let mut unopened = match (pairs.is_empty(), others.is_empty()) {
            (true, _) => 0,
            (false, true) => length / 2,
            (false, false) => self.random.between(0, length / 2),
        };
        let mut fillers = if others.is_empty() { 0 } else { length - 2 * unopened };
        let eighths_opening = *self.random.pick(&[0, 3, 4, 4, 4, 5, 8]);
        let mut letters = Vec::with_capacity(length);
        let mut awaited = Vec::new();
        while unopened + awaited.len() + fillers > 0 {
            if self.random.below(2 * unopened + awaited.len() + fillers) < fillers {
                fillers -= 1;
                letters.push(*self.random.pick(&others));
            } else if unopened > 0 && (awaited.is_empty() || self.random.below(8) < eighths_opening)
            {
                unopened -= 1;
                let (open, close) = *self.random.pick(&pairs);
                letters.push(open);
                awaited.push(close);
            } else {
                letters.extend(awaited.pop());
            }
        }
        letters
    }
}
