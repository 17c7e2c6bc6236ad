//! Writes the rounds of a repeat. What must hold across them is planned before the first.

use super::numbers::sort;
use super::strings::bytes_of;
use super::{Failure, Generation, Made, Plan, Progress, stuck};
use crate::spec::document::Letter;
use crate::spec::expression::{Value, VariableId};
use crate::spec::interval::Lookahead;
use crate::spec::limits::{MAX_VALUES, fewest_values, too_large};
use crate::spec::model::{Domain, Repeat, Rows, Rules};
use crate::spec::number::Number;
use crate::spec::random::Random;
use std::collections::HashSet;

const ROUND_TRIES: usize = 100;
/// With more rounds than this, it is worth asking first whether they can all fit.
const MANY_ROUNDS: usize = 100;

impl<'a> Generation<'a> {
    /// Calls `write` until it is not stuck, taking back what it wrote each time that it is.
    pub(super) fn retrying(&mut self, mut write: impl FnMut(&mut Self) -> Made<()>) -> Made<()> {
        let length = self.text.len();
        let produced = self.produced;
        let totals = self.totals.clone();
        let open_repeats = self.repeats.len();
        let size = self.sizing.size;
        let was_retrying = self.is_retrying;
        let mut tries = 1;
        let mut result = write(self);
        while matches!(result, Err(Failure::Stuck(_))) && tries < ROUND_TRIES {
            self.wasted += 1 + self.produced - produced;
            self.produced = produced;
            if self.has_wasted_too_much() {
                break;
            }
            self.text.truncate(length);
            self.totals.clone_from(&totals);
            self.repeats.truncate(open_repeats);
            self.sizing.size =
                if tries < 4 { size } else { self.random.between(1, size.max(tries / 4)) };
            self.is_retrying = true;
            tries += 1;
            result = write(self);
        }
        self.sizing.size = size;
        self.is_retrying = was_retrying;
        result
    }

    /// Some inputs have all kinds of query alike, and some have mostly one kind.
    pub(super) fn choose_alternative(&mut self, count: usize) -> usize {
        let mut for_this_input = Random::new(self.mix);
        let favourite = for_this_input.below(2 * count);
        let is_favoured = favourite < count && !self.is_retrying && !self.random.one_in(3);
        if is_favoured { favourite } else { self.random.below(count) }
    }

    pub(super) fn write_repeat(&mut self, repeat: &'a Repeat) -> Made<()> {
        let rounds = self.choose_rounds(repeat)?;
        self.plans[repeat.variables.clone()].fill(Plan::default());
        if let Rows::Table(id) = repeat.rows {
            return self.write_table(id, rounds);
        }
        let size = self.sizing.size;
        self.sizing.size = self.sizing.share(repeat, rounds);
        self.plan_columns(repeat, rounds)?;
        let mut earlier_rounds = HashSet::new();
        for round in 0..rounds {
            self.make_room(1, repeat.place)?;
            self.repeats.push(Progress { round, rounds });
            if let Some(position) = repeat.position {
                self.values[position].number = Number::of_count(round + 1);
            }
            for (total, sum) in self.totals.iter_mut().zip(&self.spec.sums) {
                if sum.restarts_with(repeat) {
                    *total = Number::ZERO;
                }
            }
            self.retrying(|generation| {
                let start = generation.text.len();
                generation.write_block(&repeat.body)?;
                let written = &generation.text[start..];
                if matches!(repeat.rows, Rows::Distinct) && !earlier_rounds.insert(written.to_vec())
                {
                    // Once a style has run out of lines, it would fail in each round.
                    generation.loosen_styles(repeat, rounds);
                    return stuck(
                        repeat.place,
                        format!("there are too few distinct lines for {rounds} of them"),
                    );
                }
                let ends_repeat = |terminator: &Vec<Vec<u8>>| {
                    written
                        .strip_prefix(&terminator.join(&b' ')[..])
                        .is_some_and(|rest| rest.starts_with(b"\n"))
                };
                if repeat.terminator.as_ref().is_some_and(ends_repeat) {
                    return stuck(
                        repeat.place,
                        "a round begins like the line that ends the repeat".into(),
                    );
                }
                Ok(())
            })?;
            self.repeats.pop();
        }
        self.sizing.size = size;
        Ok(())
    }

    fn loosen_styles(&mut self, repeat: &Repeat, rounds: usize) {
        for plan in &mut self.plans[repeat.variables.clone()] {
            plan.style = plan.style.map(|style| style.loosened(rounds));
        }
    }

    fn choose_rounds(&mut self, repeat: &Repeat) -> Made<usize> {
        let allowed = self.counts_in(&repeat.count);
        if allowed.count() == 0 {
            return stuck(repeat.place, "the count is negative, or its range is empty".into());
        }
        let mut rounds = allowed.nth(0).to_count();
        if allowed.count() > 1 {
            let wanted = self.wanted_count(None, repeat.role, rounds);
            rounds = allowed.nth(allowed.rank_nearest(Number::of_count(wanted))).to_count();
        }
        if rounds > MANY_ROUNDS {
            let lookahead =
                Lookahead::new(&self.spec.variables, &self.values[..repeat.variables.start]);
            let each = fewest_values(&repeat.body, &self.spec.variables, lookahead)
                .map_err(Failure::TooLarge)?;
            if rounds.saturating_mul(each.max(1)) > MAX_VALUES {
                return Err(Failure::TooLarge(too_large(repeat.place)));
            }
        }
        Ok(rounds)
    }

    fn plan_columns(&mut self, repeat: &Repeat, rounds: usize) -> Made<()> {
        if let Rows::Edges(graph) = &repeat.rows {
            self.plan_edges(graph, rounds, repeat.place)?;
        }
        for id in repeat.variables.clone() {
            let variable = &self.spec.variables[id];
            if variable.depth != repeat.depth
                || variable.array.is_some()
                || variable.rules.items.is_free()
            {
                continue;
            }
            if let Domain::Numbers(numbers) = &variable.domain {
                let style = self.style_of(id);
                self.plans[id].numbers = self.numbers(id, numbers, rounds, rounds, style)?;
            } else {
                self.plans[id].words = self.words(id, rounds)?;
            }
        }
        Ok(())
    }

    /// A grid or a matrix is made as one sequence, so that it has one style.
    fn write_table(&mut self, id: VariableId, height: usize) -> Made<()> {
        let variable = &self.spec.variables[id];
        let rules = &variable.rules;
        let Some(extent) = variable.length() else { return Ok(()) };
        let width = self.choose_length(id, extent)?;
        self.make_room(height.saturating_mul(width.max(1)), variable.place)?;
        let row_of = |row: usize| row * width..(row + 1) * width;
        match &variable.domain {
            Domain::Text(text) => {
                let mut letters = Vec::new();
                let (pieces, length) = if rules.letters.is_free() && !rules.is_balanced {
                    (1, height * width)
                } else {
                    (height, width)
                };
                for _ in 0..pieces {
                    letters.extend(self.letters(id, text, length)?);
                }
                letters.resize(height * width, text.alphabet[0]);
                make_square(&mut letters, width, Letter::from('0'), rules);
                self.place_landmarks(&mut letters, rules);
                let mut rows: Vec<Vec<u8>> =
                    (0..height).map(|row| bytes_of(&letters[row_of(row)])).collect();
                sort(&mut rows, rules.items.order);
                for row in rows {
                    let start = self.text.len();
                    self.write_word(&row);
                    self.end_line(start);
                    self.values[id].length = width;
                    self.add_to_sums(id)?;
                }
            }
            Domain::Numbers(numbers) => {
                let style = self.style_of(id);
                let mut cells = self.numbers(id, numbers, height * width, width, style)?;
                make_square(
                    &mut cells,
                    width,
                    Number { units: 0, decimals: numbers.decimals },
                    rules,
                );
                for row in 0..height {
                    let start = self.text.len();
                    self.write_numbers(&cells[row_of(row)]);
                    self.end_line(start);
                    self.values[id] = Value::of_array(cells[row_of(row)].to_vec());
                    self.add_to_sums(id)?;
                }
            }
            _ => unreachable!("a table holds letters or numbers"),
        }
        self.make_room(0, variable.place)
    }
}

/// Makes it symmetric, and its diagonal zero, as far as `rules` ask.
fn make_square<T: Copy>(cells: &mut [T], width: usize, zero: T, rules: &Rules) {
    for row in 0..width.min(cells.len() / width.max(1)) {
        if rules.has_zero_diagonal {
            cells[row * width + row] = zero;
        }
        if rules.is_symmetric {
            (0..row).for_each(|column| cells[row * width + column] = cells[column * width + row]);
        }
    }
}
