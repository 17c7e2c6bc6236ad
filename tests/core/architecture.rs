//! The rules of docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect();
    }
    Vec::from_iter(path.extension().filter(|extension| *extension == "rs").map(|_| path.to_owned()))
}

/// A file's lines, without those that are comments.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The modules in the order of the manual's table, so that the table cannot go out of date.
fn documented_order() -> Vec<String> {
    let manual = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = manual.lines().skip_while(|line| !line.starts_with("| Modules"));
    let rows = table.take_while(|line| line.starts_with('|'));
    let first_cells = rows.map(|row| row.split('|').nth(1).unwrap());
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    let order = documented_order();
    let import = regex::Regex::new(r"\bcrate::(\w+|\{)").unwrap();
    let mut upward = Vec::new();
    for entry in fs::read_dir(root().join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let place = order.iter().position(|name| name == module);
        let place = place.unwrap_or_else(|| panic!("docs/architecture.md does not list {module}"));
        for file in rust_files(&path) {
            for found in import.captures_iter(&code_of(&file)) {
                if !order[..=place].iter().any(|allowed| *allowed == found[1]) {
                    upward.push(format!("{} uses {}", file.display(), &found[0]));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

/// Asserts that `pattern` is in no file of the product, except under the `allowed` paths.
#[track_caller]
fn assert_only_in(allowed: &[&str], pattern: &str) {
    let pattern = regex::Regex::new(pattern).unwrap();
    let is_allowed =
        |file: &PathBuf| allowed.iter().any(|path| file.starts_with(root().join(path)));
    let files = ["src", "judge"].into_iter().flat_map(|folder| rust_files(&root().join(folder)));
    for file in files.filter(|file| !is_allowed(file)) {
        let code = code_of(&file);
        assert_eq!(pattern.find(&code).map(|found| found.as_str()), None, "{}", file.display());
    }
}

#[test]
fn only_the_executor_knows_of_its_back_ends() {
    assert_only_in(&["src/exec"], r"\bLaunchers?\b|\bLandlock\b|linux::");
}

#[test]
fn only_the_back_ends_and_two_files_of_os_are_unsafe() {
    let allowed = [
        "src/exec/linux",
        "src/exec/portable",
        "src/exec/unix",
        "src/exec/windows/job_object.rs",
        "src/os/unix/signals.rs",
        "src/os/windows/calls.rs",
    ];
    assert_only_in(&allowed, "unsafe_code");
}

#[test]
fn paths_are_resolved_in_the_way_that_suits_windows_too() {
    // A server runs only on Linux.
    let allowed =
        ["src/os", "src/exec/linux", "src/exec/unix", "src/server", "judge/commands/server"];
    assert_only_in(&allowed, r"\.canonicalize\(\)");
}
