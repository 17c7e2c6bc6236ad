//! One self-contained source, made of a solution and the parts of the user's libraries that it uses.

pub mod alone;
mod c;
mod python;
mod rust;

use crate::build::{Builder, Reach};
use crate::error::{Context, Error, Result};
use crate::os::RealPath;
use crate::text::clean_reader;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The limit for any source.
const MAX_BYTES: u64 = 16 << 20;
/// Files nested deeper than this are taken to name each other without end.
const MAX_DEPTH: usize = 100;

pub struct Bundle {
    pub text: Vec<u8>,
    /// The real paths of the files that were copied in.
    pub inlined: BTreeSet<PathBuf>,
    /// The solution's full path.
    pub source: PathBuf,
    pub language: String,
}

/// In a language other than C, C++, Rust and Python, a source is its own bundle.
pub fn bundle(builder: &Builder, source: &Path, language: Option<&str>) -> Result<Bundle> {
    let reach = builder.reach_of(source, language)?;
    let mut files = Files { reach: &reach, inlined: BTreeSet::new(), bytes_read: 0 };
    let text = if reach.language.has_headers() {
        c::bundle(&mut files)?
    } else if reach.is_rust {
        rust::bundle(&mut files)?.into_bytes()
    } else if python::is_python(&reach.language) {
        python::bundle(&mut files)?
    } else {
        files.bytes(&reach.path)?
    };
    if text.len() as u64 > MAX_BYTES {
        return Err(too_large(source));
    }
    let (source, language) = (reach.path.clone(), reach.language.id.clone());
    Ok(Bundle { text, inlined: files.inlined, source, language })
}

impl Bundle {
    /// Whether writing to `path` would destroy one of its parts.
    pub fn is_made_from(&self, path: &Path) -> bool {
        let Ok(real) = path.real_path() else { return false };
        self.inlined.contains(&real) || self.source.real_path().is_ok_and(|own| own == real)
    }
}

/// Reads the parts of a bundle, and keeps the list of them.
struct Files<'a> {
    reach: &'a Reach,
    inlined: BTreeSet<PathBuf>,
    bytes_read: u64,
}

impl Files<'_> {
    /// Without a byte order mark and with plain line breaks, since files saved differently are joined.
    fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let real = self.reach.require(path)?;
        let mut bytes = Vec::new();
        let file = File::open(&real).at(path)?;
        clean_reader(file).take(MAX_BYTES + 1).read_to_end(&mut bytes).at(path)?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MAX_BYTES {
            return Err(too_large(&self.reach.path));
        }
        if path != self.reach.path {
            self.inlined.insert(real);
        }
        Ok(bytes)
    }

    fn text(&mut self, path: &Path) -> Result<String> {
        String::from_utf8(self.bytes(path)?)
            .map_err(|_| Error::at(path, "is not UTF-8; save it as UTF-8"))
    }
}

fn too_large(source: &Path) -> Error {
    Error::at(source, "with its libraries, it is larger than the limit of 16 MiB for a source")
}

fn check_depth(depth: usize, path: &Path) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::at(path, "includes itself without end"));
    }
    Ok(())
}
