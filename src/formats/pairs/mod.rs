//! Pairs the inputs and answers in a folder.

mod listing;
mod naming;
mod pattern;

pub use pattern::find_by_pattern;

use crate::error::Result;
use crate::model::{Case, Data};
use crate::os::files::is_program;
use crate::os::with_slashes;
use crate::text::natural_order;
use naming::{Confidence, Naming, Role};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// Build systems' templates, which end in `.in` too.
const TEMPLATES: [&str; 5] = ["makefile", "manifest", "requirements", "configure", "config.h"];

#[derive(Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The folder itself, and its folders of inputs and of answers.
    Loose,
    Nested,
}

struct File {
    path: PathBuf,
    naming: Naming,
}

/// The files of a folder, as far as they have been paired.
struct Pairing {
    unpaired: Vec<File>,
    found: Found,
}

pub fn find(folder: &Path, depth: Depth) -> Result<Found> {
    let mut paths = Vec::new();
    listing::list(folder, Path::new(""), depth, &mut paths)?;
    paths.sort();
    let file = |relative: &PathBuf| {
        let path = folder.join(relative);
        let is_compiled = relative.ends_with("a.out") && is_program(&path);
        let naming = naming::read(relative).filter(|_| !is_compiled)?;
        Some(File { path, naming })
    };
    let unpaired = paths.iter().filter_map(file).collect();
    let mut pairing = Pairing { unpaired, found: Found::default() };
    // The closest likeness comes first, so that `a.in` and `A.in` keep their own answers.
    pairing.pair_by(|naming| naming.exact_key.clone());
    pairing.pair_by(|naming| naming.exact_key.to_lowercase());
    pairing.pair_by(|naming| naming.loose_key.clone());
    let mut found = pairing.account_for_the_rest(depth);
    sort_and_name(&mut found.cases, folder);
    Ok(found)
}

impl Pairing {
    fn pair_by(&mut self, key: impl Fn(&Naming) -> String) {
        let mut alike: BTreeMap<String, Vec<File>> = BTreeMap::new();
        for file in std::mem::take(&mut self.unpaired) {
            alike.entry(key(&file.naming)).or_default().push(file);
        }
        for mut files in alike.into_values() {
            files.sort_by_key(|file| (file.naming.role, file.naming.confidence));
            let answers = files.split_off(files.partition_point(File::is_input));
            match (&files[..], &answers[..]) {
                ([input, rivals @ ..], [answer, others @ ..]) if is_pair(input, rivals, answer) => {
                    self.add_case(input, answer, others);
                    self.unpaired.extend(files.into_iter().skip(1));
                }
                _ => self.unpaired.extend(files.into_iter().chain(answers)),
            }
        }
    }

    fn add_case(&mut self, input: &File, answer: &File, other_answers: &[File]) {
        if let Some(other) = other_answers.iter().find(|file| file.is_likely()) {
            self.found.warnings.push(format!(
                "{} is the answer; {} is not used",
                answer.path.display(),
                other.path.display()
            ));
        }
        self.found.cases.push(input.case(Some(Data::File(answer.path.clone()))));
    }

    /// Each file that looks like part of a case is run or named, so none is dropped in silence.
    fn account_for_the_rest(mut self, depth: Depth) -> Found {
        self.unpaired.sort_by(|a, b| a.path.cmp(&b.path));
        let is_case_folder = depth == Depth::Nested;
        let mut unclear = Vec::new();
        for file in self.unpaired.iter().filter(|file| !file.is_part_of_a_build()) {
            let shown = file.path.display();
            let is_numbered = file.naming.case_name.contains(|c: char| c.is_ascii_digit());
            match (file.naming.role, file.naming.confidence) {
                (Role::Input, Confidence::Certain) => self.found.cases.push(file.case(None)),
                (Role::Input, Confidence::Likely) if is_case_folder => {
                    self.found.cases.push(file.case(None))
                }
                (Role::Input, Confidence::Likely) => {
                    self.found.warnings.push(format!("{shown} has no answer, so it is not run"))
                }
                // A lone `output.txt` beside a solution is most often its own output.
                (Role::Answer(_), Confidence::Likely) if !is_case_folder && !is_numbered => {}
                (Role::Answer(_), Confidence::Certain | Confidence::Likely) => {
                    self.found.warnings.push(format!("{shown} is an answer with no input"))
                }
                (_, Confidence::Possible) if is_case_folder => unclear.push(shown),
                (_, Confidence::Possible | Confidence::None) => {}
            }
        }
        if let [first, others @ ..] = &unclear[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            };
            self.found.warnings.push(format!(
                "left out {first}{more}: no name says which is an input and which an answer; \
                 case_pattern in judge.toml can"
            ));
        }
        self.found
    }
}

/// Of two inputs that are equally likely, neither takes the answer: a guess could be a wrong verdict.
fn is_pair(input: &File, rivals: &[File], answer: &File) -> bool {
    if rivals.first().is_some_and(|rival| rival.naming.confidence == input.naming.confidence) {
        return false;
    }
    input.naming.confidence != Confidence::None
        || (has_extension(&answer.path, "a")
            && input.naming.exact_key.eq_ignore_ascii_case(&answer.naming.exact_key))
}

impl File {
    fn is_input(&self) -> bool {
        self.naming.role == Role::Input
    }

    fn is_likely(&self) -> bool {
        self.naming.confidence <= Confidence::Likely
    }

    fn case(&self, answer: Option<Data>) -> Case {
        Case::new(&self.naming.case_name, Data::File(self.path.clone()), answer)
    }

    /// Such as `Makefile.in` and `libm.a`.
    fn is_part_of_a_build(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        let is_library =
            has_extension(&self.path, "a") && name.as_encoded_bytes().starts_with(b"lib");
        is_library || TEMPLATES.contains(&&*self.naming.case_name.to_lowercase())
    }
}

fn sort_and_name(cases: &mut [Case], folder: &Path) {
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    let mut names = HashSet::new();
    for case in cases {
        // Two namings can give one name; the whole path tells them apart.
        if !names.insert(case.name.clone())
            && let Some(path) = case.input.path()
        {
            case.name = with_slashes(path.strip_prefix(folder).unwrap_or(path));
        }
        let name = case.name.to_lowercase();
        case.is_sample =
            name.split('/').any(|part| part.starts_with("sample") || part.starts_with("example"));
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
