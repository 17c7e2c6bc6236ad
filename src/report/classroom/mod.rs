//! Renders checks and gradebooks: as text, as documents for programs, and as pages.

pub mod documents;
mod evidence;
pub mod html;
pub mod spreadsheet;
pub mod text;

use crate::classroom::Outcome;
use crate::report::Tone;

fn mark(outcome: Outcome) -> (&'static str, Tone) {
    match outcome {
        Outcome::Passed => (":)", Tone::Good),
        Outcome::Failed => (":(", Tone::Bad),
        Outcome::Skipped => (":|", Tone::Caution),
        Outcome::Error => (":?", Tone::Caution),
    }
}

/// Rounded down, so that only everything is 100%.
fn percent(part: f64, whole: f64) -> String {
    if whole > 0.0 { format!("{}%", (100.0 * part / whole + 1e-9).floor()) } else { "-".into() }
}
