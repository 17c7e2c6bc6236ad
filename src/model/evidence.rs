//! Bounded extracts that explain a failure. Their size does not depend on the size of the case.
//!
//! History stores these as JSON, so a field keeps its name, and a new one needs a default.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A line, or the part of it that matters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ShownLine {
    pub number: u64,
    #[serde(with = "text_or_bytes")]
    pub bytes: Vec<u8>,
    pub cut_before: bool,
    pub cut_after: bool,
}

/// A few lines of a text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<ShownLine>,
    pub total_lines: u64,
}

/// A line of the answer beside the corresponding line of the output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum DiffRow {
    Same {
        expected: ShownLine,
        actual: ShownLine,
    },
    /// A side is `None` where it has no such line.
    Changed {
        expected: Option<ShownLine>,
        actual: Option<ShownLine>,
        /// The byte of each side at which they first differ.
        focus: (usize, usize),
    },
}

/// The first mismatch, and the lines around it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// As in `line 1, column 21: expected "1", got "2"`.
    pub summary: String,
    pub rows: Vec<DiffRow>,
    pub expected_lines: u64,
    pub actual_lines: u64,
    /// Says so when only spacing, letter case or rounding differs.
    pub near_miss: Option<String>,
}

impl Difference {
    /// The summary, and the near miss if it was one.
    pub fn message(&self) -> String {
        match &self.near_miss {
            Some(note) => format!("{} ({note})", self.summary),
            None => self.summary.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// A line of an interactive run. Its number counts both sides' lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Utterance {
    pub speaker: Speaker,
    pub line: ShownLine,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Evidence {
    pub input: Excerpt,
    pub input_path: Option<PathBuf>,
    pub difference: Option<Difference>,
    /// Shown where there is no difference to show.
    pub output: Option<Excerpt>,
    pub answer: Option<Excerpt>,
    pub stderr: Excerpt,
    pub transcript: Vec<Utterance>,
    /// Where the whole of each text is kept. An empty text has no file.
    pub output_path: Option<PathBuf>,
    pub answer_path: Option<PathBuf>,
    pub stderr_path: Option<PathBuf>,
    pub dialogue_path: Option<PathBuf>,
}

/// Bytes as a string where they are UTF-8, and otherwise as a list of numbers.
mod text_or_bytes {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(bytes) {
            Ok(text) => text.serialize(serializer),
            Err(_) => bytes.serialize(serializer),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into_bytes(),
            Stored::Bytes(bytes) => bytes,
        })
    }
}
