//! One module for each command.

mod classroom;
mod clean;
mod doctor;
mod export;
mod new;
mod practice;
mod precompile;
mod stress;
pub mod test;
mod verify;

use crate::app::{App, Status};
use judge::internal::error::Result;

#[derive(clap::Subcommand)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is one of these in a run")]
pub enum Command {
    /// Build a solution, run it on every case and show the differences
    #[command(visible_alias = "t")]
    Test(test::Arguments),
    /// Check a problem: its inputs are valid, and every solution gets its declared verdict
    Verify(verify::Arguments),
    #[command(flatten)]
    Stress(stress::Command),
    #[command(flatten)]
    Classroom(classroom::Command),
    #[command(flatten)]
    Practice(practice::Command),
    #[command(flatten)]
    Export(export::Command),
    /// Start a solution from a template, or a new problem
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
            Self::Stress(command) => command.run(app),
            Self::Classroom(command) => command.run(app),
            Self::Practice(command) => command.run(app),
            Self::Export(command) => command.run(app),
            Self::New(arguments) => arguments.run(app),
            Self::Doctor(arguments) => arguments.run(app),
            Self::Clean => clean::run(app),
            Self::Precompile(arguments) => arguments.run(app),
        }
    }
}
