//! Recognises a complaint that may be the sandbox's doing, and says which setting would cure it.

use std::path::Path;

const NOT_WRITABLE: &[&str] = &["Read-only file system", "EROFS"];
const NOT_READABLE: &[&str] = &["Permission denied", "permission denied", "EACCES", "AccessDenied"];
const NO_LIBRARY: &[&str] = &[
    "ModuleNotFoundError",
    "MODULE_NOT_FOUND",
    "file not found for module",
    "cannot load such file",
    "' file not found",
];
const NO_VARIABLE: &[&str] =
    &["KeyError", "environ", "getenv", "env::var", "env!", "not set", "unbound variable"];
/// Every program has these, though not always with the user's values.
const ALWAYS_SET: &[&str] = &["HOME", "TMPDIR", "PATH", "LANG", "ONLINE_JUDGE"];

/// Advice for a program that failed and printed `text`.
pub fn denial_hint(text: &str) -> Option<String> {
    let line_with = |markers: &[&str]| {
        text.lines().find(|line| markers.iter().any(|marker| line.contains(marker)))
    };
    if line_with(NOT_WRITABLE).is_some() {
        return Some("the sandbox lets a program write only in its working folder".into());
    }
    if let Some(line) = line_with(NOT_READABLE) {
        return Some(match last_path_in(line) {
            Some(path) => hidden_path_hint(path),
            None => "if the sandbox hid a file that the program needs, add its folder to `readable` in judge.toml".into(),
        });
    }
    let lacks_header =
        |line: &str| line.contains("fatal error: ") && line.contains("No such file or directory");
    if line_with(NO_LIBRARY).is_some() || text.lines().any(lacks_header) {
        return Some(
            "if it is in a library of yours, put include = [\"FOLDER\"] in judge.toml".into(),
        );
    }
    let variable = dropped_variable_in(text)?;
    Some(format!(
        "programs do not get the variable {variable}; to allow it, put pass_env = [\"{variable}\"] in judge.toml"
    ))
}

pub fn hidden_path_hint(path: &Path) -> String {
    format!(
        "the sandbox hides {}; to allow it, put readable = [{:?}] in judge.toml",
        path.display(),
        if path.is_dir() { path } else { path.parent().unwrap_or(path) }
    )
}

/// Compilers name the source first, and then the file that they could not read.
fn last_path_in(line: &str) -> Option<&Path> {
    let parts = line.split(['\'', '"', '`', '(', ')', ':', '‘', '’']);
    let paths = parts.filter_map(|part| Some(Path::new(part[part.find('/')?..].trim_end())));
    paths.filter(|path| path.parent().is_some()).rfind(|path| path.exists())
}

/// A variable that the judge has, and that a complaint about a missing one names.
fn dropped_variable_in(text: &str) -> Option<&str> {
    let complaints = text.lines().filter(|line| NO_VARIABLE.iter().any(|word| line.contains(word)));
    let mut words =
        complaints.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.find(|word| {
        word.len() > 1 && !ALWAYS_SET.contains(word) && std::env::var_os(word).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hidden_path_is_named_with_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("my lib.h");
        std::fs::write(&file, "").unwrap();
        let path = file.display();
        for complaint in [
            format!("a.c:1:10: fatal error: {path}: Permission denied"),
            format!("PermissionError: [Errno 13] Permission denied: '{path}'"),
            format!("go: open {path}: permission denied"),
        ] {
            let hint = denial_hint(&complaint).unwrap();
            assert!(hint.contains(&format!("readable = [{:?}]", folder.path())), "{hint}");
        }
        assert_eq!(denial_hint("KeyError: 'NO_SUCH_VARIABLE'"), None);
    }
}
