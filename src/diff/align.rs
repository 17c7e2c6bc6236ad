//! Lines up two sequences of texts.

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};
use std::time::Instant;

/// Calls Myers' algorithm itself: `similar`'s shorter forms add every other one to the binary,
/// once for each type of text. Past `deadline` the result is coarser.
pub fn align(old: &[&[u8]], new: &[&[u8]], deadline: Option<Instant>) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut steps, old, 0..old.len(), new, 0..new.len(), deadline);
    steps.into_inner().into_inner().into_ops()
}
