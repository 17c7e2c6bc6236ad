//! Splits a description into lexemes. It takes numbers and signs as statements print them.

use crate::spec::mistake::{Mistake, Place};
use crate::spec::number::{MAX_DECIMALS, Number};
use crate::text::visible;

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
const MAX_DIGITS: u32 = 30;

/// Each way of writing a symbol, with the one that the parser knows. Longer ones come first.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 46] = [
    ("...", ".."), ("..=", ".."), ("..", ".."), ("…", ".."), ("**", "^"), ("<<", "<<"),
    ("<=", "<="), (">=", ">="), ("==", "="), ("!=", "!="), ("&&", "and"), ("||", "or"),
    ("≤", "<="), ("⩽", "<="), ("≦", "<="), ("≥", ">="), ("⩾", ">="), ("≧", ">="), ("≠", "!="),
    ("−", "-"), ("–", "-"), ("‐", "-"), ("×", "*"), ("·", "*"), ("⋅", "*"), ("：", ":"),
    ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"), ("<", "<"), (">", ">"),
    ("=", "="), (":", ":"), (",", ","), ("|", "|"), ("(", "("), (")", ")"), ("[", "["), ("]", "]"),
    ("{", "{"), ("}", "}"), ("∑", "sum"), ("Σ", "sum"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Number(Number),
    Name(String),
    /// What was between the quotation marks, with its backslashes.
    Quoted(String),
    Symbol(&'static str),
    /// A line break or a semicolon.
    LineEnd,
    End,
}

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub kind: Kind,
    pub place: Place,
    /// Its bytes in the description.
    pub span: std::ops::Range<usize>,
}

struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    place: Place,
    open_parentheses: usize,
    lexemes: Vec<Lexeme>,
}

/// The last lexeme is `End`.
pub fn lex(text: &str) -> Result<Vec<Lexeme>, Mistake> {
    let place = Place { line: 1, column: 1 };
    let mut lexer = Lexer { text, offset: 0, place, open_parentheses: 0, lexemes: Vec::new() };
    while let Some(next) = lexer.rest().chars().next() {
        let (place, start) = (lexer.place, lexer.offset);
        let kinds = lexer.read(next).map_err(|message| place.mistake(message))?;
        let span = start..lexer.offset;
        lexer.lexemes.extend(kinds.into_iter().map(|kind| Lexeme {
            kind,
            place,
            span: span.clone(),
        }));
    }
    // A mistake at the end is shown on the last line that says anything.
    let last = lexer.lexemes.iter().rfind(|lexeme| lexeme.kind != Kind::LineEnd);
    let place = last.map_or(place, |last| Place {
        column: last.place.column + text[last.span.clone()].chars().count(),
        ..last.place
    });
    lexer.lexemes.push(Lexeme { kind: Kind::End, place, span: text.len()..text.len() });
    Ok(lexer.lexemes)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken = &self.rest()[..bytes];
        self.offset += bytes;
        self.place.column += taken.chars().count();
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|character| !wanted(character)).unwrap_or(self.rest().len()))
    }

    fn read(&mut self, next: char) -> Result<Vec<Kind>, String> {
        if next == '\n' || next == ';' {
            self.take(1);
            if next == '\n' {
                self.place = Place { line: self.place.line + 1, column: 1 };
            }
            return Ok(vec![Kind::LineEnd]);
        }
        if next == '#' || self.rest().starts_with("//") {
            self.take_while(|character| character != '\n');
            return Ok(Vec::new());
        }
        if next.is_whitespace() || matches!(next, '\u{FEFF}' | '\u{200B}') {
            self.take(next.len_utf8());
            return Ok(Vec::new());
        }
        if let Some(&(written, symbol)) =
            SYMBOLS.iter().find(|(written, _)| self.rest().starts_with(written))
        {
            self.take(written.len());
            match symbol {
                "(" => self.open_parentheses += 1,
                ")" => self.open_parentheses = self.open_parentheses.saturating_sub(1),
                "and" | "or" | "sum" => return Ok(vec![Kind::Name(symbol.into())]),
                _ => {}
            }
            return Ok(vec![Kind::Symbol(symbol)]);
        }
        Ok(match next {
            '0'..='9' => vec![Kind::Number(self.number()?)],
            '"' | '“' | '”' | '„' => {
                vec![self.quoted(next, if next == '"' { "\"" } else { "”“\"" })?]
            }
            '\'' | '‘' | '’' => vec![self.quoted(next, "'’")?],
            _ if next == '⁻' || SUPERSCRIPTS.contains(&next) => {
                vec![Kind::Symbol("^"), Kind::Number(self.superscript()?)]
            }
            _ if next.is_alphabetic() || next == '_' => {
                let is_in_name = |character: char| {
                    (character.is_alphanumeric() && !SUPERSCRIPTS.contains(&character))
                        || character == '_'
                };
                vec![Kind::Name(self.take_while(is_in_name).into())]
            }
            _ => return Err(format!("`{}` means nothing here", visible(next.to_string()))),
        })
    }

    fn quoted(&mut self, opening: char, closings: &str) -> Result<Kind, String> {
        self.take(opening.len_utf8());
        let mut is_escaped = false;
        for (offset, character) in self.rest().char_indices() {
            if character == '\n' {
                break;
            }
            if !is_escaped && closings.contains(character) {
                let content = self.take(offset);
                self.take(character.len_utf8());
                return Ok(Kind::Quoted(content.into()));
            }
            is_escaped = !is_escaped && character == '\\';
        }
        Err("this quotation mark is not closed".into())
    }

    fn superscript(&mut self) -> Result<Number, String> {
        let sign = if self.take_while(|character| character == '⁻').is_empty() { 1 } else { -1 };
        let raised = self.take_while(|character| SUPERSCRIPTS.contains(&character));
        if !(1..=2).contains(&raised.chars().count()) {
            return Err("an exponent has one or two digits".into());
        }
        let digits = raised
            .chars()
            .filter_map(|digit| SUPERSCRIPTS.iter().position(|known| *known == digit));
        Ok(Number::from(sign * digits.fold(0, |value, digit| value * 10 + digit as i64)))
    }

    /// Passes over a separator of thousands, as in `200,000`, `200 000`, `200'000` or `200_000`.
    fn skip_separator(&mut self) -> bool {
        let Some(separator) = self.rest().chars().next() else { return false };
        let after = &self.rest()[separator.len_utf8()..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let separates = match separator {
            '_' => digits > 0,
            '\'' | '\u{A0}' | '\u{2009}' | '\u{202F}' => digits == 3,
            // These two also stand between numbers, but no number starts with a zero.
            ',' => digits == 3 && (self.open_parentheses == 0 || after.starts_with('0')),
            ' ' => digits == 3 && after.starts_with('0'),
            _ => false,
        };
        if separates {
            self.take(separator.len_utf8());
        }
        separates
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|character| character.is_ascii_digit())
    }

    /// Whether the text goes on with one of `marks` and then a digit.
    fn take_before_digit(&mut self, marks: &[&'static str]) -> Option<&'a str> {
        let leads_to_digit = |mark: &&&str| {
            self.rest()
                .strip_prefix(**mark)
                .is_some_and(|after| after.starts_with(|next: char| next.is_ascii_digit()))
        };
        let mark = marks.iter().find(leads_to_digit)?;
        Some(self.take(mark.len()))
    }

    /// `2.5e5` is an integer, and `1e-6` has six decimals.
    fn number(&mut self) -> Result<Number, String> {
        let mut digits = self.digits().to_owned();
        while self.skip_separator() {
            digits += self.digits();
        }
        let mut decimals = 0;
        if self.take_before_digit(&["."]).is_some() {
            let fraction = self.digits();
            decimals = fraction.len() as i64;
            digits += fraction;
        }
        if let Some(mark) = self.take_before_digit(&["e", "E", "e+", "E+", "e-", "E-", "e−"]) {
            let exponent = i64::from(self.digits().parse().unwrap_or(u32::MAX));
            decimals += if mark.ends_with(['-', '−']) { exponent } else { -exponent };
        }
        if decimals > i64::from(MAX_DECIMALS) {
            return Err(format!("a number has at most {MAX_DECIMALS} decimals"));
        }
        let zeros = (-decimals).clamp(0, i64::from(MAX_DIGITS) + 1) as usize;
        match (digits + &"0".repeat(zeros)).parse::<i128>() {
            Ok(units) if units <= 10_i128.pow(MAX_DIGITS) => {
                Ok(Number { units, decimals: decimals.max(0) as u32 })
            }
            _ => Err(format!(
                "a number is at most 1e{MAX_DIGITS}; describe a longer one as string(1..100, \"0-9\") first \"1-9\""
            )),
        }
    }
}
