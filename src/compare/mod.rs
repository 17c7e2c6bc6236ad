//! Compares an output with an answer: streaming, on bytes, in constant memory.

mod number;
mod stream;
#[cfg(test)]
mod tests;

pub use crate::model::Spacing;
pub use number::Tolerance;

use crate::model::{CaseOptions, CompareMode, Comparison, Settings};
use number::NumberScanner;
use std::io::{self, Read};
use stream::Stream;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rules {
    pub spacing: Spacing,
    /// Of ASCII letters.
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

impl Rules {
    pub fn of(settings: &Settings) -> Self {
        Self::under(settings, settings.usual_options())
    }

    /// A package's comparison holds wherever `settings` are silent.
    pub fn under(settings: &Settings, case_options: &CaseOptions) -> Self {
        let plain = Self { spacing: Spacing::Lines, ignore_case: false, tolerance: None };
        let is_exact = settings.compare == Some(CompareMode::Exact);
        let packaged = if is_exact { None } else { case_options.comparison };
        let usual = packaged.map_or(plain, Self::from);
        let usual_spacing = case_options.spacing.unwrap_or(usual.spacing);
        Self {
            spacing: settings.compare.map_or(usual_spacing, |mode| match mode {
                CompareMode::Lines => Spacing::Lines,
                CompareMode::Tokens => Spacing::Free,
                CompareMode::Exact => Spacing::Identical,
            }),
            ignore_case: settings.ignore_case.unwrap_or(usual.ignore_case),
            tolerance: settings.tolerance.map(Tolerance::either).or(usual.tolerance),
        }
    }

    pub fn accept(&self, expected: &[u8], actual: &[u8]) -> bool {
        matches!(first_mismatch(expected, actual, self), Ok(None))
    }
}

impl From<Comparison> for Rules {
    fn from(comparison: Comparison) -> Self {
        let absolute = comparison.absolute_tolerance;
        let relative = comparison.relative_tolerance;
        Self {
            spacing: if comparison.is_space_sensitive { Spacing::Identical } else { Spacing::Free },
            ignore_case: !comparison.is_case_sensitive,
            tolerance: absolute.or(relative).map(|_| Tolerance {
                absolute: absolute.unwrap_or(0.0),
                relative: relative.unwrap_or(0.0),
                exact_integers: false,
            }),
        }
    }
}

/// The offsets at which the two texts part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mismatch {
    pub expected: u64,
    pub actual: u64,
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn first_mismatch(
    expected: impl Read,
    actual: impl Read,
    rules: &Rules,
) -> io::Result<Option<Mismatch>> {
    let mut pair = Pair { expected: Stream::new(expected), actual: Stream::new(actual), rules };
    loop {
        pair.skip_identical()?;
        if let Some(mismatch) = pair.compare_gap()? {
            return Ok(Some(mismatch));
        }
        if pair.peek()? == (None, None) {
            return Ok(None);
        }
        if let Some(mismatch) = pair.compare_token()? {
            return Ok(Some(mismatch));
        }
    }
}

struct Pair<'a, E, A> {
    expected: Stream<E>,
    actual: Stream<A>,
    rules: &'a Rules,
}

impl<E: Read, A: Read> Pair<'_, E, A> {
    fn here(&self) -> Mismatch {
        Mismatch { expected: self.expected.offset(), actual: self.actual.offset() }
    }

    fn peek(&mut self) -> io::Result<(Option<u8>, Option<u8>)> {
        Ok((self.expected.peek()?, self.actual.peek()?))
    }

    fn advance(&mut self, length: usize) {
        self.expected.advance(length);
        self.actual.advance(length);
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> io::Result<()> {
        self.expected.consume_while(&test, |_| {})?;
        self.actual.consume_while(&test, |_| {})
    }

    /// The fast path: passes the whole tokens on which the buffers agree byte for byte.
    fn skip_identical(&mut self) -> io::Result<()> {
        let expected = self.expected.fill()?;
        let actual = self.actual.fill()?;
        let common = &expected[..common_prefix(expected, actual)];
        let whole = common.iter().rposition(|&byte| is_space(byte));
        let mut length = whole.map_or(0, |index| index + 1);
        if needs_whole_gaps(self.rules.spacing) {
            length -= common[..length].iter().rev().take_while(|&&byte| is_space(byte)).count();
        }
        self.advance(length);
        Ok(())
    }

    /// Passes the white space before the next tokens.
    fn compare_gap(&mut self) -> io::Result<Option<Mismatch>> {
        if self.rules.spacing == Spacing::Free {
            self.skip_while(is_space)?;
            return Ok(None);
        }
        if needs_whole_gaps(self.rules.spacing) {
            return self.compare_whole_gap();
        }
        loop {
            let (expected, actual) = self.peek()?;
            if !expected.is_some_and(is_space) && !actual.is_some_and(is_space) {
                return Ok(None);
            }
            if expected == actual {
                self.advance(1);
                continue;
            }
            let parting = self.here();
            if self.rules.spacing == Spacing::Identical {
                return Ok(Some(parting));
            }
            self.skip_while(|byte| byte != b'\n' && is_space(byte))?;
            match self.peek()? {
                (Some(b'\n'), Some(b'\n')) => {}
                (None | Some(b'\n'), None | Some(b'\n')) => {
                    return self.skip_while(is_space).map(|()| None);
                }
                (None | Some(b'\n'), _) | (_, None | Some(b'\n')) => return Ok(Some(self.here())),
                _ => return Ok(Some(parting)),
            }
        }
    }

    fn compare_whole_gap(&mut self) -> io::Result<Option<Mismatch>> {
        let is_start_of_text = self.expected.offset() == 0;
        let mut has_shared_line_end = false;
        while let (Some(expected), Some(actual)) = self.peek()?
            && expected == actual
            && is_space(expected)
        {
            has_shared_line_end |= expected == b'\n';
            self.advance(1);
        }
        let parting = self.here();
        let expected_line_ends = self.expected.skip_space()?;
        let actual_line_ends = self.actual.skip_space()?;
        let is_between_lines = has_shared_line_end || expected_line_ends > 0;
        let has_as_many_lines = expected_line_ends == actual_line_ends;
        let agree = match self.rules.spacing {
            Spacing::WordsOfLines => has_as_many_lines,
            _ if is_start_of_text => true,
            Spacing::WordsOfFilledLines => {
                is_between_lines == (has_shared_line_end || actual_line_ends > 0)
            }
            // White space within a line must be the same.
            _ => self.here() == parting || (is_between_lines && has_as_many_lines),
        };
        // Where one text ends, the tokens show whether the other does.
        let (expected, actual) = self.peek()?;
        Ok(if agree || expected.is_none() || actual.is_none() { None } else { Some(parting) })
    }

    fn compare_token(&mut self) -> io::Result<Option<Mismatch>> {
        let tolerance = self.rules.tolerance;
        let fold: u8 = if self.rules.ignore_case { 0x20 } else { 0 };
        let agree = |&(&a, &b): &(&u8, &u8)| {
            !is_space(a) && (a == b || (a ^ b == fold && a.is_ascii_alphabetic()))
        };
        let mut common_part = tolerance.map(|_| NumberScanner::default());
        loop {
            let expected = self.expected.fill()?;
            let actual = self.actual.fill()?;
            let length = expected.iter().zip(actual).take_while(agree).count();
            let is_cut_short = length > 0 && length == expected.len().min(actual.len());
            if let Some(scanner) = &mut common_part {
                scanner.feed(&expected[..length]);
            }
            self.advance(length);
            if !is_cut_short {
                break;
            }
        }
        let (expected, actual) = self.peek()?;
        let parting = self.here();
        if expected.is_none_or(is_space) && actual.is_none_or(is_space) {
            return Ok(None);
        }
        let (Some(tolerance), Some(mut expected)) = (tolerance, common_part) else {
            return Ok(Some(parting));
        };
        let mut actual = expected.clone();
        self.expected.consume_while(|byte| !is_space(byte), |bytes| expected.feed(bytes))?;
        self.actual.consume_while(|byte| !is_space(byte), |bytes| actual.feed(bytes))?;
        if tolerance.accepts(expected, actual) { Ok(None) } else { Ok(Some(parting)) }
    }
}

/// Whether the rule judges each run of white space as a whole, by the line ends in it.
fn needs_whole_gaps(spacing: Spacing) -> bool {
    matches!(spacing, Spacing::TrimmedLines | Spacing::WordsOfLines | Spacing::WordsOfFilledLines)
}

pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 64;
    let left_blocks = left.as_chunks::<BLOCK>().0;
    let right_blocks = right.as_chunks::<BLOCK>().0;
    let start = BLOCK * left_blocks.iter().zip(right_blocks).take_while(|(a, b)| a == b).count();
    start + left[start..].iter().zip(&right[start..]).take_while(|(a, b)| a == b).count()
}
