//! .cs50.yml, which names a file of Python checks, or holds simple ones. check50 reads those with
//! PyYAML and pastes them into Python source, and both steps change values in ways that existing
//! files rely on.

use super::fixtures::inner_name;
use crate::cache::Key;
use crate::classroom::python::{PythonChecks, list_checks};
use crate::classroom::suite::{
    Check, ExpectedExit, FileRule, ProgramRun, Start, Step, Suite, Turn,
};
use crate::engine::Session;
use crate::error::{Error, Result};
use crate::text::read_text;
use crate::text::yaml::parse_yaml;
use glob::Pattern;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Spanned, Tagged};
use std::path::Path;

const KEYS: [&str; 4] = ["run", "stdin", "stdout", "exit"];

type Node = Spanned<Tagged<Value>>;

enum Value {
    Text(String),
    /// A number, truth value or null. YAML versions disagree on these, so the source is read again.
    Plain,
    Null,
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

pub fn load(file: &Path, session: &Session, class: Option<&Path>) -> Result<Suite> {
    let source = read_text(file)?;
    let root: Node = parse_yaml(&source, file)?;
    let reading = Reading { source: &source, file };
    let section =
        get(&root, "check50").ok_or_else(|| Error::at(file, "has no `check50` section"))?;
    let items = |key| get(section, key).map_or(Ok(&[][..]), |node| reading.list(node));
    let mut suite = Suite {
        selection: items("files")?
            .iter()
            .map(|rule| reading.file_rule(rule))
            .collect::<Result<_>>()?,
        digest: Key::new("checks").add(&source).finish(),
        ..Suite::default()
    };
    let python_file = match get(section, "checks").map(|node| &node.value.0) {
        Some(Value::Map(checks)) => {
            let checks = checks.iter().map(|(name, runs)| reading.check(name, runs));
            return Ok(Suite { checks: checks.collect::<Result<_>>()?, ..suite });
        }
        Some(Value::Text(name)) => {
            inner_name(name.clone()).map_err(|error| error.about(file.display()))?
        }
        None => "__init__.py".into(),
        Some(_) => return Err(Error::at(file, "`checks` must map descriptions to lists of steps")),
    };
    let dependencies = items("dependencies")?.iter().map(|name| reading.text(name));
    let python_file = file.with_file_name(python_file);
    let python = PythonChecks::find(&python_file, dependencies.collect::<Result<_>>()?, class)?;
    suite.checks = list_checks(session, &python)?;
    suite.answers = [&python.folders[..], std::slice::from_ref(&python.file)].concat();
    suite.python = Some(python);
    Ok(suite)
}

fn get<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    let Value::Map(entries) = &node.value.0 else { return None };
    entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

struct Reading<'a> {
    source: &'a str,
    file: &'a Path,
}

impl Reading<'_> {
    fn fault(&self, node: &Node, cause: impl std::fmt::Display) -> Error {
        Error::at(self.file, format!("line {}: {cause}", node.referenced.line()))
    }

    fn list<'n>(&self, node: &'n Node) -> Result<&'n [Node]> {
        match &node.value.0 {
            Value::List(items) => Ok(items),
            _ => Err(self.fault(node, "expected a list, each item after a `-`")),
        }
    }

    fn file_rule(&self, node: &Node) -> Result<FileRule> {
        let name = inner_name(self.text(node)?).map_err(|error| self.fault(node, error))?;
        let pattern = || {
            let is_at_any_depth = name.starts_with('*') && !name.contains('/');
            Pattern::new(&if is_at_any_depth { format!("**/{name}") } else { name.clone() })
                .map_err(|error| self.fault(node, error.msg))
        };
        match node.value.1.as_deref() {
            Some("!exclude") => pattern().map(FileRule::Exclude),
            Some("!include") => pattern().map(FileRule::Include),
            Some("!require") => Ok(FileRule::Require(name)),
            _ => Err(self.fault(node, "a file needs !exclude, !include or !require before it")),
        }
    }

    fn check(&self, name: &str, runs: &Node) -> Result<Check> {
        let steps = self.list(runs)?.iter().map(|run| self.run(run).map(Step::Run));
        let prefix = if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" };
        Ok(Check {
            id: format!("{prefix}{}", name.replace([' ', '-'], "_")),
            name: name.into(),
            points: 1.0,
            steps: steps.collect::<Result<_>>()?,
            ..Check::default()
        })
    }

    fn run(&self, node: &Node) -> Result<ProgramRun> {
        if let Value::Map(entries) = &node.value.0
            && let Some((key, _)) = entries.iter().find(|(key, _)| !KEYS.contains(&key.as_str()))
        {
            return Err(self.fault(node, format!("`{key}` is not one of {}", KEYS.join(", "))));
        }
        let text = |key| get(node, key).map(|value| Ok(unescape(&self.text(value)?))).transpose();
        let [command, stdin, stdout, exit]: [Result<_>; 4] = KEYS.map(text);
        let command = command?.ok_or_else(|| self.fault(node, "a step needs `run`"))?;
        let status = match exit?.filter(|status| status != "None") {
            None => ExpectedExit::NoSegmentationFault,
            Some(status) => ExpectedExit::Status(
                status.parse().map_err(|_| self.fault(node, "`exit` must be a whole number"))?,
            ),
        };
        let turns = [stdin?.map(Turn::Send), stdout?.map(Turn::Contains), Some(Turn::Exit(status))];
        let turns = turns.into_iter().flatten().collect();
        Ok(ProgramRun { start: Start::Check50(command), turns, checks_memory: false })
    }

    /// A scalar as Python prints it; of a list, a line for each item.
    fn text(&self, node: &Node) -> Result<String> {
        let span = node.defined.span();
        let written = span
            .byte_offset()
            .zip(span.byte_len())
            .and_then(|(start, length)| self.source.get(start as usize..(start + length) as usize));
        match &node.value.0 {
            Value::Text(text) if written != Some(text) => Ok(text.clone()),
            Value::Text(_) | Value::Plain => Ok(as_python_prints(written.unwrap_or_default())),
            Value::Null => Ok("None".into()),
            Value::List(items) => {
                Ok(items.iter().map(|item| self.text(item)).collect::<Result<Vec<_>>>()?.join("\n"))
            }
            Value::Map(_) => {
                Err(self.fault(node, "expected a text; put quotation marks around it"))
            }
        }
    }
}

/// What becomes of an unquoted scalar under YAML 1.1.
fn as_python_prints(written: &str) -> String {
    match written {
        "yes" | "Yes" | "YES" | "true" | "TRUE" | "on" | "On" | "ON" => return "True".into(),
        "no" | "No" | "NO" | "false" | "FALSE" | "off" | "Off" | "OFF" => return "False".into(),
        _ => {}
    }
    let sign = if written.starts_with('-') { -1 } else { 1 };
    let unsigned = written.strip_prefix(['+', '-']).unwrap_or(written);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) && !written.starts_with('.') {
        return written.into();
    }
    let digits = unsigned.replace('_', "");
    let prefixed = [("0x", 16), ("0b", 2), ("0", 8), ("", 10)].into_iter();
    let mut prefixed = prefixed.filter_map(|(mark, base)| Some((digits.strip_prefix(mark)?, base)));
    let whole = prefixed.next().and_then(|(rest, base)| i128::from_str_radix(rest, base).ok());
    let is_decimal = digits.contains('.') && !digits.contains(char::is_alphabetic);
    match (whole, digits.parse::<f64>()) {
        (Some(whole), _) if !digits.contains(['+', '-']) => (whole * sign).to_string(),
        (_, Ok(real)) if is_decimal => format!("{:?}", real * sign as f64),
        _ => written.into(),
    }
}

/// The escapes of a Python string; as there, an unknown one stays.
fn unescape(mut text: &str) -> String {
    let mut result = String::new();
    while let Some((before, escaped)) = text.split_once('\\') {
        result += before;
        let (character, length) = read_escape(escaped).unwrap_or(('\\', 0));
        result.push(character);
        text = &escaped[length..];
    }
    result + text
}

/// The character that `text` stands for after a backslash, and the bytes that spell it.
fn read_escape(text: &str) -> Option<(char, usize)> {
    const LETTERS: [(char, char); 10] = [
        ('n', '\n'),
        ('t', '\t'),
        ('r', '\r'),
        ('a', '\x07'),
        ('b', '\x08'),
        ('f', '\x0C'),
        ('v', '\x0B'),
        ('\\', '\\'),
        ('"', '"'),
        ('\'', '\''),
    ];
    let first = text.chars().next()?;
    let (start, length, base) = match first {
        'x' => (1, 2, 16),
        'u' => (1, 4, 16),
        'U' => (1, 8, 16),
        '0'..='7' => (0, text.chars().take(3).take_while(|digit| digit.is_digit(8)).count(), 8),
        _ => {
            return LETTERS
                .iter()
                .find(|(letter, _)| *letter == first)
                .map(|(_, meant)| (*meant, 1));
        }
    };
    let code = u32::from_str_radix(text.get(start..start + length)?, base).ok()?;
    Some((char::from_u32(code)?, start + length))
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        type Visited<E> = std::result::Result<Value, E>;
        macro_rules! plain {
            ($($method:ident: $kind:ty),*) => {
                $(fn $method<E: de::Error>(self, _: $kind) -> Visited<E> {
                    Ok(Value::Plain)
                })*
            };
        }
        struct Any;
        impl<'de> Visitor<'de> for Any {
            type Value = Value;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("any value")
            }

            plain!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);
            plain!(visit_i128: i128, visit_u128: u128);

            fn visit_unit<E: de::Error>(self) -> Visited<E> {
                Ok(Value::Null)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Visited<E> {
                Ok(Value::Text(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Visited<A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Value::List)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Visited<A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<std::result::Result<_, _>>().map(Value::Map)
            }
        }
        deserializer.deserialize_any(Any)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unquoted_scalars_become_what_python_prints() {
        let changed = ["yes", "1.50", "010", "-0x1F", "+5", "1_000", ".5", "2."];
        let printed = ["True", "1.5", "8", "-31", "5", "1000", "0.5", "2.0"];
        assert_eq!(changed.map(as_python_prints), printed);
        for same in ["y", "n", "0", "09", "1e3", "0-1", "1.2.3", "./a", "4003600000000014", "3 4"] {
            assert_eq!(as_python_prints(same), same);
        }
    }

    #[test]
    fn escapes_are_pythons() {
        assert_eq!(unescape(r#"a\nb\\n\"\d\"#), "a\nb\\n\"\\d\\");
        assert_eq!(unescape(r"\x41\101\u00e9\U0001F600\08\x4"), "AAé😀\08\\x4");
    }
}
