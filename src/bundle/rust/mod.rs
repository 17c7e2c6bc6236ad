//! Rust: modules are copied in, and the user's own crates become modules of the solution.
//! Published crates such as proconio are left to the site.

mod modules;
mod tokens;

use super::Files;
use crate::build::cargo::local_crates;
use crate::error::Result;
use modules::Part;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tokens::Tokens;

/// The module that holds a module for each crate.
const CRATES: &str = "__crates";
/// Where that module and the exported macros are.
const ROOT: &str = "crate";
/// Attributes that only a crate's root may have, or that would make its warnings the solution's errors.
const CRATE_ATTRIBUTES: [&str; 6] =
    ["no_std", "feature", "recursion_limit", "cfg_attr", "deny", "forbid"];

/// A crate of the user's, as a module.
struct Crate {
    root: PathBuf,
    name: String,
    /// The names of the macros that it exports.
    macros: BTreeSet<String>,
    text: String,
}

pub fn bundle(files: &mut Files) -> Result<String> {
    let reach = files.reach;
    let solution = Part::beside(reach.path.clone(), 0).inline(files)?;
    let mut crates = Vec::new();
    let mut text = link(files, &solution, reach.folder(), &reach.libraries, &mut crates)?;
    if !crates.is_empty() {
        text += &format!("\n#[allow(warnings)]\npub mod {CRATES} {{\n");
        for Crate { name, text: body, .. } in &crates {
            text += &format!("pub mod {name} {{\n{}\n}}\n", body.trim());
        }
        text += "}\n";
    }
    Ok(text)
}

/// `source`, with its paths into the user's crates led to their modules, which join `crates`.
fn link(
    files: &mut Files,
    source: &str,
    folder: &Path,
    libraries: &[PathBuf],
    crates: &mut Vec<Crate>,
) -> Result<String> {
    let mut tokens = Tokens::of(source);
    let mut available: BTreeMap<_, _> = local_crates(folder, libraries);
    // A module of the same name hides a crate.
    for index in (0..tokens.count()).filter(|index| tokens.at(*index) == "mod") {
        available.remove(tokens.at(index + 1));
    }
    for index in 0..tokens.count() {
        let name = tokens.at(index);
        let Some(manifest) = available.get(name) else { continue };
        let is_extern = tokens.before(index, 2) == "extern" && tokens.before(index, 1) == "crate";
        let follows_path = tokens.before(index, 1) == "::";
        let is_global = follows_path && !ends_path_segment(tokens.before(index, 2));
        let starts_path = tokens.at(index + 1) == "::" && tokens.at(index + 2) != "<";
        let names_crate = is_extern
            || tokens.before(index, 1) == "use"
            || (starts_path && (is_global || !follows_path));
        if !names_crate {
            continue;
        }
        let root = manifest.library_source();
        if !crates.iter().any(|known| known.root == root) {
            add_crate(files, name, root.clone(), &manifest.folder, crates)?;
        }
        let Some(used) = crates.iter().find(|known| known.root == root) else { continue };
        let path = format!("{ROOT}::{CRATES}::{}", used.name);
        if is_extern && tokens.before(index, 4) == "macro_use" {
            let macros = Vec::from_iter(used.macros.iter().map(String::as_str)).join(", ");
            let imports = format!("#[allow(unused_imports)] use {path}::{{{macros}}}; use {path}");
            tokens.replace(index.saturating_sub(6)..index + 1, imports);
        } else if is_extern {
            tokens.replace(index - 2..index + 1, format!("use {path}"));
        } else {
            tokens.replace(index - usize::from(is_global)..index + 1, path);
        }
    }
    Ok(tokens.edited())
}

fn ends_path_segment(token: &str) -> bool {
    let is_word = token.ends_with(|c: char| c.is_alphanumeric() || c == '_');
    token == ">" || (is_word && !matches!(token, "use" | "as" | "for" | "impl" | "return" | "mut"))
}

fn add_crate(
    files: &mut Files,
    name: &str,
    root: PathBuf,
    folder: &Path,
    crates: &mut Vec<Crate>,
) -> Result<()> {
    let mut name = name.to_owned();
    while crates.iter().any(|known| known.name == name) {
        name.push('_');
    }
    let source = Part::beside(root.clone(), 0).inline(files)?;
    let (text, macros) = as_module(&source, &name);
    // It is listed before its dependencies are, so that naming itself ends there.
    let place = crates.len();
    crates.push(Crate { root, name, macros, text: String::new() });
    crates[place].text = link(files, &text, folder, &[], crates)?;
    Ok(())
}

/// A crate's `source` as the body of the module `name`, and the macros that it exports.
fn as_module(source: &str, name: &str) -> (String, BTreeSet<String>) {
    let mut tokens = Tokens::of(source);
    // An exported macro lands in the solution's root, where its name could clash.
    let renamed = |exported: &str| format!("__{name}_{exported}");
    let mut macros = BTreeSet::new();
    let mut is_exported = false;
    for index in 0..tokens.count() {
        is_exported |= tokens.reads(index, "# [ macro_export");
        if is_exported && tokens.reads(index, "macro_rules !") && index + 2 < tokens.count() {
            let exported = tokens.at(index + 2);
            macros.insert(exported.to_owned());
            tokens.replace(index + 2..index + 3, renamed(exported));
            is_exported = false;
        }
    }
    for index in 0..tokens.count() {
        let word = tokens.at(index);
        let is_call =
            tokens.at(index + 1) == "!" && matches!(tokens.at(index + 2), "(" | "[" | "{");
        if tokens.reads(index, "crate ::") {
            tokens.replace(index..index + 1, format!("{ROOT}::{CRATES}::{name}"));
        } else if is_call && macros.contains(word) && !matches!(tokens.before(index, 1), "::" | "$")
        {
            tokens.replace(index..index + 1, format!("{ROOT}::{}", renamed(word)));
        } else if tokens.reads(index, "# ! [") && CRATE_ATTRIBUTES.contains(&tokens.at(index + 3)) {
            tokens.replace(index..tokens.after_group(index + 2), "");
        }
    }
    let mut text = tokens.edited();
    for exported in &macros {
        text += &format!("\npub use {ROOT}::{} as {exported};", renamed(exported));
    }
    (text, macros)
}
