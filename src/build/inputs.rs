//! The files that a compiler read, and a key that changes when any of them does.

use crate::cache::Key;
use crate::exec::Secrets;
use crate::os::RealPath;
use crate::os::files::Version;
use crate::os::paths;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Inputs {
    /// The user's files, known by their contents.
    pub own: Vec<OsString>,
    /// The toolchain's files, known by their stamps.
    pub installed: Vec<OsString>,
}

impl Inputs {
    /// `recipe` extended by the present state of these files; `None` if one is a secret.
    pub fn key(&self, recipe: &Key, secrets: &Secrets) -> Option<String> {
        let mut key = recipe.clone();
        for path in &self.installed {
            key.add_stamp(path.as_ref());
        }
        for path in self.own.iter().map(Path::new) {
            if path.real_path().is_ok_and(|real| secrets.contains(&real)) {
                return None;
            }
            let contents = path.is_file().then(|| std::fs::read(path).ok()).flatten();
            key.add(path).add_bytes(&[contents.is_some().into()]);
            let contents = contents.unwrap_or_default();
            key.add_bytes(&contents);
            // A new local header takes the place of a system one, though no file read has changed.
            for name in included_names(&contents) {
                key.add_bytes(&[path.with_file_name("").join(name).exists().into()]);
            }
        }
        Some(key.finish())
    }

    /// Whether the user saved a file after `moment`, so that the compiler may have read either version.
    pub fn changed_since(&self, moment: SystemTime) -> bool {
        let changed = |path: &OsString| {
            let (seconds, nanoseconds) =
                Version::of(&Path::new(path).metadata().ok()?).status_changed;
            Some(
                SystemTime::UNIX_EPOCH
                    + Duration::new(seconds.try_into().ok()?, nanoseconds as u32),
            )
        };
        let now = SystemTime::now();
        self.own.iter().filter_map(changed).any(|time| (moment..=now).contains(&time))
    }
}

fn included_names(source: &[u8]) -> impl Iterator<Item = OsString> {
    memchr::memmem::find_iter(source, b"include").filter_map(|start| {
        let line = source[start..].split(|&byte| byte == b'\n').next()?;
        let name = line.split(|byte| matches!(byte, b'"' | b'<' | b'>')).nth(1)?;
        Some(paths::from_bytes(name.to_vec()))
    })
}

/// The prerequisites in a dependency file, as gcc and rustc write it for make.
pub fn prerequisites(rules: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut word = Vec::new();
    let mut is_after_colon = false;
    let mut bytes = rules.iter().copied().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'\\', Some(b'\n')) => drop(bytes.next()),
            (b'\\', Some(b' ' | b'#' | b':')) | (b'$', Some(b'$')) => word.extend(bytes.next()),
            (b':', Some(b' ' | b'\n')) if !is_after_colon => {
                word.clear();
                is_after_colon = true;
            }
            (b' ' | b'\n', _) => {
                let path = PathBuf::from(paths::from_bytes(std::mem::take(&mut word)));
                if is_after_colon && path.is_absolute() {
                    paths.push(path);
                }
                if byte == b'\n' && is_after_colon {
                    break;
                }
            }
            _ => word.push(byte),
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_paths_are_read_back() {
        let rules = b"out/main: /a\\ b/c$$.c /x\\#.h \\\n /usr/y:z.h\n\n/other:\n";
        assert_eq!(prerequisites(rules), ["/a b/c$.c", "/x#.h", "/usr/y:z.h"].map(PathBuf::from));
    }
}
