//! A built program, ready to start any number of times.

use super::template::Command;
use crate::cache::Entry;
use crate::error::{Error, Result};
use crate::exec::{FileEntry, Invocation, Policy};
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
    pub(super) current_folder: Option<PathBuf>,
    pub(super) _entry: Option<Entry>,
}

impl Runnable {
    pub fn invocation(&self, arguments: &[impl AsRef<OsStr>], limits: Limits) -> Invocation {
        let mut argv = self.command.words(limits.memory);
        argv.extend(arguments.iter().map(|argument| argument.as_ref().to_owned()));
        let mut run = Invocation::new(argv, self.environment.clone(), self.policy.clone(), limits);
        for (name, target) in &self.links {
            run.files_in.insert(name, FileEntry::Link(target.clone()));
        }
        run.current_folder = self.current_folder.clone();
        run
    }

    pub fn is_damaged(&self) -> bool {
        self._entry.as_ref().is_some_and(|entry| !entry.path().exists())
    }

    /// A damaged build fails in ways that look like the program's own fault, so call this before
    /// blaming the program.
    pub fn require_intact(&self) -> Result<()> {
        if !self.is_damaged() {
            return Ok(());
        }
        let label = &self.label;
        Err(Error::machine(format!("the build of {label} was changed or removed while in use")))
    }

    pub fn reports_thread_crash(&self, stderr: &str) -> bool {
        self.language
            .iter()
            .flat_map(|language| &language.thread_crash)
            .any(|marker| stderr.contains(marker))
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
