//! Keeps the cache under its limit, least recently used first.

use super::{Cache, LAUNCHERS, STAGING};
use crate::os::files;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// This file gains a byte for each `GROWTH_UNIT` added, which spares measuring the cache often.
const GROWTH: &str = "growth";
const GROWTH_UNIT: u64 = 64 << 10;
/// A new staging folder is not locked for its first moment.
const GRACE: Duration = Duration::from_secs(10);

struct Item {
    last_used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl Cache {
    pub fn size(&self) -> u64 {
        self.items().iter().map(|item| item.bytes).sum()
    }

    /// Removes all that is not in use, and returns the bytes freed.
    pub fn clean(&self) -> u64 {
        self.trim_to(0)
    }

    /// Notes that `bytes` were added, and trims when the room left for growth is used up.
    pub fn record_growth(&self, bytes: u64) {
        let Ok(mut tally) = File::options().append(true).create(true).open(self.root.join(GROWTH))
        else {
            return;
        };
        let _ = tally.write_all(&vec![b'.'; bytes.div_ceil(GROWTH_UNIT) as usize]);
        let room = self.limit / 8;
        if tally.stream_position().is_ok_and(|units| units * GROWTH_UNIT > room) {
            let _ = tally.set_len(0);
            self.trim_to(self.limit - room);
        }
    }

    fn trim_to(&self, target: u64) -> u64 {
        self.release_old_pins();
        let mut items = self.items();
        items.sort_by_key(|item| item.last_used);
        let total: u64 = items.iter().map(|item| item.bytes).sum();
        let mut freed = 0;
        for item in items {
            let is_staging = item.path.starts_with(self.root.join(STAGING));
            let is_due = if is_staging {
                item.last_used.elapsed().is_ok_and(|age| age > GRACE)
            } else {
                total - freed > target
            };
            if is_due && self.remove(&item.path).is_some() {
                freed += item.bytes;
            }
        }
        freed
    }

    fn remove(&self, path: &Path) -> Option<()> {
        if !path.symlink_metadata().ok()?.is_dir() {
            return fs::remove_file(path).ok();
        }
        let claim = files::claim_folder(path)?;
        // Moved aside first, so that a kill cannot leave half an entry under its name.
        let bin = self.stage().ok()?;
        fs::rename(path, bin.path().join("entry")).ok()?;
        drop(claim);
        files::empty_folder(bin.path()).ok()
    }

    fn items(&self) -> Vec<Item> {
        let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
        let is_kind = |kind: &fs::DirEntry| {
            kind.file_name() != LAUNCHERS && kind.file_type().is_ok_and(|t| t.is_dir())
        };
        let measure = |entry: fs::DirEntry| {
            let last_used = entry.metadata().ok()?.modified().ok()?;
            let path = entry.path();
            Some(Item { last_used, bytes: files::disk_usage(&path).0, path })
        };
        let kinds = entries(&self.root).filter(is_kind);
        kinds.flat_map(|kind| entries(&kind.path())).filter_map(measure).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Context;

    #[test]
    fn stays_under_its_limit_and_spares_entries_in_use() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path(), 1 << 20).unwrap();
        let fill = |path: &Path| fs::write(path.join("file"), vec![1; 100 << 10]).at(path);
        let held = cache.get_or_make("kind", "held", fill).unwrap();
        for number in 0..40 {
            cache.get_or_make("kind", &number.to_string(), fill).unwrap();
            assert!(cache.size() <= 1 << 20);
        }
        assert!(cache.get("kind", "0").is_none() && cache.get("kind", "39").is_some());
        cache.clean();
        assert!(held.path().join("file").exists() && cache.get("kind", "39").is_none());
    }
}
