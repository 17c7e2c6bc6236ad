//! Files to put in a program's working folder, or that it left there.

use super::Blob;
use crate::os::files;
use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub enum FileEntry {
    File {
        contents: Blob,
        is_executable: bool,
    },
    Folder,
    /// A symbolic link, and where it points.
    Link(PathBuf),
}

/// Entries by their relative paths. Every folder on the way to an entry is an entry too.
#[derive(Debug, Clone, Default)]
pub struct FileSet(BTreeMap<PathBuf, FileEntry>);

impl FileSet {
    /// Replaces any entry of that name.
    pub fn insert(&mut self, name: impl Into<PathBuf>, entry: FileEntry) {
        let name = name.into();
        let folders = name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        for folder in folders {
            self.0.insert(folder.to_owned(), FileEntry::Folder);
        }
        self.0.insert(name, entry);
    }

    pub fn add(&mut self, name: impl Into<PathBuf>, contents: impl Into<Blob>) {
        self.insert(name, FileEntry::File { contents: contents.into(), is_executable: false });
    }

    pub fn add_executable(&mut self, name: impl Into<PathBuf>, contents: impl Into<Blob>) {
        self.insert(name, FileEntry::File { contents: contents.into(), is_executable: true });
    }

    /// Lays `other` over these files, inside `folder`.
    pub fn add_all(&mut self, folder: impl AsRef<Path>, other: &Self) {
        for (name, entry) in other.entries() {
            self.insert(folder.as_ref().join(name), entry.clone());
        }
    }

    pub fn get(&self, name: impl AsRef<Path>) -> Option<&FileEntry> {
        self.0.get(name.as_ref())
    }

    /// The contents of `name`, if it is a plain file.
    pub fn file(&self, name: impl AsRef<Path>) -> Option<&Blob> {
        match self.get(name)? {
            FileEntry::File { contents, .. } => Some(contents),
            _ => None,
        }
    }

    /// Removes the plain file `name`, and returns its contents.
    pub fn take_file(&mut self, name: impl AsRef<Path>) -> Option<Blob> {
        let contents = self.file(&name)?.clone();
        self.0.remove(name.as_ref());
        Some(contents)
    }

    /// Folders come before what is in them.
    pub fn entries(&self) -> impl Iterator<Item = (&Path, &FileEntry)> {
        self.0.iter().map(|(name, entry)| (name.as_path(), entry))
    }

    pub fn files(&self) -> impl Iterator<Item = (&Path, &Blob)> {
        self.entries().filter_map(|(name, entry)| match entry {
            FileEntry::File { contents, .. } => Some((name, contents)),
            _ => None,
        })
    }

    /// The plain files and folders beneath `folder`. Links are left out, since one that a program
    /// made could lead anywhere.
    pub fn within(&self, folder: impl AsRef<Path>) -> Self {
        let mut inner = Self::default();
        for (name, entry) in self.entries() {
            let Ok(rest) = name.strip_prefix(&folder) else { continue };
            if !rest.as_os_str().is_empty() && !matches!(entry, FileEntry::Link(_)) {
                inner.0.insert(rest.to_owned(), entry.clone());
            }
        }
        inner
    }

    /// The bytes in all of the files.
    pub fn size(&self) -> u64 {
        self.files().map(|(_, contents)| contents.size()).sum()
    }

    /// Writes everything into `folder`, in which an earlier program may have left anything.
    /// An existing folder always stays. Anything else gives way, except to a link.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (name, entry) in self.entries() {
            let path = folder.join(name);
            match path.symlink_metadata() {
                Ok(existing) if existing.is_dir() => continue,
                Ok(_) if matches!(entry, FileEntry::Link(_)) => continue,
                // Writing through a link would reach outside the folder.
                Ok(_) => fs::remove_file(&path)?,
                Err(_) => {}
            }
            match entry {
                FileEntry::Folder => fs::create_dir(&path)?,
                FileEntry::Link(target) => files::link_or_copy(target, &path)?,
                FileEntry::File { contents, is_executable } => {
                    let mut file = files::create_file(&path, *is_executable)?;
                    io::copy(&mut contents.reader(), &mut file)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the files and folders `names`, which a program that has ended left in `folder`.
    /// What is missing or was made unreadable is left out. `None` if they pass `max_bytes`, as
    /// files with holes can in a folder of any size.
    pub(super) fn collect(
        folder: &Path,
        names: &[PathBuf],
        max_bytes: u64,
    ) -> io::Result<Option<Self>> {
        let mut found = Self::default();
        let mut pending = names.to_vec();
        let mut total_bytes = 0;
        while let Some(name) = pending.pop() {
            let path = folder.join(&name);
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if metadata.is_symlink() {
                found.0.insert(name, FileEntry::Link(path.read_link()?));
            } else if metadata.is_dir() {
                for entry in unless_denied(path.read_dir())?.into_iter().flatten() {
                    pending.push(name.join(entry?.file_name()));
                }
                found.0.insert(name, FileEntry::Folder);
            } else if metadata.is_file() {
                total_bytes += metadata.len();
                if total_bytes > max_bytes {
                    return Ok(None);
                }
                let Some(file) = unless_denied(files::open_written(&path))? else { continue };
                // Some systems leave a linker no way to mark its output as executable.
                let is_executable = files::has_run_bit(&metadata) || files::is_program(&path);
                let contents = Blob::copy_of(file)?;
                found.0.insert(name, FileEntry::File { contents, is_executable });
            }
        }
        Ok(Some(found))
    }
}

/// A denial is the program's doing. Any other failure is the machine's, and stays an error.
fn unless_denied<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(None),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_never_follows_a_link_that_was_left_in_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let outside = tempfile::tempdir().unwrap();
        files::make_link(outside.path(), &folder.path().join("inner")).unwrap();
        let mut files = FileSet::default();
        files.add("inner/a.txt", "text");
        files.write_to(folder.path()).unwrap();
        assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
        assert_eq!(fs::read(folder.path().join("inner/a.txt")).unwrap(), b"text");
    }

    #[test]
    fn collecting_keeps_a_link_as_a_link_and_stops_at_the_size_limit() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("out")).unwrap();
        fs::write(folder.path().join("out/a"), "12345").unwrap();
        files::make_link("a".as_ref(), &folder.path().join("out/b")).unwrap();
        let names = ["out".into(), "missing".into()];
        let files = FileSet::collect(folder.path(), &names, 5).unwrap().unwrap();
        assert_eq!(files.file("out/a").unwrap().to_vec().unwrap(), b"12345");
        assert!(files.file("out/b").is_none());
        assert_eq!(files.within("out").entries().count(), 1);
        assert!(FileSet::collect(folder.path(), &names, 4).unwrap().is_none());
    }
}
