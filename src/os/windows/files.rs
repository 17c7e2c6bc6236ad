//! Windows has no modes, gives links only to administrators, and will not move a file that is open.

use crate::os::files::Version;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::windows::fs::{FileExt, FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::Duration;
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, GENERIC_READ};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_SHARE_DELETE,
    FILE_WRITE_ATTRIBUTES,
};

/// Whether `link_or_copy` makes links.
pub const HAS_LINKS: bool = false;

/// Windows counts time in ticks of 100 ns since 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;
/// Together, these pauses wait about two seconds for a locked file.
const RETRY_PAUSES_MS: [u64; 8] = [1, 5, 15, 50, 100, 300, 500, 1000];

impl Version {
    pub fn of(metadata: &Metadata) -> Self {
        let ticks = metadata.last_write_time();
        let seconds = (ticks / TICKS_PER_SECOND) as i64 - SECONDS_BEFORE_1970;
        let modified = (seconds, (ticks % TICKS_PER_SECOND) as i64 * 100);
        Self {
            identity: metadata.creation_time(),
            size: metadata.len(),
            modified,
            status_changed: modified,
        }
    }
}

/// A number for a file's type.
pub fn owners_mode(metadata: &Metadata) -> u32 {
    u32::from(metadata.is_dir()) | u32::from(metadata.is_symlink()) << 1
}

pub fn has_run_bit(_metadata: &Metadata) -> bool {
    false
}

pub fn set_run_bit(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_known = |known: &&str| extension.eq_ignore_ascii_case(known);
    path.is_file() && super::paths::PROGRAM_EXTENSIONS.iter().any(is_known)
}

/// Makes `path` and any folders above it. They inherit their permissions, which in a user's profile
/// keep others out.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Makes a file that does not exist yet.
pub fn create_file(path: &Path, _is_program: bool) -> io::Result<File> {
    File::create_new(path)
}

/// Makes an empty file with its folder's permissions, unless it exists.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

pub fn make_link(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::Error::other("it is a symbolic link, which the judge cannot make on Windows; use WSL"))
}

/// Makes what is at `target` readable at `link` too. Links within a folder are left out.
pub fn link_or_copy(target: &Path, link: &Path) -> io::Result<()> {
    let target = link.with_file_name("").join(target);
    if target.is_file() {
        return fs::copy(target, link).map(drop);
    }
    // A folder that holds the link would be copied into itself for ever.
    if !target.is_dir() || link.starts_with(&target) {
        return Ok(());
    }
    fs::create_dir(link)?;
    for entry in target.read_dir()? {
        let entry = entry?;
        if !entry.file_type()?.is_symlink() {
            link_or_copy(&entry.path(), &link.join(entry.file_name()))?;
        }
    }
    Ok(())
}

pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    // The flag lets a folder be opened, so that the caller can say what is wrong with it.
    File::options().read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub fn open_folder(path: &Path) -> io::Result<File> {
    open_without_waiting(path)
}

/// Opens a folder, and keeps `claim_folder` from it for as long as the result is open.
pub fn hold_folder(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.access_mode(GENERIC_READ | FILE_WRITE_ATTRIBUTES);
    options.custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

/// Opens a folder unless somebody holds it. It can be renamed meanwhile.
pub fn claim_folder(path: &Path) -> Option<File> {
    // A folder cannot be locked, but refusing to share it with readers does the same.
    let mut options = File::options();
    options.read(true).share_mode(FILE_SHARE_DELETE);
    options.custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()
}

/// Renames a folder whose files have only just been written.
pub fn rename_folder(from: &Path, to: &Path) -> io::Result<()> {
    // Windows reports a folder that is in the way just as it does a locked file.
    if to.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    retry_while_locked(|| fs::rename(from, to))
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    if file.seek_write(bytes, offset)? < bytes.len() {
        return Err(io::ErrorKind::WriteZero.into());
    }
    Ok(())
}

pub(in crate::os) fn read_at(file: &File, target: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(target, offset)
}

pub(in crate::os) fn open_unless_link(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT);
    retry_while_locked(|| options.open(path))
}

pub(in crate::os) fn open_up(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    if !permissions.readonly() {
        return Ok(());
    }
    #[allow(clippy::permissions_set_readonly_false, reason = "on Windows it admits nobody new")]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

pub(in crate::os) fn remove_file(path: &Path) -> io::Result<()> {
    let kind = path.symlink_metadata()?.file_type();
    if kind.is_symlink_dir() {
        return fs::remove_dir(path);
    }
    if kind.is_file() {
        open_up(path)?;
    }
    retry_while_locked(|| fs::remove_file(path))
}

pub(in crate::os) fn bytes_on_disk(metadata: &Metadata) -> u64 {
    metadata.len()
}

/// A new file inherits its folder's.
pub(in crate::os) fn permissions_of_replacement(_old: &Path) -> Option<Permissions> {
    None
}

/// Virus scanners and the search index open every new file for a moment, and a program's own file
/// stays locked for a moment after it has ended.
fn retry_while_locked<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_locked = |error: &io::Error| {
        let code = error.raw_os_error().unwrap_or(0) as u32;
        code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION
    };
    for pause in RETRY_PAUSES_MS {
        match attempt() {
            Err(error) if is_locked(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    attempt()
}
