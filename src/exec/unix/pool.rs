//! Launchers, started as needed, reused, and replaced when they die.

use super::client::{Connection, Launcher};
use super::protocol::Setup;
use crate::error::{Error, Result};
use crate::exec::portable::find_sandbox_exec;
use crate::exec::{Capabilities, SandboxMode};
use crate::os;
use crate::sync::lock;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

pub struct Launchers {
    executable: PathBuf,
    setup: Setup,
    mode: SandboxMode,
    /// Started ahead of need, so that it sets itself up while the judge loads the problem.
    early: Mutex<Option<Connection>>,
    idle: Mutex<Vec<Launcher>>,
    max_idle: usize,
    capabilities: OnceLock<Capabilities>,
}

impl Launchers {
    /// `base` is a folder that the launchers may have to themselves.
    pub fn new(executable: &Path, base: &Path, mode: SandboxMode, max_idle: usize) -> Result<Self> {
        let is_portable = !os::uses_linux_features();
        let setup = Setup {
            is_confined: mode != SandboxMode::Off,
            is_portable,
            sandbox_exec: if is_portable { find_sandbox_exec().map(Into::into) } else { None },
            base: base.into(),
        };
        Ok(Self {
            early: Mutex::new(Some(Connection::open(executable, &setup)?)),
            executable: executable.to_owned(),
            setup,
            mode,
            idle: Mutex::default(),
            max_idle,
            capabilities: OnceLock::new(),
        })
    }

    /// A launcher with an empty working folder.
    pub fn lease(&self) -> Result<Lease<'_>> {
        let launcher = loop {
            let idle = lock(&self.idle).pop();
            match idle {
                Some(launcher) if launcher.is_healthy() => break launcher,
                Some(_) => log::debug!("replacing a launcher that died or lost its folder"),
                None => break self.start()?,
            }
        };
        Ok(Lease { pool: self, launcher: Some(launcher) })
    }

    pub fn capabilities(&self) -> Result<Capabilities> {
        match self.capabilities.get() {
            Some(capabilities) => Ok(capabilities.clone()),
            None => Ok(self.lease()?.offer.capabilities.clone()),
        }
    }

    fn start(&self) -> Result<Launcher> {
        let early = lock(&self.early).take().filter(|early| !early.has_lost_its_folder());
        let launcher = match early.map(Connection::into_launcher) {
            Some(Ok(launcher)) => launcher,
            _ => Connection::open(&self.executable, &self.setup)?.into_launcher()?,
        };
        let capabilities = &launcher.offer.capabilities;
        capabilities.satisfy(self.mode)?;
        // Reports state the first launcher's protections, so every other must have the same.
        let stated = self.capabilities.get_or_init(|| capabilities.clone());
        if stated.protections != capabilities.protections {
            return Err(Error::machine(
                "this system cannot isolate so many jobs at once; lower --jobs",
            ));
        }
        Ok(launcher)
    }

    fn take_back(&self, mut launcher: Launcher) {
        if let Err(error) = launcher.reset() {
            log::debug!("retiring a launcher: {error}");
            // What broke this one may have broken the others, and a retry must get a sound one.
            let others = std::mem::take(&mut *lock(&self.idle));
            drop(others);
            return;
        }
        let mut idle = lock(&self.idle);
        if idle.len() < self.max_idle {
            idle.push(launcher);
        }
    }
}

impl Drop for Launchers {
    fn drop(&mut self) {
        // They then shut down side by side, before each is waited for.
        lock(&self.idle).iter().for_each(|launcher| launcher.connection.hang_up());
    }
}

/// A launcher on loan. Returning it ends its program and empties its working folder.
pub struct Lease<'a> {
    pool: &'a Launchers,
    launcher: Option<Launcher>,
}

impl Deref for Lease<'_> {
    type Target = Launcher;

    fn deref(&self) -> &Launcher {
        self.launcher.as_ref().expect("taken only when dropped")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Launcher {
        self.launcher.as_mut().expect("taken only when dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(launcher) = self.launcher.take() {
            self.pool.take_back(launcher);
        }
    }
}
