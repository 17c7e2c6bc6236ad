//! The user's choices: where the judge keeps things, and what judge.toml says.

mod flag_paths;
mod keys;
mod project;

pub(crate) use keys::with_settings_keys;

use crate::error::{Context, Error, Result};
use crate::exec::SandboxMode;
use crate::language::{Argv, Layer, Row};
use crate::model::{CasePattern, Settings};
use crate::os::RealPath;
use crate::text::read_toml;
use etcetera::BaseStrategy;
use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Component, Path, PathBuf};

const FILE_NAME: &str = "judge.toml";

with_settings_keys! {
    struct ConfigFile {
        jobs: Option<NonZeroUsize>,
        sandbox: Option<SandboxMode>,
        #[serde(default)]
        readable: Vec<PathBuf>,
        #[serde(default)]
        include: Vec<PathBuf>,
        #[serde(default)]
        pass_env: Vec<String>,
        submit_command: Option<Argv>,
        open_command: Option<Argv>,
        import_path: Option<String>,
        case_pattern: Option<CasePattern>,
        cache_limit: Option<NonZeroU32>,
        precompile: Option<bool>,
        explain: Option<bool>,
        #[serde(default)]
        languages: BTreeMap<String, Row>,
    }
}

/// How a [`Judge`](crate::Judge) works, whatever the problem.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// Used where neither the caller nor the problem has a setting.
    pub settings: Settings,
    /// Cases run at once; `None` for the number of cores.
    pub jobs: Option<NonZeroUsize>,
    pub sandbox: SandboxMode,
    /// Files and folders that every program may read, such as a personal library.
    pub readable: Vec<PathBuf>,
    /// Files and folders that no program may read, even inside a readable folder.
    #[doc(hidden)]
    pub hidden: Vec<PathBuf>,
    /// Libraries on every language's search path. Each is in `readable` too.
    #[doc(hidden)]
    pub include: Vec<PathBuf>,
    /// Sends a bundle to a site. It runs outside the sandbox, so only the user's own file may set it.
    #[doc(hidden)]
    pub submit_command: Option<Vec<String>>,
    /// Opens an imported problem's solution. Only the user's own file may set it.
    #[doc(hidden)]
    pub open_command: Option<Vec<String>>,
    /// Where an imported problem goes, as in `{contest}/{letter}`.
    #[doc(hidden)]
    pub import_path: Option<String>,
    /// Environment variables that every compiler and program is given.
    #[doc(hidden)]
    pub pass_env: Vec<String>,
    /// How cases are named, in the folders where it matches any.
    #[doc(hidden)]
    pub case_pattern: Option<CasePattern>,
    /// MiB.
    pub cache_limit: u64,
    /// An executable whose `main` first calls [`serve_if_launcher`](crate::serve_if_launcher).
    pub launcher: PathBuf,
    #[doc(hidden)]
    pub precompile: bool,
    /// Whether a crash is run again in the debug build, to explain it.
    #[doc(hidden)]
    pub explain: bool,
    #[doc(hidden)]
    pub cache_folder: PathBuf,
    #[doc(hidden)]
    pub data_folder: PathBuf,
    /// Holds the user's judge.toml.
    #[doc(hidden)]
    pub settings_folder: PathBuf,
    /// The settings files that were read, the lowest first.
    #[doc(hidden)]
    pub layers: Vec<Layer>,
    /// What the user should know of the project's judge.toml before any program runs.
    #[doc(hidden)]
    pub warnings: Vec<String>,
    /// The formatters that a project's judge.toml names, each after that project's folder.
    #[doc(hidden)]
    pub project_formatters: Vec<(PathBuf, Vec<String>)>,
}

impl Config {
    /// The defaults, keeping everything under `home`. No file is read.
    pub fn in_home(home: impl AsRef<Path>) -> Self {
        let home = home.as_ref();
        Self {
            settings: Settings::default(),
            jobs: None,
            sandbox: SandboxMode::Auto,
            readable: Vec::new(),
            hidden: Vec::new(),
            include: Vec::new(),
            submit_command: None,
            open_command: None,
            import_path: None,
            pass_env: Vec::new(),
            case_pattern: None,
            cache_limit: 2048,
            launcher: crate::os::own_executable(),
            // MinGW cannot load a header as large as that of the standard library.
            precompile: cfg!(unix),
            explain: true,
            cache_folder: home.join("cache"),
            data_folder: home.join("data"),
            settings_folder: home.to_owned(),
            layers: Vec::new(),
            warnings: Vec::new(),
            project_formatters: Vec::new(),
        }
    }

    /// What the command line uses: the nearest judge.toml above `folder`, over the user's own.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Self> {
        let mut config = Self::in_user_folders()?;
        let own = config.own_file();
        if own.exists() {
            config.apply(&own, read_toml(&own)?)?;
        }
        let folder = std::path::absolute(&folder).at(folder.as_ref())?;
        let nearest =
            folder.ancestors().map(|above| above.join(FILE_NAME)).find(|path| path.exists());
        if let Some(path) = nearest.filter(|path| path.real_path().ok() != own.real_path().ok()) {
            config.apply_project_file(&path)?;
        }
        Ok(config)
    }

    fn in_user_folders() -> Result<Self> {
        if let Some(home) = std::env::var_os("JUDGE_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::in_home(std::path::absolute(&home).at(home.as_ref())?));
        }
        let folders = etcetera::choose_base_strategy();
        let folders =
            folders.map_err(|_| Error::new("cannot find your home folder; set JUDGE_HOME"))?;
        Ok(Self {
            cache_folder: folders.cache_dir().join("judge"),
            data_folder: folders.data_dir().join("judge"),
            ..Self::in_home(folders.config_dir().join("judge"))
        })
    }

    /// The user's own judge.toml, which need not exist.
    #[doc(hidden)]
    pub fn own_file(&self) -> PathBuf {
        self.settings_folder.join(FILE_NAME)
    }

    /// A downloaded folder may bring its own judge.toml, so it cannot weaken the sandbox unseen.
    fn apply_project_file(&mut self, path: &Path) -> Result<()> {
        let mut file: ConfigFile = read_toml(path)?;
        if file.sandbox == Some(SandboxMode::Off) {
            let advice = format!(
                "a project cannot turn the sandbox off; pass --sandbox off, or set it in {}",
                self.own_file().display()
            );
            return Err(Error::at(path, advice));
        }
        for (key, command) in
            [("submit_command", &file.submit_command), ("open_command", &file.open_command)]
        {
            if command.is_some() {
                let own = self.own_file();
                let advice = format!(
                    "a project cannot set {key}, which runs outside the sandbox; set it in {}",
                    own.display()
                );
                return Err(Error::at(path, advice));
            }
        }
        if !file.pass_env.is_empty() {
            let names = file.pass_env.join(", ");
            self.warnings.push(format!("{} lets every program see {names}", path.display()));
        }
        file.sandbox = file.sandbox.filter(|mode| *mode == SandboxMode::Require);
        for command in file.languages.values().filter_map(|row| row.format.as_ref()) {
            self.project_formatters.push((path.with_file_name(""), command.0.clone()));
        }
        let globs = project::widening_globs(file.languages.values());
        let own_count = self.readable.len();
        self.apply(path, file)?;
        let (own, added) = self.readable.split_at(own_count);
        self.warnings.extend(project::widening_warning(path, &[added, &globs].concat(), own));
        Ok(())
    }

    fn apply(&mut self, path: &Path, mut file: ConfigFile) -> Result<()> {
        self.settings = file.settings(path)?.over(&self.settings);
        self.jobs = file.jobs.or(self.jobs);
        self.sandbox = file.sandbox.unwrap_or(self.sandbox);
        self.cache_limit = file.cache_limit.map_or(self.cache_limit, |limit| limit.get().into());
        self.precompile = file.precompile.unwrap_or(self.precompile);
        self.explain = file.explain.unwrap_or(self.explain);
        self.case_pattern = file.case_pattern.or(self.case_pattern.take());
        if let Some(command) = file.submit_command {
            self.submit_command = Some(command.into());
        }
        if let Some(command) = file.open_command {
            self.open_command = Some(command.into());
        }
        if let Some(pattern) = file.import_path {
            check_import_path(&pattern).map_err(|cause| Error::at(path, cause))?;
            self.import_path = Some(pattern);
        }
        self.pass_env.extend(file.pass_env);
        for entry in &file.readable {
            self.readable.push(resolve(path, "readable", entry)?);
        }
        for entry in &file.include {
            let library = resolve(path, "include", entry)?;
            self.readable.push(library.clone());
            self.include.push(library);
        }
        let is_own_file = path == self.own_file();
        for row in file.languages.values_mut() {
            self.readable.extend(flag_paths::resolve_all(row, path, is_own_file));
        }
        self.layers.push(Layer { file: path.to_owned(), rows: file.languages });
        Ok(())
    }

    #[doc(hidden)]
    pub fn job_count(&self) -> usize {
        const MAX_JOBS: usize = 256;
        let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok());
        jobs.map_or(1, NonZeroUsize::get).min(MAX_JOBS)
    }
}

fn check_import_path(pattern: &str) -> std::result::Result<(), String> {
    const PLACEHOLDERS: [&str; 5] = ["{site}", "{contest}", "{group}", "{letter}", "{title}"];
    let filled = PLACEHOLDERS.iter().fold(pattern.to_owned(), |text, name| text.replace(name, "x"));
    let is_within =
        Path::new(&filled).components().all(|part| matches!(part, Component::Normal(_)));
    if filled.is_empty() || filled.contains(['{', '}']) || !is_within {
        return Err(format!(
            "import_path is {pattern:?}; it must be a relative path, which may use {}",
            PLACEHOLDERS.join(", ")
        ));
    }
    Ok(())
}

/// The real path of `entry`, which the settings file at `file` gives under `key`.
fn resolve(file: &Path, key: &str, entry: &Path) -> Result<PathBuf> {
    let path = full_path(file, entry);
    path.real_path().at(&path).map_err(|error| Error::at(file, format!("{key}: {error}")))
}

fn full_path(file: &Path, entry: &Path) -> PathBuf {
    match (entry.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => file.with_file_name("").join(entry),
    }
}
