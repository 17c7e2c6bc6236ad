//! A strict reader for validators: single blanks, line feeds, plain numbers, nothing left over.
#![allow(dead_code)] // Each validator uses only a part.

use std::fmt::Display;
use std::ops::RangeInclusive;

pub struct Reader {
    lines: std::vec::IntoIter<String>,
    line_number: usize,
}

impl Reader {
    pub fn from_stdin() -> Self {
        let text = std::io::read_to_string(std::io::stdin()).unwrap_or_else(|error| reject(error));
        if !text.ends_with('\n') {
            reject("the input does not end with a line feed");
        }
        let lines: Vec<String> = text.split_terminator('\n').map(String::from).collect();
        Self { lines: lines.into_iter(), line_number: 0 }
    }

    /// Rejects the input, naming the line read last, unless `holds`.
    pub fn require(&self, holds: bool, rule: impl Display) {
        if !holds {
            self.reject_line(rule);
        }
    }

    pub fn line(&mut self) -> String {
        self.line_number += 1;
        let line = self.lines.next();
        line.unwrap_or_else(|| self.reject_line("the input ends too early"))
    }

    /// A line of any number of integers, all within `range`.
    pub fn integer_list(&mut self, range: RangeInclusive<i64>) -> Vec<i64> {
        let line = self.line();
        let parse = |word: &str| match word.parse::<i64>() {
            Ok(value) if range.contains(&value) && value.to_string() == word => value,
            _ => self.reject_line(format!("{word:?} is not an integer in {range:?}")),
        };
        line.split(' ').map(parse).collect()
    }

    /// A line of exactly `count` integers, all within `range`.
    pub fn integers(&mut self, count: usize, range: RangeInclusive<i64>) -> Vec<i64> {
        let values = self.integer_list(range);
        let rule = format!("expected {count} integers, found {}", values.len());
        self.require(values.len() == count, rule);
        values
    }

    /// A line with one integer.
    pub fn integer(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.integers(1, range)[0]
    }

    /// `height` lines of `width` letters from `alphabet`.
    pub fn grid(&mut self, height: usize, width: usize, alphabet: &str) -> Vec<Vec<char>> {
        let row = |_| {
            let letters: Vec<char> = self.line().chars().collect();
            let fits = letters.len() == width && letters.iter().all(|&c| alphabet.contains(c));
            self.require(fits, format!("expected {width} letters of {alphabet:?}"));
            letters
        };
        (0..height).map(row).collect()
    }

    pub fn end(mut self) {
        self.line_number += 1;
        self.require(self.lines.len() == 0, "expected the end of the input");
    }

    fn reject_line(&self, rule: impl Display) -> ! {
        reject(format!("line {}: {rule}", self.line_number))
    }
}

/// Says why the input is invalid, and exits as a testlib validator does.
pub fn reject(reason: impl Display) -> ! {
    eprintln!("{reason}");
    std::process::exit(3)
}
