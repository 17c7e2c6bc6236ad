//! Tar files, plain or compressed by gzip. Only their plain files and folders are taken.

use super::{FileFacts, Unpacker, relative_path};
use crate::error::{Context, Error, Result};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

const GZIP_MARK: [u8; 2] = [0x1F, 0x8B];
/// A tar has no index, so even the entries that are left out must be read through.
const MAX_BYTES_READ: u64 = 4 << 30;
const MAX_ENTRIES_READ: usize = 200_000;

/// An entry's name and notes are read into memory, whatever length they claim.
const MAX_HEADER_BYTES: u64 = 1 << 20;

type Entry<'a> = tar::Entry<'a, Metered>;

/// Gives no more bytes than it is allowed.
struct Metered {
    stream: Box<dyn Read>,
    allowance: Rc<Cell<u64>>,
}

impl Read for Metered {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(target)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("an entry's name is too long"))?);
        Ok(length)
    }
}

pub fn names(archive: &Path) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for_each_entry(archive, &mut |inner, _| {
        names.push(inner);
        Ok(())
    })?;
    Ok(names)
}

pub fn unpack(unpacker: &mut Unpacker, is_wanted: &dyn Fn(&Path) -> bool) -> Result<()> {
    let mut count = 0;
    for_each_entry(unpacker.archive, &mut |inner, entry| {
        let header = entry.header();
        let kind = header.entry_type();
        if !is_wanted(&inner) || !(kind.is_dir() || kind.is_file()) {
            return Ok(());
        }
        count += 1;
        unpacker.check_count(count)?;
        if kind.is_dir() {
            return unpacker.add_folder(&inner);
        }
        let since_epoch = header.mtime().ok().map(Duration::from_secs);
        let facts = FileFacts {
            size: entry.size(),
            is_program: header.mode().is_ok_and(|mode| mode & 0o100 != 0),
            modified: since_epoch.and_then(|time| SystemTime::UNIX_EPOCH.checked_add(time)),
        };
        // A file that was added again comes twice, and the later one counts.
        let _ = std::fs::remove_file(unpacker.target.join(&inner));
        unpacker.add_file(&inner, entry, &facts)
    })
}

fn for_each_entry(archive: &Path, see: &mut dyn FnMut(PathBuf, Entry) -> Result<()>) -> Result<()> {
    let unreadable =
        |error: io::Error| Error::at(archive, format!("is not a readable tar file ({error})"));
    let mut file = BufReader::new(File::open(archive).at(archive)?);
    // `tar czf a.tar` and `tar cf a.tar.gz` are both common, so the name is not trusted.
    let stream: Box<dyn Read> = if file.fill_buf().at(archive)?.starts_with(&GZIP_MARK) {
        Box::new(flate2::bufread::MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    let allowance = Rc::new(Cell::new(MAX_HEADER_BYTES));
    let mut reader = tar::Archive::new(Metered { stream, allowance: allowance.clone() });
    let mut declared_bytes = 0_u64;
    for (index, entry) in reader.entries().map_err(unreadable)?.enumerate() {
        let entry = entry.map_err(unreadable)?;
        declared_bytes = declared_bytes.saturating_add(entry.size());
        if declared_bytes > MAX_BYTES_READ || index >= MAX_ENTRIES_READ {
            let cause = format!("holds more than the limit of 4 GiB or {MAX_ENTRIES_READ} files");
            return Err(Error::at(archive, cause));
        }
        allowance.set(entry.size() + MAX_HEADER_BYTES);
        let inner = relative_path(archive, &String::from_utf8_lossy(&entry.path_bytes()))?;
        if !inner.as_os_str().is_empty() {
            see(inner, entry)?;
        }
    }
    Ok(())
}
