//! What all the examples have in common. With no validator, a candidate must have it too.

use super::bounds::{self, Bound, value_of};
use super::document::Document;
use super::format::Format;
use super::invariants::Invariants;
use super::layout::{Class, Dimension, Field, Group, Layout, Source};
use super::outline::{Measure, Scope, is_in_run};
use super::shape::{Kind, WIDEST_RECORD};
use super::spelling::{CONVINCING, Spelling};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A least size up to this is taken for the problem's own minimum, and a larger one for the generator's whim.
const LARGEST_MINIMUM: i64 = 3;
/// A field with so few different numbers, such as coins, is kept to them.
const MOST_CHOICES: usize = 6;

/// The least and greatest of some numbers, and whether all were even or odd.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub least: i64,
    pub most: i64,
    count: usize,
    /// One bit for each remainder by 2 that was seen.
    parities: u8,
}

impl Default for Span {
    fn default() -> Self {
        Self { least: i64::MAX, most: i64::MIN, count: 0, parities: 0 }
    }
}

impl Span {
    fn add(&mut self, number: i64) {
        (self.least, self.most) = (self.least.min(number), self.most.max(number));
        self.count += 1;
        self.parities |= 1 << (number & 1);
    }

    fn varies(&self) -> bool {
        self.least < self.most
    }

    fn admits(&self, other: &Self) -> bool {
        let keeps_parity =
            self.count < CONVINCING || !self.varies() || other.parities & !self.parities == 0;
        other.count == 0 || (self.least <= other.least && other.most <= self.most && keeps_parity)
    }
}

#[derive(Debug, Clone)]
pub struct FieldFacts {
    pub numbers: Span,
    pub reals: (f64, f64),
    pub invariants: Invariants,
    pub spelling: Spelling,
    /// The numbers seen. One more than `MOST_CHOICES` means any.
    choices: BTreeSet<i64>,
    /// For each later column, one bit for each order in which the two were seen.
    orders: BTreeMap<usize, u8>,
}

impl Default for FieldFacts {
    fn default() -> Self {
        Self {
            numbers: Span::default(),
            reals: (f64::INFINITY, f64::NEG_INFINITY),
            invariants: Invariants::ALL,
            spelling: Spelling::default(),
            choices: BTreeSet::new(),
            orders: BTreeMap::new(),
        }
    }
}

impl FieldFacts {
    fn keep(&mut self, invariants: Invariants) {
        self.invariants = self.invariants.shared(invariants);
    }

    fn add_numbers(&mut self, numbers: &[i64]) {
        for &number in numbers {
            self.numbers.add(number);
            self.choices.extend((self.choices.len() <= MOST_CHOICES).then_some(number));
        }
        self.keep(Invariants::of_numbers(numbers));
    }

    fn add_words(&mut self, group: &Group, document: &Document) {
        let words: Vec<_> = group.cells.iter().map(|&cell| document[cell].letters()).collect();
        words.iter().for_each(|word| self.keep(Invariants::of_word(word)));
        self.spelling.add_group(&words);
    }

    fn admits(&self, other: &Self) -> bool {
        let is_choice = (2..=MOST_CHOICES).contains(&self.choices.len())
            && self.numbers.count >= CONVINCING * self.choices.len();
        let keeps_order = |(column, orders): (&usize, &u8)| {
            self.orders.get(column).is_none_or(|seen| orders & !seen == 0)
        };
        self.numbers.admits(&other.numbers)
            && self.reals.0 <= other.reals.0
            && other.reals.1 <= self.reals.1
            && other.invariants.has(self.invariants)
            && other.orders.iter().all(keeps_order)
            && (!is_choice || other.choices.is_subset(&self.choices))
            && self.spelling.admits(&other.spelling)
    }
}

#[derive(Default)]
struct Facts {
    fields: BTreeMap<Field, FieldFacts>,
    sizes: BTreeMap<Class, Span>,
    /// Sizes that are known to be such, since they count something or bound edges.
    structural: BTreeSet<Class>,
}

pub struct InferredConstraints {
    pub format: Format,
    pub bounds: BTreeMap<Field, Bound>,
    facts: Facts,
    /// Sizes that depend on each other in a way that is not understood.
    frozen: BTreeSet<Class>,
}

pub fn class_of(field: Field) -> Class {
    (field.step, Source::Measured(value_of(field).measure))
}

impl InferredConstraints {
    /// The first of `examples` is the input to shrink.
    pub fn learn(examples: &[&Document]) -> Self {
        let format = Format::infer(examples);
        let read = |&document| Some((document, Layout::of(&format, document)?));
        let mut examples: Vec<(&Document, Layout)> = examples.iter().filter_map(read).collect();
        let bounds = bounds::find(&format, &examples);
        let frozen = entangled(&format, &examples);
        let mut constraints = Self { format, bounds, facts: Facts::default(), frozen };
        let mut facts = Facts::default();
        for (document, layout) in &mut examples {
            constraints.attach_indices(document, layout);
            constraints.observe(document, layout, &mut facts);
        }
        constraints.facts = facts;
        constraints.allow_smaller_sizes(examples.len());
        constraints
    }

    /// A generator may never print a small input, so sizes may go below those that were seen.
    fn allow_smaller_sizes(&mut self, examples: usize) {
        let tests =
            self.format.test_count().map(|count| (count.step, Source::Measured(count.measure)));
        let Facts { fields, sizes, structural } = &mut self.facts;
        for (class, span) in sizes.iter_mut().filter(|(class, _)| structural.contains(class)) {
            let is_announced = matches!(class.1, Source::Measured(Measure::Value(_)));
            let is_fixed = !is_announced
                && !span.varies()
                && span.most <= WIDEST_RECORD as i64
                && (span.count > 2 || class.1 == Source::Rounds);
            let is_minimum = span.varies()
                && span.least <= LARGEST_MINIMUM
                && examples >= CONVINCING
                && Some(*class) != tests;
            if !is_fixed && !is_minimum {
                span.parities |= if span.varies() { 0 } else { 3 };
                span.least = span.least.min(1);
            }
        }
        for (field, facts) in fields {
            let shape = &self.format.shapes[field.step][field.shape];
            let is_lone = field.column < shape.head && !is_in_run(&self.format.steps, field.step);
            if field.column < shape.head && structural.contains(&class_of(*field)) {
                *facts = FieldFacts { numbers: sizes[&class_of(*field)], ..FieldFacts::default() };
                facts.invariants = facts.invariants.without(Invariants::ALL);
                continue;
            }
            let is_size = |column| structural.contains(&class_of(Field { column, ..*field }));
            facts.orders.retain(|&column, _| !is_size(column));
            if let Some(bound) = self.bounds.get(field).filter(|bound| bound.is_tight)
                && (is_lone || facts.numbers.least <= facts.numbers.most / 10)
            {
                facts.numbers.parities |= if facts.numbers.varies() { 0 } else { 3 };
                facts.numbers.least = facts.numbers.least.min(bound.base);
                facts.choices.clear();
            }
        }
    }

    /// `None` unless `document` has the format.
    pub fn read(&self, document: &Document) -> Option<Layout> {
        let mut layout = Layout::of(&self.format, document)?;
        self.attach_indices(document, &mut layout);
        Some(layout)
    }

    fn attach_indices(&self, document: &Document, layout: &mut Layout) {
        for index in 0..layout.groups.len() {
            let group = &layout.groups[index];
            let scope = layout.outline.scopes[group.scope];
            for &quantity in
                self.bounds.get(&group.field).iter().flat_map(|bound| &bound.quantities)
            {
                if let Some(dimension) = layout.dimension_of(document, quantity, &scope) {
                    dimension.indices.push(index);
                }
            }
        }
    }

    fn observe(&self, document: &Document, layout: &Layout, facts: &mut Facts) {
        for group in &layout.groups {
            let field = facts.fields.entry(group.field).or_default();

            match group.kind {
                Kind::Number => field.add_numbers(&group.numbers(document)),
                Kind::Real => {
                    for value in group.cells.iter().filter_map(|&cell| document[cell].real()) {
                        field.reals = (field.reals.0.min(value), field.reals.1.max(value));
                    }
                }
                Kind::Word(_) => field.add_words(group, document),
                Kind::Keyword => {}
            }
            let shape = &self.format.shapes[group.field.step][group.field.shape];
            let is_number = |column: &usize| shape.kinds[*column] == Kind::Number;
            for later in (group.field.column + 1..shape.head).filter(is_number) {
                for &cell in group.cells.iter().filter(|_| group.kind == Kind::Number) {
                    let order =
                        document[cell].number().cmp(&document.line(cell.line)[later].number());
                    *field.orders.entry(later).or_default() |= 1 << (order as i8 + 1);
                }
            }
        }
        for run in &layout.outline.repetitions {
            let first = Field { step: run.step + 1, shape: 0, column: 0 };
            if let Some(field) = facts.fields.get_mut(&first)
                && is_in_run(&self.format.steps, first.step)
            {
                let lines = &run.bounds[..run.bounds.len() - 1];
                field.keep(Invariants::of_table(
                    &lines.iter().map(|&line| document.line(line)).collect::<Vec<_>>(),
                ));
            }
        }
        for dimension in layout.dimensions.values() {
            self.observe_dimension(document, layout, dimension, facts);
        }
    }

    fn observe_dimension(
        &self,
        document: &Document,
        layout: &Layout,
        dimension: &Dimension,
        facts: &mut Facts,
    ) {
        facts.sizes.entry(dimension.class).or_default().add(dimension.length as i64);
        let edges = layout.edges(&dimension.indices);
        if !dimension.uses.is_empty() || !edges.is_empty() {
            facts.structural.insert(dimension.class);
        }
        for [from, to] in edges {
            let ends: Vec<_> =
                from.numbers(document).into_iter().zip(to.numbers(document)).collect();
            let invariants = Invariants::of_edges(&ends, dimension.length);
            facts.fields.entry(from.field).or_default().keep(invariants);
        }
        for group in dimension.indices.iter().map(|&index| &layout.groups[index]) {
            if let Some(parents) = self.pointers(document, group, dimension) {
                let invariants = Invariants::of_parents(&parents, dimension.length);
                facts.fields.entry(group.field).or_default().keep(invariants);
            }
        }
    }

    /// A list that names an element for each element, or for all but the first; numbered from 0.
    pub fn pointers(
        &self,
        document: &Document,
        group: &Group,
        dimension: &Dimension,
    ) -> Option<Vec<i64>> {
        let base = self.bounds.get(&group.field)?.base;
        let is_alone = self.format.shapes[group.field.step][group.field.shape].kinds.len() == 1;
        let fits = matches!(dimension.length.checked_sub(group.cells.len()), Some(0 | 1));
        (is_alone && fits)
            .then(|| group.numbers(document).iter().map(|n| n.saturating_sub(base)).collect())
    }

    /// Whether `document` does nothing that no example did, apart from being smaller.
    pub fn admits(&self, document: &Document, layout: &Layout) -> bool {
        let stays_in_bounds = |dimension: &Dimension| {
            dimension.indices.iter().map(|&index| &layout.groups[index]).all(|group| {
                let last = dimension.length as i64 - 1 + self.bounds[&group.field].base;
                group.numbers(document).iter().all(|&number| number <= last)
            })
        };
        if !layout.dimensions.values().all(stays_in_bounds) {
            return false;
        }
        let mut facts = Facts::default();
        self.observe(document, layout, &mut facts);
        // With no edges left, no group speaks for the graph.
        let keeps_graphs = layout.outline.repetitions.iter().all(|run| {
            let first = Field { step: run.step + 1, shape: 0, column: 0 };
            run.bounds.len() > 1 || self.suits_no_edges(first, document, &run.scope)
        });
        keeps_graphs
            && facts.sizes.iter().all(|(class, span)| {
                self.facts.sizes.get(class).is_none_or(|seen| seen.admits(span))
            })
            && facts.fields.iter().all(|(field, new)| {
                self.facts.fields.get(field).is_none_or(|seen| seen.admits(new))
            })
    }

    fn suits_no_edges(&self, first: Field, document: &Document, scope: &Scope) -> bool {
        let second = self.bounds.get(&Field { column: 1, ..first });
        let bound = self
            .bounds
            .get(&first)
            .filter(|bound| second.is_some_and(|other| other.quantities == bound.quantities));
        let vertices = bound.and_then(|bound| bound.quantities[0].read(document, scope));
        vertices.zip(self.field(first)).is_none_or(|(vertices, seen)| {
            Invariants::of_edges(&[], vertices.max(0) as usize).has(seen.invariants)
        })
    }

    pub fn field(&self, field: Field) -> Option<&FieldFacts> {
        self.facts.fields.get(&field)
    }

    pub fn is_frozen(&self, class: Class) -> bool {
        self.frozen.contains(&class)
    }

    /// The fewest elements that `class` may have.
    pub fn least(&self, class: Class) -> usize {
        self.facts.sizes.get(&class).map_or(0, |span| span.least.max(0) as usize)
    }
}

/// The unannounced sizes that follow from an earlier number that counts nothing else, as 2ⁿ does
/// from `n`, and those numbers.
fn entangled(format: &Format, examples: &[(&Document, Layout)]) -> BTreeSet<Class> {
    let counters = format.counters(format.steps.len());
    let mut pairs: BTreeMap<(Class, Class), Vec<(i64, usize)>> = BTreeMap::new();
    let mut offered = HashMap::new();
    for (document, layout) in examples {
        for dimension in layout.dimensions.values().filter(|dimension| dimension.cell().is_none()) {
            let Some(place) = layout.outline.places.get(dimension.line) else { continue };
            let step = dimension.class.0;
            for quantity in offered.entry(step).or_insert_with(|| format.known_at(step)) {
                let value = quantity.read(document, &layout.outline.scopes[place.scope]);
                if matches!(quantity.measure, Measure::Value(_)) && !counters.contains(quantity) {
                    let class = (quantity.step, Source::Measured(quantity.measure));
                    let seen = pairs.entry((dimension.class, class)).or_default();
                    seen.extend(value.map(|value| (value, dimension.length)));
                }
            }
        }
    }
    let is_function = |seen: &mut Vec<(i64, usize)>| {
        let observations = seen.len();
        seen.sort_unstable();
        seen.dedup();
        let grows = seen.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 <= pair[1].1);
        grows
            && seen.len() >= 3
            && seen[0].1 < seen[seen.len() - 1].1
            && observations > seen.len() + 1
    };
    let tied = pairs
        .into_iter()
        .filter_map(|(classes, mut seen)| is_function(&mut seen).then_some(classes));
    tied.flat_map(|(size, number)| [size, number]).collect()
}
