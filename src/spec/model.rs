//! A description as data. The parser makes it, and the generator and the reader follow it.

use super::document::Letter;
use super::expression::{Expression, Quantity, VariableId};
use super::interval::Interval;
use super::mistake::Place;
use super::number::Number;
use super::pattern::Pattern;
use std::ops::Range;

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub enum Statement {
    Line(Vec<Item>),
    /// Grids, matrices, trees and graphs are repeated lines too.
    Repeat(Box<Repeat>),
    OneOf(Vec<Block>),
    Require(Requirement),
}

#[derive(Debug)]
pub enum Item {
    /// A token that is always the same, such as a query's type.
    Literal(Vec<u8>),
    Variable(VariableId),
}

#[derive(Debug)]
pub struct Requirement {
    pub condition: Expression,
    pub text: String,
    pub place: Place,
}

/// A range with both ends, which are the same for a single value.
#[derive(Debug, Clone)]
pub struct Extent {
    pub low: Expression,
    pub high: Expression,
}

impl Extent {
    pub fn exactly(value: Expression) -> Self {
        Self { low: value.clone(), high: value }
    }

    /// `None` for a true range. A count of that kind is not announced in the input.
    pub fn exact(&self) -> Option<&Expression> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableId> + use<> {
        self.low.variables().chain(self.high.variables())
    }
}

#[derive(Debug)]
pub struct Repeat {
    pub place: Place,
    pub count: Extent,
    /// How a count that is a range is chosen.
    pub role: Role,
    /// The variable that numbers the rounds.
    pub position: Option<VariableId>,
    pub body: Block,
    pub rows: Rows,
    /// All that are defined inside it, at any depth.
    pub variables: Range<VariableId>,
    /// The number of repeats around its body, itself included.
    pub depth: usize,
    /// The tokens of the line that ends it, if its count is a range and the input goes on.
    pub terminator: Option<Vec<Vec<u8>>>,
    /// The most that any count inside it may be; 0 if there is none.
    pub largest_inner_size: u64,
}

/// What the rounds of a repeat have to do with each other.
#[derive(Debug)]
pub enum Rows {
    Unrelated,
    Distinct,
    Edges(Graph),
    /// Each is a row of this grid or matrix, whose rules are about the whole.
    Table(VariableId),
}

#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expression,
    /// The first vertex's number.
    pub base: i64,
    pub ends: [VariableId; 2],
    pub rules: GraphRules,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct GraphRules {
    pub is_directed: bool,
    pub has_no_loops: bool,
    pub has_no_repeats: bool,
    /// Whatever the edges' directions.
    pub is_connected: bool,
    /// If it is not directed, this makes it a forest.
    pub is_acyclic: bool,
    /// Each edge has its smaller end first.
    pub is_ordered: bool,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub place: Place,
    /// The number of items, if it is an array.
    pub array: Option<Extent>,
    /// The variable `i`, where an array's range uses it.
    pub position: Option<VariableId>,
    pub domain: Domain,
    pub rules: Rules,
    /// The number of repeats around it.
    pub depth: usize,
    /// Its repeat has only one statement, so its values read as a column.
    pub is_column: bool,
    /// The first variable on its line.
    pub line_start: VariableId,
    /// What it may hold, and how long it may be, whatever came before it.
    pub values: Interval,
    pub lengths: Interval,
    pub role: Role,
    /// The size whose elements it names, as the end of an edge does a vertex; and the first one's number.
    pub index_of: Option<(Quantity, i64)>,
    /// Conditions further on that its value may make impossible.
    pub conditions: Vec<usize>,
}

impl Variable {
    /// What `len` of it measures.
    pub fn length(&self) -> Option<&Extent> {
        match &self.domain {
            Domain::Text(text) if self.array.is_none() => Some(&text.length),
            _ => self.array.as_ref(),
        }
    }

    pub fn is_numeric(&self) -> bool {
        !matches!(self.domain, Domain::Words(_) | Domain::Text(_))
    }

    /// The variables that its range and its length mention.
    pub fn dependencies(&self) -> Vec<VariableId> {
        let mut ids: Vec<VariableId> = self.array.iter().flat_map(Extent::variables).collect();
        match &self.domain {
            Domain::Numbers(numbers) => {
                ids.extend(numbers.ranges.iter().flat_map(Extent::variables))
            }
            Domain::Position(count) => ids.extend(count.variables()),
            Domain::Parents(parents) => ids.extend(parents.vertices.variables()),
            Domain::Text(text) => ids.extend(text.length.variables()),
            Domain::Words(_) => {}
        }
        ids
    }
}

/// What the size that is asked for means to a number, or to a length that is a range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Nothing: it counts nothing.
    Value,
    Count,
    /// It counts edges, so that small graphs can be dense.
    EdgeCount,
    /// It is the `n` of a count such as `2^n`.
    Exponent,
    /// It counts tests, or other rounds that share the size. Each has sizes up to this.
    Rounds(u64),
}

#[derive(Debug, Clone)]
pub enum Domain {
    Numbers(Numbers),
    Words(Vec<Vec<u8>>),
    Text(Text),
    Parents(Parents),
    /// It is not in the input, but counts this many rounds or items, from 1.
    Position(Extent),
}

#[derive(Debug, Clone, Default)]
pub struct Numbers {
    /// A value lies in any of these.
    pub ranges: Vec<Extent>,
    /// How many are generated; 0 for an integer.
    pub decimals: u32,
    /// How many are accepted.
    pub max_decimals: u32,
    /// A modulus, and the remainder that values leave.
    pub residue: Option<(i128, i128)>,
    pub is_nonzero: bool,
}

#[derive(Debug, Clone)]
pub struct Text {
    pub length: Extent,
    /// In ascending order.
    pub alphabet: Vec<Letter>,
    pub pattern: Option<Pattern>,
}

impl Text {
    /// Whether it may hold blanks, and so takes the rest of its line.
    pub fn has_blanks(&self) -> bool {
        self.alphabet.iter().any(|letter| letter.is_blank())
    }
}

/// A rooted tree, as the parent of each vertex but the first.
#[derive(Debug, Clone)]
pub struct Parents {
    pub vertices: Expression,
    pub base: i64,
    /// Otherwise each parent has a smaller number than its child.
    pub is_in_any_order: bool,
    /// With this, the root has an item too, which is this number.
    pub root_mark: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Ascending,
    Descending,
}

/// How the members of a sequence relate.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Arrangement {
    pub order: Option<Order>,
    pub is_distinct: bool,
}

impl Arrangement {
    pub fn is_free(self) -> bool {
        self == Self::default()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Rules {
    /// Of an array's items or, for a single value, of its values in the rounds of its repeat.
    pub items: Arrangement,
    /// Of a string's letters.
    pub letters: Arrangement,
    pub is_balanced: bool,
    /// Letters that a string or a grid has exactly once.
    pub once: Vec<Letter>,
    /// What a string or a grid may begin and end with. Empty means anything.
    pub first: Vec<Letter>,
    pub last: Vec<Letter>,
    /// A length that is a range is the same in every round of the repeat.
    pub has_same_length: bool,
    /// It is a row of a grid or a matrix.
    pub is_table: bool,
    pub is_symmetric: bool,
    pub has_zero_diagonal: bool,
}

/// A limit on the total of an expression, such as `sum n <= 2e5`.
#[derive(Debug)]
pub struct Sum {
    pub term: Expression,
    /// The term is added whenever this variable, its last, gets a value.
    pub trigger: VariableId,
    pub limit: Expression,
    pub is_strict: bool,
    /// The total starts again with each round of the repeat at this depth; at 0, never.
    pub depth: usize,
    pub text: String,
    pub place: Place,
}

impl Sum {
    pub fn allows(&self, total: Number, limit: Number) -> bool {
        if self.is_strict { total < limit } else { total <= limit }
    }

    /// Whether the total starts again with each round of `repeat`.
    pub fn restarts_with(&self, repeat: &Repeat) -> bool {
        self.depth == repeat.depth && repeat.variables.contains(&self.trigger)
    }
}
