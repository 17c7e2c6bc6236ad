//! Paths that stay unreadable even inside a readable folder.

use crate::os::RealPath;
use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};

/// Case files and the judge's own folders, with links resolved.
#[derive(Debug, Clone, Default)]
pub struct Secrets(BTreeSet<PathBuf>);

impl Secrets {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut real_folders: HashMap<&Path, Option<PathBuf>> = HashMap::new();
        let resolve = |path: &'a Path| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => {
                let real = || Path::new(".").join(folder).real_path().ok();
                Some(real_folders.entry(folder).or_insert_with(real).as_ref()?.join(name))
            }
            _ => path.real_path().ok(),
        };
        Self(paths.into_iter().filter_map(resolve).collect())
    }

    pub fn contains(&self, real_path: &Path) -> bool {
        self.0.contains(real_path)
    }

    /// Whether `real_path` is a secret, or a folder with one beneath it.
    pub fn lie_under(&self, real_path: &Path) -> bool {
        let mut later = self.0.range::<Path, _>((Bound::Included(real_path), Bound::Unbounded));
        later.next().is_some_and(|secret| secret.starts_with(real_path))
    }
}
