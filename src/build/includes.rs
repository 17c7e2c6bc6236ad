//! Where a C or C++ compiler finds the user's own headers.

use super::modules;
use super::unit::Unit;
use crate::exec::Secrets;
use crate::os::RealPath;
use crate::text::{HeaderName, c_lines};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// In the order in which the compiler searches their folders.
const SEARCH_FLAGS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];
const MAX_HEADERS: usize = 2_000;
const MAX_HEADER_BYTES: u64 = 16 << 20;

/// The values of `flag`, whether written as `-Ilib` or as `-I lib`.
pub fn values_of<'a>(flags: &'a [String], flag: &'a str) -> impl Iterator<Item = &'a str> {
    flags.iter().enumerate().filter_map(move |(index, word)| match word.strip_prefix(flag)? {
        "" => flags.get(index + 1).map(String::as_str),
        joined => Some(joined),
    })
}

/// `flags` as a site would have them: with no search path and no macro of the user's.
pub fn without_own_set_up(flags: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = flags.iter();
    while let Some(word) = words.next() {
        let own_flags = SEARCH_FLAGS.iter().chain(&["-D", "-include"]);
        match own_flags.filter_map(|flag| word.strip_prefix(flag)).next() {
            Some("") => _ = words.next(),
            Some(_) => {}
            None => kept.push(word.clone()),
        }
    }
    kept
}

/// The folders that are searched for a header, other than the system's.
pub fn search_path(flags: &[String], libraries: &[PathBuf]) -> Vec<PathBuf> {
    let named = SEARCH_FLAGS.iter().flat_map(|flag| values_of(flags, flag)).map(PathBuf::from);
    named.chain(libraries.iter().cloned()).collect()
}

/// The real path of the header that the file at `includer` names.
pub fn find_header(header: HeaderName, includer: &Path, search: &[PathBuf]) -> Option<PathBuf> {
    let beside = includer.parent().filter(|_| header.is_quoted);
    let folders = beside.into_iter().chain(search.iter().map(PathBuf::as_path));
    folders.map(|folder| folder.join(header.name)).find(|path| path.is_file())?.real_path().ok()
}

/// The headers that a source reaches by relative paths, as in `#include "../lib/dsu.hpp"`.
pub(super) fn named_by_path(unit: &Unit, secrets: &Secrets) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let mut pending = vec![unit.path.clone()];
    while let Some(includer) = pending.pop().filter(|_| found.len() < MAX_HEADERS) {
        for line in c_lines(&std::fs::read(&includer).unwrap_or_default()) {
            let relative = line.included().filter(|header| !header.name.starts_with('/'));
            let Some(path) = relative.and_then(|header| find_header(header, &includer, &[])) else {
                continue;
            };
            let is_header = modules::is_module(&path, &unit.language.modules)
                && !secrets.contains(&path)
                && path.metadata().is_ok_and(|file| file.len() <= MAX_HEADER_BYTES);
            if is_header && found.insert(path.clone()) {
                pending.push(path);
            }
        }
    }
    found
}
