//! What an expression may come to while some of its variables have no value yet.
//!
//! This is interval arithmetic. In `l: 1..n, r: l+1..n`, it shows that `n = 1` leaves nothing for
//! `r`, before `l` is chosen. A result may be wider than the truth, but never narrower.

use super::expression::{Expression, Measure, Operator, Quantity, Value, VariableId};
use super::model::{Domain, Extent, Variable};
use super::number::Number;

/// Ranges that depend on other open ranges are followed this far. Each step may double the work.
const MAX_DEPTH: usize = 3;

/// Both ends are included.
#[derive(Debug, Clone, Copy, Default)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Interval {
    const ANY: Self =
        Self { low: Number { units: -i128::MAX, decimals: 0 }, high: Number::LARGEST };

    pub fn point(number: Number) -> Self {
        Self { low: number, high: number }
    }

    fn is_point(self) -> bool {
        self.low == self.high
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn of_condition(must_hold: bool, may_hold: bool) -> Self {
        Self { low: must_hold.into(), high: may_hold.into() }
    }

    /// For an operator that only rises or only falls with each operand.
    fn of_corners(operator: Operator, left: Self, right: Self) -> Self {
        let corner = |left, right| Self::point(operator.apply(left, right));
        corner(left.low, right.low)
            .union(corner(left.low, right.high))
            .union(corner(left.high, right.low))
            .union(corner(left.high, right.high))
    }

    fn combined(operator: Operator, left: Self, right: Self) -> Self {
        if left.is_point() && right.is_point() {
            return Self::point(operator.apply(left.low, right.low));
        }
        let overlap = left.low <= right.high && right.low <= left.high;
        let zero = Number::ZERO;
        match operator {
            Operator::Equal => Self::of_condition(false, overlap),
            Operator::Unequal => Self::of_condition(!overlap, true),
            Operator::Remainder if right.low > zero => Self { low: zero, high: right.high },
            Operator::Remainder => Self::ANY,
            Operator::Gcd => Self { low: zero, ..Self::ANY },
            Operator::Divide if right.low <= zero && zero <= right.high => Self::ANY,
            Operator::Power if left.low < zero || right.low < zero => Self::ANY,
            _ => Self::of_corners(operator, left, right),
        }
    }
}

/// The variables, of which the first few have values.
#[derive(Clone, Copy)]
pub struct Lookahead<'a> {
    variables: &'a [Variable],
    known: &'a [Value],
    depth: usize,
}

impl<'a> Lookahead<'a> {
    pub fn new(variables: &'a [Variable], known: &'a [Value]) -> Self {
        Self { variables, known, depth: if known.is_empty() { MAX_DEPTH } else { 0 } }
    }

    pub fn may_hold(self, condition: &Expression) -> bool {
        self.of(condition).high > Number::ZERO
    }

    pub fn of(self, expression: &Expression) -> Interval {
        match expression {
            Expression::Constant(number) => Interval::point(*number),
            Expression::Of(quantity) => self.of_quantity(*quantity),
            Expression::Item(array, position) => {
                let position = self.of(position);
                match self.known.get(*array) {
                    Some(value) if position.is_point() => Interval::point(value.item(position.low)),
                    _ => self.variables[*array].values.union(Interval::default()),
                }
            }
            Expression::Binary(operator, left, right) => {
                Interval::combined(*operator, self.of(left), self.of(right))
            }
        }
    }

    pub fn of_extent(self, extent: &Extent) -> Interval {
        Interval { low: self.of(&extent.low).low, high: self.of(&extent.high).high }
    }

    /// Of a single number, or of each of an array's.
    pub fn of_domain(self, domain: &Domain) -> Interval {
        match domain {
            Domain::Numbers(numbers) => {
                let ranges = numbers.ranges.iter().map(|range| self.of_extent(range));
                ranges.reduce(Interval::union).unwrap_or_default()
            }
            Domain::Position(count) => {
                Interval { low: Number::ONE, high: self.of_extent(count).high }
            }
            Domain::Parents(parents) => {
                Interval { low: Number::from(-1), high: self.of(&parents.vertices).high }
            }
            Domain::Words(_) | Domain::Text(_) => Interval::default(),
        }
    }

    fn of_quantity(self, quantity: Quantity) -> Interval {
        if let Some(value) = self.known.get(quantity.variable) {
            return Interval::point(value.measured(quantity.measure));
        }
        let id = quantity.variable;
        match quantity.measure {
            Measure::Value => self.values_of(id),
            Measure::Length => self.lengths_of(id),
            Measure::Sum => {
                Interval::combined(Operator::Multiply, self.values_of(id), self.lengths_of(id))
            }
            Measure::Least | Measure::Greatest => self.values_of(id).union(Interval::default()),
        }
    }

    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1, ..self })
    }

    fn values_of(self, id: VariableId) -> Interval {
        let variable = &self.variables[id];
        self.deeper().map_or(variable.values, |deeper| deeper.of_domain(&variable.domain))
    }

    fn lengths_of(self, id: VariableId) -> Interval {
        let variable = &self.variables[id];
        match (self.deeper(), variable.length()) {
            (Some(deeper), Some(extent)) => deeper.of_extent(extent),
            _ => variable.lengths,
        }
    }
}
