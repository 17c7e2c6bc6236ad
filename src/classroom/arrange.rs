//! Finds the files that checks ask for among what a student handed in, which may be wrapped in
//! folders, in another letter case, or renamed by a course site.

use super::Suite;
use super::tree::Tree;
use crate::language::Languages;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const NAMES_LISTED: usize = 5;

/// How well a file's name fits the wanted one, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    OtherCase,
    /// As in `scrabble (1).c` and `lab2_scrabble.c`.
    Decorated,
    Main,
    Unnamed,
}

pub struct WantedFiles<'a> {
    suite: &'a Suite,
    languages: &'a Languages,
    pub names: Vec<&'a str>,
    /// The program's name, where any language will do.
    stem: Option<&'a str>,
}

pub struct Arranged {
    pub tree: Tree,
    /// The program's source, or why there is none.
    pub source: Result<PathBuf, String>,
    /// The files that were copied to the wanted names.
    pub originals: Vec<PathBuf>,
    /// Whether anything wanted was found.
    pub is_recognised: bool,
}

impl<'a> WantedFiles<'a> {
    pub fn new(suite: &'a Suite, problem: &'a str, languages: &'a Languages) -> Self {
        let mut names = suite.named_files();
        let program = suite.program.as_deref();
        let file = program.filter(|name| languages.of_path(name.as_ref()).is_some());
        if let Some(file) = file {
            names.retain(|name| *name != file);
            names.insert(0, file);
        }
        let mut stem = None;
        if file.is_none() && suite.uses_program() {
            stem = Some(program.unwrap_or(problem));
        }
        Self { suite, languages, names, stem }
    }

    /// `chosen` is a file that was handed in by itself, whose name therefore does not matter.
    /// The error is why it cannot be told what to check.
    pub fn arrange(&self, all: &Tree, chosen: Option<&Path>) -> Result<Arranged, String> {
        let named_root = if chosen.is_some() { None } else { self.root_of_names(all)? };
        let mut tree = all.within(named_root.as_deref().unwrap_or(Path::new("")));
        let mut source = match (self.stem, chosen) {
            (None, _) => Ok(PathBuf::from(self.suite.program.as_deref().unwrap_or_default())),
            (_, Some(file)) if self.languages.of_path(file).is_some() => Ok(file.to_owned()),
            (Some(stem), _) => self.find_source(&tree, stem, chosen),
        };
        let has_source = self.stem.is_some() && source.is_ok();
        if named_root.is_none() && chosen.is_none() {
            let root = match &mut source {
                Ok(path) if has_source => {
                    let name = path.file_name().unwrap_or_default().into();
                    std::mem::replace(path, name).with_file_name("")
                }
                _ => self.wrappers(&tree),
            };
            tree = tree.within(&root);
        }
        let mut originals = self.rename(&mut tree, chosen);
        if has_source && let Ok(path) = &mut source {
            let usual = with_usual_extension(&mut tree, path);
            if usual != *path {
                originals.push(std::mem::replace(path, usual));
            }
        }
        let is_recognised =
            has_source || self.names.iter().any(|name| tree.contains(name.as_ref()));
        Ok(Arranged { tree, source, originals, is_recognised })
    }

    /// Whether the file is of the kind that is wanted, whatever its name.
    pub fn could_be_renamed(&self, path: &Path) -> bool {
        let is_alike =
            |name: &&str| Path::new(name).extension().map(lower) == path.extension().map(lower);
        self.names.iter().any(is_alike)
            || (self.stem.is_some() && self.languages.of_path(path).is_some())
    }

    /// The folder from which most of the names are found, if any is.
    fn root_of_names(&self, tree: &Tree) -> Result<Option<PathBuf>, String> {
        let mut roots: BTreeMap<&Path, BTreeMap<&str, Fit>> = BTreeMap::new();
        for (path, name) in tree.paths().flat_map(|path| self.names.iter().map(move |n| (path, n)))
        {
            let root = path.ancestors().nth(Path::new(name).iter().count());
            let fit = root.and_then(|root| self.fit(path.strip_prefix(root).ok()?, name));
            if let Some((root, fit)) = root.zip(fit) {
                let best = roots.entry(root).or_default().entry(name).or_insert(fit);
                *best = fit.min(*best);
            }
        }
        let ranked = roots.iter().map(|(root, fits)| {
            let decorated = fits.values().filter(|fit| **fit == Fit::Decorated).count();
            ((Reverse(fits.len()), decorated, root.iter().count()), *root)
        });
        match &best(ranked)[..] {
            [] => Ok(None),
            [root] => Ok(Some(root.into())),
            several => Err(format!("several folders hold the work: {}", list(several))),
        }
    }

    fn fit(&self, path: &Path, name: &str) -> Option<Fit> {
        let wanted = Path::new(name);
        if self.names.iter().any(|name| path == Path::new(name)) {
            return if path == wanted { Some(Fit::Exact) } else { None };
        }
        let rest = |path: &Path| (lower(path.with_file_name("")), path.extension().map(lower));
        if rest(path) != rest(wanted) {
            return None;
        }
        stem_fit(path, &lower(wanted.file_stem()?))
    }

    /// Gives each wanted name to the one file that fits it best. Returns the files that were copied.
    fn rename(&self, tree: &mut Tree, chosen: Option<&Path>) -> Vec<PathBuf> {
        let mut copies: Vec<(PathBuf, &str)> = Vec::new();
        for name in &self.names {
            let fits = tree.paths().filter_map(|path| Some((self.fit(path, name)?, path)));
            if let [path] = best(fits)[..] {
                copies.push((path.to_owned(), name));
            }
        }
        if let Some(file) = chosen {
            let fitting = self.names.iter().find(|name| self.fit(file, name).is_some());
            let extension = |path: &Path| path.extension().map(lower);
            let alike =
                || self.names.iter().find(|name| extension(name.as_ref()) == extension(file));
            copies.extend(fitting.or_else(alike).map(|name| (file.to_owned(), *name)));
        }
        for (path, name) in &copies {
            tree.copy(path, name.as_ref());
        }
        copies
            .into_iter()
            .filter(|(path, name)| path != Path::new(name))
            .map(|(path, _)| path)
            .collect()
    }

    fn find_source(
        &self,
        tree: &Tree,
        stem: &str,
        chosen: Option<&Path>,
    ) -> Result<PathBuf, String> {
        let is_candidate =
            |path: &&Path| chosen.is_none() && self.languages.of_path(path).is_some();
        let rank = |path: &Path| {
            let is_wanted = self.names.iter().any(|name| self.fit(path, name).is_some());
            let own_stem = path.file_stem()?;
            let fit = if own_stem == stem {
                Fit::Exact
            } else if let Some(fit) = stem_fit(path, &stem.to_lowercase()) {
                fit
            } else if is_wanted {
                Fit::Decorated
            } else if lower(own_stem) == "main" {
                Fit::Main
            } else if self.suite.program.is_none() {
                Fit::Unnamed
            } else {
                return None;
            };
            Some((fit, path.iter().count()))
        };
        let ranked = tree.paths().filter(is_candidate).filter_map(|path| Some((rank(path)?, path)));
        match &best(ranked)[..] {
            [] => Err(not_found(&format!("a source such as {stem}.c or {stem}.py"), tree)),
            [path] => Ok(path.into()),
            several => Err(format!("several files could be the program: {}", list(several))),
        }
    }

    /// The folders that hold everything, short of one that a command names.
    fn wrappers(&self, tree: &Tree) -> PathBuf {
        let mut around = tree.paths().next().into_iter().flat_map(|path| path.ancestors().skip(1));
        let common = around.find(|folder| tree.paths().all(|path| path.starts_with(folder)));
        let is_named = |folder: &&std::ffi::OsStr| {
            let uses = [format!("{}/", folder.display()), format!("cd {}", folder.display())];
            self.suite.commands().any(|command| uses.iter().any(|text| command.contains(text)))
        };
        common.into_iter().flatten().take_while(|folder| !is_named(folder)).collect()
    }
}

fn lower(name: impl AsRef<std::ffi::OsStr>) -> String {
    name.as_ref().to_string_lossy().to_lowercase()
}

/// `wanted` is in lower case.
fn stem_fit(path: &Path, wanted: &str) -> Option<Fit> {
    let stem = lower(path.file_stem()?);
    let is_own_word = |(start, _): (usize, &str)| {
        !stem[..start].ends_with(char::is_alphanumeric)
            && !stem[start + wanted.len()..].starts_with(char::is_alphabetic)
    };
    if stem == wanted {
        Some(Fit::OtherCase)
    } else if stem.match_indices(wanted).any(is_own_word) {
        Some(Fit::Decorated)
    } else {
        None
    }
}

/// The paths of the lowest rank.
fn best<'p, R: Ord + Copy>(ranked: impl Iterator<Item = (R, &'p Path)>) -> Vec<&'p Path> {
    let ranked: Vec<_> = ranked.collect();
    let lowest = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == lowest).map(|(_, path)| path).collect()
}

/// Compilers go by a lower-case extension. `.C` means C++, but from a student it is mostly C.
fn with_usual_extension(tree: &mut Tree, path: &Path) -> PathBuf {
    let text = String::from_utf8_lossy(tree.file(path).map_or(&[], |bytes| bytes));
    let is_cpp = ["std::", "namespace std", "<cstdio>"].iter().any(|mark| text.contains(mark));
    let extension = path.extension().unwrap_or_default();
    let usual = if extension == "C" && is_cpp {
        path.into()
    } else {
        path.with_extension(lower(extension))
    };
    tree.copy(path, &usual);
    usual
}

/// Says that `what` is missing, and what there is instead.
pub fn not_found(what: &str, tree: &Tree) -> String {
    match tree.paths().collect::<Vec<_>>() {
        paths if paths.is_empty() => format!("{what} was not found; there are no files"),
        paths => format!("{what} was not found among: {}", list(&paths)),
    }
}

fn list(paths: &[&Path]) -> String {
    let mut names: Vec<String> =
        paths.iter().take(NAMES_LISTED).map(|path| path.display().to_string()).collect();
    if paths.len() > NAMES_LISTED {
        names.push(format!("{} more", paths.len() - NAMES_LISTED));
    }
    names.join(", ")
}
