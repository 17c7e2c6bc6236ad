//! The problems embedded in the binary. Each is unpacked into the cache when first used.

use crate::cache::Cache;
use crate::error::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Bundle {
    pub name: &'static str,
    digest: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

pub static BUNDLES: &[Bundle] = include!(concat!(env!("OUT_DIR"), "/bundles.rs"));

impl Bundle {
    /// Letter case does not matter, and `_` stands for `-`.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.replace('_', "-");
        BUNDLES.iter().find(|bundle| bundle.name.eq_ignore_ascii_case(&name))
    }

    pub fn unpack(&self, cache: &Cache) -> Result<PathBuf> {
        let fill = |folder: &Path| {
            self.files.iter().try_for_each(|(name, bytes)| {
                let path = folder.join(self.name).join(name);
                fs::create_dir_all(path.with_file_name(""))
                    .and_then(|()| fs::write(&path, bytes))
                    .at(&path)
            })
        };
        Ok(cache.pin(cache.get_or_make("problem", self.digest, fill)?).join(self.name))
    }
}
