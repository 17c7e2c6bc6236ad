//! `judge listen`.

use super::shared::StarterChoice;
use crate::app::{App, Status};
use judge::internal::error::{Error, Result};
use judge::internal::formats::saved::cph::Task;
use judge::internal::report::columns::plain;
use judge::internal::report::{Line, Tone, run};
use judge::internal::text::count;
use judge::internal::workspace::hooks;
use judge::internal::workspace::listen::{self, Imported, Listener};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The port on 127.0.0.1; 0 for any that is free
    #[arg(long, default_value_t = listen::DEFAULT_PORT)]
    port: u16,
    /// Where to make the folders [default: this folder]
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    starter: StarterChoice,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let host = app.host()?;
        let starter = self.starter.starter(host)?;
        let pattern = host.config.import_path.as_deref();
        let parent = self.into.clone().unwrap_or_default();
        if parent.exists() && !parent.is_dir() {
            return Err(Error::at(&parent, "is not a folder"));
        }
        let listener = Listener::bind(self.port)?;
        app.console.print([
            plain(format!("listening on {}", listener.address()?)),
            Line::new(
                Tone::Faint,
                "On a problem's or contest's page, click Competitive Companion. Ctrl-C stops.",
            ),
        ]);
        let mut received_per_batch = HashMap::new();
        let mut status = Status::Passed;
        listener.serve(&app.cancel, &mut |arrival| {
            let task = match arrival {
                Ok(task) => task,
                Err(cause) => {
                    app.console.warn(&format!("refused a request: {cause}"));
                    return ControlFlow::Continue(());
                }
            };
            match listen::import(&task, &parent, pattern, &starter) {
                Ok(imported) => {
                    announce(app, &task, &imported);
                    if let Err(error) = hooks::open_imported(&host.config, &imported.solution) {
                        app.console.warn(&error.to_string());
                    }
                }
                Err(error) => {
                    app.console.error(&error.to_string());
                    status = Status::Unjudged;
                }
            }
            // A contest arrives as a batch, one problem to a request.
            let is_batch_complete = task.batch.is_none_or(|batch| {
                let received = received_per_batch.entry(batch.id).or_insert(0);
                *received += 1;
                *received >= batch.size
            });
            if self.once && is_batch_complete {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(status)
    }
}

fn announce(app: &App, task: &Task, imported: &Imported) {
    let folder = Line::new(Tone::Strong, imported.folder.display().to_string());
    if !imported.is_new {
        return app
            .console
            .print([folder.with(Tone::Plain, " is there already, and is left as it is")]);
    }
    let summary =
        format!("  {} · {}", count(task.tests.len(), "sample"), run::rules(&imported.settings));
    app.console.print([plain("made ").join(folder).with(Tone::Faint, summary)]);
    imported.warnings.iter().for_each(|text| app.console.warn(text));
}
