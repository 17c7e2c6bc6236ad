//! Reads a sanitizer's report.

use crate::classroom::failure::Failure;
use crate::engine::Diagnosis;
use crate::error::{Error, Result};

/// Leaks are looked for, and a stale pointer on the stack does not hide one.
pub const SANITIZER_OPTIONS: [(&str, &str); 3] = [
    ("LSAN_OPTIONS", "use_stacks=0:use_registers=0"),
    ("ASAN_OPTIONS", "detect_leaks=1:color=never"),
    ("UBSAN_OPTIONS", "color=never"),
];
const BAD_ACCESS: &str = "ERROR: AddressSanitizer: ";
const LEAK: &str = "ERROR: LeakSanitizer: ";
const UNDEFINED_BEHAVIOUR: &str = ": runtime error: ";
const LEAK_CHECKER_FAILED: &str = "LeakSanitizer has encountered a fatal error";
const MAX_REPORT_LINES: usize = 12;

/// What a sanitizer found, if `output` holds its report.
pub fn failure_in(output: &str) -> Result<Option<Failure>> {
    if output.contains(LEAK_CHECKER_FAILED) {
        return Err(Error::new("the leak checker cannot work on this system"));
    }
    let mut markers = [BAD_ACCESS, LEAK, UNDEFINED_BEHAVIOUR].into_iter();
    let Some((marker, start)) = markers.find_map(|marker| Some((marker, output.find(marker)?)))
    else {
        return Ok(None);
    };
    let (before, report) = output.split_at(start);
    let headline = report[marker.len()..].lines().next().unwrap_or_default();
    let reason = match marker {
        UNDEFINED_BEHAVIOUR => {
            let place = before.rsplit([' ', '\n']).next().unwrap_or_default();
            format!("{place}: {headline}")
        }
        LEAK => {
            let summary =
                report.lines().find_map(|line| line.strip_prefix("SUMMARY: AddressSanitizer: "));
            summary.unwrap_or(headline).trim_end_matches('.').to_owned()
        }
        _ => Diagnosis::of(output).map_or(headline.to_owned(), |found| found.cause),
    };
    let lines: Vec<&str> =
        report.lines().filter(|line| helps_a_student(line)).take(MAX_REPORT_LINES).collect();
    Ok(Some(Failure::with_message(format!("memory error: {reason}"), lines.join("\n").as_bytes())))
}

fn helps_a_student(line: &str) -> bool {
    let is_frame = line.trim_start().starts_with('#');
    if is_frame {
        // Leave out frames without a source line, and those in a library's source.
        return !line.ends_with(')') && !line.contains("../");
    }
    ["READ ", "WRITE ", " leak of ", " here:"].iter().any(|phrase| line.contains(phrase))
}

/// How much of `output` is the program's own.
pub fn report_start(output: &[u8]) -> usize {
    memchr::memmem::find(output, b"====================").unwrap_or(output.len())
}
