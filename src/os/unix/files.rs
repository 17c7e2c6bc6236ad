//! Modes, links and locks.

use crate::os::files::Version;
use rustix::fs::OFlags;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

#[cfg(target_os = "linux")]
pub use super::memfd::path_of;

/// Whether `link_or_copy` makes links.
pub const HAS_LINKS: bool = true;

impl Version {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            identity: metadata.ino(),
            size: metadata.size(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            status_changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// A file's type and its owner's permissions.
pub fn owners_mode(metadata: &Metadata) -> u32 {
    metadata.mode() & !0o7077
}

pub fn has_run_bit(metadata: &Metadata) -> bool {
    metadata.mode() & 0o100 != 0
}

pub fn set_run_bit(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// Makes `path` and any folders above it. Those that are new are for their owner alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Makes a file that does not exist yet.
pub fn create_file(path: &Path, is_program: bool) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(if is_program { 0o755 } else { 0o644 })
        .open(path)
}

/// Makes an empty file for its owner alone, unless it exists.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Makes what is at `target` readable at `link` too.
pub fn link_or_copy(target: &Path, link: &Path) -> io::Result<()> {
    make_link(target, link)
}

/// Opens a file to read. A named pipe would otherwise wait for a writer, deaf to Ctrl-C.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

pub fn open_folder(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Opens a folder, and keeps `claim_folder` from it for as long as the result is open.
pub fn hold_folder(path: &Path) -> io::Result<File> {
    let folder = File::open(path)?;
    folder.lock_shared()?;
    Ok(folder)
}

/// Opens a folder unless somebody holds it. It can be renamed meanwhile.
pub fn claim_folder(path: &Path) -> Option<File> {
    let folder = File::open(path).ok()?;
    folder.try_lock().ok()?;
    Some(folder)
}

/// Renames a folder whose files have only just been written.
pub fn rename_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

pub(in crate::os) fn read_at(file: &File, target: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(target, offset)
}

pub(in crate::os) fn open_unless_link(path: &Path) -> io::Result<File> {
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
    File::options().read(true).custom_flags(flags.bits() as i32).open(path)
}

/// Gives a folder's owner every right to it.
pub(in crate::os) fn open_up(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

pub(in crate::os) fn remove_file(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub(in crate::os) fn bytes_on_disk(metadata: &Metadata) -> u64 {
    metadata.blocks() * 512
}

pub(in crate::os) fn permissions_of_replacement(old: &Path) -> Option<Permissions> {
    Some(old.metadata().map_or(Permissions::from_mode(0o666), |old| old.permissions()))
}
