//! The seed and size of each round. They depend on nothing but its number and the first seed.

use crate::model::{Data, Problem};
use std::time::Duration;

const ROUNDS_PER_TINY_SIZE: usize = 8;
const ROUNDS_PER_DOUBLING: usize = 24;
const USUAL_LARGEST_SIZE: u64 = 500;

#[derive(Debug, Clone)]
pub struct Schedule {
    pub first_seed: u64,
    pub largest_size: u64,
    /// Every round has the largest size.
    pub is_size_fixed: bool,
    pub runs: Option<u64>,
    pub budget: Option<Duration>,
}

impl Schedule {
    /// Every program must cope with sizes up to this.
    pub const TINY: u64 = 6;

    /// No more than the problem itself asks of its generator.
    pub fn usual_largest_size(problem: &Problem) -> u64 {
        let sizes = problem.whole().cases.iter().filter_map(|case| match &case.input {
            Data::Generated(generated) => generated.arguments.get(1)?.parse::<u64>().ok(),
            _ => None,
        });
        sizes.max().unwrap_or(USUAL_LARGEST_SIZE).clamp(Self::TINY, USUAL_LARGEST_SIZE)
    }

    pub fn seed(&self, round: usize) -> u64 {
        self.first_seed.wrapping_add(round as u64)
    }

    /// The tiny sizes in turn; then sizes under a rising ceiling, most of them still small.
    pub fn size(&self, round: usize) -> u64 {
        if self.is_size_fixed {
            return self.largest_size;
        }
        let Some(later) = round.checked_sub(Self::TINY as usize * ROUNDS_PER_TINY_SIZE) else {
            return self.largest_size.min(1 + (round / ROUNDS_PER_TINY_SIZE) as u64);
        };
        let doublings = (later / ROUNDS_PER_DOUBLING + 1).min(60);
        let ceiling = self.largest_size.min(Self::TINY << doublings);
        // Multiples of the golden ratio spread evenly over 0..1.
        let spread = self.seed(round).wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        ((ceiling as f64 * 1.1).powf(spread.powf(1.5)).round() as u64).clamp(1, ceiling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_start_tiny_and_reach_the_largest() {
        let schedule = Schedule {
            first_seed: 1,
            largest_size: 500,
            is_size_fixed: false,
            runs: None,
            budget: None,
        };
        let sizes: Vec<u64> = (0..1000).map(|round| schedule.size(round)).collect();
        assert!(sizes[..48].is_sorted());
        assert_eq!((sizes[0], sizes[47]), (1, Schedule::TINY));
        assert_eq!(sizes.iter().max(), Some(&500));
        assert!(sizes[500..].iter().filter(|&&size| size <= Schedule::TINY).count() > 200);
    }
}
