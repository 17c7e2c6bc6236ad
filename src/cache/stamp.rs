//! Tells that a file has changed, without reading it.

use crate::os::files::Version;
use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::path::Path;

/// Differs after any write, replacement or change of permissions. A missing file has the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(Version);

impl Stamp {
    /// Follows links.
    pub fn of(path: &Path) -> Self {
        path.metadata().map(|metadata| Self::from(&metadata)).unwrap_or_default()
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self(Version::of(metadata))
    }
}
