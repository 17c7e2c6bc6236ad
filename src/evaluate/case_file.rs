//! A case's input or answer, opened for judging.

use crate::error::{Context, Error, Result};
use crate::exec::Blob;
use crate::model::Data;
use crate::text::{clean_reader, is_clean};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

const SCAN_BUFFER: usize = 128 << 10;

#[derive(Default)]
pub struct CaseFile {
    raw: Blob,
    /// Whether a file saved on Windows is to act like a clean one.
    cleans: bool,
    path: Option<PathBuf>,
}

impl CaseFile {
    pub fn open(data: &Data, cleans: bool) -> Result<Self> {
        let raw = match data {
            Data::File(path) => Blob::open(path)?,
            Data::Bytes(bytes) => bytes.clone().into(),
            Data::Generated(_) => {
                return Err(Error::new("a case was used before it was generated"));
            }
        };
        // A large file is cleaned as it is read, which spares a pass over it.
        let is_known_clean = |bytes: &[u8]| is_clean(bytes).unwrap_or(false);
        let cleans = cleans && !raw.as_bytes().is_some_and(is_known_clean);
        Ok(Self { raw, cleans, path: data.path().map(Path::to_owned) })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its size as it is stored.
    pub fn size(&self) -> u64 {
        self.raw.size()
    }

    /// Reads from the start.
    pub fn reader(&self) -> Box<dyn Read + '_> {
        let raw = self.raw.reader();
        if self.cleans { Box::new(clean_reader(raw)) } else { raw }
    }

    /// What a program is given. Only a file that needs cleaning is copied.
    pub fn blob(&self) -> Result<Blob> {
        let raw = || BufReader::with_capacity(SCAN_BUFFER, self.raw.reader());
        if !self.cleans || is_clean(raw()).doing("read a case")? {
            return Ok(self.raw.clone());
        }
        Blob::copy_of(self.reader()).doing("read a case")
    }
}

impl From<Blob> for CaseFile {
    fn from(raw: Blob) -> Self {
        Self { raw, cleans: false, path: None }
    }
}
