//! Reduces a failing input while it keeps failing. It runs nothing itself: an `Oracle` does.
//!
//! The input's format is worked out from examples (`format`), which tells what each count counts
//! (`layout`). Elements are then taken out (`sizes`) and values lowered (`values`). With no
//! validator, what the examples have in common stands in for one (`constraints`).

mod blind;
mod bounds;
mod constraints;
mod document;
mod format;
mod invariants;
mod layout;
mod outline;
mod remove;
mod shape;
mod sizes;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use crate::error::Result;
use constraints::InferredConstraints;
use document::{Blanks, Document, is_simpler};
use layout::Layout;

/// Rounds go from a few large pieces to many small ones, so that a short budget is spent well.
const MOST_PIECES: [usize; 3] = [8, 64, 2048];

/// Makes the candidate with a number, or `None` if there is none worth running.
pub type Candidates<'a> = dyn Fn(usize) -> Option<Vec<u8>> + Sync + 'a;

pub trait Oracle {
    /// The first of `count` candidates that still fails, which becomes the best input so far.
    /// An error ends the shrinking.
    fn first_failing(&mut self, count: usize, candidates: &Candidates) -> Result<Option<usize>>;
}

/// `examples` are other valid inputs. `is_validated` says that `oracle` refuses invalid ones.
pub fn shrink(
    input: &[u8],
    examples: &[Vec<u8>],
    is_validated: bool,
    oracle: &mut dyn Oracle,
) -> Result<()> {
    let blanks = Blanks::in_inputs(examples.iter().map(Vec::as_slice).chain([input]));
    let mut examples: Vec<Document> = examples
        .iter()
        .filter(|example| *example != input)
        .map(|text| Document::parse(text, blanks))
        .collect();
    let mut document = Document::parse(input, blanks);
    loop {
        let constraints = InferredConstraints::learn(
            &std::iter::once(&document).chain(&examples).collect::<Vec<_>>(),
        );
        let before = document.clone();
        if let Some(layout) = constraints.read(&document) {
            let state =
                State { text: document.render(), document, layout, constraints, is_validated };
            let mut shrinker = Shrinker { state, oracle };
            shrinker.run()?;
            document = shrinker.state.document;
        }
        if !is_validated {
            return Ok(());
        }
        let blindly = blind::shrink(document.clone(), oracle)?;
        if blindly == document {
            return Ok(());
        }
        examples.push(before);
        document = blindly;
    }
}

/// The best input so far.
struct State {
    document: Document,
    text: Vec<u8>,
    layout: Layout,
    constraints: InferredConstraints,
    is_validated: bool,
}

impl State {
    /// `document` as text and by its format, if it is worth running.
    fn consider(&self, document: &Document) -> Option<(Vec<u8>, Layout)> {
        let text = Some(document.render()).filter(|text| is_simpler(text, &self.text))?;
        let layout = self.constraints.read(document)?;
        (self.is_validated || self.constraints.admits(document, &layout)).then_some((text, layout))
    }
}

struct Shrinker<'a> {
    state: State,
    oracle: &'a mut dyn Oracle,
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<()> {
        let mut effort = 0;
        loop {
            let before = self.state.text.clone();
            match MOST_PIECES.get(effort) {
                Some(&most_pieces) => {
                    self.cut_pieces(most_pieces)?;
                    if self.state.text == before {
                        self.simplify_in_bulk(most_pieces)?;
                    }
                }
                None if effort == MOST_PIECES.len() => {
                    self.cut_pairs()?;
                    self.lower_each()?;
                }
                None => return Ok(()),
            }
            effort = if self.state.text == before { effort + 1 } else { 0 };
        }
    }

    /// Moves to the first of `count` edited documents that still fails, and returns its number.
    fn attempt(
        &mut self,
        count: usize,
        edit: impl Fn(&State, usize) -> Option<Document> + Sync,
    ) -> Result<Option<usize>> {
        let state = &self.state;
        let candidate = |attempt| Some(state.consider(&edit(state, attempt)?)?.0);
        let found = self.oracle.first_failing(count, &candidate)?;
        if let Some(document) = found.and_then(|attempt| edit(state, attempt))
            && let Some((text, layout)) = state.consider(&document)
        {
            (self.state.document, self.state.text, self.state.layout) = (document, text, layout);
        }
        Ok(found)
    }
}
