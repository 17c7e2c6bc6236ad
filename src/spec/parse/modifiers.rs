//! Parses the words that narrow an item, such as `sorted` or `connected`, and applies them.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::spec::document::Letter;
use crate::spec::expression::{Expression, Operator, VariableId};
use crate::spec::mistake::{Mistake, Place};
use crate::spec::model::{Arrangement, Domain, Extent, GraphRules, Order};
use crate::spec::number::{MAX_DECIMALS, Number};
use crate::spec::pattern::alphabet;
use crate::spec::properties::bracket_pairs;

const USUAL_DECIMALS: u32 = 6;

#[derive(Clone)]
pub enum Modifier {
    Items(Arrangement),
    Letters(Arrangement),
    Residue(i128, i128),
    Nonzero,
    Real,
    Decimals(u32),
    Balanced,
    Once(Vec<Letter>),
    First(Vec<Letter>),
    Last(Vec<Letter>),
    SameLength,
    Symmetric,
    ZeroDiagonal,
    From(i64),
    AnyOrder,
    Root(i64),
    Graph(fn(&mut GraphRules)),
    Weights(Extent),
}

/// A modifier, as the user wrote it.
#[derive(Clone)]
pub struct PlacedModifier {
    pub modifier: Modifier,
    word: String,
    place: Place,
}

impl PlacedModifier {
    pub fn misplaced(&self, subject: &str) -> Mistake {
        self.place.mistake(format!("`{}` does not apply to {subject}", self.word))
    }
}

impl Parser<'_> {
    /// Adds to `modifiers` those that come next. Before an item, a variable's name is no modifier.
    pub(super) fn modifiers(
        &mut self,
        modifiers: &mut Vec<PlacedModifier>,
        is_before: bool,
    ) -> Parsed<()> {
        while let Some(word) = self.peek_word().map(String::from) {
            if is_before && self.meaning_of(&word).is_some() {
                break;
            }
            let place = self.place();
            let start = self.next;
            self.advance();
            let Some(modifier) = self.modifier(&word)? else {
                self.next = start;
                if is_before || word == "where" {
                    break;
                }
                return Err(self.expected(
                    "a comma, the end of the line, or a word such as `sorted` or `distinct`",
                ));
            };
            modifiers.push(PlacedModifier { modifier, word, place });
        }
        Ok(())
    }

    /// Passes over the `=` of `decimals=2`.
    fn argument(&mut self) -> &mut Self {
        self.take_symbol("=");
        self
    }

    fn modifier(&mut self, word: &str) -> Parsed<Option<Modifier>> {
        let mut arranged = |order, is_distinct| {
            let arrangement = Arrangement { order, is_distinct };
            if self.take_word(&["letters"]) {
                Modifier::Letters(arrangement)
            } else {
                Modifier::Items(arrangement)
            }
        };
        Ok(Some(match word {
            "sorted" | "ascending" | "nondecreasing" => arranged(Some(Order::Ascending), false),
            "descending" | "nonincreasing" => arranged(Some(Order::Descending), false),
            "increasing" => arranged(Some(Order::Ascending), true),
            "decreasing" => arranged(Some(Order::Descending), true),
            "distinct" | "unique" => arranged(None, true),
            "even" => Modifier::Residue(2, 0),
            "odd" => Modifier::Residue(2, 1),
            "multiple" => {
                self.take_word(&["of"]);
                let place = self.place();
                match self.integer()? {
                    modulus @ 1.. => Modifier::Residue(modulus.into(), 0),
                    _ => return Err(place.mistake("expected a positive integer")),
                }
            }
            "nonzero" => Modifier::Nonzero,
            "real" | "float" => Modifier::Real,
            "decimals" => {
                let place = self.place();
                match u32::try_from(self.argument().integer()?) {
                    Ok(decimals @ ..=MAX_DECIMALS) => Modifier::Decimals(decimals),
                    _ => {
                        return Err(place
                            .mistake(format!("a number has from 0 to {MAX_DECIMALS} decimals")));
                    }
                }
            }
            "balanced" => Modifier::Balanced,
            "once" => Modifier::Once(self.argument().quoted(alphabet)?),
            "first" => Modifier::First(self.argument().quoted(alphabet)?),
            "last" => Modifier::Last(self.argument().quoted(alphabet)?),
            "same_length" => Modifier::SameLength,
            "symmetric" => Modifier::Symmetric,
            "zero_diagonal" => Modifier::ZeroDiagonal,
            "from" => Modifier::From(self.argument().integer()?),
            "any_order" => Modifier::AnyOrder,
            "root" => Modifier::Root(self.argument().integer()?),
            "simple" => {
                Modifier::Graph(|rules| (rules.has_no_loops, rules.has_no_repeats) = (true, true))
            }
            "no_loops" => Modifier::Graph(|rules| rules.has_no_loops = true),
            "no_repeats" => Modifier::Graph(|rules| rules.has_no_repeats = true),
            "connected" => Modifier::Graph(|rules| rules.is_connected = true),
            "directed" => Modifier::Graph(|rules| rules.is_directed = true),
            "undirected" => Modifier::Graph(|rules| rules.is_directed = false),
            "acyclic" => Modifier::Graph(|rules| rules.is_acyclic = true),
            "ordered" => Modifier::Graph(|rules| rules.is_ordered = true),
            "weighted" | "weights" => {
                if matches!(self.peek(), Kind::LineEnd | Kind::End | Kind::Symbol("," | ")" | "}"))
                {
                    return Err(self.expected("the weights' range, such as 1..100"));
                }
                self.take_symbol(":");
                let is_enclosed = self.argument().take_symbol("(");
                let range = self.extent()?;
                if is_enclosed {
                    self.expect_symbol(")")?;
                }
                Modifier::Weights(range)
            }
            _ => return Ok(None),
        }))
    }

    /// Applies one that a variable can have.
    pub(super) fn modify(&mut self, id: VariableId, written: &PlacedModifier) -> Parsed<()> {
        let variable = &mut self.variables[id];
        let is_repeated = variable.array.is_some() || variable.depth > 0;
        let rules = &mut variable.rules;
        let merge = |old: &mut Arrangement, new: Arrangement| {
            *old = Arrangement {
                order: new.order.or(old.order),
                is_distinct: old.is_distinct || new.is_distinct,
            };
        };
        if let (
            Modifier::Once(letters) | Modifier::First(letters) | Modifier::Last(letters),
            Domain::Text(text),
        ) = (&written.modifier, &mut variable.domain)
        {
            text.alphabet
                .extend(letters.iter().filter(|_| matches!(written.modifier, Modifier::Once(_))));
            text.alphabet.sort_unstable();
            text.alphabet.dedup();
            if letters.iter().any(|letter| text.alphabet.binary_search(letter).is_err()) {
                return Err(written.place.mistake("these letters are not all in the alphabet"));
            }
        }
        match (written.modifier.clone(), &mut variable.domain) {
            (Modifier::Items(_), Domain::Parents(_)) => return Err(written.misplaced("parents")),
            (Modifier::Items(new), _) if is_repeated => merge(&mut rules.items, new),
            (Modifier::Items(new) | Modifier::Letters(new), Domain::Text(_)) => {
                merge(&mut rules.letters, new)
            }
            (Modifier::Residue(modulus, remainder), Domain::Numbers(numbers))
                if numbers.decimals == 0 =>
            {
                numbers.residue = Some((modulus, remainder));
            }
            (Modifier::Nonzero, Domain::Numbers(numbers)) => numbers.is_nonzero = true,
            (Modifier::Real, Domain::Numbers(numbers)) if numbers.residue.is_none() => {
                if numbers.decimals == 0 {
                    numbers.decimals = USUAL_DECIMALS;
                    numbers.max_decimals = MAX_DECIMALS;
                }
            }
            (Modifier::Decimals(decimals), Domain::Numbers(numbers))
                if numbers.residue.is_none() =>
            {
                numbers.decimals = decimals;
                numbers.max_decimals = decimals;
            }
            (Modifier::Balanced, Domain::Text(text))
                if !bracket_pairs(&text.alphabet).is_empty() =>
            {
                rules.is_balanced = true;
            }
            (Modifier::Once(letters), Domain::Text(_)) => rules.once = letters,
            (Modifier::First(letters), Domain::Text(_)) => rules.first = letters,
            (Modifier::Last(letters), Domain::Text(_)) => rules.last = letters,
            (Modifier::SameLength, _) if variable.depth > 0 => rules.has_same_length = true,
            (Modifier::Symmetric, _) if rules.is_table => rules.is_symmetric = true,
            (Modifier::ZeroDiagonal, _) if rules.is_table => rules.has_zero_diagonal = true,
            (_, domain) => {
                return Err(written.misplaced(match domain {
                    Domain::Text(_) => "this string",
                    Domain::Numbers(numbers) if numbers.decimals > 0 => "this real number",
                    _ if variable.array.is_some() => "this array",
                    _ => "a single value",
                }));
            }
        }
        Ok(())
    }

    /// A distinct variable's range must have `wanted` values.
    pub(super) fn need_enough_values(&mut self, id: VariableId, wanted: Expression) {
        let variable = &self.variables[id];
        let available = match &variable.domain {
            _ if !variable.rules.items.is_distinct || variable.position.is_some() => return,
            Domain::Words(words) => Expression::Constant(Number::of_count(words.len())),
            Domain::Text(text) => {
                let letters = Expression::Constant(Number::of_count(text.alphabet.len()));
                let longest = letters.then(Operator::Power, text.length.high.clone());
                let lengths =
                    text.length.high.clone().then(Operator::Subtract, text.length.low.clone());
                longest.then(Operator::Add, lengths)
            }
            Domain::Numbers(numbers) if numbers.decimals == 0 => {
                let step = Expression::constant(numbers.residue.map_or(1, |(modulus, _)| modulus));
                let width = |range: &Extent| {
                    let span = range.high.clone().then(Operator::Subtract, range.low.clone());
                    span.then(Operator::Divide, step.clone()).plus(1)
                };
                let widths = numbers.ranges.iter().map(width);
                widths.fold(Expression::constant(0), |sum, width| sum.then(Operator::Add, width))
            }
            _ => return,
        };
        self.need_at_most(wanted, available);
    }

    /// What a string's rules mean for its length.
    pub(super) fn need_enough_letters(&mut self, id: VariableId) {
        let variable = self.variables[id].clone();
        let Domain::Text(text) = variable.domain else { return };
        let count = |count: usize| Expression::Constant(Number::of_count(count));
        if variable.rules.letters.is_distinct {
            self.need_at_most(text.length.low.clone(), count(text.alphabet.len()));
        }
        if !variable.rules.is_table {
            self.need_at_most(count(variable.rules.once.len()), text.length.high.clone());
        }
        let has_only_brackets = text.alphabet.len() == 2 * bracket_pairs(&text.alphabet).len();
        if variable.rules.is_balanced
            && has_only_brackets
            && let Some(length) = text.length.exact()
        {
            self.need_at_most(length.clone().then(Operator::Remainder, count(2)), count(0));
        }
        if let Some(pattern) = &text.pattern {
            let (shortest, longest) = pattern.lengths();
            self.need_at_most(count(shortest), text.length.high.clone());
            self.need_at_most(text.length.low.clone(), count(longest));
        }
    }
}
