//! The seed and size of each round. A size follows from its seed, so a search that is continued
//! from a seed goes on where it stopped.

use crate::model::{Data, Problem, Program};
use std::time::Duration;

const ROUNDS_PER_TINY_SIZE: u64 = 8;
const TINY_ROUNDS: u64 = Schedule::TINY * ROUNDS_PER_TINY_SIZE;
const ROUNDS_PER_DOUBLING: u64 = 24;
/// Seeds 10, 35, 60 and so on are probes. They leave every remainder by 4, by which a description
/// chooses between one large test and many small ones.
const FIRST_PROBE: u64 = 10;
const SEEDS_PER_PROBE: u64 = 25;
/// After so many probes of a large size, they are spaced ever further apart.
const FREQUENT_PROBES: u64 = 4;

#[derive(Debug, Clone)]
pub struct Schedule {
    pub first_seed: u64,
    /// Of the ordinary rounds.
    pub largest_size: u64,
    /// The largest size that the problem allows, where that is known. A *probe* is a round of this size.
    pub probe_size: Option<u64>,
    /// Every round has the largest size.
    pub is_size_fixed: bool,
    pub runs: Option<u64>,
    pub budget: Option<Duration>,
}

/// The sizes at which the problem's own cases call `generator`, or any generator.
fn generated_sizes<'a>(
    problem: &'a Problem,
    generator: Option<&'a Program>,
) -> impl Iterator<Item = u64> + 'a {
    problem.whole().cases.iter().filter_map(move |case| match &case.input {
        Data::Generated(generated)
            if generator.is_none_or(|program| {
                *program == generated.program && generated.arguments.len() == 2
            }) =>
        {
            generated.arguments.get(1)?.parse().ok()
        }
        _ => None,
    })
}

impl Schedule {
    /// Every program must cope with sizes up to this.
    pub const TINY: u64 = 6;
    pub const USUAL_LARGEST_SIZE: u64 = 500;

    /// From seed 1, without end, and with no probes.
    pub fn up_to(largest_size: u64) -> Self {
        Self {
            first_seed: 1,
            largest_size,
            probe_size: None,
            is_size_fixed: false,
            runs: None,
            budget: None,
        }
    }

    /// No more than the problem itself asks of its generator.
    pub fn usual_largest_size(problem: &Problem) -> u64 {
        let largest = generated_sizes(problem, None).max();
        largest.unwrap_or(Self::USUAL_LARGEST_SIZE).clamp(Self::TINY, Self::USUAL_LARGEST_SIZE)
    }

    /// The largest size for which the problem's own cases show that `generator` is meant.
    pub fn largest_generated_size(problem: &Problem, generator: &Program) -> Option<u64> {
        generated_sizes(problem, Some(generator)).max()
    }

    pub fn seed(&self, round: usize) -> u64 {
        self.first_seed.wrapping_add(round as u64)
    }

    /// Whether the round is among the first seeds, whose sizes are tiny but for the probes.
    pub fn is_early(&self, round: usize) -> bool {
        self.seed(round) <= TINY_ROUNDS
    }

    pub fn is_probe(&self, round: usize) -> bool {
        let Some(size) = self.probe_size.filter(|&size| size > Self::TINY && !self.is_size_fixed)
        else {
            return false;
        };
        let earlier_probes = round as u64 / SEEDS_PER_PROBE;
        self.seed(round) % SEEDS_PER_PROBE == FIRST_PROBE
            && (size <= Self::USUAL_LARGEST_SIZE
                || earlier_probes < FREQUENT_PROBES
                || (earlier_probes + 1).is_power_of_two())
    }

    /// The most that sizes have risen to after so many rounds.
    pub fn ceiling(&self, rounds: u64) -> u64 {
        let doublings =
            rounds.checked_sub(TINY_ROUNDS).map_or(0, |later| later / ROUNDS_PER_DOUBLING + 1);
        self.largest_size.min(Self::TINY << doublings.min(60))
    }

    /// The tiny sizes in turn; then sizes under a rising ceiling, most of them still small.
    pub fn size(&self, round: usize) -> u64 {
        if self.is_size_fixed {
            return self.largest_size;
        }
        if let Some(size) = self.probe_size.filter(|_| self.is_probe(round)) {
            return size;
        }
        let seed = self.seed(round);
        let earlier_seeds = seed.saturating_sub(1);
        if self.is_early(round) {
            return self.largest_size.min(1 + earlier_seeds / ROUNDS_PER_TINY_SIZE);
        }
        let ceiling = self.ceiling(earlier_seeds);
        // Multiples of the golden ratio spread evenly over 0..1.
        let spread = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        ((ceiling as f64 * 1.1).powf(spread.powf(1.5)).round() as u64).clamp(1, ceiling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(schedule: &Schedule, rounds: usize) -> Vec<u64> {
        (0..rounds).map(|round| schedule.size(round)).collect()
    }

    #[test]
    fn sizes_start_tiny_and_reach_the_largest() {
        let sizes = sizes(&Schedule::up_to(500), 1000);
        assert!(sizes[..48].is_sorted());
        assert_eq!((sizes[0], sizes[47]), (1, Schedule::TINY));
        assert_eq!(sizes.iter().max(), Some(&500));
        assert!(sizes[500..].iter().filter(|&&size| size <= Schedule::TINY).count() > 200);
    }

    #[test]
    fn a_later_seed_goes_on_with_the_same_sizes() {
        let whole = Schedule { probe_size: Some(400), ..Schedule::up_to(400) };
        let continued = Schedule { first_seed: 301, ..whole.clone() };
        assert_eq!(sizes(&whole, 600)[300..], sizes(&continued, 300));
    }

    #[test]
    fn a_large_size_comes_early_from_any_seed_and_then_seldom() {
        for first_seed in [0, 1, 777, 1 << 63] {
            let schedule =
                Schedule { first_seed, probe_size: Some(200_000), ..Schedule::up_to(500) };
            let probes =
                |rounds| sizes(&schedule, rounds).iter().filter(|&&size| size == 200_000).count();
            assert!(probes(25) == 1 && probes(100) == 4 && probes(10_000) <= 12, "{first_seed}");
        }
    }
}
