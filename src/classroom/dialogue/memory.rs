//! Reads a sanitizer's report.

use crate::classroom::failure::{Failure, Halt};
use crate::error::Error;
use crate::stress::Diagnosis;

/// Leaks are looked for, and a stale pointer on the stack does not hide one.
pub const OPTIONS: [(&str, &str); 3] = [
    ("LSAN_OPTIONS", "use_stacks=0:use_registers=0"),
    ("ASAN_OPTIONS", "detect_leaks=1:color=never"),
    ("UBSAN_OPTIONS", "color=never"),
];
const LEAK: &str = "ERROR: LeakSanitizer: ";
const UNDEFINED: &str = ": runtime error: ";
const FATAL: &str = "LeakSanitizer has encountered a fatal error";
const FRAMES: usize = 12;

/// What a sanitizer found, if `output` holds its report.
pub fn finding(output: &str) -> Option<Halt> {
    if output.contains(FATAL) {
        return Some(Error::new("the leak checker cannot work on this system").into());
    }
    let heading = ["ERROR: AddressSanitizer: ", LEAK, UNDEFINED]
        .into_iter()
        .find_map(|marker| Some((marker, output.find(marker)?)));
    let (marker, start) = heading?;
    let (before, report) = output.split_at(start);
    let rest = report[marker.len()..].lines().next().unwrap_or_default();
    let summary = report.lines().find_map(|line| line.strip_prefix("SUMMARY: AddressSanitizer: "));
    let reason = match marker {
        UNDEFINED => format!("{}: {rest}", before.rsplit([' ', '\n']).next().unwrap_or_default()),
        LEAK => summary.unwrap_or(rest).trim_end_matches('.').to_owned(),
        _ => Diagnosis::of(output).map_or(rest.to_owned(), |found| found.cause),
    };
    // Frames without a source line, or in a library's source, tell a student nothing.
    let is_telling = |line: &&str| match line.trim_start().starts_with('#') {
        true => !line.ends_with(')') && !line.contains("../"),
        false => ["READ ", "WRITE ", " leak of ", " here:"].iter().any(|word| line.contains(word)),
    };
    let lines: Vec<&str> = report.lines().filter(is_telling).take(FRAMES).collect();
    Some(
        Failure::with_message(format!("memory error: {reason}"), lines.join("\n").as_bytes())
            .into(),
    )
}

/// How much of `output` is the program's own.
pub fn report_start(output: &[u8]) -> usize {
    memchr::memmem::find(output, b"====================").unwrap_or(output.len())
}
