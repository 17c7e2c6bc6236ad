//! The steps that look at files.

use super::CheckRun;
use crate::cache::sha256;
use crate::classroom::arrange::not_found;
use crate::classroom::failure::{Failure, StepResult};
use crate::classroom::suite::Contents;
use crate::compare::{Rules, common_prefix};
use crate::error::Context;
use glob::Pattern;
use std::path::{Path, PathBuf};

impl CheckRun<'_> {
    /// `name` may be a pattern.
    pub(super) fn find_file(&mut self, name: &str) -> StepResult {
        self.log.push(format!("checking that {name} exists..."));
        let tree = self.tree()?;
        let matches = |pattern: Pattern| tree.paths().any(|path| pattern.matches_path(path));
        if tree.contains(name.as_ref()) || Pattern::new(name).is_ok_and(matches) {
            return Ok(());
        }
        Err(Failure::new(not_found(name, tree)).into())
    }

    /// Without a name, the program's source.
    pub(super) fn find_source(&mut self, name: Option<&String>) -> StepResult<PathBuf> {
        let path = match name {
            Some(name) => PathBuf::from(name),
            None => self.submission.source.clone().map_err(Failure::new)?,
        };
        let tree = self.tree()?;
        if tree.file(&path).is_none() {
            return Err(Failure::new(not_found(&path.display().to_string(), tree)).into());
        }
        self.log.push(format!("checking that {} exists...", path.display()));
        Ok(path)
    }

    pub(super) fn compare_file(&mut self, name: &Path, expected: &Contents) -> StepResult {
        let label = name.display().to_string();
        self.log.push(format!("checking the contents of {label}..."));
        let Some(actual) = self.tree()?.file(name).cloned() else {
            return Err(Failure::new(format!("{label} was not written")).into());
        };
        let failure = match expected {
            Contents::Text(text) => {
                let rules = Rules::of(&self.settings);
                let Some(failure) = Failure::between(text, &actual, &label, &rules) else {
                    return Ok(());
                };
                failure
            }
            Contents::Bytes(bytes) if *bytes == actual => return Ok(()),
            Contents::Bytes(bytes) => Failure::new(format!(
                "differs at offset {}; it has {} bytes, of {} expected",
                common_prefix(bytes, &actual),
                actual.len(),
                bytes.len(),
            )),
            Contents::Sha256(digest) => {
                if sha256(&actual[..]).doing("hash a file")? == *digest {
                    return Ok(());
                }
                Failure::new("does not have the expected contents")
            }
        };
        let reason = format!("{label}: {}", failure.reason);
        Err(Failure { reason, printed: actual.to_vec(), ..failure }.into())
    }
}
