//! Works out an input format from examples.
//!
//! It is a best-first search for the cheapest steps that read every example to its end. Each step has
//! a price, and so has each irregularity among the lines that one step reads.

use super::outline::{
    Count, MOST_STEPS, Measure, Outline, Quantity, Step, is_in_run, lines_and_open_repeats,
};
use super::shape::{Fitter, Instance, Shape, counts_from};
use crate::spec::document::{Document, Token};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The lines that the search may visit. It is not a time, so that the result can be repeated.
const WORK: usize = 1_500_000;
const EXAMPLES_SEARCHED: usize = 16;
const DEEPEST: usize = 2;
/// What any input matches.
const ANY_LINES: [Step; 3] = [Step::RepeatToEnd(0), Step::Line, Step::End];

#[derive(Debug)]
pub struct Format {
    pub steps: Vec<Step>,
    /// For each step; empty unless it is a line.
    pub shapes: Vec<Vec<Shape>>,
    /// For each of the examples that have this format, which are the first one or all.
    pub outlines: Vec<Outline>,
    cost: f64,
}

impl Format {
    /// The format of the first of `examples`, and of the others unless they are laid out differently.
    pub fn infer(examples: &[&Document]) -> Self {
        let shared = Self::common_to(examples);
        if shared.steps != ANY_LINES || examples.len() == 1 {
            return shared;
        }
        let own = Self::common_to(&examples[..1]);
        let is_convincing =
            own.shapes.iter().flatten().any(|shape| shape.counts().next().is_some())
                || own.steps.iter().any(|step| matches!(step, Step::Repeat(_)));
        let is_large = examples[0].rows.iter().map(|row| row.tokens.len()).sum::<usize>() > 30;
        if is_convincing && is_large && own.cost + 3.0 < shared.cost { own } else { shared }
    }

    fn common_to(examples: &[&Document]) -> Self {
        let stride = examples.len().div_ceil(EXAMPLES_SEARCHED);
        let searched: Vec<&Document> = examples.iter().copied().step_by(stride).collect();
        let steps = search(&searched, examples);
        let outlines = outlines(&steps, examples, false, &mut 0).unwrap_or_default();
        let mut format = Self::fit(steps, examples, &outlines, true);
        format.settle_counts(examples, &outlines);
        Self { outlines, ..format }
    }

    fn fit(
        steps: Vec<Step>,
        examples: &[&Document],
        outlines: &[Outline],
        is_thorough: bool,
    ) -> Self {
        let mut instances = vec![Vec::new(); steps.len()];
        for (&document, outline) in examples.iter().zip(outlines) {
            for place in &outline.places {
                let (line, position) = (place.line, place.position);
                let scope = &outline.scopes[place.scope];
                instances[place.step].push(Instance { document, line, scope, position });
            }
        }
        let mut format = Self { steps, shapes: Vec::new(), outlines: Vec::new(), cost: 0.0 };
        for (step, lines) in instances.iter().enumerate() {
            let known = format.known_at(step);
            let (shapes, cost) = match format.steps[step] {
                Step::Line => {
                    let is_run = is_in_run(&format.steps, step);
                    let fitter = Fitter { step, is_run, known: &known, is_thorough };
                    let (shapes, penalty) = fitter.fit(lines);
                    let cost = 1.0 + penalty + format.oddity(step, &shapes, lines);
                    (shapes, cost)
                }
                Step::Repeat(count) => {
                    if is_thorough {
                        // The search cannot tell apart counts that are always equal.
                        let equal = equal_counts(count, step, &known, examples, outlines);
                        format.steps[step] = Step::Repeat(equal.first().copied().unwrap_or(count));
                    }
                    (Vec::new(), format.price(count, step))
                }
                Step::RepeatToEnd(spare) => (Vec::new(), if spare == 0 { 4.0 } else { 2.0 }),
                Step::End => (Vec::new(), 0.0),
            };
            format.shapes.push(shapes);
            format.cost += cost;
        }
        format
    }

    fn price(&self, count: Count, step: usize) -> f64 {
        let counts_lines_already = self.steps[..step].contains(&Step::Repeat(count));
        let price = match count {
            Count::Plus(Quantity { measure: Measure::Value(_), .. }, 0) => 0.3,
            // In `n q`, it is `n` that has one line fewer, as a tree does.
            Count::Plus(Quantity { measure: Measure::Value(1..), .. }, -1) => 0.65,
            Count::Plus(_, -1) => 0.6,
            Count::Plus(_, 1) => 1.5,
            _ => 1.2,
        };
        // Things mostly come in the order in which they are announced.
        let is_out_of_order = self.steps[..step].iter().any(|earlier| {
            matches!(earlier, Step::Repeat(other) if other.quantities() > count.quantities())
        });
        price + 0.2 * f64::from(counts_lines_already) + 0.1 * f64::from(is_out_of_order)
    }

    /// A penalty for what is regular, but seldom meant.
    fn oddity(&self, step: usize, shapes: &[Shape], lines: &[Instance]) -> f64 {
        // Two lines for each of `n`, each `n` wide, are more likely two squares.
        let is_interleaved = !is_in_run(&self.steps, step)
            && lines_and_open_repeats(&self.steps, step).1.last().is_some_and(|&open| {
                let Step::Repeat(count) = self.steps[open] else { return false };
                let is_square = |line: &Instance| {
                    let (tokens, side) = (line.document.line(line.line), line.read(count, step));
                    side == Some(tokens.len()) || side == tokens.first().map(Token::length)
                };
                !shapes.is_empty() && lines.iter().all(is_square)
            });
        if lines.is_empty() || is_interleaved { 0.5 } else { 0.0 }
    }

    /// What a count at `step` may refer to, with the quantities that count nothing yet first.
    pub fn known_at(&self, step: usize) -> Vec<Quantity> {
        let offered = |line: usize| match &self.shapes[line][..] {
            [shape] => shape.quantities(line),
            _ => Vec::new(),
        };
        let mut known: Vec<Quantity> =
            lines_and_open_repeats(&self.steps, step).0.into_iter().flat_map(offered).collect();
        let used = self.counters(step);
        known.sort_by_key(|quantity| {
            let is_value = matches!(quantity.measure, Measure::Value(_));
            (!is_value, used.contains(quantity), Reverse(quantity.step))
        });
        known
    }

    /// The number of tests, if all but the first line is a repetition of several lines.
    pub fn test_count(&self) -> Option<Quantity> {
        let [Step::Line, Step::Repeat(Count::Plus(count, 0)), _, _, _, ..] = self.steps[..] else {
            return None;
        };
        let is_alone = self.shapes[0].iter().all(|shape| shape.kinds.len() == 1);
        (is_alone && lines_and_open_repeats(&self.steps, self.steps.len() - 1).1 == [1])
            .then_some(count)
    }

    /// The quantities that count something in the steps before `end`.
    pub fn counters(&self, end: usize) -> Vec<Quantity> {
        let repeats = self.steps[..end].iter().filter_map(|step| match step {
            Step::Repeat(count) => Some(*count),
            _ => None,
        });
        let within_lines = self.shapes[..end].iter().flatten().flat_map(Shape::counts);
        repeats.chain(within_lines).flat_map(Count::quantities).collect()
    }

    /// Where `n m` are always equal and only pairs follow, it is `m` that counts them.
    fn settle_counts(&mut self, examples: &[&Document], outlines: &[Outline]) {
        for step in 0..self.steps.len() {
            let Step::Repeat(count @ Count::Plus(own, 0)) = self.steps[step] else { continue };
            let used = self.counters(self.steps.len());
            let is_spare = |other: &Count| {
                matches!(other, Count::Plus(next, 0)
                    if next.step == own.step && *next > own && !used.contains(next))
            };
            let has_pairs = is_in_run(&self.steps, step + 1)
                && self.shapes[step + 1].iter().any(|shape| shape.head >= 2);
            let equal = equal_counts(count, step, &self.known_at(step), examples, outlines);
            if let Some(other) = equal.into_iter().find(is_spare).filter(|_| has_pairs) {
                self.steps[step] = Step::Repeat(other);
            }
        }
    }

    /// The steps that could come next.
    fn continuations(&self, examples: &[&Document]) -> Vec<Vec<Step>> {
        let open = lines_and_open_repeats(&self.steps, self.steps.len()).1;
        let mut repeats: Vec<Step> = counts_from(&self.known_at(self.steps.len()))
            .into_iter()
            .filter(|count| !matches!(count, Count::Twice(_)))
            .map(Step::Repeat)
            .collect();
        if open.is_empty() {
            repeats.push(Step::RepeatToEnd(0));
            repeats.extend(end_with_marker(examples).then_some(Step::RepeatToEnd(1)));
        }
        let mut next = vec![vec![Step::Line]];
        next.extend(
            open.last().filter(|&&start| start + 2 < self.steps.len()).map(|_| vec![Step::End]),
        );
        for repeat in repeats {
            next.push(vec![repeat, Step::Line, Step::End]);
            let can_group = !matches!(repeat, Step::Repeat(count) if !count.is_plain());
            next.extend((can_group && open.len() < DEEPEST).then(|| vec![repeat, Step::Line]));
        }
        next
    }
}

/// Whether the last line is always the same, and like `0 0` or `END`.
fn end_with_marker(examples: &[&Document]) -> bool {
    let mut lasts = examples
        .iter()
        .map(|example| example.filled_lines().checked_sub(1).map(|line| example.line(line)));
    let Some(Some(marker)) = lasts.next() else { return false };
    let is_mark = |token: &Token| match token.number() {
        Some(number) => number == 0 || number == -1,
        // An empty row at the foot of a grid is no mark.
        None => {
            examples.len() > 1
                && (token.length() == 1 || token.text().iter().any(u8::is_ascii_alphabetic))
        }
    };
    marker.iter().all(is_mark) && lasts.all(|last| last == Some(marker))
}

/// The counts that would repeat `step` as often as `count` does, the likeliest first.
fn equal_counts(
    count: Count,
    step: usize,
    known: &[Quantity],
    examples: &[&Document],
    outlines: &[Outline],
) -> Vec<Count> {
    let is_equal = |other: &Count| {
        examples.iter().zip(outlines).all(|(document, outline)| {
            let mut own = outline.repetitions.iter().filter(|repetition| repetition.step == step);
            own.all(|at| other.read(document, &at.scope, 0) == count.read(document, &at.scope, 0))
        })
    };
    counts_from(known).into_iter().filter(is_equal).collect()
}

fn outlines(
    steps: &[Step],
    examples: &[&Document],
    is_brief: bool,
    work: &mut usize,
) -> Option<Vec<Outline>> {
    examples.iter().map(|example| Outline::of(steps, example, is_brief, work)).collect()
}

/// The share of the lines that are still unread, on average.
fn unread(examples: &[&Document], outlines: &[Outline]) -> f64 {
    let shares = examples.iter().zip(outlines).map(|(example, outline)| {
        let lines = example.filled_lines();
        lines.saturating_sub(outline.end) as f64 / lines.max(1) as f64
    });
    shares.sum::<f64>() / examples.len() as f64
}

/// Searches with `searched`, and accepts only what reads `all` too.
fn search(searched: &[&Document], all: &[&Document]) -> Vec<Step> {
    let (mut work, mut best) = (0, (f64::INFINITY, ANY_LINES.to_vec()));
    let mut formats =
        vec![Format { steps: Vec::new(), shapes: Vec::new(), outlines: Vec::new(), cost: 0.0 }];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((_, index))) = queue.pop().filter(|_| work < WORK) {
        // Whatever comes next, but for an `End`, costs at least this much more.
        let is_open =
            !lines_and_open_repeats(&formats[index].steps, formats[index].steps.len()).1.is_empty();
        if formats[index].cost + if is_open { 0.0 } else { 1.0 } >= best.0 {
            continue;
        }
        for next in formats[index].continuations(searched) {
            let steps = [&formats[index].steps[..], &next].concat();
            let read =
                (steps.len() <= MOST_STEPS).then(|| outlines(&steps, searched, true, &mut work));
            let Some(read) = read.flatten() else { continue };
            work += read.iter().map(|outline| outline.places.len()).sum::<usize>();
            let (format, left) =
                (Format::fit(steps, searched, &read, false), unread(searched, &read));
            let is_closed = lines_and_open_repeats(&format.steps, format.steps.len()).1.is_empty();
            if format.cost >= best.0 {
                continue;
            }
            let reads_all = || {
                outlines(&format.steps, all, true, &mut 0)
                    .is_some_and(|read| unread(all, &read) == 0.0)
            };
            if is_closed && left == 0.0 && reads_all() {
                best = (format.cost, format.steps);
            } else {
                queue.push(Reverse((((format.cost + 2.0 * left) * 1000.0) as u64, formats.len())));
                formats.push(format);
            }
        }
    }
    best.1
}
