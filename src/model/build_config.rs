//! What a package adds to programs before they are built.

use super::Data;
use crate::os::RealPath;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Files, by their paths within the folder in which a program is built.
pub type Files = BTreeMap<PathBuf, Data>;

#[derive(Debug, Clone, Default)]
pub struct BuildConfig {
    /// For the package's own programs, by their real paths.
    recipes: BTreeMap<PathBuf, Recipe>,
    /// Values for `{{name}}` in the programs that have a recipe, and in included files.
    pub constants: BTreeMap<String, String>,
    /// Files added to every solution in a language, by the language's id.
    pub included: BTreeMap<String, Files>,
    /// The same, for every other language.
    pub included_otherwise: Files,
    /// The ids of the languages that the contest took; empty for all.
    pub languages: Vec<String>,
    /// The most that a solution's own files may hold, in KiB.
    pub code_limit: Option<u64>,
    /// Compiler flags for the programs that have a recipe, by the language's id.
    pub package_flags: BTreeMap<String, Vec<String>>,
    /// Set if every solution is started by an included file named `grader`.
    pub grader: Option<GraderSetup>,
    /// If solutions hand in answers in place of programs, the names of the cases to answer.
    pub answered_cases: Vec<String>,
}

/// What a grader expects of the solution's source.
#[derive(Debug, Clone, Default)]
pub struct GraderSetup {
    /// The source is given this name, by which the grader imports it.
    pub solution_stem: String,
    /// Lines that are put before it.
    pub prelude: String,
    pub flags: Vec<String>,
}

impl GraderSetup {
    pub const STEM: &str = "grader";
}

#[derive(Debug, Clone, Default)]
pub struct Recipe {
    /// The file or class that starts a program of several files.
    pub entry: Option<String>,
    /// For the compiler, after the language's own.
    pub flags: Vec<String>,
    pub extra_sources: Option<ExtraSources>,
}

/// Files that are laid out around a source when it is built. The paths are relative to that tree.
#[derive(Debug, Clone, Default)]
pub struct ExtraSources {
    pub files: Arc<Files>,
    /// Where the source goes.
    pub place: PathBuf,
    /// Sources that are compiled with it.
    pub linked: Vec<PathBuf>,
    pub header_folders: Vec<PathBuf>,
}

impl BuildConfig {
    pub fn set_recipe(&mut self, program: &Path, recipe: Recipe) {
        if let Ok(real_path) = program.real_path() {
            self.recipes.insert(real_path, recipe);
        }
    }

    pub fn recipe(&self, program: &Path) -> Option<&Recipe> {
        if self.recipes.is_empty() {
            return None;
        }
        self.recipes.get(&program.real_path().ok()?)
    }

    /// Whether any program is built with files that are not its own.
    pub fn adds_files(&self) -> bool {
        let has_extra_sources = |recipe: &Recipe| recipe.extra_sources.is_some();
        !self.included.is_empty()
            || !self.included_otherwise.is_empty()
            || self.recipes.values().any(has_extra_sources)
    }

    pub fn included_in(&self, language: &str) -> &Files {
        self.included.get(language).unwrap_or(&self.included_otherwise)
    }

    /// `text` with each known `{{name}}` replaced. Values are not searched again.
    pub fn fill_constants(&self, text: &[u8]) -> Vec<u8> {
        let mut filled = Vec::with_capacity(text.len());
        let mut rest = text;
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let inner = &rest[start + 2..];
            let known = self.constants.iter().find_map(|(name, value)| {
                Some((value, inner.strip_prefix(name.as_bytes())?.strip_prefix(b"}}")?))
            });
            filled.extend(&rest[..start]);
            match known {
                Some((value, after)) => {
                    filled.extend(value.as_bytes());
                    rest = after;
                }
                // Pass only one brace, since the second may start a constant, as in `{{{n}}}`.
                None => {
                    filled.push(b'{');
                    rest = &rest[start + 1..];
                }
            }
        }
        filled.extend(rest);
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_constants_are_filled() {
        let constants = [("n", "5"), ("n.tex", "{{n}}")].map(|(k, v)| (k.into(), v.into())).into();
        let build_config = BuildConfig { constants, ..BuildConfig::default() };
        let filled = build_config.fill_constants(b"{{{n}}} {{n.tex}} {{m}} {{1,2}} {{");
        assert_eq!(filled, b"{5} {{n}} {{m}} {{1,2}} {{");
    }
}
