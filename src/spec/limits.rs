//! How large a generated input may be, and the refusal of one that cannot be small enough.

use super::interval::Lookahead;
use super::mistake::{Mistake, Place};
use super::model::{Block, Domain, Item, Statement, Variable};

/// Numbers, letters and lines, all counted together.
pub const MAX_VALUES: usize = 10_000_000;
pub const MAX_BYTES: usize = 128 << 20;

pub fn too_large(place: Place) -> Mistake {
    let millions = MAX_VALUES / 1_000_000;
    let mebibytes = MAX_BYTES >> 20;
    place.mistake(format!(
        "this takes an input past the limit of {millions} million values or {mebibytes} MiB"
    ))
}

/// The values in the smallest input that `block` allows. It is a mistake if even that is too large.
pub fn fewest_values(
    block: &Block,
    variables: &[Variable],
    lookahead: Lookahead,
) -> Result<usize, Mistake> {
    let within_limit =
        |values: usize, place| if values > MAX_VALUES { Err(too_large(place)) } else { Ok(values) };
    let mut total = 0;
    for statement in block {
        match statement {
            Statement::Line(items) => {
                total += 1;
                for item in items {
                    let Item::Variable(id) = item else { continue };
                    let variable = &variables[*id];
                    let fewest = |extent| lookahead.of_extent(extent).low.to_count();
                    let letters = if let Domain::Text(text) = &variable.domain {
                        fewest(&text.length)
                    } else {
                        1
                    };
                    let values = variable.array.as_ref().map_or(1, fewest).saturating_mul(letters);
                    total = within_limit(values.saturating_add(total), variable.place)?;
                }
            }
            Statement::Repeat(repeat) => {
                let rounds = lookahead.of_extent(&repeat.count).low.to_count();
                if rounds > 0 {
                    let values =
                        rounds.saturating_mul(fewest_values(&repeat.body, variables, lookahead)?);
                    total = within_limit(values.saturating_add(total), repeat.place)?;
                }
            }
            Statement::OneOf(alternatives) => {
                let sizes =
                    alternatives.iter().map(|block| fewest_values(block, variables, lookahead));
                total += sizes.collect::<Result<Vec<_>, _>>()?.into_iter().min().unwrap_or(0);
            }
            Statement::Require(_) => {}
        }
    }
    Ok(total)
}
