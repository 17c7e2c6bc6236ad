//! A bundled problem's own program or a standard checker, ready without compiling.

use super::template::Command;
use super::{Builder, Runnable};
use crate::exec::PolicyBuilder;
use crate::exec::{stand_in_for, stand_in_for_checker};
use crate::model::Program;
use crate::standard_checkers::StandardChecker;
use std::path::Path;

/// The launcher is what resolves this.
const EXECUTABLE: &str = "/proc/self/exe";

impl Builder<'_> {
    /// Not for a solution that is being judged, whose time and memory would include the judge's code.
    pub fn embedded(&self, program: &Program) -> Option<Runnable> {
        let source = program.path()?;
        let entry = match StandardChecker::at(source) {
            Some(checker) => stand_in_for_checker(checker),
            None if source.starts_with(self.host.cache.root()) => stand_in_for(source)?,
            None => return None,
        };
        let mut policy = PolicyBuilder::new(&self.secrets);
        policy.read(Path::new(EXECUTABLE));
        let identity = entry.to_string_lossy().into_owned();
        let command = Command::literal([EXECUTABLE.into()]);
        Some(Runnable::new(program.label(), identity, command, vec![entry], policy.finish()))
    }
}
