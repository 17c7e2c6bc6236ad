//! `judge history`.

use super::shared::{Who, suggestion};
use crate::app::{App, Status};
use crate::options::TextOrJson;
use judge::Run;
use judge::internal::contest::history::{Filter, History, RecordedSubmission, SubmissionDetails};
use judge::internal::error::{Context, Error, Result};
use judge::internal::report::columns::plain;
use judge::internal::report::{Line, Tone, history as text, json};
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};

const DEFAULT_ROWS: u32 = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Show this submission's source and report
    #[arg(conflicts_with_all = ["problem", "limit"])]
    id: Option<i64>,
    /// Print only its source, byte for byte
    #[arg(long, requires = "id", conflicts_with = "format")]
    source: bool,
    /// Every user's attempts
    #[arg(long, conflicts_with = "user")]
    all: bool,
    #[command(flatten)]
    who: Who,
    /// Only attempts at the problem of this name
    #[arg(short, long, value_name = "NAME")]
    problem: Option<String>,
    /// Only the latest N; 0 for all [default: 20 in text, all in JSON]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<u32>,
    /// The report on stdout
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(serde::Serialize)]
struct Detailed<'a> {
    submissions: [&'a RecordedSubmission; 1],
    runs: [&'a Run; 1],
    source: &'a str,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let history = History::read(&app.config()?.data_folder)?;
        match (self.id, history) {
            (Some(id), Some(history)) => self.show(app, &history.details(id)?)?,
            (Some(id), None) => return Err(Error::new(format!("there is no submission {id}"))),
            (None, history) => self.list(app, history.as_ref())?,
        }
        Ok(Status::Passed)
    }

    fn list(&self, app: &App, history: Option<&History>) -> Result<()> {
        let is_text = self.format == TextOrJson::Text;
        let user = if self.all { None } else { Some(self.who.user()?) };
        let limit = match self.limit {
            Some(0) => None,
            None if is_text => Some(DEFAULT_ROWS),
            limit => limit,
        };
        let filter = Filter {
            id: None,
            user: user.as_ref(),
            problem: self.problem.as_deref(),
            // One more tells whether any are left out.
            limit: limit.map(|limit| limit.saturating_add(1)),
        };
        let found =
            history.map(|history| history.submissions(&filter)).transpose()?.unwrap_or_default();
        let is_cut = limit.is_some_and(|limit| found.len() > limit as usize);
        let shown = &found[usize::from(is_cut)..];
        if !is_text {
            app.console.write(&json::document(&BTreeMap::from([("submissions", shown)])));
            return Ok(());
        }
        let Some(last) = shown.last() else {
            let whose = user.map_or(String::new(), |user| {
                format!(" by {}; --all shows everyone's", user.name())
            });
            app.console.print([plain(format!("no submissions{whose}"))]);
            return Ok(());
        };
        let mut lines = text::table(shown, self.all);
        lines.push(Line::default());
        if is_cut {
            lines.push(Line::new(
                Tone::Faint,
                format!("the latest {}; -n 0 shows all", shown.len()),
            ));
        }
        lines.push(suggestion("source and report", &["judge", "history", &last.id.to_string()]));
        app.console.print(lines);
        Ok(())
    }

    fn show(&self, app: &App, details: &SubmissionDetails) -> Result<()> {
        if self.source && io::stdout().is_terminal() {
            app.console.print(text::source(&details.source));
        } else if self.source {
            let mut stdout = io::stdout();
            stdout.write_all(&details.source).doing("write the source")?;
            stdout.flush().doing("write the source")?;
        } else if self.format == TextOrJson::Json {
            app.console.write(&json::document(&Detailed {
                submissions: [&details.submission],
                runs: [&details.report.run],
                source: &String::from_utf8_lossy(&details.source),
            }));
        } else {
            app.console.print(text::details(details, app.console.view));
        }
        Ok(())
    }
}
