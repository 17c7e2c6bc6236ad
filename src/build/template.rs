//! Fills the `{placeholders}` of a language's commands.

use std::ffi::{OsStr, OsString};

/// A command whose `{memory}` and `{stack}` are still open, since they depend on the limits.
#[derive(Debug, Clone, Default)]
pub struct Command(Vec<Vec<Piece>>);

#[derive(Debug, Clone)]
enum Piece {
    Text(OsString),
    /// MiB.
    Memory,
    /// KiB, a little under the limit, for runtimes that guard their own stack.
    Stack,
}

/// What each placeholder stands for. One that is a whole word may become several words.
#[derive(Clone, Default)]
pub struct Values {
    named: Vec<(&'static str, Vec<OsString>)>,
    pub debug: bool,
}

impl Values {
    pub fn set(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        self.set_words(name, [value]);
    }

    pub fn set_words(
        &mut self,
        name: &'static str,
        words: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) {
        self.named.retain(|(other, _)| *other != name);
        self.named.push((name, words.into_iter().map(|word| word.as_ref().to_owned()).collect()));
    }

    pub fn append(&mut self, name: &'static str, word: impl AsRef<OsStr>) {
        let entries = self.named.iter_mut().filter(|(other, _)| *other == name);
        entries.for_each(|(_, words)| words.push(word.as_ref().to_owned()));
    }

    fn words(&self, placeholder: &str) -> Option<Vec<OsString>> {
        let name = placeholder.strip_prefix('{')?.strip_suffix('}')?;
        if let Some(word) = name.strip_prefix("debug:") {
            return Some(self.debug.then(|| word.into()).into_iter().collect());
        }
        self.named.iter().find(|(other, _)| *other == name).map(|(_, words)| words.clone())
    }

    /// Values are never searched for placeholders, so a path may hold braces.
    pub fn fill(&self, template: &[String]) -> Command {
        let fill_word = |word: &String| match self.words(word) {
            Some(words) => words.into_iter().map(|word| vec![Piece::Text(word)]).collect(),
            None => vec![word.split_inclusive('}').flat_map(|part| self.pieces(part)).collect()],
        };
        Command(template.iter().flat_map(fill_word).collect())
    }

    fn pieces(&self, part: &str) -> [Piece; 2] {
        let (text, placeholder) = part.split_at(part.rfind('{').unwrap_or(part.len()));
        let filled = match placeholder {
            "{memory}" => Piece::Memory,
            "{stack}" => Piece::Stack,
            _ => Piece::Text(
                self.words(placeholder)
                    .map_or(placeholder.into(), |words| words.join(" ".as_ref())),
            ),
        };
        [Piece::Text(text.into()), filled]
    }
}

impl Command {
    pub fn literal(words: impl IntoIterator<Item = OsString>) -> Self {
        Self(words.into_iter().map(|word| vec![Piece::Text(word)]).collect())
    }

    pub fn prepend(&mut self, words: impl IntoIterator<Item = OsString>) {
        self.0.splice(..0, Self::literal(words).0);
    }

    pub fn words(&self, memory_bytes: u64) -> Vec<OsString> {
        const LARGEST_STACK_KIB: u64 = 1 << 20;
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Memory => (memory_bytes >> 20).to_string().into(),
            Piece::Stack => {
                ((memory_bytes >> 10).min(LARGEST_STACK_KIB) / 16 * 15).to_string().into()
            }
        };
        self.0.iter().map(|pieces| pieces.iter().map(text).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_spliced_and_never_read_again() {
        let mut values = Values::default();
        values.set("source", "{memory} {out}.c");
        values.set("out", "/o");
        values.set_words("flags", ["-a", "-b"]);
        let template = ["{flags}", "{source}", "x={out}/m", "-X{memory}m", "{debug:-ea}", "{}"]
            .map(String::from);
        assert_eq!(
            values.fill(&template).words(64 << 20),
            ["-a", "-b", "{memory} {out}.c", "x=/o/m", "-X64m", "{}"]
        );
    }
}
