//! Lists the problems in a folder or zip file. Every command that takes several uses this.

use super::folder_cases::is_named_for_cases;
use super::package::split_at_zip;
use super::pairs::Depth;
use super::{BUNDLES, Loader, MARKERS, entries, is_problem};
use crate::archive::is_zip;
use crate::error::Result;
use crate::model::Problem;
use crate::text::natural_order;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

/// The folder in which a project keeps its problems.
pub const COLLECTION: &str = "problems";
/// How many levels down problems are looked for.
const MAX_DEPTH: usize = 3;
/// The search may start in a home folder, so it goes no deeper than a level with so many folders.
const MAX_FOLDERS_PER_LEVEL: usize = 5000;

/// One of several problems. Each loads or fails alone, so a broken one does not hide the others.
pub struct ListedProblem {
    pub reference: PathBuf,
    pub loaded: Result<Problem>,
}

impl Loader<'_> {
    /// References to the problems in a folder or zip file, in natural order. The list is empty if
    /// `place` holds none, is one problem itself, or cannot be read.
    pub fn list(&self, place: &Path) -> Vec<PathBuf> {
        let Some((zip, inner)) = split_at_zip(place) else {
            return self.list_folder(place);
        };
        let Ok(unpacked) = self.unpacked(zip) else {
            return Vec::new();
        };
        let folder = unpacked.join(inner);
        let found = self.list_folder(&folder);
        if found.len() < 2 {
            // The folders that wrap a zip file's only problem are no part of its name.
            return Vec::new();
        }
        let within = found.iter().filter_map(|path| path.strip_prefix(&folder).ok());
        within.map(|path| place.join(path)).collect()
    }

    /// Loads the problems in `place`, or else the one problem that it names.
    pub fn load_each(&self, place: &Path) -> Vec<ListedProblem> {
        let mut references = self.list(place);
        if references.is_empty() {
            references.push(place.to_owned());
        }
        references.into_iter().map(|reference| self.load_listed(reference)).collect()
    }

    /// The current folder if it is a problem; else those under ./problems; else the bundled ones.
    pub fn all(&self) -> Vec<ListedProblem> {
        let here = Path::new("");
        if is_problem(here) {
            let loaded = self.folder(here, Depth::Loose);
            return vec![ListedProblem { reference: ".".into(), loaded }];
        }
        let references = self.list(Path::new(COLLECTION));
        if references.is_empty() {
            return self.bundled();
        }
        references.into_iter().map(|reference| self.load_listed(reference)).collect()
    }

    pub fn bundled(&self) -> Vec<ListedProblem> {
        BUNDLES
            .iter()
            .map(|bundle| ListedProblem {
                reference: bundle.name.into(),
                loaded: self.bundle(bundle),
            })
            .collect()
    }

    fn load_listed(&self, reference: PathBuf) -> ListedProblem {
        let loaded = self.load(&reference);
        ListedProblem { reference, loaded }
    }

    fn list_folder(&self, folder: &Path) -> Vec<PathBuf> {
        if is_problem(folder) {
            return Vec::new();
        }
        let marked = nearest_marked_folders(folder);
        let mut parents: BTreeSet<&Path> = marked.iter().filter_map(|path| path.parent()).collect();
        parents.insert(folder);
        let mut found = Vec::new();
        for parent in parents {
            found.extend(self.problems_among_entries(parent, &marked));
        }
        // Zip files beside a folder's own cases are its attachments.
        let is_plain_problem = marked.is_empty()
            && !found.is_empty()
            && !folder.ends_with(COLLECTION)
            && self.folder(folder, Depth::Loose).is_ok_and(|own| !own.cases.is_empty());
        if is_plain_problem {
            return Vec::new();
        }
        found.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        found
    }

    /// The problems directly in `parent`, with those in its zip files.
    fn problems_among_entries(&self, parent: &Path, marked: &[PathBuf]) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut plain_folders = Vec::new();
        for path in entries(parent).unwrap_or_default() {
            if is_problem(&path) {
                found.push(path);
            } else if is_zip(&path) && may_hold_problem(&path) {
                let inner = self.list(&path);
                if inner.is_empty() {
                    found.push(path);
                } else {
                    found.extend(inner);
                }
            } else if path.is_dir() && !is_named_for_cases(&path) {
                plain_folders.push(path);
            }
        }
        // Anywhere but among problems, sub-folders of cases are the groups of one problem.
        if !found.is_empty() || parent.ends_with(COLLECTION) {
            plain_folders.retain(|path| !marked.iter().any(|inner| inner.starts_with(path)));
            found.extend(plain_folders.into_iter().filter(|path| self.may_have_cases(path)));
        }
        found
    }

    /// A folder that does not load is listed, so that its error is reported.
    fn may_have_cases(&self, folder: &Path) -> bool {
        match self.folder(folder, Depth::Loose) {
            Ok(problem) => !problem.cases.is_empty(),
            Err(_) => true,
        }
    }
}

/// The folders with a problem's marker file on the first level that has any, from `folder` down.
pub(super) fn nearest_marked_folders(folder: &Path) -> Vec<PathBuf> {
    let mut level = vec![folder.to_owned()];
    for _ in 0..=MAX_DEPTH {
        if level.len() > MAX_FOLDERS_PER_LEVEL || level.iter().any(|path| is_problem(path)) {
            break;
        }
        let below = level.iter().flat_map(|path| entries(path).unwrap_or_default());
        level = below.filter(|path| path.is_dir()).collect();
    }
    level.retain(|path| is_problem(path));
    level
}

/// Goes by the names in `zip`, so that an unrelated archive is never unpacked. One that cannot be
/// read is listed, so that its error is reported.
fn may_hold_problem(zip: &Path) -> bool {
    let archive = File::open(zip).ok().and_then(|file| zip::ZipArchive::new(file).ok());
    let Some(archive) = archive else {
        return true;
    };
    let names: Vec<String> =
        archive.file_names().flatten().map(|name| name.to_lowercase()).collect();
    let is_marker = |name: &String| MARKERS.iter().any(|marker| Path::new(name).ends_with(marker));
    // Many archives have a config.yaml; Hydro's are known by their cases.
    if names.iter().any(|name| is_marker(name) && !name.ends_with(super::hydro::MARKER)) {
        return true;
    }
    !is_named_for_cases(zip) && names.iter().any(|name| is_named_as_input(name))
}

/// As in `1.in`, `1.in.txt`, `in/1.txt` and `input01.txt`.
fn is_named_as_input(name: &str) -> bool {
    let mut parts = name.split(|character: char| !character.is_alphabetic());
    let has_input_part = parts.any(|part| matches!(part, "in" | "inp" | "input" | "inputs"));
    // Autotools' templates end in `.in` too, but cases are numbered or kept in a folder of cases.
    let is_numbered =
        name.rsplit('/').next().unwrap_or(name).contains(|c: char| c.is_ascii_digit());
    has_input_part && (is_numbered || Path::new(name).ancestors().any(is_named_for_cases))
}
