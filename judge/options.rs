//! Flags that several commands share, and their typed forms.

use clap::{Args, ValueEnum};
use judge::{CompareMode, Program, Protocol, SandboxMode, Settings};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(Args, Clone)]
#[command(next_help_heading = "General")]
pub struct Global {
    /// Programs to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// `auto` isolates as far as the kernel allows; `require` refuses to run with less [default: auto]
    #[arg(long, global = true, value_name = "MODE")]
    pub sandbox: Option<Sandbox>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Colour,
    /// How to draw differences [default: side by side from 120 columns]
    #[arg(long, global = true, value_name = "STYLE")]
    pub diff: Option<DiffStyle>,
    /// Say on stderr what is run, with what access, and what the cache had
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Colour {
    Auto,
    Always,
    Never,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
pub enum DiffStyle {
    Unified,
    SideBySide,
}

/// For commands that report to people or to programs.
#[derive(ValueEnum, Clone, Copy, PartialEq)]
pub enum TextOrJson {
    Text,
    Json,
}

/// Declares the command line's copy of a library enum, which knows nothing of clap.
macro_rules! mirror {
    ($name:ident => $target:ident: $($variant:ident),*) => {
        #[derive(ValueEnum, Clone, Copy, PartialEq)]
        pub enum $name {
            $($variant),*
        }

        impl From<$name> for $target {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$variant),*
                }
            }
        }
    };
}

mirror!(Sandbox => SandboxMode: Auto, Require, Off);
mirror!(Compare => CompareMode: Lines, Tokens, Exact);
mirror!(Convention => Protocol: Testlib, Icpc, Cms);

// Overrides of a problem's settings. As a doc comment, this would replace each command's own help.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Limits and checking")]
pub struct Rules {
    /// CPU seconds for each case [default: 2]
    #[arg(short, long, value_name = "SECONDS", allow_negative_numbers = true)]
    time_limit: Option<f64>,
    /// Resident memory [default: 1024]
    #[arg(short, long, value_name = "MIB")]
    memory_limit: Option<u64>,
    /// [default: 64, or twice the answer's size if that is more]
    #[arg(long, value_name = "MIB")]
    output_limit: Option<u64>,
    /// `lines` ignores blanks at line ends; `tokens` all layout; `exact` nothing [default: lines]
    #[arg(long, value_name = "MODE")]
    compare: Option<Compare>,
    /// Treat A to Z as a to z
    #[arg(long)]
    ignore_case: bool,
    /// The absolute or relative error allowed in real numbers
    #[arg(short = 'e', long, value_name = "ERROR", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How the checker and interactor are called [default: testlib]
    #[arg(long)]
    protocol: Option<Convention>,
    /// The solution reads this file in place of stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// The solution writes this file in place of stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
}

impl Rules {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.time_limit = self.time_limit;
        settings.memory_limit = self.memory_limit;
        settings.output_limit = self.output_limit;
        settings.compare = self.compare.map(Into::into);
        settings.ignore_case = self.ignore_case.then_some(true);
        settings.tolerance = self.tolerance;
        settings.checker = self.checker.as_ref().map(Program::source);
        settings.interactor = self.interactor.as_ref().map(Program::source);
        settings.protocol = self.protocol.map(Into::into);
        settings.input_file = self.input_file.clone();
        settings.output_file = self.output_file.clone();
        settings
    }

    /// The flags that would give these rules again.
    pub fn flags(&self) -> Vec<String> {
        let text = |value: Option<&dyn ToString>| value.map(ToString::to_string);
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let valued = [
            ("-t", text(self.time_limit.as_ref().map(|value| value as _))),
            ("-m", text(self.memory_limit.as_ref().map(|value| value as _))),
            ("--output-limit", text(self.output_limit.as_ref().map(|value| value as _))),
            ("--compare", self.compare.map(value_name)),
            ("-e", self.tolerance.map(|error| format!("{error:e}"))),
            ("--checker", path(&self.checker)),
            ("--interactor", path(&self.interactor)),
            ("--protocol", self.protocol.map(value_name)),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
        ];
        let mut flags: Vec<String> =
            valued.into_iter().flat_map(|(name, value)| flag(name, value)).collect();
        if self.ignore_case {
            flags.push("--ignore-case".into());
        }
        flags
    }
}

pub fn value_name(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// The arguments that pass `value` to the flag `name`.
pub fn flag(name: &str, value: Option<String>) -> Vec<String> {
    match value {
        None => Vec::new(),
        Some(value) if value.starts_with('-') => vec![format!("{name}={value}")],
        Some(value) => vec![name.into(), value],
    }
}

impl Global {
    /// `None` leaves it to the width.
    pub fn is_side_by_side(&self) -> Option<bool> {
        self.diff.map(|style| style == DiffStyle::SideBySide)
    }
}
