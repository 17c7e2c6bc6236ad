//! Pairs the inputs and answers in a folder, under the namings that sites and tools use.

use crate::error::{Context, Error, Result};
use crate::model::{Case, Data};
use crate::os::files::is_program;
use crate::text::natural_order;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Where an input has several answers, the earliest wins: `.out` is often the user's own output.
const ANSWER_EXTENSIONS: [&str; 5] = ["ans", "expected", "ok", "a", "out"];
const INPUT_WORDS: [&str; 2] = ["input", "in"];
const ANSWER_WORDS: [&str; 3] = ["ans", "output", "out"];
/// Build systems' templates, which end in `.in` too.
const TEMPLATES: [&str; 5] = ["makefile", "manifest", "requirements", "configure", "config.h"];
const BACKUP_EXTENSIONS: [&str; 6] = ["bak", "orig", "swp", "swo", "tmp", "md"];
const MAX_DEPTH: usize = 12;
const MAX_FILES: usize = 1_000_000;

#[derive(Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The folder itself, and its `in` and `out` folders.
    Loose,
    Nested,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Input,
    /// An input only if `X.a` is beside it.
    Bare,
    /// With its rank.
    Answer(usize),
}

struct File {
    path: PathBuf,
    role: Role,
    /// The case's name, if this is its input.
    name: String,
    /// Shared by an input and its answer, apart from letter case.
    key: String,
}

pub fn find(folder: &Path, depth: Depth) -> Result<Found> {
    let mut paths = Vec::new();
    list(folder, Path::new(""), depth, &mut paths)?;
    paths.sort();
    let files: Vec<File> = paths.iter().filter_map(|path| classify(folder, path)).collect();
    let mut answers: HashMap<String, Vec<&File>> = HashMap::new();
    for file in files.iter().filter(|file| matches!(file.role, Role::Answer(_))) {
        answers.entry(file.key.to_lowercase()).or_default().push(file);
    }
    let input_keys: HashSet<&str> =
        files.iter().filter(|file| file.role == Role::Input).map(|file| &*file.key).collect();
    let mut found = Found::default();
    let mut used = HashSet::new();
    for input in files.iter().filter(|file| !matches!(file.role, Role::Answer(_))) {
        let suits = |answer: &&File| {
            let is_anothers = answer.key != input.key && input_keys.contains(&*answer.key);
            let is_for_bare = has_extension(&answer.path, "a") && !input_keys.contains(&*input.key);
            !is_anothers && (input.role == Role::Input || is_for_bare)
        };
        let mut candidates: Vec<&File> = answers
            .get(&input.key.to_lowercase())
            .into_iter()
            .flatten()
            .copied()
            .filter(suits)
            .collect();
        candidates
            .sort_by_key(|answer| if let Role::Answer(rank) = answer.role { rank } else { 0 });
        used.extend(candidates.iter().map(|answer| &answer.path));
        if let [chosen, other, ..] = candidates[..] {
            found.warnings.push(format!(
                "{} is the answer; {} is not used",
                chosen.path.display(),
                other.path.display()
            ));
        }
        if candidates.is_empty()
            && (input.role == Role::Bare || TEMPLATES.contains(&&*input.name.to_lowercase()))
        {
            continue;
        }
        let answer = candidates.first().map(|answer| Data::File(answer.path.clone()));
        found.cases.push(Case::new(&input.name, Data::File(input.path.clone()), answer));
    }
    let is_library = |file: &File| {
        has_extension(&file.path, "a")
            && file.path.file_name().is_some_and(|n| n.as_encoded_bytes().starts_with(b"lib"))
    };
    let orphans = files.iter().filter(|file| {
        matches!(file.role, Role::Answer(_)) && !used.contains(&file.path) && !is_library(file)
    });
    found
        .warnings
        .extend(orphans.map(|file| format!("{} is an answer with no input", file.path.display())));
    sort_and_name(&mut found.cases, folder);
    Ok(found)
}

fn sort_and_name(cases: &mut [Case], folder: &Path) {
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    let mut names = HashSet::new();
    for case in cases {
        // Two namings can give one name; the whole path tells them apart.
        if !names.insert(case.name.clone())
            && let Some(path) = case.input.path()
        {
            case.name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into_owned();
        }
        let name = case.name.to_lowercase();
        case.is_sample =
            name.split('/').any(|part| part.starts_with("sample") || part.starts_with("example"));
    }
}

/// Adds the files beneath `root/within`, as paths from `root`.
fn list(root: &Path, within: &Path, depth: Depth, paths: &mut Vec<PathBuf>) -> Result<()> {
    let folder = Path::new(".").join(root).join(within);
    let shown = root.join(within);
    for entry in folder.read_dir().at(&shown)? {
        let entry = entry.at(&shown)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type().at(&shown)?;
        if name.starts_with(['.', '#'])
            || name.ends_with('~')
            || name.ends_with(":Zone.Identifier")
            || name == "__MACOSX"
        {
            continue;
        }
        let path = within.join(entry.file_name());
        if !(kind.is_dir() || (kind.is_symlink() && entry.path().is_dir())) {
            paths.push(path);
            if paths.len() > MAX_FILES {
                return Err(Error::at(
                    root,
                    format!("holds more than the limit of {MAX_FILES} files"),
                ));
            }
            continue;
        }
        let is_loop = || {
            kind.is_symlink()
                && matches!((folder.canonicalize(), entry.path().canonicalize()), (Ok(here), Ok(there)) if here.starts_with(&there))
        };
        let is_wanted = depth == Depth::Nested
            || (within.as_os_str().is_empty() && folder_role(&name).is_some());
        if is_wanted && !is_loop() {
            if path.iter().count() > MAX_DEPTH {
                return Err(Error::at(
                    &root.join(path),
                    format!("is deeper than the limit of {MAX_DEPTH} folders"),
                ));
            }
            list(root, &path, depth, paths)?;
        }
    }
    Ok(())
}

fn folder_role(name: &str) -> Option<Role> {
    match &*name.to_lowercase() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" => Some(Role::Answer(ANSWER_EXTENSIONS.len())),
        _ => None,
    }
}

fn classify(root: &Path, relative: &Path) -> Option<File> {
    let mut folders: Vec<String> =
        relative.iter().map(|part| part.to_string_lossy().into_owned()).collect();
    let file_name = folders.pop()?;
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((&file_name, ""));
    let extension = extension.to_lowercase();
    let sorting_folder = folders.iter().rposition(|name| folder_role(name).is_some());
    let by_folder = sorting_folder.and_then(|index| folder_role(&folders.remove(index)));
    let numbered = |words: &[&str]| {
        words.iter().enumerate().find_map(|(rank, word)| {
            let (prefix, number) = stem.split_at_checked(word.len())?;
            let is_number = number
                .trim_start_matches(['_', '-', '.', ' '])
                .starts_with(|c: char| c.is_ascii_digit());
            let is_match = extension == "txt" && prefix.eq_ignore_ascii_case(word) && is_number;
            if is_match { Some((rank, format!("\0{number}"))) } else { None }
        })
    };
    let path = root.join(relative);
    let (role, name, key) = if extension == "in" {
        (Role::Input, stem, stem.to_owned())
    } else if let Some(rank) = ANSWER_EXTENSIONS.iter().position(|answer| *answer == extension) {
        (Role::Answer(rank), stem, stem.to_owned())
    } else if let Some((_, key)) = numbered(&INPUT_WORDS) {
        (Role::Input, stem, key)
    } else if let Some((rank, key)) = numbered(&ANSWER_WORDS) {
        (Role::Answer(rank), stem, key)
    } else if BACKUP_EXTENSIONS.contains(&&*extension) {
        return None;
    } else if let Some(role) = by_folder {
        let stem = if matches!(&*extension, "txt" | "dat") { stem } else { &file_name };
        (role, stem, stem.to_owned())
    } else {
        (Role::Bare, &*file_name, file_name.clone())
    };
    if file_name == "a.out" && is_program(&path) {
        return None;
    }
    let prefix: String = folders.iter().map(|folder| format!("{folder}/")).collect();
    Some(File { path, role, name: format!("{prefix}{name}"), key: prefix + &key })
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
