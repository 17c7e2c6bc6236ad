//! Folders that a language's flags name. A compiler starts in a folder of its own and without a
//! shell, so `-Ilib` and `-I~/lib` would mean nothing to it.

use crate::language::Row;
use crate::os::RealPath;
use std::path::{Path, PathBuf};

const PATH_OPTIONS: [&str; 6] = ["-isystem", "-iquote", "-idirafter", "-include", "-I", "-L"];

/// Gives the full path wherever `row`, from the settings file at `file`, names an existing one.
/// Returns those paths. Any other relative folder is taken to start at the source's, as is every
/// one in the user's own file, which is far from any solution.
pub fn resolve_all(row: &mut Row, file: &Path, is_own_file: bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let lists = [&mut row.flags, &mut row.debug_flags, &mut row.extra_flags, &mut row.base_flags];
    for list in lists.into_iter().flatten() {
        let mut waiting_option = None;
        for flag in &mut list.0 {
            let attached = PATH_OPTIONS.into_iter().find(|option| flag.starts_with(option));
            let (option, start) = match (waiting_option.take(), attached) {
                (Some(option), _) => (option, 0),
                (None, Some(option)) => (option, option.len()),
                (None, None) => continue,
            };
            let written = &flag[start..];
            if written.is_empty() {
                waiting_option = Some(option);
                continue;
            }
            let is_relative = !written.starts_with(['{', '~']) && !Path::new(written).has_root();
            let real = super::full_path(file, written.as_ref()).real_path().ok();
            match real.filter(|_| !(is_relative && is_own_file)) {
                Some(real) => {
                    flag.replace_range(start.., &real.to_string_lossy());
                    found.push(real);
                }
                // `-include` searches for its file, as `#include` does.
                None if is_relative && option != "-include" => {
                    flag.insert_str(start, "{dir}/");
                }
                None => {}
            }
        }
    }
    found
}
