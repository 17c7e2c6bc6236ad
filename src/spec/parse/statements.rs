//! Parses blocks: `repeat`, `one of`, `require`, `sum` and `let`.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::spec::expression::{Expression, Operator, VariableId};
use crate::spec::mistake::Place;
use crate::spec::model::{
    Block, Domain, Extent, Item, Repeat, Requirement, Role, Rows, Statement, Sum,
};
use crate::spec::number::Number;

impl Parser<'_> {
    /// Up to a closing brace or the end.
    pub(super) fn statements(&mut self) -> Parsed<Block> {
        let mut block = Vec::new();
        self.each_statement(|parser| parser.statement(&mut block))?;
        Ok(block)
    }

    fn each_statement(&mut self, mut parse: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        loop {
            self.skip_line_ends();
            if matches!(self.peek(), Kind::End | Kind::Symbol("}")) {
                return Ok(());
            }
            parse(self)?;
            let has_closed_block = self.lexemes[self.next - 1].kind == Kind::Symbol("}");
            if !has_closed_block && !self.is_at_line_end() {
                return Err(self.expected("a comma or the end of the line"));
            }
        }
    }

    pub(super) fn skip_line_ends(&mut self) {
        while *self.peek() == Kind::LineEnd {
            self.advance();
        }
    }

    pub(super) fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), Kind::LineEnd | Kind::End | Kind::Symbol("}"))
    }

    fn statement(&mut self, block: &mut Block) -> Parsed<()> {
        let place = self.place();
        // No word is reserved: `sum: 1..9` defines a variable.
        let is_definition = matches!(self.peek_at(1), Kind::Symbol(":" | "," | "["));
        if is_definition {
            block.extend(self.line()?);
        } else if self.take_word(&["repeat"]) {
            block.push(self.repeat(place)?);
        } else if self.take_word(&["one", "one_of", "oneof"]) {
            self.take_word(&["of"]);
            block.push(self.one_of(place)?);
        } else if self.take_word(&["require", "where"]) {
            block.push(self.requirement()?);
            while self.take_symbol(",") {
                block.push(self.requirement()?);
            }
        } else if self.take_word(&["sum"]) {
            self.sum()?;
            while self.take_symbol(",") && self.take_word(&["sum"]) {
                self.sum()?;
            }
        } else if self.take_word(&["let"]) || *self.peek_at(1) == Kind::Symbol("=") {
            let name = self.name()?;
            self.expect_symbol("=")?;
            let meaning = self.expression()?;
            if *self.peek() == Kind::Symbol("..") {
                return Err(
                    place.mistake(format!("write a variable with a colon, as in {name}: 1..100"))
                );
            }
            self.names.push((name, meaning));
        } else if self.take_word(&["blank"]) {
            block.push(Statement::Line(Vec::new()));
        } else {
            block.extend(self.line()?);
        }
        Ok(())
    }

    /// What `parse` makes of the text between braces. Names that it defines end with it.
    fn braced<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.skip_line_ends();
        let place = self.place();
        self.expect_symbol("{")?;
        let names = self.names.len();
        let result = self.nested(parse)?;
        self.names.truncate(names);
        if !self.take_symbol("}") {
            return Err(place.mistake("this { is not closed"));
        }
        Ok(result)
    }

    fn repeat(&mut self, place: Place) -> Parsed<Statement> {
        let count = self.count()?;
        self.take_word(&["times"]);
        let mut is_distinct = self.take_word(&["distinct"]);
        let position_name = if self.take_word(&["as"]) { Some(self.name()?) } else { None };
        is_distinct |= self.take_word(&["distinct"]);
        let mut position = None;
        let mut repeat = self.repeated(place, count.clone(), |parser| {
            parser.braced(|parser| {
                if let Some(name) = &position_name {
                    let id = parser.define(name, place, None, Domain::Position(count))?;
                    parser.bring_into_scope(id);
                    position = Some(id);
                }
                parser.statements()
            })
        })?;
        repeat.position = position;
        if is_distinct {
            repeat.rows = Rows::Distinct;
        }
        Ok(Statement::Repeat(Box::new(repeat)))
    }

    /// A repeat whose body is what `parse_body` makes.
    pub(super) fn repeated(
        &mut self,
        place: Place,
        count: Extent,
        parse_body: impl FnOnce(&mut Self) -> Parsed<Block>,
    ) -> Parsed<Repeat> {
        let first = self.variables.len();
        let names = self.names.len();
        let outer_start = std::mem::replace(&mut self.repeat_start, first);
        self.open_repeats.push(count.clone());
        let depth = self.open_repeats.len();
        let body = parse_body(self)?;
        self.open_repeats.pop();
        self.repeat_start = outer_start;
        self.names.truncate(names);
        let lines = count_lines(&body);
        if lines == 0 {
            return Err(place.mistake("this repeats no line"));
        }
        let variables = first..self.variables.len();
        for id in variables.clone() {
            if self.variables[id].depth == depth {
                self.variables[id].is_column = lines == 1;
                self.settle_column(id, first, &count)?;
            }
        }
        Ok(Repeat {
            place,
            count,
            role: Role::Count,
            position: None,
            body,
            rows: Rows::Unrelated,
            variables,
            depth,
            terminator: None,
            largest_inner_size: 0,
        })
    }

    /// Checks what a variable's rules say about the rounds of its repeat, which starts with `first`.
    fn settle_column(&mut self, id: VariableId, first: VariableId, rounds: &Extent) -> Parsed<()> {
        let variable = &mut self.variables[id];
        if variable.array.is_some() || variable.rules.items.is_free() {
            return Ok(());
        }
        let varies = variable.dependencies().iter().any(|&other| other >= first);
        if matches!(variable.domain, Domain::Text(_)) && !variable.is_column {
            // Among a test's lines, a sorted string is one whose letters are sorted.
            variable.rules.letters = std::mem::take(&mut variable.rules.items);
            self.need_enough_letters(id);
        } else if varies {
            return Err(variable.place.mistake(
                "a value that is sorted or distinct from round to round needs the same range in each; \
                 for lines that differ, write repeat n distinct { … }",
            ));
        } else {
            self.need_enough_values(id, rounds.low.clone());
        }
        Ok(())
    }

    /// Each line is an alternative, and so is each block in braces.
    fn one_of(&mut self, place: Place) -> Parsed<Statement> {
        let outer_start = self.alternative_start;
        let mut alternatives = Vec::new();
        self.braced(|parser| {
            parser.each_statement(|parser| {
                let place = parser.place();
                let names = parser.names.len();
                parser.alternative_start = parser.variables.len();
                let mut block = Vec::new();
                if *parser.peek() == Kind::Symbol("{") {
                    block = parser.braced(Self::statements)?;
                } else {
                    parser.statement(&mut block)?;
                }
                parser.names.truncate(names);
                if count_lines(&block) == 0 {
                    return Err(place.mistake(
                        "each line of `one of` is an alternative; give it a condition with `where`, or put braces around its lines",
                    ));
                }
                alternatives.push(block);
                Ok(())
            })
        })?;
        self.alternative_start = outer_start;
        if alternatives.is_empty() {
            return Err(place.mistake("`one of` needs a line for each alternative"));
        }
        Ok(Statement::OneOf(alternatives))
    }

    pub(super) fn requirement(&mut self) -> Parsed<Statement> {
        let place = self.place();
        let condition = self.condition()?;
        let text = self.text_since(place);
        let outcomes = self.lookahead().of(&condition);
        if outcomes.low < Number::ZERO || outcomes.high > Number::ONE {
            return Err(place.mistake("expected a condition, such as l < r"));
        }
        if outcomes.high == Number::ZERO {
            return Err(place.mistake(format!("{text} can never hold")));
        }
        self.need(condition.clone());
        Ok(Statement::Require(Requirement { condition, text, place }))
    }

    /// As in `sum n, m <= 2e5`, which limits each of the two.
    fn sum(&mut self) -> Parsed<()> {
        self.take_word(&["of"]);
        let mut terms = Vec::new();
        self.summed_from = Some(self.repeat_start);
        while terms.is_empty() || self.take_symbol(",") {
            let place = self.place();
            terms.push((self.expression()?, place, self.text_since(place)));
        }
        self.summed_from = None;
        let limit_place = self.place();
        let is_strict = self.take_symbol("<");
        if !is_strict {
            self.expect_symbol("<=")?;
        }
        let limit = self.expression()?;
        for (term, place, text) in terms {
            let trigger = term
                .variables()
                .max()
                .ok_or_else(|| place.mistake("there is no variable to sum"))?;
            if limit.variables().any(|id| id >= trigger) {
                return Err(limit_place.mistake("a sum's limit must be known before its terms"));
            }
            let variable = &self.variables[trigger];
            let mut depth = self.open_repeats.len().min(variable.depth);
            // PlacedModifier beside a test's `n`, it still means the sum over the tests.
            if depth == variable.depth && variable.array.is_none() {
                depth = depth.saturating_sub(1);
            }
            let text = format!("sum {text} {}", self.text_since(limit_place));
            let sum = Sum { term, trigger, limit: limit.clone(), is_strict, depth, text, place };
            self.need_room_for(&sum)?;
            self.sums.push(sum);
        }
        Ok(())
    }

    /// There cannot be more rounds than the limit has room for, with each term at its least.
    fn need_room_for(&mut self, sum: &Sum) -> Parsed<()> {
        let mut least = Expression::Constant(self.lookahead().of(&sum.term).low.max(Number::ZERO));
        for count in &self.repeats_around[sum.trigger][sum.depth..] {
            least = least.then(Operator::Multiply, count.low.clone());
        }
        let comparison = if sum.is_strict { Operator::Less } else { Operator::AtMost };
        let fits = least.then(comparison, sum.limit.clone());
        if self.lookahead().of(&sum.term).low >= Number::ZERO && !self.lookahead().may_hold(&fits) {
            return Err(sum.place.mistake(format!("{} can never hold", sum.text)));
        }
        self.need(fits);
        Ok(())
    }
}

fn count_lines(block: &Block) -> usize {
    block.iter().filter(|statement| !matches!(statement, Statement::Require(_))).count()
}

/// A repeat whose count is a range must be told from what follows it: by a fixed line such as `0 0`,
/// or by the end of the input.
pub fn find_terminators(block: &mut Block, ends_input: bool) -> Parsed<()> {
    let mut following = None;
    let mut is_last = ends_input;
    for statement in block.iter_mut().rev() {
        let terminator = following.take();
        match statement {
            Statement::Require(_) => {
                following = terminator;
                continue;
            }
            Statement::Line(items) => {
                let literal = |item: &Item| {
                    if let Item::Literal(text) = item { Some(text.clone()) } else { None }
                };
                following = items.iter().map(literal).collect();
            }
            Statement::OneOf(alternatives) => {
                alternatives.iter_mut().try_for_each(|block| find_terminators(block, is_last))?;
            }
            Statement::Repeat(repeat) => {
                if repeat.count.exact().is_none() {
                    if terminator.is_none() && !is_last {
                        return Err(repeat.place.mistake(
                            "when the number of lines is a range, the input must end after them, or go on with a fixed line such as 0",
                        ));
                    }
                    repeat.terminator = terminator;
                }
                find_terminators(&mut repeat.body, false)?;
            }
        }
        is_last = false;
    }
    Ok(())
}
