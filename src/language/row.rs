//! A language as TOML describes it. Any key may be left to the row beneath.

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

/// A command: a list of arguments, or a string that is split as a shell would.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Argv(pub Vec<String>);

impl<'de> Deserialize<'de> for Argv {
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
            /// A settings file gave `debug_flags`, so nothing is carried over from `flags`.
            pub has_own_debug_flags: bool,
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

impl From<Argv> for Vec<String> {
    fn from(argv: Argv) -> Self {
        argv.0
    }
}

row! {
    name: String => String,
    aliases: Vec<String> => Vec<String>,
    extensions: Vec<String> => Vec<String>,
    /// The compiler refuses a source with any other file extension, so it is given a renamed copy.
    needs_extension: bool => bool,
    /// The compiler writes beside its source or takes a module's name from it, so it is always
    /// given a copy named `main`, with links to the modules.
    needs_copy: bool => bool,
    /// The first of these that is installed is `{tool}`.
    tools: Vec<String> => Vec<String>,
    /// Other programs that the tool calls.
    needs: Vec<String> => Vec<String>,
    install: String => String,
    compile: Argv => Vec<String>,
    flags: Argv => Vec<String>,
    debug_flags: Argv => Vec<String>,
    /// Put before the flags of both builds, so that those can undo them.
    base_flags: Argv => Vec<String>,
    /// Put before the flags of both builds, unless a warning would be an error.
    warning_flags: Argv => Vec<String>,
    /// Put after the flags of both builds.
    extra_flags: Argv => Vec<String>,
    run: Argv => Vec<String>,
    /// Names of the files beside a source that it may read. One that ends in `/` is a folder.
    modules: Vec<String> => Vec<String>,
    /// Names of the files and folders above a source that it may read, such as `go.mod`.
    project_files: Vec<String> => Vec<String>,
    /// Variables that list its library folders. They are passed on, and the first also gets `include`.
    path_variables: Vec<String> => Vec<String>,
    /// Globs of what its tools read outside their installation, such as files in /etc.
    readable: Vec<String> => Vec<String>,
    env: Vec<String> => Vec<String>,
    /// Variables for the program but not its compiler. They may hold placeholders, as `run` does.
    run_env: Vec<String> => Vec<String>,
    /// The MiB that its runtime takes for itself, which are allowed on top of the memory limit.
    runtime_memory: u16 => u16,
    /// What the runtime prints when an allocation fails.
    out_of_memory: Vec<String> => Vec<String>,
    /// What the runtime prints on an uncaught error, whose exit status may look like a verdict.
    crash: Vec<String> => Vec<String>,
    /// What the runtime prints on an uncaught error in a thread, which leaves the exit status 0.
    thread_crash: Vec<String> => Vec<String>,
    /// The formatter, which reads the source from stdin and prints it.
    format: Argv => Vec<String>,
    /// A program that prints `hello`.
    hello: String => String,
}

impl Row {
    /// Whether it needs nothing from another row to build and run a program.
    pub(super) fn is_complete(&self) -> bool {
        let Some(run) = &self.run else { return false };
        let uses = |placeholder: &str| {
            let mut arguments = self.compile.iter().chain([run]).flat_map(|command| &command.0);
            arguments.any(|argument| argument.contains(placeholder))
        };
        (self.compile.is_some() || !uses("{out}")) && (self.tools.is_some() || !uses("{tool}"))
    }
}

impl Language {
    /// A language such as PyPy claims no file extension, but its modules have one.
    pub fn usual_extension(&self) -> &str {
        let of_modules = || self.modules.iter().find_map(|pattern| pattern.strip_prefix("*."));
        self.extensions.first().map(String::as_str).or_else(of_modules).unwrap_or(&self.id)
    }

    /// The name of a solution's file, where nothing else gives it one.
    pub fn main_file(&self) -> String {
        let extension = self.usual_extension();
        format!("{}.{extension}", if extension == "java" { "Main" } else { "main" })
    }

    /// Whether it is of C's family, with headers and separately named sources.
    pub fn has_headers(&self) -> bool {
        self.modules.iter().any(|pattern| pattern == "*.h")
    }

    /// Whether `compile` holds `placeholder`, such as `{deps}`.
    pub fn compiles_with(&self, placeholder: &str) -> bool {
        self.compile.iter().any(|argument| argument.contains(placeholder))
    }

    pub fn runs_with(&self, placeholder: &str) -> bool {
        self.run.iter().any(|argument| argument.contains(placeholder))
    }

    /// Whether a running program reads its source.
    pub fn is_interpreted(&self) -> bool {
        self.runs_with("{source}") || self.runs_with("{dir}")
    }
}
