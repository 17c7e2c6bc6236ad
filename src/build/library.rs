//! The CS50 library, for a source that includes cs50.h: the installed one, or else a stand-in.

use super::template::Values;
use super::unit::Unit;
use crate::cache::Key;
use crate::exec::FileSet;
use crate::text::read_text;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub const HEADER_NAME: &str = "cs50.h";
pub const SOURCE_NAME: &str = "cs50.c";
pub const STAND_IN: [(&str, &str); 2] =
    [(HEADER_NAME, include_str!("library/cs50.h")), (SOURCE_NAME, include_str!("library/cs50.c"))];
/// Named by a relative path, its files stay out of a build's inputs; `identify` covers them.
const STAND_IN_FOLDER: &str = "cs50";
const PREFIXES: [&str; 2] = ["/usr/local", "/usr"];
const MAX_HEADERS: usize = 64;

/// The library's file, if it is installed with its header.
pub fn installed() -> Option<PathBuf> {
    PREFIXES.iter().find_map(|prefix| installed_under(Path::new(prefix)))
}

fn installed_under(prefix: &Path) -> Option<PathBuf> {
    prefix.join("include").join(HEADER_NAME).is_file().then_some(())?;
    let folders = ["lib", "lib64", &format!("lib/{}-linux-gnu", std::env::consts::ARCH)]
        .map(|folder| prefix.join(folder));
    let files = folders.iter().flat_map(|f| ["libcs50.so", "libcs50.a"].map(|name| f.join(name)));
    files.into_iter().find(|file| file.is_file())
}

/// Adds whatever `supply` depends on.
pub fn identify(unit: &Unit, key: &mut Key) {
    match is_wanted(unit).then(installed) {
        Some(Some(library)) => key.add_stamp(&library),
        Some(None) => key.add(STAND_IN[0].1).add(STAND_IN[1].1),
        None => key,
    };
}

/// Puts files in the working folder, and names them in the compiler's command.
pub fn supply(unit: &Unit, files: &mut FileSet, values: &mut Values) {
    match is_wanted(unit).then(installed) {
        Some(Some(library)) => {
            let folder = library.with_file_name("");
            values.append("flags", &library);
            values.append("flags", format!("-Wl,-rpath,{}", folder.display()));
        }
        Some(None) => {
            let folder = Path::new(STAND_IN_FOLDER);
            for (name, text) in STAND_IN {
                files.add(folder.join(name), text);
            }
            values.append("flags", "-idirafter");
            values.append("flags", folder);
            // The dependency file describes the last source.
            values.set_list("source", [&folder.join(SOURCE_NAME), &unit.path]);
        }
        None => {}
    }
}

/// Whether the source, or a header of its own, includes cs50.h, and no flag links it already.
pub(super) fn is_wanted(unit: &Unit) -> bool {
    if !unit.language.has_headers() || unit.flags().iter().any(|flag| flag == "-lcs50") {
        return false;
    }
    let mut headers = includes(&String::from_utf8_lossy(&unit.clean_contents()), &unit.path);
    // A check names further sources among the flags.
    headers.extend(unit.extras.flags.iter().map(PathBuf::from).filter(|path| path.is_absolute()));
    for index in 0..MAX_HEADERS {
        let Some(header) = headers.get(index) else { break };
        let further = includes(&read_text(header).unwrap_or_default(), header);
        headers.extend(further);
    }
    headers.iter().any(|header| header.file_name() == Some(OsStr::new(HEADER_NAME)))
}

/// Where the headers that `text` includes would be, were they beside its file.
fn includes(text: &str, file: &Path) -> Vec<PathBuf> {
    let header = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        Some(file.with_file_name(rest.split(['"', '<', '>']).nth(1)?))
    };
    text.lines().filter_map(header).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn only_directives_count_as_includes() {
        let text = "// #include <a.h>\n # include\t<cs50.h> // x\n#include\"sub/b.h\"\n";
        assert_eq!(includes(text, Path::new("/d/m.c")), ["/d/cs50.h", "/d/sub/b.h"].map(Path::new));
    }

    #[test]
    fn an_installation_has_both_header_and_library() {
        let prefix = tempfile::tempdir().unwrap();
        let add = |name: &str| {
            let path = prefix.path().join(name);
            fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, "")).unwrap();
        };
        add("include/cs50.h");
        assert_eq!(installed_under(prefix.path()), None);
        add("lib64/libcs50.a");
        assert_eq!(installed_under(prefix.path()), Some(prefix.path().join("lib64/libcs50.a")));
    }
}
