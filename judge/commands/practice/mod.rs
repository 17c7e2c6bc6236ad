use crate::app::{App, Status};
use judge::internal::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _app: &App) -> Result<Status> {
        match self {}
    }
}
