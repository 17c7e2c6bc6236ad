//! Files in memory, and folders that an untrusted program has had its way with.

pub use super::system::files::*;

use super::RealPath;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The first bytes of machine code on Linux, on macOS and on Windows.
const PROGRAM_MAGIC: [&[u8]; 3] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"MZ\x90\0"];

/// What the system knows of a file that differs after any write or replacement.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// Tells it from another file that takes its name.
    pub identity: u64,
    pub size: u64,
    /// Seconds and nanoseconds since 1970.
    pub modified: (i64, i64),
    /// Unlike `modified`, no program can set this back. Windows has no such time, and repeats that.
    pub status_changed: (i64, i64),
}

/// A nameless file that vanishes with its last descriptor.
pub fn memory_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if super::uses_linux_features() {
        return super::unix::memfd::create();
    }
    tempfile::tempfile()
}

/// A nameless file of `source`'s bytes that nobody can change, positioned at its start.
pub fn sealed_copy(source: &mut impl Read) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if super::uses_linux_features() {
        return super::unix::memfd::sealed_copy(source);
    }
    let mut draft = tempfile::NamedTempFile::new()?;
    io::copy(source, &mut draft)?;
    // Once the draft has been dropped, nothing leads to the file but this read-only descriptor.
    File::open(draft.path())
}

/// Makes a memory file unchangeable, and opens it afresh at its start. Only Linux can.
pub fn seal(_file: &File) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if super::uses_linux_features() {
        return super::unix::memfd::seal(_file);
    }
    Err(io::ErrorKind::Unsupported.into())
}

/// Reads a file from its start, whatever its shared position.
pub fn read_from_start(file: &File) -> impl Read + '_ {
    struct Positioned<'a>(&'a File, u64);
    impl Read for Positioned<'_> {
        fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
            let length = read_at(self.0, target, self.1)?;
            self.1 += length as u64;
            Ok(length)
        }
    }
    Positioned(file, 0)
}

/// Opens a file that a program wrote. A link or a pipe could leak an answer or hang the judge.
pub fn open_written(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    open_unless_link(path)
}

/// Empties `folder`, whatever the permissions and depth of what is in it.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    open_up(folder)?;
    let mut pending = Vec::new();
    let mut lifted = 0_u64;
    let mut current = folder.to_owned();
    loop {
        for entry in fs::read_dir(&current)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                remove_file(&path)?;
                continue;
            }
            open_up(&path)?;
            // Lifting each folder to the top keeps paths short at any depth.
            while path.parent() != Some(folder) {
                lifted += 1;
                let target = folder.join(lifted.to_string());
                if !target.exists() {
                    fs::rename(&path, &target)?;
                    path = target;
                }
            }
            pending.push(path);
        }
        if current != folder {
            fs::remove_dir(&current)?;
        }
        match pending.pop() {
            Some(next) => current = next,
            None => return Ok(()),
        }
    }
}

/// The bytes and the number of entries beneath `path`. Links are not followed.
pub fn disk_usage(path: &Path) -> (u64, u64) {
    let (mut bytes, mut entries) = (0, 0);
    let mut pending = vec![path.to_owned()];
    while let Some(path) = pending.pop() {
        let Ok(metadata) = path.symlink_metadata() else {
            continue;
        };
        bytes += bytes_on_disk(&metadata);
        entries += 1;
        if metadata.is_dir() {
            let children = fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(children.map(|entry| entry.path()));
        }
    }
    (bytes, entries)
}

/// Removes each link beneath `folder` that does not lead to something in it. `folder` is a real path.
pub fn remove_links_leaving(folder: &Path) -> io::Result<()> {
    let mut pending = vec![folder.to_owned()];
    while let Some(inner) = pending.pop() {
        // A program may be changing the folder meanwhile, or have closed a part of it.
        for entry in fs::read_dir(&inner).into_iter().flatten().flatten() {
            let path = entry.path();
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_dir() {
                pending.push(path);
            } else if kind.is_symlink()
                && !path.real_path().is_ok_and(|real| real.starts_with(folder))
            {
                open_up(&inner)?;
                fs::remove_file(path)?;
            }
        }
    }
    Ok(())
}

/// Whether `path` holds machine code.
pub fn is_program(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = |mut file: File| file.read_exact(&mut magic);
    path.is_file() && File::open(path).and_then(read).is_ok() && PROGRAM_MAGIC.contains(&&magic[..])
}

/// An empty file in `folder`, to be renamed over `old`. It has the permissions of that, if it exists.
pub fn replacement_in(folder: &Path, old: &Path) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = permissions_of_replacement(old) {
        builder.permissions(permissions);
    }
    builder.tempfile_in(folder)
}
