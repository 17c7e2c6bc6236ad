//! The ways of drawing values that break programs: extremes, equal values and small ones.

use crate::spec::number::Number;
use crate::spec::number_set::NumberSet;
use crate::spec::random::Random;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub enum Style {
    Uniform,
    /// No more than this many steps from the value nearest to zero.
    Small(u128),
    /// No more than this many steps from the top of the range, or from the bottom.
    High(u128),
    Low(u128),
    /// At either end, or next to it.
    Extremes,
    /// So many different values, which this seed picks.
    Few {
        values: u64,
        seed: u64,
    },
    /// Of any number of digits, and often next to a power of two.
    Magnitudes,
}

impl Style {
    pub fn choose(size: usize, keeps_values_small: bool, random: &mut Random) -> Self {
        let size = size as u128;
        let small = Self::Small(*random.pick(&[1, 2, 3, size, size + 4, 2 * size + 8]));
        if keeps_values_small {
            return small;
        }
        match random.below(20) {
            0..6 => Self::Uniform,
            6 => small,
            7..10 => Self::Extremes,
            10..12 => Self::High(0),
            12..14 => Self::High(size + 2),
            14 => Self::Low(*random.pick(&[0, size])),
            15..18 => Self::Few { values: random.between(1, 3) as u64, seed: random.next() },
            _ => Self::Magnitudes,
        }
    }

    /// A style that does not keep repeating one value, but keeps small values small.
    pub fn loosened(self, size: usize) -> Self {
        match self {
            Self::Small(width) => Self::Small(width.max(2 * size as u128 + 8)),
            _ => Self::Uniform,
        }
    }

    /// The first rank and the number of ranks that it draws from, with room for at least `wanted`.
    fn window(self, allowed: &NumberSet, wanted: u128) -> (u128, u128) {
        let count = allowed.count();
        let (first, last) = match self {
            Self::Small(width) => {
                let centre = allowed.rank_nearest(Number::ZERO);
                // A real number's steps are far smaller than 1.
                let width = width.saturating_mul(10_u128.pow(allowed.nth(0).decimals));
                (centre.saturating_sub(width), centre.saturating_add(width).min(count - 1))
            }
            Self::High(width) => ((count - 1).saturating_sub(width), count - 1),
            Self::Low(width) => (0, width.min(count - 1)),
            _ => (0, count - 1),
        };
        let length = (last - first + 1).max(wanted);
        (first.min(count - length), length)
    }

    /// Ranks in `allowed`, which is not empty, without end.
    pub fn ranks(self, allowed: &NumberSet, random: &mut Random) -> impl Iterator<Item = u128> {
        let (first, length) = self.window(allowed, 1);
        std::iter::repeat_with(move || match self {
            Self::Extremes => {
                let inward = u128::from(random.one_in(4)).min(length - 1);
                if random.one_in(2) { inward } else { length - 1 - inward }
            }
            Self::Few { values, seed } => Random::new(seed ^ (random.next() % values)).rank(length),
            Self::Magnitudes => {
                let largest = allowed.nth(0).units.abs().max(allowed.nth(length - 1).units.abs());
                let power = 1_i128 << random.between(0, (largest | 1).ilog2() as usize);
                let offset =
                    if random.one_in(2) { random.rank(3) } else { random.rank(power as u128) };
                let sign = if allowed.nth(0).units < 0 && random.one_in(2) { -1 } else { 1 };
                let units = sign * (power - 1 + offset as i128);
                allowed.rank_up_to(Number { units, ..allowed.nth(0) })
            }
            _ => first + random.rank(length),
        })
    }

    pub fn rank(self, allowed: &NumberSet, random: &mut Random) -> u128 {
        self.ranks(allowed, random).next().unwrap_or(0)
    }

    /// `allowed` must have `wanted` values. This is Floyd's sampling, which draws only once for each.
    pub fn distinct_ranks(
        self,
        allowed: &NumberSet,
        wanted: usize,
        random: &mut Random,
    ) -> Vec<u128> {
        let wanted = wanted as u128;
        let (first, length) = self.window(allowed, wanted);
        let mut ranks: Vec<u128> = if length == wanted {
            (first..first + length).collect()
        } else if let Self::Extremes = self {
            (0..wanted / 2).chain(length - wanted.div_ceil(2)..length).collect()
        } else {
            let mut taken = HashSet::new();
            let mut draw = |last: u128| {
                let rank = random.rank(last + 1);
                let rank = if taken.contains(&rank) { last } else { rank };
                taken.insert(rank);
                first + rank
            };
            (length - wanted..length).map(&mut draw).collect()
        };
        random.shuffle(&mut ranks);
        ranks
    }
}
