//! A built program, ready to start any number of times.

use super::template::Command;
use crate::cache::{Entry, Stamp};
use crate::error::{Error, Result};
use crate::exec::{FileEntry, FileSet, Invocation, Policy};
use crate::language::Language;
use crate::model::{Data, Limits};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

/// What sanitizers hold besides a second copy of the program's memory: freed blocks and shadow pages.
const SANITIZER_BYTES: u64 = 512 << 20;

pub struct Runnable {
    /// Its path or command, for reports.
    pub label: String,
    /// `None` for a command.
    pub language: Option<Language>,
    /// Equal for programs that behave alike.
    pub identity: String,
    /// What the compiler warned of, also when the build came from the cache. Usually empty.
    pub warnings: String,
    /// What it was built from. Some formats let a checker read this.
    pub sources: FileSet,
    /// Set if it stands for answer files, here by their cases' names. It prints the one that it is given.
    pub answers: Option<BTreeMap<String, Data>>,
    command: Command,
    pub(super) environment: Command,
    policy: Arc<Policy>,
    /// Links to make in the working folder, each with its target.
    pub(super) links: Vec<(OsString, PathBuf)>,
    pub(super) current_folder: Option<PathBuf>,
    /// What the compiler made. Holding it keeps it in the cache.
    pub(super) build: Option<Entry>,
    /// A source that every run reads again, and its stamp when it was checked.
    pub(super) script: Option<(PathBuf, Stamp)>,
    pub(super) has_sanitizers: bool,
}

impl Runnable {
    pub(super) fn new(
        label: String,
        identity: String,
        command: Command,
        environment: Vec<OsString>,
        policy: Arc<Policy>,
    ) -> Self {
        Self {
            label,
            language: None,
            identity,
            warnings: String::new(),
            sources: FileSet::default(),
            answers: None,
            command,
            environment: Command::literal(environment),
            policy,
            links: Vec::new(),
            current_folder: None,
            build: None,
            script: None,
            has_sanitizers: false,
        }
    }

    pub fn invocation(&self, arguments: &[impl AsRef<OsStr>], limits: Limits) -> Invocation {
        let mut argv = self.command.argv(limits.memory);
        argv.extend(arguments.iter().map(|argument| argument.as_ref().to_owned()));
        let environment = self.environment.argv(limits.memory);
        let mut run = Invocation::new(argv, environment, self.policy.clone(), limits);
        for (name, target) in &self.links {
            run.files_in.insert(name, FileEntry::Link(target.clone()));
        }
        run.current_folder = self.current_folder.clone();
        run.memory_allowance = self.memory_allowance(limits);
        run
    }

    /// The memory that is the runtime's or the sanitizers' doing, and so is not held against it.
    fn memory_allowance(&self, limits: Limits) -> u64 {
        if self.has_sanitizers {
            return limits.memory + SANITIZER_BYTES;
        }
        self.language.as_ref().map_or(0, |language| u64::from(language.runtime_memory) << 20)
    }

    /// Whether its source was saved since it was built, so that a run may have read either version,
    /// or half of one.
    pub fn has_changed_source(&self) -> bool {
        self.script.as_ref().is_some_and(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Ask only after a failure: the first call reads the whole build.
    pub fn is_damaged(&self) -> bool {
        self.has_changed_source() || self.build.as_ref().is_some_and(Entry::is_damaged)
    }

    /// A damaged build fails in ways that look like the program's own fault, so call this before
    /// blaming the program.
    pub fn require_intact(&self) -> Result<()> {
        let label = &self.label;
        if self.has_changed_source() {
            return Err(Error::machine(format!("{label} was changed while it was being run")));
        }
        if self.is_damaged() {
            let message = format!("the build of {label} was changed or removed while in use");
            return Err(Error::machine(message));
        }
        Ok(())
    }

    /// The same program, started by the command `argv`, which gets its own as arguments.
    #[must_use]
    pub fn started_by(mut self, argv: impl IntoIterator<Item = OsString>) -> Self {
        self.command.prepend(argv);
        self
    }

    pub fn reports_no_memory(&self, stderr: &str) -> bool {
        self.language.as_ref().is_some_and(|language| has_any(stderr, &language.out_of_memory))
    }

    pub fn reports_crash(&self, stderr: &str) -> bool {
        self.language.as_ref().is_some_and(|language| has_any(stderr, &language.crash))
    }

    pub fn reports_thread_crash(&self, stderr: &str) -> bool {
        self.language.as_ref().is_some_and(|language| has_any(stderr, &language.thread_crash))
    }
}

fn has_any(text: &str, markers: &[String]) -> bool {
    markers.iter().any(|marker| text.contains(marker))
}
