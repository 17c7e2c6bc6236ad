//! Takes the tokens of one line in turn.

use super::Refusal;
use crate::spec::document::{Letter, letters_of};
use crate::text::visible;

const SHOWN_BYTES: usize = 30;

/// The line that is being read.
pub struct Cursor<'a> {
    pub text: &'a [u8],
    pub line: usize,
    pub offset: usize,
    pub tokens: Vec<&'a [u8]>,
    /// Where each token starts.
    pub starts: Vec<usize>,
    /// A string has taken the rest of the line, blanks and all.
    pub has_free_text: bool,
}

impl<'a> Cursor<'a> {
    pub fn next_start(&self) -> usize {
        self.text.len() - self.text[self.offset..].trim_ascii_start().len()
    }

    pub fn is_at_end(&self) -> bool {
        self.next_start() == self.text.len()
    }

    pub fn take(&mut self, start: usize, end: usize) -> &'a [u8] {
        self.offset = end;
        self.starts.push(start);
        self.tokens.push(&self.text[start..end]);
        &self.text[start..end]
    }

    /// Empty at the end of the line.
    pub fn token(&mut self) -> &'a [u8] {
        let start = self.next_start();
        let length = self.text[start..].iter().position(u8::is_ascii_whitespace);
        self.take(start, length.map_or(self.text.len(), |length| start + length))
    }

    pub fn rest(&mut self) -> &'a [u8] {
        self.has_free_text = true;
        let separator = usize::from(self.offset > 0 && self.offset < self.text.len());
        self.take(self.offset + separator, self.text.len())
    }

    /// Where the last token starts.
    pub fn last_start(&self) -> Option<usize> {
        self.starts.last().copied()
    }

    /// The last token is not what the description has there.
    pub fn wrong_shape(&self, message: String) -> Refusal {
        Refusal { line: self.line, offset: self.last_start(), message }
    }

    pub fn expected(&self, wanted: &str) -> Refusal {
        let found = match self.tokens.last() {
            Some(token) if !token.is_empty() => quoted(token),
            _ => "the end of the line".into(),
        };
        self.wrong_shape(format!("expected {wanted}, found {found}"))
    }

    /// The first blank that is not a single space between two tokens.
    pub fn stray_blank(&self) -> Option<usize> {
        let is_stray = |(offset, byte): (usize, &u8)| {
            let is_between = offset > 0
                && self.text.get(offset + 1).is_some_and(|next| !next.is_ascii_whitespace());
            byte.is_ascii_whitespace() && !(*byte == b' ' && is_between)
        };
        self.text.iter().enumerate().position(is_stray).filter(|_| !self.has_free_text)
    }
}

pub fn quoted(token: &[u8]) -> String {
    let more = if token.len() > SHOWN_BYTES { "…" } else { "" };
    let start: Vec<u8> = letters_of(token).take(SHOWN_BYTES).flat_map(Letter::bytes).collect();
    format!("\"{}{more}\"", visible(start))
}
