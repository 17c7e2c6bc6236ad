//! check50's Python checks, run by the judge's own `check50` package in `runtime/`.
//!
//! Three parties take part. The *runner* is a Python process in a sandbox of its own, which alone can
//! read the checks. A student's *programs* run in other sandboxes, on terminals. The *judge* starts
//! them when the runner asks, and passes on what they print. All three use one folder on disk.

mod check;
mod programs;
mod protocol;
mod runner;
mod runtime;

pub use check::run_check;
pub use runner::{Runner, list_checks};
pub use runtime::PythonRuntime;

use crate::error::{Context, Result};
use crate::language::is_above_home;
use crate::os::RealPath;
use crate::text::read_text;
use regex::Regex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 20_000;

/// Where a problem's Python checks are.
pub struct PythonChecks {
    /// A real path, as are the others.
    pub file: PathBuf,
    /// The folder of `file`, and those that it imports checks from.
    pub folders: Vec<PathBuf>,
    /// Every file in `folders`, with links followed.
    pub files: BTreeSet<PathBuf>,
    /// The packages that .cs50.yml asks for.
    pub dependencies: Vec<String>,
}

impl PythonChecks {
    /// Nothing in `class` is taken for a part of the checks.
    pub fn find(file: &Path, dependencies: Vec<String>, class: Option<&Path>) -> Result<Self> {
        let real_folder = Path::new(".").join(file).with_file_name("").real_path().at(file)?;
        file.metadata().at(file)?;
        let mut checks = Self {
            file: real_folder.join(file.file_name().unwrap_or_default()),
            folders: vec![real_folder],
            files: BTreeSet::new(),
            dependencies,
        };
        checks.add_imported_folders();
        let class = class.and_then(|class| class.real_path().ok());
        for folder in checks.folders.clone() {
            checks.add_files(&folder, class.as_deref())?;
        }
        Ok(checks)
    }

    /// The runner can read only what is known before it starts, so the calls are found as text.
    fn add_imported_folders(&mut self) {
        let call = Regex::new(r#"import_checks\(\s*["']([^"']+)["']"#).expect("a fixed pattern");
        let mut pending = vec![self.file.clone()];
        while let Some(file) = pending.pop() {
            for found in call.captures_iter(&read_text(&file).unwrap_or_default()) {
                let Ok(folder) = self.folders[0].join(&found[1]).real_path() else { continue };
                let has_checks = super::load::file_in(&folder).is_some();
                if has_checks && !self.folders.contains(&folder) {
                    pending.push(folder.join("__init__.py"));
                    self.folders.push(folder);
                }
            }
        }
    }

    /// Problems in one repository share fixtures through links. No other link is followed.
    fn add_files(&mut self, folder: &Path, class: Option<&Path>) -> Result<()> {
        let repository = folder.ancestors().find(|above| above.join(".git").exists());
        let repository = repository.filter(|top| !is_above_home(top)).unwrap_or(folder);
        let mut pending = vec![folder.to_owned()];
        let mut visited = BTreeSet::new();
        while let Some(path) = pending.pop().filter(|_| self.files.len() < MAX_FILES) {
            if !path.is_dir() {
                self.files.insert(path);
                continue;
            }
            if !visited.insert(path.clone()) {
                continue;
            }
            for entry in path.read_dir().at(&path)?.flatten() {
                let name = entry.file_name();
                let is_made_by_a_tool = name == ".git"
                    || name == "__pycache__"
                    || super::submission::is_environment(&entry.path());
                if !is_made_by_a_tool {
                    let real = entry.path().real_path().ok();
                    pending.extend(
                        real.filter(|real| real.starts_with(repository) && Some(&**real) != class),
                    );
                }
            }
        }
        Ok(())
    }
}
