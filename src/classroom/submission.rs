//! Reads what one student handed in: a folder, a zip or loose files.

use super::Examiner;
use super::arrange::{Arranged, not_found};
use super::suite::FileRule;
use super::tree::{Tree, TreeReader};
use crate::archive::{self, UnpackLimits};
use crate::cache::Key;
use crate::error::{Context, Error, ErrorKind, Result};
use glob::{MatchOptions, Pattern};
use std::path::{Path, PathBuf};

pub const LIMITS: UnpackLimits = UnpackLimits { bytes: 64 << 20, entries: 2000 };
const SMALL_PROJECT: UnpackLimits = UnpackLimits { bytes: 8 << 20, entries: 500 };
/// What tools leave in a project.
const LEFT_OUT: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "target", "venv"];
const MAX_INNER_ZIPS: usize = 4;

/// A file, folder or zip, and the name that the student gave it.
#[derive(Clone)]
pub struct Part {
    pub path: PathBuf,
    pub name: PathBuf,
}

pub struct Submission {
    pub(super) tree: Tree,
    /// The program's source within `tree`, or why there is none.
    pub(super) source: std::result::Result<PathBuf, String>,
    /// Why no check can be run.
    pub(super) obstacle: Option<String>,
}

impl Submission {
    pub(super) fn blocked(reason: String) -> Self {
        Self { tree: Tree::default(), source: Err(reason.clone()), obstacle: Some(reason) }
    }

    pub fn source(&self) -> Option<&Path> {
        self.source.as_deref().ok().filter(|path| self.tree.contains(path))
    }

    pub(super) fn digest(&self) -> String {
        let mut key = Key::new("submission");
        key.add(self.tree.digest());
        match &self.source {
            Ok(path) => key.add("source").add(path),
            Err(reason) => key.add("no source").add(reason),
        };
        key.add(self.obstacle.as_deref().unwrap_or_default()).finish()
    }
}

impl Examiner<'_> {
    /// The user's own work. A source comes with the headers and modules beside it.
    pub fn read_own(&self, path: &Path) -> Result<Submission> {
        let is_folder = path.metadata().at(path)?.is_dir();
        let part = Part { path: path.into(), name: path.file_name().unwrap_or_default().into() };
        if is_folder || archive::is_zip(path) {
            return self.read(&[part]).map_err(|error| {
                if !is_folder || error.kind() == ErrorKind::Machine {
                    return error;
                }
                Error::at(path, format!("{error}; name your source or its own folder"))
            });
        }
        let modules = self.session.host.languages.of_path(path).map(|language| &language.modules);
        let mut patterns: Vec<&str> = modules.into_iter().flatten().map(String::as_str).collect();
        patterns.extend(&self.wanted_files().names);
        let patterns: Vec<Pattern> = patterns.into_iter().flat_map(Pattern::new).collect();
        let is_companion = |path: &Path| {
            let name = path.file_name().unwrap_or_default();
            path.is_file() && patterns.iter().any(|pattern| pattern.matches_path(name.as_ref()))
        };
        let folder = Path::new(".").join(path).with_file_name("");
        // The source may lie at the top of a home folder, where only its neighbours are worth a look.
        let companions = self
            .read_folder(&folder, SMALL_PROJECT, &|path| path.is_dir() || is_companion(path))
            .or_else(|_| self.read_folder(&folder, LIMITS, &is_companion));
        let mut tree = match companions {
            Ok(tree) => tree,
            Err(error) if error.kind() == ErrorKind::Machine => return Err(error),
            Err(_) => Tree::default(),
        };
        let source = self.read_part(&part).map_err(|error| error.about(path.display()))?;
        tree.graft(Path::new(""), &source);
        Ok(self.select_files(self.wanted_files().arrange(&tree, Some(&part.name))))
    }

    /// An error is the student's fault, unless its kind says that the machine failed.
    pub(super) fn read(&self, parts: &[Part]) -> Result<Submission> {
        let mut tree = Tree::default();
        for part in parts {
            tree.graft(Path::new(""), &self.read_part(part)?);
            within_limits(&tree)?;
        }
        let chosen = match parts {
            [only] if only.path.is_file() && !archive::is_zip(&only.path) => Some(&*only.name),
            _ => None,
        };
        let mut arranged = self.wanted_files().arrange(&tree, chosen);
        // Course sites put the student's zip in a folder of their own.
        if arranged.as_ref().is_ok_and(|found| !found.is_recognised) && self.open_zips(&mut tree)? {
            arranged = self.wanted_files().arrange(&tree, None);
        }
        Ok(self.select_files(arranged))
    }

    fn read_part(&self, part: &Part) -> Result<Tree> {
        let real = part.path.canonicalize().at(&part.name)?;
        if real.is_dir() {
            return self.read_folder(&real, LIMITS, &|_| true);
        }
        if archive::is_zip(&part.path) {
            return self.read_zip(&part.path, &part.name);
        }
        let mut reader = TreeReader::new(LIMITS, &|_| None);
        reader.add(&real, &part.name)?;
        Ok(reader.tree)
    }

    fn read_folder(
        &self,
        folder: &Path,
        limits: UnpackLimits,
        keep: &dyn Fn(&Path) -> bool,
    ) -> Result<Tree> {
        let root = folder.canonicalize().at(folder)?;
        let choose = |path: PathBuf| {
            let name = path.file_name()?.to_string_lossy();
            if name.starts_with('.')
                || (LEFT_OUT.contains(&&*name) && path.is_dir())
                || !keep(&path)
            {
                return None;
            }
            // A link could lead to another student's work, or to the answers.
            let real = if path.is_symlink() {
                path.canonicalize().ok().filter(|to| to.starts_with(&root) && to.is_file())?
            } else {
                path
            };
            if self.session.builder.secrets.contains(&real) { None } else { Some(real) }
        };
        let mut reader = TreeReader::new(limits, &choose);
        reader.add(&root, Path::new(""))?;
        Ok(reader.tree)
    }

    /// Errors call the zip `name`.
    fn read_zip(&self, zip: &Path, name: &Path) -> Result<Tree> {
        let staging = self.session.host.cache.stage().map_err(Error::machine)?;
        archive::unpack(zip, staging.path(), LIMITS).map_err(|error| {
            let message =
                error.to_string().replacen(&*zip.to_string_lossy(), &name.to_string_lossy(), 1);
            Error::of_kind(error.kind(), message)
        })?;
        self.read_folder(staging.path(), LIMITS, &|_| true)
    }

    /// Puts each zip's files in its place. Returns whether there was any.
    fn open_zips(&self, tree: &mut Tree) -> Result<bool> {
        let is_zip = |path: &&Path| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        };
        let zips: Vec<PathBuf> = tree.paths().filter(is_zip).map(Into::into).collect();
        for name in zips.iter().take(MAX_INNER_ZIPS) {
            let staging = self.session.host.cache.stage().map_err(Error::machine)?;
            let copy = staging.path().join("inner.zip");
            let bytes = tree.file(name).map_or(&[][..], |bytes| bytes);
            std::fs::write(&copy, bytes).doing("copy a zip file")?;
            tree.graft(&name.with_extension(""), &self.read_zip(&copy, name)?);
            tree.retain_files(|path| path != name);
            within_limits(tree)?;
        }
        Ok(!zips.is_empty())
    }

    /// Applies the suite's choice of files.
    fn select_files(&self, arranged: std::result::Result<Arranged, String>) -> Submission {
        let Arranged { mut tree, source, .. } = match arranged {
            Ok(arranged) => arranged,
            Err(reason) => return Submission::blocked(reason),
        };
        let rules = &self.suite.selection;
        for rule in rules {
            if let FileRule::Require(name) = rule
                && !tree.contains(name.as_ref())
            {
                return Submission::blocked(not_found(name, &tree));
            }
        }
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        tree.retain_files(|path| {
            let covers = |pattern: &Pattern| {
                path.ancestors().any(|part| pattern.matches_path_with(part, options))
            };
            let applies = |rule: &&FileRule| match rule {
                FileRule::Exclude(pattern) | FileRule::Include(pattern) => covers(pattern),
                FileRule::Require(name) => path.starts_with(name),
            };
            !matches!(rules.iter().rfind(applies), Some(FileRule::Exclude(_)))
        });
        Submission { tree, source, obstacle: None }
    }
}

fn within_limits(tree: &Tree) -> Result<()> {
    if tree.size() > LIMITS.bytes || tree.paths().count() > LIMITS.entries {
        let mebibytes = LIMITS.bytes >> 20;
        let message = format!("more than the limit of {mebibytes} MiB or {} files", LIMITS.entries);
        return Err(Error::new(message));
    }
    Ok(())
}
