//! Pairs the lines around the first mismatch.

use super::{Side, align};
use crate::compare::{Rules, common_prefix};
use crate::model::{DiffRow, ShownLine};
use similar::DiffTag;

const ROWS_FROM_MISMATCH: usize = 8;
const SAME_ROWS_AT_END: usize = 2;

type Pairing<'a> = (Option<&'a ShownLine>, Option<&'a ShownLine>);

pub fn rows(expected: &Side, actual: &Side, rules: &Rules) -> Vec<DiffRow> {
    let agree = |left: &ShownLine, right: &ShownLine| rules.accept(&left.bytes, &right.bytes);
    let same = |left: &ShownLine, right: &ShownLine| DiffRow::Same {
        expected: left.clone(),
        actual: right.clone(),
    };
    let (earlier_left, left) = expected.split();
    let (earlier_right, right) = actual.split();
    let earlier = earlier_left.iter().rev().zip(earlier_right.iter().rev());
    let mut rows: Vec<DiffRow> =
        earlier.take_while(|(l, r)| agree(l, r)).map(|(l, r)| same(l, r)).collect();
    rows.reverse();

    let is_shifted = expected.excerpt.total_lines != actual.excerpt.total_lines;
    let aligned = if is_shifted { by_content(left, right) } else { None };
    let pairings = aligned.unwrap_or_else(|| by_position(left, right).collect());
    for (index, pairing) in pairings.into_iter().take(ROWS_FROM_MISMATCH).enumerate() {
        let focus = match pairing {
            (Some(_), Some(_)) if index == 0 => {
                (expected.position.index(), actual.position.index())
            }
            // What was cut from these lines may differ.
            (Some(left), Some(right))
                if agree(left, right) && (left.cut_after || right.cut_after) =>
            {
                break;
            }
            (Some(left), Some(right)) if agree(left, right) => {
                rows.push(same(left, right));
                continue;
            }
            (Some(left), Some(right)) => [common_prefix(&left.bytes, &right.bytes); 2].into(),
            _ => (0, 0),
        };
        rows.push(DiffRow::Changed {
            expected: pairing.0.cloned(),
            actual: pairing.1.cloned(),
            focus,
        });
    }
    let same_at_end =
        rows.iter().rev().take_while(|row| matches!(row, DiffRow::Same { .. })).count();
    rows.truncate(rows.len() - same_at_end.saturating_sub(SAME_ROWS_AT_END));
    rows
}

fn by_position<'a>(
    left: &'a [ShownLine],
    right: &'a [ShownLine],
) -> impl Iterator<Item = Pairing<'a>> {
    (0..left.len().max(right.len())).map(|index| (left.get(index), right.get(index)))
}

/// Lines up what follows a missing or extra line. `None` if that would hide the mismatch.
fn by_content<'a>(left: &'a [ShownLine], right: &'a [ShownLine]) -> Option<Vec<Pairing<'a>>> {
    let texts = |lines: &'a [ShownLine]| {
        lines.iter().map(|line| line.bytes.trim_ascii_end()).collect::<Vec<_>>()
    };
    let operations = align(&texts(left), &texts(right), None);
    let pairings = operations
        .iter()
        .flat_map(|step| by_position(&left[step.old_range()], &right[step.new_range()]));
    if operations.first()?.tag() == DiffTag::Equal {
        return None;
    }
    Some(pairings.collect())
}
