//! Descriptions of inputs. One description is a generator, a validator, and the shrinker's
//! knowledge of a format.
//!
//! ```text
//! n: 2..2e5, q: 1..2e5              3 1
//! a[n]: -1e9..1e9                   7 -2 7
//! tree(n)                           1 3
//!                                   3 2
//! repeat q { l: 1..n, r: l..n }     2 3
//! ```
//!
//! `parse` turns the text on the left into a `model`: lines, repeats and variables. From there:
//!
//! - `generate` makes the input on the right, from a seed and a size.
//! - `read` goes through an input, and says where it breaks the description. It can also note the
//!   input's `layout`: that `n` counts the items of `a` and the edges, and that the edges' ends, `l`
//!   and `r` are indices into it. So the shrinker knows what must go with a vertex.
//! - `draft` goes the other way, and guesses the text on the left from inputs like that on the right.
//!
//! docs/descriptions.md is the language's manual. Nothing here runs a program.

mod document;
mod draft;
mod expression;
mod generate;
mod interval;
mod layout;
mod limits;
mod mistake;
mod model;
mod number;
mod number_set;
mod parse;
mod pattern;
mod properties;
mod random;
mod read;
#[cfg(test)]
pub(crate) mod tests;

pub use document::{Blanks, Cell, Document, Letter, Token};
pub use draft::Purpose;
pub use expression::VariableId;
pub use layout::{Dimension, Group, Items, Kind, Layout, Pairing};
pub use number::Number;
pub use read::{Findings, Reading, Refusal, Spacing};

use crate::error::{Error, Result};
use crate::text::read_text;
use expression::Expression;
use model::{Block, Domain, Sum, Variable};
use std::path::Path;

/// The name under which a description is found in a problem or beside a solution.
pub const FILE_NAME: &str = "input.spec";
const MAX_TEXT_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub struct Spec {
    /// Its file, or what else messages call it.
    origin: String,
    text: String,
    body: Block,
    variables: Vec<Variable>,
    /// What the generator must keep possible: requirements, and what the statements imply.
    conditions: Vec<Expression>,
    sums: Vec<Sum>,
    largest_size: Option<u64>,
}

impl Spec {
    /// An error names `origin`, and shows the line and the column of the mistake.
    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        if text.len() > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 10;
            return Err(Error::new(format!("{origin}: is larger than the limit of {limit} KiB")));
        }
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        parse::parse(origin, text).map_err(|mistake| mistake.into_error(origin, text))
    }

    /// `origin` is what messages call the file.
    pub fn load(origin: &str, path: &Path) -> Result<Self> {
        Self::parse(origin, &read_text(path)?)
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The size at which its inputs are largest, up to a million. `None` if it counts nothing.
    pub fn largest_size(&self) -> Option<u64> {
        self.largest_size
    }

    /// The letters that a string may have.
    pub fn alphabet_of(&self, variable: VariableId) -> &[Letter] {
        match &self.variables[variable].domain {
            Domain::Text(text) => &text.alphabet,
            _ => &[],
        }
    }

    /// The words among which a variable chooses.
    pub fn choices_of(&self, variable: VariableId) -> &[Vec<u8>] {
        match &self.variables[variable].domain {
            Domain::Words(words) => words,
            _ => &[],
        }
    }
}
