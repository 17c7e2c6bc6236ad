//! This machine, as all work in one judge shares it: settings, cache, languages and executor.

use crate::cache::Cache;
use crate::config::Config;
use crate::error::Result;
use crate::exec::{Executor, SandboxMode, Secrets};
use crate::language::{Language, Languages, Toolchain};
use crate::model::Protection;
use crate::sync::lock;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub struct Host {
    pub config: Config,
    pub cache: Cache,
    pub languages: Languages,
    pub executor: Executor,
    has_warned: AtomicBool,
    wanted_headers: Mutex<BTreeSet<WantedHeader>>,
}

/// A build that a precompiled header would have sped up.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct WantedHeader {
    pub source: PathBuf,
    pub language: String,
    pub debug: bool,
}

impl Host {
    pub fn new(config: Config) -> Result<Self> {
        let cache = Cache::open(&config.cache_folder, config.cache_limit << 20)?;
        let base = cache.launcher_base();
        let executor = Executor::new(&config.launcher, &base, config.sandbox, config.job_count())?;
        Ok(Self {
            languages: Languages::new(&config.layers)?,
            config,
            cache,
            executor,
            has_warned: AtomicBool::new(false),
            wanted_headers: Mutex::default(),
        })
    }

    /// Looks afresh each time, at the cost of a few system calls, so a new or upgraded tool is found.
    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let mut toolchain = Toolchain::locate(language, &self.cache)?;
        toolchain.add_libraries(language, &self.config.include);
        toolchain.pass_on(&self.config.pass_env);
        Ok(Arc::new(toolchain))
    }

    /// `paths`, the judge's own folders, and whatever else the settings hide.
    pub fn secrets<'a>(&'a self, paths: impl IntoIterator<Item = &'a Path>) -> Secrets {
        let own = [self.cache.root(), &self.config.data_folder];
        let hidden = self.config.hidden.iter().map(PathBuf::as_path);
        Secrets::new(paths.into_iter().chain(own).chain(hidden))
    }

    pub fn protections(&self) -> Result<Vec<Protection>> {
        Ok(self.executor.capabilities()?.protections)
    }

    /// What `auto` must do without, the first time that anyone asks.
    pub fn isolation_warning(&self) -> Result<Option<String>> {
        let shortfall = self.executor.capabilities()?.shortfall;
        if self.config.sandbox != SandboxMode::Auto || self.has_warned.swap(true, Ordering::Relaxed)
        {
            return Ok(None);
        }
        Ok(shortfall)
    }

    pub fn want_header(&self, wanted: WantedHeader) {
        lock(&self.wanted_headers).insert(wanted);
    }

    pub fn take_wanted_headers(&self) -> BTreeSet<WantedHeader> {
        std::mem::take(&mut lock(&self.wanted_headers))
    }
}
