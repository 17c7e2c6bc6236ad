//! Chooses numbers and arrays of them, so that the conditions further on can still hold.

use super::styles::Style;
use super::{Generation, Made, stuck};
use crate::spec::expression::{Measure, Value, VariableId};
use crate::spec::interval::Lookahead;
use crate::spec::model::{Arrangement, Numbers, Order, Role};
use crate::spec::number::Number;
use crate::spec::number_set::NumberSet;

const RANDOM_TRIES: usize = 12;
const ARRAY_TRIES: usize = 60;

impl Generation<'_> {
    /// A column keeps one style for all its rounds.
    pub(super) fn style_of(&mut self, id: VariableId) -> Style {
        let variable = &self.spec.variables[id];
        let size = self.sizing.size;
        let kept = self.plans[id].style.filter(|_| variable.is_column && variable.array.is_none());
        // Small letters are no easier for a reference than large ones.
        let keeps_values_small = self.sizing.keeps_values_small && variable.is_numeric();
        let style = kept.unwrap_or_else(|| Style::choose(size, keeps_values_small, self.random));
        self.plans[id].style = Some(style);
        if self.is_retrying { style.loosened(size) } else { style }
    }

    fn allowed_values(&self, id: VariableId, numbers: &Numbers) -> Made<NumberSet> {
        let allowed = NumberSet::of(numbers, &self.values);
        if allowed.count() == 0 {
            let variable = &self.spec.variables[id];
            return stuck(variable.place, format!("no value is left for {}", variable.name));
        }
        Ok(allowed)
    }

    pub(super) fn choose_number(&mut self, id: VariableId, numbers: &Numbers) -> Made<Number> {
        let allowed = self.allowed_values(id, numbers)?;
        let rank = match self.spec.variables[id].role {
            Role::Value => {
                let style = self.style_of(id);
                let mut rank = style.rank(&allowed, self.random);
                // Settling moves to the edge of what is allowed, which should not be the only place.
                for _ in 0..2 {
                    if !self.is_possible_with(id, Measure::Value, allowed.nth(rank)) {
                        rank = style.loosened(self.sizing.size).rank(&allowed, self.random);
                    }
                }
                rank
            }
            role => {
                let wanted = self.wanted_count(Some(id), role, allowed.nth(0).to_count());
                allowed.rank_up_to(Number::of_count(wanted))
            }
        };
        Ok(allowed.nth(self.settle(id, Measure::Value, &allowed, rank)))
    }

    /// Whether the variable's conditions and sums can still hold, with the values up to its own.
    fn is_possible(&self, id: VariableId) -> bool {
        let variables = &self.spec.variables;
        let lookahead = Lookahead::new(variables, &self.values[..=id]);
        let has_room = |&index: &usize| {
            let sum = &self.spec.sums[index];
            let later_rounds =
                self.repeats.iter().skip(sum.depth).map(|open| open.rounds - open.round - 1);
            let least_term = Lookahead::new(variables, &[]).of(&sum.term).low.max(Number::ZERO);
            let reserved = least_term.times(Number::of_count(later_rounds.sum()));
            sum.allows(
                self.totals[index].plus(lookahead.of(&sum.term).low).plus(reserved),
                lookahead.of(&sum.limit).high,
            )
        };
        variables[id]
            .conditions
            .iter()
            .all(|&index| lookahead.may_hold(&self.spec.conditions[index]))
            && self.sums_of[id].iter().all(has_room)
    }

    fn is_possible_with(&mut self, id: VariableId, measure: Measure, number: Number) -> bool {
        match measure {
            Measure::Length => self.values[id].length = number.to_count(),
            _ => self.values[id].number = number,
        }
        self.is_possible(id)
    }

    /// The rank nearest to `wanted` with which the conditions can hold. If none is found, it is
    /// `wanted`, and the condition fails when it is reached.
    pub(super) fn settle(
        &mut self,
        id: VariableId,
        measure: Measure,
        allowed: &NumberSet,
        wanted: u128,
    ) -> u128 {
        let last = allowed.count() - 1;
        let mut tries = 0;
        let mut is_possible = |generation: &mut Self, rank: u128| {
            tries += 1;
            generation.is_possible_with(id, measure, allowed.nth(rank))
        };
        if is_possible(self, wanted) {
            return wanted;
        }
        // Steps outward double until one lands on a possible value. Bisection then comes back.
        let steps =
            std::iter::successors(Some(1), |&step: &u128| (step < last).then_some(step * 2));
        let mut landings = steps
            .flat_map(|step| [wanted.saturating_sub(step), wanted.saturating_add(step).min(last)]);
        if let Some(mut good) = landings.find(|&rank| is_possible(self, rank)) {
            let mut bad = wanted;
            while good.abs_diff(bad) > 1 {
                let middle = good.midpoint(bad);
                *(if is_possible(self, middle) { &mut good } else { &mut bad }) = middle;
            }
            return good;
        }
        for _ in 0..RANDOM_TRIES {
            let rank = self.random.rank(last + 1);
            if is_possible(self, rank) {
                return rank;
            }
        }
        self.wasted += tries;
        wanted
    }

    /// Sets the variable to an array of `count` numbers.
    pub(super) fn choose_array(
        &mut self,
        id: VariableId,
        numbers: &Numbers,
        count: usize,
    ) -> Made<()> {
        let mut style = self.style_of(id);
        for attempt in 0..ARRAY_TRIES {
            self.values[id] = Value::of_array(self.numbers(id, numbers, count, count, style)?);
            if self.is_possible(id) || (attempt > 8 && self.has_wasted_too_much()) {
                break;
            }
            self.wasted += count / 8;
            // Most conditions on an array limit its sum, so its values come down: in the end, to the least.
            let ranks = self.allowed_values(id, numbers)?.count();
            let width = ranks.checked_shr((attempt * attempt / 2) as u32).unwrap_or(0);
            style = if width == 0 && attempt % 2 == 1 {
                Style::choose(count, false, self.random)
            } else {
                Style::Low(width)
            };
        }
        Ok(())
    }

    /// `count` values that keep the variable's rules. Their positions start again after each `width`.
    pub(super) fn numbers(
        &mut self,
        id: VariableId,
        numbers: &Numbers,
        count: usize,
        width: usize,
        style: Style,
    ) -> Made<Vec<Number>> {
        let variable = &self.spec.variables[id];
        if count == 0 {
            return Ok(Vec::new());
        }
        if let Some(position) = variable.position {
            let at_position = |index: usize| {
                self.values[position].number = Number::of_count(index % width + 1);
                let allowed = self.allowed_values(id, numbers)?;
                Ok(allowed.nth(style.rank(&allowed, self.random)))
            };
            let mut items: Vec<Number> = (0..count).map(at_position).collect::<Made<_>>()?;
            sort(&mut items, variable.rules.items.order);
            return Ok(items);
        }
        let allowed = self.allowed_values(id, numbers)?;
        let Some(ranks) = self.arranged_ranks(&allowed, count, variable.rules.items, style) else {
            let message = format!(
                "{} needs {count} distinct values, and its range has {}",
                variable.name,
                allowed.count()
            );
            return stuck(variable.place, message);
        };
        Ok(ranks.into_iter().map(|rank| allowed.nth(rank)).collect())
    }

    /// `None` if there are too few values for them to be distinct.
    pub(super) fn arranged_ranks(
        &mut self,
        allowed: &NumberSet,
        count: usize,
        arrangement: Arrangement,
        style: Style,
    ) -> Option<Vec<u128>> {
        let mut ranks = if !arrangement.is_distinct {
            style.ranks(allowed, self.random).take(count).collect()
        } else if count as u128 <= allowed.count() {
            style.distinct_ranks(allowed, count, self.random)
        } else {
            return None;
        };
        let by_chance = [Order::Ascending, Order::Descending].get(self.random.below(10)).copied();
        sort(&mut ranks, by_chance);
        if self.sizing.adds_blemishes
            && !matches!(style, Style::Small(_) | Style::Low(1..))
            && count > 1
        {
            let place = self.random.below(count);
            if arrangement.is_distinct {
                ranks.swap(place, self.random.below(count));
            } else {
                ranks[place] = self.random.rank(allowed.count());
            }
        }
        sort(&mut ranks, arrangement.order);
        Some(ranks)
    }
}

pub(super) fn sort<T: Ord>(items: &mut [T], order: Option<Order>) {
    if order.is_some() {
        items.sort_unstable();
    }
    if order == Some(Order::Descending) {
        items.reverse();
    }
}
