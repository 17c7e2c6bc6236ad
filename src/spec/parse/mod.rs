//! Turns a description's text into its model, by recursive descent.
//!
//! This file has the cursor and the names. `statements` parses blocks, `lines` the items of one line,
//! `modifiers` the words that follow an item, and `expressions` the arithmetic.

mod expressions;
mod graphs;
mod lexer;
mod lines;
mod modifiers;
mod roles;
mod shapes;
mod statements;

use super::expression::{Expression, Measure, Operator, VariableId};
use super::interval::{Interval, Lookahead};
use super::mistake::{Mistake, Place};
use super::model::{Domain, Extent, Role, Rules, Sum, Variable};
use super::number::Number;
use super::{Spec, limits};
use crate::text::{readable, visible};
use lexer::{Kind, Lexeme};
use std::collections::BTreeSet;

const MAX_NESTING: usize = 40;
const MAX_VARIABLES: usize = 500;

type Parsed<T> = Result<T, Mistake>;

struct Parser<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme>,
    next: usize,
    nesting: usize,
    /// The names in scope, the latest last, each with what it stands for.
    names: Vec<(String, Expression)>,
    /// The counts of the repeats that are open.
    open_repeats: Vec<Extent>,
    /// The first variable of the innermost open repeat, and of the innermost open alternative.
    repeat_start: VariableId,
    alternative_start: VariableId,
    /// While a sum's term is parsed, variables from this one on can be named after their blocks have ended.
    summed_from: Option<VariableId>,
    variables: Vec<Variable>,
    /// For each variable, the counts of the repeats around it.
    repeats_around: Vec<Vec<Extent>>,
    conditions: Vec<Expression>,
    sums: Vec<Sum>,
}

pub fn parse(origin: &str, text: &str) -> Parsed<Spec> {
    let mut parser = Parser {
        text,
        lexemes: lexer::lex(text)?,
        next: 0,
        nesting: 0,
        names: Vec::new(),
        open_repeats: Vec::new(),
        repeat_start: 0,
        alternative_start: 0,
        summed_from: None,
        variables: Vec::new(),
        repeats_around: Vec::new(),
        conditions: Vec::new(),
        sums: Vec::new(),
    };
    let mut body = parser.statements()?;
    if *parser.peek() != Kind::End {
        return Err(parser.place().mistake("this } closes nothing"));
    }
    if body.is_empty() {
        return Err(parser
            .place()
            .mistake("the description is empty; a line of it looks like n: 1..100"));
    }
    statements::find_terminators(&mut body, true)?;
    let Parser { mut variables, conditions, sums, .. } = parser;
    let largest_size = roles::assign(&mut body, &mut variables, sums.is_empty());
    limits::fewest_values(&body, &variables, Lookahead::new(&variables, &[]))?;
    Ok(Spec {
        origin: origin.into(),
        text: text.into(),
        body,
        variables,
        conditions,
        sums,
        largest_size,
    })
}

impl Parser<'_> {
    fn peek_at(&self, ahead: usize) -> &Kind {
        &self.lexemes[(self.next + ahead).min(self.lexemes.len() - 1)].kind
    }

    fn peek(&self) -> &Kind {
        self.peek_at(0)
    }

    fn peek_word(&self) -> Option<&str> {
        if let Kind::Name(word) = self.peek() { Some(word) } else { None }
    }

    fn place(&self) -> Place {
        self.lexemes[self.next].place
    }

    fn advance(&mut self) {
        self.next = (self.next + 1).min(self.lexemes.len() - 1);
    }

    fn touches_previous(&self) -> bool {
        self.next > 0 && self.lexemes[self.next - 1].span.end == self.lexemes[self.next].span.start
    }

    fn take_symbol(&mut self, symbol: &'static str) -> bool {
        let is_next = *self.peek() == Kind::Symbol(symbol);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn take_word(&mut self, words: &[&str]) -> bool {
        let is_next = self.peek_word().is_some_and(|word| words.contains(&word));
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect_symbol(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.take_symbol(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn name(&mut self) -> Parsed<String> {
        let name = self.peek_word().map(String::from).ok_or_else(|| self.expected("a name"))?;
        self.advance();
        Ok(name)
    }

    /// What `read` makes of the text in quotation marks that comes next.
    fn quoted<T>(&mut self, read: fn(&str) -> Result<T, String>) -> Parsed<T> {
        let Kind::Quoted(text) = self.peek() else {
            return Err(self.expected("letters in quotation marks, such as \"a-z\""));
        };
        let result = read(text).map_err(|message| self.place().mistake(message));
        self.advance();
        result
    }

    fn expected(&self, wanted: &str) -> Mistake {
        let found = match self.peek() {
            Kind::LineEnd => "the end of the line".into(),
            Kind::End => "the end of the description".into(),
            _ => format!("`{}`", visible(&self.text[self.lexemes[self.next].span.clone()])),
        };
        self.place().mistake(format!("expected {wanted}, found {found}"))
    }

    /// What was written from `start` up to the cursor.
    fn text_since(&self, start: Place) -> String {
        let passed = &self.lexemes[..self.next];
        let is_earlier =
            |lexeme: &Lexeme| (lexeme.place.line, lexeme.place.column) < (start.line, start.column);
        match &passed[passed.partition_point(is_earlier)..] {
            [] => String::new(),
            all => readable(&self.text[all[0].span.start..all[all.len() - 1].span.end]),
        }
    }

    /// Bounds the recursion, so that no description can exhaust the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self
                .place()
                .mistake(format!("blocks and brackets nest at most {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    fn lookahead(&self) -> Lookahead<'_> {
        Lookahead::new(&self.variables, &[])
    }

    fn meaning_of(&self, name: &str) -> Option<Expression> {
        let summable = self.summed_from.map_or(0..0, |first| first..self.variables.len());
        if let Some(id) = summable.rev().find(|&id| self.variables[id].name == name) {
            return Some(Expression::of(id, Measure::Value));
        }
        self.names.iter().rfind(|(known, _)| known == name).map(|(_, meaning)| meaning.clone())
    }

    /// Adds a variable. Its name is not yet in scope.
    fn define(
        &mut self,
        name: &str,
        place: Place,
        array: Option<Extent>,
        domain: Domain,
    ) -> Parsed<VariableId> {
        let id = self.variables.len();
        if id == MAX_VARIABLES {
            return Err(
                place.mistake(format!("a description has at most {MAX_VARIABLES} variables"))
            );
        }
        let mut variable = Variable {
            name: name.into(),
            place,
            array,
            position: None,
            values: self.lookahead().of_domain(&domain),
            lengths: Interval::default(),
            domain,
            rules: Rules::default(),
            depth: self.open_repeats.len(),
            is_column: false,
            line_start: id,
            role: Role::Value,
            index_of: None,
            conditions: Vec::new(),
        };
        if let Some(length) = variable.length() {
            variable.lengths = self.lookahead().of_extent(length);
        }
        self.variables.push(variable);
        self.repeats_around.push(self.open_repeats.clone());
        Ok(id)
    }

    fn bring_into_scope(&mut self, id: VariableId) {
        self.names.push((self.variables[id].name.clone(), Expression::of(id, Measure::Value)));
    }

    /// Tells the generator to choose earlier values so that `condition` can hold. A statement's
    /// limits often leave such things unsaid: a simple graph of 3 vertices has at most 3 edges.
    fn need(&mut self, condition: Expression) {
        if self.lookahead().of(&condition).low > Number::ZERO {
            return;
        }
        let mut affected = BTreeSet::new();
        let mut pending: Vec<VariableId> = condition.variables().collect();
        while let Some(id) = pending.pop() {
            // One alternative may be impossible, as long as another is not.
            if id >= self.alternative_start && affected.insert(id) {
                pending.extend(self.variables[id].dependencies());
            }
        }
        for id in affected {
            self.variables[id].conditions.push(self.conditions.len());
        }
        self.conditions.push(condition);
    }

    fn need_at_most(&mut self, lesser: Expression, greater: Expression) {
        if lesser != greater {
            self.need(lesser.then(Operator::AtMost, greater));
        }
    }
}
