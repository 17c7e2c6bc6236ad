//! Names for cached things, made from everything that they depend on.

use sha2::{Digest, Sha256};
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone)]
pub struct Key(Sha256);

impl Key {
    /// `purpose` keeps unrelated keys apart.
    pub fn new(purpose: &str) -> Self {
        let mut key = Self(Sha256::new());
        key.add(purpose).add(env!("CARGO_PKG_VERSION"));
        key
    }

    pub fn add(&mut self, text: impl AsRef<OsStr>) -> &mut Self {
        self.add_bytes(text.as_ref().as_encoded_bytes())
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(bytes.len().to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Adds what changes whenever an installed file does, without reading it.
    pub fn add_stamp(&mut self, path: &Path) -> &mut Self {
        let stamp = path.metadata().map(|file| {
            let (inode, size) = (file.ino() as i64, file.size() as i64);
            [inode, size, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()]
        });
        self.add(path).add_bytes(stamp.unwrap_or_default().map(i64::to_le_bytes).as_flattened())
    }

    pub fn finish(&self) -> String {
        hexadecimal(&self.0.clone().finalize()[..16])
    }
}

/// The SHA-256 of a stream, as `sha256sum` prints it.
pub fn sha256(source: impl Read) -> io::Result<String> {
    let (mut source, mut hasher) = (BufReader::with_capacity(1 << 16, source), Sha256::new());
    loop {
        let block = source.fill_buf()?;
        let length = block.len();
        if length == 0 {
            return Ok(hexadecimal(&hasher.finalize()));
        }
        hasher.update(block);
        source.consume(length);
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
