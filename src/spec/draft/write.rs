//! Writes a draft's lines and blocks, and names its variables.

use super::bounds::{self, Bound};
use super::fields::{Examples, Field, Group};
use super::items::literal;
use super::numbers::{self, SizeOf};
use super::outline::{Count, Measure, Quantity, Step, is_in_run};
use super::shape::{Extent, Kind, Shape};
use super::words::{Spelling, Word};
use super::{Purpose, tables};
use crate::spec::document::{Token, letters_of};
use std::collections::BTreeMap;

const INDENT: &str = "  ";

pub struct Writer<'a> {
    pub examples: &'a Examples<'a>,
    pub bounds: BTreeMap<Field, Bound>,
    /// The numbers that count something.
    pub counters: Vec<Quantity>,
    names: BTreeMap<Field, String>,
    /// The line that was just written mentions `i`, so its repeat must define it.
    pub uses_position: bool,
}

pub fn description(examples: &Examples) -> String {
    let steps = &examples.format.steps;
    let counters = examples.format.counters(steps.len());
    let mut writer = Writer {
        examples,
        bounds: bounds::find(examples),
        counters,
        names: BTreeMap::new(),
        uses_position: false,
    };
    writer.block(&mut 0).iter().map(|line| format!("{line}\n")).collect()
}

/// For inputs whose format is not understood.
pub fn mere_lines(inputs: &[&[u8]]) -> String {
    let purpose = Purpose::Shrinking;
    let lines_of = |input: &&[u8]| {
        let lines = input.strip_suffix(b"\n").unwrap_or(input).split(|&byte| byte == b'\n');
        lines.map(|line| letters_of(line).collect()).collect::<Vec<Word>>()
    };
    let files: Vec<Vec<Word>> = inputs.iter().map(lines_of).collect();
    let lines = files.concat();
    let most_lines = files.iter().map(Vec::len).max().unwrap_or(1);
    let lengths: Vec<i64> = lines.iter().map(|line| line.len() as i64).collect();
    let length = numbers::size_range(&lengths, SizeOf::Items, inputs.len(), purpose);
    format!(
        "repeat 0..{most_lines} {{ line: string({length}, {}) }}\n",
        Spelling::of(&lines, purpose).alphabet()
    )
}

fn braced(opening: &str, body: Vec<String>) -> Vec<String> {
    if let [line] = &body[..] {
        return vec![format!("{opening} {{ {line} }}")];
    }
    let inside = body.into_iter().map(|line| format!("{INDENT}{line}"));
    std::iter::once(format!("{opening} {{")).chain(inside).chain(["}".into()]).collect()
}

fn with_conditions(line: String, conditions: &[String]) -> String {
    if conditions.is_empty() { line } else { format!("{line} where {}", conditions.join(" and ")) }
}

impl Writer<'_> {
    /// Whether it counts something, or is the number of a graph's vertices.
    pub fn is_size(&self, field: Field) -> bool {
        let is_vertex_count = |step| {
            self.vertices_of(step).is_some_and(|bound| bound.quantities.contains(&field.value()))
        };
        let shape = self.examples.shape(field);
        let own_counts = shape.counts().flat_map(Count::quantities).collect::<Vec<_>>();
        let counters = if shape.tag.is_some() { &own_counts } else { &self.counters };
        !self.examples.is_list(field)
            && (counters.contains(&field.value())
                || (0..self.examples.format.steps.len()).any(is_vertex_count))
    }

    /// What bounds both of the first two columns of a run.
    fn vertices_of(&self, step: usize) -> Option<&Bound> {
        let [from, to] = [0, 1].map(|column| self.bounds.get(&Field { step, shape: 0, column }));
        let is_pairs = is_in_run(&self.examples.format.steps, step)
            && matches!(&self.examples.format.shapes[step][..], [shape] if shape.head >= 2);
        from.filter(|from| {
            is_pairs
                && to.is_some_and(|to| (&to.quantities, to.base) == (&from.quantities, from.base))
        })
    }

    pub fn name(&mut self, field: Field) -> String {
        if let Some(name) = self.names.get(&field) {
            return name.clone();
        }
        let examples = self.examples;
        let usual: &[&str] = match examples.shape(field).kinds[field.column] {
            _ if examples.format.test_count() == Some(field.value()) => &["t"],
            _ if self.is_size(field) => &["n", "m", "k", "q"],
            Kind::Word(_) | Kind::Keyword => &["s", "w"],
            _ if examples.is_list(field) => &["a", "b", "c", "d"],
            _ => &["x", "y", "z"],
        };
        let numbered =
            (2..).flat_map(|number| usual.iter().map(move |name| format!("{name}{number}")));
        let mut names = usual.iter().map(|name| name.to_string()).chain(numbered);
        let name =
            names.find(|name| self.names.values().all(|taken| taken != name)).unwrap_or_default();
        self.names.insert(field, name.clone());
        name
    }

    /// As the line of `user` refers to it.
    pub fn quantity(&self, quantity: Quantity, user: Field) -> String {
        let shape = if quantity.step == user.step { user.shape } else { 0 };
        let name = |column| {
            self.names
                .get(&Field { step: quantity.step, shape, column })
                .map_or("?", String::as_str)
        };
        match quantity.measure {
            Measure::Value(column) => name(column).into(),
            Measure::Length(column) => format!("len({})", name(column)),
            Measure::Width => format!("len({})", name(0)),
        }
    }

    pub fn count(&mut self, count: Count, user: Field) -> String {
        match count {
            Count::Plus(quantity, 0) => self.quantity(quantity, user),
            Count::Plus(quantity, offset @ ..0) => {
                format!("{} - {}", self.quantity(quantity, user), -offset)
            }
            Count::Plus(quantity, offset) => {
                format!("{} + {offset}", self.quantity(quantity, user))
            }
            Count::Twice(quantity) => format!("2 * {}", self.quantity(quantity, user)),
            Count::Product(rows, columns) => {
                format!("{} * {}", self.quantity(rows, user), self.quantity(columns, user))
            }
            Count::Position(_) => {
                self.uses_position = true;
                "i".into()
            }
        }
    }

    /// The steps from `step` up to the end of their block, past which it is moved.
    fn block(&mut self, step: &mut usize) -> Vec<String> {
        let examples = self.examples;
        let mut lines = Vec::new();
        while let Some(&kind) = examples.format.steps.get(*step) {
            let own = *step;
            *step += 1;
            let count = match kind {
                Step::End => break,
                Step::Line => {
                    lines.extend(self.line(own));
                    continue;
                }
                Step::Repeat(count) => self.count(count, Field { step: own, shape: 0, column: 0 }),
                Step::RepeatToEnd(_) => {
                    let rounds: Vec<i64> =
                        examples.runs(own).iter().map(|run| run.bounds.len() as i64 - 1).collect();
                    numbers::size_range(&rounds, SizeOf::Lines, examples.count, examples.purpose)
                }
            };
            if let Some(whole) = self.graph(own, &count).or_else(|| self.table(own, &count)) {
                lines.push(whole);
                *step += 2;
            } else {
                let body = self.block(step);
                let position = if std::mem::take(&mut self.uses_position) { " as i" } else { "" };
                lines.extend(braced(&format!("repeat {count}{position}"), body));
            }
            if let (Step::RepeatToEnd(spare), Some(run)) = (kind, examples.runs(own).first()) {
                // Nothing is left but the line that marks the end, if there is one.
                let marker =
                    run.bounds.last().filter(|_| spare > 0).map(|&line| run.document.line(line));
                lines.extend(
                    marker.map(|tokens| tokens.iter().map(literal).collect::<Vec<_>>().join(", ")),
                );
                break;
            }
        }
        lines
    }

    fn line(&mut self, step: usize) -> Vec<String> {
        let examples = self.examples;
        let shapes = &examples.format.shapes[step];
        let first = Field { step, shape: 0, column: 0 };
        if examples.tokens(first).any(|token| token.text().iter().any(u8::is_ascii_whitespace)) {
            // Blanks are letters here, so each line is one string, even one that holds only numbers.
            let words: Vec<Word> =
                examples.raw_lines(step).iter().map(|line| letters_of(line).collect()).collect();
            let extent = match shapes[0].kinds[..] {
                [Kind::Word(extent)] if shapes[0].list.is_none() => extent,
                _ => Extent::Free,
            };
            let mut conditions = Vec::new();
            let line = format!(
                "{}: {}",
                self.name(first),
                self.string(first, extent, &words, &mut conditions)
            );
            return vec![with_conditions(line, &conditions)];
        }
        let mut lines: Vec<String> = (0..shapes.len())
            .map(|shape| self.items(Vec::new(), Field { shape, ..first }))
            .collect();
        if shapes.len() > 1 {
            lines = braced("one of", lines);
        }
        lines
    }

    /// A line that has `items` so far, and goes on from the column of `start`.
    fn items(&mut self, mut items: Vec<String>, start: Field) -> String {
        let shape = self.examples.shape(start);
        let mut conditions = Vec::new();
        for column in start.column..shape.kinds.len() {
            items.push(self.item(Field { column, ..start }, &mut conditions));
        }
        let is_plain_number =
            |field: &Field| shape.kinds[field.column] == Kind::Number && !self.is_size(*field);
        let numbers: Vec<Field> = (start.column..shape.head)
            .map(|column| Field { column, ..start })
            .filter(is_plain_number)
            .collect();
        for (index, &left) in numbers.iter().enumerate() {
            // A chain of neighbours says most of what a reader would want to see.
            let reach = if self.examples.purpose == Purpose::Shrinking { numbers.len() } else { 1 };
            for &right in numbers[index + 1..].iter().take(reach) {
                let size_of = |field| self.bounds.get(&field).map(|bound| &bound.quantities);
                let are_indices = size_of(left).is_some()
                    && size_of(left) == size_of(right)
                    && !self.examples.is_lone(left);
                if let Some(sign) = numbers::comparison(self.examples, left, right, are_indices) {
                    conditions.push(format!("{} {sign} {}", self.name(left), self.name(right)));
                }
            }
        }
        if items.is_empty() {
            "blank".into()
        } else {
            with_conditions(items.join(", "), &conditions)
        }
    }

    /// `step` repeats `count` lines. `None` unless they are the edges of a graph.
    fn graph(&mut self, step: usize, count: &str) -> Option<String> {
        let Step::Repeat(edges) = self.examples.format.steps[step] else { return None };
        let first = Field { step: step + 1, shape: 0, column: 0 };
        let Bound { quantities, base, .. } = self.vertices_of(first.step)?.clone();
        let is_within = |column| {
            self.examples.tokens(Field { column, ..first }).all(|end| end.number() >= Some(base))
        };
        let rules = tables::graph_rules(self.examples, step, quantities[0])
            .filter(|_| is_within(0) && is_within(1))?;
        let vertices = self.quantity(quantities[0], first);
        let is_tree = rules.is_connected && edges == Count::Plus(quantities[0], -1);
        let call = if is_tree {
            format!("tree({vertices})")
        } else {
            format!("graph({vertices}, {count})")
        };
        let from = if base == 0 { " from 0" } else { "" };
        let whole = format!("{call}{}{from}", tables::graph_words(rules, is_tree));
        let line = self.items(vec![whole], Field { column: 2, ..first });
        (!std::mem::take(&mut self.uses_position)).then_some(line)
    }

    /// `step` repeats `count` lines. `None` unless they are the rows of a grid or a matrix.
    fn table(&mut self, step: usize, count: &str) -> Option<String> {
        let examples = self.examples;
        let field = Field { step: step + 1, shape: 0, column: 0 };
        if !is_in_run(&examples.format.steps, field.step) {
            return None;
        }
        let is_rectangle = |extent| matches!(extent, Extent::Counted(count) if !matches!(count, Count::Position(_)));
        let [Shape { tag: None, list, kinds, .. }] = &examples.format.shapes[field.step][..] else {
            return None;
        };
        match (*list, &kinds[..]) {
            (None, &[Kind::Word(extent)]) if is_rectangle(extent) => {
                let rows: Vec<Word> = examples.tokens(field).map(Token::letters).collect();
                let spelling = Spelling::of(&rows, examples.purpose);
                if spelling.code().is_some() {
                    return None;
                }
                let lengths: Vec<i64> = rows.iter().map(|row| row.len() as i64).collect();
                let (width, _) = self.length(field, extent, &lengths, &mut Vec::new());
                let letters =
                    |group: &Group| group.tokens.iter().flat_map(|row| row.letters()).collect();
                let grids: Vec<Word> = examples.groups(field).iter().map(letters).collect();
                let rules = spelling.rules()
                    + &spelling.landmarks(&grids)
                    + tables::square_words(examples, step, true);
                Some(format!("grid({count}, {width}, {}){rules}", spelling.alphabet()))
            }
            (Some(extent), [Kind::Number | Kind::Real]) if is_rectangle(extent) => {
                let square = tables::square_words(examples, step, false);
                let rows_are_distinct = kinds[0] == Kind::Number
                    && (numbers::arrangement(examples, field).is_distinct
                        || tables::permutation_base(examples, field).is_some());
                // Of a matrix, `distinct` would be said of all the cells together.
                if rows_are_distinct && square.is_empty() {
                    return None;
                }
                let domain = if rows_are_distinct {
                    numbers::value_range(
                        &examples.tokens(field).filter_map(Token::number).collect::<Vec<_>>(),
                        examples.purpose,
                    )
                } else {
                    self.domain(field, &mut Vec::new())
                };
                let lengths: Vec<i64> =
                    examples.groups(field).iter().map(|row| row.tokens.len() as i64).collect();
                let (width, _) = self.length(field, extent, &lengths, &mut Vec::new());
                Some(format!("{}[{count}][{width}]: {domain}{square}", self.name(field)))
            }
            _ => None,
        }
    }
}
