//! What the compiler of a source may read. Work that copies its modules outside the sandbox must
//! keep to the same files.

use super::compile::grant_sources;
use super::unit::Unit;
use super::{Builder, rust};
use crate::error::{Context, Error, Result};
use crate::exec::{Policy, SandboxMode, hidden_path_hint};
use crate::language::Language;
use crate::os::RealPath;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Reach {
    /// The source's full path.
    pub path: PathBuf,
    pub language: Language,
    pub is_rust: bool,
    /// With their placeholders filled.
    pub flags: Vec<String>,
    pub libraries: Vec<PathBuf>,
    /// `None` with the sandbox off.
    policy: Option<Arc<Policy>>,
}

impl Builder<'_> {
    pub fn reach_of(&self, source: &Path, language: Option<&str>) -> Result<Reach> {
        let unit = Unit::read(self.host, source, language, false)?;
        let mut policy = self.policy_for(&unit.toolchain);
        grant_sources(&mut policy, &unit, &self.modules_of(&unit));
        policy.read(&source.real_path().at(source)?);
        if rust::is_rust(&unit) {
            self.sources_of_local_crates(&unit).iter().for_each(|path| policy.read(path));
        }
        let flags = unit.values().fill(unit.flags()).argv(0);
        Ok(Reach {
            language: unit.language.clone(),
            is_rust: rust::is_rust(&unit),
            flags: flags.iter().map(|flag| flag.to_string_lossy().into_owned()).collect(),
            libraries: unit.toolchain.libraries.clone(),
            policy: (self.host.config.sandbox != SandboxMode::Off).then(|| policy.finish()),
            path: unit.path,
        })
    }
}

impl Reach {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("/"))
    }

    /// The real path of `file`, or an error that says how to allow it.
    pub fn require(&self, file: &Path) -> Result<PathBuf> {
        let real = file.real_path().at(file)?;
        let allows = |policy: &Arc<Policy>| {
            // A module that is a link is granted under the link's name.
            policy.allows_reading(&real) || (file.is_symlink() && policy.names(file))
        };
        if !self.policy.as_ref().is_none_or(allows) {
            return Err(Error::new(hidden_path_hint(&real)));
        }
        Ok(real)
    }
}
