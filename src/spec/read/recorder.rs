//! Notes the layout of an input while the reader goes through it.

use crate::spec::document::{Cell, Row, Token};
use crate::spec::expression::{Expression, Measure, Operator, Quantity, Value, VariableId};
use crate::spec::layout::{Dimension, DimensionKey, Group, Items, Kind, Layout, Pairing, Source};
use crate::spec::model::{Domain, Extent, Repeat, Rows, Variable};
use crate::spec::number::Number;
use crate::spec::number_set::NumberSet;
use std::ops::Range;

/// Where a variable's value or length was last read, and the least that it could have been.
#[derive(Clone, Copy)]
struct Origin {
    key: DimensionKey,
    length: usize,
    least: usize,
}

pub struct Recorder<'a> {
    variables: &'a [Variable],
    pub rows: Vec<Row>,
    pub layout: Layout,
    origins: Vec<Option<Origin>>,
    /// For each variable, its group in the run of lines that is being read.
    open_groups: Vec<Option<usize>>,
    /// The first line of each repeat that is being read.
    run_starts: Vec<usize>,
}

impl<'a> Recorder<'a> {
    pub fn new(variables: &'a [Variable]) -> Self {
        Self {
            variables,
            rows: Vec::new(),
            layout: Layout::default(),
            origins: vec![None; variables.len()],
            open_groups: vec![None; variables.len()],
            run_starts: Vec::new(),
        }
    }

    pub fn add_line(&mut self, tokens: &[&[u8]], ends_in_blank: bool) {
        self.rows.push(Row {
            tokens: tokens.iter().map(|text| Token::new(text)).collect(),
            ends_in_blank,
        });
    }

    pub fn begin_repeat(&mut self, repeat: &Repeat, line: usize) {
        self.run_starts.push(line);
        self.open_groups[repeat.variables.clone()].fill(None);
        self.origins[repeat.variables.clone()].fill(None);
    }

    /// `bounds` are the first line of each round, then the line after the last.
    pub fn end_repeat(&mut self, repeat: &Repeat, bounds: Vec<usize>, values: &[Value]) {
        self.run_starts.pop();
        if let Rows::Edges(graph) = &repeat.rows
            && let Some(group) = self.open_groups[graph.ends[0]]
        {
            self.layout.groups[group].is_distinct = graph.rules.has_no_repeats;
        }
        let items = Items::Rounds(self.layout.repetitions.len());
        self.count(
            &repeat.count,
            (bounds[0], Source::Rounds),
            bounds.len() - 1,
            items,
            None,
            values,
        );
        self.layout.repetitions.push(bounds);
    }

    /// The variable has just been read from these columns of `line`, which has `tokens` so far.
    pub fn add_variable(
        &mut self,
        id: VariableId,
        line: usize,
        columns: Range<usize>,
        tokens: &[&[u8]],
        is_alone: bool,
        values: &[Value],
    ) {
        let variable = &self.variables[id];
        let first = Cell { line, column: columns.start };
        let shared = self.origins[id].filter(|_| variable.rules.has_same_length);
        let mut origin = None;
        if let Domain::Text(text) = &variable.domain {
            for column in columns.clone() {
                let length = Token::new(tokens[column]).length();
                let items = Items::Letters(Cell { line, column });
                let shared = shared.filter(|_| variable.array.is_none());
                origin = self.count(
                    &text.length,
                    (line, Source::Letters(column)),
                    length,
                    items,
                    shared,
                    values,
                );
            }
        }
        if let Some(count) = &variable.array {
            let items = Items::Tokens(first, columns.len());
            origin = self.count(
                count,
                (line, Source::Tokens(first.column)),
                columns.len(),
                items,
                shared,
                values,
            );
        } else if let Domain::Numbers(numbers) = &variable.domain {
            let allowed = NumberSet::of(numbers, values);
            let least = allowed.nearest(Number::ZERO).unwrap_or_default().to_count();
            let length = values[id].number.to_i64().and_then(|value| usize::try_from(value).ok());
            origin = length.map(|length| Origin {
                key: (line, Source::Value(first.column)),
                length,
                least,
            });
        }
        self.origins[id] = origin;

        let continued =
            self.open_groups[id].filter(|_| variable.is_column && variable.array.is_none());
        let group = continued.unwrap_or_else(|| self.begin_group(id, line, is_alone, values));
        self.layout.groups[group].cells.extend(columns.map(|column| Cell { line, column }));
    }

    fn begin_group(
        &mut self,
        id: VariableId,
        line: usize,
        is_alone: bool,
        values: &[Value],
    ) -> usize {
        let variable = &self.variables[id];
        let mut plainest = Number::ZERO;
        let kind = match &variable.domain {
            Domain::Numbers(numbers) => {
                plainest = NumberSet::of(numbers, values).nearest(Number::ZERO).unwrap_or_default();
                let is_wide = [variable.values.low, variable.values.high]
                    .iter()
                    .any(|end| end.to_i64().is_none());
                let holds_wide = values[id].measured(Measure::Greatest).to_i64().is_none()
                    || (variable.array.is_none() && values[id].number.to_i64().is_none());
                if numbers.max_decimals > 0 || (is_wide && holds_wide) {
                    Kind::Real
                } else {
                    Kind::Integer
                }
            }
            Domain::Parents(parents) => {
                plainest = Number::from(parents.base);
                Kind::Integer
            }
            Domain::Words(_) | Domain::Position(_) => Kind::Choice,
            Domain::Text(_) => Kind::Text,
        };
        let run_start = self.run_starts.last().copied().filter(|_| variable.is_column);
        let index = self.layout.groups.len();
        self.layout.groups.push(Group {
            variable: id,
            kind,
            is_array: variable.array.is_some(),
            run: (run_start.unwrap_or(line), variable.line_start),
            cells: Vec::new(),
            plainest,
            base: variable.index_of.map_or(0, |(_, base)| base),
            is_distinct: variable.rules.items.is_distinct,
            is_alone,
        });
        self.open_groups[id] = Some(index);
        if kind == Kind::Integer
            && let Some(origin) = variable.index_of.and_then(|(size, _)| self.origin_of(size))
        {
            self.dimension(origin).indices.push(index);
        }
        index
    }

    fn origin_of(&self, quantity: Quantity) -> Option<Origin> {
        self.origins[quantity.variable]
            .filter(|_| matches!(quantity.measure, Measure::Value | Measure::Length))
    }

    fn dimension(&mut self, origin: Origin) -> &mut Dimension {
        let Origin { key, length, least } = origin;
        let new = || Dimension { key, length, least, uses: Vec::new(), indices: Vec::new() };
        self.layout.dimensions.entry(key).or_insert_with(new)
    }

    /// Gives `items` to the dimensions that decide their number. If `count` is a range, they are a
    /// dimension themselves, at `key`, or part of a `shared` one. Returns the dimension that has one
    /// element for each of them, if there is one.
    fn count(
        &mut self,
        count: &Extent,
        key: DimensionKey,
        length: usize,
        items: Items,
        shared: Option<Origin>,
        values: &[Value],
    ) -> Option<Origin> {
        let Some(exact) = count.exact() else {
            let origin = shared.unwrap_or(Origin {
                key,
                length,
                least: count.low.evaluate(values).to_count(),
            });
            self.dimension(origin).uses.push((items, Pairing::Extra(0)));
            return Some(origin);
        };
        for (quantity, pairing) in pairings(exact, values) {
            if let Some(origin) = self.origin_of(quantity) {
                self.dimension(origin).uses.push((items, pairing));
            }
        }
        let (quantity, 0) = exact.as_offset()? else { return None };
        self.origin_of(quantity)
    }
}

/// How the things that `count` counts go with each quantity in it.
fn pairings(count: &Expression, values: &[Value]) -> Vec<(Quantity, Pairing)> {
    if let Some((quantity, offset @ -1..)) = count.as_offset() {
        return vec![(quantity, Pairing::Extra(offset))];
    }
    if let Expression::Binary(operator, left, right) = count {
        let size = |part: &Expression| part.evaluate(values).to_count();
        match (operator, &**left, &**right) {
            (Operator::Multiply, Expression::Of(rows), Expression::Of(columns)) => {
                return vec![(*rows, Pairing::Blocks(size(right))), (*columns, Pairing::Cyclic)];
            }
            (Operator::Multiply, Expression::Of(quantity), factor @ Expression::Constant(_))
            | (Operator::Multiply, factor @ Expression::Constant(_), Expression::Of(quantity)) => {
                return vec![(*quantity, Pairing::Blocks(size(factor)))];
            }
            (Operator::Add, Expression::Of(first), Expression::Of(second)) => {
                return vec![
                    (*first, Pairing::Extra(0)),
                    (*second, Pairing::Extra(size(left) as i64)),
                ];
            }
            _ => {}
        }
    }
    let formula = |quantity| (quantity, Pairing::Formula(count.in_terms_of(quantity, values)));
    count.quantities().into_iter().map(formula).collect()
}
