//! Moments as teachers and course sites write them. The results are milliseconds since 1970.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

/// Blackboard's, and Moodle's in English.
const SITE_FORMATS: [&str; 5] = [
    "%Y-%m-%d-%H-%M-%S",
    "%A, %d %B %Y, %I:%M %p",
    "%A, %d %B %Y, %H:%M",
    "%A, %B %d, %Y, %I:%M %p",
    "%Y-%m-%d %H:%M",
];

/// The last moment that `text` names: a date lasts until midnight, and a minute for 60 seconds.
pub fn parse_deadline(text: &str) -> Result<i64, String> {
    let text = text.trim();
    let read = || {
        if let Ok(stamp) = text.parse::<Timestamp>() {
            return Some(stamp.as_millisecond() + 999);
        }
        let Some((_, time)) = text.split_once([' ', 'T']) else {
            return Some(local(text.parse::<Date>().ok()?.at(23, 59, 59, 0))? + 999);
        };
        let has_seconds = time.matches(':').count() > 1;
        Some(local(text.parse().ok()?)? + if has_seconds { 999 } else { 59_999 })
    };
    read().ok_or_else(|| {
        format!("{text:?} is not a time such as 2026-03-01, \"2026-03-01 17:00\" or 2026-03-01T17:00:00+01:00")
    })
}

/// A site gives no time zone, so the user's is taken.
pub fn parse_site_time(text: &str) -> Option<i64> {
    local(SITE_FORMATS.iter().find_map(|format| DateTime::strptime(format, text.trim()).ok())?)
}

fn local(time: DateTime) -> Option<i64> {
    Some(TimeZone::system().to_timestamp(time).ok()?.as_millisecond())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_lasts_to_the_end_of_what_it_names() {
        let last_second = parse_site_time("2025-01-02-23-59-59").unwrap();
        for text in ["2025-01-02", "2025-01-02 23:59", "2025-01-02T23:59:59"] {
            assert_eq!(parse_deadline(text), Ok(last_second + 999), "{text}");
        }
        assert_eq!(parse_deadline("1970-01-01T01:00:00+01:00"), Ok(999));
        assert!(parse_deadline("1/2/2025").is_err());
    }

    #[test]
    fn moodles_times_are_read() {
        let wanted = parse_site_time("2025-01-02-22-05-00");
        assert!(wanted.is_some());
        assert_eq!(parse_site_time("Thursday, 2 January 2025, 10:05 PM"), wanted);
        assert_eq!(parse_site_time("Thursday, January 2, 2025, 10:05 PM"), wanted);
        assert_eq!(parse_site_time("Thursday, 2 January 2025, 22:05"), wanted);
    }
}
