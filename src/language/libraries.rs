//! Gives a toolchain the user's libraries, and the variables that the user chose to pass on.

use super::{Language, Toolchain};
use crate::cache::Key;
use crate::os::RealPath;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

impl Toolchain {
    /// Puts `include` on the search path of `language`, before what its variables list already.
    pub fn add_libraries(&mut self, language: &Language, include: &[PathBuf]) {
        self.libraries.extend_from_slice(include);
        for (index, variable) in language.path_variables.iter().enumerate() {
            let listed = paths_in(variable);
            // These hold compiled code for the linker and the loader, and no sources.
            if variable.ends_with("LIBRARY_PATH") {
                self.readable.extend(listed.iter().filter(|path| !is_above_home(path)).cloned());
            } else {
                self.libraries.extend_from_slice(&listed);
            }
            let added = if index == 0 { include } else { &[] };
            if let Ok(value) = env::join_paths(added.iter().chain(&listed))
                && !value.is_empty()
            {
                self.set_variable(variable, value);
            }
        }
    }

    /// Gives its programs these variables of the judge's own environment.
    pub fn pass_on(&mut self, variables: &[String]) {
        for variable in variables {
            if let Some(value) = env::var_os(variable) {
                self.set_variable(variable, value);
            }
        }
    }

    fn set_variable(&mut self, name: &str, value: OsString) {
        let mut entry = OsString::from(format!("{name}="));
        self.environment
            .retain(|old| !old.as_encoded_bytes().starts_with(entry.as_encoded_bytes()));
        entry.push(value);
        self.identity = Key::new("toolchain").add(&self.identity).add(&entry).finish();
        self.environment.push(entry);
    }
}

/// Real paths, since programs start in another folder. An empty entry is the stray colon that
/// `X=$X:/new` leaves, and names no library.
fn paths_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    let named = env::split_paths(&value).filter(|path| !path.as_os_str().is_empty());
    named.filter_map(|path| path.real_path().ok()).collect()
}

/// Whether granting all of `folder` would give away the user's whole home.
pub fn is_above_home(folder: &std::path::Path) -> bool {
    env::home_dir().is_some_and(|home| home.starts_with(folder))
}
