//! `judge new`.

use crate::app::{App, Status};
use judge::internal::error::Result;
use judge::internal::report::{Line, Tone};
use judge::internal::scaffold;
use judge::internal::text::shell_line;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// Write a small, complete problem to edit; it goes under ./problems if that exists
    #[arg(long, value_name = "NAME")]
    problem: PathBuf,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        let collection = Path::new("problems");
        let is_bare_name = self.problem.iter().count() == 1;
        let folder = if is_bare_name && collection.is_dir() {
            collection.join(&self.problem)
        } else {
            self.problem.clone()
        };
        scaffold::new_problem(&folder)?;
        let shown = folder.display().to_string();
        let next = shell_line(&["judge", "verify", &shown]);
        app.console.print([Line::new(Tone::Plain, format!("made {shown}; check it with: "))
            .with(Tone::Strong, next)]);
        Ok(Status::Passed)
    }
}
