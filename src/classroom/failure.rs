//! Why a check failed, in the forms that reports need.

use crate::compare::Rules;
use crate::diff;
use crate::error::Error;
use crate::report::{Line, Tone, View, difference, failure};
use crate::text::visible;

/// The bytes of a text that reports keep.
const KEPT: usize = 2000;
const QUOTED: usize = 200;
const MESSAGE_LINES: usize = 30;

#[derive(Default)]
pub struct Failure {
    pub reason: String,
    /// What was expected, and what was printed.
    pub mismatch: Option<[String; 2]>,
    /// The judge's own advice, for when the check has none.
    pub advice: Option<&'static str>,
    pub details: Vec<Line>,
    /// What hints are chosen by.
    pub printed: Vec<u8>,
}

/// What ends a check early.
pub enum Halt {
    Failed(Box<Failure>),
    /// The student is not at fault.
    Broken(Error),
}

pub type Checked<T = ()> = Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl Failure {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), ..Self::default() }
    }

    /// With the words of a compiler or a command.
    pub fn with_message(reason: impl Into<String>, text: &[u8]) -> Self {
        let details = failure::message(&String::from_utf8_lossy(text), Tone::Plain, MESSAGE_LINES);
        Self { details, printed: text.into(), ..Self::new(reason) }
    }

    pub fn of_mismatch(reason: String, expected: &[u8], actual: &[u8]) -> Self {
        let keep = |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(KEPT)]).into();
        Self { mismatch: Some([expected, actual].map(keep)), ..Self::new(reason) }
    }

    /// With the diff, if `rules` tell the texts apart. `name` heads the actual one.
    pub fn between(
        expected: &[u8],
        actual: &[u8],
        name: &str,
        rules: &Rules,
        view: View,
    ) -> Option<Self> {
        let found = diff::between(expected, actual, rules)?;
        let texts = [expected, actual].map(<[u8]>::trim_ascii_end);
        let is_brief = |text: &&[u8]| text.len() <= QUOTED && !text.contains(&b'\n');
        let reason = match &found.near_miss {
            None if texts.iter().all(is_brief) => {
                format!("expected {}, not {}", quote(texts[0]), quote(texts[1]))
            }
            _ => found.message(),
        };
        let details = difference::draw(&found, ["expected", name], view);
        Some(Self { details, ..Self::of_mismatch(reason, expected, actual) })
    }
}

/// A text within a sentence.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    match text.as_ref() {
        [] => "nothing".into(),
        text if text.len() <= QUOTED => format!("\"{}\"", visible(text)),
        text => {
            let start = Line::new(Tone::Plain, &text[..text.len().min(4 * QUOTED)]);
            format!("\"{}\"", start.clipped(QUOTED - 1).render(false))
        }
    }
}
