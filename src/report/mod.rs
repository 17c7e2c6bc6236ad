//! Renders results. Nothing here prints: text reports are styled lines, the others strings.

pub mod bundle;
pub mod catalogue;
pub mod classroom;
pub mod columns;
pub mod contest;
pub mod difference;
pub mod document;
pub mod evidence_json;
pub mod failure;
mod fit;
pub mod groups;
pub mod history;
pub mod html;
pub mod json;
pub mod junit;
mod line;
pub mod painted;
pub mod run;
pub mod standings;
pub mod statement;
mod strengthen;
pub mod stress;
pub mod style;
pub mod verify;

pub use crate::text::time;
pub use line::{Line, Tone};

use std::path::Path;

const NARROWEST: usize = 40;
const WIDEST: usize = 240;
const SIDE_BY_SIDE_FROM: usize = 120;

/// The room that a text report has.
#[derive(Debug, Clone, Copy)]
pub struct View {
    pub width: usize,
    pub is_side_by_side: bool,
    /// The reader asked for one case, and so for all of its debug output.
    pub shows_whole_stderr: bool,
}

impl View {
    /// Without a choice, diffs go side by side where there is room.
    pub fn new(width: usize, is_side_by_side: Option<bool>) -> Self {
        Self {
            width: width.clamp(NARROWEST, WIDEST),
            is_side_by_side: is_side_by_side.unwrap_or(width >= SIDE_BY_SIDE_FROM),
            shows_whole_stderr: false,
        }
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new(100, None)
    }
}

pub fn memory(kibibytes: u64) -> String {
    format!("{:.1} MiB", kibibytes as f64 / 1024.0)
}

/// `path` from the current folder, if it is beneath it.
pub fn short_path(path: &Path) -> String {
    let within = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    within.unwrap_or(path).display().to_string()
}
