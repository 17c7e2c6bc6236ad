//! Reads the folders, archives and files that make up a submission, without what tools left in them.

use crate::archive::{self, UnpackLimits};
use crate::classroom::class::Site;
use crate::classroom::tree::{Tree, TreeError, TreeReader};
use crate::engine::Session;
use crate::error::{Context, Error, ErrorKind};
use crate::os::RealPath;
use crate::os::files::Version;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

pub const LIMITS: UnpackLimits = UnpackLimits { bytes: 64 << 20, entries: 2000 };
/// Folders that tools leave in a project.
const LEFT_OUT: [&str; 6] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "target", "venv"];
/// What marks a Python or conda environment, whatever it is called.
const ENVIRONMENT_MARKS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
const MAX_INNER_ARCHIVES: usize = 4;

/// A file, folder or archive, and the name that the student gave it.
#[derive(Clone)]
pub struct Part {
    pub path: PathBuf,
    pub name: PathBuf,
    /// Where it was uploaded to, if that is known.
    pub site: Option<Site>,
}

pub enum ReadError {
    /// Too large or damaged, which is the student's fault.
    Unusable(Error),
    Unreadable(Error),
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Unreadable(error)
    }
}

impl From<TreeError> for ReadError {
    fn from(error: TreeError) -> Self {
        match error {
            TreeError::TooLarge(error) => Self::Unusable(error),
            TreeError::Unreadable(error) => Self::Unreadable(error),
        }
    }
}

impl ReadError {
    pub fn into_error(self) -> Error {
        let (Self::Unusable(error) | Self::Unreadable(error)) = self;
        error
    }
}

pub struct PartReader<'a>(pub &'a Session<'a>);

impl PartReader<'_> {
    pub fn part(&self, part: &Part) -> Result<Tree, ReadError> {
        if part.path.is_dir() {
            return self.folder(&part.path, LIMITS, &|_| true);
        }
        if archive::is_archive(&part.path) {
            return self.archive(&part.path, &part.name);
        }
        let mut reader = TreeReader::new(LIMITS, &|_| None);
        reader.add(&part.path, &part.name)?;
        Ok(reader.tree)
    }

    pub fn folder(
        &self,
        folder: &Path,
        limits: UnpackLimits,
        keep: &dyn Fn(&Path) -> bool,
    ) -> Result<Tree, ReadError> {
        let root = folder.real_path().at(folder)?;
        let choose = |path: PathBuf| {
            if is_left_out(&path) || !keep(&path) {
                return None;
            }
            // A link could lead to another student's work, or to the answers.
            let real = if path.is_symlink() {
                path.real_path().ok().filter(|to| to.starts_with(&root) && to.is_file())?
            } else {
                path
            };
            if self.0.builder.secrets.contains(&real) { None } else { Some(real) }
        };
        let mut reader = TreeReader::new(limits, &choose);
        reader.add(&root, Path::new(""))?;
        Ok(reader.tree)
    }

    /// Errors call the archive `name`.
    fn archive(&self, archive: &Path, name: &Path) -> Result<Tree, ReadError> {
        File::open(archive).at(name)?;
        let staging = self.0.host.cache.stage().map_err(Error::machine)?;
        let unpack = || {
            let environments = environments_in(&archive::names(archive)?);
            let is_wanted = |path: &Path| {
                let mut folders = path.ancestors().skip(1);
                !path.iter().any(is_hidden)
                    && !folders
                        .any(|folder| environments.contains(folder) || is_made_by_a_tool(folder))
            };
            archive::unpack_some(archive, staging.path(), LIMITS, &is_wanted)
        };
        unpack().map_err(|error| {
            let message =
                error.to_string().replacen(&*archive.to_string_lossy(), &name.to_string_lossy(), 1);
            match error.kind() {
                ErrorKind::Machine => ReadError::Unreadable(Error::machine(message)),
                _ => ReadError::Unusable(Error::new(message)),
            }
        })?;
        self.folder(staging.path(), LIMITS, &|_| true)
    }

    /// Puts each archive's files in its place. Returns whether there was any.
    pub fn open_archives(&self, tree: &mut Tree) -> Result<bool, ReadError> {
        let with_folder =
            |path: &Path| Some((path.to_owned(), PathBuf::from(archive::stem_of(path.to_str()?)?)));
        let archives: Vec<(PathBuf, PathBuf)> = tree.paths().filter_map(with_folder).collect();
        for (name, folder) in archives.iter().take(MAX_INNER_ARCHIVES) {
            let staging = self.0.host.cache.stage().map_err(Error::machine)?;
            let copy = staging.path().join(name.file_name().unwrap_or_default());
            let bytes = tree.file(name).map_or(&[][..], |bytes| bytes);
            std::fs::write(&copy, bytes).doing("copy an archive")?;
            tree.graft(folder, &self.archive(&copy, name)?);
            tree.retain_files(|path| path != name);
            within_limits(tree)?;
        }
        Ok(!archives.is_empty())
    }
}

pub fn within_limits(tree: &Tree) -> Result<(), ReadError> {
    if tree.size() > LIMITS.bytes || tree.paths().count() > LIMITS.entries {
        let mebibytes = LIMITS.bytes >> 20;
        let message = format!("more than the limit of {mebibytes} MiB or {} files", LIMITS.entries);
        return Err(ReadError::Unusable(Error::new(message)));
    }
    Ok(())
}

fn is_left_out(path: &Path) -> bool {
    path.file_name().is_some_and(is_hidden)
        || (path.is_dir() && (is_made_by_a_tool(path) || is_environment(path)))
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn is_made_by_a_tool(folder: &Path) -> bool {
    LEFT_OUT.iter().any(|name| folder.ends_with(name))
}

/// One that was made in the project's own folder, by `python -m venv .`, has the student's work too.
pub fn is_environment(folder: &Path) -> bool {
    let has_script =
        || folder.read_dir().into_iter().flatten().flatten().any(|entry| is_script(&entry.path()));
    ENVIRONMENT_MARKS.iter().any(|mark| folder.join(mark).exists()) && !has_script()
}

/// The folders that are environments, in an archive with these `paths`.
pub fn environments_in(paths: &[PathBuf]) -> HashSet<PathBuf> {
    let is_mark = |path: &&Path| ENVIRONMENT_MARKS.iter().any(|mark| path.ends_with(mark));
    let marks = paths.iter().filter_map(|path| path.ancestors().find(is_mark));
    let mut environments: HashSet<PathBuf> =
        marks.filter_map(|mark| Some(mark.parent()?.to_owned())).collect();
    for script in paths.iter().filter(|path| is_script(path)) {
        if environments.remove(script.parent().unwrap_or(script)) {
            environments.extend(["bin", "lib", "lib64"].map(|name| script.with_file_name(name)));
        }
    }
    environments.remove(Path::new(""));
    environments
}

fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

/// When the newest of the files at `path` was changed, in milliseconds since 1970.
pub fn last_change(path: &Path) -> Option<i64> {
    let mut newest = None;
    let mut pending = vec![path.to_owned()];
    for _ in 0..LIMITS.entries {
        let Some(path) = pending.pop() else { break };
        let Ok(metadata) = path.symlink_metadata() else { continue };
        if metadata.is_file() {
            let (seconds, _) = Version::of(&metadata).modified;
            newest = newest.max(Some(seconds.saturating_mul(1000)));
        } else if metadata.is_dir() {
            let entries = path.read_dir().into_iter().flatten().flatten();
            pending.extend(entries.map(|entry| entry.path()).filter(|path| !is_left_out(path)));
        }
    }
    newest
}
