//! Changes a case that the user keeps as files of their own.

use crate::error::{Context, Error, Result};
use crate::host::Host;
use crate::model::Case;
use crate::os::RealPath;
use crate::os::files::replacement_in;
use crate::text::read_text;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Anything longer is no text to edit by hand.
const MAX_EDITED_BYTES: u64 = 64 << 10;

#[derive(Debug, Clone, PartialEq)]
pub struct CaseFiles {
    pub input: PathBuf,
    /// It may not exist yet.
    pub answer: PathBuf,
}

impl CaseFiles {
    /// `None` for a case that is generated, unpacked or kept inside another tool's file.
    pub fn of(host: &Host, case: &Case) -> Option<Self> {
        let input = case.input.path().filter(|path| !path.starts_with(host.cache.root()))?;
        let answer = match &case.answer {
            Some(answer) => answer.path()?.to_owned(),
            None if input.extension()? == "in" => input.with_extension("out"),
            None => return None,
        };
        Some(Self { input: input.to_owned(), answer })
    }

    /// The input and the answer.
    pub fn read(&self) -> Result<[String; 2]> {
        let read = |path: &Path| match path.metadata() {
            Err(_) => Ok(String::new()),
            Ok(file) if file.len() > MAX_EDITED_BYTES => {
                Err(Error::at(path, "is larger than 64 KiB; open it in an editor"))
            }
            Ok(_) => read_text(path),
        };
        Ok([read(&self.input)?, read(&self.answer)?])
    }

    /// A case that had no answer keeps none while `answer` is empty.
    pub fn write(&self, input: &str, answer: &str) -> Result<()> {
        if !answer.is_empty() || self.answer.exists() {
            replace(&self.answer, answer.as_bytes())?;
        }
        replace(&self.input, input.as_bytes())
    }

    /// `output` is `None` if the program printed nothing.
    pub fn accept(&self, output: Option<&Path>) -> Result<()> {
        let printed = output.map(|path| std::fs::read(path).at(path)).transpose()?;
        replace(&self.answer, &printed.unwrap_or_default())
    }
}

/// In one step, so that a full disk loses nothing and a watcher never reads half.
fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let real = path.real_path().unwrap_or_else(|_| Path::new(".").join(path));
    let mut draft = replacement_in(&real.with_file_name(""), &real).at(path)?;
    draft.write_all(contents).at(path)?;
    draft.persist(&real).map(drop).map_err(|failure| Error::at(path, failure.error))
}
