//! Launchers, started as needed and reused.

use super::client::{Connection, Launcher};
use super::protocol::Setup;
use crate::error::{Error, Result};
use crate::exec::{Features, SandboxMode};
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
    features: OnceLock<Features>,
}

impl Launchers {
    /// `base` is an existing folder that the launchers may have to themselves.
    pub fn new(executable: &Path, base: &Path, mode: SandboxMode) -> Result<Self> {
        let setup = Setup { is_confined: mode != SandboxMode::Off, base: base.into() };
        Ok(Self {
            early: Mutex::new(Some(Connection::open(executable, &setup)?)),
            executable: executable.to_owned(),
            setup,
            mode,
            idle: Mutex::default(),
            features: OnceLock::new(),
        })
    }

    /// A launcher with an empty working folder.
    pub fn lease(&self) -> Result<Lease<'_>> {
        let idle = lock(&self.idle).pop();
        let launcher = Some(idle.map_or_else(|| self.start(), Ok)?);
        Ok(Lease { pool: self, launcher })
    }

    pub fn features(&self) -> Result<Features> {
        match self.features.get() {
            Some(features) => Ok(*features),
            None => Ok(self.lease()?.features()),
        }
    }

    fn start(&self) -> Result<Launcher> {
        let early = lock(&self.early).take();
        let connection =
            early.map_or_else(|| Connection::open(&self.executable, &self.setup), Ok)?;
        let launcher = connection.into_launcher()?;
        let features = launcher.features();
        if let (SandboxMode::Require, Some(shortfall)) = (self.mode, features.shortfall()) {
            return Err(Error::new(format!("{shortfall}; `--sandbox auto` runs without it")));
        }
        // Reports state the first launcher's protections, so every other must have the same.
        if self.features.get_or_init(|| features).protections() != features.protections() {
            return Err(Error::new(
                "this system cannot isolate so many jobs at once; lower --jobs",
            ));
        }
        Ok(launcher)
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
        if let Some(mut launcher) = self.launcher.take()
            && launcher.reset().is_ok()
        {
            lock(&self.pool.idle).push(launcher);
        }
    }
}
