//! `judge precompile`, which the judge starts for itself in the background.

use crate::app::{App, Status};
use judge::internal::build::Builder;
use judge::internal::error::Result;
use judge::internal::os::process::lower_priority;

#[derive(clap::Args)]
pub struct Arguments {
    language: String,
    source: std::path::PathBuf,
    #[arg(long)]
    debug: bool,
}

impl Arguments {
    pub fn run(&self, app: &App) -> Result<Status> {
        lower_priority();
        let host = app.host()?;
        Builder { host, secrets: host.secrets([]), cancel: &app.cancel }.precompile(
            &self.source,
            &self.language,
            self.debug,
        )?;
        Ok(Status::Passed)
    }
}
