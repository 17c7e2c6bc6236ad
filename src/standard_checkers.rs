//! The checkers that testlib ships, under its names for them. Each is run as a program of its own,
//! like any checker: it takes the input, the output and the answer, and exits with 0 to accept.

use crate::text::visible;
use std::io::Write;
use std::path::Path;

const WRONG_ANSWER: u8 = 1;
const JURY_FAILURE: u8 = 3;
const LONGEST_QUOTE: usize = 40;

#[derive(Debug, Clone, Copy)]
pub struct StandardChecker {
    pub name: &'static str,
    kind: Kind,
    extent: Extent,
}

/// What is compared.
#[derive(Debug, Clone, Copy)]
enum Kind {
    Word,
    WholeLine,
    WordsOfLine,
    /// Of at most this many bits, if there is a limit.
    Integer(Option<u32>),
    YesOrNo,
    /// Within this absolute error.
    Absolute(f64),
    /// Within this absolute or relative error.
    Real(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Extent {
    One,
    Sequence,
    AnyOrder,
}

const fn checker(name: &'static str, kind: Kind, extent: Extent) -> StandardChecker {
    StandardChecker { name, kind, extent }
}

const ALL: [StandardChecker; 16] = [
    checker("wcmp", Kind::Word, Extent::Sequence),
    checker("lcmp", Kind::WordsOfLine, Extent::Sequence),
    checker("fcmp", Kind::WholeLine, Extent::Sequence),
    checker("icmp", Kind::Integer(Some(32)), Extent::One),
    checker("hcmp", Kind::Integer(None), Extent::One),
    checker("ncmp", Kind::Integer(Some(64)), Extent::Sequence),
    checker("uncmp", Kind::Integer(Some(64)), Extent::AnyOrder),
    checker("yesno", Kind::YesOrNo, Extent::One),
    checker("nyesno", Kind::YesOrNo, Extent::Sequence),
    checker("acmp", Kind::Absolute(1.5e-6), Extent::One),
    checker("rcmp", Kind::Absolute(1.5e-6), Extent::One),
    checker("dcmp", Kind::Real(1e-6), Extent::One),
    checker("rncmp", Kind::Absolute(1.5e-5), Extent::Sequence),
    checker("rcmp4", Kind::Real(1e-4), Extent::Sequence),
    checker("rcmp6", Kind::Real(1e-6), Extent::Sequence),
    checker("rcmp9", Kind::Real(1e-9), Extent::Sequence),
];

impl StandardChecker {
    /// Polygon's spelling, `std::wcmp.cpp`, is known too.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("std::").map_or(name, |rest| rest.trim_end_matches(".cpp"));
        ALL.into_iter().find(|checker| checker.name == name)
    }

    /// The checker that a settings file or a flag means by `path`. A real file comes first.
    pub fn at(path: &Path) -> Option<Self> {
        Self::named(path.file_name()?.to_str()?).filter(|_| !path.exists())
    }

    /// Acts as the checker's `main`, and returns its exit status.
    pub fn run(self) -> u8 {
        let files: Vec<_> = std::env::args_os().skip(2).map(std::fs::read).collect();
        let (status, message) = match &files[..] {
            [Ok(output), Ok(answer)] => match self.check(output, answer) {
                Ok(()) => return 0,
                Err(rejection) => rejection,
            },
            _ => (JURY_FAILURE, format!("{} needs the testlib protocol", self.name)),
        };
        // This runs as a program of its own, whose stderr is the checker's message.
        let _ = writeln!(std::io::stderr(), "{message}");
        status
    }

    /// The error is an exit status and a message.
    fn check(self, output: &[u8], answer: &[u8]) -> Result<(), (u8, String)> {
        let noun = self.kind.noun();
        let mut expected = self.kind.split(answer);
        let mut actual = self.kind.split(output);
        if self.extent == Extent::One {
            if expected.is_empty() {
                return Err((JURY_FAILURE, "the answer is empty".into()));
            }
            expected.truncate(1);
        }
        if let Some(item) = expected.iter().find(|item| !self.kind.is_well_formed(item)) {
            return Err((
                JURY_FAILURE,
                format!("the answer has {}, which is no {noun}", quote(item)),
            ));
        }
        if self.extent == Extent::AnyOrder {
            expected.sort_unstable();
            actual.sort_unstable();
        }
        for (index, (wanted, found)) in expected.iter().zip(&actual).enumerate() {
            if !self.kind.is_well_formed(found) || !self.kind.agree(wanted, found) {
                let (wanted, found) = (quote(wanted), quote(found));
                let message = match self.extent {
                    Extent::AnyOrder => {
                        format!("in sorted order, expected {wanted}, found {found}")
                    }
                    _ => format!("{noun} {}: expected {wanted}, found {found}", index + 1),
                };
                return Err((WRONG_ANSWER, message));
            }
        }
        if expected.len() != actual.len() {
            let wanted = crate::text::count(expected.len(), noun);
            return Err((WRONG_ANSWER, format!("expected {wanted}, found {}", actual.len())));
        }
        Ok(())
    }
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Word => "word",
            Self::WholeLine | Self::WordsOfLine => "line",
            Self::Integer(_) => "integer",
            Self::YesOrNo => "YES/NO word",
            Self::Absolute(_) | Self::Real(_) => "number",
        }
    }

    fn split(self, text: &[u8]) -> Vec<&[u8]> {
        if !matches!(self, Self::WholeLine | Self::WordsOfLine) {
            return words(text).collect();
        }
        let lines = text.split(|&byte| byte == b'\n');
        let mut lines: Vec<&[u8]> =
            lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        while lines.last().is_some_and(|line| line.trim_ascii().is_empty()) {
            lines.pop();
        }
        lines
    }

    fn is_well_formed(self, item: &[u8]) -> bool {
        match self {
            Self::Word | Self::WholeLine | Self::WordsOfLine => true,
            Self::Integer(bits) => is_integer(item, bits),
            Self::YesOrNo => item.eq_ignore_ascii_case(b"yes") || item.eq_ignore_ascii_case(b"no"),
            Self::Absolute(_) | Self::Real(_) => real(item).is_some(),
        }
    }

    fn agree(self, expected: &[u8], actual: &[u8]) -> bool {
        // An error of exactly the tolerance must pass, though it is not exact in binary.
        const SLACK: f64 = 1e-15;
        let is_within = |error: &dyn Fn(f64) -> f64| match (real(expected), real(actual)) {
            (Some(expected), Some(actual)) => (expected - actual).abs() <= error(expected) + SLACK,
            _ => false,
        };
        match self {
            Self::Word | Self::WholeLine | Self::Integer(_) => expected == actual,
            Self::WordsOfLine => words(expected).eq(words(actual)),
            Self::YesOrNo => expected.eq_ignore_ascii_case(actual),
            Self::Absolute(error) => is_within(&|_| error),
            Self::Real(error) => is_within(&|expected| error * expected.abs().max(1.0)),
        }
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Only the one usual spelling counts, so `+1`, `01` and `-0` do not.
fn is_integer(word: &[u8], bits: Option<u32>) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let is_usual = word == b"0"
        || (matches!(digits, [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit));
    let fits = |bits: u32| {
        let bound = 1_i128 << (bits - 1);
        String::from_utf8_lossy(word).parse().is_ok_and(|value| (-bound..bound).contains(&value))
    };
    is_usual && bits.is_none_or(fits)
}

fn real(word: &[u8]) -> Option<f64> {
    std::str::from_utf8(word).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn quote(item: &[u8]) -> String {
    let cut = if item.len() > LONGEST_QUOTE { "…" } else { "" };
    format!("\"{}{cut}\"", visible(&item[..item.len().min(LONGEST_QUOTE)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rules_as_its_name_says() {
        let trials = [
            ("wcmp", "a  b\n", "a\nb", 0),
            ("wcmp", "a b c", "a b", 1),
            ("wcmp", "A", "a", 1),
            ("lcmp", "a  b \nc\n\n", "a b\nc", 0),
            ("lcmp", "a\nb", "a b", 1),
            ("fcmp", "a b\r\n", "a b", 0),
            ("fcmp", "a b \n", "a b\n", 1),
            ("icmp", "5", "5\n", 0),
            ("icmp", "5 6", "5", 1),
            ("icmp", "2147483648", "2147483648", 3),
            ("ncmp", "1 -9223372036854775808", "1\n-9223372036854775808", 0),
            ("ncmp", "01", "1", 1),
            ("ncmp", "-0", "0", 1),
            ("uncmp", "2 10 2", "10 2 2", 0),
            ("uncmp", "2 10 10", "10 2 2", 1),
            ("hcmp", "123456789012345678901234567890", "123456789012345678901234567890", 0),
            ("yesno", "yEs", "YES", 0),
            ("yesno", "maybe", "NO", 1),
            ("yesno", "no", "", 3),
            ("nyesno", "yes NO", "YES\nno", 0),
            ("nyesno", "yes", "YES NO", 1),
            ("rcmp6", "1000000.9 0.0000009", "1000000 0", 0),
            ("rcmp6", "0.000002", "0", 1),
            ("rcmp6", "nan", "0", 1),
            ("rcmp4", "1.0001", "1", 0),
            ("rncmp", "1000000.9", "1000000", 1),
            ("std::acmp.cpp", "1.000001", "1", 0),
        ];
        for (name, output, answer, status) in trials {
            let result =
                StandardChecker::named(name).unwrap().check(output.as_bytes(), answer.as_bytes());
            assert_eq!(
                result.map_or_else(|(status, _)| status, |()| 0),
                status,
                "{name}: {output:?}"
            );
        }
    }
}
