//! Moments and lengths of time, both in milliseconds.

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;

pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;
const UNITS: [(&str, i64); 4] = [("d", DAY), ("h", 60 * MINUTE), ("m", MINUTE), ("s", 1000)];
pub const MAX_DURATION: i64 = 366 * DAY;

/// Since 1970.
pub fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

/// As in `2013-12-25 21:00`, in the user's time zone.
pub fn local(moment: i64) -> String {
    let zoned = timestamp(moment).to_zoned_datetime(TimeZone::system());
    zoned.strftime("%Y-%m-%d %H:%M").to_string()
}

/// As in `2013-12-25T12:00:00Z`.
pub fn universal(moment: i64) -> String {
    timestamp(moment).strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

fn timestamp(moment: i64) -> Timestamp {
    Timestamp::from_millisecond(moment).unwrap_or_default()
}

/// Reads a time with its offset, a date and time in the user's zone, or a time of today.
pub fn parse_moment(text: &str) -> Result<i64, String> {
    let text = text.trim();
    let local = || {
        let today = || timestamp(now()).to_zoned_datetime(TimeZone::system()).date();
        let time = text
            .parse()
            .or_else(|_| Time::strptime("%H:%M", text).map(|time| today().to_datetime(time)));
        TimeZone::system().to_timestamp(time.ok()?).ok()
    };
    let moment = text.parse::<Timestamp>().ok().or_else(local).map(Timestamp::as_millisecond);
    moment.ok_or_else(|| format!("{text:?} is not a time such as 17:00, \"2026-03-01 17:00\" or 2026-03-01T17:00:00+01:00"))
}

/// As in `1:05:09`.
pub fn hours(length: i64) -> String {
    let seconds = length.max(0) / 1000;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Reads `90m`, `1h30m`, `2.5 hours` and the like. A bare number is of minutes.
pub fn parse_length(text: &str) -> Result<i64, String> {
    let total = sum_of_parts(&text.trim().to_lowercase())
        .ok_or_else(|| format!("{text:?} is not a duration such as 90m, 2h or 1h30m"))?;
    if !(1000.0..=MAX_DURATION as f64).contains(&total) {
        return Err(format!("the duration is {text}; it must be from 1 second to 366 days"));
    }
    Ok(total.round() as i64)
}

fn sum_of_parts(text: &str) -> Option<f64> {
    if let Ok(minutes) = text.parse::<f64>() {
        return Some(minutes * MINUTE as f64);
    }
    let mut rest = text;
    let mut total = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let unit_length = after.find(|next: char| !next.is_alphabetic()).unwrap_or(after.len());
        let unit = match &after[..unit_length] {
            "day" | "days" => "d",
            "hour" | "hours" => "h",
            "min" | "minute" | "minutes" => "m",
            "sec" | "second" | "seconds" => "s",
            short => short,
        };
        let size = UNITS.iter().find(|(name, _)| *name == unit)?.1;
        let number = number.trim().parse::<f64>().ok().filter(|number| *number >= 0.0)?;
        *total.get_or_insert(0.0) += number * size as f64;
        rest = &after[unit_length..];
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_write_them() {
        for text in ["90", "90m", "1h30m", "1h 30m", "1.5H", " 90 minutes ", "5400s"] {
            assert_eq!(parse_length(text), Ok(90 * MINUTE), "{text}");
        }
        for text in ["", "h", "0", "-5", "1h30", "2:00", "1h-5m", "5ms", "nan", "inf", "400d"] {
            assert!(parse_length(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_moment_is_in_the_users_zone_unless_it_has_an_offset() {
        assert_eq!(parse_moment("1970-01-01T01:00:01+01:00"), Ok(1000));
        for text in ["2026-03-01 17:00", "2026-03-01T17:00"] {
            assert_eq!(parse_moment(text).map(local).as_deref(), Ok("2026-03-01 17:00"));
        }
        assert!(local(parse_moment("9:05").unwrap()).ends_with(" 09:05"));
        assert!(parse_moment("1/3/2026").is_err());
    }

    #[test]
    fn moments_and_lengths_are_written_in_full() {
        assert_eq!(hours(25 * 60 * MINUTE + 9999), "25:00:09");
        assert_eq!(universal(1_387_972_800_999), "2013-12-25T12:00:00Z");
    }
}
