//! What every command is given, and how it ends.

use crate::console::Console;
use crate::options::Global;
use crate::reporter::Reporter;
use judge::internal::cancel::Cancel;
use judge::internal::engine::Session;
use judge::internal::error::{Context, Result};
use judge::internal::host::Host;
use judge::internal::os::process::separate_judge;
use judge::{Config, Problem, Settings, Verdict};
use std::process::Stdio;
use std::sync::OnceLock;

/// Exit statuses, in the order in which one outranks another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    Failed,
    /// Bad usage, a broken problem, or nothing checked.
    Unjudged,
    Interrupted,
    PipeClosed,
    /// `judge run` ends as the user's program did.
    OfProgram(u8),
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Unjudged => 2,
            Self::Interrupted => 130,
            // What a shell reports of any program whose reader has gone.
            Self::PipeClosed => 141,
            Self::OfProgram(code) => code,
        }
    }

    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Passed,
            Verdict::JudgeError | Verdict::Unchecked | Verdict::Skipped => Self::Unjudged,
            _ => Self::Failed,
        }
    }
}

pub struct App {
    pub global: Global,
    pub console: Console,
    /// Tripped by Ctrl-C, and by a closed stdout.
    pub cancel: Cancel,
    host: OnceLock<Host>,
}

impl App {
    pub fn new(global: Global) -> Result<Self> {
        let cancel = Cancel::new()?;
        cancel.on_signals(Status::Interrupted.code().into()).doing("handle Ctrl-C")?;
        Ok(Self {
            console: Console::new(&global, cancel.clone()),
            global,
            cancel,
            host: OnceLock::new(),
        })
    }

    /// judge.toml's settings, under the flags.
    pub fn config(&self) -> Result<Config> {
        let mut config =
            Config::discover(std::env::current_dir().doing("find the current folder")?)?;
        config.jobs = self.global.jobs.or(config.jobs);
        config.sandbox = self.global.sandbox.map_or(config.sandbox, Into::into);
        Ok(config)
    }

    pub fn host(&self) -> Result<&Host> {
        self.host_with(|_| {})
    }

    /// `adjust` has its effect only if no host has been made yet.
    pub fn host_with(&self, adjust: impl FnOnce(&mut Config)) -> Result<&Host> {
        if let Some(host) = self.host.get() {
            return Ok(host);
        }
        let mut config = self.config()?;
        adjust(&mut config);
        let host = Host::new(config)?;
        Ok(self.host.get_or_init(|| host))
    }

    /// Begins a progress bar, since a package's time limit may have to be inferred first.
    pub fn session<'a>(
        &self,
        host: &'a Host,
        problem: &'a Problem,
        overrides: &Settings,
        cancel: &'a Cancel,
    ) -> Result<Session<'a>> {
        self.console.begin_progress(0);
        let mut reporter = Reporter::new(&self.console, false);
        Session::with_progress(host, problem, overrides, cancel, &mut |event| reporter.see(event))
    }

    /// Starts making the precompiled headers that builds went without. Nothing waits for them.
    pub fn precompile_later(&self) {
        self.host.get().into_iter().for_each(precompile_later);
    }
}

/// The same for any host, such as one that has read the settings again.
pub fn precompile_later(host: &Host) {
    // A class's sources could each ask for a header of their own.
    const MOST_AT_ONCE: usize = 2;
    for wanted in host.take_wanted_headers().into_iter().take(MOST_AT_ONCE) {
        let mut command = separate_judge();
        command.args(["precompile", &wanted.language]).arg(&wanted.source);
        command.args(wanted.debug.then_some("--debug"));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Ok(mut child) = command.spawn() {
            // A judge that keeps watching would otherwise gather dead children.
            std::thread::spawn(move || child.wait());
        }
    }
}
