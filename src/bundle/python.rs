//! Python: the user's modules are carried as strings and imported from there, so each keeps its
//! own names, its `__name__` and the moment at which it runs.

use super::Files;
use crate::error::Result;
use crate::language::Language;
use regex::Regex;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

/// It also matches inside a string, which at worst carries a module in vain.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|[^\n#;]*)",
    )
    .expect("the pattern is valid")
});
/// What must stay first: comments such as `#!`, and `__future__` imports with a docstring above.
static PREAMBLE: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
    let future = r"(?s:.*\n)?from __future__ import[ \t]*(?:\([^)]*\))?.*\n";
    regex::bytes::Regex::new(&format!(r"(?-u)\A(?:{future}|(?:#.*\n)*)"))
        .expect("the pattern is valid")
});
const IMPORTER: &str = include_str!("python_importer.py");

pub fn is_python(language: &Language) -> bool {
    language.modules.iter().any(|pattern| pattern == "*.py")
}

struct Module {
    is_package: bool,
    source: String,
}

pub fn bundle(files: &mut Files) -> Result<Vec<u8>> {
    let main = files.bytes(&files.reach.path)?;
    let modules = imported_modules(files, &String::from_utf8_lossy(&main))?;
    if modules.is_empty() {
        return Ok(main);
    }
    let mut carried = String::from("_bundle({\n");
    for (name, module) in modules {
        let source = module.source.replace('\\', r"\\").replace("\"\"\"", r#"\"\"\""#);
        let is_package = if module.is_package { "True" } else { "False" };
        carried +=
            &format!("\"{name}\": ({is_package}, \"\"\"\\\n{}\n\"\"\"),\n", source.trim_end());
    }
    carried += "})\ndel _bundle\n";
    let (preamble, rest) = main.split_at(PREAMBLE.find(&main).map_or(0, |found| found.end()));
    Ok([preamble, IMPORTER.as_bytes(), carried.as_bytes(), rest].concat())
}

/// The user's own modules that `main` may come to import, by their full names.
fn imported_modules(files: &mut Files, main: &str) -> Result<BTreeMap<String, Module>> {
    let reach = files.reach;
    // What pip installed is left to the site, like the standard library.
    let is_own = |folder: &&PathBuf| !folder.ends_with("site-packages");
    let mut roots = vec![reach.folder().to_owned()];
    roots.extend(reach.libraries.iter().filter(is_own).cloned());
    let mut modules = BTreeMap::new();
    let mut pending = names_imported(main, "");
    while let Some(name) = pending.pop() {
        let Some(path) = file_of(&name, &roots).filter(|_| !modules.contains_key(&name)) else {
            continue;
        };
        if path == reach.path {
            continue;
        }
        let source = files.text(&path)?;
        let is_package = path.ends_with("__init__.py");
        let parent = name.rsplit_once('.').map_or("", |(parent, _)| parent);
        pending.extend(names_imported(&source, if is_package { &name } else { parent }));
        if is_package && source.contains("__all__") {
            // `from package import *` imports the modules that this list names.
            let listed = source.split(['"', '\'']).filter(|word| is_dotted_name(word));
            pending.extend(listed.map(|word| format!("{name}.{word}")));
        }
        modules.insert(name, Module { is_package, source });
    }
    // A folder needs no __init__.py to be a package.
    for name in modules.keys().flat_map(|name| with_parents(name)).collect::<Vec<_>>() {
        modules.entry(name).or_insert(Module { is_package: true, source: String::new() });
    }
    Ok(modules)
}

fn file_of(name: &str, roots: &[PathBuf]) -> Option<PathBuf> {
    let relative = name.replace('.', "/");
    let in_root = |root: &PathBuf| {
        [root.join(&relative).join("__init__.py"), root.join(format!("{relative}.py"))]
    };
    roots.iter().flat_map(in_root).find(|path| path.is_file())
}

/// The full names of whatever could be a module in the imports of `source`, which is in `package`.
fn names_imported(source: &str, package: &str) -> Vec<String> {
    let mut names = Vec::new();
    for import in IMPORT.captures_iter(&source.replace("\\\n", " ")) {
        let base = import.get(1).map(|written| absolute_name(written.as_str(), package));
        let lines = import[2].lines().map(|line| line.split('#').next().unwrap_or_default());
        for item in lines.flat_map(|line| line.split([',', '(', ')'])) {
            let Some(item) = item.split_whitespace().next() else { continue };
            let full = base.as_ref().map_or(item.to_owned(), |base| format!("{base}.{item}"));
            names.extend(with_parents(&full));
        }
    }
    names.retain(|name| is_dotted_name(name));
    names
}

/// `..b` in the package `a.x` is `a.b`.
fn absolute_name(written: &str, package: &str) -> String {
    let name = written.trim_start_matches('.');
    let Some(levels_up) = (written.len() - name.len()).checked_sub(1) else {
        return name.to_owned();
    };
    let mut parts: Vec<&str> = package.split('.').collect();
    parts.truncate(parts.len().saturating_sub(levels_up));
    parts.extend(Some(name).filter(|name| !name.is_empty()));
    parts.join(".")
}

/// `a`, `a.b` and `a.b.c` for `a.b.c`.
fn with_parents(name: &str) -> Vec<String> {
    let ends = name.match_indices('.').map(|(index, _)| index).chain([name.len()]);
    ends.map(|end| name[..end].to_owned()).collect()
}

fn is_dotted_name(name: &str) -> bool {
    let is_word =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    name.split('.').all(is_word)
}
