//! The styles that a source may be held to.

use crate::config::Config;
use crate::language::{Language, Layer};
use std::path::{Path, PathBuf};

/// The settings that give style50's layout.
const CS50_CLANG_FORMAT: &str = "--style={AllowShortFunctionsOnASingleLine: Empty, \
    BraceWrapping: {AfterCaseLabel: true, AfterControlStatement: true, AfterFunction: true, \
    AfterStruct: true, BeforeElse: true, BeforeWhile: true}, BreakBeforeBraces: Custom, \
    ColumnLimit: 100, IndentCaseLabels: true, IndentWidth: 4, SpaceAfterCStyleCast: true, TabWidth: 4}";

/// By file extension, the formatters that style50 uses.
const CS50_FORMATTERS: [(&[&str], &[&str]); 6] = [
    (
        &["c", "h", "cpp", "cc", "hpp", "java"],
        &["clang-format", CS50_CLANG_FORMAT, "--assume-filename={source}"],
    ),
    (
        &["py"],
        &["autopep8", "--max-line-length=100", "--ignore-local-config", "--global-config=", "-"],
    ),
    (
        &["js"],
        &[
            "js-beautify",
            "--end-with-newline",
            "--operator-position=preserve-newline",
            "--wrap-line-length=100",
            "--brace-style=collapse,preserve-inline",
            "--keep-array-indentation",
            "-",
        ],
    ),
    (&["css"], &["css-beautify", "--indent-size=4", "--end-with-newline", "-"]),
    (&["sql"], &["sqlformat", "--reindent", "--keywords=upper", "--indent_width=4", "-"]),
    (&["html"], &["djhtml", "-"]),
];

/// By formatter, the files in which a project gives its settings.
const SETTINGS_FILES: [(&str, &[&str]); 3] = [
    ("clang-format", &[".clang-format", "_clang-format"]),
    ("ruff", &["ruff.toml", ".ruff.toml", "pyproject.toml"]),
    ("rustfmt", &[".rustfmt.toml", "rustfmt.toml"]),
];

#[derive(Clone, Copy, PartialEq)]
pub enum StyleChoice {
    /// The project's own; else CS50's for code that uses its library; else whichever is nearer.
    Auto,
    Cs50,
    /// That of the language's formatter, with the project's settings if it has any.
    Formatter,
}

pub struct Style {
    /// Follows "in", as in "in CS50's style".
    pub name: String,
    pub command: Vec<String>,
    /// Whether someone chose it, in judge.toml or in the formatter's own settings.
    pub is_chosen: bool,
}

impl Style {
    pub fn cs50(extension: &str) -> Option<Self> {
        let (_, command) =
            CS50_FORMATTERS.iter().find(|(extensions, _)| extensions.contains(&extension))?;
        let command = command.iter().map(|&argument| argument.into()).collect();
        Some(Self { name: "CS50's style".into(), command, is_chosen: false })
    }

    /// style50 takes no notice of blanks at the ends of lines, or of a missing last line break.
    pub fn overlook_blanks(&self, source: &str) -> String {
        if !is_cs50_formatter(&self.command) {
            return source.to_owned();
        }
        source.lines().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    /// `source` is a full path.
    pub fn of_formatter(language: &Language, source: &Path, config: &Config) -> Option<Self> {
        let program = language.format.first()?;
        let names_it = |layer: &&Layer| {
            layer
                .rows
                .values()
                .any(|row| row.format.as_ref().is_some_and(|argv| argv.0 == language.format))
        };
        let origin = config.layers.iter().rfind(names_it).map(|layer| layer.file.clone());
        let origin = origin.or_else(|| settings_file(program, source));
        let name = match &origin {
            Some(file) => {
                format!("the style of {}", file.file_name().unwrap_or_default().display())
            }
            None => format!("{program}'s default style"),
        };
        Some(Self { name, command: language.format.clone(), is_chosen: origin.is_some() })
    }
}

/// The nearest of the formatter's own settings files above `source`.
pub fn settings_file(program: &str, source: &Path) -> Option<PathBuf> {
    let (_, names) =
        SETTINGS_FILES.iter().find(|(formatter, _)| Path::new(program).ends_with(formatter))?;
    let folders = source.ancestors().skip(1);
    folders
        .flat_map(|folder| names.iter().map(|name| folder.join(name)))
        .find(|file| file.is_file())
}

pub fn uses_cs50_library(source: &str) -> bool {
    ["<cs50.h>", "\"cs50.h\"", "import cs50", "from cs50 import"]
        .iter()
        .any(|mark| source.contains(mark))
}

pub fn is_cs50_formatter(command: &[String]) -> bool {
    CS50_FORMATTERS.iter().any(|(_, own)| *own == command)
}
