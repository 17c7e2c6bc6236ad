//! Flags and helpers that several commands use.

use crate::app::App;
use judge::internal::contest::Contest;
use judge::internal::contest::history::History;
use judge::internal::contest::{Redactor, User, clock};
use judge::internal::engine::Session;
use judge::internal::error::{Error, Result};
use judge::internal::host::Host;
use judge::internal::report::{Line, Tone};
use judge::internal::stress::explain_run;
use judge::internal::text::shell_line;
use judge::internal::workspace::new::Starter;
use judge::{Program, Run};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Who {
    /// The user [default: $JUDGE_USER, or your login name]
    #[arg(long = "as", value_name = "USER")]
    pub user: Option<User>,
}

impl Who {
    pub fn user(&self) -> Result<User> {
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

    pub fn is_made(&self) -> bool {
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

pub fn explain_crash(
    app: &App,
    session: &Session,
    solution: &Program,
    run: &mut Run,
    redactor: &Redactor,
) -> Result<()> {
    let announce = || app.console.set_step("explaining the crash");
    explain_run(session, solution, run, &|case| !redactor.hides(case), &announce)
}

/// As in `next: judge test`.
pub fn suggestion(label: &str, command: &[&str]) -> Line {
    Line::new(Tone::Faint, format!("{label}: ")).with(Tone::Strong, shell_line(command))
}
