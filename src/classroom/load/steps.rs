//! The steps of checks.yaml as they are written: a word, or keys that are taken in order.

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Written {
    Exists(Option<Names>),
    Build(Option<Names>),
    Copy(Names),
    Setup(String),
    Run(Option<String>),
    Shell(String),
    Prompt(Option<String>),
    Send(String),
    SendFile(String),
    Eof,
    Reject(String),
    Expect(String),
    ExpectFile(String),
    Contains(String),
    Lacks(String),
    Matches(String),
    Number(String),
    Within(f64),
    Exit(Option<String>),
    NoMemoryErrors,
    File(WrittenFile),
    Case(String),
    Call(String),
    Returns(serde_json::Value),
    Pytest(Names),
    Junit(Names),
    Style(Option<f64>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenFile {
    pub name: String,
    pub text: Option<String>,
    pub same_as: Option<String>,
    pub sha256: Option<String>,
}

/// One item of `steps`.
pub struct Item(pub Vec<Written>);

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WordOrKeys;
        impl<'de> Visitor<'de> for WordOrKeys {
            type Value = Vec<Written>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a step, such as `build` or `send: hello`")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Self::Value, E> {
                Ok(vec![match word {
                    "exists" => Written::Exists(None),
                    "build" => Written::Build(None),
                    "run" => Written::Run(None),
                    "prompt" => Written::Prompt(None),
                    "exit" => Written::Exit(None),
                    "style" => Written::Style(None),
                    "eof" => Written::Eof,
                    "no_memory_errors" => Written::NoMemoryErrors,
                    _ => {
                        return Err(E::custom(format!(
                            "`{word}` is not a step by itself, as exists, build, run, prompt, eof, \
                             exit, style and no_memory_errors are; others are written as in `send: hello`"
                        )));
                    }
                }])
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut steps = Vec::new();
                while let Some(key) = map.next_key::<String>()? {
                    let entry = OneEntry(Some(key), &mut map);
                    steps.push(Written::deserialize(de::value::MapAccessDeserializer::new(entry))?);
                }
                Ok(steps)
            }
        }
        deserializer.deserialize_any(WordOrKeys).map(Self)
    }
}

/// A key that has been read, and the map that holds its value.
struct OneEntry<'a, A>(Option<String>, &'a mut A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OneEntry<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        self.0
            .take()
            .map(|key| seed.deserialize(de::value::StringDeserializer::new(key)))
            .transpose()
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, A::Error> {
        self.1.next_value_seed(seed)
    }
}

/// A name, or a list of them.
#[derive(Default)]
pub struct Names(pub Vec<String>);

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMore;
        impl<'de> Visitor<'de> for OneOrMore {
            type Value = Vec<String>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name or a list of names")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(vec![name.into()])
            }

            fn visit_u64<E: de::Error>(self, name: u64) -> Result<Self::Value, E> {
                Ok(vec![name.to_string()])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Deserialize::deserialize(de::value::SeqAccessDeserializer::new(list))
            }
        }
        deserializer.deserialize_any(OneOrMore).map(Self)
    }
}
