//! `judge style`.

use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::internal::error::{Error, Result};
use judge::internal::report::{json, style};
use judge::internal::style::{Review, Reviewer, StyleChoice};
use judge::internal::text::read_text;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::ValueEnum, Clone, Copy)]
enum Style {
    /// The project's own; else CS50's for code that uses its library; else whichever is nearer
    Auto,
    /// What style50 asks for
    Cs50,
    /// That of the language's formatter
    Formatter,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The sources; none is changed
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The language, where the file extension does not tell it
    #[arg(long)]
    lang: Option<String>,
    /// The style to compare with
    #[arg(long, default_value = "auto")]
    style: Style,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let choice = match self.style {
            Style::Auto => StyleChoice::Auto,
            Style::Cs50 => StyleChoice::Cs50,
            Style::Formatter => StyleChoice::Formatter,
        };
        let reviewer = Reviewer { host: app.host()?, choice, cancel: &app.cancel };
        let mut reviews = Vec::new();
        let mut status = Status::Passed;
        for path in &self.files {
            match self.review(path, &reviewer) {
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

    fn review(&self, path: &Path, reviewer: &Reviewer) -> Result<Review> {
        let language = self.lang.as_ref().map(|name| reviewer.host.languages.named(name));
        let reviewed = reviewer.review(&read_text(path)?, path, language.transpose()?)?;
        reviewed.map_err(|complaint| {
            let message = complaint.message.trim_end();
            Error::at(path, format!("{} cannot format it:\n{message}", complaint.formatter))
        })
    }
}
