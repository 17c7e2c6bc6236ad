//! A fault in a description, and how it is shown.

use crate::error::Error;
use crate::text::glyphs;

/// The characters that are shown on each side of a mistake.
const CONTEXT: usize = 60;

/// A position in a description. Both count from 1.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone)]
pub struct Mistake {
    pub place: Place,
    pub message: String,
}

impl Place {
    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake { place: self, message: message.into() }
    }
}

impl Mistake {
    /// Names the place, quotes its line of `text`, and points at the column.
    pub fn into_error(self, origin: &str, text: &str) -> Error {
        let Place { line, column } = self.place;
        let source =
            text.lines().nth(line.saturating_sub(1)).unwrap_or_default().replace('\t', " ");
        let glyphs = glyphs(source.as_bytes());
        let index = column.saturating_sub(1).min(glyphs.len());
        let before = &glyphs[index.saturating_sub(CONTEXT)..index];
        let after = &glyphs[index..glyphs.len().min(index + CONTEXT)];
        let quoted: String = before.iter().chain(after).map(|glyph| &*glyph.text).collect();
        let indent = " ".repeat(before.iter().map(|glyph| glyph.width).sum());
        Error::new(format!(
            "{origin}: line {line}, column {column}: {}\n  {quoted}\n  {indent}^",
            self.message
        ))
    }
}
