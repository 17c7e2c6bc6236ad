//! Names for cached things, made from everything that they depend on.

use super::Stamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

#[derive(Clone)]
pub struct Key(Sha256);

impl Key {
    /// The hexadecimal digits in a finished key.
    pub(super) const LENGTH: usize = 32;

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

    /// Adds a number, a list, a struct or the like.
    pub fn add_value(&mut self, value: &impl Serialize) -> &mut Self {
        // Only a sequence of unknown length or a path that is not UTF-8 fails; add paths with `add`.
        self.add_bytes(&postcard::to_allocvec(value).expect("the value can be serialised"))
    }

    /// Adds what changes whenever an installed file does, without reading it.
    pub fn add_stamp(&mut self, path: &Path) -> &mut Self {
        self.add(path).add_value(&Stamp::of(path))
    }

    pub fn finish(&self) -> String {
        hexadecimal(&self.0.clone().finalize()[..Self::LENGTH / 2])
    }
}

/// The SHA-256 of a stream, as `sha256sum` prints it.
pub fn sha256(source: impl Read) -> io::Result<String> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let mut hasher = Sha256::new();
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
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
