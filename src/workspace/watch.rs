//! Does something again whenever a solution, its headers or its cases change.
//!
//! Events only wake the watcher. What decides is a fingerprint of the files that matter, so swap
//! files, logs and build products start nothing, and no way of saving is missed.

use crate::cache::Key;
use crate::cancel::Cancel;
use crate::error::{Context, Result};
use crate::formats::cph;
use crate::host::Host;
use crate::model::{Data, Problem, Program};
use crate::os::changes::Changes;
use crate::os::poll::{self, Interest};
use glob::Pattern;
use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A save is several steps; the watcher waits for this much quiet, but not for ever.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// A solution may sit at the top of a home folder, so the search is bounded, nearest first.
const MAX_FOLDERS: usize = 1000;
const MAX_ENTRIES: usize = 20_000;
const BUILD_FOLDERS: [&str; 4] = ["target", "node_modules", "__pycache__", "venv"];

/// What a run depends on.
#[derive(Default)]
pub struct WatchedFiles {
    files: BTreeSet<PathBuf>,
    /// Searched for files that match `patterns`. New cases may appear in them too.
    trees: BTreeSet<PathBuf>,
    patterns: Vec<Pattern>,
    /// The judge's own folders.
    ignored: Vec<PathBuf>,
    /// Whatever else matters, in any form.
    facts: Vec<u8>,
}

impl WatchedFiles {
    pub fn new(host: &Host) -> Self {
        let config = &host.config;
        let (folders, files): (Vec<_>, _) =
            config.readable.iter().cloned().partition(|path| path.is_dir());
        let own = [&config.cache_folder, &config.data_folder];
        let mut scope = Self {
            files: BTreeSet::from_iter(files),
            trees: BTreeSet::from_iter(folders),
            ignored: own.iter().filter_map(|folder| folder.canonicalize().ok()).collect(),
            ..Self::default()
        };
        scope.files.extend(config.layers.iter().map(|layer| layer.file.clone()));
        scope.files.insert("judge.toml".into());
        scope
    }

    pub fn add_program(&mut self, host: &Host, program: &Program) {
        match program {
            Program::Command(words) => self.files.extend(words.iter().map(PathBuf::from)),
            Program::Source { path, language } => {
                self.files.insert(path.clone());
                self.trees.insert(path.with_file_name(""));
                let language = host.languages.of_source(path, language.as_deref());
                let modules = language.iter().flat_map(|language| &language.modules);
                self.patterns.extend(modules.filter_map(|pattern| Pattern::new(pattern).ok()));
            }
        }
    }

    pub fn add_problem(&mut self, host: &Host, problem: &Problem) {
        if problem.is_bundled {
            return;
        }
        if let Some(archive) = &problem.archive {
            return self
                .files
                .extend(archive.ancestors().find(|path| path.is_file()).map(PathBuf::from));
        }
        self.trees.insert(problem.root.clone());
        self.facts.extend(format!("{:?}{:?}", problem.settings, problem.warnings).bytes());
        let settings = &problem.settings;
        let mut programs: Vec<&Program> =
            settings.checker.iter().chain(&settings.interactor).collect();
        for case in &problem.cases {
            self.facts.extend(case.name.bytes());
            for data in std::iter::once(&case.input).chain(&case.answer) {
                match data {
                    Data::File(path) => drop(self.files.insert(path.clone())),
                    Data::Bytes(bytes) => self.facts.extend(bytes.iter().chain(&[0])),
                    Data::Generated(generated) => {
                        self.facts.extend(format!("{generated:?}").bytes());
                        programs.push(&generated.program);
                    }
                }
            }
        }
        programs.dedup();
        programs.into_iter().for_each(|program| self.add_program(host, program));
    }

    /// A problem that does not load is watched for until it does, or fails in another way.
    pub fn add_failure(&mut self, message: &str, folder: &Path) {
        self.facts.extend(message.bytes());
        self.trees.extend([folder.to_owned(), PathBuf::new()]);
        self.files.insert(folder.to_owned().join("problem.toml"));
    }

    /// Watches every folder that matters, and returns the fingerprint.
    fn arm(mut self, changes: &Changes) -> Result<String> {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let mut pending: VecDeque<PathBuf> =
            self.trees.iter().filter_map(|tree| real(tree)).collect();
        let (mut searched, mut entries) = (BTreeSet::new(), 0);
        while let Some(folder) = pending.pop_front() {
            if self.ignored.contains(&folder) || !searched.insert(folder.clone()) {
                continue;
            }
            changes.watch(&folder).doing("watch for changes")?;
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
                entries += 1;
                if (name.starts_with('.') && name != cph::FOLDER) || BUILD_FOLDERS.contains(&&*name)
                {
                    continue;
                }
                if entry
                    .file_type()
                    .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()))
                {
                    let has_room =
                        searched.len() + pending.len() < MAX_FOLDERS && entries < MAX_ENTRIES;
                    pending
                        .extend(real(&path).filter(|real| has_room && !folder.starts_with(real)));
                } else if self.patterns.iter().any(|pattern| pattern.matches(&name)) {
                    self.files.insert(path);
                }
            }
        }
        let targets =
            self.files.iter().filter(|path| path.is_symlink()).filter_map(|path| real(path));
        let homes: BTreeSet<PathBuf> = (self.files.iter().cloned().chain(targets))
            .map(|path| Path::new(".").join(path).with_file_name(""))
            .collect();
        for home in homes {
            // A folder that has gone is waited for from above.
            let nearest = home.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
            changes.watch(nearest).doing("watch for changes")?;
        }
        let mut key = Key::new("watch");
        key.add_bytes(&self.facts);
        for path in self.files.iter().filter(|path| !path.is_dir()) {
            key.add_stamp(path);
        }
        Ok(key.finish())
    }
}

/// Calls `round` now and after every change to what `survey` describes, until it breaks or
/// `cancel` trips. A change cancels the round in progress through the switch that it is given.
pub fn watch(
    cancel: &Cancel,
    survey: &(dyn Fn() -> WatchedFiles + Sync),
    round: &mut dyn FnMut(&Cancel) -> ControlFlow<()>,
) -> Result<()> {
    let changes = Changes::new().doing("watch for changes")?;
    let mut fingerprint = settled_fingerprint(&changes, survey)?;
    loop {
        let stop = cancel.child()?;
        let (flow, next) = std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                let next = next_fingerprint(&changes, survey, &fingerprint, &stop);
                stop.cancel();
                next
            });
            let flow = round(&stop);
            if flow.is_break() {
                stop.cancel();
            }
            (flow, watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        if flow.is_break() {
            return cancel.check();
        }
        fingerprint = next?;
    }
}

/// A case can appear in a new folder after the survey but before the folder is watched. A second
/// survey sees it.
fn settled_fingerprint(changes: &Changes, survey: &dyn Fn() -> WatchedFiles) -> Result<String> {
    survey().arm(changes)?;
    survey().arm(changes)
}

fn next_fingerprint(
    changes: &Changes,
    survey: &dyn Fn() -> WatchedFiles,
    old: &str,
    stop: &Cancel,
) -> Result<String> {
    let is_stirred = |timeout| {
        let descriptors = stop.descriptors().chain([changes.descriptor()]);
        poll::wait(descriptors.map(Interest::Read), timeout).doing("wait for changes")?;
        stop.check().map(|()| changes.take())
    };
    loop {
        while !is_stirred(None)? {}
        let started = Instant::now();
        while is_stirred(Some(QUIET))? && started.elapsed() < LONGEST_WAIT {}
        let new = settled_fingerprint(changes, survey)?;
        if new != old {
            return Ok(new);
        }
    }
}
