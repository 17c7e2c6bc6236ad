//! What can be known of an `#if` without the site's compiler. `None` stands for "it depends".

use crate::text::HeaderName;
use std::collections::HashMap;

/// Macros and headers with one of these words in their name exist only on the user's machine.
const LOCAL_WORDS: [&str; 3] = ["local", "debug", "dbg"];
const MAX_NESTING: usize = 50;

pub fn sounds_local(name: &str) -> bool {
    let is_local = |word: &str| LOCAL_WORDS.iter().any(|local| word.eq_ignore_ascii_case(local));
    // The library of GCC has macros such as _GLIBCXX_DEBUG_ASSERT for its own use.
    !name.starts_with("_GLIBCXX") && name.split(|c: char| !c.is_alphabetic()).any(is_local)
}

/// Which macros are defined at one point of a source.
#[derive(Clone, Default)]
pub struct Macros(HashMap<String, Option<bool>>);

impl Macros {
    pub fn is_defined(&self, name: &str) -> Option<bool> {
        match self.0.get(name) {
            Some(known) => *known,
            None => sounds_local(name).then_some(false),
        }
    }

    pub fn set(&mut self, name: &str, is_defined: bool) {
        self.0.insert(name.to_owned(), Some(is_defined));
    }

    /// For a macro that nobody else would define, such as an include guard.
    pub fn assume_undefined(&mut self, name: &str) {
        self.0.entry(name.to_owned()).or_insert(Some(false));
    }

    /// What holds after one of two branches, not knowing which.
    pub fn merged_with(&self, other: &Self) -> Self {
        let agreed = |name: &String| {
            let here = self.is_defined(name);
            (name.clone(), here.filter(|_| here == other.is_defined(name)))
        };
        Self(self.0.keys().chain(other.0.keys()).map(agreed).collect())
    }
}

/// Answers `__has_include`.
pub type HasHeader<'a> = &'a dyn Fn(HeaderName) -> Option<bool>;

pub fn evaluate(condition: &str, macros: &Macros, has_header: HasHeader) -> Option<bool> {
    if condition.matches(['(', '!']).count() > MAX_NESTING {
        return None;
    }
    let mut parser = Parser { rest: condition, macros, has_header, is_understood: true };
    let value = parser.either();
    value.filter(|_| parser.is_understood && parser.rest.trim().is_empty())
}

struct Parser<'a> {
    rest: &'a str,
    macros: &'a Macros,
    has_header: HasHeader<'a>,
    is_understood: bool,
}

impl<'a> Parser<'a> {
    fn accept(&mut self, mark: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        self.rest = &text[end..];
        &text[..end]
    }

    fn either(&mut self) -> Option<bool> {
        let mut value = self.both();
        while self.accept("||") {
            value = match (value, self.both()) {
                (Some(true), _) | (_, Some(true)) => Some(true),
                (left, right) => left.and(right),
            };
        }
        value
    }

    fn both(&mut self) -> Option<bool> {
        let mut value = self.term();
        while self.accept("&&") {
            value = match (value, self.term()) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (left, right) => left.and(right),
            };
        }
        value
    }

    fn term(&mut self) -> Option<bool> {
        if self.accept("!") {
            return self.term().map(|value| !value);
        }
        if self.accept("(") {
            let value = self.either();
            self.is_understood &= self.accept(")");
            return value;
        }
        match self.word() {
            "defined" => {
                let is_bracketed = self.accept("(");
                let value = self.macros.is_defined(self.word());
                self.is_understood &= !is_bracketed || self.accept(")");
                value
            }
            "__has_include" if self.accept("(") => {
                let header = HeaderName::at_start_of(self.rest);
                self.rest = self.rest.split_once(')').map_or("", |(_, rest)| rest);
                header.and_then(self.has_header)
            }
            "0" => Some(false),
            "1" => Some(true),
            // An undefined name counts as 0. A defined one may have any value.
            name => self.macros.is_defined(name).filter(|is_defined| !is_defined),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_decided_only_when_every_compiler_would_agree() {
        let mut macros = Macros::default();
        macros.set("SET", true);
        for (condition, expected) in [
            ("defined(SET) && !defined LOCAL", Some(true)),
            ("MY_DEBUG || (0)", Some(false)),
            ("defined(LOCAL) && __AVX2__", Some(false)),
            ("defined(LOCAL) || __AVX2__", None),
            ("SET", None),
            ("LOCAL == 0", None),
            ("0 && 1 ? 0 : 1", None),
            ("__has_include(<x.h>)", Some(true)),
            ("NDEBUG", None),
            ("", None),
        ] {
            assert_eq!(evaluate(condition, &macros, &|_| Some(true)), expected, "{condition}");
        }
    }
}
