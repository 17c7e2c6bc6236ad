//! The commands of a learner's loop.

mod add;
mod contest;
mod history;
mod list;
mod listen;
mod manual;
mod show;
mod submit;
mod watch;

use crate::app::{App, Status};
use judge::internal::engine::Session;
use judge::internal::error::{Error, Result};
use judge::internal::host::Host;
use judge::internal::practice::contest::Contest;
use judge::internal::practice::history::History;
use judge::internal::practice::start::Starter;
use judge::internal::practice::{User, Veil, clock};
use judge::internal::report::{Line, Tone};
use judge::internal::stress::explain_run;
use judge::internal::text::shell_line;
use judge::{Program, Run};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
#[command(defer = true)]
#[allow(clippy::large_enum_variant, reason = "there is one of these in a run")]
pub enum Command {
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
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page; read it with `judge man | man -l -`
    Man,
}

impl Command {
    pub fn run(self, app: &App) -> Result<Status> {
        match self {
            Self::List(arguments) => arguments.run(app),
            Self::Show(arguments) => arguments.run(app),
            Self::Add(arguments) => arguments.run(app),
            Self::Watch(arguments) => arguments.run(app),
            Self::Listen(arguments) => arguments.run(app),
            Self::Submit(arguments) => arguments.run(app),
            Self::History(arguments) => arguments.run(app),
            Self::Contest(arguments) => arguments.run(app),
            Self::Completions(arguments) => arguments.run(app),
            Self::Man => manual::page(app),
        }
    }
}

#[derive(clap::Args)]
struct Who {
    /// The user [default: $JUDGE_USER, or your login name]
    #[arg(long = "as", value_name = "USER")]
    user: Option<User>,
}

impl Who {
    fn user(&self) -> Result<User> {
        if let Some(user) = &self.user {
            return Ok(user.clone());
        }
        let stated = |key| Some((key, std::env::var(key).ok().filter(|name| !name.is_empty())?));
        let found = ["JUDGE_USER", "USER", "LOGNAME"].into_iter().find_map(stated);
        let (key, name) = found.unwrap_or(("", "me".into()));
        name.parse().map_err(|cause| Error::new(format!("${key}: {cause}")))
    }
}

// Which starter file a new folder gets.
#[derive(clap::Args)]
pub struct StarterChoice {
    /// The starter file's language [default: that of your only template, or else cpp]
    #[arg(long)]
    lang: Option<String>,
    /// Start from this file [default: yours for the language in the templates folder]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

impl StarterChoice {
    pub fn starter(&self, host: &Host) -> Result<Starter> {
        Starter::choose(host, self.lang.as_deref(), self.template.as_deref())
    }

    fn is_made(&self) -> bool {
        self.lang.is_some() || self.template.is_some()
    }
}

/// Reads from history for a command that can do without it, and so only warns.
fn recall<T>(app: &App, host: &Host, read: impl FnOnce(&History) -> Result<T>) -> Option<T> {
    let history = History::read(&host.config.data_folder);
    let found = history.and_then(|history| history.as_ref().map(read).transpose());
    found.map_err(|error| app.console.warn(&error.to_string())).ok()?
}

/// The contest whose letters stand for problems.
pub fn current_contest(app: &App, host: &Host) -> Option<Contest> {
    recall(app, host, |history| history.current_contest(clock::now()))?
}

fn explain_crash(
    app: &App,
    session: &Session,
    solution: &Program,
    run: &mut Run,
    veil: &Veil,
) -> Result<()> {
    let announce = || app.console.set_step("explaining the crash");
    explain_run(session, solution, run, &|case| !veil.hides(case), &announce)
}

/// As in `next: judge test`.
pub fn suggestion(label: &str, command: &[&str]) -> Line {
    Line::new(Tone::Faint, format!("{label}: ")).with(Tone::Strong, shell_line(command))
}
