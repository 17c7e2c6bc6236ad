//! What is on the lines that one step reads: single values, perhaps followed by a list.

use super::outline::{Count, Measure, Quantity, Scope};
use crate::spec::document::{Document, Token};
use std::collections::HashSet;

/// A line that always has at most this many tokens is a record, not a list.
pub const WIDEST_RECORD: usize = 10;
/// Only so many leading tokens of a line are taken for counts.
const WIDEST_HEADER: usize = 6;
const MOST_KEYWORDS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extent {
    Counted(Count),
    Free,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Real,
    /// One of a few words, or a query's type. It is never edited.
    Keyword,
    Word(Extent),
}

/// The form of a step's lines, or of those that start with `tag`.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub tag: Option<Token>,
    /// The number of single values.
    pub head: usize,
    pub list: Option<Extent>,
    /// Of each single value, then of the list's items.
    pub kinds: Vec<Kind>,
}

impl Shape {
    /// What later lines may refer to, if `step` reads one line of this shape.
    pub fn quantities(&self, step: usize) -> Vec<Quantity> {
        let kinds = self.kinds[..self.head].iter().take(WIDEST_HEADER).enumerate();
        let measures = kinds.filter_map(|(column, kind)| match kind {
            Kind::Number => Some(Measure::Value(column)),
            Kind::Word(Extent::Free) => Some(Measure::Length(column)),
            _ => None,
        });
        let width = (self.list == Some(Extent::Free) && self.head == 0).then_some(Measure::Width);
        measures.chain(width).map(|measure| Quantity { step, measure }).collect()
    }

    pub fn counts(&self) -> impl Iterator<Item = Count> {
        let lengths = self.kinds.iter().filter_map(|kind| match kind {
            Kind::Word(extent) => Some(*extent),
            _ => None,
        });
        lengths.chain(self.list).filter_map(|extent| match extent {
            Extent::Counted(count) => Some(count),
            Extent::Free => None,
        })
    }
}

/// One line of one input.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub document: &'a Document,
    pub line: usize,
    pub scope: &'a Scope,
    pub position: usize,
}

impl<'a> Instance<'a> {
    fn tokens(&self) -> &'a [Token] {
        self.document.line(self.line)
    }

    /// A line of a run may announce its own list, though its scope names the run's first line.
    pub fn scope_for(&self, count: Count, step: usize) -> Scope {
        let mut scope = *self.scope;
        if let Count::Plus(quantity, _) | Count::Twice(quantity) | Count::Product(quantity, _) =
            count
            && quantity.step == step
            && matches!(quantity.measure, Measure::Value(_))
        {
            scope[step] = self.line as u32;
        }
        scope
    }

    pub fn read(&self, count: Count, step: usize) -> Option<usize> {
        count.read(self.document, &self.scope_for(count, step), self.position)
    }
}

/// Finds the shapes of one step's lines.
pub struct Fitter<'a> {
    pub step: usize,
    pub is_run: bool,
    /// What earlier lines offer, with those that count nothing yet first.
    pub known: &'a [Quantity],
    /// Whether to look into words, which the search for the steps can mostly do without.
    pub is_thorough: bool,
}

/// The counts that can be made of `quantities`, the likeliest first.
pub fn counts_from(quantities: &[Quantity]) -> Vec<Count> {
    let plus = |offset| quantities.iter().map(move |&quantity| Count::Plus(quantity, offset));
    let products = quantities.iter().flat_map(|&rows| {
        let beside = move |columns: &&Quantity| columns.step == rows.step && **columns >= rows;
        quantities.iter().filter(beside).map(move |&columns| Count::Product(rows, columns))
    });
    let doubles = quantities.iter().map(|&quantity| Count::Twice(quantity));
    plus(0).chain(plus(-1)).chain(plus(1)).chain(doubles).chain(products).collect()
}

impl Fitter<'_> {
    /// The shapes, and a penalty for what they leave unexplained.
    pub fn fit(&self, lines: &[Instance]) -> (Vec<Shape>, f64) {
        let plain = self.fit_one(lines, None);
        let is_announced_earlier = matches!(plain.0.list, Some(Extent::Counted(count))
            if count.quantities().iter().all(|quantity| quantity.step != self.step));
        let Some(tags) = self.tags(lines, &plain.0).filter(|_| !is_announced_earlier) else {
            return (vec![plain.0], plain.1);
        };
        let fit_tagged = |tag: &Token| {
            let tagged = lines.iter().filter(|line| line.tokens()[0] == *tag);
            self.fit_one(&tagged.copied().collect::<Vec<_>>(), Some(tag.clone()))
        };
        let (shapes, penalties): (Vec<Shape>, Vec<f64>) = tags.into_iter().map(fit_tagged).unzip();
        let penalty = penalties.iter().sum::<f64>() + 1.0;
        let is_regular = shapes.iter().all(|shape| shape.list != Some(Extent::Free));
        if is_regular { (shapes, penalty.min(plain.1)) } else { (vec![plain.0], plain.1) }
    }

    /// The first tokens, if they look like the types of queries.
    fn tags<'a>(&self, lines: &[Instance<'a>], plain: &Shape) -> Option<Vec<&'a Token>> {
        let mut tags: Vec<&Token> = Vec::new();
        for line in lines {
            let first = line.tokens().first()?;
            if !tags.contains(&first) {
                tags.push(first);
            }
            if tags.len() > MOST_KEYWORDS {
                return None;
            }
        }
        let has_large_operands = || {
            let operands = lines.iter().flat_map(|line| &line.tokens()[1..]);
            operands.filter_map(Token::number).any(|number| number > 2 * tags.len() as i64 + 1)
        };
        let are_small = tags.iter().all(|tag| tag.number().is_some_and(|n| (0..=6).contains(&n)));
        let are_types = match plain.list {
            _ if tags.iter().all(|tag| !tag.is_numeric()) => {
                lines.iter().any(|line| line.tokens().len() > 1)
            }
            None => are_small && tags.len() <= 4 && lines.len() >= 12 && has_large_operands(),
            // `2 5 7` may be a query or a list with its length.
            Some(Extent::Counted(_)) => are_small && tags.len() <= 2,
            Some(Extent::Free) => are_small,
        };
        let is_repeated = self.is_run && tags.len() > 1 && lines.len() > tags.len();
        (is_repeated && are_types).then_some(tags)
    }

    fn fit_one(&self, lines: &[Instance], tag: Option<Token>) -> (Shape, f64) {
        let (head, list) = self.split(lines, tag.is_some());
        let is_ragged = list == Some(Extent::Free)
            && lines.iter().any(|line| line.tokens().len() != lines[0].tokens().len());
        let mut penalty = match (is_ragged, list) {
            (true, _) => 2.0 + (lines.len() as f64).log2() / 2.0,
            (false, Some(Extent::Free)) => 1.0,
            _ => 0.0,
        };
        let mut kinds = Vec::new();
        for column in 0..head + usize::from(list.is_some()) {
            let most = match (column < head, self.is_thorough) {
                (true, _) => 1,
                (false, false) => 4,
                (false, true) => usize::MAX,
            };
            let cells: Vec<(&Instance, &Token)> = lines
                .iter()
                .flat_map(|line| line.tokens()[column..].iter().take(most).map(move |t| (line, t)))
                .collect();
            let numeric = cells.iter().filter(|(_, token)| token.is_numeric()).count();
            if numeric > 0 && numeric < cells.len() {
                penalty +=
                    1.0 + 4.0 * numeric.min(cells.len() - numeric) as f64 / cells.len() as f64;
            }
            kinds.push(match column == 0 && tag.is_some() {
                true => Kind::Keyword,
                false => self.kind(&cells, column, column < head, &kinds),
            });
        }
        (Shape { tag, head, list, kinds }, penalty)
    }

    /// The number of single values, and the list after them.
    fn split(&self, lines: &[Instance], is_tagged: bool) -> (usize, Option<Extent>) {
        let widths = || lines.iter().map(|line| line.tokens().len());
        let (narrowest, widest) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
        let varies = narrowest < widest;
        for head in usize::from(is_tagged)..=narrowest.min(3) {
            let own = (usize::from(is_tagged)..head)
                .map(|column| Quantity { step: self.step, measure: Measure::Value(column) });
            let mut counts = counts_from(&own.collect::<Vec<_>>());
            let own_counts = counts.len();
            counts.extend(counts_from(self.known));
            counts.extend((self.is_run && head == 0).then_some(Count::Position(1)));
            for (index, count) in counts.into_iter().enumerate() {
                // A width that never changes may match by chance, and the narrower the likelier.
                let least = match (count.is_plain(), head, index < own_counts) {
                    (true, 0, _) => 2 + usize::from(self.is_run),
                    (true, _, true) => (head + 2).max(4),
                    (false, 0, _) => 4,
                    _ => WIDEST_RECORD,
                };
                // `n - 1` after one value is just `n`.
                let is_contrived = head > 0 && index >= own_counts && !count.is_plain();
                let fits = |line: &Instance| {
                    line.read(count, self.step) == Some(line.tokens().len() - head)
                };
                if !is_contrived && (varies || widest >= least) && lines.iter().all(fits) {
                    return (head, Some(Extent::Counted(count)));
                }
            }
        }
        if !varies && widest <= WIDEST_RECORD {
            return (widest, None);
        }
        let list = self.alike_in_run(lines.iter(), Measure::Width).filter(|_| !is_tagged);
        (usize::from(is_tagged), Some(list.map_or(Extent::Free, Extent::Counted)))
    }

    /// The count that says so, if each run is a rectangle.
    fn alike_in_run<'a>(
        &self,
        mut lines: impl Iterator<Item = &'a Instance<'a>> + Clone,
        measure: Measure,
    ) -> Option<Count> {
        let first = Quantity { step: self.step, measure };
        let is_alike = |line: &Instance| {
            measure.read(line.document, line.line) == first.read(line.document, line.scope)
        };
        (lines.clone().any(|line| line.position > 0) && lines.all(is_alike))
            .then_some(Count::Plus(first, 0))
    }

    fn kind(
        &self,
        cells: &[(&Instance, &Token)],
        column: usize,
        is_single: bool,
        before: &[Kind],
    ) -> Kind {
        let tokens = || cells.iter().map(|(_, token)| *token);
        let are_numbers = tokens().all(|token| token.number().is_some());
        if !are_numbers && tokens().all(|token| token.real().is_some()) {
            return Kind::Real;
        }
        if !self.is_thorough {
            return if are_numbers { Kind::Number } else { Kind::Keyword };
        }
        let lengths: Vec<usize> = tokens().map(Token::length).collect();
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let varies = lengths.iter().any(|&length| length != longest);
        let own = before.iter().enumerate().filter_map(|(column, kind)| match kind {
            Kind::Number => Some(Measure::Value(column)),
            Kind::Word(Extent::Free) if !self.is_run => Some(Measure::Length(column)),
            _ => None,
        });
        let own = own.map(|measure| Quantity { step: self.step, measure });
        let quantities: Vec<Quantity> = own.chain(self.known.iter().copied()).collect();
        let count = counts_from(&quantities).into_iter().find(|count| {
            let is_telling = match (are_numbers, count.is_plain()) {
                // Digits are a string only if a count plainly says how many there are.
                (true, true) => longest >= 4 || (varies && cells.len() >= 8),
                (true, false) => false,
                (false, true) => longest >= 2,
                (false, false) => longest >= 4,
            };
            let fits = |((line, _), length): (&(&Instance, _), &usize)| {
                line.read(*count, self.step) == Some(*length)
            };
            is_telling && cells.iter().zip(&lengths).all(fits)
        });
        if let Some(count) = count {
            return Kind::Word(Extent::Counted(count));
        }
        if are_numbers {
            return Kind::Number;
        }
        let vocabulary: HashSet<&Token> = tokens().collect();
        if longest > 1 && vocabulary.len() <= MOST_KEYWORDS && cells.len() >= 4 * vocabulary.len() {
            let is_name = |token: &&Token| token.length() <= 12;
            if vocabulary.iter().all(is_name) {
                return Kind::Keyword;
            }
        }
        let lines = cells.iter().map(|(line, _)| *line);
        let count = self.alike_in_run(lines, Measure::Length(column)).filter(|_| is_single);
        Kind::Word(count.map_or(Extent::Free, Extent::Counted))
    }
}
