//! What went into a bundle, and how it fared alone.

use super::{Line, Tone, View, failure, run};
use crate::bundle::Bundle;
use crate::text::count;
use crate::workspace::bundle_trial::Trial;

const COMPILER_LINES: usize = 30;

/// `trial` is `None` if the user went without one.
pub fn summary(bundle: &Bundle, trial: Option<&Trial>) -> Line {
    let kibibytes = bundle.text.len().div_ceil(1024);
    let inlined = count(bundle.inlined.len(), "file");
    let line = Line::new(Tone::Plain, format!("bundle of {kibibytes} KiB, {inlined} copied in: "));
    match trial {
        None => line.with(Tone::Caution, "not tested"),
        Some(Trial::Compiled) => {
            line.with(Tone::Caution, "it compiles alone; there are no cases to run")
        }
        Some(Trial::NotCompiled(_)) => line.with(Tone::Bad, "it does not compile alone"),
        Some(Trial::Ran(tested)) => line.join(run::summary(tested)),
    }
}

/// Why a trial failed.
pub fn details(trial: &Trial, view: View) -> Vec<Line> {
    match trial {
        Trial::NotCompiled(text) => failure::message(text, Tone::Plain, COMPILER_LINES),
        Trial::Ran(tested) if !trial.has_passed() => run::details(tested, view, &|_| None),
        _ => Vec::new(),
    }
}
