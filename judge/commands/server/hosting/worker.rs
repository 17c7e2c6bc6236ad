//! `judge worker`.

use crate::app::{App, Status};
use judge::internal::error::{Error, Result};
use judge::internal::report::columns::plain;
use judge::internal::server::{WorkerNews, work};
use judge::internal::text::count;

#[derive(clap::Args)]
pub struct Arguments {
    /// The PostgreSQL database that `judge serve` was given [env: JUDGE_DATABASE]
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

impl Arguments {
    pub fn run(self, app: &App) -> Result<Status> {
        let missing = || {
            Error::new(
                "name the server's database, as in `judge worker --database postgres://judge@host/judge`",
            )
        };
        let location = super::database(self.database.as_deref())?.ok_or_else(missing)?;
        let console = &app.console;
        let show = |news: WorkerNews| match news {
            WorkerNews::Ready(workers, languages) => {
                console.print([plain(format!(
                    "{} ready for {}. Ctrl-C stops.",
                    count(workers, "worker"),
                    languages.join(", ")
                ))]);
            }
            WorkerNews::Judged(submission, report) => {
                console.print([plain(format!("submission {submission}: ")).join(report.summary())]);
            }
            WorkerNews::Warning(text) => console.warn(text),
        };
        work(&app.config()?, location, &app.cancel, &show)?;
        Ok(Status::Passed)
    }
}
