//! The commands for holding a contest or a course on a server, and for taking part in one.

mod client;
mod serve;
mod worker;

pub use client::submit;

use crate::app::{App, Status};
use judge::internal::error::{Context, Result};
use judge::internal::os;
use judge::internal::server::Location;

/// Holds the address of `--database`, where other programs cannot see it.
const DATABASE_VARIABLE: &str = "JUDGE_DATABASE";

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Hold a contest or an assignment, for people to take part in from a browser or a terminal
    #[command(after_help = "The same command on the same data resumes.")]
    Serve(Box<serve::Arguments>),
    /// Judge submissions from the queue of a `judge serve --database`, on any machine
    Worker(worker::Arguments),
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

/// The database that the flag or the variable names, if either does.
///
/// On some systems a submission can read every process's command line. So if the flag has a
/// password, the judge starts itself again with the address in the variable.
fn database(flag: Option<&str>) -> Result<Option<Location>> {
    let Some(url) = flag else {
        let url = std::env::var(DATABASE_VARIABLE).ok().filter(|url| !url.is_empty());
        return url.map(|url| Location::of_url(&url)).transpose();
    };
    let location = Location::of_url(url)?;
    if !location.has_password() {
        return Ok(Some(location));
    }
    let joined = format!("--database={url}");
    let others = std::env::args_os()
        .skip(1)
        .filter(|word| word != "--database" && word != url && *word != *joined);
    let mut command =
        std::process::Command::new(std::env::current_exe().doing("find the judge's own file")?);
    command.args(others).env(DATABASE_VARIABLE, url);
    Err(os::become_program(&mut command))
        .doing("start again without the password on the command line")
}
