//! The library's entry point.

use crate::cancel::Cancel;
use crate::config::Config;
use crate::engine::{Session, TestOptions};
use crate::error::Result;
use crate::formats::Loader;
use crate::host::Host;
use crate::model::{Event, Problem, Program, Run};
use std::path::Path;

/// Loads problems and judges solutions. One judge may serve many threads.
pub struct Judge {
    host: Host,
    cancel: Cancel,
}

impl Judge {
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self { host: Host::new(config)?, cancel: Cancel::new()? })
    }

    /// `reference` is a path, or the name of a bundled problem.
    pub fn load(&self, reference: impl AsRef<Path>) -> Result<Problem> {
        Loader(&self.host).load(reference.as_ref())
    }

    /// Builds `solution` and runs it on the problem's cases. A compile error is a verdict, not an error.
    pub fn test(
        &self,
        problem: &Problem,
        solution: &Program,
        options: &TestOptions,
        mut on_event: impl FnMut(Event),
    ) -> Result<Run> {
        Session::new(&self.host, problem, &options.settings, &self.cancel)?.test(
            solution,
            options,
            &mut on_event,
        )
    }

    /// Ends this judge's work, now and for good, with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn cancel(&self) {
        self.cancel.cancel();
    }
}
