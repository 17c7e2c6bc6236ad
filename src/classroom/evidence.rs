//! Bounded extracts that explain a failed check.
//!
//! The grading journal stores these as JSON, so a field keeps its name, and a new one needs a default.

use crate::model::{Difference, Evidence, Excerpt, ShownLine};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckEvidence {
    Screen(Screen),
    /// The start of what a compiler, a command or a sanitizer said.
    Message(Excerpt),
    Difference {
        difference: Difference,
        /// What was compared with the expected text: `output`, or a file's name.
        actual_name: String,
    },
    /// From one of the problem's test cases.
    Case(Box<Evidence>),
}

/// A dialogue as the student would have seen it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Screen {
    pub command: String,
    /// The first and the last few. A gap in their numbers shows where others were left out.
    pub rows: Vec<ScreenRow>,
}

/// What was printed on a line, and what was then typed on it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ScreenRow {
    pub printed: ShownLine,
    pub typed: Option<TypedInput>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TypedInput {
    Line(String),
    EndOfFile,
}
