//! One module for each command.

mod clean;
mod doctor;
mod new;
mod precompile;
pub mod test;
mod verify;

use crate::app::{App, Status};
use judge::internal::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build a solution, run it on every case and show the differences
    #[command(visible_alias = "t")]
    Test(Box<test::Arguments>),
    /// Check a problem: its inputs are valid, and every solution gets its declared verdict
    Verify(Box<verify::Arguments>),
    /// Start a new problem
    New(new::Arguments),
    /// Try each language, and show the isolation in force
    Doctor(doctor::Arguments),
    /// Empty the cache
    Clean,
    #[command(hide = true)]
    Precompile(precompile::Arguments),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        match self {
            Self::Test(arguments) => arguments.run(app),
            Self::Verify(arguments) => arguments.run(app),
            Self::New(arguments) => arguments.run(app),
            Self::Doctor(arguments) => arguments.run(app),
            Self::Clean => clean::run(app),
            Self::Precompile(arguments) => arguments.run(app),
        }
    }
}
