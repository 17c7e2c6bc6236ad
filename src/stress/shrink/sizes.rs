//! Makes each dimension smaller: large pieces first, as in delta debugging.

use super::remove::{Repair, Selection, remove};
use super::{Shrinker, State};
use crate::error::Result;
use crate::spec::Dimension;

/// Up to this length, every two elements are tried together.
const SHORT: usize = 10;
const MOST_DIMENSIONS_PAIRED: usize = 8;

fn repairs(dimension: &Dimension) -> &'static [Repair] {
    match dimension.indices.is_empty() {
        true => &[Repair::Keep],
        false => &[Repair::Keep, Repair::Merge, Repair::Drop, Repair::Shift],
    }
}

/// Every element of a short dimension, and the ends of a long one.
fn singles(length: usize) -> impl Iterator<Item = usize> {
    (0..length).step_by(if length <= SHORT { 1 } else { length - 1 })
}

impl Shrinker<'_> {
    fn nth_dimension(&self, index: usize) -> Option<&Dimension> {
        self.state.layout.dimensions.values().nth(index)
    }

    /// How many elements `dimension` could lose.
    fn slack(&self, dimension: &Dimension) -> usize {
        dimension.length.saturating_sub(if self.state.keeps_rules { dimension.least } else { 0 })
    }

    /// Cuts no dimension into more than `most_pieces`, nor looks at more dimensions than that.
    pub(super) fn cut_pieces(&mut self, most_pieces: usize) -> Result<()> {
        for index in 0..most_pieces {
            let Some(dimension) = self.nth_dimension(index) else { break };
            let mut piece = dimension.length.div_ceil(2).min(self.slack(dimension));
            while piece > 0 {
                let length = self.nth_dimension(index).map_or(0, |dimension| dimension.length);
                if length / piece > most_pieces {
                    break;
                }
                self.cut_all_of_size(index, piece)?;
                piece = if piece == 3 { 2 } else { piece / 2 };
            }
        }
        Ok(())
    }

    /// Works from the end, since taking out later elements disturbs less.
    fn cut_all_of_size(&mut self, index: usize, piece: usize) -> Result<()> {
        let mut end = usize::MAX;
        while let Some(dimension) = self.nth_dimension(index).cloned() {
            if self.slack(&dimension) < piece {
                break;
            }
            end = end.min(dimension.length);
            let repairs = repairs(&dimension);
            let last = |attempt: usize| end - attempt / repairs.len() * piece;
            let candidate = |state: &State, attempt: usize| {
                let selection = Selection::of(last(attempt).saturating_sub(piece)..last(attempt));
                let cuts = [(state.layout.dimensions.values().nth(index)?, selection)];
                let repair = repairs[attempt % repairs.len()];
                remove(&state.document, &state.layout, &cuts, repair)
            };
            match self.attempt(end.div_ceil(piece) * repairs.len(), candidate)? {
                Some(attempt) => end = last(attempt).saturating_sub(piece),
                None => break,
            }
        }
        Ok(())
    }

    /// Takes out two elements at once, for failures that depend on a parity or a balance.
    pub(super) fn cut_pairs(&mut self) -> Result<()> {
        loop {
            let all = self.state.layout.dimensions.values().enumerate();
            let open: Vec<(usize, &Dimension)> = all
                .filter(|(_, dimension)| self.slack(dimension) > 0)
                .take(MOST_DIMENSIONS_PAIRED)
                .collect();
            let mut plans: Vec<(Vec<(usize, Selection)>, Repair)> = Vec::new();
            for (rank, &(index, dimension)) in open.iter().enumerate() {
                let length = dimension.length;
                for first in 0..length.min(SHORT * SHORT) {
                    let reach = if length <= SHORT { length } else { length.min(first + 2) };
                    for second in first + 1..reach {
                        let selection = Selection(vec![first..first + 1, second..second + 1]);
                        let plan = |&repair| (vec![(index, selection.clone())], repair);
                        plans.extend(repairs(dimension).iter().map(plan));
                    }
                }
                if dimension.uses.len() > 1 && dimension.indices.is_empty() {
                    for row in singles(length) {
                        let plan = |column| {
                            (vec![(index, Selection::of(row..row + 1))], Repair::Crosswise(column))
                        };
                        plans.extend(singles(length).map(plan));
                    }
                }
                // Only counts on one line, such as a grid's sides: neither is inside the other.
                let beside =
                    open[rank + 1..].iter().filter(|(_, other)| other.key.0 == dimension.key.0);
                for &(other_index, other) in beside {
                    for ours in singles(length) {
                        let one =
                            |index, element: usize| (index, Selection::of(element..element + 1));
                        let plan = |theirs| {
                            (vec![one(index, ours), one(other_index, theirs)], Repair::Keep)
                        };
                        plans.extend(singles(other.length).map(plan));
                    }
                }
            }
            let candidate = |state: &State, attempt: usize| {
                let (cuts, repair) = &plans[attempt];
                let resolve = |(index, selection): &(usize, Selection)| {
                    Some((state.layout.dimensions.values().nth(*index)?, selection.clone()))
                };
                let cuts: Vec<_> = cuts.iter().map(resolve).collect::<Option<_>>()?;
                remove(&state.document, &state.layout, &cuts, *repair)
            };
            if self.attempt(plans.len(), candidate)?.is_none() {
                return Ok(());
            }
        }
    }
}
