//! The format's words for verdicts, and its patterns for submissions and cases.

use crate::model::{Expectation, Verdict};
use Verdict::*;
use glob::Pattern;

const MAX_ALTERNATIVES: usize = 1000;

/// What a folder under submissions/ means, unless submissions.yaml says otherwise.
pub fn of_folder(name: &str, is_legacy: bool) -> Option<Expectation> {
    let (required, tolerated): (&[Verdict], &[Verdict]) = match name {
        "accepted" => (&[Accepted], &[]),
        "partially_accepted" => return Some(Expectation::partial()),
        "wrong_answer" | "no_output" => (&[WrongAnswer], &[]),
        "time_limit_exceeded" if is_legacy => (&[TimeLimit], &[WrongAnswer]),
        "time_limit_exceeded" => (&[TimeLimit], &[]),
        "run_time_error" if is_legacy => (&[RuntimeError], &[WrongAnswer, TimeLimit]),
        "run_time_error" => (&[RuntimeError], &[]),
        "rejected" => (&[WrongAnswer, TimeLimit, RuntimeError], &[]),
        "brute_force" => (&[TimeLimit, RuntimeError], &[]),
        "memory_limit_exceeded" => (&[MemoryLimit], &[]),
        "output_limit" | "output_limit_exceeded" => (&[OutputLimit], &[]),
        "compiler_error" | "compile_error" => (&[CompileError], &[]),
        _ => return None,
    };
    Some(Expectation::tolerating(required, tolerated))
}

/// By the specification's code, or by one of DOMjudge's names.
pub fn named(word: &str) -> Option<Verdict> {
    Some(match &*word.trim().to_uppercase().replace(['-', ' '], "_") {
        "AC" | "ACCEPTED" | "CORRECT" => Accepted,
        "WA" | "WRONG_ANSWER" | "NO_OUTPUT" | "PRESENTATION_ERROR" => WrongAnswer,
        "TLE" | "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => TimeLimit,
        "RTE" | "RUN_ERROR" | "RUN_TIME_ERROR" => RuntimeError,
        "MLE" | "MEMORY_LIMIT" => MemoryLimit,
        "OLE" | "OUTPUT_LIMIT" => OutputLimit,
        "COMPILER_ERROR" => CompileError,
        _ => return None,
    })
}

/// The verdicts in a source's `@EXPECTED_RESULTS@:` comment, any of which will do.
pub fn in_comment(source: &str) -> Option<Expectation> {
    let tags = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];
    let (_, rest) = tags.iter().find_map(|tag| source.split_once(tag))?;
    let listed = rest.lines().next()?.trim_end().trim_end_matches("*/").split(',');
    let verdicts: Vec<Verdict> = listed.filter_map(named).collect();
    if verdicts.is_empty() { None } else { Some(Expectation::of(&verdicts)) }
}

/// A pattern with `*` and braces. It matches a path, or any folder above it.
pub struct Glob(Vec<Pattern>);

impl Glob {
    /// `None` if the braces make too many alternatives.
    pub fn new(pattern: &str) -> Option<Self> {
        let mut open = vec![pattern.trim_end_matches('/').to_owned()];
        let mut plain = Vec::new();
        for _ in 0..MAX_ALTERNATIVES {
            let Some(text) = open.pop() else { return Some(Self(plain)) };
            let innermost = text
                .split_once('}')
                .and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
            match innermost {
                Some(((before, choices), after)) => {
                    open.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")))
                }
                None => {
                    let parts: Vec<String> = text.split('*').map(Pattern::escape).collect();
                    plain.push(Pattern::new(&parts.join("*")).ok()?);
                }
            }
        }
        None
    }

    pub fn matches_exactly(&self, path: &str) -> bool {
        let options =
            glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        self.0.iter().any(|pattern| pattern.matches_with(path, options))
    }

    pub fn matches(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).any(|path| self.matches_exactly(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_stay_within_a_name_and_braces_expand() {
        let matches = |pattern, path| Glob::new(pattern).unwrap().matches(path);
        assert!(matches("accepted", "accepted/a.c") && matches("*/{a,b{1,2}}.c", "accepted/b2.c"));
        assert!(matches("secret/*-easy", "secret/1-easy/7") && matches("[a]?", "[a]?"));
        assert!(!matches("*.c", "accepted/a.c") && !matches("[ab]", "a"));
        assert!(Glob::new(&"{a,b}".repeat(20)).is_none());
    }
}
