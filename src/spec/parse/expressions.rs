//! Parses arithmetic and conditions, from the operator that binds the least to the one that binds the most.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::spec::expression::{Expression, Measure, Operator, VariableId};
use crate::spec::mistake::Place;
use crate::spec::model::{Domain, Extent};
use crate::spec::number::Number;

const MAX_PARTS: usize = 400;

impl Parser<'_> {
    /// As in `1..n`, or a single value.
    pub(super) fn extent(&mut self) -> Parsed<Extent> {
        let place = self.place();
        let low = self.expression()?;
        if !self.take_symbol("..") {
            return Ok(Extent::exactly(low));
        }
        let extent = Extent { low, high: self.expression()? };
        let interval = self.lookahead().of_extent(&extent);
        if interval.low > interval.high {
            return Err(place.mistake(format!("the range {} is empty", self.text_since(place))));
        }
        Ok(extent)
    }

    /// An extent that counts something.
    pub(super) fn count(&mut self) -> Parsed<Extent> {
        let place = self.place();
        let count = self.extent()?;
        if self.decimals_of(&count) > 0 {
            return Err(place.mistake("a count must be an integer"));
        }
        if self.lookahead().of_extent(&count).high < Number::ZERO {
            return Err(place.mistake("this count is always negative"));
        }
        self.need_at_most(Expression::constant(0), count.high.clone());
        self.need_at_most(count.low.clone(), count.high.clone());
        Ok(count)
    }

    /// A count that the input announces.
    pub(super) fn exact_count(&mut self) -> Parsed<Expression> {
        let place = self.place();
        let count = self.count()?;
        let exact = count.exact().cloned();
        exact.ok_or_else(|| place.mistake("expected a name or a number here, not a range"))
    }

    pub(super) fn integer(&mut self) -> Parsed<i64> {
        let place = self.place();
        let integer = self.expression()?.as_constant().and_then(Number::to_i64);
        let is_modest = |integer: &i64| integer.unsigned_abs() <= 1 << 60;
        integer.filter(is_modest).ok_or_else(|| place.mistake("expected a fixed integer"))
    }

    /// The most that its constants and variables have.
    pub(super) fn decimals_of(&self, extent: &Extent) -> u32 {
        let mut decimals = 0;
        for end in [&extent.low, &extent.high] {
            end.walk(&mut |part| {
                if let Some(number) = part.as_constant() {
                    decimals = decimals.max(number.decimals);
                }
            });
            for quantity in
                end.quantities().iter().filter(|quantity| quantity.measure != Measure::Length)
            {
                if let Domain::Numbers(numbers) = &self.variables[quantity.variable].domain {
                    decimals = decimals.max(numbers.decimals);
                }
            }
        }
        decimals
    }

    /// A condition gives 0 or 1, so `or` is the greater of two, and `and` the lesser.
    pub(super) fn condition(&mut self) -> Parsed<Expression> {
        let mut either = self.conjunction()?;
        while self.take_word(&["or"]) {
            let next = self.conjunction()?;
            either = self.join(either, Operator::Max, next)?;
        }
        Ok(either)
    }

    fn conjunction(&mut self) -> Parsed<Expression> {
        let mut both = self.comparison()?;
        while self.take_word(&["and"]) {
            let next = self.comparison()?;
            both = self.join(both, Operator::Min, next)?;
        }
        Ok(both)
    }

    /// Comparisons may be chained, as in `1 <= l < r`.
    fn comparison(&mut self) -> Parsed<Expression> {
        let mut left = self.expression()?;
        let mut chain = None;
        while let Kind::Symbol(sign @ ("<" | "<=" | ">" | ">=" | "=" | "!=")) = *self.peek() {
            self.advance();
            let right = self.expression()?;
            let link = match sign {
                "<" => self.join(left, Operator::Less, right.clone()),
                "<=" => self.join(left, Operator::AtMost, right.clone()),
                ">" => self.join(right.clone(), Operator::Less, left),
                ">=" => self.join(right.clone(), Operator::AtMost, left),
                "=" => self.join(left, Operator::Equal, right.clone()),
                _ => self.join(left, Operator::Unequal, right.clone()),
            }?;
            chain = Some(match chain {
                Some(earlier) => self.join(earlier, Operator::Min, link)?,
                None => link,
            });
            left = right;
        }
        Ok(chain.unwrap_or(left))
    }

    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let value = self.terms()?;
        if !self.take_symbol("<<") {
            return Ok(value);
        }
        let shift = self.terms()?;
        self.join(value, Operator::Multiply, Expression::constant(2).then(Operator::Power, shift))
    }

    fn terms(&mut self) -> Parsed<Expression> {
        let mut total = self.factors()?;
        while let Kind::Symbol(sign @ ("+" | "-")) = *self.peek() {
            self.advance();
            let term = self.factors()?;
            total = self.join(
                total,
                if sign == "+" { Operator::Add } else { Operator::Subtract },
                term,
            )?;
        }
        Ok(total)
    }

    fn factors(&mut self) -> Parsed<Expression> {
        let mut product = self.power()?;
        loop {
            let operator = match self.peek() {
                Kind::Symbol("*") => Operator::Multiply,
                Kind::Symbol("/") => Operator::Divide,
                Kind::Symbol("%") => Operator::Remainder,
                // As in `2n` and `n(n - 1)`.
                Kind::Name(_) | Kind::Symbol("(") if self.touches_previous() => {
                    let factor = self.power()?;
                    product = self.join(product, Operator::Multiply, factor)?;
                    continue;
                }
                _ => break,
            };
            self.advance();
            let place = self.place();
            let factor = self.power()?;
            if operator != Operator::Multiply && factor.as_constant() == Some(Number::ZERO) {
                return Err(place.mistake("this divides by zero"));
            }
            product = self.join(product, operator, factor)?;
            // `2.5 * 10^5` is an integer, as `2.5e5` is.
            if let Expression::Constant(number) = &mut product {
                *number = number.trimmed();
            }
        }
        Ok(product)
    }

    fn power(&mut self) -> Parsed<Expression> {
        self.nested(|parser| {
            if parser.take_symbol("-") {
                let operand = parser.power()?;
                return parser.join(Expression::constant(0), Operator::Subtract, operand);
            }
            parser.take_symbol("+");
            let base = parser.operand()?;
            if !parser.take_symbol("^") {
                return Ok(base);
            }
            // As LaTeX writes it: 10^{18}.
            let is_braced = parser.take_symbol("{");
            let exponent = if is_braced { parser.expression()? } else { parser.power()? };
            if is_braced {
                parser.expect_symbol("}")?;
            }
            parser.join(base, Operator::Power, exponent)
        })
    }

    fn operand(&mut self) -> Parsed<Expression> {
        let place = self.place();
        match self.peek().clone() {
            Kind::Number(number) => {
                self.advance();
                Ok(Expression::Constant(number))
            }
            Kind::Symbol("(") => {
                self.advance();
                let inner = self.condition()?;
                self.expect_symbol(")")?;
                Ok(inner)
            }
            Kind::Symbol("|") => {
                self.advance();
                let inner = match self.whole_variable("|") {
                    Some(id) => Expression::of(id, Measure::Length),
                    None => {
                        let inner = self.expression()?;
                        self.absolute(inner)?
                    }
                };
                self.expect_symbol("|")?;
                Ok(inner)
            }
            Kind::Name(name) => {
                self.advance();
                let is_function = ["len", "sum", "min", "max", "abs", "gcd"].contains(&&*name);
                if is_function && self.take_symbol("(") {
                    let result = self.call(&name, place)?;
                    self.expect_symbol(")")?;
                    return Ok(result);
                }
                self.named(&name, place)
            }
            _ => Err(self.expected("a number or a name")),
        }
    }

    /// Takes the name of an array or a string, if `closing` comes straight after it.
    fn whole_variable(&mut self, closing: &'static str) -> Option<VariableId> {
        let Kind::Name(name) = self.peek() else { return None };
        let Some(Expression::Of(quantity)) = self.meaning_of(name) else { return None };
        if quantity.measure != Measure::Value || *self.peek_at(1) != Kind::Symbol(closing) {
            return None;
        }
        self.variables[quantity.variable].length()?;
        self.advance();
        Some(quantity.variable)
    }

    fn call(&mut self, function: &str, place: Place) -> Parsed<Expression> {
        if let Some(id) = self.whole_variable(")") {
            let measure = match (function, self.variables[id].is_numeric()) {
                ("len", _) => Measure::Length,
                ("sum", true) => Measure::Sum,
                ("min", true) => Measure::Least,
                ("max", true) => Measure::Greatest,
                _ => {
                    return Err(place.mistake(format!(
                        "{function} does not take `{}`",
                        self.variables[id].name
                    )));
                }
            };
            return Ok(Expression::of(id, measure));
        }
        let mut result = self.expression()?;
        let operator = match function {
            "abs" => return self.absolute(result),
            "min" => Operator::Min,
            "max" => Operator::Max,
            "gcd" => Operator::Gcd,
            _ => {
                return Err(
                    place.mistake(format!("{function} takes the name of an array or a string"))
                );
            }
        };
        while self.take_symbol(",") {
            let next = self.expression()?;
            result = self.join(result, operator, next)?;
        }
        Ok(result)
    }

    fn absolute(&self, value: Expression) -> Parsed<Expression> {
        let negated = Expression::constant(0).then(Operator::Subtract, value.clone());
        self.join(value, Operator::Max, negated)
    }

    fn named(&mut self, name: &str, place: Place) -> Parsed<Expression> {
        let Some(meaning) = self.meaning_of(name) else {
            let has_ended = self.variables.iter().any(|variable| variable.name == name);
            return Err(place.mistake(if has_ended {
                format!("`{name}` belongs to a block that has ended")
            } else {
                format!("`{name}` is not defined before this point; define it as in {name}: 1..100, or quote it if it is a word")
            }));
        };
        let Expression::Of(quantity) = meaning else { return Ok(meaning) };
        let id = quantity.variable;
        let variable = &self.variables[id];
        if quantity.measure != Measure::Value || (variable.is_numeric() && variable.array.is_none())
        {
            return Ok(meaning);
        }
        let is_numeric = variable.is_numeric();
        let has_length = variable.length().is_some();
        if is_numeric && self.take_symbol("[") {
            let position = self.expression()?;
            self.expect_symbol("]")?;
            return Ok(Expression::Item(id, Box::new(position)));
        }
        match (self.summed_from.is_some(), is_numeric) {
            (true, true) => Ok(Expression::of(id, Measure::Sum)),
            (true, false) if has_length => Ok(Expression::of(id, Measure::Length)),
            (_, true) => Err(place.mistake(format!(
                "`{name}` is an array; use {name}[1], len({name}), sum({name}), min({name}) or max({name})"
            ))),
            (_, false) => Err(place.mistake(format!("`{name}` is not a number; a string's length is len({name})"))),
        }
    }

    fn join(&self, left: Expression, operator: Operator, right: Expression) -> Parsed<Expression> {
        let joined = left.then(operator, right);
        let mut parts = 0;
        joined.walk(&mut |_| parts += 1);
        if parts > MAX_PARTS {
            return Err(self
                .place()
                .mistake(format!("an expression has at most {MAX_PARTS} parts")));
        }
        Ok(joined)
    }
}
