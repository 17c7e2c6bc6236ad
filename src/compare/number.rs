//! Decimal numbers of any length, read in constant memory, and when two are close enough.

use sha2::{Digest, Sha256};

/// More digits than this cannot change an `f64`, and would not fit a `u128`.
const KEPT_DIGITS: u64 = 38;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// A share of the expected value.
    pub relative: f64,
    /// Two integer tokens must be equal, however close.
    pub exact_integers: bool,
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, exact_integers: true }
    }

    pub(super) fn accepts(self, expected: NumberScanner, actual: NumberScanner) -> bool {
        if self.exact_integers && expected.part == Part::Whole && actual.part == Part::Whole {
            return expected.into_integer() == actual.into_integer();
        }
        let (Some(expected), Some(actual)) = (expected.value(), actual.value()) else {
            return false;
        };
        let allowed = self.absolute.max(self.relative * expected.abs());
        // An error of exactly the tolerance passes, though rounding to binary may enlarge it.
        let rounding = (2.0 * f64::EPSILON * expected.abs().max(actual.abs())).min(allowed / 100.0);
        (expected - actual).abs() <= allowed + rounding
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Start,
    Sign,
    Whole,
    /// A point with no digit before or after it yet.
    BarePoint,
    Fraction,
    ExponentMark,
    ExponentSign,
    Exponent,
    NotANumber,
}

/// Reads `[+-]digits[.digits][e[+-]digits]`, where `.5` and `5.` count and `nan` does not.
#[derive(Clone, Default)]
pub struct NumberScanner {
    part: Part,
    is_negative: bool,
    /// The first significant digits.
    mantissa: u128,
    digits: u64,
    later_digits: Option<Box<Sha256>>,
    fraction_digits: i64,
    exponent: i64,
    has_negative_exponent: bool,
}

impl NumberScanner {
    pub fn feed(&mut self, bytes: &[u8]) {
        use Part::*;
        for &byte in bytes {
            self.part = match (self.part, byte) {
                (NotANumber, _) => return,
                (Start, b'+' | b'-') => {
                    self.is_negative = byte == b'-';
                    Sign
                }
                (Start | Sign | Whole, b'0'..=b'9') => {
                    self.push_digit(byte);
                    Whole
                }
                (Start | Sign, b'.') => BarePoint,
                (Whole, b'.') => Fraction,
                (BarePoint | Fraction, b'0'..=b'9') => {
                    self.push_digit(byte);
                    self.fraction_digits += 1;
                    Fraction
                }
                (Whole | Fraction, b'e' | b'E') => ExponentMark,
                (ExponentMark, b'+' | b'-') => {
                    self.has_negative_exponent = byte == b'-';
                    ExponentSign
                }
                (ExponentMark | ExponentSign | Exponent, b'0'..=b'9') => {
                    self.exponent = (self.exponent * 10 + i64::from(byte - b'0')).min(1 << 50);
                    Exponent
                }
                _ => NotANumber,
            };
        }
    }

    fn push_digit(&mut self, byte: u8) {
        if self.digits < KEPT_DIGITS {
            self.mantissa = self.mantissa * 10 + u128::from(byte - b'0');
        } else {
            self.later_digits.get_or_insert_default().update([byte]);
        }
        self.digits += u64::from(self.mantissa != 0);
    }

    /// `None` for text, and for numbers too large for an `f64`.
    fn value(&self) -> Option<f64> {
        if !matches!(self.part, Part::Whole | Part::Fraction | Part::Exponent) {
            return None;
        }
        let exponent = if self.has_negative_exponent { -self.exponent } else { self.exponent };
        let scale =
            exponent - self.fraction_digits + self.digits.saturating_sub(KEPT_DIGITS) as i64;
        let size: f64 = format!("{}e{scale}", self.mantissa).parse().ok()?;
        if !size.is_finite() {
            return None;
        }
        Some(if self.is_negative { -size } else { size })
    }

    /// Equal exactly for equal integers.
    fn into_integer(self) -> (bool, u128, Option<[u8; 32]>) {
        let later = self.later_digits.map(|digits| digits.finalize().into());
        (self.is_negative && self.mantissa != 0, self.mantissa, later)
    }
}
