//! rustc looks for `mod name;` only beside the source, and has no search path for a library's.

use super::unit::Unit;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bmod\s+(\w+)\s*;").expect("the pattern is valid"));

pub fn is_rust(unit: &Unit) -> bool {
    unit.toolchain.program.ends_with("rustc")
}

/// The file of the module `name`, if it is in `folder`.
pub fn module_file(folder: &Path, name: &str) -> Option<PathBuf> {
    let candidates = [folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")];
    candidates.into_iter().find(|path| path.is_file())
}

/// The source's text, followed by that of the modules that it declares.
pub fn with_modules(unit: &Unit) -> String {
    let source = String::from_utf8_lossy(&unit.contents);
    let mut text = source.to_string();
    for declaration in DECLARATION.captures_iter(&source) {
        let mut folders = std::iter::once(&unit.folder).chain(&unit.toolchain.libraries);
        let file = folders.find_map(|folder| module_file(folder, &declaration[1]));
        text.extend(file.and_then(|file| std::fs::read_to_string(file).ok()));
    }
    text
}

/// The links that bring all the source's modules into one folder, each with its target. None are
/// needed unless one of the modules is in a library.
pub fn links(unit: &Unit) -> Vec<(String, PathBuf)> {
    if unit.toolchain.libraries.is_empty() || !is_rust(unit) {
        return Vec::new();
    }
    let source = String::from_utf8_lossy(&unit.contents);
    let mut links = Vec::new();
    let mut uses_library = false;
    for declaration in DECLARATION.captures_iter(&source) {
        let name = &declaration[1];
        let mut folders = std::iter::once(&unit.folder).chain(&unit.toolchain.libraries);
        let Some(folder) = folders.find(|folder| module_file(folder, name).is_some()) else {
            continue;
        };
        uses_library |= *folder != unit.folder;
        for entry in [format!("{name}.rs"), name.to_owned()] {
            let target = folder.join(&entry);
            links.extend(target.exists().then_some((entry, target)));
        }
    }
    if uses_library { links } else { Vec::new() }
}
