//! Arithmetic and conditions over the variables that were read or generated so far.

use super::number::Number;

/// A variable's place in the description. Variables get their values in this order.
pub type VariableId = usize;

/// A condition is an expression that gives 1 if it holds, and 0 if not.
#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Constant(Number),
    Of(Quantity),
    /// An array's item, counted from 1.
    Item(VariableId, Box<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
}

/// A number that a variable offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Quantity {
    pub variable: VariableId,
    pub measure: Measure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Value,
    /// Of an array or a string.
    Length,
    Sum,
    Least,
    Greatest,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Unequal,
}

/// What a variable holds for now.
#[derive(Debug, Clone, Default)]
pub struct Value {
    /// For an array, its sum.
    pub number: Number,
    pub length: usize,
    items: Vec<Number>,
    least: Number,
    greatest: Number,
}

impl Value {
    pub fn of_array(items: Vec<Number>) -> Self {
        Self {
            number: items.iter().fold(Number::ZERO, |sum, item| sum.plus(*item)),
            length: items.len(),
            least: items.iter().copied().min().unwrap_or_default(),
            greatest: items.iter().copied().max().unwrap_or_default(),
            items,
        }
    }

    pub fn items(&self) -> &[Number] {
        &self.items
    }

    pub fn measured(&self, measure: Measure) -> Number {
        match measure {
            Measure::Value | Measure::Sum => self.number,
            Measure::Length => Number::of_count(self.length),
            Measure::Least => self.least,
            Measure::Greatest => self.greatest,
        }
    }

    /// Counted from 1. An item that is not there is zero.
    pub fn item(&self, position: Number) -> Number {
        let index = position.to_count().checked_sub(1);
        index.and_then(|index| self.items.get(index).copied()).unwrap_or_default()
    }
}

impl Operator {
    pub fn apply(self, left: Number, right: Number) -> Number {
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.minus(right),
            Self::Multiply => left.times(right),
            Self::Divide => left.divided_by(right),
            Self::Remainder => left.remainder(right),
            Self::Power => left.power(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Gcd => left.greatest_common_divisor(right),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
        }
    }
}

impl Expression {
    pub fn constant(number: impl Into<Number>) -> Self {
        Self::Constant(number.into())
    }

    pub fn of(variable: VariableId, measure: Measure) -> Self {
        Self::Of(Quantity { variable, measure })
    }

    /// `self`, the operator, then `right`. Constants are worked out at once.
    pub fn then(self, operator: Operator, right: Self) -> Self {
        match (&self, &right) {
            (Self::Constant(left), Self::Constant(right)) => {
                Self::Constant(operator.apply(*left, *right))
            }
            _ => Self::Binary(operator, Box::new(self), Box::new(right)),
        }
    }

    pub fn plus(self, offset: i64) -> Self {
        if offset == 0 { self } else { self.then(Operator::Add, Self::constant(offset)) }
    }

    pub fn as_constant(&self) -> Option<Number> {
        match self {
            Self::Constant(number) => Some(*number),
            _ => None,
        }
    }

    pub fn evaluate(&self, values: &[Value]) -> Number {
        match self {
            Self::Constant(number) => *number,
            Self::Of(quantity) => values[quantity.variable].measured(quantity.measure),
            Self::Item(array, position) => values[*array].item(position.evaluate(values)),
            Self::Binary(operator, left, right) => {
                operator.apply(left.evaluate(values), right.evaluate(values))
            }
        }
    }

    pub fn holds(&self, values: &[Value]) -> bool {
        self.evaluate(values) != Number::ZERO
    }

    /// Calls `visit` on itself and on all of its parts.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Of(_) => {}
            Self::Item(_, position) => position.walk(visit),
            Self::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
        }
    }

    pub fn has_part(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |part| is_found |= is_wanted(part));
        is_found
    }

    /// Each of those that it mentions, once.
    pub fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = Vec::new();
        self.walk(&mut |part| {
            let quantity = match part {
                Self::Of(quantity) => *quantity,
                Self::Item(array, _) => Quantity { variable: *array, measure: Measure::Sum },
                _ => return,
            };
            if !quantities.contains(&quantity) {
                quantities.push(quantity);
            }
        });
        quantities
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableId> + use<> {
        self.quantities().into_iter().map(|quantity| quantity.variable)
    }

    /// The quantity and the offset, if it has the form `n + 1`.
    pub fn as_offset(&self) -> Option<(Quantity, i64)> {
        let Self::Binary(operator, left, right) = self else {
            return if let Self::Of(quantity) = self { Some((*quantity, 0)) } else { None };
        };
        let (varying, offset) = match (operator, left.as_constant(), right.as_constant()) {
            (Operator::Add, _, Some(offset)) => (left, offset),
            (Operator::Add, Some(offset), _) => (right, offset),
            (Operator::Subtract, _, Some(offset)) => (left, offset.negated()),
            _ => return None,
        };
        let (quantity, inner_offset) = varying.as_offset()?;
        Some((quantity, inner_offset.checked_add(offset.to_i64()?)?))
    }

    /// The same, with the present values filled in for every quantity but `kept`.
    pub fn in_terms_of(&self, kept: Quantity, values: &[Value]) -> Self {
        match self {
            Self::Of(quantity) if *quantity == kept => self.clone(),
            Self::Binary(operator, left, right) => {
                left.in_terms_of(kept, values).then(*operator, right.in_terms_of(kept, values))
            }
            _ => Self::Constant(self.evaluate(values)),
        }
    }

    /// The value of a result of `in_terms_of`, when its one quantity is `number`.
    pub fn at(&self, number: Number) -> Number {
        match self {
            Self::Constant(constant) => *constant,
            Self::Of(_) | Self::Item(..) => number,
            Self::Binary(operator, left, right) => {
                operator.apply(left.at(number), right.at(number))
            }
        }
    }
}
