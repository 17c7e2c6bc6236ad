//! A bundled problem's own program or a standard checker, ready without compiling.

use super::template::Command;
use super::{Builder, Runnable};
use crate::error::Result;
use crate::exec::PolicyBuilder;
use crate::exec::{
    Specimen, stand_in_for, stand_in_for_cat, stand_in_for_checker, stand_in_for_specimen,
};
use crate::model::Program;
use crate::standard_checkers::StandardChecker;
use std::ffi::OsString;

impl Builder<'_> {
    /// Not for a solution that is being judged, whose time and memory would include the judge's code.
    pub fn embedded(&self, program: &Program) -> Option<Runnable> {
        let source = program.path()?;
        let entry = match StandardChecker::at(source) {
            Some(checker) => stand_in_for_checker(checker),
            None if source.starts_with(self.host.cache.root()) => stand_in_for(source)?,
            None => return None,
        };
        Some(self.stand_in(program.label(), entry))
    }

    pub fn specimen(&self, specimen: Specimen) -> Runnable {
        self.stand_in(specimen.name().into(), stand_in_for_specimen(specimen))
    }

    /// A program that prints its input.
    pub(super) fn cat(&self) -> Result<Runnable> {
        if cfg!(windows) {
            return Ok(self.stand_in("cat".into(), stand_in_for_cat()));
        }
        self.command(&["cat".into()])
    }

    /// The launcher's executable, which the environment's `entry` turns into another program.
    fn stand_in(&self, label: String, entry: OsString) -> Runnable {
        // On Linux it is the launcher that resolves this path, and so finds itself.
        let executable = if cfg!(target_os = "linux") {
            crate::os::own_executable()
        } else {
            self.host.config.launcher.clone()
        };
        let mut policy = PolicyBuilder::new(&self.secrets);
        policy.read(&executable);
        let identity = entry.to_string_lossy().into_owned();
        let command = Command::literal([executable.into()]);
        Runnable::new(label, identity, command, vec![entry], policy.finish())
    }
}
