//! What a file's path says of it: whether it is an input or an answer, and of which case.
//!
//! An input and its answer have paths that differ only in a word, such as `in` and `out`. Taking
//! that word away leaves a key that the two share.

use crate::os::with_slashes;
use std::ops::Range;
use std::path::Path;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// Where an input has several answers, the earliest wins: `.out` is often the user's own output.
const ANSWER_WORDS: [&str; 10] =
    ["ans", "answer", "answers", "expected", "ok", "a", "output", "outputs", "outp", "out"];
/// These have other meanings too, so they count only in a numbered file that has a partner.
const WEAK_INPUT_WORDS: [&str; 2] = ["i", "dat"];
const WEAK_ANSWER_WORDS: [&str; 6] = ["exp", "sol", "res", "result", "o", "ou"];
/// The extensions that say nothing of which case a file belongs to.
const TEXT_EXTENSIONS: [&str; 3] = ["txt", "text", "dat"];
const DATA_EXTENSIONS: [&str; 5] = ["csv", "tsv", "json", "data", "test"];
const BACKUP_EXTENSIONS: [&str; 6] = ["bak", "orig", "swp", "swo", "tmp", "md"];
/// Stands in a key for the word that was taken away. No path can hold it.
const GAP: &str = "\0";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    /// With its rank among the answer words.
    Answer(usize),
}

/// How sure it is, from the name alone, that a file belongs to a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// As `1.in`, `in1.txt` or `in/1`.
    Certain,
    /// As `input.txt` or `a_input0`.
    Likely,
    /// As `I.1` or `1.txt`.
    Possible,
    /// A name with no sign of a case, which is an input only beside `NAME.a`.
    None,
}

#[derive(Debug)]
pub struct Naming {
    pub role: Role,
    pub confidence: Confidence,
    /// The case's name, if this is its input.
    pub case_name: String,
    /// The path without the word that decided the role.
    pub exact_key: String,
    /// The words and numbers of the path, without any role word or text extension.
    pub loose_key: String,
}

/// `None` if the file cannot belong to a case.
pub fn read(relative: &Path) -> Option<Naming> {
    let path = with_slashes(relative);
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let (stem, extension) = split_extension(&path[name_start..]);
    if BACKUP_EXTENSIONS.contains(&&*extension) {
        return None;
    }
    let words = words(&path);
    let has_plain_extension = TEXT_EXTENSIONS.contains(&&*extension)
        || strong_role(&extension, true).is_some()
        || weak_role(&extension).is_some();
    let parts = Parts { path: &path, words: &words, name_start, stem, extension: &extension };
    let decided = parts.deciding_word();
    let (role, confidence, exact_key) = match decided {
        Some((role, confidence, word)) => {
            (role, confidence, [&path[..word.start], GAP, &path[word.end..]].concat())
        }
        None if parts.is_numbered() && TEXT_EXTENSIONS.contains(&&*extension) => {
            (Role::Input, Confidence::Possible, path.to_string())
        }
        None => (Role::Input, Confidence::None, format!("{path}.{GAP}")),
    };
    let keeps_extension = !has_plain_extension || confidence == Confidence::None;
    let file_name = if keeps_extension { &path[name_start..] } else { stem };
    let case_name = case_name(&path[..name_start], file_name);
    Some(Naming { role, confidence, case_name, exact_key, loose_key: parts.loose_key() })
}

/// Whether a folder with this name may hold the inputs or the answers of the folder around it.
pub fn has_role_word(name: &str) -> bool {
    words(name).into_iter().any(|word| strong_role(&name[word], false).is_some())
}

struct Parts<'a> {
    path: &'a str,
    words: &'a [Range<usize>],
    /// Where the file's own name starts in `path`.
    name_start: usize,
    stem: &'a str,
    /// In lower case.
    extension: &'a str,
}

impl Parts<'_> {
    /// The word nearest the end decides, so `in_order.out` and `input/1.ans` are answers.
    fn deciding_word(&self) -> Option<(Role, Confidence, Range<usize>)> {
        if let Some(role) = strong_role(self.extension, true) {
            let start = self.path.len() - self.extension.len();
            return Some((role, Confidence::Certain, start..self.path.len()));
        }
        let strong = |word: &str| strong_role(word, false);
        let in_name = self.name_start..self.path.len();
        if self.may_be_data()
            && let Some((role, word)) = self.last_word(in_name.clone(), strong)
        {
            // `in1.txt`, but not `in.txt` or `main_in1.txt`.
            let is_certain =
                word.start == self.name_start && self.extension == "txt" && self.is_numbered();
            return Some((role, confidence(is_certain), word));
        }
        if let Some((role, word)) = self.last_word(0..self.name_start, strong) {
            let is_certain =
                self.is_whole_folder_name(&word) && is_sorting_folder(&self.path[word.clone()]);
            if is_certain || self.may_be_data() {
                return Some((role, confidence(is_certain), word));
            }
        }
        let may_be_case = self.may_be_data() || weak_role(self.extension).is_some();
        if !may_be_case || !self.is_numbered() {
            return None;
        }
        let (role, word) = self.last_word(in_name, weak_role)?;
        Some((role, Confidence::Possible, word))
    }

    fn last_word(
        &self,
        within: Range<usize>,
        role_of: impl Fn(&str) -> Option<Role>,
    ) -> Option<(Role, Range<usize>)> {
        let candidates = self.words.iter().rev().filter(|word| within.contains(&word.start));
        candidates.cloned().find_map(|word| Some((role_of(&self.path[word.clone()])?, word)))
    }

    fn is_whole_folder_name(&self, word: &Range<usize>) -> bool {
        let starts_name = word.start == 0 || self.path[..word.start].ends_with('/');
        starts_name && self.path[word.end..].starts_with('/')
    }

    /// `Input.java` and `fast_output.h` are sources, whatever words they hold.
    fn may_be_data(&self) -> bool {
        self.extension.is_empty()
            || self.extension.contains(|character: char| character.is_ascii_digit())
            || TEXT_EXTENSIONS.contains(&self.extension)
            || DATA_EXTENSIONS.contains(&self.extension)
    }

    fn is_numbered(&self) -> bool {
        self.path[self.name_start..].contains(|character: char| character.is_ascii_digit())
    }

    fn loose_key(&self) -> String {
        let extension_start = self.name_start + self.stem.len();
        let is_kept = |word: &&Range<usize>| {
            let text = self.path[(*word).clone()].to_lowercase();
            let is_extension = word.start > extension_start && text == self.extension;
            let is_plain_extension =
                is_extension && (TEXT_EXTENSIONS.contains(&&*text) || weak_role(&text).is_some());
            !is_plain_extension && strong_role(&text, is_extension).is_none()
        };
        let kept = self.words.iter().filter(is_kept).map(|word| &self.path[word.clone()]);
        kept.collect::<Vec<_>>().join(GAP).to_lowercase()
    }
}

fn confidence(is_certain: bool) -> Confidence {
    if is_certain { Confidence::Certain } else { Confidence::Likely }
}

/// `a` and `ok` are answer words only as extensions: `a_1.txt` is about problem A.
fn strong_role(word: &str, is_extension: bool) -> Option<Role> {
    if !is_extension && position(&["a", "ok"], word).is_some() {
        return None;
    }
    if position(&INPUT_WORDS, word).is_some() {
        return Some(Role::Input);
    }
    position(&ANSWER_WORDS, word).map(Role::Answer)
}

fn weak_role(word: &str) -> Option<Role> {
    if position(&WEAK_INPUT_WORDS, word).is_some() {
        return Some(Role::Input);
    }
    position(&WEAK_ANSWER_WORDS, word).map(|rank| Role::Answer(ANSWER_WORDS.len() + rank))
}

fn position(words: &[&str], word: &str) -> Option<usize> {
    words.iter().position(|known| known.eq_ignore_ascii_case(word))
}

/// A folder that only sorts inputs from answers is no part of a case's name.
fn is_sorting_folder(name: &str) -> bool {
    position(&["in", "input", "inputs", "out", "output", "outputs"], name).is_some()
}

fn case_name(folders: &str, file_name: &str) -> String {
    let mut parts: Vec<&str> = folders.split_terminator('/').collect();
    if let Some(index) = parts.iter().rposition(|folder| is_sorting_folder(folder)) {
        parts.remove(index);
    }
    parts.push(file_name);
    parts.join("/")
}

/// The stem, and the extension in lower case.
fn split_extension(file_name: &str) -> (&str, String) {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    (stem, extension.to_ascii_lowercase())
}

/// The runs of letters and of digits. `sampleInput1` has three.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (offset, character) in text.char_indices() {
        let continues_word = previous.is_alphanumeric()
            && previous.is_numeric() == character.is_numeric()
            && !(previous.is_lowercase() && character.is_uppercase());
        let end = offset + character.len_utf8();
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if continues_word => word.end = end,
            _ => words.push(offset..end),
        }
        previous = character;
    }
    words
}
