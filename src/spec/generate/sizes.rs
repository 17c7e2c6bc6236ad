//! What the size that is asked for means for each count.
//!
//! In a small input one count is the size, and the others are anything up to it. In a large one,
//! every count is. Tests share the size between them.

use super::{Generation, Made, stuck};
use crate::spec::Spec;
use crate::spec::expression::{Expression, Measure, Operator, VariableId};
use crate::spec::model::{Extent, Repeat, Role, Variable};
use crate::spec::number::Number;
use crate::spec::number_set::NumberSet;
use crate::spec::random::Random;

/// From this size on, every count is as large as the size.
const LARGE: usize = 100;
/// Up to this size, tests need not share it.
const SMALL: usize = 12;
const MAX_SMALL_TESTS: usize = 4;
/// Up to this size, every other seed keeps its values near the size too.
const MAX_SIZE_WITH_SMALL_VALUES: u64 = 500;

/// How a size is divided among tests, or among the factors of a limit such as `n * m`.
#[derive(Clone, Copy)]
enum Division {
    FewLarge,
    Even,
    ManySmall,
}

pub struct Sizing {
    /// The size, or the present round's share of it.
    pub size: usize,
    is_large: bool,
    division: Division,
    /// The count that is to be the size, until it has been.
    leader: Option<VariableId>,
    pub keeps_values_small: bool,
    /// One item of each array is out of line. Otherwise a problem's large cases would often be the
    /// same: there is only one array that is all at its maximum.
    pub adds_blemishes: bool,
}

impl Spec {
    /// Whether this input has only small numbers, with which a reference that counts up to them can cope.
    pub fn keeps_values_small(seed: u64, size: u64) -> bool {
        seed % 2 == 1 && size <= MAX_SIZE_WITH_SMALL_VALUES
    }
}

impl Sizing {
    /// Later attempts try smaller sizes, and in the end any small one.
    pub fn new(
        spec: &Spec,
        seed: u64,
        mut size: usize,
        attempt: usize,
        random: &mut Random,
    ) -> Self {
        let keeps_values_small = Spec::keeps_values_small(seed, size as u64) && attempt < 20;
        for _ in 2..attempt {
            size = if size > LARGE { size / 2 } else { size - size / 8 };
        }
        if attempt >= 30 {
            size = random.between(1, attempt / 2);
        }
        let is_count = |id: &VariableId| {
            let variable = &spec.variables[*id];
            matches!(variable.role, Role::Count | Role::Exponent)
                || variable.length().is_some_and(|length| length.exact().is_none())
        };
        let counts: Vec<VariableId> = (0..spec.variables.len()).filter(is_count).collect();
        let leader = if random.one_in(2) { 0 } else { random.below(counts.len()) };
        let division = match seed % 4 {
            1 | 2 => Division::FewLarge,
            3 => Division::Even,
            _ => Division::ManySmall,
        };
        Self {
            size,
            is_large: size >= LARGE,
            division,
            leader: counts.get(leader).copied(),
            keeps_values_small,
            adds_blemishes: size >= LARGE && seed % 4 != 2,
        }
    }

    /// The size for each of `rounds` rounds.
    pub fn share(&self, repeat: &Repeat, rounds: usize) -> usize {
        let least = match repeat.role {
            _ if repeat.largest_inner_size == 0 || self.size <= SMALL => self.size,
            Role::Rounds(_) => 2,
            _ => SMALL,
        };
        self.size.div_ceil(rounds.max(1)).max(least)
    }
}

impl Generation<'_> {
    /// What a count should be, if its range and its conditions allow. `least` is the start of the range.
    pub(super) fn wanted_count(
        &mut self,
        id: Option<VariableId>,
        role: Role,
        least: usize,
    ) -> usize {
        let size = self.sizing.size;
        let divided = |largest_round: usize| match self.sizing.division {
            Division::FewLarge => size.div_ceil(largest_round),
            Division::Even => size.isqrt().max(size.div_ceil(largest_round)),
            Division::ManySmall => size,
        };
        let is_leader =
            id.is_none() || self.sizing.leader.take_if(|leader| Some(*leader) == id).is_some();
        let wanted = match role {
            Role::Rounds(_) if size <= SMALL => {
                self.random.between(1, MAX_SMALL_TESTS.min(size + 1))
            }
            Role::Rounds(largest_round) => divided(largest_round.min(u64::from(u32::MAX)) as usize),
            Role::Exponent => {
                size.ilog2() as usize + usize::from(!self.sizing.is_large && self.random.one_in(2))
            }
            _ if self.sizing.is_large && id.is_some_and(|id| self.is_first_factor(id)) => {
                size / divided(size)
            }
            _ if self.sizing.is_large => size,
            _ if size == 1 && self.random.one_in(4) => 0,
            _ if is_leader => size,
            Role::EdgeCount if self.random.one_in(2) => {
                self.random.between(0, size * size.min(SMALL) / 2)
            }
            _ if self.random.one_in(3) => size,
            _ => self.random.between(least.min(1), size),
        };
        // A range that starts above the size still varies a little.
        if least > size { least + self.random.below(size) } else { wanted }
    }

    /// Whether a limit is on the product of this count and a later one, as on a grid's cells.
    fn is_first_factor(&self, id: VariableId) -> bool {
        let has_product = |limited: &Expression| {
            limited.has_part(|part| {
                let Expression::Binary(Operator::Multiply, left, right) = part else {
                    return false;
                };
                let (Expression::Of(left), Expression::Of(right)) = (&**left, &**right) else {
                    return false;
                };
                left.variable != right.variable && left.variable.min(right.variable) == id
            })
        };
        let limits_product = |part: &Expression| matches!(part, Expression::Binary(Operator::AtMost | Operator::Less, lesser, _) if has_product(lesser));
        let conditions = &self.spec.variables[id].conditions;
        conditions.iter().any(|&index| self.spec.conditions[index].has_part(limits_product))
            || self.sums_of[id].iter().any(|&index| has_product(&self.spec.sums[index].term))
    }

    /// The counts that `extent` allows now.
    pub(super) fn counts_in(&self, extent: &Extent) -> NumberSet {
        let high = extent.high.evaluate(&self.values);
        if high < Number::ZERO {
            return NumberSet::of_counts(1, 0);
        }
        NumberSet::of_counts(extent.low.evaluate(&self.values).to_count(), high.to_count())
    }

    /// The length of an array, or of a string.
    pub(super) fn choose_length(&mut self, id: VariableId, extent: &Extent) -> Made<usize> {
        let variable: &Variable = &self.spec.variables[id];
        let allowed = self.counts_in(extent);
        if allowed.count() == 0 {
            return stuck(variable.place, format!("no length is left for {}", variable.name));
        }
        let least = allowed.nth(0).to_count();
        let is_own_length = variable.length().is_some_and(|own| std::ptr::eq(own, extent));
        if allowed.count() == 1 {
            return Ok(least);
        }
        if !is_own_length {
            // That of one word in an array, which shares the size with the others.
            let share =
                (self.sizing.size / self.values[id].length.max(1)).max(self.sizing.size.min(SMALL));
            let wanted = self.random.between(least, least + share - 1);
            return Ok(allowed.nth(allowed.rank_nearest(Number::of_count(wanted))).to_count());
        }
        if let Some(length) = self.plans[id].length {
            return Ok(length);
        }
        // Many short words of one length would be poorer than words of all lengths.
        let is_one_of_many =
            variable.is_column && self.sizing.size <= SMALL && !variable.rules.has_same_length;
        let wanted = if is_one_of_many && self.sizing.is_large {
            self.random.between(least, least + self.sizing.size)
        } else {
            self.wanted_count(Some(id), Role::Count, least)
        };
        let rank = self.settle(
            id,
            Measure::Length,
            &allowed,
            allowed.rank_nearest(Number::of_count(wanted)),
        );
        let length = allowed.nth(rank).to_count();
        if variable.rules.has_same_length {
            self.plans[id].length = Some(length);
        }
        Ok(length)
    }
}
