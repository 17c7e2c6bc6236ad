//! An input as lines of tokens.

use super::number::Number;
use std::borrow::Cow;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Token {
    /// Only an integer that prints back as it was written.
    Number(i64),
    Word(Arc<[u8]>),
}

impl Token {
    pub fn new(text: &[u8]) -> Self {
        let is_plain = matches!(text, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
        let number = || str::from_utf8(text).ok()?.parse().ok();
        is_plain.then(number).flatten().map_or_else(|| Self::Word(text.into()), Self::Number)
    }

    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Word(_) => None,
        }
    }

    /// The value of any number: also a real one, or an integer beyond 64 bits.
    pub fn value(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(Number::from(*number)),
            Self::Word(text) => Number::parse(text),
        }
    }

    /// The value of a 64-bit integer, or of a number with a decimal point.
    pub fn real(&self) -> Option<Number> {
        self.value().filter(|value| value.decimals > 0 || self.number().is_some())
    }

    pub fn is_numeric(&self) -> bool {
        self.real().is_some() || self.text().iter().all(u8::is_ascii_digit)
    }

    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Word(text) => Cow::Borrowed(text),
        }
    }

    pub fn letters(&self) -> Vec<Letter> {
        letters_of(&self.text()).collect()
    }

    /// In letters.
    pub fn length(&self) -> usize {
        letters_of(&self.text()).count()
    }

    pub fn spelled(letters: impl IntoIterator<Item = Letter>) -> Self {
        Self::new(&letters.into_iter().flat_map(Letter::bytes).collect::<Vec<_>>())
    }
}

/// The characters of `text`. A byte that is not UTF-8 is a letter by itself.
pub fn letters_of(text: &[u8]) -> impl Iterator<Item = Letter> {
    text.utf8_chunks().flat_map(|chunk| {
        let stray_bytes = chunk.invalid().iter().map(|&byte| Letter::new(&[byte]));
        chunk.valid().chars().map(Letter::from).chain(stray_bytes)
    })
}

/// The bytes of one character, so that no cut falls inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter([u8; 4], u8);

impl Letter {
    pub fn new(bytes: &[u8]) -> Self {
        let mut padded = [0; 4];
        padded[..bytes.len()].copy_from_slice(bytes);
        Self(padded, bytes.len() as u8)
    }

    pub fn bytes(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().take(self.1.into())
    }

    pub fn first_byte(self) -> u8 {
        self.0[0]
    }

    /// `None` for a byte that is not UTF-8.
    pub fn to_char(self) -> Option<char> {
        str::from_utf8(&self.0[..self.1.into()]).ok()?.chars().next()
    }

    pub fn is_blank(self) -> bool {
        self.first_byte().is_ascii_whitespace()
    }
}

impl From<char> for Letter {
    fn from(character: char) -> Self {
        let mut bytes = [0; 4];
        let length = character.encode_utf8(&mut bytes).len();
        Self(bytes, length as u8)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub tokens: Vec<Token>,
    pub(super) ends_in_blank: bool,
}

/// Where a token is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub rows: Vec<Row>,
    pub(super) ends_in_newline: bool,
}

/// What blanks mean in the lines that are not all numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Blanks {
    Separate,
    /// They are characters, as in a sentence or a maze, and such a line is one token.
    AreText,
}

impl Blanks {
    pub fn in_inputs<'a>(inputs: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let is_uneven = |line: &[u8]| {
            line.starts_with(b" ")
                || line.contains(&b'\t')
                || line.windows(2).any(|pair| pair == b"  ")
        };
        let mut lines = inputs.into_iter().flat_map(|input| input.split(|&byte| byte == b'\n'));
        match lines.any(|line| is_uneven(line) && !is_all_numbers(line)) {
            true => Self::AreText,
            false => Self::Separate,
        }
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = Token> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(Token::new)
}

fn is_all_numbers(line: &[u8]) -> bool {
    words(line).next().is_some() && words(line).all(|token| token.real().is_some())
}

impl Document {
    pub fn parse(input: &[u8], blanks: Blanks) -> Self {
        let row = |line: &[u8]| {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            match blanks == Blanks::AreText && !line.is_empty() && !is_all_numbers(line) {
                true => Row { tokens: vec![Token::new(line)], ends_in_blank: false },
                false => Row { tokens: words(line).collect(), ends_in_blank: line.ends_with(b" ") },
            }
        };
        Self {
            rows: input.split_inclusive(|&byte| byte == b'\n').map(row).collect(),
            ends_in_newline: input.ends_with(b"\n"),
        }
    }

    pub fn render(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for row in &self.rows {
            let start = text.len();
            // An empty string is a token too, but takes no room.
            for token in row.tokens.iter().map(Token::text).filter(|token| !token.is_empty()) {
                text.extend_from_slice(&token);
                text.push(b' ');
            }
            if text.len() > start && !row.ends_in_blank {
                text.pop();
            }
            text.push(b'\n');
        }
        if !self.ends_in_newline {
            text.pop();
        }
        text
    }

    pub fn line(&self, line: usize) -> &[Token] {
        &self.rows[line].tokens
    }

    /// The number of lines, without the empty ones at the end.
    pub fn filled_lines(&self) -> usize {
        self.rows.iter().rposition(|row| !row.tokens.is_empty()).map_or(0, |last| last + 1)
    }

    /// A copy with these tokens replaced.
    pub fn with(&self, changes: impl IntoIterator<Item = (Cell, Token)>) -> Self {
        let mut copy = self.clone();
        changes.into_iter().for_each(|(cell, token)| copy[cell] = token);
        copy
    }
}

impl std::ops::Index<Cell> for Document {
    type Output = Token;

    fn index(&self, cell: Cell) -> &Token {
        &self.rows[cell.line].tokens[cell.column]
    }
}

impl std::ops::IndexMut<Cell> for Document {
    fn index_mut(&mut self, cell: Cell) -> &mut Token {
        &mut self.rows[cell.line].tokens[cell.column]
    }
}
