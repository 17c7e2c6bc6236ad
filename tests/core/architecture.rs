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

#[test]
fn only_the_executor_knows_of_its_back_end_and_only_that_is_unsafe() {
    let back_end = regex::Regex::new(r"\bLaunchers?\b|\bLandlock\b|linux::|unsafe_code").unwrap();
    let files = ["src", "judge"].into_iter().flat_map(|folder| rust_files(&root().join(folder)));
    for file in files.filter(|file| !file.starts_with(root().join("src/exec"))) {
        let code = code_of(&file);
        assert_eq!(back_end.find(&code).map(|found| found.as_str()), None, "{}", file.display());
    }
}
