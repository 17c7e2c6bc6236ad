//! One input, read by its description: which tokens belong together, and what each count counts.
//!
//! This is all that the shrinker knows of a format.

use super::document::{Cell, Document};
use super::expression::{Expression, VariableId};
use super::number::Number;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    /// Also an integer beyond 64 bits.
    Real,
    /// One of a few words.
    Choice,
    Text,
}

/// The tokens of one variable in one array, or in one run of lines.
#[derive(Debug)]
pub struct Group {
    pub variable: VariableId,
    pub kind: Kind,
    pub is_array: bool,
    /// Groups that come from the same lines have the same.
    pub run: (usize, VariableId),
    pub cells: Vec<Cell>,
    /// The number nearest to zero that its range allows.
    pub plainest: Number,
    /// If it holds indices: the number of the first element.
    pub base: i64,
    /// For an edge's first end, this says that no edge repeats.
    pub is_distinct: bool,
    /// Nothing else is on its lines.
    pub is_alone: bool,
}

impl Group {
    pub fn numbers(&self, document: &Document) -> Vec<i64> {
        self.cells.iter().filter_map(|&cell| document[cell].number()).collect()
    }
}

/// What a dimension's length is read from, with the column in which that begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The rounds of a repeat that nothing announces.
    Rounds,
    /// A number, such as `n`.
    Value(usize),
    /// A string that nothing announces.
    Letters(usize),
    /// An array that nothing announces.
    Tokens(usize),
}

/// A line, and what on it gives a dimension's length.
pub type DimensionKey = (usize, Source);

/// The things that a dimension counts in one place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Items {
    /// Of the layout's repetition with this index.
    Rounds(usize),
    /// This many, from this one on.
    Tokens(Cell, usize),
    Letters(Cell),
}

/// Which of a dimension's elements an item goes with.
#[derive(Debug, Clone)]
pub enum Pairing {
    /// This many items come before that of the first element. With -1, the first has none.
    Extra(i64),
    /// This many items in a row to each element.
    Blocks(usize),
    /// The items go round the elements again and again.
    Cyclic,
    /// None does: their number is this function of the length, as in `2^n`.
    Formula(Expression),
}

/// A size that can be reduced, such as `n`, with all that must shrink when it does.
#[derive(Debug, Clone)]
pub struct Dimension {
    pub key: DimensionKey,
    pub length: usize,
    /// The least that its range allows.
    pub least: usize,
    pub uses: Vec<(Items, Pairing)>,
    /// The groups whose numbers it bounds, such as the ends of edges.
    pub indices: Vec<usize>,
}

impl Dimension {
    /// The token that announces it.
    pub fn cell(&self) -> Option<Cell> {
        match self.key {
            (line, Source::Value(column)) => Some(Cell { line, column }),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Layout {
    /// For each time that a repeat was read: the first line of each round, then the line after the last.
    pub repetitions: Vec<Vec<usize>>,
    pub groups: Vec<Group>,
    /// In this order, a dimension comes before those inside its items.
    pub dimensions: BTreeMap<DimensionKey, Dimension>,
}

impl Layout {
    /// The ends of the first edges, or ranges, among `indices`: two columns that share their lines.
    pub fn edges(&self, indices: &[usize]) -> Option<[&Group; 2]> {
        let columns = indices.iter().map(|&index| &self.groups[index]);
        let columns: Vec<&Group> = columns.filter(|group| !group.is_array).collect();
        columns.windows(2).find(|pair| pair[0].run == pair[1].run).map(|pair| [pair[0], pair[1]])
    }
}
