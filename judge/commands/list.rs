//! `judge list`.

use super::shared::{Who, recall};
use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::internal::contest::catalogue::{Catalogue, CatalogueItem};
use judge::internal::error::Result;
use judge::internal::report::catalogue::{self, difficulty_name};
use judge::internal::report::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to look for problems beside the bundled ones
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Only problems with this in a topic
    #[arg(long)]
    topic: Option<String>,
    /// Only problems of this difficulty
    #[arg(long, value_parser = ["easy", "medium", "hard"])]
    difficulty: Option<String>,
    /// Only problems that you have not solved
    #[arg(long)]
    unsolved: bool,
    #[command(flatten)]
    who: Who,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let user = self.who.user()?;
        let progress = recall(app, host, |history| history.progress(&user)).unwrap_or_default();
        let Catalogue { mut items, errors } = Catalogue::of(host, &self.folder, &progress)?;
        for error in errors {
            app.console.warn(&error.to_string());
        }
        items.retain(|item| self.selects(item));
        match self.format {
            TextOrJson::Text => app.console.print(catalogue::table(&items)),
            TextOrJson::Json => {
                app.console.write(&json::document(&BTreeMap::from([("problems", &items)])));
            }
        }
        Ok(Status::Passed)
    }

    fn selects(&self, item: &CatalogueItem) -> bool {
        let has_topic = self.topic.as_ref().is_none_or(|topic| item.has_topic(topic));
        let has_difficulty = self.difficulty.is_none()
            || self.difficulty.as_deref() == item.difficulty.map(difficulty_name);
        let is_excluded_as_solved = self.unsolved && item.progress.solved;
        has_topic && has_difficulty && !is_excluded_as_solved
    }
}
