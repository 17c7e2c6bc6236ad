//! The teacher's files that checks.yaml names.

use crate::archive::UnpackLimits;
use crate::cache::Key;
use crate::classroom::tree::{Tree, TreeError, TreeReader};
use crate::classroom::unit_tests::pytest::HOOKS_FILE;
use crate::error::{Context, Error, Result};
use crate::os::RealPath;
use crate::text::read_text;
use std::path::{Component, Path, PathBuf};

const LIMITS: UnpackLimits = UnpackLimits { bytes: 128 << 20, entries: 5000 };

pub struct Fixtures {
    /// That of checks.yaml.
    pub folder: PathBuf,
    /// Of everything that has been read.
    pub digest: Key,
    /// The files that hold what is expected.
    pub answers: Vec<PathBuf>,
    /// The contents of each conftest.py that has been read.
    pub hooks: Vec<Vec<u8>>,
}

impl Fixtures {
    pub fn beside(file: &Path) -> Self {
        let folder = file.with_file_name("");
        Self { folder, digest: Key::new("checks"), answers: Vec::new(), hooks: Vec::new() }
    }

    /// Each lands at the top of the working folder, as `cp -r` would put it.
    pub fn tree(&mut self, names: &[String]) -> Result<Tree> {
        let follow =
            |path: PathBuf| path.real_path().ok().filter(|real| !real.ends_with("__pycache__"));
        let mut reader = TreeReader::new(LIMITS, &follow);
        for name in names {
            let path = self.folder.join(inner_name(name.clone())?);
            let own_name = path.file_name().unwrap_or_default();
            reader
                .add(&path.real_path().at(&path)?, own_name.as_ref())
                .map_err(TreeError::into_error)?;
        }
        self.digest.add(reader.tree.digest());
        let hooks = reader.tree.files().filter(|(path, _)| path.ends_with(HOOKS_FILE));
        self.hooks.extend(hooks.map(|(_, bytes)| bytes.to_vec()));
        Ok(reader.tree)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        let text = read_text(&self.folder.join(inner_name(name.into())?))?;
        self.digest.add(&text);
        Ok(text)
    }

    /// No program may then read it where it lies.
    pub fn mark_as_answer(&mut self, name: &str) {
        self.answers.push(self.folder.join(name));
    }
}

/// `name` in its plainest form, if it stays within its folder.
pub fn inner_name(name: String) -> Result<String> {
    let path: PathBuf = Path::new(&name).components().filter(|c| *c != Component::CurDir).collect();
    let is_inner = path.components().all(|part| matches!(part, Component::Normal(_)));
    if !is_inner || path.file_name().is_none() {
        return Err(Error::new(format!("{name:?} is not within the folder")));
    }
    Ok(path.display().to_string())
}
