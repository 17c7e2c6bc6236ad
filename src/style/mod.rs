//! Compares a source with what a formatter makes of it.

mod formatter;
mod review;
mod styles;

pub use formatter::Complaint;
pub use review::Review;
pub use styles::StyleChoice;

use crate::cancel::Cancel;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::host::Host;
use crate::language::Language;
use std::path::Path;
use styles::{Style, uses_cs50_library};

pub struct Reviewer<'a> {
    pub host: &'a Host,
    pub choice: StyleChoice,
    pub cancel: &'a Cancel,
}

impl Reviewer<'_> {
    /// `path` tells the language, unless that is given, and where to look for the formatter's
    /// settings. No file is read from it or changed.
    pub fn review(
        &self,
        source: &str,
        path: &Path,
        language: Option<&Language>,
    ) -> Result<std::result::Result<Review, Complaint>> {
        let full = std::path::absolute(path).at(path)?;
        let mut nearest: Option<Review> = None;
        let mut refusal = None;
        let mut missing = None;
        for style in
            self.styles_for(source, &full, language).map_err(|error| error.about(path.display()))?
        {
            let source = &style.overlook_blanks(source);
            match self.format(&style.command, source, &full) {
                Ok(Ok(formatted)) => {
                    let review = Review::of(path.display().to_string(), &style, source, &formatted);
                    if review.is_clean() {
                        return Ok(Ok(review));
                    }
                    if nearest.as_ref().is_none_or(|other| review.score > other.score) {
                        nearest = Some(review);
                    }
                }
                Ok(Err(complaint)) => refusal = refusal.or(Some(complaint)),
                Err(error) if error.kind() == ErrorKind::MissingToolchain => {
                    missing = missing.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        match (nearest, refusal, missing) {
            (Some(review), ..) => Ok(Ok(review)),
            (_, Some(complaint), _) => Ok(Err(complaint)),
            (.., missing) => Err(missing.unwrap_or_else(|| Error::at(path, "has no formatter"))),
        }
    }

    fn styles_for(
        &self,
        source: &str,
        path: &Path,
        named: Option<&Language>,
    ) -> Result<Vec<Style>> {
        let config = &self.host.config;
        let extension = match named {
            Some(language) => language.extensions.first().cloned().unwrap_or_default(),
            None => path.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
        };
        let languages = &self.host.languages;
        // A header has no language of its own.
        let of_header =
            || languages.named("cpp").ok().filter(|_| ["h", "hpp"].contains(&&*extension));
        let language = named.or_else(|| languages.of_path(path)).or_else(of_header);
        let own = language.and_then(|language| Style::of_formatter(language, path, config));
        let cs50 = Style::cs50(&extension);
        let styles = match self.choice {
            StyleChoice::Cs50 => [cs50, None],
            StyleChoice::Formatter => [own, None],
            StyleChoice::Auto if own.as_ref().is_some_and(|style| style.is_chosen) => [own, None],
            StyleChoice::Auto if cs50.is_some() && uses_cs50_library(source) => [cs50, None],
            StyleChoice::Auto => [cs50, own],
        };
        let styles: Vec<Style> = styles.into_iter().flatten().collect();
        if !styles.is_empty() {
            return Ok(styles);
        }
        Err(Error::new(match language {
            None => "is not a source in a known language; pass --lang if it is".into(),
            Some(language) if self.choice == StyleChoice::Cs50 => {
                format!("CS50 has no style for {}", language.name)
            }
            Some(language) => format!(
                "{} has no formatter; set `format` under [languages.{}] in judge.toml",
                language.name, language.id
            ),
        }))
    }
}
