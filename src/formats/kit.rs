//! The Rust modules in problems/kit, which the judge supplies to a problem that says `uses_kit`.
//!
//! A program names one as `#[path = "../kit/random.rs"]`, so that rustc alone builds it in the
//! checkout. The judge builds it in a tree of the same shape, so the problem can be copied anywhere.

use crate::model::{Data, ExtraSources, Files, Problem, Program, Recipe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

static MODULES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/kit.rs"));

/// Lays the kit beside the problem's Rust generator and validators. `entries` are the problem's files.
pub fn supply(problem: &mut Problem, entries: &[PathBuf]) {
    let mut files = Files::new();
    for (name, bytes) in MODULES {
        files.insert(Path::new("kit").join(name), Data::Bytes((*bytes).into()));
    }
    for path in entries.iter().filter(|path| is_rust(path)) {
        files.insert(place_in_tree(path), Data::File(path.clone()));
    }
    let files = Arc::new(files);
    let generators = problem.generator_calls.iter().map(|call| &call.program);
    let programs = problem.generator.iter().chain(generators).chain(&problem.validators);
    for path in programs.filter_map(Program::path).filter(|path| is_rust(path)) {
        let extra_sources = ExtraSources {
            files: files.clone(),
            place: place_in_tree(path),
            ..ExtraSources::default()
        };
        let recipe = Recipe { extra_sources: Some(extra_sources), ..Recipe::default() };
        problem.build_config.set_recipe(path, recipe);
    }
}

/// The text of the module that a `#[path]` attribute names, if it is one of the kit's.
pub fn module_at(path: &str) -> Option<String> {
    let wanted = path.strip_prefix("../kit/")?;
    let (_, bytes) = MODULES.iter().find(|(name, _)| *name == wanted)?;
    Some(String::from_utf8_lossy(bytes).into_owned())
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs") && path.is_file()
}

fn place_in_tree(path: &Path) -> PathBuf {
    Path::new("problem").join(path.file_name().unwrap_or_default())
}
