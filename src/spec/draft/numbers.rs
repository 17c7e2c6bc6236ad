//! Drafts the ranges of numbers and of sizes, and what lists of numbers have in common.

use super::fields::{Examples, Field};
use super::shape::WIDEST_RECORD;
use super::{CONVINCING, Purpose};
use crate::spec::model::{Arrangement, Order};
use crate::spec::number::Number;
use crate::spec::properties::misplaced;
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// A least size up to this is taken for the problem's own minimum, and a larger one for the generator's whim.
const LARGEST_MINIMUM: i64 = 3;
/// A field with so few different numbers, such as coins, is kept to them.
const MOST_CHOICES: usize = 6;

/// The least and the greatest, or zeros if there are none.
pub fn span(numbers: &[i64]) -> (i64, i64) {
    (numbers.iter().copied().min().unwrap_or(0), numbers.iter().copied().max().unwrap_or(0))
}

/// The power of ten that is at least `number`, and at least 10, as a statement would write it.
pub fn round_up(number: i128) -> String {
    let digits = (number.max(10) - 1).ilog10() + 1;
    if digits <= 3 { 10_u32.pow(digits).to_string() } else { format!("1e{digits}") }
}

/// " even" or " odd", if many different numbers all were.
fn parity(numbers: &[i64]) -> &'static str {
    let (least, most) = span(numbers);
    let is_shared = numbers.iter().all(|number| number & 1 == least & 1);
    match least & 1 {
        _ if !is_shared || numbers.len() < CONVINCING || least == most => "",
        0 => " even",
        _ => " odd",
    }
}

/// What a size is of.
#[derive(Clone, Copy, PartialEq)]
pub enum SizeOf {
    Tests,
    Announced,
    /// A list or a string that no number announces.
    Items,
    /// Lines that no number announces.
    Lines,
}

/// A generator may never print a small input, so sizes may go below those that were seen.
pub fn size_range(sizes: &[i64], of: SizeOf, examples: usize, purpose: Purpose) -> String {
    let (least, most) = span(sizes);
    let is_fixed = least == most
        && most <= WIDEST_RECORD as i64
        && ((of == SizeOf::Items && sizes.len() > 2) || of == SizeOf::Lines);
    if is_fixed {
        return most.to_string();
    }
    let is_minimum =
        least < most && least <= LARGEST_MINIMUM && examples >= CONVINCING && of != SizeOf::Tests;
    let low = if is_minimum { least } else { least.min(1) };
    let parity = if of == SizeOf::Announced { parity(sizes) } else { "" };
    match purpose {
        Purpose::Shrinking => format!("{low}..{}{parity}", most.max(low + 1)),
        Purpose::Showing { largest_size } if of != SizeOf::Tests && largest_size > most as u64 => {
            format!("{low}..{largest_size}{parity}")
        }
        Purpose::Showing { .. } => format!("{low}..{}{parity}", round_up(most.into())),
    }
}

/// Whether positive numbers that are all at least `least` could well come from a range that starts
/// at 1. Three numbers above 485,000 may; a thousand between 500 and 900 do not.
fn may_start_at_one(least: i128, most: i128, count: usize) -> bool {
    let chance = (1.0 - least as f64 / most as f64).powi(count.min(1 << 20) as i32 - 1);
    // A small least value is likely to be the problem's own, and so is that of a narrow range.
    least >= 10 && chance > if most > 1000 { 0.001 } else { 0.3 }
}

/// The range of numbers that no count bounds.
pub fn value_range(numbers: &[i64], purpose: Purpose) -> String {
    let (least, most) = span(numbers);
    let (mut low, mut high) = (i128::from(least), i128::from(most));
    let choices: BTreeSet<i64> = numbers.iter().copied().collect();
    let has_gaps = high - low >= choices.len() as i128;
    if has_gaps && choices.len() <= MOST_CHOICES && numbers.len() >= CONVINCING * choices.len() {
        return choices.iter().map(i64::to_string).collect::<Vec<_>>().join(" | ");
    }
    let parity = parity(numbers);
    if purpose != Purpose::Shrinking {
        let furthest = round_up(high.max(-low));
        return match least {
            0 if most == 1 && numbers.len() >= 4 => "0..1".into(),
            ..0 => format!("-{furthest}..{furthest}{parity}"),
            _ => format!("{}..{furthest}{parity}", least.min(1)),
        };
    }
    if may_start_at_one(low, high, numbers.len()) {
        low = 1;
    } else if may_start_at_one(-high, -low, numbers.len()) {
        high = -1;
    }
    let nonzero = if low < 0 && high > 0 && !choices.contains(&0) { " nonzero" } else { "" };
    format!("{low}..{high}{parity}{nonzero}")
}

/// The range of indices whose first element is `base`, and whose last is `last`.
pub fn index_range(numbers: &[i64], base: i64, starts_at_base: bool, last: &str) -> String {
    let (least, _) = span(numbers);
    format!("{}..{last}{}", if starts_at_base { least.min(base) } else { least }, parity(numbers))
}

pub fn real_range(numbers: &[Number], purpose: Purpose) -> String {
    let decimals = numbers.iter().map(|number| number.decimals).max().unwrap_or(1);
    let least = numbers.iter().copied().min().unwrap_or_default();
    let most = numbers.iter().copied().max().unwrap_or_default();
    let furthest = round_up(most.max(least.negated()).ceiling_units(0));
    match purpose {
        Purpose::Shrinking => format!("{least}..{most} decimals {decimals}"),
        _ if least < Number::ZERO => format!("-{furthest}..{furthest} decimals {decimals}"),
        _ => format!("0..{furthest} decimals {decimals}"),
    }
}

/// What each of a field's lists or columns is.
pub fn arrangement(examples: &Examples, field: Field) -> Arrangement {
    let lists: Vec<Vec<i64>> = examples.groups(field).iter().map(|group| group.numbers()).collect();
    let neighbours: usize = lists.iter().map(|list| list.len().saturating_sub(1)).sum();
    let holds = |order, is_distinct| {
        lists.iter().all(|list| misplaced(list, Arrangement { order, is_distinct }).is_none())
    };
    let changes =
        lists.iter().flat_map(|list| list.windows(2)).filter(|pair| pair[0] != pair[1]).count();
    let may_have_order =
        examples.is_telling(neighbours, 1) && examples.is_telling(changes.max(1), 8);
    let mut orders = [Order::Ascending, Order::Descending].into_iter();
    Arrangement {
        order: orders.find(|&order| may_have_order && holds(Some(order), false)),
        // A few numbers from a wide range are distinct by chance.
        is_distinct: examples.is_telling(neighbours, 4 * CONVINCING) && holds(None, true),
    }
}

pub fn arrangement_word(arrangement: Arrangement) -> &'static str {
    match (arrangement.order, arrangement.is_distinct) {
        (Some(Order::Ascending), true) => " increasing",
        (Some(Order::Ascending), false) => " sorted",
        (Some(Order::Descending), true) => " decreasing",
        (Some(Order::Descending), false) => " descending",
        (None, true) => " distinct",
        (None, false) => "",
    }
}

/// The sign that always holds between two columns of a line, such as `<=`. Between two indices into
/// one size, that is likely enough to need only a few examples.
pub fn comparison(
    examples: &Examples,
    left: Field,
    right: Field,
    are_indices: bool,
) -> Option<&'static str> {
    let pairs = examples.tokens(left).zip(examples.tokens(right));
    let orders: Vec<Ordering> =
        pairs.map(|(left, right)| left.number().cmp(&right.number())).collect();
    let was = |order| orders.contains(&order);
    let (sign, needed) = match (was(Ordering::Less), was(Ordering::Equal), was(Ordering::Greater)) {
        (true, false, false) if examples.is_telling(orders.len(), CONVINCING) => ("<", 1),
        (true, _, false) => ("<=", if are_indices { 3 } else { CONVINCING }),
        (false, false, true) if examples.is_telling(orders.len(), CONVINCING) => (">", 1),
        (false, _, true) => (">=", CONVINCING),
        (false, true, false) => ("=", CONVINCING),
        (true, false, true) => ("!=", 4 * CONVINCING),
        _ => return None,
    };
    examples.is_telling(orders.len(), needed).then_some(sign)
}

/// Whether each length follows from the number beside it in some rising way, as 2ⁿ does from `n`.
/// Returns the different pairs.
pub fn rising_function(mut pairs: Vec<(i64, i64)>) -> Option<Vec<(i64, i64)>> {
    let observations = pairs.len();
    pairs.sort_unstable();
    pairs.dedup();
    let rises = pairs.windows(2).all(|two| two[0].0 < two[1].0 && two[0].1 <= two[1].1);
    let is_convincing =
        pairs.len() >= 3 && pairs[0].1 < pairs[pairs.len() - 1].1 && observations > pairs.len() + 1;
    (rises && is_convincing).then_some(pairs)
}
