//! A built program, ready to start any number of times.

use super::template::Command;
use crate::cache::Entry;
use crate::error::{Context, Result};
use crate::exec::Policy;
use crate::exec::{Job, Launcher};
use crate::language::Language;
use crate::model::Limits;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Runnable {
    /// Its path or command, for reports.
    pub label: String,
    /// `None` for a command.
    pub language: Option<Language>,
    /// Equal for programs that behave alike.
    pub identity: String,
    pub(super) command: Command,
    pub(super) environment: Vec<OsString>,
    pub(super) policy: Arc<Policy>,
    /// Links to make in the working folder, each with its target.
    pub(super) links: Vec<(OsString, PathBuf)>,
    pub(super) current_folder: Option<OsString>,
    pub(super) _entry: Option<Entry>,
}

impl Runnable {
    /// A job for `launcher`, whose working folder is made ready for it.
    pub fn job(
        &self,
        launcher: &Launcher,
        arguments: &[impl AsRef<OsStr>],
        limits: Limits,
    ) -> Result<Job> {
        for (name, target) in &self.links {
            let link = launcher.work().join(name);
            if link.symlink_metadata().is_err() {
                std::os::unix::fs::symlink(target, link).doing("prepare the working folder")?;
            }
        }
        let mut words = self.command.words(limits.memory);
        words.extend(arguments.iter().map(|argument| argument.as_ref().to_owned()));
        let mut job = Job::new(words, self.environment.clone(), self.policy.clone(), limits);
        job.current_folder = self.current_folder.clone();
        Ok(job)
    }

    /// The same program, started by the command `words`, which gets its own as arguments.
    #[must_use]
    pub fn started_by(mut self, words: impl IntoIterator<Item = OsString>) -> Self {
        self.command.prepend(words);
        self
    }

    pub fn reports_no_memory(&self, stderr: &str) -> bool {
        self.language
            .iter()
            .flat_map(|language| &language.out_of_memory)
            .any(|marker| stderr.contains(marker))
    }

    pub fn reports_crash(&self, stderr: &str) -> bool {
        self.language
            .iter()
            .flat_map(|language| &language.crash)
            .any(|marker| stderr.contains(marker))
    }
}
