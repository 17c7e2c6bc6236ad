//! Guesses a description from example inputs.
//!
//! Take these two examples:
//!
//! ```text
//! 4 2         3 1
//! 70 5 9 5    8 81 20
//! 1 2         3 1
//! 4 2         2 3
//! 2 3         2 3
//! 1 4
//! 2 2
//! ```
//!
//! 1. `format` searches for the simplest order of lines that reads both to their ends (an `outline`),
//!    and for the `shape` of each line. Here: a line of two numbers, a list as long as the first, one
//!    pair fewer than the first, and as many pairs as the second.
//! 2. `fields` gathers the tokens that fill each place in that format, from all the examples.
//! 3. `bounds` finds the counts that limit other numbers. No number in a pair is above the first count.
//! 4. `numbers`, `words` and `tables` say what each field's tokens have in common: a range, an
//!    alphabet, an order. The first pairs always make a tree.
//! 5. `write` and `items` put that into words:
//!
//! ```text
//! n: 1..100, m: 1..100
//! a[n]: 1..100
//! tree(n)
//! repeat m { x: 1..n, y: 1..n where x <= y }
//! ```
//!
//! The text is then parsed like any other, so what follows cannot tell a draft from a user's description.

mod bounds;
mod fields;
mod format;
mod items;
mod numbers;
mod outline;
mod shape;
mod tables;
mod words;
mod write;

use super::document::{Blanks, Document};
use super::{Spacing, Spec};
use fields::Examples;
use format::Format;

/// Fewer examples than this may agree by chance.
const CONVINCING: usize = 12;
const ORIGIN: &str = "the draft";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To stand in for a validator. It allows nothing that no example did, apart from being smaller.
    Shrinking,
    /// To be shown, and to generate from. Its ranges are round, its counts go up to at least this,
    /// and it leaves out what a few samples have in common by chance.
    Showing { largest_size: u64 },
}

impl Spec {
    /// A description that accepts the first of `inputs`, and the others unless they are laid out
    /// differently. `None` if no format is found that the language can express.
    pub fn draft(inputs: &[&[u8]], purpose: Purpose) -> Option<Self> {
        let first = *inputs.first()?;
        let blanks = Blanks::in_inputs(inputs.iter().copied());
        let documents: Vec<Document> =
            inputs.iter().map(|input| Document::parse(input, blanks)).collect();
        let format = Format::infer(&documents.iter().collect::<Vec<_>>());
        let examples = Examples::gather(&format, &documents, inputs, purpose);
        let accepted = |text: String| {
            let spec =
                Self::parse(ORIGIN, &text).inspect_err(|error| log::debug!("{error}")).ok()?;
            let checked = spec.validate(first, Spacing::Loose);
            checked
                .inspect_err(|refusal| log::debug!("{text}refuses its example at {refusal}"))
                .ok()?;
            Some(spec)
        };
        match accepted(write::description(&examples)) {
            // Mere lines can be cut, but new ones made of their letters would be nonsense.
            None if purpose == Purpose::Shrinking => accepted(write::mere_lines(inputs)),
            draft => draft,
        }
    }
}
