//! What each turn asks of the output that earlier turns have not matched.

use crate::classroom::failure::{Failure, quote};
use crate::classroom::suite::Turn;
use crate::compare::{Rules, Spacing, Tolerance};
use regex::bytes::Regex;
use std::sync::LazyLock;

/// A hyphen within a word or a range is no minus sign.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(\B[-+])?([0-9]+(\.[0-9]+)?|\B\.[0-9]+)([eE][-+]?[0-9]+)?")
        .expect("the pattern is fixed")
});

const FLUSH_ADVICE: &str =
    "A prompt with no line break after it may need the output to be flushed.";

pub fn is_number(text: &str) -> bool {
    NUMBER.find(text.as_bytes()).is_some_and(|found| found.len() == text.len())
}

/// How many bytes of `output` the turn accounts for.
pub fn match_turn(turn: &Turn, output: &[u8], rules: &Rules) -> Result<usize, Box<Failure>> {
    let find = |text: &str| memchr::memmem::find(output, text.as_bytes());
    let failure = match turn {
        Turn::Prompt(text) => wrong_prompt(text.as_deref(), output, rules),
        Turn::Expect(text) => Failure::between(text.as_bytes(), output, "output", rules),
        Turn::Contains(text) => match find(text) {
            Some(start) => return Ok(start + text.len()),
            None => Some(not_found(text, output)),
        },
        Turn::Lacks(text) => match find(text) {
            Some(_) => Some(Failure::new(format!("did not expect {}", quote(text)))),
            None => return Ok(0),
        },
        Turn::Matches(pattern) => match pattern.find(output) {
            Some(found) => return Ok(found.end()),
            None => {
                let reason = format!("expected a match for /{pattern}/ in {}", quote(output));
                Some(Failure::of_mismatch(reason, pattern.as_str().as_bytes(), output))
            }
        },
        Turn::Number { value, within } => return number(value, *within, output),
        _ => None,
    };
    match failure {
        Some(failure) => Err(Box::new(failure)),
        None => Ok(output.len()),
    }
}

/// Without a `text`, any prompt will do.
fn wrong_prompt(text: Option<&str>, output: &[u8], rules: &Rules) -> Option<Failure> {
    if output.trim_ascii().is_empty() {
        let wanted = match text {
            Some(text) if text.trim().is_empty() => return None,
            Some(text) => format!("the prompt {}", quote(text)),
            None => "a prompt".into(),
        };
        let reason = format!("expected {wanted}, but nothing was printed");
        return Some(Failure { advice: Some(FLUSH_ADVICE), ..Failure::new(reason) });
    }
    let text = text?;
    let spacing = if text.ends_with(' ') { Spacing::Identical } else { rules.spacing };
    let failure =
        Failure::between(text.as_bytes(), output, "output", &Rules { spacing, ..*rules })?;
    let reason = format!("expected the prompt {}, not {}", quote(text), quote(output));
    Some(Failure { reason, ..failure })
}

fn not_found(text: &str, output: &[u8]) -> Failure {
    let reason = match output {
        [] => format!("expected {}, but nothing was printed", quote(text)),
        _ => format!("expected {} in {}", quote(text), quote(output)),
    };
    let rules = Rules { spacing: Spacing::Identical, ignore_case: false, tolerance: None };
    let compared = Failure::between(text.as_bytes(), output, "output", &rules);
    Failure { reason, ..compared.unwrap_or_default() }
}

fn number(value: &str, within: f64, output: &[u8]) -> Result<usize, Box<Failure>> {
    let tolerance = Tolerance { absolute: within, relative: 0.0, exact_integers: within == 0.0 };
    let rules = Rules { spacing: Spacing::Free, ignore_case: false, tolerance: Some(tolerance) };
    let margin = if within > 0.0 { format!(" (within {within})") } else { String::new() };
    let reason = match NUMBER.find(output) {
        Some(found) if rules.accept(value.as_bytes(), found.as_bytes()) => return Ok(found.end()),
        Some(found) => {
            format!("expected the number {value}{margin}, not {}", quote(found.as_bytes()))
        }
        None => format!("expected the number {value}{margin}, but none was printed"),
    };
    Err(Box::new(Failure::of_mismatch(reason, value.as_bytes(), output)))
}

/// `output` without the lines at its end that belong to `next`, if that is a prompt.
pub fn before_prompt<'a>(output: &'a [u8], next: Option<&Turn>) -> &'a [u8] {
    let Some(Turn::Prompt(text)) = next else { return output };
    let text = text.as_deref().unwrap_or_default().trim_end();
    let printed = output.trim_ascii_end();
    let mut line_ends = memchr::memrchr_iter(b'\n', printed);
    match printed.strip_suffix(text.as_bytes()) {
        Some(before) if !text.is_empty() => before,
        _ => &output[..line_ends.nth(text.matches('\n').count()).map_or(0, |end| end + 1)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_the_whole_next_one() {
        let accepts =
            |value, within, output: &str| number(value, within, output.as_bytes()).is_ok();
        assert!(accepts("4", 0.0, "coins: 4.") && accepts("4", 0.0, "4.00"));
        assert!(accepts("-0.5", 0.0, "x = -.5") && accepts("19", 0.0, "covid-19"));
        assert!(accepts("3.14", 0.01, "3.1416") && accepts("10", 1.0, "11"));
        for wrong in ["14", "41", "4.5", "-4", "3 4", "4e1", "four"] {
            assert!(!accepts("4", 0.0, wrong), "{wrong}");
        }
        assert!(!accepts("12345678901234567890", 0.0, "12345678901234567891"));
    }

    #[test]
    fn a_following_prompt_keeps_its_lines() {
        let prompt = |text: Option<&str>| Turn::Prompt(text.map(String::from));
        assert_eq!(before_prompt(b"5\nNext: ", Some(&prompt(None))), b"5\n");
        assert_eq!(before_prompt(b"5\nMenu\n>\n", Some(&prompt(Some("Menu\n>")))), b"5\n");
        assert_eq!(before_prompt(b"5\nOther: ", Some(&prompt(Some("Next: ")))), b"5\n");
        assert_eq!(before_prompt(b"5\nNext: ", None), b"5\nNext: ");
    }
}
