//! Reduces a failing input while it keeps failing. It runs nothing itself: an `Oracle` does.
//!
//! Say that a solution fails whenever two neighbours in a tree have equal values, on this input:
//!
//! ```text
//! description       input          cut vertex 1    cut vertex 3    lower the values
//! n: 1..100         4              3               2               2
//! a[n]: 1..1e9      70 52 52 9     52 52 9         52 52           1 1
//! tree(n)           1 2            1 2             1 2             1 2
//!                   2 3            2 3
//!                   3 4
//! ```
//!
//! Reading the input by its description gives a `Layout`. That says that `n` is a *dimension*: it
//! counts the items of `a` and the edges, and bounds the edges' ends. So `remove` can cut a vertex:
//! it lowers `n`, drops the vertex's item, merges the vertex into a neighbour and renumbers the rest.
//! `sizes` chooses what to cut, and `values` then makes numbers and letters plainer. A candidate is
//! run only if the description accepts it, and kept only if it still fails.
//!
//! Where the user has no description, `Spec::draft` makes one from examples. Where there is a
//! validator, the draft gives only the shape, and `blind` edits are tried as well.

mod blind;
mod plainness;
mod remove;
mod sizes;
#[cfg(test)]
mod tests;
mod values;

use crate::error::Result;
use crate::spec::{Blanks, Document, Layout, Purpose, Reading, Spacing, Spec, Token};
use plainness::is_simpler;

/// Rounds go from a few large pieces to many small ones, so that a short budget is spent well.
const MOST_PIECES: [usize; 3] = [8, 64, 2048];

/// Makes the candidate with a number, or `None` if there is none worth running.
pub type Candidates<'a> = dyn Fn(usize) -> Option<Vec<u8>> + Sync + 'a;

pub trait Oracle {
    /// The first of `count` candidates that still fails, which becomes the best input so far.
    /// An error ends the shrinking.
    fn first_failing(&mut self, count: usize, candidates: &Candidates) -> Result<Option<usize>>;
}

/// Shrinks an input that `spec` accepts, and tries none that it does not.
pub fn shrink_by(spec: &Spec, input: &[u8], oracle: &mut dyn Oracle) -> Result<()> {
    Shrinker::run(spec, true, input, oracle).map(drop)
}

/// Shrinks an input that has no description. `examples` are other valid inputs. `is_validated` says
/// that `oracle` refuses invalid ones.
pub fn shrink(
    input: &[u8],
    examples: &[Vec<u8>],
    is_validated: bool,
    oracle: &mut dyn Oracle,
) -> Result<()> {
    let blanks = Blanks::in_inputs(examples.iter().map(Vec::as_slice).chain([input]));
    let mut examples: Vec<Vec<u8>> =
        examples.iter().filter(|example| *example != input).cloned().collect();
    let mut best = input.to_vec();
    loop {
        let before = best.clone();
        let inputs: Vec<&[u8]> =
            std::iter::once(&before).chain(&examples).map(Vec::as_slice).collect();
        if let Some(draft) = Spec::draft(&inputs, Purpose::Shrinking) {
            log::debug!("shrinking by this draft:\n{}", draft.text());
            best = Shrinker::run(&draft, !is_validated, &before, oracle)?;
        }
        if !is_validated {
            return Ok(());
        }
        let document = Document::parse(&best, blanks);
        let blindly = blind::shrink(document.clone(), oracle)?;
        if blindly == document {
            return Ok(());
        }
        examples.push(before);
        best = blindly.render();
    }
}

/// The best input so far.
struct State<'a> {
    spec: &'a Spec,
    /// Whether candidates must keep the description's rules, and not only its shape.
    keeps_rules: bool,
    /// An input that was strictly spaced stays so, since it may be saved among a problem's cases.
    spacing: Spacing,
    text: Vec<u8>,
    document: Document,
    layout: Layout,
}

impl State<'_> {
    /// `document` as text, if it is worth running. Numbers that an edit left outside their ranges
    /// are first brought back inside.
    fn consider(&self, document: &Document) -> Option<Vec<u8>> {
        let mut text = document.render();
        let mut findings = self.spec.examine(&text, self.spacing).ok()?;
        if self.keeps_rules && !findings.repairs.is_empty() {
            let repairs = findings.repairs.iter();
            let repairs =
                repairs.map(|(cell, number)| (*cell, Token::new(number.to_string().as_bytes())));
            text = self.spec.read(&text)?.document.with(repairs).render();
            findings = self.spec.examine(&text, self.spacing).ok()?;
        }
        let is_allowed = findings.refusal.is_none() || !self.keeps_rules;
        (is_allowed && is_simpler(&text, &self.text)).then_some(text)
    }
}

struct Shrinker<'a> {
    state: State<'a>,
    oracle: &'a mut dyn Oracle,
}

impl Shrinker<'_> {
    /// Returns the best input.
    fn run(
        spec: &Spec,
        keeps_rules: bool,
        input: &[u8],
        oracle: &mut dyn Oracle,
    ) -> Result<Vec<u8>> {
        let Some(Reading { document, layout }) = spec.read(input) else {
            return Ok(input.to_vec());
        };
        let is_strict = spec.validate(input, Spacing::Strict).is_ok();
        let spacing = if is_strict { Spacing::Strict } else { Spacing::Loose };
        let state = State { spec, keeps_rules, spacing, text: input.to_vec(), document, layout };
        let mut shrinker = Shrinker { state, oracle };
        let mut effort = 0;
        loop {
            let before = shrinker.state.text.clone();
            match MOST_PIECES.get(effort) {
                Some(&most_pieces) => {
                    shrinker.cut_pieces(most_pieces)?;
                    if shrinker.state.text == before {
                        shrinker.simplify_in_bulk(most_pieces)?;
                    }
                }
                None if effort == MOST_PIECES.len() => {
                    shrinker.cut_pairs()?;
                    shrinker.lower_each()?;
                }
                None => return Ok(before),
            }
            effort = if shrinker.state.text == before { effort + 1 } else { 0 };
        }
    }

    /// Moves to the first of `count` edited documents that still fails, and returns its number.
    fn attempt(
        &mut self,
        count: usize,
        edit: impl Fn(&State, usize) -> Option<Document> + Sync,
    ) -> Result<Option<usize>> {
        let state = &self.state;
        let candidate = |attempt| state.consider(&edit(state, attempt)?);
        let found = self.oracle.first_failing(count, &candidate)?;
        if let Some(text) = found.and_then(candidate)
            && let Some(Reading { document, layout }) = state.spec.read(&text)
        {
            self.state = State { text, document, layout, ..self.state };
        }
        Ok(found)
    }
}
