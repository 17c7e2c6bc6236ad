//! The API's two ways of writing time.

use jiff::Timestamp;

/// As in `2026-03-01T17:00:00.000Z`.
pub fn absolute(moment: i64) -> String {
    format!("{:.3}", Timestamp::from_millisecond(moment).unwrap_or_default())
}

/// As in `-0:05:00.000`.
pub fn relative(length: i64) -> String {
    let sign = if length < 0 { "-" } else { "" };
    format!("{sign}{}.{:03}", crate::contest::clock::hours(length.abs()), length.abs() % 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_always_have_milliseconds() {
        assert_eq!(absolute(1_387_972_800_000), "2013-12-25T12:00:00.000Z");
        assert_eq!([relative(-300_001), relative(90_000_500)], ["-0:05:00.001", "25:00:00.500"]);
    }
}
