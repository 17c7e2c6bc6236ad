//! Why a check ended early.

use super::CheckEvidence;
use crate::compare::Rules;
use crate::diff;
use crate::error::Error;
use crate::text::{glyphs, visible};

/// The bytes that results keep of the expected and of the actual text.
const MAX_KEPT_BYTES: usize = 2000;
const MAX_QUOTE_LENGTH: usize = 200;
const MAX_MESSAGE_LINES: u64 = 30;

/// What the student's work did wrong.
#[derive(Default, Clone)]
pub struct Failure {
    pub reason: String,
    pub mismatch: Option<Mismatch>,
    /// The judge's own advice, for when the check has none.
    pub advice: Option<&'static str>,
    /// A Python check's own hint.
    pub help: Option<String>,
    /// If set, a student is told this and nothing else.
    pub public_reason: Option<String>,
    pub evidence: Vec<CheckEvidence>,
    /// The text in which hints' patterns are looked for.
    pub printed: Vec<u8>,
}

#[derive(Clone)]
pub struct Mismatch {
    pub expected: String,
    pub actual: String,
}

pub enum StepError {
    Failed(Box<Failure>),
    /// The problem or this machine is at fault, so nothing is known of the student's work.
    NotJudged(Error),
}

pub type StepResult<T = ()> = Result<T, StepError>;

impl From<Error> for StepError {
    fn from(error: Error) -> Self {
        Self::NotJudged(error)
    }
}

impl From<Failure> for StepError {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl Failure {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }

    /// With what a compiler or a command said.
    pub fn with_message(reason: impl Into<String>, text: &[u8]) -> Self {
        // Reading from memory cannot fail.
        let excerpt = diff::head(text, MAX_MESSAGE_LINES).unwrap_or_default();
        let evidence =
            if text.is_empty() { Vec::new() } else { vec![CheckEvidence::Message(excerpt)] };
        Self { evidence, printed: text.into(), ..Self::new(reason) }
    }

    pub fn of_mismatch(reason: String, expected: &[u8], actual: &[u8]) -> Self {
        let mismatch = Mismatch {
            expected: text_start(expected, MAX_KEPT_BYTES),
            actual: text_start(actual, MAX_KEPT_BYTES),
        };
        Self { mismatch: Some(mismatch), ..Self::new(reason) }
    }

    /// The difference between two texts, unless `rules` accept it.
    pub fn between(
        expected: &[u8],
        actual: &[u8],
        actual_name: &str,
        rules: &Rules,
    ) -> Option<Self> {
        let difference = diff::between(expected, actual, rules)?;
        let expected_text = expected.trim_ascii_end();
        let actual_text = actual.trim_ascii_end();
        let is_brief = |text: &[u8]| text.len() <= MAX_QUOTE_LENGTH && !text.contains(&b'\n');
        let can_quote = is_brief(expected_text) && is_brief(actual_text);
        let reason = if can_quote && difference.near_miss.is_none() {
            format!("expected {}, not {}", quote(expected_text), quote(actual_text))
        } else {
            difference.message()
        };
        let evidence = CheckEvidence::Difference { difference, actual_name: actual_name.into() };
        Some(Self { evidence: vec![evidence], ..Self::of_mismatch(reason, expected, actual) })
    }
}

pub fn text_start(bytes: &[u8], max_bytes: usize) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(max_bytes)]).into_owned()
}

/// A text within a sentence. A long one is cut short.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    if text.is_empty() {
        return "nothing".into();
    }
    if text.len() <= MAX_QUOTE_LENGTH {
        return format!("\"{}\"", visible(text));
    }
    // A character has at most four bytes.
    let start = &text[..text.len().min(4 * MAX_QUOTE_LENGTH)];
    let mut shown = String::new();
    let mut width = 0;
    for glyph in glyphs(start) {
        width += glyph.width;
        if width >= MAX_QUOTE_LENGTH - 1 {
            return format!("\"{shown}…\"");
        }
        shown += &glyph.text;
    }
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("\"{shown}{ellipsis}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_is_cut_by_its_width_and_not_by_its_bytes() {
        assert_eq!(quote(""), "nothing");
        assert_eq!(quote("a\x1b"), format!("\"{}\"", visible("a\x1b")));
        assert_eq!(quote("é".repeat(150)), format!("\"{}\"", "é".repeat(150)));
        assert_eq!(quote("a".repeat(5000)), format!("\"{}…\"", "a".repeat(198)));
    }
}
