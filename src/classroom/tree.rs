//! A folder held in memory: what a student handed in, or what a check left behind.

use crate::archive::UnpackLimits;
use crate::cache::Key;
use crate::error::{Context, Error};
use crate::exec::{FileEntry, FileSet};
use crate::os::files;
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_DEPTH: usize = 32;

/// Only plain files and folders, so that writing it out cannot lead anywhere else.
#[derive(Clone, Default)]
pub struct Tree(BTreeMap<PathBuf, Node>);

#[derive(Clone)]
enum Node {
    Folder,
    File { bytes: Arc<[u8]>, is_executable: bool },
}

pub enum TreeError {
    TooLarge(Error),
    Unreadable(Error),
}

impl From<Error> for TreeError {
    fn from(error: Error) -> Self {
        Self::Unreadable(error)
    }
}

impl TreeError {
    pub fn into_error(self) -> Error {
        let (Self::TooLarge(error) | Self::Unreadable(error)) = self;
        error
    }
}

/// Fills a tree from the disk, within limits.
pub struct TreeReader<'a> {
    pub tree: Tree,
    limits: UnpackLimits,
    bytes_read: u64,
    /// Gives the path to read for an entry, or `None` to leave it out. Links are left out.
    choose: &'a dyn Fn(PathBuf) -> Option<PathBuf>,
}

impl<'a> TreeReader<'a> {
    pub fn new(limits: UnpackLimits, choose: &'a dyn Fn(PathBuf) -> Option<PathBuf>) -> Self {
        Self { tree: Tree::default(), limits, bytes_read: 0, choose }
    }

    /// Adds the file or folder at `path` as `name`; under the empty name, a folder's contents.
    pub fn add(&mut self, path: &Path, name: &Path) -> Result<(), TreeError> {
        let blame = |cause: String| {
            TreeError::TooLarge(Error::new(format!("{cause} (at {})", name.display())))
        };
        let metadata = path.symlink_metadata().at(name)?;
        if self.tree.0.len() >= self.limits.entries {
            return Err(blame(format!("more than the limit of {} files", self.limits.entries)));
        }
        if metadata.is_file() {
            self.bytes_read = self.bytes_read.saturating_add(metadata.len());
            if self.bytes_read > self.limits.bytes {
                return Err(blame(format!(
                    "more than the limit of {} MiB",
                    self.limits.bytes >> 20
                )));
            }
            let mut bytes = Vec::with_capacity(metadata.len() as usize);
            let file = files::open_written(path).at(name)?;
            file.take(metadata.len()).read_to_end(&mut bytes).at(name)?;
            let is_executable = files::has_run_bit(&metadata);
            self.tree.insert(name, Node::File { bytes: bytes.into(), is_executable });
        } else if metadata.is_dir() {
            if name.iter().count() > MAX_DEPTH {
                let cause = format!("folders nested deeper than the limit of {MAX_DEPTH}");
                return Err(TreeError::TooLarge(Error::new(cause)));
            }
            self.tree.insert(name, Node::Folder);
            let shown = if name.as_os_str().is_empty() { path } else { name };
            for entry in fs::read_dir(path).at(shown)? {
                let entry = entry.at(shown)?;
                if let Some(chosen) = (self.choose)(entry.path()) {
                    self.add(&chosen, &name.join(entry.file_name()))?;
                }
            }
        }
        Ok(())
    }
}

impl Tree {
    /// Replaces any file or folder that is in the way.
    fn insert(&mut self, path: &Path, node: Node) {
        let is_named = |path: &&Path| !path.as_os_str().is_empty();
        for folder in path.ancestors().skip(1).filter(is_named) {
            self.0.insert(folder.to_owned(), Node::Folder);
        }
        if matches!((self.0.get(path), &node), (Some(Node::Folder), Node::File { .. })) {
            self.0.retain(|other, _| !other.starts_with(path));
        }
        if is_named(&path) {
            self.0.insert(path.to_owned(), node);
        }
    }

    /// Lays `other` over this, in `folder`.
    pub fn graft(&mut self, folder: &Path, other: &Self) {
        for (path, node) in &other.0 {
            self.insert(&folder.join(path), node.clone());
        }
    }

    pub fn add_file(&mut self, path: &Path, bytes: &[u8]) {
        self.insert(path, Node::File { bytes: bytes.into(), is_executable: false });
    }

    pub fn copy(&mut self, from: &Path, to: &Path) {
        if let Some(node) = self.0.get(from).cloned() {
            self.insert(to, node);
        }
    }

    pub fn retain_files(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, node| matches!(node, Node::Folder) || keep(path));
    }

    /// What is beneath `folder`.
    pub fn within(&self, folder: &Path) -> Self {
        let beneath =
            self.0.iter().filter(|(path, _)| *path != folder).filter_map(|(path, node)| {
                Some((path.strip_prefix(folder).ok()?.to_owned(), node.clone()))
            });
        Self(beneath.collect())
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn file(&self, path: &Path) -> Option<&Arc<[u8]>> {
        match self.0.get(path)? {
            Node::File { bytes, .. } => Some(bytes),
            Node::Folder => None,
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.keys().filter_map(|path| Some((path.as_path(), &**self.file(path)?)))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().map(|(path, _)| path)
    }

    pub fn size(&self) -> u64 {
        self.files().map(|(_, bytes)| bytes.len() as u64).sum()
    }

    pub fn digest(&self) -> String {
        let mut key = Key::new("tree");
        for (path, node) in &self.0 {
            match node {
                Node::Folder => key.add(path).add("folder"),
                Node::File { bytes, is_executable } => {
                    key.add(path).add_bytes(&[(*is_executable).into()]).add_bytes(bytes)
                }
            };
        }
        key.finish()
    }

    pub fn to_file_set(&self) -> FileSet {
        let mut files = FileSet::default();
        for (path, node) in &self.0 {
            let entry = match node {
                Node::Folder => FileEntry::Folder,
                Node::File { bytes, is_executable } => FileEntry::File {
                    contents: bytes.clone().into(),
                    is_executable: *is_executable,
                },
            };
            files.insert(path, entry);
        }
        files
    }
}
