//! One input, read by its format: which tokens belong together, and what each count counts.

use super::document::{Cell, Document};
use super::format::Format;
use super::outline::{Count, Measure, Outline, Place, Quantity, Scope, Step};
use super::shape::{Extent, Instance, Kind, Shape};
use std::collections::{BTreeMap, HashMap};

/// A column of one shape, or its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field {
    pub step: usize,
    pub shape: usize,
    pub column: usize,
}

/// The tokens of a field in one list or one run.
pub struct Group {
    pub field: Field,
    pub kind: Kind,
    pub is_list: bool,
    /// An index into the outline's scopes.
    pub scope: usize,
    pub cells: Vec<Cell>,
}

impl Group {
    pub fn numbers(&self, document: &Document) -> Vec<i64> {
        self.cells.iter().filter_map(|&cell| document[cell].number()).collect()
    }
}

/// What a dimension's length is read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// The rounds of a repetition that nothing announces.
    Rounds,
    Measured(Measure),
}

/// The same dimension in any input of the format.
pub type Class = (usize, Source);

/// The things that a dimension counts in one place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Items {
    /// Of the outline's repetition with this index.
    Rounds(usize),
    /// From this one to the end of the line.
    Tokens(Cell),
    Letters(Cell),
}

/// Which of a dimension's elements an item goes with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pairing {
    /// There are this many more items than elements.
    Extra(i64),
    /// This many items in a row to each element.
    Blocks(usize),
    /// The items go round the elements again and again.
    Cyclic,
}

/// A size that can be reduced, such as `n`, with all that must shrink when it does.
#[derive(Debug, Clone)]
pub struct Dimension {
    pub class: Class,
    /// The line that it is read from.
    pub line: usize,
    pub length: usize,
    pub uses: Vec<(Items, Pairing)>,
    /// The groups whose numbers it bounds, such as the ends of edges.
    pub indices: Vec<usize>,
}

impl Dimension {
    /// The token that announces it.
    pub fn cell(&self) -> Option<Cell> {
        match self.class.1 {
            Source::Measured(Measure::Value(column)) => Some(Cell { line: self.line, column }),
            _ => None,
        }
    }
}

pub struct Layout {
    pub outline: Outline,
    pub groups: Vec<Group>,
    /// By line and source, so a dimension comes before those inside its items.
    pub dimensions: BTreeMap<(usize, Source), Dimension>,
}

impl Layout {
    /// `None` unless `document` has this format, with every count right.
    pub fn of(format: &Format, document: &Document) -> Option<Self> {
        let outline = Outline::of(&format.steps, document, false, &mut 0)?;
        if outline.end < document.filled_lines() {
            return None;
        }
        let mut layout =
            Self { outline: Outline::default(), groups: Vec::new(), dimensions: BTreeMap::new() };
        for (index, repetition) in outline.repetitions.iter().enumerate() {
            let (items, rounds) = (Items::Rounds(index), repetition.bounds.len() - 1);
            match format.steps[repetition.step] {
                Step::Repeat(count) => layout.tie(document, count, &repetition.scope, items)?,
                _ => layout
                    .dimension((repetition.step, Source::Rounds), repetition.bounds[0], rounds)
                    .uses
                    .push((items, Pairing::Extra(0))),
            }
        }
        let mut columns = HashMap::new();
        for place in &outline.places {
            let tokens = document.line(place.line);
            let shapes = format.shapes[place.step].iter().enumerate();
            let (shape_index, shape) = shapes
                .into_iter()
                .find(|(_, shape)| shape.tag.is_none() || shape.tag.as_ref() == tokens.first())?;
            let scope = &outline.scopes[place.scope];
            let line = Instance { document, line: place.line, scope, position: place.position };
            layout.read_line(&line, place, shape)?;
            for (column, &kind) in shape.kinds.iter().enumerate() {
                let field = Field { step: place.step, shape: shape_index, column };
                let is_list = column == shape.head;
                let mut start = || {
                    let (scope, cells) = (place.scope, Vec::new());
                    layout.groups.push(Group { field, kind, is_list, scope, cells });
                    layout.groups.len() - 1
                };
                let (group, end) = match is_list {
                    true => (start(), tokens.len()),
                    false => {
                        (*columns.entry((field, place.scope)).or_insert_with(start), column + 1)
                    }
                };
                let cells = (column..end).map(|column| Cell { line: place.line, column });
                layout.groups[group].cells.extend(cells);
            }
        }
        Some(Self { outline, ..layout })
    }

    fn read_line(&mut self, line: &Instance, place: &Place, shape: &Shape) -> Option<()> {
        let tokens = line.document.line(line.line);
        let listed = tokens.len().checked_sub(shape.head)?;
        let cell = |column| Cell { line: line.line, column };
        match shape.list {
            Some(extent) => {
                let items = Items::Tokens(cell(shape.head));
                self.measure(
                    line,
                    place.step,
                    extent,
                    (Measure::Width, Measure::Width),
                    items,
                    listed,
                )?
            }
            None => (listed == 0).then_some(())?,
        }
        for (column, token) in tokens.iter().enumerate() {
            let field = column.min(shape.head);
            match shape.kinds[field] {
                Kind::Number => token.number().map(drop)?,
                Kind::Real => token.real().map(drop)?,
                Kind::Keyword => {}
                Kind::Word(extent) => {
                    let measures = (Measure::Length(field), Measure::Length(column));
                    let items = Items::Letters(cell(column));
                    self.measure(line, place.step, extent, measures, items, token.length())?
                }
            }
        }
        Some(())
    }

    /// Checks that there should be `length` of `items`, and gives them to their dimension.
    /// `measures` name a free one's class and its own place.
    fn measure(
        &mut self,
        line: &Instance,
        step: usize,
        extent: Extent,
        measures: (Measure, Measure),
        items: Items,
        length: usize,
    ) -> Option<()> {
        match extent {
            Extent::Counted(count) => {
                (line.read(count, step) == Some(length)).then_some(())?;
                self.tie(line.document, count, &line.scope_for(count, step), items)
            }
            Extent::Free => {
                let dimension =
                    self.dimension((step, Source::Measured(measures.1)), line.line, length);
                dimension.class = (step, Source::Measured(measures.0));
                dimension.uses.push((items, Pairing::Extra(0)));
                Some(())
            }
        }
    }

    fn tie(
        &mut self,
        document: &Document,
        count: Count,
        scope: &Scope,
        items: Items,
    ) -> Option<()> {
        let pairings = match count {
            Count::Plus(quantity, offset) => vec![(quantity, Pairing::Extra(offset))],
            Count::Twice(quantity) => vec![(quantity, Pairing::Blocks(2))],
            Count::Product(rows, columns) => {
                let width = columns.read(document, scope)?.try_into().ok()?;
                vec![(rows, Pairing::Blocks(width)), (columns, Pairing::Cyclic)]
            }
            Count::Position(_) => Vec::new(),
        };
        for (quantity, pairing) in pairings {
            self.dimension_of(document, quantity, scope)?.uses.push((items, pairing));
        }
        Some(())
    }

    pub fn dimension_of(
        &mut self,
        document: &Document,
        quantity: Quantity,
        scope: &Scope,
    ) -> Option<&mut Dimension> {
        let (class, line) =
            ((quantity.step, Source::Measured(quantity.measure)), quantity.line(scope));
        let length = match self.dimensions.get(&(line, class.1)) {
            Some(known) => known.length,
            None => quantity.read(document, scope)?.try_into().ok()?,
        };
        Some(self.dimension(class, line, length))
    }

    fn dimension(&mut self, class: Class, line: usize, length: usize) -> &mut Dimension {
        let new = || Dimension { class, line, length, uses: Vec::new(), indices: Vec::new() };
        self.dimensions.entry((line, class.1)).or_insert_with(new)
    }

    /// The ends of the edges, or ranges, among `indices`: the first two columns that share a run.
    pub fn edges(&self, indices: &[usize]) -> Vec<[&Group; 2]> {
        let mut columns: Vec<&Group> = indices
            .iter()
            .map(|&index| &self.groups[index])
            .filter(|group| !group.is_list)
            .collect();
        columns.sort_by_key(|group| (group.scope, group.field));
        let runs = columns.chunk_by(|a, b| (a.scope, a.field.shape) == (b.scope, b.field.shape));
        runs.filter_map(|run| Some([run[0], *run.get(1)?])).collect()
    }
}
