//! A language's tools on this machine: where they really are, and what they must read.

use super::Language;
use super::installation::Installation;
use crate::cache::{Cache, Key};
use crate::error::{Error, ErrorKind, Result};
use crate::os::{files, paths};
use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

#[derive(Debug, Clone)]
pub struct Toolchain {
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    /// Where the user's own headers and modules are looked for, in order.
    pub libraries: Vec<PathBuf>,
    /// `NAME=value` entries, the whole environment of its programs.
    pub environment: Vec<OsString>,
    /// Changes when the tools do.
    pub identity: String,
}

impl Toolchain {
    pub fn locate(language: &Language, cache: &Cache) -> Result<Self> {
        let missing = |what: &str| {
            let install = if language.install.is_empty() { what } else { &language.install };
            let message =
                format!("{} needs `{what}`, which was not found; install {install}", language.name);
            Error::of_kind(ErrorKind::MissingToolchain, message)
        };
        let mut installations = Vec::new();
        let mut first_failure = None;
        for name in &language.tools {
            let Some(found) = find_on_path(name) else { continue };
            match Installation::of(name, &found, cache) {
                Ok(installation) => {
                    installations.push(installation);
                    break;
                }
                // A passing shortage must not change which tool is used.
                Err(error) if error.kind() == ErrorKind::Machine => return Err(error),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        if installations.is_empty() {
            return Err(first_failure.unwrap_or_else(|| missing(&language.tools[0])));
        }
        for name in &language.needs {
            let found = find_on_path(name).ok_or_else(|| missing(name))?;
            installations.push(Installation::of(name, &found, cache)?);
        }
        let mut toolchain = Self::from_installations(&installations, &language.env);
        let further = language.readable.iter().filter_map(|pattern| glob::glob(pattern).ok());
        toolchain.readable.extend(further.flatten().flatten());
        Ok(toolchain)
    }

    /// The toolchain behind a command's first argument.
    pub fn of_command(name: &str, cache: &Cache) -> Result<Self> {
        let Some(found) = find_on_path(name) else {
            let cause = if Path::new(name).is_file() && name.contains(is_separator) {
                "is not executable"
            } else {
                "command not found"
            };
            return Err(Error::of_kind(ErrorKind::MissingToolchain, format!("{name}: {cause}")));
        };
        let mut installation = Installation::of(name, &found, cache)?;
        // Only a tool on the user's own PATH is trusted to say what else it needs.
        if !name.contains(is_separator) {
            installation.add_interpreter();
        }
        Ok(Self::from_installations(&[installation], &[]))
    }

    fn from_installations(installations: &[Installation], extra: &[String]) -> Self {
        let mut identity = Key::new("toolchain");
        let mut folders = Vec::new();
        let mut environment: Vec<OsString> = vec!["LANG=C.UTF-8".into(), "ONLINE_JUDGE=1".into()];
        for installation in installations {
            identity.add_stamp(&installation.program).add_value(&installation.environment);
            folders.push(installation.program.parent().unwrap_or(Path::new("/")).into());
            environment.extend(installation.environment.iter().map(OsString::from));
        }
        folders.extend(paths::system_folders().into_iter().map(OsString::from));
        let mut search_path = OsString::from("PATH=");
        search_path.push(folders.join(paths::LIST_SEPARATOR.as_ref()));
        environment.push(search_path);
        for entry in extra {
            let name = entry.split_inclusive('=').next().unwrap_or(entry);
            environment.retain(|other| !other.as_encoded_bytes().starts_with(name.as_bytes()));
            environment.push(entry.into());
        }
        Self {
            program: installations[0].program.clone(),
            readable: installations.iter().flat_map(|one| one.readable.clone()).collect(),
            libraries: Vec::new(),
            environment,
            identity: identity.finish(),
        }
    }
}

/// The program that a shell would run for `name`, passing over compiler caches.
pub fn find_on_path(name: &str) -> Option<PathBuf> {
    if name.contains(is_separator) {
        let mut files = paths::program_files(std::path::absolute(name).ok()?).into_iter();
        return files.find(|path| files::is_executable(path));
    }
    let search_path = match std::env::var_os("PATH") {
        Some(list) => std::env::split_paths(&list).collect(),
        None => paths::system_folders(),
    };
    let is_cache = |path: &Path| {
        path.read_link()
            .is_ok_and(|target| target.ends_with("ccache") || target.ends_with("sccache"))
    };
    // A relative entry would let a downloaded folder supply the compiler.
    let folders = search_path.into_iter().filter(|folder| folder.is_absolute());
    folders
        .flat_map(|folder| paths::program_files(folder.join(name)))
        .find(|path| files::is_executable(path) && !is_cache(path))
}
