//! The file that a new solution starts as: the user's template, or a built-in one.

use super::file_transaction::FileTransaction;
use crate::error::Result;
use crate::host::Host;
use crate::model::{Limits, Problem};
use crate::text::read_text;
use std::path::{Path, PathBuf};

const DEFAULT_LANGUAGE: &str = "cpp";
const BUILT_IN: [(&str, &str); 7] = [
    ("c", include_str!("starters/main.c")),
    ("cpp", include_str!("starters/main.cpp")),
    ("go", include_str!("starters/main.go")),
    ("java", include_str!("starters/Main.java")),
    ("js", include_str!("starters/main.js")),
    ("py", include_str!("starters/main.py")),
    ("rs", include_str!("starters/main.rs")),
];

/// The file that a solution starts as. It is called `main`, so that commands find it unnamed.
pub struct Starter {
    pub file_name: String,
    text: String,
}

impl Starter {
    /// `template`, else the user's own for the language, else a built-in one. Without a
    /// language, that of the user's only template, else C++.
    pub fn choose(host: &Host, language: Option<&str>, template: Option<&Path>) -> Result<Self> {
        let languages = &host.languages;
        let mut templates = own_templates(host);
        let language = match (template, language, &templates[..]) {
            (Some(path), chosen, _) => languages.of_source(path, chosen)?,
            (None, None, [only]) => languages.of_source(only, None)?,
            (None, chosen, _) => languages.named(chosen.unwrap_or(DEFAULT_LANGUAGE))?,
        };
        let extension = language.usual_extension();
        // PyPy shares Python's templates, since their files have the same extension.
        let language_id = |path: &Path| languages.of_path(path).map(|found| &found.id);
        let family = language_id(&Path::new("main").with_extension(extension));
        templates.retain(|path| language_id(path) == family);
        let named_after_language = templates
            .iter()
            .find(|path| path.file_stem().is_some_and(|stem| *stem == *language.id));
        let own_template = named_after_language.or(templates.first()).map(PathBuf::as_path);
        let built_in = BUILT_IN.iter().find(|(own_extension, _)| *own_extension == extension);
        let text = match template.or(own_template) {
            Some(path) => read_text(path)?,
            None => built_in.map_or("", |(_, text)| text).into(),
        };
        Ok(Self { file_name: language.main_file(), text })
    }

    pub(super) fn write(
        &self,
        transaction: &mut FileTransaction,
        folder: &Path,
        facts: &Facts,
    ) -> Result<()> {
        transaction.write(&folder.join(&self.file_name), facts.fill(&self.text).as_bytes())
    }
}

/// What a template's variables, such as `$(TITLE)`, stand for.
pub struct Facts<'a> {
    pub title: &'a str,
    pub url: &'a str,
    pub contest: &'a str,
    pub limits: Limits,
}

impl<'a> Facts<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self {
            title: problem.about.title.as_deref().unwrap_or(&problem.name),
            url: problem.about.origin.as_deref().unwrap_or_default(),
            contest: "",
            limits: problem.settings.limits(),
        }
    }

    fn fill(&self, template: &str) -> String {
        let variables = [
            ("$(TITLE)", harmless(self.title)),
            ("$(URL)", harmless(self.url)),
            ("$(CONTEST)", harmless(self.contest)),
            ("$(TIME_LIMIT)", self.limits.cpu.as_secs_f64().to_string()),
            ("$(MEMORY_LIMIT)", (self.limits.memory >> 20).to_string()),
            ("$(DATE)", jiff::ZonedDateTime::now().date().to_string()),
        ];
        let replace = |text: String, (name, value): &(&str, String)| text.replace(name, value);
        variables.iter().fold(template.to_owned(), replace)
    }
}

/// A title comes from a web page. Without quotes, stars, brackets and line ends, it cannot end the
/// comment or string that it stands in.
fn harmless(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric() || " -_.,:/?=&#%()".contains(*c)).collect()
}

/// The sources in the user's templates folder, sorted.
fn own_templates(host: &Host) -> Vec<PathBuf> {
    let mut templates = Vec::new();
    let entries = host.config.settings_folder.join("templates").read_dir();
    for entry in entries.into_iter().flatten().flatten() {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && host.languages.of_path(&entry.path()).is_some() {
            templates.push(entry.path());
        }
    }
    templates.sort();
    templates
}
