//! What Go needs that a row of the language table cannot say.

use super::unit::Unit;
use crate::cache::{Cache, Entry};
use crate::error::Result;
use std::fs;
use std::path::{Path, PathBuf};

/// What a build is taken to add to Go's own cache.
const CACHE_GROWTH: u64 = 4 << 20;

pub fn is_go(unit: &Unit) -> bool {
    unit.toolchain.program.ends_with("go")
}

/// `go build` passes over files with such names.
pub fn ignores(file_name: &str) -> bool {
    file_name.starts_with(['_', '.']) || file_name.ends_with("_test.go")
}

/// The files beside the source that are of its package, and are not programs in their own right.
pub fn companions<'m>(unit: &Unit, modules: &'m [PathBuf]) -> Vec<&'m PathBuf> {
    let is_library = |text: String| text.contains("package main") && !text.contains("func main(");
    let is_companion = |path: &&PathBuf| {
        let name = path.to_string_lossy();
        path.parent() == Some(&unit.folder)
            && **path != unit.path
            && name.ends_with(".go")
            && !name.ends_with("_test.go")
            && fs::read_to_string(path).is_ok_and(is_library)
    };
    modules.iter().filter(is_companion).collect()
}

/// The folder for `GOCACHE`. Without it, every build would compile the standard library again.
pub fn build_cache(cache: &Cache) -> Result<Entry> {
    let entry = cache.store_file("tools", "go", "README", std::io::empty())?;
    cache.record_growth(CACHE_GROWTH);
    Ok(entry)
}

/// The top of the source's module, if the source imports one of the module's own packages.
pub fn imported_module<'u>(unit: &'u Unit) -> Option<&'u Path> {
    let top = unit.folder.ancestors().find(|folder| folder.join("go.mod").is_file())?;
    let manifest = fs::read_to_string(top.join("go.mod")).ok()?;
    let name = manifest.lines().find_map(|line| line.strip_prefix("module "))?;
    let import = format!("\"{}", name.trim().trim_matches('"'));
    memchr::memmem::find(&unit.contents, import.as_bytes()).map(|_| top)
}
