//! The files that a test depends on, and a fingerprint that changes when any of them does.

use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::formats::saved::cph;
use crate::host::Host;
use crate::model::{Data, Problem, Program};
use crate::os::RealPath;
use crate::os::changes::Changes;
use glob::Pattern;
use serde::Serialize;
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

/// A solution may sit at the top of a home folder, so the search is bounded, nearest first.
const MAX_FOLDERS: usize = 1000;
const MAX_ENTRIES: usize = 20_000;
const BUILD_FOLDERS: [&str; 4] = ["target", "node_modules", "__pycache__", "venv"];

pub struct WatchedFiles {
    files: BTreeSet<PathBuf>,
    /// Searched for files that match `patterns`. New cases may appear in them too.
    trees: BTreeSet<PathBuf>,
    patterns: Vec<Pattern>,
    /// The judge's own folders.
    ignored: Vec<PathBuf>,
    /// Starts with what matters and is not a file, such as the problem's settings.
    fingerprint: Key,
}

impl WatchedFiles {
    /// The settings files, and the `readable` paths.
    pub fn new(host: &Host) -> Self {
        let config = &host.config;
        let (trees, mut files): (BTreeSet<_>, BTreeSet<_>) =
            config.readable.iter().cloned().partition(|path| path.is_dir());
        files.extend(config.layers.iter().map(|layer| layer.file.clone()));
        files.insert("judge.toml".into());
        let own_folders = [&config.cache_folder, &config.data_folder];
        let ignored = own_folders.into_iter().filter_map(|folder| real_path(folder)).collect();
        Self { files, trees, patterns: Vec::new(), ignored, fingerprint: Key::new("watch") }
    }

    /// A folder in which solutions may yet appear.
    pub fn add_folder(&mut self, folder: &Path) {
        self.trees.insert(folder.to_owned());
    }

    pub fn add_program(&mut self, host: &Host, program: &Program) {
        match program {
            Program::Command(argv) => self.files.extend(argv.iter().map(PathBuf::from)),
            Program::Source { path, language } => {
                self.files.insert(path.clone());
                self.trees.insert(path.with_file_name(""));
                let language = host.languages.of_source(path, language.as_deref());
                let modules = language.iter().flat_map(|language| &language.modules);
                self.patterns.extend(modules.filter_map(|pattern| Pattern::new(pattern).ok()));
            }
        }
    }

    /// The files of a bundled or zipped problem are in the cache, and are not watched: each round
    /// loads the problem again, which unpacks what is missing.
    pub fn add_problem(&mut self, host: &Host, problem: &Problem) {
        if problem.is_bundled {
            return;
        }
        if let Some(archive) = &problem.archive {
            let zip = archive.ancestors().find(|path| path.is_file());
            self.files.extend(zip.map(PathBuf::from));
            return;
        }
        self.trees.insert(problem.root.clone());
        let settings = &problem.settings;
        self.add_value(settings);
        self.add_value(&problem.warnings);
        let mut programs: Vec<&Program> =
            settings.checker.iter().chain(&settings.interactor).collect();
        for case in &problem.cases {
            self.fingerprint.add(&case.name);
            for data in std::iter::once(&case.input).chain(&case.answer) {
                match data {
                    Data::File(path) => {
                        self.files.insert(path.clone());
                    }
                    Data::Bytes(bytes) => {
                        self.fingerprint.add_bytes(bytes);
                    }
                    Data::Generated(made) => {
                        self.add_value(&(&made.program, &made.arguments, &made.sha256, &made.file));
                        programs.push(&made.program);
                    }
                }
            }
        }
        programs.dedup();
        for program in programs {
            self.add_program(host, program);
        }
    }

    /// A problem that does not load is watched for until it does, or fails in another way.
    pub fn add_broken_problem(&mut self, folder: &Path, error: &Error) {
        self.fingerprint.add(error.to_string());
        self.trees.extend([folder.to_owned(), PathBuf::new()]);
        self.files.insert(folder.join("problem.toml"));
    }

    fn add_value(&mut self, value: &impl Serialize) {
        self.fingerprint.add_bytes(&postcard::to_allocvec(value).unwrap_or_default());
    }

    /// Has `changes` watch every folder that matters, and returns the fingerprint.
    pub(super) fn watch_and_fingerprint(mut self, changes: &Changes) -> Result<String> {
        self.watch_trees(changes)?;
        self.watch_folders_of_files(changes)?;
        for path in self.files.iter().filter(|path| !path.is_dir()) {
            self.fingerprint.add_stamp(path);
        }
        Ok(self.fingerprint.finish())
    }

    /// Also adds the headers and modules in them to `files`.
    fn watch_trees(&mut self, changes: &Changes) -> Result<()> {
        let mut pending: VecDeque<PathBuf> =
            self.trees.iter().filter_map(|tree| real_path(tree)).collect();
        let mut searched = BTreeSet::new();
        let mut entry_count = 0;
        while let Some(folder) = pending.pop_front() {
            if self.ignored.contains(&folder) || !searched.insert(folder.clone()) {
                continue;
            }
            changes.watch(&folder).doing("watch for changes")?;
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                entry_count += 1;
                let name = entry.file_name().to_string_lossy().into_owned();
                let is_hidden = name.starts_with('.') && name != cph::FOLDER;
                if is_hidden || BUILD_FOLDERS.contains(&name.as_str()) {
                    continue;
                }
                let path = entry.path();
                let is_folder = entry
                    .file_type()
                    .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));
                if !is_folder {
                    if self.patterns.iter().any(|pattern| pattern.matches(&name)) {
                        self.files.insert(path);
                    }
                    continue;
                }
                let has_room =
                    searched.len() + pending.len() < MAX_FOLDERS && entry_count < MAX_ENTRIES;
                // A link back up would take in everything above.
                if has_room
                    && let Some(real) = real_path(&path)
                    && !folder.starts_with(&real)
                {
                    pending.push_back(real);
                }
            }
        }
        Ok(())
    }

    /// Editors save by replacing a file, so its folder is what must be watched.
    fn watch_folders_of_files(&self, changes: &Changes) -> Result<()> {
        let links = self.files.iter().filter(|path| path.is_symlink());
        let link_targets = links.filter_map(|path| real_path(path));
        let files = self.files.iter().cloned().chain(link_targets);
        let folders: BTreeSet<PathBuf> =
            files.map(|path| Path::new(".").join(path).with_file_name("")).collect();
        for folder in folders {
            // A folder that has gone is waited for from above.
            let nearest = folder.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new("."));
            changes.watch(nearest).doing("watch for changes")?;
        }
        Ok(())
    }
}

/// The empty path is the current folder.
fn real_path(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).real_path().ok()
}
