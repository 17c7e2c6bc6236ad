//! The lines with which a C++ source opens: its directives, up to an `#include`. The compiler can
//! read them from a precompiled header, and go on with the rest of the source in the same state.

use crate::os::RealPath;
use crate::text::{CLine, HeaderName, c_lines};
use std::path::Path;

/// These would have other values in a header than in the source.
const PLACE_MACROS: [&str; 3] = ["__INCLUDE_LEVEL__", "__BASE_FILE__", "__TIMESTAMP__"];
const PLAIN_DIRECTIVES: [&str; 5] = ["define", "undef", "else", "elif", "error"];
/// Macros that look like a processor's or an optimiser's, but that no pragma changes.
const STEADY_MACROS: [&str; 8] = [
    "__GNUC__",
    "__GNUC_MINOR__",
    "__GNUG__",
    "__APPLE__",
    "__CYGWIN__",
    "__MINGW32__",
    "__SIZEOF_INT128__",
    "__STRICT_ANSI__",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Opening {
    /// One directive to a line, without comments, so that sources of one template share it.
    pub text: String,
    /// Where each of those lines is in the source.
    pub line_numbers: Vec<usize>,
    /// The offset in the source at which the rest begins.
    pub end: usize,
    /// It names `<a header>` that is beside the source, and so serves that folder alone.
    pub needs_folder: bool,
    /// It has a `#pragma GCC optimize` or `target`.
    pub is_retuned: bool,
}

/// Every way to end the opening of `source`, which is in `folder`. The longest is last.
pub fn openings(source: &[u8], folder: &Path) -> Vec<Opening> {
    let lines = c_lines(source);
    if lines.iter().flat_map(CLine::words).any(|word| PLACE_MACROS.contains(&word)) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut opening = Opening::default();
    let mut depth = 0;
    let mut has_new_header = false;
    for line in lines.iter().filter(|line| !line.is_blank()) {
        // Bytes that are not UTF-8 and raw strings would not survive the copy.
        if line.code.contains(['\u{fffd}', '\n']) {
            break;
        }
        match line.directive() {
            Some(("include", _)) if line.included().is_some() => has_new_header = true,
            Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
            Some(("endif", _)) if depth > 0 => depth -= 1,
            Some(("pragma", words)) => {
                match words.split(['(', ' ', '\t']).find(|word| !matches!(*word, "" | "GCC")) {
                    Some("optimize" | "target") => opening.is_retuned = true,
                    // GCC ignores these: they are another compiler's, or a common slip.
                    Some("comment" | "warning" | "optimization" | "region" | "endregion") => {}
                    _ => break,
                }
            }
            Some((name, _)) if PLAIN_DIRECTIVES.contains(&name) => {}
            None if is_alias(line.code.trim()) => {}
            _ => break,
        }
        opening.add(line, folder);
        if has_new_header && depth == 0 {
            found.push(opening.clone());
            has_new_header = false;
        }
    }
    found
}

/// Whether `code` is one whole statement such as `using namespace std;`.
fn is_alias(code: &str) -> bool {
    let is_one_statement = code.find(';') == Some(code.len() - 1) && !code.contains(['{', '(']);
    is_one_statement && (code.starts_with("using ") || code.starts_with("typedef "))
}

impl Opening {
    fn add(&mut self, line: &CLine, folder: &Path) {
        let mut code = line.code.trim().to_owned();
        // Each follows `#include` or `__has_include(`.
        for text in line.code.split("include").skip(1) {
            let Some(header) = HeaderName::at_start_of(text.trim_start().trim_start_matches('('))
            else {
                continue;
            };
            let Ok(beside) = folder.join(header.name).real_path() else { continue };
            match beside.to_str().filter(|path| header.is_quoted && !path.contains(['"', '\n'])) {
                // A link is kept, since what it includes in turn is looked for beside the link.
                Some(path) if !folder.join(header.name).is_symlink() => {
                    code = code.replace(&format!("\"{}\"", header.name), &format!("\"{path}\""));
                }
                _ => self.needs_folder = true,
            }
        }
        self.text += &code;
        self.text.push('\n');
        self.line_numbers.push(line.number);
        self.end = line.span.end;
    }

    /// The rest of `source`, on the lines and under the name that it has in the file at `path`.
    pub fn rest_of(&self, source: &[u8], path: &Path) -> Vec<u8> {
        let number = memchr::memchr_iter(b'\n', &source[..self.end]).count() + 1;
        let name = path.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
        [format!("#line {number} \"{name}\"\n").as_bytes(), &source[self.end..]].concat()
    }
}

/// Whether `source` asks about a macro such as `__AVX2__` or `__FAST_MATH__`. Before GCC 14 a pragma
/// defines those too late for the file that has it, but in time for one that follows its header.
pub fn tests_tuning(source: &[u8]) -> bool {
    let is_tuning = |word: &str| {
        let is_capitals = word.starts_with("__") && !word.contains(char::is_lowercase);
        is_capitals
            && (word.ends_with("__") || word.starts_with("__FP_"))
            && !STEADY_MACROS.contains(&word)
    };
    let is_condition =
        |line: &&CLine| line.directive().is_some_and(|(name, _)| name.contains("if"));
    c_lines(source).iter().filter(is_condition).flat_map(CLine::words).any(is_tuning)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(source: &str) -> Option<Opening> {
        openings(source.as_bytes(), Path::new("/nowhere")).pop()
    }

    #[test]
    fn an_opening_ends_with_the_last_header_before_any_code() {
        let source = "// a\n#pragma GCC optimize(\"O3\")\n#include <a> // b\nusing namespace std;\n\
            #ifdef X\n#include <b>\n#endif\n#define N 5\nint n;\n#include <c>\n";
        let opening = longest(source).unwrap();
        assert!(
            opening
                .text
                .ends_with("#include <a>\nusing namespace std;\n#ifdef X\n#include <b>\n#endif\n")
        );
        assert_eq!(opening.line_numbers, [2, 3, 4, 5, 6, 7]);
        assert!(opening.is_retuned);
        let rest = opening.rest_of(source.as_bytes(), Path::new("/a.cpp"));
        assert_eq!(rest, b"#line 8 \"/a.cpp\"\n#define N 5\nint n;\n#include <c>\n");
    }

    #[test]
    fn what_a_header_would_change_is_left_in_the_source() {
        for source in [
            "#if !__INCLUDE_LEVEL__\n#include <a>\n#endif\n",
            "#pragma pack(1)\n#include <a>\n",
            "#include __FILE__\n#include <a>\n",
            "#ifndef X\n#include <a>\nint n;\n#endif\n",
        ] {
            assert_eq!(longest(source), None, "{source}");
        }
        assert!(tests_tuning(b"#if defined(__AVX2__)\n#endif"));
        assert!(!tests_tuning(b"#ifdef __GNUC__\nf(__LINE__);\n#endif"));
    }
}
