//! C and C++ as the preprocessor reads them: logical lines, with comments and literals told apart.

use std::ops::Range;

/// One logical line. A backslash, a block comment or a raw string can spread it over several.
#[derive(Debug, Clone, PartialEq)]
pub struct CLine {
    /// Its bytes in the source, with the line break that ends it.
    pub span: Range<usize>,
    /// The physical line on which it starts, from 1.
    pub number: usize,
    /// Its text with a space for each comment, and without line continuations.
    pub code: String,
    /// The same without the contents of its literals, so that a word found here is an identifier.
    bare_code: String,
}

/// What an `#include` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HeaderName<'a> {
    pub name: &'a str,
    /// Written as `"name"`, and so looked for first beside the file that names it.
    pub is_quoted: bool,
}

impl<'a> HeaderName<'a> {
    /// The name with which `text` starts. `None` if a macro stands in its place.
    pub fn at_start_of(text: &'a str) -> Option<Self> {
        let text = text.trim_start();
        let is_quoted = text.starts_with('"');
        let (name, _) = match is_quoted {
            true => text[1..].split_once('"')?,
            false => text.strip_prefix('<')?.split_once('>')?,
        };
        Some(Self { name, is_quoted })
    }
}

impl CLine {
    /// The directive's name and what follows it, as in `("define", "N 5")`.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let text = self.code.trim().strip_prefix('#')?.trim_start();
        let (name, rest) = text.split_at(text.find(|c| !is_word_part(c)).unwrap_or(text.len()));
        Some((name, rest.trim_start()))
    }

    pub fn included(&self) -> Option<HeaderName<'_>> {
        let (_, rest) = self.directive().filter(|(name, _)| *name == "include")?;
        HeaderName::at_start_of(rest)
    }

    /// Whether it holds nothing but spaces and comments.
    pub fn is_blank(&self) -> bool {
        self.code.trim().is_empty()
    }

    /// Its identifiers, keywords and numbers.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.bare_code.split(|c| !is_word_part(c)).filter(|word| !word.is_empty())
    }
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Every byte of `source` is in one of the lines, except a byte order mark.
pub fn c_lines(source: &[u8]) -> Vec<CLine> {
    let mut start = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut number = 1;
    let mut lines = Vec::new();
    while start < source.len() {
        let mut scanner = Scanner { source, position: start, code: Vec::new(), bare: Vec::new() };
        scanner.scan_line();
        let span = start..scanner.position;
        start = span.end;
        let line_breaks = memchr::memchr_iter(b'\n', &source[span.clone()]).count();
        lines.push(CLine {
            span,
            number,
            code: String::from_utf8_lossy(&scanner.code).into_owned(),
            bare_code: String::from_utf8_lossy(&scanner.bare).into_owned(),
        });
        number += line_breaks;
    }
    lines
}

struct Scanner<'a> {
    source: &'a [u8],
    position: usize,
    code: Vec<u8>,
    bare: Vec<u8>,
}

impl Scanner<'_> {
    /// The next byte, past any line continuations.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.source[self.position..] {
                [b'\\', b'\n', ..] => self.position += 2,
                [b'\\', b'\r', b'\n', ..] => self.position += 3,
                _ => return self.source.get(self.position).copied(),
            }
        }
    }

    fn take(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.position += 1;
        Some(byte)
    }

    fn keep(&mut self, byte: u8) {
        self.code.push(byte);
        self.bare.push(byte);
    }

    fn scan_line(&mut self) {
        while let Some(byte) = self.take() {
            match (byte, self.peek()) {
                (b'\n', _) => return,
                (b'\r', Some(b'\n')) => {}
                (b'/', Some(b'/')) => {
                    while self.peek().is_some_and(|next| next != b'\n') {
                        self.position += 1;
                    }
                }
                (b'/', Some(b'*')) => {
                    self.position = self.end_of(b"*/", self.position + 1);
                    self.keep(b' ');
                }
                (b'"', _) if self.follows_raw_prefix() => self.scan_raw_string(),
                // In 1'000 it separates digits.
                (b'\'', _) if self.last_word().first().is_some_and(u8::is_ascii_digit) => {
                    self.keep(byte);
                }
                (b'"' | b'\'', _) => self.scan_literal(byte),
                _ => self.keep(byte),
            }
        }
    }

    /// The position after the next `closing` from `start`, or the end of the source.
    fn end_of(&self, closing: &[u8], start: usize) -> usize {
        let found = memchr::memmem::find(&self.source[start..], closing);
        found.map_or(self.source.len(), |offset| start + offset + closing.len())
    }

    fn last_word(&self) -> &[u8] {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'');
        self.bare.rsplit(|byte| !is_part(byte)).next().unwrap_or_default()
    }

    fn follows_raw_prefix(&self) -> bool {
        matches!(self.last_word(), b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
    }

    fn scan_raw_string(&mut self) {
        let body = self.end_of(b"(", self.position);
        let delimiter = &self.source[self.position..body.saturating_sub(1).max(self.position)];
        let end = self.end_of(&[b")", delimiter, b"\""].concat(), body);
        self.code.push(b'"');
        self.code.extend(&self.source[self.position..end]);
        self.bare.push(b' ');
        self.position = end;
    }

    /// One that is not closed ends with its line, as in `#error don't`.
    fn scan_literal(&mut self, quote: u8) {
        self.code.push(quote);
        self.bare.push(b' ');
        let mut is_escaped = false;
        while let Some(byte) = self.peek().filter(|byte| *byte != b'\n') {
            self.position += 1;
            self.code.push(byte);
            if byte == quote && !is_escaped {
                return;
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn included(source: &str) -> Vec<String> {
        let lines = c_lines(source.as_bytes());
        lines.iter().filter_map(|line| Some(line.included()?.name.to_owned())).collect()
    }

    #[test]
    fn comments_and_literals_hide_directives() {
        let source = "\u{feff}#include <a>\r\n// x \\\n#include <no>\n/*\n#include <no>\n*/ # include\"b\"\n\
            auto s = R\"x(\n#include <no>\n)\")x\";\nint n = 1'000; /*\n#include <no>\n*/\n\
            char c = '\"', *t = \"/*\\\"\";\n#inc\\\nlude <c> // d\n";
        assert_eq!(included(source), ["a", "b", "c"]);
    }

    #[test]
    fn words_are_those_outside_literals() {
        let lines = c_lines(b"\n\nputs(\"main\"); /* main\n */ go_2('m');\nx");
        assert_eq!(lines[2].words().collect::<Vec<_>>(), ["puts", "go_2"]);
        assert_eq!((lines[2].number, lines[3].number), (3, 5));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]
        #[test]
        fn the_lines_make_up_the_source(source in r#"[R"'()/*\\\n\r#a1 ]{0,40}"#) {
            let lines = c_lines(source.as_bytes());
            let joined: String = lines.iter().map(|line| &source[line.span.clone()]).collect();
            prop_assert_eq!(joined, source);
        }
    }
}
