//! Parses what is written like a call: strings, permutations, parents and grids.
//!
//! Most are shorthand. A permutation is a distinct array, and a grid a repeat of strings.

use super::lexer::Kind;
use super::lines::Head;
use super::modifiers::{Modifier, PlacedModifier};
use super::{Parsed, Parser};
use crate::spec::document::Letter;
use crate::spec::expression::{Expression, Operator, VariableId};
use crate::spec::model::{Domain, Extent, Item, Parents, Rows, Statement, Text};
use crate::spec::number::Number;
use crate::spec::pattern::{Pattern, alphabet};
use crate::spec::properties::bracket_pairs;

const ALPHABETS: [(&str, &str); 5] = [
    ("lowercase", "a-z"),
    ("uppercase", "A-Z"),
    ("letters", "a-zA-Z"),
    ("digits", "0-9"),
    ("binary", "01"),
];

impl Parser<'_> {
    /// Takes the next word if it is one of `shapes`, and no variable has that name.
    fn take_shape(&mut self, shapes: &[&'static str]) -> Option<&'static str> {
        let word = self.peek_word()?;
        let shape = shapes.iter().find(|shape| **shape == word)?;
        if self.meaning_of(word).is_some() && *self.peek_at(1) != Kind::Symbol("(") {
            return None;
        }
        self.advance();
        Some(shape)
    }

    /// Modifiers may stand inside the parentheses, after commas, as well as after them.
    pub(super) fn close_call(&mut self, modifiers: &mut Vec<PlacedModifier>) -> Parsed<()> {
        while self.take_symbol(",") {
            self.modifiers(modifiers, false)?;
        }
        self.expect_symbol(")")?;
        self.modifiers(modifiers, false)
    }

    /// The next argument, if it is an alphabet; otherwise `usual`.
    fn alphabet_or(&mut self, usual: &str, needs_comma: bool) -> Parsed<Vec<Letter>> {
        let start = self.next;
        if !needs_comma || self.take_symbol(",") {
            if matches!(self.peek(), Kind::Quoted(_)) {
                return self.quoted(alphabet);
            }
            if let Some((_, letters)) = ALPHABETS.iter().find(|(name, _)| self.take_word(&[name])) {
                return alphabet(letters).map_err(|message| self.place().mistake(message));
            }
        }
        self.next = start;
        alphabet(usual).map_err(|message| self.place().mistake(message))
    }

    /// `None` if no string, permutation or list of parents comes next.
    pub(super) fn shaped_variable(
        &mut self,
        head: &Head,
        modifiers: &mut Vec<PlacedModifier>,
    ) -> Parsed<Option<VariableId>> {
        let place = self.place();
        if let Some(shape) = self.take_shape(&["grid", "tree", "graph", "dag"]) {
            return Err(place.mistake(format!(
                "a {shape} is several lines, so it starts a line of the description"
            )));
        }
        let shapes = ["string", "char", "brackets", "pattern", "permutation", "perm", "parents"];
        let Some(shape) = self.take_shape(&shapes) else { return Ok(None) };
        let mut head = head.clone();
        if head.name.contains(' ') {
            head.name = format!("the {}", if shape == "pattern" { "string" } else { shape });
        }
        Ok(Some(match shape {
            "permutation" | "perm" | "parents" => {
                self.numbering(shape == "parents", &head, modifiers)?
            }
            _ => self.text_variable(shape, &head, modifiers)?,
        }))
    }

    fn text_variable(
        &mut self,
        shape: &str,
        head: &Head,
        modifiers: &mut Vec<PlacedModifier>,
    ) -> Parsed<VariableId> {
        self.expect_symbol("(")?;
        let mut array = head.dimensions.last().cloned();
        let has_length = shape != "char" && !matches!(self.peek(), Kind::Quoted(_));
        let mut length = if has_length { Some(self.count()?) } else { None };
        let text = if shape == "pattern" {
            if has_length {
                self.expect_symbol(",")?;
            }
            let pattern = self.quoted(Pattern::parse)?;
            let mut alphabet = pattern.letters();
            alphabet.sort_unstable();
            alphabet.dedup();
            let (shortest, longest) = pattern.lengths();
            let [low, high] =
                [shortest, longest].map(|end| Expression::Constant(Number::of_count(end)));
            Text {
                length: length.unwrap_or(Extent { low, high }),
                alphabet,
                pattern: Some(pattern),
            }
        } else {
            if shape == "char" {
                length = Some(Extent::exactly(Expression::constant(1)));
            }
            // `s[n]: string("ab")` can only mean one string of n letters.
            let length = length.or_else(|| array.take());
            let length = length
                .ok_or_else(|| self.expected(&format!("a length, as in {shape}(1..100, …)")))?;
            let alphabet =
                self.alphabet_or(if shape == "brackets" { "()" } else { "a-z" }, has_length)?;
            if shape == "brackets" && bracket_pairs(&alphabet).is_empty() {
                return Err(head.place.mistake("brackets come in pairs, from \"()[]{}<>\""));
            }
            Text { length, alphabet, pattern: None }
        };
        self.close_call(modifiers)?;
        if array.is_some() && self.lookahead().of_extent(&text.length).low < Number::ONE {
            return Err(head
                .place
                .mistake("the strings of an array need at least one letter each"));
        }
        let id = self.define(&head.name, head.place, array, Domain::Text(text))?;
        self.variables[id].rules.is_balanced = shape == "brackets";
        Ok(id)
    }

    /// A permutation of `n` elements, or the parents in a tree of `n` vertices.
    fn numbering(
        &mut self,
        is_tree: bool,
        head: &Head,
        modifiers: &mut Vec<PlacedModifier>,
    ) -> Parsed<VariableId> {
        let mut size = None;
        if self.take_symbol("(") {
            size = Some(self.exact_count()?);
            self.close_call(modifiers)?;
        } else {
            self.modifiers(modifiers, false)?;
        }
        let mut base = 1;
        let mut is_in_any_order = false;
        let mut root_mark = None;
        modifiers.retain(|written| {
            match written.modifier {
                Modifier::From(first) => base = first,
                Modifier::AnyOrder if is_tree => is_in_any_order = true,
                Modifier::Root(mark) if is_tree => root_mark = Some(mark),
                _ => return true,
            }
            false
        });
        let unlisted = i64::from(is_tree && root_mark.is_none());
        let by_head = head
            .dimensions
            .last()
            .and_then(Extent::exact)
            .map(|count| count.clone().plus(unlisted));
        let size = size.or(by_head).ok_or_else(|| self.expected("its size in parentheses"))?;
        let array = Some(Extent::exactly(size.clone().plus(-unlisted)));
        if is_tree {
            if root_mark.is_some_and(|mark| mark >= base) {
                return Err(head
                    .place
                    .mistake(format!("the root's mark must be below the first vertex, {base}")));
            }
            self.need_at_most(Expression::constant(1), size.clone());
            let parents = Parents { vertices: size, base, is_in_any_order, root_mark };
            return self.define(&head.name, head.place, array, Domain::Parents(parents));
        }
        let range = Extent { low: Expression::constant(base), high: size.plus(base - 1) };
        let id = self.define(&head.name, head.place, array, self.numbers_in(vec![range]))?;
        self.variables[id].rules.items.is_distinct = true;
        Ok(id)
    }

    /// `None` if what comes next is a single line.
    pub(super) fn table_or_graph(&mut self, heads: &[Head]) -> Parsed<Option<Statement>> {
        let start = self.next;
        let place = self.place();
        let mut modifiers = Vec::new();
        self.modifiers(&mut modifiers, true)?;
        let mut head = heads.first().cloned().unwrap_or(Head::called("the grid", place));
        let shape = self.take_shape(&["grid", "tree", "graph", "dag"]);
        if let Some(shape @ ("tree" | "graph" | "dag")) = shape {
            return self.graph(shape, heads, modifiers).map(Some);
        }
        let mut row = None;
        if shape.is_some() {
            self.expect_symbol("(")?;
            let height = self.count()?;
            self.expect_symbol(",")?;
            let length = self.count()?;
            head.dimensions = vec![height, length.clone()];
            row = Some(Text { length, alphabet: self.alphabet_or(".#", true)?, pattern: None });
            self.close_call(&mut modifiers)?;
        } else {
            self.next = start;
        }
        let ([height, width], ..=1) = (&head.dimensions[..], heads.len()) else { return Ok(None) };
        let mut id = 0;
        let mut repeat = self.repeated(place, height.clone(), |parser| {
            id = match row {
                Some(text) => {
                    let id = parser.define(&head.name, head.place, None, Domain::Text(text))?;
                    parser.finish_variable(id, &head, &modifiers)?;
                    id
                }
                None => parser.variable(&head)?,
            };
            parser.rest_of_line(vec![Item::Variable(id)])
        })?;
        if id + 1 < self.variables.len() {
            return Err(self.variables[id + 1]
                .place
                .mistake("nothing can share a line with a grid or a matrix"));
        }
        let variable = &self.variables[id];
        let is_matrix = variable.array.is_some() && matches!(variable.domain, Domain::Numbers(_));
        let rules = variable.rules.clone();
        if (rules.is_symmetric || rules.has_zero_diagonal) && !is_matrix && variable.array.is_some()
        {
            return Err(head.place.mistake(
                "only a grid or a matrix of numbers can be symmetric or have a zero diagonal",
            ));
        }
        if rules.is_symmetric || rules.has_zero_diagonal {
            self.need_at_most(height.low.clone(), width.high.clone());
            self.need_at_most(width.low.clone(), height.high.clone());
        }
        let cells = |height: &Expression, width: &Expression| {
            height.clone().then(Operator::Multiply, width.clone())
        };
        self.need_at_most(
            Expression::Constant(Number::of_count(rules.once.len())),
            cells(&height.high, &width.high),
        );
        if is_matrix {
            self.need_enough_values(id, cells(&height.low, &width.low));
        }
        if is_matrix || self.variables[id].array.is_none() {
            repeat.rows = Rows::Table(id);
        } else {
            // Words, or permutations: each row stands by itself.
            self.variables[id].rules.is_table = false;
        }
        Ok(Some(Statement::Repeat(Box::new(repeat))))
    }
}
