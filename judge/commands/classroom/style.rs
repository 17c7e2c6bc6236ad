//! `judge style`.

use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::Config;
use judge::internal::error::{Error, Result};
use judge::internal::language::Languages;
use judge::internal::report::{json, style};
use judge::internal::style::{Review, review};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The sources; none is changed
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The language, where the file extension does not tell it
    #[arg(long)]
    lang: Option<String>,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let config = app.config()?;
        let languages = Languages::new(&config.layers)?;
        let mut reviews = Vec::new();
        let mut status = Status::Passed;
        for path in &self.files {
            match self.review(path, &config, &languages, app) {
                Ok(review) => {
                    status =
                        status.max(if review.is_clean() { Status::Passed } else { Status::Failed });
                    if self.format == TextOrJson::Text {
                        app.console.print(style::draw(&review, app.console.view));
                    }
                    reviews.push(review);
                }
                Err(error) => {
                    app.cancel.check()?;
                    app.console.error(&error.to_string());
                    status = Status::Unjudged;
                }
            }
        }
        if self.format == TextOrJson::Json {
            app.console.write(&json::document(&BTreeMap::from([("files", reviews)])));
        }
        Ok(status)
    }

    fn review(
        &self,
        path: &Path,
        config: &Config,
        languages: &Languages,
        app: &App,
    ) -> Result<Review> {
        let unknown =
            || Error::at(path, "is not a source in a known language; pass --lang if it is");
        let language = match &self.lang {
            Some(name) => languages.named(name)?,
            None => languages.of_path(path).ok_or_else(unknown)?,
        };
        review(path, language, config, &app.cancel)
    }
}
