//! `judge list`.

use super::shared::{Who, recall};
use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::internal::contest::catalogue::{self, Listing};
use judge::internal::error::{Context, Result};
use judge::internal::report::columns::{self, Align::Left, plain};
use judge::internal::report::standings::points;
use judge::internal::report::{Line, Tone, json};
use judge::internal::statement::difficulty_name;
use judge::internal::text::count;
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
        let (host, user) = (app.host()?, self.who.user()?);
        self.folder.read_dir().at(&self.folder)?;
        let progress = recall(app, host, |history| history.progress(&user)).unwrap_or_default();
        let mut listings =
            catalogue::list(host, &self.folder, &progress, &|text| app.console.warn(&text))?;
        listings.retain(|listing| self.wants(listing));
        if self.format == TextOrJson::Json {
            app.console.write(&json::document(&BTreeMap::from([("problems", &listings)])));
            return Ok(Status::Passed);
        }
        let headings = ["problem", "state", "difficulty", "topics"].map(|text| (text, Left));
        let solved = listings.iter().filter(|listing| listing.progress.solved).count();
        let total = format!("{solved} of {} solved", count(listings.len(), "problem"));
        let table = columns::table(&headings, listings.iter().map(row));
        app.console.print(table.into_iter().chain([Line::default(), plain(total)]));
        Ok(Status::Passed)
    }

    fn wants(&self, listing: &Listing) -> bool {
        let has_topic = |wanted: &String| {
            listing.topics.iter().any(|topic| topic.to_lowercase().contains(&wanted.to_lowercase()))
        };
        let is_rated = |wanted: &String| listing.difficulty.map(difficulty_name) == Some(wanted);
        self.topic.as_ref().is_none_or(has_topic)
            && self.difficulty.as_ref().is_none_or(is_rated)
            && !(self.unsolved && listing.progress.solved)
    }
}

fn row(listing: &Listing) -> Vec<Line> {
    let state = match (listing.progress.attempts, listing.progress.best_score) {
        _ if listing.progress.solved => Line::new(Tone::Good, "solved"),
        (0, _) => Line::new(Tone::Faint, "·"),
        (_, Some(score)) => Line::new(Tone::Caution, format!("best {}", points(score))),
        (attempts, None) => Line::new(Tone::Caution, count(attempts, "attempt")),
    };
    vec![
        Line::new(Tone::Strong, &listing.name),
        state,
        plain(listing.difficulty.map_or("", difficulty_name)),
        plain(listing.topics.join(", ")),
    ]
}
