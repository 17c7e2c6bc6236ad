//! A language as TOML describes it. Any key may be left to the row beneath.

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

/// A command: a list of words, or a string that is split as a shell would.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Vec<String>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a string or a list of strings")
            }

            fn visit_str<E: de::Error>(self, line: &str) -> Result<Self::Value, E> {
                shlex::split(line).ok_or_else(|| E::custom("a quotation mark is not closed"))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Deserialize::deserialize(de::value::SeqAccessDeserializer::new(list))
            }
        }
        deserializer.deserialize_any(Either).map(Self)
    }
}

macro_rules! row {
    ($($(#[$note:meta])* $key:ident: $written:ty => $kind:ty,)*) => {
        #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Row {
            /// Another language, from which missing keys are taken.
            pub like: Option<String>,
            $(pub $key: Option<$written>,)*
        }

        #[derive(Debug, Clone, Default, Serialize)]
        pub struct Language {
            /// Its name for `--lang` and in JSON.
            pub id: String,
            $($(#[$note])* pub $key: $kind,)*
        }

        impl Language {
            pub(super) fn apply(&mut self, row: &Row) {
                $(if let Some(value) = &row.$key {
                    self.$key = value.clone().into();
                })*
            }
        }
    };
}

impl From<Words> for Vec<String> {
    fn from(words: Words) -> Self {
        words.0
    }
}

row! {
    name: String => String,
    aliases: Vec<String> => Vec<String>,
    extensions: Vec<String> => Vec<String>,
    /// The first of these that is installed is `{tool}`.
    tools: Vec<String> => Vec<String>,
    /// Other programs that the tool calls.
    needs: Vec<String> => Vec<String>,
    install: String => String,
    compile: Words => Vec<String>,
    flags: Words => Vec<String>,
    debug_flags: Words => Vec<String>,
    run: Words => Vec<String>,
    /// Names of the files beside a source that it may read. One that ends in `/` is a folder.
    modules: Vec<String> => Vec<String>,
    env: Vec<String> => Vec<String>,
    /// What the runtime prints when an allocation fails.
    out_of_memory: Vec<String> => Vec<String>,
    /// What the runtime prints on an uncaught error, whose exit status may look like a verdict.
    crash: Vec<String> => Vec<String>,
    /// The formatter, which reads the source from stdin and prints it.
    format: Words => Vec<String>,
    /// A program that prints `hello`.
    hello: String => String,
}

impl Language {
    /// Whether it is of C's family, with headers and separately named sources.
    pub fn has_headers(&self) -> bool {
        self.modules.iter().any(|pattern| pattern == "*.h")
    }
}
