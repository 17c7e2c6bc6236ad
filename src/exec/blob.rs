//! Bytes that go into a program or come out of one. Large ones stay in a file, and are not copied.

use crate::error::{Context, Error, Result};
use crate::os::files;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Up to this size, bytes are held directly, which is quicker and uses up no file descriptor.
const SMALL: u64 = 256 << 10;

/// Cheap to clone, and never changed.
#[derive(Clone)]
pub struct Blob {
    pub(super) storage: Storage,
    size: u64,
}

#[derive(Clone)]
pub(super) enum Storage {
    Bytes(Arc<[u8]>),
    /// A nameless file in memory.
    Memory(Arc<File>),
    /// One of the user's files, and its path.
    Disk(Arc<File>, PathBuf),
}

impl Blob {
    pub fn open(path: &Path) -> Result<Self> {
        let file = files::open_without_waiting(path).at(path)?;
        let metadata = file.metadata().at(path)?;
        if !metadata.is_file() {
            return Err(Error::at(path, "is not a plain file"));
        }
        let size = metadata.len();
        if size > SMALL {
            return Ok(Self { storage: Storage::Disk(Arc::new(file), path.to_owned()), size });
        }
        // With one spare byte, the read finds the end of the file without growing the buffer.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(SMALL).read_to_end(&mut bytes).at(path)?;
        Ok(bytes.into())
    }

    /// Everything that `source` has left to give.
    pub fn copy_of(mut source: impl Read) -> io::Result<Self> {
        let mut start = Vec::new();
        (&mut source).take(SMALL).read_to_end(&mut start)?;
        if (start.len() as u64) < SMALL {
            return Ok(start.into());
        }
        let file = files::sealed_copy(&mut start.as_slice().chain(source))?;
        let size = file.metadata()?.len();
        Ok(Self::of_memory_file(file, size))
    }

    pub(super) fn of_memory_file(file: File, size: u64) -> Self {
        Self { storage: Storage::Memory(Arc::new(file)), size }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Its bytes, if it is small enough to hold them directly.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match &self.storage {
            Storage::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Reads from the start. Readers do not disturb each other.
    pub fn reader(&self) -> Box<dyn Read + '_> {
        match &self.storage {
            Storage::Bytes(bytes) => Box::new(&bytes[..]),
            Storage::Memory(file) | Storage::Disk(file, _) => {
                Box::new(files::read_from_start(file))
            }
        }
    }

    /// The first bytes, up to `max_bytes`.
    pub fn head(&self, max_bytes: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size.min(max_bytes) as usize);
        self.reader().take(max_bytes).read_to_end(&mut bytes).doing("read a program's data")?;
        Ok(bytes)
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        self.head(u64::MAX)
    }
}

impl Default for Blob {
    fn default() -> Self {
        Arc::<[u8]>::default().into()
    }
}

impl From<Arc<[u8]>> for Blob {
    fn from(bytes: Arc<[u8]>) -> Self {
        Self { size: bytes.len() as u64, storage: Storage::Bytes(bytes) }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Arc::<[u8]>::from(bytes).into()
    }
}

impl From<&str> for Blob {
    fn from(text: &str) -> Self {
        Arc::<[u8]>::from(text.as_bytes()).into()
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Blob({} bytes)", self.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_whole_on_both_sides_of_the_size_that_moves_it_to_a_file() {
        for size in [0, SMALL - 1, SMALL, SMALL + 1] {
            let bytes: Vec<u8> = (0..size).map(|index| (index % 251) as u8).collect();
            let blob = Blob::copy_of(&bytes[..]).unwrap();
            assert_eq!(blob.size(), size);
            assert!(blob.to_vec().unwrap() == bytes, "{size} bytes");
        }
    }
}
