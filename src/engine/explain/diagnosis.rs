//! Reads what sanitizers, assertions and panics print.

use crate::evaluate::library_complaint;
use regex::Regex;
use std::path::PathBuf;

const MAX_DETAIL_LENGTH: usize = 200;
pub const ABORTED: &str = "the program aborted";
const OUT_OF_RANGE: &str = "index out of range";
const STACK: &str = "stack exhausted";

/// A phrase in a report, and the cause that it stands for. The first that is found decides.
const CAUSES: [(&str, &str); 27] = [
    ("out-of-bounds", OUT_OF_RANGE),
    ("empty container", "the container is empty"),
    ("shift", "shift out of range"),
    ("divide by zero", "division by zero"),
    ("division by zero", "division by zero"),
    ("divisor of zero", "division by zero"),
    ("null pointer", "null pointer"),
    ("out of bounds", OUT_OF_RANGE),
    ("out of range", OUT_OF_RANGE),
    ("out_of_range", OUT_OF_RANGE),
    ("insufficient space", OUT_OF_RANGE),
    ("< this->size()", OUT_OF_RANGE),
    ("<= size()", OUT_OF_RANGE),
    ("<= this->size()", OUT_OF_RANGE),
    ("pointer index expression", OUT_OF_RANGE),
    ("slice index", OUT_OF_RANGE),
    ("empty()", "the container is empty"),
    ("integer overflow", "integer overflow"),
    ("with overflow", "integer overflow"),
    ("cannot be represented", "integer overflow"),
    ("without returning a value", "missing return"),
    ("variable length array", "bad array size"),
    ("on a `None`", "nothing to unwrap"),
    ("on an `Err`", "unwrapped an error"),
    ("Assertion", "assertion failed"),
    ("assertion", "assertion failed"),
    ("terminate called", "uncaught exception"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub path: PathBuf,
    pub line: usize,
}

#[derive(Debug)]
pub struct Diagnosis {
    /// In plain words, with the tool's own in brackets.
    pub cause: String,
    /// The innermost first, libraries included.
    pub frames: Vec<Frame>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

impl Diagnosis {
    pub fn of(stderr: &str) -> Option<Self> {
        let last = |text: &str| pattern(text).captures_iter(stderr).last();
        let (start, cause) = if let Some(found) = last(r"(?m)^.*:\d+:\d+: runtime error: (.*)") {
            (found.get(0)?.start(), plain_cause(&found[1], "undefined behaviour"))
        } else if let Some(found) = last(r"(?m)^thread '.*panicked at .*\n(.*)") {
            (found.get(0)?.start(), plain_cause(&found[1], "panic"))
        } else if let Some(found) =
            last(r"Fatal Python error: Aborted\n\n|SIGABRT: abort\n(?:.+\n)*\n")
        {
            (found.get(0)?.end(), ABORTED.into())
        } else if stderr.contains("has overflowed its stack") {
            (stderr.len(), format!("{STACK} (is a recursion endless?)"))
        } else {
            let found = last(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")?;
            let start = found.get(0)?.start();
            (start, memory_fault(&found[1], &stderr[..start], &stderr[start..]))
        };
        Some(Self { cause, frames: frames(&stderr[start..]) })
    }
}

fn plain_cause(detail: &str, otherwise: &str) -> String {
    let cause = CAUSES
        .iter()
        .find(|(phrase, _)| detail.contains(phrase))
        .map_or(otherwise, |(_, cause)| cause);
    // Addresses differ from run to run, and say nothing to the reader.
    let detail = pattern(r" 0x[0-9a-f]+").replace_all(detail.trim(), "");
    let detail: String = detail
        .trim_start_matches("index out of bounds: ")
        .chars()
        .take(MAX_DETAIL_LENGTH)
        .collect();
    if detail == cause { detail } else { format!("{cause} ({detail})") }
}

/// `kind` is AddressSanitizer's name for it; `before` is what was printed ahead of its `report`.
fn memory_fault(kind: &str, before: &str, report: &str) -> String {
    let access = if report.contains("WRITE") { "a write" } else { "a read" };
    match kind {
        "stack-overflow" => format!("{STACK} (an endless recursion, or a huge local array)"),
        "ABRT" => {
            let assertion = pattern(r"Assertion [`'].*' failed").find_iter(before).last();
            let exception =
                pattern(r"throwing an instance of '(.*)'(?:\s+what\(\): +(.*))?").captures(before);
            match (exception, assertion) {
                (Some(thrown), _) => {
                    let what =
                        thrown.get(2).map_or(String::new(), |what| format!(": {}", what.as_str()));
                    plain_cause(&format!("{}{what}", &thrown[1]), "uncaught exception")
                }
                // The user's own assertions are quoted with a backtick, the library's are not.
                (None, Some(own)) if own.as_str().contains('`') => {
                    let condition =
                        own.as_str().trim_start_matches("Assertion `").trim_end_matches("' failed");
                    format!(
                        "assertion failed ({})",
                        condition.chars().take(MAX_DETAIL_LENGTH).collect::<String>()
                    )
                }
                (None, Some(library)) => plain_cause(library.as_str(), "assertion failed"),
                (None, None) => match library_complaint(before) {
                    Some(complaint) => plain_cause(&complaint, "misuse of the library"),
                    None => ABORTED.into(),
                },
            }
        }
        "SEGV" if report.contains("zero page") => format!("null pointer ({access} through it)"),
        "SEGV" | "BUS" => {
            format!("invalid memory access ({access}; an index may be far out of range)")
        }
        "FPE" => "division by zero".into(),
        "ILL" => "illegal instruction".into(),
        "double-free" => "memory freed twice".into(),
        "free" => "freed memory that was not allocated".into(),
        _ if kind.contains("-use-after-") => {
            format!("{access} of memory that is no longer valid ({kind})")
        }
        _ if kind.ends_with("-overflow") && kind.contains("buffer")
            || kind.ends_with("-underflow") =>
        {
            let object = pattern(r"global variable '(\w+)'|\) '(\w+)' .*<== |(\d+-byte) region")
                .captures(report);
            let object = object.and_then(|found| found.iter().skip(1).flatten().next());
            let object = match object.map(|name| name.as_str()) {
                Some(size) if size.ends_with("-byte") => format!("a {size} block"),
                Some(name) => format!("`{name}`"),
                None => "an array".into(),
            };
            format!("{OUT_OF_RANGE} ({access} outside {object})")
        }
        _ => kind.replace('-', " "),
    }
}

/// The source lines of the first stack trace in `report`.
fn frames(report: &str) -> Vec<Frame> {
    let place = pattern(r"(?:^|\s)(/.*?):(\d+)(?::\d+)?(?:: runtime error.*|:| \+0x.*| fp=.*)?$");
    let python_place = pattern(r#"^  File "(/.*)", line (\d+)"#);
    let trace = report.lines().take_while(|line| !line.is_empty() && !line.starts_with("SUMMARY"));
    let frame = |line: &str| {
        let found = place.captures(line).or_else(|| python_place.captures(line))?;
        Some(Frame { path: found[1].into(), line: found[2].parse().ok()? })
    };
    trace.filter_map(frame).collect()
}
