//! Writes one item of a draft, such as `a[n]: 1..100 sorted`.

use super::fields::Field;
use super::numbers::{self, SizeOf};
use super::outline::{Count, Measure, Quantity};
use super::shape::{Extent, Kind};
use super::tables;
use super::words::{Spelling, Word, quoted};
use super::write::Writer;
use super::{CONVINCING, Purpose};
use crate::spec::document::Token;
use std::collections::BTreeSet;

/// With more different lengths than this, the rule that ties them to a number is too long to write.
const MOST_TIED_LENGTHS: usize = 32;

impl Writer<'_> {
    /// Adds to `conditions` what the item's own words cannot say.
    pub(super) fn item(&mut self, field: Field, conditions: &mut Vec<String>) -> String {
        let examples = self.examples;
        let shape = examples.shape(field);
        if let (0, Some(tag)) = (field.column, &shape.tag) {
            return literal(tag);
        }
        let name = self.name(field);
        let Some(extent) = shape.list.filter(|_| examples.is_list(field)) else {
            return format!("{name}: {}", self.domain(field, conditions));
        };
        if let Some(numbering) = self.numbering(field, extent) {
            return format!("{name}: {numbering}");
        }
        let lengths: Vec<i64> =
            examples.groups(field).iter().map(|group| group.tokens.len() as i64).collect();
        let (count, same_length) = self.length(field, extent, &lengths, conditions);
        format!("{name}[{count}]: {}{same_length}", self.domain(field, conditions))
    }

    /// A list that is a permutation, or a tree's parents.
    fn numbering(&self, field: Field, extent: Extent) -> Option<String> {
        let Extent::Counted(Count::Plus(size, offset @ (-1 | 0))) = extent else { return None };
        if self.examples.shape(field).kinds[field.column] != Kind::Number
            || is_own_length(field, size)
        {
            return None;
        }
        let size = self.quantity(size, field);
        let parents = || {
            Some(format!(
                "parents({size}){}",
                tables::parents_words(self.examples, field, offset == 0)?
            ))
        };
        let permutation = || {
            let from =
                if tables::permutation_base(self.examples, field)? == 0 { " from 0" } else { "" };
            Some(format!("permutation({size}{}){from}", if offset == 0 { "" } else { " - 1" }))
        };
        if offset == 0 { permutation().or_else(parents) } else { parents().or_else(permutation) }
    }

    /// A count or a range for these lengths, and " same_length" if a run's lines share theirs.
    pub(super) fn length(
        &mut self,
        field: Field,
        extent: Extent,
        lengths: &[i64],
        conditions: &mut Vec<String>,
    ) -> (String, &'static str) {
        let examples = self.examples;
        let range = numbers::size_range(lengths, SizeOf::Items, examples.count, examples.purpose);
        match extent {
            Extent::Counted(Count::Plus(quantity, _)) if is_own_length(field, quantity) => {
                let same_length = if range.contains("..") { " same_length" } else { "" };
                (range, same_length)
            }
            Extent::Counted(count) => (self.count(count, field), ""),
            Extent::Free => {
                conditions.extend(self.tied_length(field, lengths));
                (range, "")
            }
        }
    }

    /// A length may follow from an earlier number in a way that is not understood, as 2ⁿ does.
    /// Then only the pairs that were seen are allowed.
    fn tied_length(&mut self, field: Field, lengths: &[i64]) -> Option<String> {
        let groups = self.examples.groups(field);
        let is_spare = |quantity: &Quantity| {
            matches!(quantity.measure, Measure::Value(_)) && !self.counters.contains(quantity)
        };
        let known = self.examples.format.known_at(field.step);
        let (number, pairs) = known.into_iter().filter(is_spare).find_map(|number| {
            let pairs = groups
                .iter()
                .zip(lengths)
                .map(|(group, &length)| Some((group.read(number)?, length)));
            Some((number, numbers::rising_function(pairs.collect::<Option<_>>()?)?))
        })?;
        if groups.len() != lengths.len() || pairs.len() > MOST_TIED_LENGTHS {
            return None;
        }
        let (number, name) = (self.quantity(number, field), self.name(field));
        let cases = pairs
            .iter()
            .map(|(value, length)| format!("{number} = {value} and len({name}) = {length}"));
        Some(format!("({})", cases.collect::<Vec<_>>().join(" or ")))
    }

    /// What follows the colon.
    pub(super) fn domain(&mut self, field: Field, conditions: &mut Vec<String>) -> String {
        let examples = self.examples;
        match examples.shape(field).kinds[field.column] {
            Kind::Number => self.integers(field, conditions),
            Kind::Real => numbers::real_range(
                &examples.tokens(field).filter_map(Token::real).collect::<Vec<_>>(),
                examples.purpose,
            ),
            Kind::Keyword => {
                let words: BTreeSet<String> =
                    examples.tokens(field).map(|token| quoted(&token.letters())).collect();
                words.into_iter().collect::<Vec<_>>().join(" | ")
            }
            Kind::Word(extent) => {
                let words: Vec<Word> = examples.tokens(field).map(Token::letters).collect();
                self.string(field, extent, &words, conditions)
            }
        }
    }

    pub(super) fn string(
        &mut self,
        field: Field,
        extent: Extent,
        words: &[Word],
        conditions: &mut Vec<String>,
    ) -> String {
        let spelling = Spelling::of(words, self.examples.purpose);
        if let Some(code) = spelling.code() {
            return format!("pattern(\"{code}\")");
        }
        let lengths: Vec<i64> = words.iter().map(|word| word.len() as i64).collect();
        let (length, same_length) = self.length(field, extent, &lengths, conditions);
        let mut rules = spelling.rules() + same_length;
        if let Some(pattern) = spelling.pattern() {
            return format!("pattern({length}, \"{pattern}\"){rules}");
        }
        match spelling.leading_digits() {
            Some(first) => rules += &first,
            None if self.examples.is_lone(field) => rules += &spelling.landmarks(words),
            None => {}
        }
        format!("string({length}, {}){rules}", spelling.alphabet())
    }

    fn integers(&mut self, field: Field, conditions: &mut Vec<String>) -> String {
        let examples = self.examples;
        let values: Vec<i64> = examples.tokens(field).filter_map(Token::number).collect();
        if self.is_size(field) {
            let of = if examples.format.test_count() == Some(field.value()) {
                SizeOf::Tests
            } else {
                SizeOf::Announced
            };
            return numbers::size_range(&values, of, examples.count, examples.purpose);
        }
        let permutation_base = tables::permutation_base(examples, field);
        let mut arrangement = numbers::arrangement(examples, field);
        arrangement.is_distinct |= permutation_base.is_some();
        let mut arrangement = numbers::arrangement_word(arrangement);
        let Some(bound) = self.bounds.get(&field).cloned() else {
            if let Some(base) = permutation_base.filter(|_| examples.is_list(field)) {
                let name = self.name(field);
                conditions.push(format!(
                    "max({name}) <= max(0, len({name}){})",
                    if base == 0 { " - 1" } else { "" }
                ));
            }
            return numbers::value_range(&values, examples.purpose) + arrangement;
        };
        let later_column = |size: &Quantity| match size.measure {
            Measure::Value(column) | Measure::Length(column)
                if size.step == field.step && column > field.column =>
            {
                Some(column)
            }
            _ => None,
        };
        let later_columns: Vec<usize> = bound.quantities.iter().filter_map(later_column).collect();
        for &column in &later_columns {
            self.name(Field { column, ..field });
        }
        let sizes: Vec<String> =
            bound.quantities.iter().map(|&size| self.quantity(size, field)).collect();
        let mut last = if let [only] = &sizes[..] {
            only.clone()
        } else {
            format!("min({})", sizes.join(", "))
        };
        if self.stays_below_position(field, bound.base) {
            // As parents do that come before their children, one to a line.
            self.uses_position = true;
            last = "i".into();
            arrangement = "";
        }
        if bound.base == 0 {
            last += " - 1";
        }
        let (least, most) = numbers::span(&values);
        if !later_columns.is_empty() {
            // In `k n`, a range cannot mention `n` yet.
            conditions.push(format!("{} <= {last}", self.name(field)));
            last = if examples.purpose == Purpose::Shrinking {
                most.to_string()
            } else {
                numbers::round_up(most.max(100).into())
            };
        }
        let starts_at_base = examples.purpose != Purpose::Shrinking
            || (bound.is_tight
                && (examples.is_lone(field) || least <= most / 10 || bound.base == 0));
        numbers::index_range(&values, bound.base, starts_at_base, &last) + arrangement
    }

    fn stays_below_position(&self, field: Field, base: i64) -> bool {
        let examples = self.examples;
        let groups = examples.groups(field);
        let is_column = !examples.is_lone(field)
            && examples.shape(field).list.is_none()
            && examples.shape(field).tag.is_none();
        is_column
            && (examples.purpose == Purpose::Shrinking || examples.shape(field).head == 1)
            && examples.tokens(field).count() >= CONVINCING
            && groups.iter().any(|group| group.tokens.len() > 3)
            && groups.iter().all(|group| {
                group.numbers().into_iter().zip(base..).all(|(number, last)| number <= last)
            })
    }
}

/// In a run, a line may be as long as the run's first.
fn is_own_length(field: Field, quantity: Quantity) -> bool {
    quantity.step == field.step
        && [Measure::Width, Measure::Length(field.column)].contains(&quantity.measure)
}

pub fn literal(token: &Token) -> String {
    token.number().map_or_else(|| quoted(&token.letters()), |number| number.to_string())
}
