//! Exact decimal numbers. Floating point would round differently from one platform to the next.

use std::cmp::Ordering;
use std::fmt::{self, Display};

pub const MAX_DECIMALS: u32 = 18;
/// A quotient of real numbers is cut off after at least this many decimals.
const QUOTIENT_DECIMALS: u32 = 9;

/// `units` × 10^-`decimals`. It is an integer only if it has no decimals, so `1.0` is not one.
/// Arithmetic saturates, at about 10³⁸ units.
#[derive(Debug, Clone, Copy, Default)]
pub struct Number {
    pub units: i128,
    pub decimals: u32,
}

fn power_of_ten(exponent: u32) -> i128 {
    10_i128.saturating_pow(exponent)
}

impl<T: Into<i128>> From<T> for Number {
    fn from(integer: T) -> Self {
        Self { units: integer.into(), decimals: 0 }
    }
}

impl Number {
    pub const ZERO: Self = Self { units: 0, decimals: 0 };
    pub const ONE: Self = Self { units: 1, decimals: 0 };
    pub const LARGEST: Self = Self { units: i128::MAX, decimals: 0 };

    pub fn of_count(count: usize) -> Self {
        Self::from(count as u64)
    }

    /// A number as programs print it: no plus sign, no exponent and no needless leading zero.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let digits = text.strip_prefix(b"-").unwrap_or(text);
        let (whole, fraction) = match digits.iter().position(|&byte| byte == b'.') {
            Some(point) if point + 1 == digits.len() => return None,
            Some(point) => (&digits[..point], &digits[point + 1..]),
            None => (digits, &[][..]),
        };
        let is_plain = matches!(whole, b"0" | [b'1'..=b'9', ..]) && text != b"-0";
        if !is_plain || fraction.len() > MAX_DECIMALS as usize || digits.len() > 37 {
            return None;
        }
        let mut units = 0;
        for byte in whole.iter().chain(fraction) {
            if !byte.is_ascii_digit() {
                return None;
            }
            units = units * 10 + i128::from(byte - b'0');
        }
        let is_negative = digits.len() < text.len();
        Some(Self {
            units: if is_negative { -units } else { units },
            decimals: fraction.len() as u32,
        })
    }

    /// In units of 10^-`decimals`, rounded down.
    pub fn floor_units(self, decimals: u32) -> i128 {
        match decimals.cmp(&self.decimals) {
            Ordering::Equal => self.units,
            Ordering::Greater => self.units.saturating_mul(power_of_ten(decimals - self.decimals)),
            Ordering::Less => self.units.div_euclid(power_of_ten(self.decimals - decimals)),
        }
    }

    /// In units of 10^-`decimals`, rounded up.
    pub fn ceiling_units(self, decimals: u32) -> i128 {
        self.negated().floor_units(decimals).saturating_neg()
    }

    pub fn floor(self) -> i128 {
        self.floor_units(0)
    }

    /// Rounded down, and brought within what can be counted.
    pub fn to_count(self) -> usize {
        self.floor().clamp(0, isize::MAX as i128) as usize
    }

    pub fn to_i64(self) -> Option<i64> {
        if self.decimals == 0 { self.units.try_into().ok() } else { None }
    }

    pub fn negated(self) -> Self {
        Self { units: self.units.saturating_neg(), ..self }
    }

    /// Both in the finer one's units, and its decimals.
    fn aligned(self, other: Self) -> (i128, i128, u32) {
        let decimals = self.decimals.max(other.decimals);
        (self.floor_units(decimals), other.floor_units(decimals), decimals)
    }

    pub fn plus(self, other: Self) -> Self {
        let (left, right, decimals) = self.aligned(other);
        Self { units: left.saturating_add(right), decimals }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Self {
        let Some(units) = self.units.checked_mul(other.units) else {
            return Self::from(self.floor().saturating_mul(other.floor()));
        };
        let exact = Self { units, decimals: self.decimals + other.decimals };
        let decimals = exact.decimals.min(MAX_DECIMALS);
        Self { units: exact.floor_units(decimals), decimals }
    }

    /// Integers give an integer, rounded down. Division by zero gives zero.
    pub fn divided_by(self, other: Self) -> Self {
        let (left, right, decimals) = self.aligned(other);
        let decimals = if decimals == 0 { 0 } else { decimals.max(QUOTIENT_DECIMALS) };
        let left = left.saturating_mul(power_of_ten(decimals)).saturating_mul(right.signum());
        Self { units: left.checked_div_euclid(right.saturating_abs()).unwrap_or(0), decimals }
    }

    /// Never negative, unless `other` is zero.
    pub fn remainder(self, other: Self) -> Self {
        let (left, right, decimals) = self.aligned(other);
        Self { units: left.checked_rem_euclid(right).unwrap_or(left), decimals }
    }

    pub fn power(self, exponent: Self) -> Self {
        let mut remaining = exponent.floor().unsigned_abs();
        let mut square = self;
        let mut product = Self::ONE;
        while remaining > 0 {
            if remaining % 2 == 1 {
                product = product.times(square);
            }
            square = square.times(square);
            remaining /= 2;
        }
        if exponent >= Self::ZERO {
            return product;
        }
        let one = Self { units: power_of_ten(MAX_DECIMALS), decimals: MAX_DECIMALS };
        one.divided_by(product).trimmed()
    }

    /// Without zeros at the end of its decimals.
    pub fn trimmed(mut self) -> Self {
        while self.decimals > 0 && self.units % 10 == 0 {
            self.units /= 10;
            self.decimals -= 1;
        }
        self
    }

    pub fn greatest_common_divisor(self, other: Self) -> Self {
        let mut pair = (self.floor().saturating_abs(), other.floor().saturating_abs());
        while pair.1 != 0 {
            pair = (pair.1, pair.0 % pair.1);
        }
        Self::from(pair.0)
    }

    pub fn write_to(self, text: &mut Vec<u8>) {
        use std::io::Write;
        // A 64-bit integer prints several times as fast as a wider one.
        let written = match self.to_i64() {
            Some(integer) => write!(text, "{integer}"),
            None => write!(text, "{self}"),
        };
        written.expect("a vector takes any bytes");
    }
}

impl Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.decimals == 0 {
            return write!(formatter, "{}", self.units);
        }
        let sign = if self.units < 0 { "-" } else { "" };
        let one = power_of_ten(self.decimals).unsigned_abs();
        let units = self.units.unsigned_abs();
        let width = self.decimals as usize;
        write!(formatter, "{sign}{}.{:0width$}", units / one, units % one)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let (left, right, _) = self.aligned(*other);
        left.cmp(&right)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn only_plain_numbers_are_read_and_they_print_back() {
        for text in ["0", "-7", "0.50", "-0.05", "18446744073709551615"] {
            assert_eq!(number(text).to_string(), text);
        }
        for text in ["", "-", "-0", "+1", "01", "1.", ".5", "1e3", "1.2.3", "1 "] {
            assert_eq!(Number::parse(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn integers_divide_downward_and_reals_exactly() {
        assert_eq!(number("-7").divided_by(number("2")), number("-4"));
        assert_eq!(number("7").divided_by(number("-2")), number("-4"));
        assert_eq!(number("7.0").divided_by(number("2")), number("3.5"));
        assert_eq!(number("10").power(number("-6")).to_string(), "0.000001");
        assert_eq!(number("10").power(number("99")), Number::LARGEST);
    }
}
