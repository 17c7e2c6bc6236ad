//! This machine, as all work in one judge shares it: settings, cache, toolchains and launchers.

use crate::cache::Cache;
use crate::config::Config;
use crate::error::Result;
use crate::exec::Launchers;
use crate::exec::{SandboxMode, Secrets};
use crate::language::{Language, Languages, Toolchain};
use crate::model::Protection;
use crate::os::files;
use crate::sync::{Memo, lock};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub struct Host {
    pub config: Config,
    pub cache: Cache,
    pub languages: Languages,
    pub launchers: Launchers,
    toolchains: Memo<String, Result<Arc<Toolchain>>>,
    has_warned: AtomicBool,
    /// Languages, and whether in the debug build, that a precompiled header would have sped up.
    wanted_headers: Mutex<BTreeSet<(String, bool)>>,
}

impl Host {
    pub fn new(config: Config) -> Result<Self> {
        let cache = Cache::open(&config.cache_folder, config.cache_limit << 20)?;
        let launchers = Launchers::new(&config.launcher, &cache.launcher_base(), config.sandbox)?;
        files::raise_open_file_limit();
        Ok(Self {
            languages: Languages::new(&config.layers)?,
            config,
            cache,
            launchers,
            toolchains: Memo::default(),
            has_warned: AtomicBool::new(false),
            wanted_headers: Mutex::default(),
        })
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        self.toolchains.get(&language.id, || Toolchain::locate(language, &self.cache).map(Arc::new))
    }

    /// `paths`, and the judge's own folders.
    pub fn secrets<'a>(&'a self, paths: impl IntoIterator<Item = &'a Path>) -> Secrets {
        Secrets::new(paths.into_iter().chain([self.cache.root(), &self.config.data_folder]))
    }

    pub fn protections(&self) -> Result<Vec<Protection>> {
        Ok(self.launchers.features()?.protections())
    }

    /// What `auto` must do without, the first time that anyone asks.
    pub fn isolation_warning(&self) -> Result<Option<String>> {
        let shortfall = self.launchers.features()?.shortfall();
        let is_first = || !self.has_warned.swap(true, Ordering::Relaxed);
        Ok(shortfall.filter(|_| self.config.sandbox == SandboxMode::Auto && is_first()))
    }

    pub fn want_header(&self, language: &Language, debug: bool) {
        lock(&self.wanted_headers).insert((language.id.clone(), debug));
    }

    pub fn take_wanted_headers(&self) -> BTreeSet<(String, bool)> {
        std::mem::take(&mut lock(&self.wanted_headers))
    }
}
