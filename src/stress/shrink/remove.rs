//! Takes elements out of a dimension, and keeps counts and indices right.

use crate::spec::{Cell, Dimension, Document, Group, Items, Layout, Number, Pairing, Token};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ops::Range;

/// Some of a dimension's elements, as ascending ranges.
#[derive(Debug, Clone)]
pub struct Selection(pub Vec<Range<usize>>);

impl Selection {
    pub fn of(range: Range<usize>) -> Self {
        Self(std::iter::once(range).collect())
    }

    fn contains(&self, element: usize) -> bool {
        self.0.iter().any(|range| range.contains(&element))
    }

    fn count_before(&self, element: usize) -> usize {
        self.0.iter().map(|range| range.end.min(element).saturating_sub(range.start)).sum()
    }
}

/// What becomes of the numbers that refer to a dimension's elements.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Repair {
    /// They stay as they are, as far as they still fit.
    Keep,
    /// They follow their elements; one whose element has gone takes the next.
    Shift,
    /// They follow their elements, and go with them, as edges do with a vertex.
    Drop,
    /// An element that goes is merged with one that it is linked to.
    Merge,
    /// As `Keep`, but all uses after the first lose this element: a square's row and another column.
    Crosswise(usize),
}

/// A document, with marks on what is to go.
struct Cutter<'a> {
    original: &'a Document,
    layout: &'a Layout,
    document: Document,
    lines: Vec<bool>,
    tokens: HashMap<usize, Vec<bool>>,
    letters: HashMap<Cell, Vec<bool>>,
}

/// `original` without the selected elements of each dimension.
pub fn remove(
    original: &Document,
    layout: &Layout,
    cuts: &[(&Dimension, Selection)],
    repair: Repair,
) -> Option<Document> {
    let mut cutter = Cutter {
        original,
        layout,
        document: original.clone(),
        lines: vec![false; original.rows.len()],
        tokens: HashMap::new(),
        letters: HashMap::new(),
    };
    for (dimension, selection) in cuts {
        cutter.cut(dimension, selection, repair)?;
    }
    Some(cutter.finish())
}

impl Cutter<'_> {
    fn cut(&mut self, dimension: &Dimension, selection: &Selection, repair: Repair) -> Option<()> {
        let removed = selection.count_before(dimension.length);
        let left = dimension.length - removed;
        let groups: Vec<&Group> =
            dimension.indices.iter().map(|&index| &self.layout.groups[index]).collect();
        let doomed = match repair {
            Repair::Keep | Repair::Crosswise(_) => Vec::new(),
            _ => self.renumber(dimension, &groups, selection, repair)?,
        };
        let mut by_content = Vec::new();
        for (owner, items, elements) in self.owners(&doomed) {
            if std::ptr::eq(owner, dimension) {
                // A tree loses the edges that were touched, not those in the same positions.
                self.mark(items, |item| elements.contains(&item));
                by_content.push(items);
            } else if owner
                .uses
                .iter()
                .any(|(used, pairing)| *used == items && !matches!(pairing, Pairing::Extra(0)))
            {
                // Its items are not one to an element, so some cannot go by themselves.
                return None;
            } else {
                self.shorten(owner, elements.len(), &|element| elements.contains(&element), &[]);
            }
        }
        if let (Repair::Crosswise(other), Some(((rows, pairing), columns))) =
            (repair, dimension.uses.split_first())
        {
            let part = |uses| Dimension { uses, ..dimension.clone() };
            self.shorten(
                &part(vec![(*rows, pairing.clone())]),
                removed,
                &|element| selection.contains(element),
                &[],
            );
            self.shorten(&part(columns.to_vec()), removed, &|element| element == other, &[]);
            return Some(());
        }
        self.shorten(dimension, removed, &|element| selection.contains(element), &by_content);
        groups.iter().for_each(|group| self.fit(group, dimension.length, left));
        Some(())
    }

    fn shorten(
        &mut self,
        dimension: &Dimension,
        removed: usize,
        goes: &dyn Fn(usize) -> bool,
        except: &[Items],
    ) {
        let left = dimension.length.saturating_sub(removed);
        if let Some(cell) = dimension.cell() {
            self.document[cell] = Token::Number(left as i64);
        }
        for (items, pairing) in dimension.uses.iter().filter(|(items, _)| !except.contains(items)) {
            let items = *items;
            match *pairing {
                Pairing::Extra(-1) => {
                    // The first element that stays is the one without an item.
                    let first = (0..dimension.length).find(|&element| !goes(element));
                    self.mark(items, |item| goes(item + 1) || first == Some(item + 1))
                }
                Pairing::Extra(extra) => {
                    self.mark(items, |item| item.checked_sub(extra as usize).is_some_and(goes))
                }
                Pairing::Blocks(size) => self.mark(items, |item| goes(item / size.max(1))),
                Pairing::Cyclic => self.mark(items, |item| goes(item % dimension.length)),
                Pairing::Formula(ref count) => {
                    let kept = count.at(Number::of_count(left)).to_count();
                    self.mark(items, |item| item >= kept)
                }
            }
        }
    }

    fn mark(&mut self, items: Items, goes: impl Fn(usize) -> bool) {
        let marks = match items {
            Items::Rounds(index) => {
                let rounds = self.layout.repetitions[index].windows(2).enumerate();
                for (_, lines) in rounds.filter(|(round, _)| goes(*round)) {
                    self.lines[lines[0]..lines[1]].fill(true);
                }
                return;
            }
            Items::Tokens(first, count) => {
                let unmarked = || vec![false; self.original.line(first.line).len()];
                &mut self.tokens.entry(first.line).or_insert_with(unmarked)[first.column..][..count]
            }
            Items::Letters(cell) => self
                .letters
                .entry(cell)
                .or_insert_with(|| vec![false; self.original[cell].length()]),
        };
        marks.iter_mut().enumerate().for_each(|(item, mark)| *mark |= goes(item));
    }

    fn is_gone(&self, cell: Cell) -> bool {
        self.lines[cell.line] || self.tokens.get(&cell.line).is_some_and(|marks| marks[cell.column])
    }

    /// Renumbers the indices, and returns those whose line or list item should go.
    fn renumber(
        &mut self,
        dimension: &Dimension,
        groups: &[&Group],
        selection: &Selection,
        repair: Repair,
    ) -> Option<Vec<Cell>> {
        let heirs = match repair {
            Repair::Merge => self.heirs(dimension, groups, selection)?,
            _ => HashMap::new(),
        };
        let mut doomed = Vec::new();
        for group in groups {
            let base = group.base;
            for &cell in &group.cells {
                let element = self.original[cell].number()?.checked_sub(base)?;
                let Ok(element) = usize::try_from(element) else { continue };
                let element = heirs.get(&element).copied().unwrap_or(element);
                doomed.extend(
                    (repair == Repair::Drop && selection.contains(element)).then_some(cell),
                );
                let shifted = element - selection.count_before(element);
                self.document[cell] = Token::Number(shifted as i64 + base);
            }
        }
        // Only the first pairs are edges: later ones may be queries, which can name a vertex twice.
        if let (Repair::Merge, Some([from, to])) = (repair, self.layout.edges(&dimension.indices)) {
            let is_simple = from.is_distinct;
            let mut present = HashSet::new();
            for (&from, &to) in from.cells.iter().zip(&to.cells) {
                let (a, b) = (self.document[from].number()?, self.document[to].number()?);
                let became_loop = a == b && self.original[from] != self.original[to];
                let is_repeated = is_simple && !present.insert((a.min(b), a.max(b)));
                doomed.extend((became_loop || is_repeated).then_some(from));
            }
        }
        Some(doomed)
    }

    /// For each element that goes, the nearest by links that stays. `None` if there are no links.
    fn heirs(
        &self,
        dimension: &Dimension,
        groups: &[&Group],
        selection: &Selection,
    ) -> Option<HashMap<usize, usize>> {
        let mut followers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut link = |from: i64, to: i64| {
            if let (Ok(from), Ok(to)) = (usize::try_from(from), usize::try_from(to)) {
                followers.entry(to).or_default().push(from);
            }
        };
        if let Some([from, to]) = self.layout.edges(&dimension.indices) {
            let base = from.base;
            for (a, b) in from.numbers(self.original).into_iter().zip(to.numbers(self.original)) {
                link(a.saturating_sub(base), b.saturating_sub(base));
                link(b.saturating_sub(base), a.saturating_sub(base));
            }
        } else {
            let targets = groups.iter().find_map(|group| self.pointers(group, dimension))?;
            let first = (dimension.length - targets.len()) as i64;
            (first..).zip(targets).for_each(|(from, to)| link(from, to));
        }
        let staying = followers.keys().filter(|&&element| !selection.contains(element));
        let mut pending: VecDeque<(usize, usize)> =
            staying.map(|&element| (element, element)).collect();
        let mut heirs = HashMap::new();
        while let Some((element, heir)) = pending.pop_front() {
            for &follower in followers.get(&element).into_iter().flatten() {
                if selection.contains(follower) && !heirs.contains_key(&follower) {
                    heirs.insert(follower, heir);
                    pending.push_back((follower, heir));
                }
            }
        }
        Some(heirs)
    }

    /// A list that names an element for each element, or for all but the first; numbered from 0.
    fn pointers(&self, group: &Group, dimension: &Dimension) -> Option<Vec<i64>> {
        let fits = matches!(dimension.length.checked_sub(group.cells.len()), Some(0 | 1));
        let numbers = group.numbers(self.original).into_iter();
        (group.is_alone && fits)
            .then(|| numbers.map(|number| number.saturating_sub(group.base)).collect())
    }

    /// Brings what is left of `group` within a dimension that has gone from `old_length` to `length`.
    fn fit(&mut self, group: &Group, old_length: usize, length: usize) {
        let base = group.base;
        let last = length as i64 - 1 + base;
        let cells: Vec<Cell> =
            group.cells.iter().copied().filter(|&cell| !self.is_gone(cell)).collect();
        let numbers: Vec<i64> =
            cells.iter().filter_map(|&cell| self.document[cell].number()).collect();
        let mut ranked = numbers.clone();
        ranked.sort_unstable();
        ranked.dedup();
        let is_permutation = group.is_distinct
            && group.is_alone
            && old_length > 1
            && group.cells.len() == old_length;
        let overflows = group.is_alone
            && group.cells.len() > 1
            && ranked.last().is_some_and(|&most| most > last);
        for (cell, number) in cells.into_iter().zip(numbers) {
            let rank = || ranked.partition_point(|&other| other < number) as i64 + base;
            let fitted = if is_permutation || overflows { rank() } else { number };
            self.document[cell] = Token::Number(fitted.min(last));
        }
    }

    fn finish(mut self) -> Document {
        fn sweep<T>(items: &mut Vec<T>, marks: &[bool]) {
            let mut marks = marks.iter();
            items.retain(|_| marks.next() != Some(&true));
        }
        for (cell, marks) in &self.letters {
            let mut letters = self.document[*cell].letters();
            sweep(&mut letters, marks);
            if letters.is_empty() {
                let width = self.original.line(cell.line).len();
                self.tokens.entry(cell.line).or_insert_with(|| vec![false; width])[cell.column] =
                    true;
            }
            self.document[*cell] = Token::spelled(letters);
        }
        for (line, marks) in &self.tokens {
            sweep(&mut self.document.rows[*line].tokens, marks);
        }
        sweep(&mut self.document.rows, &self.lines);
        self.document
    }
}

impl<'a> Cutter<'a> {
    /// The innermost lists and runs that hold `cells`: each with its dimension and the items' positions.
    fn owners(&self, cells: &[Cell]) -> Vec<(&'a Dimension, Items, BTreeSet<usize>)> {
        let mut pending: BTreeSet<Cell> = cells.iter().copied().collect();
        let mut owners = Vec::new();
        let dimensions = self.layout.dimensions.values().take_while(|_| !cells.is_empty());
        let mut uses: Vec<(&Dimension, Items)> = dimensions
            .flat_map(|dimension| dimension.uses.iter().map(move |(items, _)| (dimension, *items)))
            .collect();
        uses.sort_by_key(|(_, items)| !matches!(items, Items::Tokens(..)));
        for (dimension, items) in uses {
            let (first, end) = match items {
                Items::Tokens(first, count) => {
                    (first, Cell { column: first.column + count, ..first })
                }
                Items::Rounds(index) => {
                    let bounds = &self.layout.repetitions[index];
                    let (line, end) = (bounds[0], bounds[bounds.len() - 1]);
                    if end - line + 1 != bounds.len() {
                        continue;
                    }
                    (Cell { line, column: 0 }, Cell { line: end, column: 0 })
                }
                Items::Letters(_) => continue,
            };
            let held: Vec<Cell> = pending.range(first..end).copied().collect();
            let positions: BTreeSet<usize> = held
                .iter()
                .map(|cell| match items {
                    Items::Tokens(..) => cell.column - first.column,
                    _ => cell.line - first.line,
                })
                .collect();
            held.iter().for_each(|cell| _ = pending.remove(cell));
            owners.extend((!held.is_empty()).then_some((dimension, items, positions)));
        }
        owners
    }
}
