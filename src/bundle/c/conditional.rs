//! One `#if … #endif`, as its branches are passed. Decided branches lose their directives.

use super::condition::Macros;

#[derive(Default)]
pub struct Conditional {
    /// Whether the lines of the current branch go into the bundle.
    pub is_kept: bool,
    /// A branch is certain to be taken if none before it is, so the later ones never are.
    is_settled: bool,
    /// The macros for the next branch. `None` until a branch is left for the site to decide.
    before: Option<Macros>,
    /// The macros at the ends of the kept branches so far.
    after: Option<Macros>,
}

/// What stands in the bundle for the directive that starts a branch.
pub enum Opening {
    Nothing,
    If,
    Elif,
    Else,
}

impl Conditional {
    /// One that lies within a dropped branch.
    pub fn dropped() -> Self {
        Self { is_settled: true, ..Self::default() }
    }

    /// Whether its directives stay in the bundle.
    pub fn is_undecided(&self) -> bool {
        self.before.is_some()
    }

    /// Ends the current branch, and leaves in `macros` what the next one's condition sees.
    pub fn leave_branch(&mut self, macros: &mut Macros) {
        if let Some(before) = self.before.as_ref().filter(|_| self.is_kept) {
            let at_end = std::mem::replace(macros, before.clone());
            self.after = Some(match &self.after {
                Some(earlier) => earlier.merged_with(&at_end),
                None => at_end,
            });
        }
        self.is_kept = false;
    }

    pub fn enter_branch(&mut self, holds: Option<bool>, macros: &Macros) -> Opening {
        self.is_kept = !self.is_settled && holds != Some(false);
        if !self.is_kept {
            return Opening::Nothing;
        }
        self.is_settled = holds.is_some();
        match (self.is_undecided(), self.is_settled) {
            (false, true) => Opening::Nothing,
            (true, true) => Opening::Else,
            (true, false) => Opening::Elif,
            (false, false) => {
                self.before = Some(macros.clone());
                Opening::If
            }
        }
    }

    /// After `#ifndef NAME`, any other branch has it defined. This keeps a guarded header from
    /// being copied again and again.
    pub fn otherwise_has(&mut self, name: &str) {
        self.before.iter_mut().for_each(|macros| macros.set(name, true));
    }

    /// Leaves in `macros` what holds after the `#endif`.
    pub fn close(mut self, macros: &mut Macros) {
        self.leave_branch(macros);
        if let Some(after) = self.after {
            *macros = if self.is_settled { after } else { after.merged_with(macros) };
        }
    }
}
