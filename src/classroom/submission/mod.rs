//! Reads what one student handed in: a folder, an archive or loose files.

mod parts;
mod sources;

pub use parts::{Part, environments_in, is_environment, last_change};

use super::Examiner;
use super::arrange::{Arranged, not_found};
use super::class::Site;
use super::suite::FileRule;
use super::tree::Tree;
use crate::archive::{self, UnpackLimits};
use crate::cache::Key;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::os::RealPath;
use glob::{MatchOptions, Pattern};
use parts::{LIMITS, PartReader, ReadError, within_limits};
use std::path::{Path, PathBuf};

const SMALL_PROJECT: UnpackLimits = UnpackLimits { bytes: 8 << 20, entries: 500 };
/// Archives that the judge cannot open, though a teacher can.
const OTHER_ARCHIVES: [&str; 6] = ["7z", "rar", "xz", "bz2", "gz", "zst"];

pub struct Submission {
    pub(super) tree: Tree,
    /// The program's source within `tree`, or why there is none.
    pub(super) source: std::result::Result<PathBuf, String>,
    /// The files that were copied to the names that the checks want.
    pub(super) originals: Vec<PathBuf>,
    pub(super) obstacle: Option<Obstacle>,
}

/// Why no check can be run.
pub enum Obstacle {
    /// Through the student's fault, so it earns nothing.
    Unusable(String),
    /// Nothing is known of the work, so it is not graded.
    Unreadable(String),
}

impl Submission {
    pub(super) fn blocked(obstacle: Obstacle) -> Self {
        Self {
            tree: Tree::default(),
            source: Err(String::new()),
            originals: Vec::new(),
            obstacle: Some(obstacle),
        }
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
        let obstacle = match &self.obstacle {
            Some(Obstacle::Unusable(reason) | Obstacle::Unreadable(reason)) => reason,
            None => "",
        };
        key.add(obstacle).finish()
    }
}

impl Examiner<'_> {
    /// The user's own work. A source comes with the headers and modules beside it.
    pub fn read_own(&self, path: &Path) -> Result<Submission> {
        let is_folder = path.metadata().at(path)?.is_dir();
        let real = path.real_path().at(path)?;
        // A link that the user names is followed, and an archive is known by the name that was given.
        let followed = if is_folder || !archive::is_archive(path) { real } else { path.to_owned() };
        let part =
            Part { path: followed, name: path.file_name().unwrap_or_default().into(), site: None };
        if is_folder || archive::is_archive(path) {
            return self.read(&[part]).map_err(|error| match error {
                ReadError::Unusable(error) if is_folder => {
                    Error::at(path, format!("{error}; name your source or its own folder"))
                }
                other => other.into_error(),
            });
        }
        let reader = PartReader(&self.session);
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
        let companions = reader
            .folder(&folder, SMALL_PROJECT, &|path| path.is_dir() || is_companion(path))
            .or_else(|_| reader.folder(&folder, LIMITS, &is_companion));
        let mut tree = match companions.map_err(ReadError::into_error) {
            Ok(tree) => tree,
            Err(error) if error.kind() == ErrorKind::Machine => return Err(error),
            Err(_) => Tree::default(),
        };
        let source =
            reader.part(&part).map_err(|error| error.into_error().about(path.display()))?;
        tree.graft(Path::new(""), &source);
        Ok(self.select_files(self.wanted_files().arrange(&tree, Some(&part.name))))
    }

    /// One student's files, read as they would be in a class's folder.
    pub fn read_students_folder(&self, folder: &Path) -> Result<Submission> {
        let name = folder.file_name().unwrap_or_default().into();
        self.read_handed_in(&[Part { path: folder.to_owned(), name, site: None }])
    }

    /// An entry of a class's folder. An error is of the machine, and may pass.
    pub(super) fn read_handed_in(&self, parts: &[Part]) -> Result<Submission> {
        // It could lead to a classmate's work, or to the teacher's own files.
        if let Some(link) = parts.iter().find(|part| part.path.is_symlink()) {
            let reason = format!("{} is a link, which is not followed", link.name.display());
            return Ok(Submission::blocked(Obstacle::Unreadable(reason)));
        }
        let obstacle = match self.read(parts) {
            Ok(submission) => return Ok(submission),
            Err(ReadError::Unusable(error)) => Obstacle::Unusable(error.to_string()),
            Err(ReadError::Unreadable(error)) if error.kind() == ErrorKind::Machine => {
                return Err(error);
            }
            Err(ReadError::Unreadable(error)) => Obstacle::Unreadable(error.to_string()),
        };
        Ok(Submission::blocked(obstacle))
    }

    fn read(&self, parts: &[Part]) -> std::result::Result<Submission, ReadError> {
        let reader = PartReader(&self.session);
        let mut tree = Tree::default();
        for part in parts {
            tree.graft(Path::new(""), &reader.part(part)?);
            within_limits(&tree)?;
        }
        self.undo_canvas_numbers(&mut tree, parts);
        let chosen = match parts {
            [only] if only.path.is_file() && !archive::is_archive(&only.path) => {
                tree.paths().find(|path| *path == only.name).or(tree.paths().next())
            }
            _ => None,
        };
        let wanted = self.wanted_files();
        let mut arranged = wanted.arrange(&tree, chosen);
        let is_unrecognised = |arranged: &std::result::Result<Arranged, String>| {
            arranged.as_ref().is_ok_and(|found| !found.is_recognised)
        };
        // Course sites put the student's archive in a folder of their own.
        if is_unrecognised(&arranged) && reader.open_archives(&mut tree)? {
            arranged = wanted.arrange(&tree, None);
        }
        if !is_unrecognised(&arranged) {
            return Ok(self.select_files(arranged));
        }
        let is_sealed = |path: &&Path| {
            path.extension().is_some_and(|end| {
                OTHER_ARCHIVES.iter().any(|known| end.eq_ignore_ascii_case(known))
            })
        };
        if let Some(sealed) = tree.paths().find(is_sealed) {
            return Err(ReadError::Unreadable(Error::at(
                sealed,
                "only zip and tar files are opened; unpack it by hand",
            )));
        }
        // A file that was uploaded by itself may have any name, whatever the site has put around it.
        let sources: Vec<&Path> =
            tree.paths().filter(|path| wanted.could_be_renamed(path)).collect();
        if let ([only], true) = (&sources[..], parts.iter().all(|part| part.site.is_some())) {
            let name = Path::new(only.file_name().unwrap_or_default());
            arranged = wanted.arrange(&tree.within(&only.with_file_name("")), Some(name));
        }
        Ok(self.select_files(arranged))
    }

    /// Canvas calls a file `a-1.c` when it is uploaded again. Later uploads replace earlier ones.
    fn undo_canvas_numbers(&self, tree: &mut Tree, parts: &[Part]) {
        let wanted = self.wanted_files();
        for Part { name, .. } in parts.iter().filter(|part| part.site == Some(Site::Canvas)) {
            let stem = name.file_stem().unwrap_or_default().to_string_lossy();
            let Some((plain, number)) = stem.rsplit_once('-') else { continue };
            let text = name.to_string_lossy();
            let is_mentioned = |(_, bytes): (&Path, &[u8])| {
                memchr::memmem::find(bytes, format!("\"{text}\"").as_bytes()).is_some()
            };
            let is_own_name = wanted.names.contains(&&*text) || tree.files().any(is_mentioned);
            if is_own_name || plain.is_empty() || number.parse::<u8>().is_err() {
                continue;
            }
            tree.copy(name, &PathBuf::from(text.replacen(&*stem, plain, 1)));
            // A second copy of a source would be a second program. A data file may be wanted by either name.
            if self.session.host.languages.of_path(name).is_some() {
                tree.retain_files(|path| path != name);
            }
        }
    }

    /// Applies the suite's choice of files.
    fn select_files(&self, arranged: std::result::Result<Arranged, String>) -> Submission {
        let Arranged { mut tree, source, originals, .. } = match arranged {
            Ok(arranged) => arranged,
            Err(reason) => return Submission::blocked(Obstacle::Unusable(reason)),
        };
        let rules = &self.suite.selection;
        for rule in rules {
            if let FileRule::Require(name) = rule
                && !tree.contains(name.as_ref())
            {
                let obstacle = Some(Obstacle::Unusable(not_found(name, &tree)));
                return Submission { tree, source, originals, obstacle };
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
        Submission { tree, source, originals, obstacle: None }
    }
}
