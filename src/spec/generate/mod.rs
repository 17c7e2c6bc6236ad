//! Makes an input from a description, a seed and a size.
//!
//! Values are chosen in order, each so that the conditions further on can still hold. Where that
//! fails, the round is tried again, and then the whole input. The reader checks the result, so
//! nothing is ever returned that the description refuses.

mod graphs;
mod numbers;
mod rounds;
mod sizes;
mod strings;
mod styles;

use super::document::letters_of;
use super::expression::{Value, VariableId};
use super::limits::{MAX_BYTES, MAX_VALUES, too_large};
use super::mistake::{Mistake, Place};
use super::model::{Block, Domain, Item, Statement};
use super::number::Number;
use super::random::Random;
use super::{Spacing, Spec};
use crate::error::Result;
use sizes::Sizing;
use styles::Style;

const MAX_ATTEMPTS: usize = 400;
/// The values that one attempt may make and throw away, and that all attempts together may.
const MAX_WASTED: usize = 10_000;
const MAX_WASTED_IN_ALL: usize = 60 * MAX_WASTED;

enum Failure {
    /// Other choices might have worked.
    Stuck(Mistake),
    TooLarge(Mistake),
}

type Made<T> = std::result::Result<T, Failure>;

fn stuck<T>(place: Place, message: String) -> Made<T> {
    Err(Failure::Stuck(place.mistake(message)))
}

/// How far an open repeat has got.
struct Progress {
    round: usize,
    rounds: usize,
}

/// What is decided about one variable for all the rounds of its repeat.
#[derive(Default, Clone)]
struct Plan {
    style: Option<Style>,
    length: Option<usize>,
    /// A value for each round, where they must be sorted, distinct or the ends of edges.
    numbers: Vec<Number>,
    words: Vec<Vec<u8>>,
}

struct Generation<'a> {
    spec: &'a Spec,
    random: &'a mut Random,
    sizing: Sizing,
    /// A seed that decides which alternatives this input favours.
    mix: u64,
    text: Vec<u8>,
    values: Vec<Value>,
    plans: Vec<Plan>,
    /// For each of the description's sums.
    totals: Vec<Number>,
    /// For each variable, the sums that it adds to.
    sums_of: Vec<Vec<usize>>,
    repeats: Vec<Progress>,
    /// The values in `text`.
    produced: usize,
    /// The values that were thrown away.
    wasted: usize,
    /// A round is being tried again, so styles that repeat a value would only fail again.
    is_retrying: bool,
}

impl Spec {
    /// An error names the place in the description that cannot be satisfied, or is too large.
    pub fn generate(&self, seed: u64, size: u64) -> Result<Vec<u8>> {
        self.try_to_generate(seed, size)
            .map_err(|mistake| mistake.into_error(&self.origin, &self.text))
    }

    fn try_to_generate(&self, seed: u64, size: u64) -> std::result::Result<Vec<u8>, Mistake> {
        let mut random = Random::new(seed ^ size.rotate_left(32));
        let size = size.min(u64::from(u32::MAX)) as usize;
        let mut wasted = 0;
        let mut attempt = 0;
        loop {
            let sizing = Sizing::new(self, seed, size, attempt, &mut random);
            let mut generation = Generation::new(self, &mut random, sizing);
            let mistake = match generation.write_block(&self.body) {
                Ok(()) => match self.validate(&generation.text, Spacing::Strict) {
                    Ok(()) => return Ok(generation.text),
                    Err(refusal) => Place { line: 1, column: 1 }
                        .mistake(format!("an attempt failed at its {refusal}")),
                },
                Err(Failure::Stuck(mistake)) => mistake,
                Err(Failure::TooLarge(mistake)) => {
                    return Err(mistake
                        .place
                        .mistake(format!("at size {size}, {}", mistake.message)));
                }
            };
            // Large attempts give way to smaller ones, so it is the small ones that must be bounded.
            wasted += (generation.wasted + generation.produced).min(MAX_WASTED);
            attempt += 1;
            if attempt == MAX_ATTEMPTS || wasted > MAX_WASTED_IN_ALL {
                return Err(mistake
                    .place
                    .mistake(format!("found no input that fits: {}", mistake.message)));
            }
        }
    }
}

impl<'a> Generation<'a> {
    fn new(spec: &'a Spec, random: &'a mut Random, sizing: Sizing) -> Self {
        let count = spec.variables.len();
        let mut sums_of = vec![Vec::new(); count];
        for (index, sum) in spec.sums.iter().enumerate() {
            for id in sum.term.variables().filter(|&id| spec.variables[id].depth >= sum.depth) {
                sums_of[id].push(index);
            }
        }
        Self {
            spec,
            mix: random.next(),
            random,
            sizing,
            text: Vec::new(),
            values: vec![Value::default(); count],
            plans: vec![Plan::default(); count],
            totals: vec![Number::ZERO; spec.sums.len()],
            sums_of,
            repeats: Vec::new(),
            produced: 0,
            wasted: 0,
            is_retrying: false,
        }
    }

    /// Call this before making `count` values, so that too many are refused before they take memory.
    fn make_room(&mut self, count: usize, place: Place) -> Made<()> {
        self.produced = self.produced.saturating_add(count);
        if self.produced > MAX_VALUES || self.text.len() > MAX_BYTES {
            return Err(Failure::TooLarge(too_large(place)));
        }
        Ok(())
    }

    /// A long input may waste in proportion to its length.
    fn has_wasted_too_much(&self) -> bool {
        self.wasted > MAX_WASTED + 4 * self.produced
    }

    fn write_block(&mut self, block: &'a Block) -> Made<()> {
        for statement in block {
            match statement {
                Statement::Line(items) => self.write_line(items)?,
                Statement::Repeat(repeat) => self.write_repeat(repeat)?,
                Statement::OneOf(alternatives) => self.retrying(|generation| {
                    let choice = generation.choose_alternative(alternatives.len());
                    generation.write_block(&alternatives[choice])
                })?,
                Statement::Require(requirement) if requirement.condition.holds(&self.values) => {}
                Statement::Require(requirement) => {
                    return stuck(requirement.place, format!("{} does not hold", requirement.text));
                }
            }
        }
        Ok(())
    }

    fn write_line(&mut self, items: &'a [Item]) -> Made<()> {
        let start = self.text.len();
        for item in items {
            match item {
                Item::Literal(token) => self.write_word(token),
                Item::Variable(id) => {
                    self.write_variable(*id)?;
                    self.add_to_sums(*id)?;
                }
            }
        }
        self.end_line(start);
        Ok(())
    }

    /// Each token is followed by a space, of which the last becomes the line break.
    fn end_line(&mut self, start: usize) {
        if self.text.len() > start {
            self.text.pop();
        }
        self.text.push(b'\n');
    }

    fn write_word(&mut self, word: &[u8]) {
        if !word.is_empty() {
            self.text.extend_from_slice(word);
            self.text.push(b' ');
        }
    }

    fn write_numbers(&mut self, numbers: &[Number]) {
        for number in numbers {
            number.write_to(&mut self.text);
            self.text.push(b' ');
        }
    }

    fn write_variable(&mut self, id: VariableId) -> Made<()> {
        let variable = &self.spec.variables[id];
        let round = self.repeats.last().map_or(0, |progress| progress.round);
        if let Some(count) = &variable.array {
            let count = self.choose_length(id, count)?;
            self.make_room(count, variable.place)?;
            match &variable.domain {
                Domain::Numbers(numbers) => self.choose_array(id, numbers, count)?,
                Domain::Parents(tree) => {
                    self.values[id] = Value::of_array(self.parents(tree, variable.place)?)
                }
                _ => self.words(id, count)?.iter().for_each(|word| self.write_word(word)),
            }
            self.values[id].length = count;
            let value = std::mem::take(&mut self.values[id]);
            self.write_numbers(value.items());
            self.values[id] = value;
            return self.make_room(0, variable.place);
        }
        self.make_room(1, variable.place)?;
        if let Domain::Numbers(numbers) = &variable.domain {
            let planned = self.plans[id].numbers.get(round).copied();
            let number = planned.map_or_else(|| self.choose_number(id, numbers), Ok)?;
            self.values[id].number = number;
            self.write_numbers(&[number]);
        } else {
            let planned = self.plans[id].words.get(round).cloned();
            let word = planned.map_or_else(|| self.word(id), Ok)?;
            self.values[id].length = letters_of(&word).count();
            self.write_word(&word);
        }
        Ok(())
    }

    fn add_to_sums(&mut self, id: VariableId) -> Made<()> {
        for (total, sum) in
            self.totals.iter_mut().zip(&self.spec.sums).filter(|(_, sum)| sum.trigger == id)
        {
            *total = total.plus(sum.term.evaluate(&self.values));
            if !sum.allows(*total, sum.limit.evaluate(&self.values)) {
                return stuck(sum.place, format!("{} does not hold", sum.text));
            }
        }
        Ok(())
    }
}
