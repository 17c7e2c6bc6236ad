//! `judge run`.

use crate::app::{App, Status};
use judge::internal::error::{Error, Result};

#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(&self, _app: &App) -> Result<Status> {
        Err(Error::new("judge run is not implemented"))
    }
}
