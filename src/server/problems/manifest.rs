//! A problem's files, listed with their digests. The digest of that list names the package.

use crate::cache::{Entry, sha256};
use crate::cancel::Cancel;
use crate::classroom::load_problem;
use crate::error::{Context, Error, Result};
use crate::formats::Loader;
use crate::host::Host;
use crate::model::Problem;
use crate::os::files::{create_file, is_executable, make_link};
use crate::report::json;
use crate::server::store::Store;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

const MAX_BYTES: u64 = 4 << 30;
const MAX_FILES: usize = 100_000;
const MAX_DEPTH: usize = 32;
/// So much is stored in one transaction, for which a contest that is running has to wait.
const BATCH_BYTES: u64 = 16 << 20;

/// This is a stored format.
#[derive(Serialize, Deserialize)]
struct Manifest {
    /// Where the problem's own folder is among the files, which may include its neighbours.
    root: PathBuf,
    name: String,
    has_checks: bool,
    checks_file: Option<PathBuf>,
    /// A machine that finds other cases in the same files must not judge on them.
    case_names: Vec<String>,
    files: BTreeMap<PathBuf, Item>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Item {
    Folder,
    File {
        digest: String,
        is_program: bool,
    },
    /// To another of the files. Groups share cases so, and such a case is run only once.
    Link(PathBuf),
}

/// A problem, and what else belongs to it.
pub struct Place<'a> {
    pub problem: &'a Problem,
    pub neighbours: Vec<PathBuf>,
    pub has_checks: bool,
    pub checks_file: Option<PathBuf>,
}

pub struct Listing {
    pub digest: String,
    text: String,
    /// Where each digest's contents are, and their size.
    originals: BTreeMap<String, (PathBuf, u64)>,
}

struct Lister<'a> {
    /// The real folder that holds everything.
    base: PathBuf,
    root: PathBuf,
    private_paths: &'a [PathBuf],
    cancel: &'a Cancel,
    files: BTreeMap<PathBuf, Item>,
    originals: BTreeMap<String, (PathBuf, u64)>,
    total_bytes: u64,
}

impl Listing {
    /// `private_paths` are left out, even from the problem's own folder.
    pub fn of(place: Place, private_paths: &[PathBuf], cancel: &Cancel) -> Result<Self> {
        let Place { problem, mut neighbours, has_checks, checks_file } = place;
        let root = Path::new(".").join(&problem.root).canonicalize().at(&problem.root)?;
        neighbours.retain(|path| !path.starts_with(&root));
        // A bundled problem keeps the name of the folder above it too, since the judge knows its own
        // programs by the ends of their paths.
        let mut above = root.ancestors().skip(if problem.is_bundled { 2 } else { 1 });
        let base = above.find(|folder| neighbours.iter().all(|path| path.starts_with(folder)));
        let base = base.unwrap_or(&root).to_owned();
        let (files, originals) = Default::default();
        let mut lister = Lister {
            base,
            root: root.clone(),
            private_paths,
            cancel,
            files,
            originals,
            total_bytes: 0,
        };
        for path in neighbours.iter().chain([&root]) {
            lister.add(path)?;
        }
        let manifest = Manifest {
            root: lister.within(&root),
            name: problem.name.clone(),
            has_checks,
            checks_file: checks_file.and_then(|file| Some(file.file_name()?.into())),
            case_names: problem.cases.iter().map(|case| case.name.clone()).collect(),
            files: lister.files,
        };
        let text = json::compact(&manifest);
        let digest = sha256(text.as_bytes()).doing("hash a list of files")?;
        Ok(Self { digest, text, originals: lister.originals })
    }

    /// The list comes last, so a package that the store has is whole.
    pub fn store(&self, store: &Store, cancel: &Cancel) -> Result<()> {
        let mut remaining = self.originals.iter().peekable();
        while remaining.peek().is_some() {
            cancel.check()?;
            store.write_aside(|transaction| {
                let mut batch_bytes = 0;
                while let Some((digest, (path, size))) =
                    remaining.next_if(|_| batch_bytes < BATCH_BYTES)
                {
                    if !transaction.has_blob(digest)? {
                        transaction.put_blob(digest, File::open(path).at(path)?)?;
                        if digest_of_file(path)? != *digest {
                            return Err(Error::at(
                                path,
                                "changed while it was being copied; try again",
                            ));
                        }
                        batch_bytes += size;
                    }
                }
                Ok(())
            })?;
        }
        store.put_bytes(self.text.as_bytes()).map(drop)
    }
}

impl Lister<'_> {
    fn within(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.base).unwrap_or(path).to_owned()
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        self.cancel.check()?;
        // A link that leads nowhere is as missing in the copy as it is here.
        let Ok(real) = path.canonicalize() else { return Ok(()) };
        let is_made_by_a_tool = path.ends_with(".git")
            || path.ends_with("__pycache__")
            || path.join("CACHEDIR.TAG").exists();
        if *path != self.root && (is_made_by_a_tool || self.private_paths.contains(&real)) {
            return Ok(());
        }
        let name = self.within(path);
        if name.to_str().is_none() {
            return Err(Error::at(path, "is not named in UTF-8, so it cannot be served"));
        }
        if self.files.len() >= MAX_FILES
            || self.total_bytes > MAX_BYTES
            || name.iter().count() > MAX_DEPTH
        {
            let cause =
                format!("is past the limits of 4 GiB, {MAX_FILES} files and {MAX_DEPTH} levels");
            return Err(Error::at(&self.root, cause));
        }
        if path.is_symlink() && real.starts_with(&self.root) {
            let up: PathBuf = name.iter().skip(1).map(|_| Component::ParentDir).collect();
            self.files.insert(name, Item::Link(up.join(self.within(&real))));
        } else if real.is_dir() {
            self.files.insert(name, Item::Folder);
            for entry in path.read_dir().at(path)? {
                self.add(&entry.at(path)?.path())?;
            }
        } else if real.is_file() {
            let size = real.metadata().at(path)?.len();
            self.total_bytes += size;
            let digest = digest_of_file(path)?;
            self.files.insert(
                name,
                Item::File { digest: digest.clone(), is_program: is_executable(path) },
            );
            self.originals.insert(digest, (real, size));
        }
        Ok(())
    }
}

fn digest_of_file(path: &Path) -> Result<String> {
    File::open(path).and_then(sha256).at(path)
}

/// A package in this machine's cache, where it stays for as long as this lives.
pub struct FetchedProblem {
    pub problem: Problem,
    pub has_checks: bool,
    pub checks_file: Option<PathBuf>,
    entry: Entry,
}

impl FetchedProblem {
    pub fn is_damaged(&self) -> bool {
        self.entry.is_damaged()
    }
}

pub fn fetch(store: &Store, host: &Host, digest: &str) -> Result<FetchedProblem> {
    let manifest: Manifest = serde_json::from_slice(&store.blob(digest)?).map_err(|error| {
        Error::new(format!("the list of the problem's files cannot be read: {error}"))
    })?;
    let entry =
        host.cache.get_or_make("problem", digest, |folder| manifest.write_files(store, folder))?;
    let root = entry.path().join(&manifest.root);
    let (mut problem, checks_file) = match &manifest.checks_file {
        Some(name) => load_problem(&Loader(host), &root.join(name))?,
        None => (Loader(host).load(&root.join("."))?, None),
    };
    if !problem.cases.iter().map(|case| &case.name).eq(&manifest.case_names) {
        return Err(Error::new(
            "the server's copy has other cases than the original; if a judge.toml has a case_pattern, move it into problem.toml",
        ));
    }
    problem.name = manifest.name;
    Ok(FetchedProblem { problem, has_checks: manifest.has_checks, checks_file, entry })
}

impl Manifest {
    /// Links come last, so that nothing is written through one.
    fn write_files(&self, store: &Store, folder: &Path) -> Result<()> {
        let mut links = Vec::new();
        for (name, item) in &self.files {
            if !name.components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(Error::at(name, "is outside its package"));
            }
            let path = folder.join(name);
            fs::create_dir_all(path.with_file_name("")).at(&path)?;
            match item {
                Item::Folder => fs::create_dir_all(&path).at(&path)?,
                Item::Link(target) => links.push((target, path)),
                Item::File { digest, is_program } => {
                    store.copy_blob(digest, &mut create_file(&path, *is_program).at(&path)?)?;
                    if digest_of_file(&path)? != *digest {
                        return Err(Error::machine(format!(
                            "{} came from the database damaged",
                            name.display()
                        )));
                    }
                }
            }
        }
        links.iter().try_for_each(|(target, path)| make_link(target, path).at(path))
    }
}
