//! Unpacks zip and tar files, within limits, and packs zip files.

mod tar;
mod zip;

pub use self::zip::{ZipBuilder, files_in_zip, is_zip, pack};

use crate::error::{Context, Error, Result};
use crate::os::files::create_file;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Folders within folders.
const MAX_DEPTH: usize = 32;
const EXTENSIONS: [&str; 4] = [".zip", ".tar", ".tar.gz", ".tgz"];

#[derive(Debug, Clone, Copy)]
pub struct UnpackLimits {
    /// Of all files together, counted as they are written.
    pub bytes: u64,
    pub entries: usize,
}

/// `name` without the extension of an archive that can be unpacked, if it has one.
pub fn stem_of(name: &str) -> Option<&str> {
    let stem = |extension: &&str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
        end.eq_ignore_ascii_case(extension).then_some(stem)
    };
    EXTENSIONS.iter().find_map(stem)
}

pub fn is_archive(path: &Path) -> bool {
    stem_of(&path.to_string_lossy()).is_some() && path.is_file()
}

/// The paths in an archive.
pub fn names(archive: &Path) -> Result<Vec<PathBuf>> {
    if is_zip(archive) { zip::names(archive) } else { tar::names(archive) }
}

/// Fills `target`, an empty or missing folder, from a zip. After an error it may hold some of the files.
pub fn unpack(zip: &Path, target: &Path, limits: UnpackLimits) -> Result<()> {
    zip::unpack(&mut Unpacker::new(zip, target, limits)?, &|_| true)
}

/// As `unpack`, for any archive. Only the entries that `is_wanted` accepts count towards the limits.
/// Files keep the times at which they were last changed.
pub fn unpack_some(
    archive: &Path,
    target: &Path,
    limits: UnpackLimits,
    is_wanted: &dyn Fn(&Path) -> bool,
) -> Result<()> {
    let mut unpacker = Unpacker { keeps_times: true, ..Unpacker::new(archive, target, limits)? };
    if is_zip(archive) {
        zip::unpack(&mut unpacker, is_wanted)
    } else {
        tar::unpack(&mut unpacker, is_wanted)
    }
}

/// Writes an archive's entries, and holds them to the limits.
struct Unpacker<'a> {
    archive: &'a Path,
    target: &'a Path,
    limits: UnpackLimits,
    keeps_times: bool,
    bytes_written: u64,
}

/// What an archive says of one of its files.
struct FileFacts {
    size: u64,
    is_program: bool,
    modified: Option<SystemTime>,
}

impl<'a> Unpacker<'a> {
    fn new(archive: &'a Path, target: &'a Path, limits: UnpackLimits) -> Result<Self> {
        fs::create_dir_all(target).at(target)?;
        Ok(Self { archive, target, limits, keeps_times: false, bytes_written: 0 })
    }

    fn check_count(&self, entries: usize) -> Result<()> {
        if entries > self.limits.entries {
            let cause = format!("has more than the limit of {} files", self.limits.entries);
            return Err(Error::at(self.archive, cause));
        }
        Ok(())
    }

    fn check_size(&self, further_bytes: u64) -> Result<()> {
        if self.bytes_written.saturating_add(further_bytes) > self.limits.bytes {
            let cause =
                format!("unpacks to more than the limit of {} MiB", self.limits.bytes >> 20);
            return Err(Error::at(self.archive, cause));
        }
        Ok(())
    }

    fn add_folder(&self, inner: &Path) -> Result<()> {
        fs::create_dir_all(self.target.join(inner)).at(&self.archive.join(inner))
    }

    fn add_file(&mut self, inner: &Path, contents: impl Read, facts: &FileFacts) -> Result<()> {
        self.check_size(facts.size)?;
        self.add_folder(&inner.with_file_name(""))?;
        let shown = self.archive.join(inner);
        let path = self.target.join(inner);
        let mut file = create_file(&path, facts.is_program).at(&shown)?;
        // The declared size may be false.
        let room = self.limits.bytes - self.bytes_written;
        self.bytes_written += io::copy(&mut contents.take(room + 1), &mut file).at(&shown)?;
        if let (true, Some(time)) = (self.keeps_times, facts.modified) {
            file.set_modified(time).at(&shown)?;
        }
        self.check_size(0)
    }
}

/// Windows tools may separate folders with a backslash.
fn relative_path(archive: &Path, name: &str) -> Result<PathBuf> {
    let parts: Vec<&str> =
        name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    // On Windows a colon names a drive, or a hidden part of a file.
    let has_drive = cfg!(windows) && name.contains(':');
    if name.starts_with(['/', '\\']) || parts.contains(&"..") || has_drive {
        return Err(Error::at(archive, format!("the entry {name:?} lies outside the archive")));
    }
    if parts.len() > MAX_DEPTH {
        let cause = format!("has folders nested deeper than the limit of {MAX_DEPTH}");
        return Err(Error::at(archive, cause));
    }
    Ok(parts.iter().collect())
}
