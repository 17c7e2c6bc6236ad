//! Flags and helpers that several commands use.

use crate::app::App;
use judge::Problem;
use judge::internal::contest::history::History;
use judge::internal::contest::{Contest, User, clock, find_problem};
use judge::internal::error::Result;
use judge::internal::formats::is_problem;
use judge::internal::host::Host;
use judge::internal::report::{Line, Tone};
use judge::internal::text::pasteable_line;
use judge::internal::workspace::starter::Starter;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
pub struct Who {
    /// The user [default: $JUDGE_USER, or your login name]
    #[arg(long = "as", value_name = "USER")]
    user: Option<User>,
}

impl Who {
    pub fn user(&self) -> Result<User> {
        match &self.user {
            Some(user) => Ok(user.clone()),
            None => User::from_environment(),
        }
    }
}

// Which starter file a new folder gets.
#[derive(clap::Args)]
pub struct StarterChoice {
    /// The starter file's language [default: that of your only template, or else cpp]
    #[arg(long)]
    pub lang: Option<String>,
    /// Start from this file [default: yours for the language in the templates folder]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

impl StarterChoice {
    pub fn starter(&self, host: &Host) -> Result<Starter> {
        Starter::choose(host, self.lang.as_deref(), self.template.as_deref())
    }

    pub fn is_given(&self) -> bool {
        self.lang.is_some() || self.template.is_some()
    }
}

/// Reads from history for a command that can do without it, and so only warns.
pub fn recall<T>(app: &App, host: &Host, read: impl FnOnce(&History) -> Result<T>) -> Option<T> {
    let history = History::read(&host.config.data_folder);
    let found = history.and_then(|history| history.as_ref().map(read).transpose());
    found.map_err(|error| app.console.warn(&error.to_string())).ok()?
}

/// The contest whose letters stand for problems.
pub fn current_contest(app: &App, host: &Host) -> Option<Contest> {
    recall(app, host, |history| history.current_contest(clock::now()))?
}

/// A problem by its path, its name, or its letter in the current contest.
pub fn named_problem(app: &App, host: &Host, reference: &Path) -> Result<Problem> {
    // Most runs name a problem's own folder, and need not open history for that.
    let contest = if is_problem(reference) { None } else { current_contest(app, host) };
    find_problem(host, contest.as_ref(), reference)
}

/// As in `next: judge test`.
pub fn suggestion(label: &str, command: &[&str]) -> Line {
    Line::new(Tone::Faint, format!("{label}: ")).with(Tone::Strong, pasteable_line(command))
}
