//! Works out which variables are sizes, and which are indices into a size.

use crate::spec::expression::{Expression, Measure, Operator, Quantity, VariableId};
use crate::spec::interval::Lookahead;
use crate::spec::model::{Block, Domain, Extent, Item, Role, Rows, Statement, Variable};
use crate::spec::number::Number;

/// A description's own largest size is no more than this.
const MAX_USUAL_SIZE: u64 = 1_000_000;
/// Rounds that may each be this large share the size: there are few large ones, or many small ones.
const LARGE_ROUND: u64 = 1000;

/// How large the counts of a block may be.
#[derive(Default, Clone, Copy)]
struct Largest {
    single: u64,
    /// With the counts of nested repeats multiplied.
    nested: u64,
}

impl Largest {
    fn of(size: u64) -> Self {
        Self { single: size, nested: size }
    }

    fn include(&mut self, other: Self) {
        self.single = self.single.max(other.single);
        self.nested = self.nested.max(other.nested);
    }
}

/// Returns the size beyond which no input grows, or `None` if nothing is counted.
pub fn assign(body: &mut Block, variables: &mut [Variable], has_no_sums: bool) -> Option<u64> {
    mark_counts(body, variables);
    let largest = measure(body, variables, true);
    for id in 0..variables.len() {
        variables[id].index_of = index_of(&variables[id], variables);
    }
    // Statements whose tests could not all be large at once say so with a sum.
    let all_can_be_large = has_no_sums && largest.nested <= MAX_USUAL_SIZE;
    let size = if all_can_be_large { largest.nested } else { largest.single };
    (size > 0).then_some(size.min(MAX_USUAL_SIZE))
}

fn mark(count: &Expression, role: Role, variables: &mut [Variable]) {
    let mut exponents = Vec::new();
    count.walk(&mut |part| {
        if let Expression::Binary(Operator::Power, _, exponent) = part {
            exponents.extend(exponent.variables());
        }
    });
    for quantity in count.quantities().iter().filter(|quantity| quantity.measure == Measure::Value)
    {
        let variable = &mut variables[quantity.variable];
        let Domain::Numbers(numbers) = &variable.domain else { continue };
        if variable.role != Role::Value {
            continue;
        }
        variable.role = if exponents.contains(&quantity.variable) { Role::Exponent } else { role };
        // In `n: 1..9, m: n..9`, a small `m` needs a small `n`.
        for range in numbers.ranges.clone() {
            mark(&range.low, Role::Count, variables);
        }
    }
}

fn mark_counts(block: &Block, variables: &mut [Variable]) {
    for statement in block {
        match statement {
            Statement::Line(items) => {
                for id in variables_of(items) {
                    for length in lengths_of(&variables[id]) {
                        mark(&length.low, Role::Count, variables);
                    }
                }
            }
            Statement::Repeat(repeat) => {
                let mut role = Role::Count;
                if let Rows::Edges(graph) = &repeat.rows {
                    mark(&graph.vertices, Role::Count, variables);
                    role = Role::EdgeCount;
                }
                mark(&repeat.count.low, role, variables);
                mark_counts(&repeat.body, variables);
            }
            Statement::OneOf(alternatives) => {
                alternatives.iter().for_each(|block| mark_counts(block, variables))
            }
            Statement::Require(_) => {}
        }
    }
}

fn variables_of(items: &[Item]) -> impl Iterator<Item = VariableId> {
    items.iter().filter_map(|item| if let Item::Variable(id) = item { Some(*id) } else { None })
}

/// An array's length, and that of its strings.
fn lengths_of(variable: &Variable) -> Vec<Extent> {
    let mut lengths = Vec::from_iter(variable.array.clone());
    if let Domain::Text(text) = &variable.domain {
        lengths.push(text.length.clone());
    }
    lengths
}

fn to_size(number: Number) -> u64 {
    number.to_count() as u64
}

/// Also tells each repeat what is inside it, and so whether its rounds share the size.
fn measure(block: &mut Block, variables: &mut [Variable], is_top: bool) -> Largest {
    let mut largest = Largest::default();
    let starts_with_one_number =
        matches!(block.first(), Some(Statement::Line(items)) if items.len() == 1);
    for (index, statement) in block.iter_mut().enumerate() {
        match statement {
            Statement::Line(items) => {
                for variable in variables_of(items).map(|id| &variables[id]) {
                    let lookahead = Lookahead::new(variables, &[]);
                    match variable.role {
                        Role::Value => {}
                        Role::Exponent => {
                            largest.include(Largest::of(1 << to_size(variable.values.high).min(40)))
                        }
                        _ => largest.include(Largest::of(to_size(variable.values.high))),
                    }
                    for length in
                        lengths_of(variable).iter().filter(|length| length.exact().is_none())
                    {
                        largest.include(Largest::of(to_size(lookahead.of_extent(length).high)));
                    }
                }
            }
            Statement::OneOf(alternatives) => {
                alternatives
                    .iter_mut()
                    .for_each(|block| largest.include(measure(block, variables, false)));
            }
            Statement::Repeat(repeat) => {
                let mut inner = measure(&mut repeat.body, variables, false);
                let rounds = to_size(Lookahead::new(variables, &[]).of_extent(&repeat.count).high);
                if repeat.count.exact().is_none() {
                    largest.include(Largest::of(rounds));
                }
                if inner.single > 0 && !matches!(repeat.rows, Rows::Table(_)) {
                    repeat.largest_inner_size = inner.single;
                    let may_be_tests = is_top && index == usize::from(starts_with_one_number);
                    if (may_be_tests && repeat.body.len() > 1) || inner.single >= LARGE_ROUND {
                        repeat.role = Role::Rounds(inner.single);
                        if let Some(Expression::Of(count)) = repeat.count.exact()
                            && variables[count.variable].role == Role::Count
                        {
                            variables[count.variable].role = repeat.role;
                        }
                    }
                    inner.nested = inner.nested.saturating_mul(rounds);
                }
                largest.include(inner);
            }
            Statement::Require(_) => {}
        }
    }
    largest
}

/// A range that ends at about `n`, and starts at 0 or 1, names the elements of `n`.
fn index_of(variable: &Variable, variables: &[Variable]) -> Option<(Quantity, i64)> {
    let (high, base) = match &variable.domain {
        _ if variable.role != Role::Value => return None,
        Domain::Parents(parents) => (&parents.vertices, parents.base),
        Domain::Position(count) => (count.exact()?, 1),
        Domain::Numbers(numbers) if numbers.decimals == 0 => {
            let high = &numbers.ranges.last()?.high;
            let least = Lookahead::new(variables, &[]).of(&numbers.ranges.last()?.low).low;
            let stops_short = bounding_size(high)?.1 < 0;
            if least < Number::from(-1) {
                return None;
            }
            // In `u: 0..n-2, v: u+1..n-1`, `v` counts from 0 as `u` does.
            let mut earlier =
                numbers.ranges.last()?.low.variables().filter_map(|id| variables[id].index_of);
            let own_base = if least <= Number::ZERO && stops_short { 0 } else { 1 };
            (high, earlier.next().map_or(own_base, |(_, base)| base))
        }
        _ => return None,
    };
    let (size, _) = bounding_size(high)?;
    // In `l: 1..n, k: 1..l`, both are indices into `n`.
    let bound = &variables[size.variable];
    let inherited = bound.index_of.filter(|_| size.measure == Measure::Value);
    if inherited.is_none() && matches!(bound.domain, Domain::Position(_)) {
        return None;
    }
    Some((inherited.map_or(size, |(size, _)| size), base))
}

fn bounding_size(high: &Expression) -> Option<(Quantity, i64)> {
    if let Expression::Binary(Operator::Min, left, right) = high {
        return bounding_size(left).or_else(|| bounding_size(right));
    }
    let is_size = |size: &Quantity| matches!(size.measure, Measure::Value | Measure::Length);
    high.as_offset().filter(|(size, offset)| is_size(size) && (-2..=1).contains(offset))
}
