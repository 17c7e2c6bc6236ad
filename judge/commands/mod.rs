//! One module for each command.

mod add;
mod bundle;
mod classroom;
mod clean;
mod contest;
mod doctor;
mod export;
mod history;
mod list;
mod listen;
mod manual;
mod new;
mod precompile;
mod run;
#[cfg(feature = "server")]
mod server;
mod shared;
mod show;
mod stress;
mod subject;
mod submit;
pub mod test;
mod verify;
mod watch;

use crate::app::{App, Status};
use judge::internal::error::Result;

#[derive(clap::Subcommand)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is one of these in a run")]
pub enum Command {
    /// Build a solution, run it on every case and show the differences
    #[command(visible_alias = "t")]
    Test(test::Arguments),
    /// Build a solution, and run it on your own input and output
    Run(run::Arguments),
    /// Make one self-contained source, with your libraries in it, to paste or submit
    Bundle(bundle::Arguments),
    /// Check a problem: its inputs are valid, and every solution gets its declared verdict
    Verify(verify::Arguments),
    #[command(flatten)]
    Stress(stress::Command),
    #[command(flatten)]
    Classroom(classroom::Command),
    /// List problems with their difficulty and topics, and which you have solved
    List(list::Arguments),
    /// Show a problem's statement, limits and samples
    Show(show::Arguments),
    /// Add a test case of your own
    #[command(alias = "add-case")]
    Add(add::Arguments),
    /// Test again whenever the solution, its headers or its cases change
    Watch(watch::Arguments),
    /// Make folders for the problems that the Competitive Companion browser extension sends
    Listen(listen::Arguments),
    /// Judge a solution on all cases, and record the attempt
    Submit(submit::Arguments),
    /// List recorded attempts, or show one again
    History(history::Arguments),
    /// Sit a timed contest; alone, show the time left
    Contest(contest::Arguments),
    #[cfg(feature = "server")]
    #[command(flatten)]
    Server(server::Command),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page; read it with `judge man | man -l -`
    Man,
    #[command(flatten)]
    Export(export::Command),
    /// Start a solution from a template, or a new problem
    New(new::Arguments),
    /// Try the limits and each language, and show the isolation in force
    Doctor(doctor::Arguments),
    /// Empty the cache
    Clean,
    #[command(hide = true)]
    Precompile(precompile::Arguments),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        if self.runs_programs_once() {
            // The command itself reports settings that do not load.
            for warning in app.config().map(|config| config.warnings).unwrap_or_default() {
                app.console.warn(&warning);
            }
        }
        match self {
            Self::Test(arguments) => arguments.run(app),
            Self::Run(arguments) => arguments.run(app),
            Self::Bundle(arguments) => arguments.run(app),
            Self::Verify(arguments) => arguments.run(app),
            Self::Stress(command) => command.run(app),
            Self::Classroom(command) => command.run(app),
            Self::List(arguments) => arguments.run(app),
            Self::Show(arguments) => arguments.run(app),
            Self::Add(arguments) => arguments.run(app),
            Self::Watch(arguments) => arguments.run(app),
            Self::Listen(arguments) => arguments.run(app),
            Self::Submit(arguments) => arguments.run(app),
            Self::History(arguments) => arguments.run(app),
            Self::Contest(arguments) => arguments.run(app),
            #[cfg(feature = "server")]
            Self::Server(command) => command.run(app),
            Self::Completions(arguments) => arguments.run(app),
            Self::Man => manual::page(app),
            Self::Export(command) => command.run(app),
            Self::New(arguments) => arguments.run(app),
            Self::Doctor(arguments) => arguments.run(app),
            Self::Clean => clean::run(app),
            Self::Precompile(arguments) => arguments.run(app),
        }
    }

    /// `watch` runs programs too, but clears the screen, so it warns again in each round.
    fn runs_programs_once(&self) -> bool {
        matches!(
            self,
            Self::Test(_)
                | Self::Run(_)
                | Self::Bundle(_)
                | Self::Verify(_)
                | Self::Stress(_)
                | Self::Classroom(_)
                | Self::Show(_)
                | Self::Add(_)
                | Self::Submit(_)
                | Self::Contest(_)
                | Self::Export(_)
                | Self::New(_)
                | Self::Doctor(_)
        )
    }
}
