//! Finds the counts that bound other numbers, as `n` does the ends of an edge.

use super::Purpose;
use super::fields::{Examples, Field};
use super::format::Format;
use super::outline::{Count, Measure, Quantity, Step, is_in_run};
use super::shape::{Extent, Kind};
use std::collections::BTreeMap;

#[derive(Debug, Clone)]
pub struct Bound {
    /// There are several only if they are equal in every example.
    pub quantities: Vec<Quantity>,
    /// The number of the first element: 0 or 1.
    pub base: i64,
    /// Whether the numbers come close to the bound, as indices do.
    pub is_tight: bool,
}

/// How one field's numbers compare with one quantity.
#[derive(Clone, Copy)]
struct Comparison {
    /// The most by which a number exceeds the quantity.
    excess: i64,
    least_quantity: i64,
    /// Of each group's largest number to the quantity.
    highest_ratio: f64,
    summed_ratio: f64,
}

struct Tally {
    is_list: bool,
    least: i64,
    most: i64,
    comparisons: Vec<(Quantity, Comparison)>,
}

pub fn find(examples: &Examples) -> BTreeMap<Field, Bound> {
    let format = examples.format;
    let counters = format.counters(format.steps.len());
    let mut tallies: BTreeMap<Field, Tally> = BTreeMap::new();
    let holds_numbers = |field: &Field| examples.shape(*field).kinds[field.column] == Kind::Number;
    for (&field, groups) in examples.fields.iter().filter(|(field, _)| holds_numbers(field)) {
        for group in groups {
            let numbers = group.numbers();
            let (Some(&least), Some(&most)) = (numbers.iter().min(), numbers.iter().max()) else {
                continue;
            };
            let tally = tallies.entry(field).or_insert_with(|| {
                let blank = Comparison {
                    excess: i64::MIN,
                    least_quantity: i64::MAX,
                    highest_ratio: 0.0,
                    summed_ratio: 0.0,
                };
                let offered = candidates(format, field, &counters).into_iter();
                let comparisons = offered.map(|quantity| (quantity, blank)).collect();
                Tally { is_list: examples.is_list(field), least, most, comparisons }
            });
            (tally.least, tally.most) = (tally.least.min(least), tally.most.max(most));
            for (quantity, seen) in &mut tally.comparisons {
                let limit = group.read(*quantity).unwrap_or(-1);
                let ratio = (most as f64 + 1.0) / (limit.max(0) as f64 + 1.0);
                seen.excess = seen.excess.max(most.saturating_sub(limit));
                seen.least_quantity = seen.least_quantity.min(limit);
                seen.highest_ratio = seen.highest_ratio.max(ratio);
                seen.summed_ratio += ratio;
            }
        }
    }
    // A number that bounds many others, such as a graph's `n`, is a size and not itself an index.
    let (lone, repeated): (Vec<Field>, Vec<Field>) =
        tallies.keys().partition(|field| examples.is_lone(**field));
    let bound_of = |field, sizes: &[Quantity]| {
        Some((field, choose(examples, field, &tallies[&field], sizes)?))
    };
    let mut bounds: BTreeMap<Field, Bound> =
        repeated.into_iter().filter_map(|field| bound_of(field, &counters)).collect();
    let sizes: Vec<Quantity> =
        bounds.values().flat_map(|bound| bound.quantities.clone()).chain(counters).collect();
    let others = lone.into_iter().filter(|&field| !sizes.contains(&field.value()));
    bounds.extend(others.filter_map(|field| bound_of(field, &sizes)));
    // The two ends of an edge or a range have one bound, though only one of them may come near it.
    for (field, bound) in bounds.clone().into_iter().filter(|(field, _)| !tallies[field].is_list) {
        let holds = |(quantity, seen): &(Quantity, Comparison)| {
            *quantity == bound.quantities[0] && seen.excess < bound.base
        };
        let other = Field { column: field.column ^ 1, ..field };
        let fits = |tally: &Tally| {
            !tally.is_list && tally.least >= bound.base && tally.comparisons.iter().any(holds)
        };
        if field.column < 2
            && !examples.is_lone(field)
            && examples.shape(field).tag.is_none()
            && tallies.get(&other).is_some_and(fits)
        {
            let is_own_count = |bound: &Bound| matches!(format.steps[field.step - 1], Step::Repeat(Count::Plus(count, 0)) if bound.quantities == [count]);
            if bounds.get(&other).is_none_or(|theirs| is_own_count(theirs) && !is_own_count(&bound))
            {
                bounds.insert(other, bound);
            }
        }
    }
    // `u < v` from 0 hides the 0 from `v`, and `n` from `u`.
    for (field, bound) in bounds.clone() {
        let beside = bounds
            .iter_mut()
            .filter(|(other, _)| (other.step, other.shape) == (field.step, field.shape));
        for (other, theirs) in beside.filter(|(_, theirs)| theirs.quantities == bound.quantities) {
            let stays_below = tallies[other]
                .comparisons
                .iter()
                .any(|(quantity, seen)| *quantity == bound.quantities[0] && seen.excess < 0);
            if bound.base == 0 && stays_below {
                theirs.base = 0;
            }
        }
    }
    bounds
}

fn candidates(format: &Format, field: Field, counters: &[Quantity]) -> Vec<Quantity> {
    let shape = &format.shapes[field.step][field.shape];
    if field.column < shape.head && counters.contains(&field.value()) {
        return Vec::new();
    }
    let mut quantities = format.known_at(field.step);
    if !is_in_run(&format.steps, field.step) {
        let is_other = |quantity: &Quantity| *quantity != field.value();
        let is_value = |quantity: &Quantity| quantity.measure != Measure::Width;
        quantities
            .extend(shape.quantities(field.step).into_iter().filter(is_other).filter(is_value));
    }
    quantities.sort();
    quantities
}

fn choose(examples: &Examples, field: Field, tally: &Tally, sizes: &[Quantity]) -> Option<Bound> {
    let format = examples.format;
    let is_cautious = examples.purpose == Purpose::Shrinking;
    let is_in_run = is_in_run(&format.steps, field.step);
    let is_lone = !tally.is_list && !is_in_run;
    let is_tight = |seen: &Comparison| {
        tally.most > seen.least_quantity || (seen.highest_ratio >= 0.8 && tally.most > 2)
    };
    let holds = |(quantity, seen): &&(Quantity, Comparison)| {
        let is_size = sizes.contains(quantity) || !matches!(quantity.measure, Measure::Value(_));
        // A lone number under another lone number is a matter of order, which is kept anyway.
        let is_telling = match is_lone {
            true => is_size || (is_cautious && is_tight(seen) && quantity.step != field.step),
            false => is_tight(seen),
        };
        seen.excess <= 0 && tally.least >= -1 && is_telling
    };
    let mut tied: Vec<&(Quantity, Comparison)> = tally.comparisons.iter().filter(holds).collect();
    // A list is likely bounded by its own length, and the lines of a run by anything but their number.
    let own = match (format.shapes[field.step][field.shape].list, is_in_run) {
        (Some(Extent::Counted(count)), _) if tally.is_list => count.quantities(),
        (_, true) => match format.steps[field.step - 1] {
            Step::Repeat(count) if count.is_plain() => count.quantities(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    let is_likely =
        |(quantity, _): &&(Quantity, Comparison)| own.contains(quantity) == tally.is_list;
    if tied.iter().any(is_likely) {
        tied.retain(is_likely);
    }
    let closest = tied.iter().map(|(_, seen)| seen.summed_ratio).fold(0.0, f64::max);
    tied.retain(|(_, seen)| seen.summed_ratio == closest);
    let seen = tied.first()?.1;
    Some(Bound {
        quantities: tied.iter().map(|(quantity, _)| *quantity).collect(),
        base: if tally.least <= 0 && seen.excess < 0 { 0 } else { 1 },
        is_tight: is_tight(&seen),
    })
}
