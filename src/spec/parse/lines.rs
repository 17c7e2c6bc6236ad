//! Parses one line of a description: its names, and the range, choices or string that each holds.

use super::lexer::Kind;
use super::modifiers::PlacedModifier;
use super::{Parsed, Parser};
use crate::spec::expression::{Expression, VariableId};
use crate::spec::mistake::Place;
use crate::spec::model::{Block, Domain, Extent, Item, Numbers, Statement};
use crate::spec::number::{MAX_DECIMALS, Number};
use crate::spec::pattern::unescaped;

const MAX_CHOICES: usize = 200;

/// What stands before a colon, as in `a[n]`.
#[derive(Clone)]
pub struct Head {
    pub name: String,
    pub place: Place,
    pub dimensions: Vec<Extent>,
}

impl Head {
    /// For an item that has no name.
    pub fn called(name: &str, place: Place) -> Self {
        Self { name: name.into(), place, dimensions: Vec::new() }
    }
}

impl Parser<'_> {
    /// One line of input, or the many lines of a grid, a matrix or a graph.
    pub(super) fn line(&mut self) -> Parsed<Block> {
        let heads = self.heads()?;
        if let Some(lines) = self.table_or_graph(&heads)? {
            return Ok(vec![lines]);
        }
        let mut items = Vec::new();
        self.item(heads, &mut items)?;
        self.rest_of_line(items)
    }

    /// The line that starts with `items`, and the condition after its `where`, if it has one.
    pub(super) fn rest_of_line(&mut self, mut items: Vec<Item>) -> Parsed<Block> {
        loop {
            let follows_literal =
                matches!(items.last(), Some(Item::Literal(_))) && !self.is_at_line_end();
            let has_comma = self.take_symbol(",");
            if matches!(self.peek(), Kind::Symbol("<" | "<=")) {
                return Err(self.place().mistake("write a variable and its range as in n: 1..100"));
            }
            let has_condition =
                self.peek_word() == Some("where") && self.meaning_of("where").is_none();
            if (!has_comma && !follows_literal) || has_condition || self.is_at_line_end() {
                break;
            }
            let heads = self.heads()?;
            self.item(heads, &mut items)?;
        }
        let mut line_start = None;
        for (index, item) in items.iter().enumerate() {
            let Item::Variable(id) = *item else { continue };
            let variable = &mut self.variables[id];
            variable.line_start = *line_start.get_or_insert(id);
            let has_blanks = matches!(&variable.domain, Domain::Text(text) if text.has_blanks());
            if has_blanks && variable.array.is_some() {
                return Err(variable
                    .place
                    .mistake("strings with blanks need a line each; use repeat"));
            }
            let is_open = variable.array.as_ref().is_some_and(|count| count.exact().is_none());
            if (has_blanks || is_open) && index + 1 < items.len() {
                return Err(variable
                    .place
                    .mistake("nothing tells where this ends, so it must be the last on its line"));
            }
        }
        let mut block = vec![Statement::Line(items)];
        if self.take_word(&["where"]) {
            block.push(self.requirement()?);
        }
        Ok(block)
    }

    /// The names before the next colon, as in `n, m:`. There are none if no colon follows.
    fn heads(&mut self) -> Parsed<Vec<Head>> {
        let mut ahead = 0;
        let mut open_brackets = 0;
        loop {
            match self.peek_at(ahead) {
                Kind::Symbol(":") if ahead > 0 => break,
                Kind::Symbol("[") => open_brackets += 1,
                Kind::Symbol("]") => open_brackets -= 1,
                Kind::Name(_) | Kind::Symbol(",") => {}
                Kind::LineEnd | Kind::End => return Ok(Vec::new()),
                _ if open_brackets > 0 => {}
                _ => return Ok(Vec::new()),
            }
            ahead += 1;
        }
        let mut heads = Vec::new();
        while !self.take_symbol(":") {
            let place = self.place();
            let mut head = Head::called(&self.name()?, place);
            while self.take_symbol("[") {
                head.dimensions.push(self.count()?);
                while self.take_symbol(",") {
                    head.dimensions.push(self.count()?);
                }
                self.expect_symbol("]")?;
            }
            heads.push(head);
            self.take_symbol(",");
        }
        Ok(heads)
    }

    /// Adds a fixed token, or a variable for each of `heads`.
    fn item(&mut self, heads: Vec<Head>, items: &mut Vec<Item>) -> Parsed<()> {
        let start = self.next;
        if heads.is_empty() {
            if let Some(tokens) = self.literal()? {
                items.extend(tokens.into_iter().map(Item::Literal));
                return Ok(());
            }
            self.next = start;
            let head = Head::called("the value", self.place());
            items.push(Item::Variable(self.variable(&head)?));
        }
        let mut ids = Vec::new();
        for head in &heads {
            if head.dimensions.len() > 1 {
                return Err(head.place.mistake(
                    "a matrix has two dimensions, and a line of the description to itself",
                ));
            }
            // Each name gets its own reading of the same text.
            self.next = start;
            ids.push(self.variable(head)?);
        }
        for id in ids {
            self.bring_into_scope(id);
            items.push(Item::Variable(id));
        }
        Ok(())
    }

    /// The tokens of a number or a quoted text that stands by itself.
    fn literal(&mut self) -> Parsed<Option<Vec<Vec<u8>>>> {
        let is_alone =
            |kind: &Kind| !matches!(kind, Kind::Symbol(".." | "|" | "+" | "*" | "/" | "^" | "<<"));
        let sign = usize::from(*self.peek() == Kind::Symbol("-"));
        match self.peek_at(sign).clone() {
            Kind::Quoted(_) if sign == 0 && is_alone(self.peek_at(1)) => {
                let text = self.quoted(unescaped)?;
                let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
                Ok(Some(words.map(Vec::from).collect()))
            }
            Kind::Number(number) if is_alone(self.peek_at(sign + 1)) => {
                self.next += sign + 1;
                let number = if sign == 1 { number.negated() } else { number };
                Ok(Some(vec![number.to_string().into_bytes()]))
            }
            _ => Ok(None),
        }
    }

    /// Defines the variable that `head` names, by what follows its colon.
    pub(super) fn variable(&mut self, head: &Head) -> Parsed<VariableId> {
        let mut modifiers = Vec::new();
        self.modifiers(&mut modifiers, true)?;
        let id = match self.shaped_variable(head, &mut modifiers)? {
            Some(id) => id,
            None => {
                let id = self.plain_variable(head)?;
                self.modifiers(&mut modifiers, false)?;
                id
            }
        };
        self.finish_variable(id, head, &modifiers)?;
        Ok(id)
    }

    pub(super) fn finish_variable(
        &mut self,
        id: VariableId,
        head: &Head,
        modifiers: &[PlacedModifier],
    ) -> Parsed<()> {
        if head.dimensions.len() == 2 {
            self.variables[id].rules.is_table = true;
            self.variables[id].rules.has_same_length = true;
        }
        for written in modifiers {
            self.modify(id, written)?;
        }
        self.need_enough_letters(id);
        if let Some(count) = self.variables[id].array.clone() {
            self.need_enough_values(id, count.low);
        }
        Ok(())
    }

    /// One that holds a range, or a choice among ranges or among words.
    fn plain_variable(&mut self, head: &Head) -> Parsed<VariableId> {
        let array = head.dimensions.last().cloned();
        if matches!(self.peek(), Kind::Quoted(_)) {
            let domain = Domain::Words(self.choices(Self::word)?);
            return self.define(&head.name, head.place, array, domain);
        }
        let names = self.names.len();
        let mut position = None;
        if let Some(count) = array.clone().filter(|_| self.mentions_position()) {
            let id = self.define("i", head.place, None, Domain::Position(count))?;
            self.bring_into_scope(id);
            position = Some(id);
        }
        let place = self.place();
        let is_enclosed = self.encloses_range() && self.take_symbol("(");
        let starts_with_number = matches!(self.peek(), Kind::Number(_));
        let ranges = self.choices(Self::extent)?;
        if is_enclosed {
            self.expect_symbol(")")?;
        }
        self.names.truncate(names);
        if let [only] = &ranges[..] {
            let is_negative = only
                .exact()
                .and_then(Expression::as_constant)
                .is_some_and(|value| value < Number::ZERO);
            if starts_with_number && is_negative {
                return Err(place.mistake("write a range with two dots, as in 1..100"));
            }
            self.need_at_most(only.low.clone(), only.high.clone());
        }
        let id = self.define(&head.name, head.place, array, self.numbers_in(ranges))?;
        self.variables[id].position = position;
        Ok(id)
    }

    /// Real numbers, if any end has decimals.
    pub(super) fn numbers_in(&self, ranges: Vec<Extent>) -> Domain {
        let decimals = ranges.iter().map(|range| self.decimals_of(range)).max().unwrap_or(0);
        let max_decimals = if decimals > 0 { MAX_DECIMALS } else { 0 };
        Domain::Numbers(Numbers { ranges, decimals, max_decimals, ..Numbers::default() })
    }

    /// Whether an array's range uses `i`, which then is each item's position.
    fn mentions_position(&self) -> bool {
        let rest = (0..).map(|ahead| self.peek_at(ahead));
        let mut rest = rest.take_while(|kind| {
            !matches!(kind, Kind::LineEnd | Kind::End | Kind::Symbol(":" | "}"))
        });
        self.meaning_of("i").is_none()
            && rest.any(|kind| matches!(kind, Kind::Name(name) if name == "i"))
    }

    /// Whether a whole range follows in parentheses, as in `real(0..1)`.
    fn encloses_range(&self) -> bool {
        let mut open = 0;
        for kind in (0..).map(|ahead| self.peek_at(ahead)) {
            match kind {
                Kind::Symbol("(") => open += 1,
                _ if open == 0 => break,
                Kind::Symbol("..") => return true,
                Kind::Symbol(")") if open > 1 => open -= 1,
                Kind::Symbol(")") | Kind::LineEnd | Kind::End => break,
                _ => {}
            }
        }
        false
    }

    fn choices<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut choices = vec![parse(self)?];
        while self.take_symbol("|") {
            if choices.len() == MAX_CHOICES {
                return Err(self
                    .place()
                    .mistake(format!("there are at most {MAX_CHOICES} choices")));
            }
            choices.push(parse(self)?);
        }
        Ok(choices)
    }

    fn word(&mut self) -> Parsed<Vec<u8>> {
        let place = self.place();
        let word = self.quoted(unescaped)?;
        if word.is_empty() || word.iter().any(u8::is_ascii_whitespace) {
            return Err(place.mistake("a choice is one word; for whole lines, use one of { … }"));
        }
        Ok(word)
    }
}
