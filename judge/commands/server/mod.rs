//! The commands for holding a contest or a course on a server, and for taking part in one.

mod client;
#[cfg_attr(not(target_os = "linux"), path = "no_hosting.rs")]
mod hosting;

pub use client::submit;

use crate::app::{App, Status};
use judge::internal::error::Result;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Hold a contest or an assignment, for people to take part in from a browser or a terminal
    #[command(after_help = "The same command on the same data resumes.")]
    Serve(Box<hosting::Serve>),
    /// Judge submissions from the queue of a `judge serve --database`, on any machine
    Worker(hosting::Worker),
    /// Sign in to a server, for `judge fetch` and `judge submit --server`
    Login(client::Login),
    /// Sign out of the server
    Logout,
    /// Make a folder for each of the server's problems, with its statement and samples
    Fetch(client::Fetch),
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        match self {
            Self::Serve(arguments) => arguments.run(app),
            Self::Worker(arguments) => arguments.run(app),
            Self::Login(arguments) => arguments.run(app),
            Self::Logout => client::log_out(app),
            Self::Fetch(arguments) => arguments.run(app),
        }
    }
}
