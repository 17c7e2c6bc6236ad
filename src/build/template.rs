//! Fills the `{placeholders}` of a language's commands.

use crate::os::paths::LIST_SEPARATOR;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

const MAX_STACK_KIB: u64 = 1 << 20;

/// Arguments whose `{memory}` and `{stack}` are still open, since they depend on the limits.
#[derive(Debug, Clone, Default)]
pub struct Command(Vec<Vec<Piece>>);

#[derive(Debug, Clone)]
enum Piece {
    Text(OsString),
    /// This percentage of the memory limit, in MiB.
    Memory(f64),
    /// KiB, a little under the limit, for runtimes that guard their own stack.
    Stack,
}

/// What each placeholder stands for. One that is a whole argument may become several arguments.
#[derive(Clone, Default)]
pub struct Values {
    named: Vec<(&'static str, Vec<OsString>)>,
    pub debug: bool,
    /// What `{include:PATTERN}` repeats its pattern for, with each in place of the `*`.
    pub libraries: Vec<PathBuf>,
}

impl Values {
    pub fn set(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        self.set_list(name, [value]);
    }

    pub fn set_list(
        &mut self,
        name: &'static str,
        values: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) {
        self.named.retain(|(other, _)| *other != name);
        let values = values.into_iter().map(|value| value.as_ref().to_owned());
        self.named.push((name, values.collect()));
    }

    pub fn append(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        if let Some((_, values)) = self.named.iter_mut().find(|(other, _)| *other == name) {
            values.push(value.as_ref().to_owned());
        }
    }

    pub fn prepend(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        if let Some((_, values)) = self.named.iter_mut().find(|(other, _)| *other == name) {
            values.insert(0, value.as_ref().to_owned());
        }
    }

    fn look_up(&self, placeholder: &str) -> Option<Vec<OsString>> {
        let name = placeholder.strip_prefix('{')?.strip_suffix('}')?;
        if let Some(argument) = name.strip_prefix("debug:") {
            return Some(if self.debug { vec![argument.into()] } else { Vec::new() });
        }
        if let Some(pattern) = name.strip_prefix("include:") {
            let (before, after) = pattern.split_once('*')?;
            // A lone colon joins a search path, which Windows writes in another way.
            let before = if before == ":" { LIST_SEPARATOR } else { before };
            let fill = |path: &PathBuf| {
                OsString::from_iter([before.as_ref(), path.as_os_str(), after.as_ref()])
            };
            return Some(self.libraries.iter().map(fill).collect());
        }
        let (_, values) = self.named.iter().find(|(other, _)| *other == name)?;
        Some(values.clone())
    }

    /// Values are never searched for placeholders, so a path may hold braces.
    pub fn fill(&self, template: &[String]) -> Command {
        let mut command = Command::default();
        for argument in template {
            if let Some(values) = self.look_up(argument) {
                command.0.extend(Command::literal(values).0);
            } else {
                let parts = argument.split_inclusive('}');
                command.0.push(parts.flat_map(|part| self.pieces(part)).collect());
            }
        }
        command
    }

    /// `part` is text, and then at most one placeholder.
    fn pieces(&self, part: &str) -> [Piece; 2] {
        let (text, placeholder) = part.split_at(part.rfind('{').unwrap_or(part.len()));
        let filled = if placeholder == "{stack}" {
            Piece::Stack
        } else if let Some(percentage) = memory_percentage(placeholder) {
            Piece::Memory(percentage)
        } else if let Some(values) = self.look_up(placeholder) {
            let separator = if placeholder.starts_with("{include:") { "" } else { " " };
            Piece::Text(values.join(separator.as_ref()))
        } else {
            Piece::Text(placeholder.into())
        };
        [Piece::Text(text.into()), filled]
    }
}

/// 100 for `{memory}`, and 90 for `{memory:90%}`.
fn memory_percentage(placeholder: &str) -> Option<f64> {
    if placeholder == "{memory}" {
        return Some(100.0);
    }
    placeholder.strip_prefix("{memory:")?.strip_suffix("%}")?.parse().ok()
}

impl Command {
    pub fn literal(argv: impl IntoIterator<Item = OsString>) -> Self {
        Self(argv.into_iter().map(|argument| vec![Piece::Text(argument)]).collect())
    }

    pub fn prepend(&mut self, argv: impl IntoIterator<Item = OsString>) {
        self.0.splice(..0, Self::literal(argv).0);
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The arguments under a limit of `memory_bytes`.
    pub fn argv(&self, memory_bytes: u64) -> Vec<OsString> {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Memory(percentage) => {
                let mebibytes = (memory_bytes >> 20) as f64 * percentage / 100.0;
                // To most runtimes, 0 means that there is no limit.
                (mebibytes as u64).max(1).to_string().into()
            }
            Piece::Stack => {
                let kibibytes = (memory_bytes >> 10).min(MAX_STACK_KIB);
                (kibibytes / 16 * 15).to_string().into()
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
        values.set_list("flags", ["-a", "-b"]);
        let template = ["{flags}", "{source}", "x={out}/m", "-X{memory}m", "{debug:-ea}", "{}"]
            .map(String::from);
        assert_eq!(
            values.fill(&template).argv(64 << 20),
            ["-a", "-b", "{memory} {out}.c", "x=/o/m", "-X64m", "{}"]
        );
    }

    #[test]
    fn a_share_of_the_memory_is_rounded_down_but_never_to_nothing() {
        let template = ["{memory:90%}", "{memory:1.5%}MB", "{memory:x%}"].map(String::from);
        let command = Values::default().fill(&template);
        assert_eq!(command.argv(256 << 20), ["230", "3MB", "{memory:x%}"]);
        assert_eq!(command.argv(32 << 20)[1], "1MB");
    }
}
