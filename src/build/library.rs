//! Libraries that a source asks for by including their header.

use super::template::Values;
use super::unit::Unit;
use crate::cache::Key;
use std::path::Path;

/// Adds whatever `supply` depends on.
pub fn identify(_unit: &Unit, _key: &mut Key) {}

/// Puts files in the working folder (`inside`, to the compiler), and appends to `flags`.
pub fn supply(
    _unit: &Unit,
    _work: &Path,
    _inside: &Path,
    _values: &mut Values,
) -> std::io::Result<()> {
    Ok(())
}
