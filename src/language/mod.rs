//! Languages, as rows of a table that users can extend, and their toolchains on this machine.

mod flags;
mod installation;
mod libraries;
mod row;
mod toolchain;

pub use flags::keep_last_edition;
pub use libraries::is_above_home;
pub use row::{Argv, Language, Row};
pub use toolchain::{Toolchain, find_on_path};

use crate::error::{Error, ErrorKind, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// How the built-in languages differ from those of Linux.
const THIS_SYSTEM: &str = if cfg!(windows) {
    include_str!("windows.toml")
} else if cfg!(target_os = "macos") {
    include_str!("macos.toml")
} else {
    ""
};

/// The `[languages]` of one settings file.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub file: PathBuf,
    pub rows: BTreeMap<String, Row>,
}

/// Later languages win a contested file extension.
#[derive(Debug, Clone)]
pub struct Languages(Vec<Language>);

impl Languages {
    /// The built-in languages under `layers`, the lowest first.
    pub fn new(layers: &[Layer]) -> Result<Self> {
        let read = |file: &str, text: &str| -> Result<Layer> {
            Ok(Layer { file: file.into(), rows: toml::from_str(text).map_err(Error::new)? })
        };
        let mut built_in = read("languages.toml", include_str!("languages.toml"))?;
        let mut further = read("further.toml", include_str!("further.toml"))?.rows;
        for (id, row) in layers.iter().flat_map(|layer| &layer.rows) {
            if row.is_complete() {
                further.remove(id);
            }
        }
        built_in.rows.extend(further);
        let this_system = read("the languages of this system", THIS_SYSTEM)?;
        let mut languages = Self(Vec::new());
        for layer in [&built_in, &this_system].into_iter().chain(layers) {
            let (plain, derived): (Vec<_>, Vec<_>) =
                layer.rows.iter().partition(|(_, row)| row.like.is_none());
            for (id, row) in plain.into_iter().chain(derived) {
                let blame = |cause| Error::at(&layer.file, format!("[languages.{id}] {cause}"));
                let language = languages.add(id, row).map_err(blame)?;
                let is_built_in =
                    std::ptr::eq(layer, &built_in) || std::ptr::eq(layer, &this_system);
                language.has_own_debug_flags |= !is_built_in && row.debug_flags.is_some();
            }
        }
        Ok(languages)
    }

    fn add(&mut self, id: &str, row: &Row) -> std::result::Result<&mut Language, String> {
        let fresh = Language { id: id.into(), name: id.into(), ..Language::default() };
        let mut language = match &row.like {
            Some(base) => Language {
                id: fresh.id,
                name: fresh.name,
                aliases: Vec::new(),
                extensions: Vec::new(),
                ..self.named(base).map_err(|error| error.to_string())?.clone()
            },
            None => self.find(id).cloned().unwrap_or(fresh),
        };
        language.apply(row);
        for extension in &mut language.extensions {
            *extension = extension.trim_start_matches('.').to_owned();
        }
        if language.run.is_empty() {
            return Err("needs `run`, the command that starts a program".into());
        }
        if language.tools.is_empty() {
            let first = language.compile.first().unwrap_or(&language.run[0]);
            if first.contains('{') {
                return Err("needs `tools`, the names of its compiler or interpreter".into());
            }
            language.tools.push(first.clone());
        }
        self.0.retain(|other| other.id != language.id);
        let index = self.0.len();
        self.0.push(language);
        Ok(&mut self.0[index])
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    fn find(&self, name: &str) -> Option<&Language> {
        let has_alias = |language: &&Language| {
            language.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name))
        };
        let by_id = self.0.iter().find(|language| language.id.eq_ignore_ascii_case(name));
        by_id.or_else(|| self.0.iter().find(has_alias))
    }

    /// By id, alias or file extension.
    pub fn named(&self, name: &str) -> Result<&Language> {
        let found = self.find(name).or_else(|| self.with_extension(name));
        found.ok_or_else(|| self.unknown(format!("there is no language {name:?}")))
    }

    pub fn of_path(&self, path: &Path) -> Option<&Language> {
        self.with_extension(path.extension()?.to_str()?)
    }

    pub fn of_source(&self, path: &Path, chosen: Option<&str>) -> Result<&Language> {
        match (chosen, self.of_path(path)) {
            (Some(name), _) => self.named(name),
            (None, Some(language)) => Ok(language),
            (None, None) => Err(self.unknown(format!(
                "{}: its file extension names no language; pass --lang, or -c to run it as a command",
                path.display()
            ))),
        }
    }

    fn with_extension(&self, extension: &str) -> Option<&Language> {
        let exactly = |extension: &str| {
            self.0.iter().rfind(|language| language.extensions.iter().any(|own| own == extension))
        };
        exactly(extension).or_else(|| exactly(&extension.to_ascii_lowercase()))
    }

    fn unknown(&self, problem: String) -> Error {
        let ids: Vec<&str> = self.0.iter().map(|language| language.id.as_str()).collect();
        Error::of_kind(
            ErrorKind::MissingToolchain,
            format!("{problem} (languages: {})", ids.join(", ")),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_systems_change_only_languages_that_exist() {
        let count = Languages::new(&[]).unwrap().all().len();
        for text in [include_str!("windows.toml"), include_str!("macos.toml")] {
            let layer = Layer { file: "system.toml".into(), rows: toml::from_str(text).unwrap() };
            assert_eq!(Languages::new(&[layer]).unwrap().all().len(), count);
        }
    }
}
