//! The one way to run a program. It may serve many threads, for days.

use super::backend::{self, Launchers, Ulimits};
use super::slots::Slots;
use super::{Backend, Capabilities, Completed, Invocation, SandboxMode, Workspace};
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Limits;
use crate::os;
use std::path::Path;

pub struct Executor {
    launchers: Launchers,
    pub(super) slots: Slots,
    pub(super) ulimits: Ulimits,
}

impl Executor {
    /// `executable` must call `serve_if_launcher`. Working folders are made under `base`, and at most
    /// `jobs` programs run at once.
    pub fn new(executable: &Path, base: &Path, mode: SandboxMode, jobs: usize) -> Result<Self> {
        check_backend_variable()?;
        // First, since everything that is started afterwards inherits them.
        let ulimits = Ulimits::raise();
        // A job may be a solution and an interactor, each with a launcher.
        let launchers = Launchers::new(executable, base, mode, 2 * jobs)?;
        Ok(Self { launchers, slots: Slots::new(jobs), ulimits })
    }

    /// Runs a program to its end in a new, empty working folder.
    pub fn run(&self, invocation: &Invocation, cancel: &Cancel) -> Result<Completed> {
        // Taken before the launcher, so that a request holds none while it waits its turn.
        let _slot = self.slots.acquire(cancel)?;
        let run_once = || self.workspace()?.run(invocation, cancel);
        retry_if_disturbed(cancel, run_once, Completed::may_have_been_killed)
    }

    /// An empty working folder for several runs. They cannot be repeated one by one, so wrap the whole
    /// series in [`retry_if_disturbed`].
    pub fn workspace(&self) -> Result<Workspace<'_>> {
        Ok(Workspace::new(self, self.launchers.lease()?))
    }

    pub fn capabilities(&self) -> Result<Capabilities> {
        self.launchers.capabilities()
    }

    /// A warning for each inherited limit that keeps a program from using all of `limits`.
    pub fn ulimit_warnings(&self, limits: &Limits) -> Vec<String> {
        self.ulimits.warnings(limits)
    }

    /// An error if programs cannot be put on a terminal here, which `what` need.
    pub fn require_terminals(&self, what: &str) -> Result<()> {
        if self.capabilities()?.backend != Backend::Windows {
            return Ok(());
        }
        Err(Error::new(format!(
            "{what} need a Unix terminal, which Windows lacks; run the judge in WSL for them"
        )))
    }
}

/// A mistyped name must not leave anyone believing that another back end was tried.
fn check_backend_variable() -> Result<()> {
    let known: &[Backend] = match std::env::consts::OS {
        "linux" => &[Backend::Linux, Backend::Portable],
        "windows" => &[Backend::Windows],
        _ => &[Backend::Portable],
    };
    let names: Vec<&str> = known.iter().map(|backend| backend.name()).collect();
    let wanted = std::env::var_os(os::BACKEND_VARIABLE).unwrap_or_default();
    if wanted.is_empty() || names.iter().any(|name| wanted == *name) {
        return Ok(());
    }
    Err(Error::new(format!(
        "{} is {wanted:?}, but here it can only be {}",
        os::BACKEND_VARIABLE,
        names.join(" or ")
    )))
}

/// Does `work` a second time if the machine failed it, or if `was_killed` says that a program in it
/// may have been killed from outside. What happens twice is taken to be the program's own doing.
pub fn retry_if_disturbed<T>(
    cancel: &Cancel,
    mut work: impl FnMut() -> Result<T>,
    was_killed: impl Fn(&T) -> bool,
) -> Result<T> {
    match work() {
        Ok(result) if was_killed(&result) => log::debug!("a program was killed; trying again"),
        Err(error) if error.kind() == ErrorKind::Machine => log::debug!("{error}; trying again"),
        result => return result,
    }
    cancel.check()?;
    let kills_before = backend::out_of_memory_kills();
    let result = work()?;
    if was_killed(&result) {
        // A signal to the whole job reaches the judge too.
        cancel.check()?;
        if backend::out_of_memory_kills() > kills_before {
            return Err(Error::machine(
                "the machine ran out of memory, and killed a program that was within its limit; \
                 lower --jobs, or close other programs",
            ));
        }
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result after `outcomes` in turn, where `true` is a killed run, and how many were used.
    fn retried(outcomes: [Result<bool>; 2]) -> (std::result::Result<bool, ErrorKind>, usize) {
        let mut remaining = outcomes.into_iter();
        let cancel = Cancel::new().unwrap();
        let result = retry_if_disturbed(&cancel, || remaining.next().unwrap(), |killed| *killed);
        (result.map_err(|error| error.kind()), 2 - remaining.len())
    }

    #[test]
    fn only_disturbed_work_is_repeated_and_only_once() {
        let broken = || Err(Error::machine("no launcher"));
        assert_eq!(retried([Ok(false), Ok(true)]), (Ok(false), 1));
        assert_eq!(retried([Ok(true), Ok(false)]), (Ok(false), 2));
        assert_eq!(retried([broken(), Ok(false)]), (Ok(false), 2));
        assert_eq!(retried([broken(), broken()]), (Err(ErrorKind::Machine), 2));
        assert_eq!(retried([Err(Error::new("bad case")), Ok(false)]), (Err(ErrorKind::Other), 1));
    }
}
