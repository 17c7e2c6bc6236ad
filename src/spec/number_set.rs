//! The values that a range allows at one point of an input, numbered in ascending order.
//!
//! Choosing by rank makes `odd`, `nonzero`, decimals and lists of choices all the same to the generator.

use super::expression::Value;
use super::model::Numbers;
use super::number::Number;

/// Ends are kept within this many units, so that no count of values overflows.
const FURTHEST: i128 = i128::MAX / 4;

pub struct NumberSet {
    /// The first and last value of each stretch, in units. They ascend, and do not overlap.
    stretches: Vec<(i128, i128)>,
    step: i128,
    decimals: u32,
}

impl NumberSet {
    pub fn of(numbers: &Numbers, values: &[Value]) -> Self {
        let decimals = numbers.decimals;
        let (step, remainder) = numbers.residue.unwrap_or((1, 0));
        let mut stretches = Vec::with_capacity(numbers.ranges.len());
        let mut add = |mut low: i128, mut high: i128| {
            if step > 1 {
                low += (remainder - low).rem_euclid(step);
                high -= (high - remainder).rem_euclid(step);
            }
            if low <= high {
                stretches.push((low, high));
            }
        };
        for range in &numbers.ranges {
            let low =
                range.low.evaluate(values).ceiling_units(decimals).clamp(-FURTHEST, FURTHEST + 1);
            let high =
                range.high.evaluate(values).floor_units(decimals).clamp(-FURTHEST - 1, FURTHEST);
            if numbers.is_nonzero {
                add(low, high.min(-1));
                add(low.max(1), high);
            } else {
                add(low, high);
            }
        }
        stretches.sort_unstable();
        stretches.dedup_by(|later, earlier| {
            let overlaps = later.0 <= earlier.1;
            if overlaps {
                earlier.1 = earlier.1.max(later.1);
            }
            overlaps
        });
        Self { stretches, step, decimals }
    }

    pub fn of_counts(low: usize, high: usize) -> Self {
        let stretches = if low <= high { vec![(low as i128, high as i128)] } else { Vec::new() };
        Self { stretches, step: 1, decimals: 0 }
    }

    fn count_within(&self, (low, high): (i128, i128)) -> u128 {
        let width = (high - low) as u128;
        1 + if self.step == 1 { width } else { width / self.step as u128 }
    }

    pub fn count(&self) -> u128 {
        self.stretches.iter().map(|&stretch| self.count_within(stretch)).sum()
    }

    /// `rank` must be below `count`.
    pub fn nth(&self, mut rank: u128) -> Number {
        for &stretch in &self.stretches {
            let count = self.count_within(stretch);
            if rank < count {
                return Number {
                    units: stretch.0 + rank as i128 * self.step,
                    decimals: self.decimals,
                };
            }
            rank -= count;
        }
        unreachable!("a rank is below the count")
    }

    /// The rank of the greatest value up to `number`, or else 0.
    pub fn rank_up_to(&self, number: Number) -> u128 {
        let units = number.floor_units(self.decimals);
        let reached = self.stretches.iter().filter(|(low, _)| *low <= units);
        let count: u128 =
            reached.map(|&(low, high)| self.count_within((low, high.min(units)))).sum();
        count.saturating_sub(1)
    }

    /// The rank of the value nearest to `number`, and of the greater if two are. The set must not be empty.
    pub fn rank_nearest(&self, number: Number) -> u128 {
        let below = self.rank_up_to(number);
        let above = (below + 1).min(self.count() - 1);
        let is_below_nearer = number.minus(self.nth(below)) < self.nth(above).minus(number);
        if is_below_nearer { below } else { above }
    }

    pub fn nearest(&self, number: Number) -> Option<Number> {
        (self.count() > 0).then(|| self.nth(self.rank_nearest(number)))
    }
}
