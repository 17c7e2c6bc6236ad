//! BAPCtools' generators/generators.yaml. Names and seeds are those that BAPCtools gives, so that
//! the cases are the contest's own.

use super::Package;
use super::planned::PlannedCase;
use crate::error::{Error, Result};
use crate::formats::keys::Keys;
use crate::formats::package::{MAX_CASES, file_name, named_by, side_by_side};
use crate::model::{Convention, Data, Generated, GeneratorCall, Program, Recipe};
use crate::text::read_text;
use regex::Regex;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const FILE: &str = "generators/generators.yaml";
/// A mapping with one of these is a case; any other is a folder.
const CASE_KEYS: [&str; 11] = [
    "copy",
    "generate",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "in.statement",
    "in.download",
];
const INHERITED_KEYS: [&str; 3] = ["solution", "random_salt", "retries"];
/// These come first, in this order, which decides the cases' numbers.
const FIRST_FOLDERS: [&str; 6] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];
const MAX_COUNT: i64 = 100;
const MAX_RETRIES: f64 = 1000.0;
const SEED_BITS: u32 = (1 << 31) - 1;
static SEED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("a valid pattern"));

struct Reader<'a, 'p> {
    package: &'a mut Package<'p>,
    /// The programs of several files, each with the names of those.
    generators: Keys,
    /// Cases in lists are numbered through the whole file, to one width.
    last_number: usize,
    number_width: usize,
    /// The names of the cases under each key so far, for `include`.
    cases_by_key: HashMap<String, Vec<String>>,
}

impl Package<'_> {
    pub(super) fn read_generators(&mut self) -> Result<()> {
        let path = self.path(FILE);
        if !path.exists() {
            return Ok(());
        }
        // A case with only a number has the key null, which a mapping of names cannot hold.
        let null_key =
            Regex::new(r"(?m)^([ \t]*-[ \t]+)(?:~|null)?[ \t]*:(\s)").map_err(Error::new)?;
        let text = null_key.replace_all(&read_text(&path)?, "$1\"\":$2").into_owned();
        let root = Keys::parse(&text, &path, &self.problem.build_config)?;
        let mut reader = Reader {
            generators: root.inner("generators")?,
            last_number: 0,
            number_width: numbered_cases(&root)?.to_string().len(),
            cases_by_key: HashMap::new(),
            package: self,
        };
        reader.folder("", &root, &Keys::default())
    }
}

impl Reader<'_, '_> {
    fn folder(&mut self, name: &str, own: &Keys, outer: &Keys) -> Result<()> {
        let inherited = inherit(own, outer);
        let group =
            ["test_group.yaml", "testdata.yaml"].into_iter().find(|key| own.get(key).is_some());
        self.package.plan.folders.insert(name.into(), group.map(|key| own.inner(key)).transpose()?);
        for key in own.names("include")? {
            self.include(name, &key, own)?;
        }
        let is_numbered = matches!(own.get("data"), Some(Value::Array(_)));
        let mut children = children(own)?;
        if name.is_empty() {
            let rank = |key: &str| FIRST_FOLDERS.iter().position(|first| *first == key);
            children.sort_by_key(|(key, _)| rank(key).unwrap_or(FIRST_FOLDERS.len()));
        }
        let folder_width =
            children.iter().filter(|(_, keys)| !is_case(keys)).count().to_string().len();
        let mut folder_number = 0;
        for (key, keys) in children {
            if key.contains('/') || key.starts_with('.') || (key.is_empty() && !is_numbered) {
                return Err(Error::at(
                    &own.path,
                    format!("{key:?} is no name for a case or group"),
                ));
            }
            let names = if is_case(&keys) {
                self.cases(name, &key, is_numbered, &keys, &inherited)?
            } else {
                folder_number += 1;
                let number = is_numbered.then_some((folder_number, folder_width));
                let inner = child_name(name, number, &key);
                self.folder(&inner, &keys, &inherited)?;
                let cases = self.package.plan.cases.keys();
                cases.filter(|case| Path::new(case).starts_with(&inner)).cloned().collect()
            };
            self.cases_by_key.insert(key, names);
        }
        Ok(())
    }

    fn include(&mut self, folder: &str, key: &str, own: &Keys) -> Result<()> {
        let unknown = || {
            Error::at(
                &own.path,
                format!("{folder} includes {key}, which is no earlier case or group"),
            )
        };
        for name in self.cases_by_key.get(key).ok_or_else(unknown)?.clone() {
            let case = self.package.plan.cases[&name].clone();
            self.add(format!("{folder}/{}", file_name(Path::new(&name))), case)?;
        }
        Ok(())
    }

    fn add(&mut self, name: String, case: PlannedCase) -> Result<()> {
        if self.package.plan.cases.len() >= MAX_CASES {
            return Err(Error::at(
                &self.generators.path,
                format!("has more than {MAX_CASES} cases"),
            ));
        }
        self.package.plan.cases.insert(name, case);
        Ok(())
    }

    /// Plans the cases of one entry, and returns their names.
    fn cases(
        &mut self,
        folder: &str,
        key: &str,
        is_numbered: bool,
        own: &Keys,
        outer: &Keys,
    ) -> Result<Vec<String>> {
        let counts = counts(own)?;
        let (lowest, highest) = (counts.iter().min(), counts.iter().max());
        let is_consecutive = highest
            .zip(lowest)
            .is_some_and(|(high, low)| high.abs_diff(*low) == counts.len() as u64 - 1);
        let widths = counts.iter().map(|count| count.to_string().len());
        let count_width = if is_consecutive { widths.max().unwrap_or(0) } else { 0 };
        let mut names = Vec::new();
        for count in counts {
            self.last_number += usize::from(is_numbered);
            let number = is_numbered.then_some((self.last_number, self.number_width));
            let mut name = child_name(folder, number, key);
            if own.get("count").is_some() {
                name += &format!("-{count:0count_width$}");
            }
            let case =
                self.case(own, &inherit(own, outer), count).map_err(|error| error.about(&name))?;
            if let Some(case) = case {
                self.add(name.clone(), case)?;
                names.push(name);
            }
        }
        Ok(names)
    }

    /// `None` for an entry with no input, such as a sample that is only shown.
    fn case(&mut self, own: &Keys, inherited: &Keys, count: i64) -> Result<Option<PlannedCase>> {
        let copied = own.text("copy")?.map(|name| self.path_of(&name)).transpose()?;
        let copy_of = |extension: &str| {
            let mut path = copied.clone()?.into_os_string();
            path.push(format!(".{extension}"));
            Some(PathBuf::from(path)).filter(|path| path.is_file())
        };
        let stored = |extension: &str| -> Result<Option<Data>> {
            let Some(mut text) = own.text(extension)? else {
                return Ok(copy_of(extension).map(Data::File));
            };
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            Ok(Some(Data::Bytes(text.into_bytes().into())))
        };
        let input = match (stored("in")?, own.text("generate")?) {
            (Some(input), _) => input,
            (None, Some(command)) => self.generated(&command, inherited, count)?.into(),
            (None, None) if copied.is_some() && copy_of("interaction").is_none() => {
                return Err(own.refuse("copy", "the name of a .in file, without its extension"));
            }
            (None, None) => return Ok(None),
        };
        let keys = match (own.get("yaml"), copy_of("yaml")) {
            (Some(Value::Object(_)), _) => Some(own.inner("yaml")?),
            (_, Some(path)) => Some(Keys::read(&path, &self.package.problem.build_config)?),
            _ => None,
        };
        let solution = inherited.text("solution")?.filter(|name| !name.is_empty());
        let solution = solution.map(|name| self.path_of(&name)).transpose()?;
        Ok(Some(PlannedCase {
            input,
            answer: stored("ans")?,
            output: stored("out")?,
            keys,
            solution,
        }))
    }

    fn generated(&mut self, command: &str, inherited: &Keys, count: i64) -> Result<Generated> {
        let command = command.trim().replace("{count}", &count.to_string());
        let argv = shlex::split(&command.replace('#', "\\#")).unwrap_or_default();
        let Some((name, template)) = argv.split_first() else {
            return Err(inherited.refuse("generate", "a command, with its quotation marks closed"));
        };
        let program = self.generator(name)?;
        let with_seed = |seed: &str| -> Vec<String> {
            let fill =
                |argument: &String| SEED.replace(argument, seed).replace("{name}", "testcase");
            template.iter().map(fill).collect()
        };
        if SEED.is_match(&command) && !command.contains("{name}") {
            let arguments = with_seed(GeneratorCall::SEED);
            let call = GeneratorCall { program: program.clone(), arguments, largest_size: None };
            self.package.problem.add_generator_call(call);
        }
        let seed = seed_of(&inherited.text("random_salt")?.unwrap_or_default(), count, &command);
        let arguments = |retry: u32| with_seed(&((seed + retry) & SEED_BITS).to_string());
        let tries = inherited.number("retries")?.unwrap_or(1.0).min(MAX_RETRIES) as u32;
        let convention = Convention::Bapctools { retries: (1..tries).map(arguments).collect() };
        Ok(Generated { convention, ..Generated::by(program, arguments(0)) })
    }

    fn generator(&mut self, name: &str) -> Result<Program> {
        let names = self.generators.names(name)?;
        let paths = names.iter().map(|name| self.path_of(name)).collect::<Result<Vec<_>>>()?;
        let Some(entry) = paths.first() else {
            let path = self.path_of(name)?;
            return Ok(self.package.program(&path));
        };
        let program = self.package.program(entry);
        let extra_sources =
            side_by_side(entry, &paths, |name| name.extension() == entry.extension());
        let recipe = Recipe { extra_sources: Some(extra_sources), ..Recipe::default() };
        self.package.problem.build_config.set_recipe(entry, recipe);
        Ok(program)
    }

    /// A name that starts with a slash is a path from the problem's folder.
    fn path_of(&self, name: &str) -> Result<PathBuf> {
        match name.strip_prefix('/') {
            Some(inner) => named_by(&self.package.config.path, inner),
            None => named_by(&self.generators.path, name),
        }
    }
}

fn inherit(own: &Keys, outer: &Keys) -> Keys {
    let mut own = own.clone();
    own.map.retain(|key, _| INHERITED_KEYS.contains(&key.as_str()));
    own.over(outer)
}

fn is_case(keys: &Keys) -> bool {
    CASE_KEYS.iter().any(|key| keys.map.contains_key(*key))
}

/// The entries of a folder's `data`, with each short form written out.
fn children(folder: &Keys) -> Result<Vec<(String, Keys)>> {
    let mappings = match folder.get("data") {
        Some(Value::Array(_)) => folder.each("data")?,
        _ => vec![folder.inner("data")?],
    };
    let mut children = Vec::new();
    for (key, value) in mappings.into_iter().flat_map(|keys| keys.map) {
        let value = match value {
            Value::String(text) => match text.strip_suffix(".in") {
                Some(stem) => json!({"copy": stem}),
                None => json!({"generate": text}),
            },
            // A case that is only named lies under data/ already.
            Value::Null => json!({"in": null}),
            other => other,
        };
        children.push((key.clone(), folder.of(&key, &value)?));
    }
    Ok(children)
}

fn numbered_cases(folder: &Keys) -> Result<usize> {
    let is_numbered = matches!(folder.get("data"), Some(Value::Array(_)));
    let mut total = 0;
    for (_, keys) in children(folder)? {
        if !is_case(&keys) {
            total += numbered_cases(&keys)?;
        } else if is_numbered {
            total += counts(&keys)?.len();
        }
    }
    Ok(total)
}

/// `number` is a value and its width.
fn child_name(folder: &str, number: Option<(usize, usize)>, key: &str) -> String {
    let own = match number {
        Some((number, width)) if key.is_empty() => format!("{number:0width$}"),
        Some((number, width)) => format!("{number:0width$}-{key}"),
        None => key.to_owned(),
    };
    if folder.is_empty() { own } else { format!("{folder}/{own}") }
}

/// The values of `{count}`: from a number, a list, or a range such as `3..=5`.
fn counts(case: &Keys) -> Result<Vec<i64>> {
    let Some(words) = case.list("count")? else { return Ok(vec![1]) };
    let range = |text: &str| -> Option<Vec<i64>> {
        let (low, high) = text.split_once("..=").unwrap_or(("1", text));
        let values = low.parse::<i64>().ok()?..=high.parse().ok()?;
        Some(values.take(MAX_COUNT as usize + 1).collect())
    };
    let counts = match case.get("count") {
        Some(Value::Array(_)) => words.iter().map(|word| word.parse().ok()).collect(),
        _ => range(&words.concat()),
    };
    let counts = counts.filter(|counts| (1..=MAX_COUNT).contains(&(counts.len() as i64)));
    counts.ok_or_else(|| case.refuse("count", &format!("from 1 to {MAX_COUNT} whole numbers")))
}

/// The lowest 31 bits of the SHA-512 hash of the salt, the count and the command.
fn seed_of(salt: &str, count: i64, command: &str) -> u32 {
    let repeat = if count == 1 { String::new() } else { format!(":{}", count.wrapping_sub(1)) };
    let hash = Sha512::digest(format!("{salt}{repeat}{command}"));
    hash.iter().fold(0_u32, |bits, &byte| bits << 8 | u32::from(byte)) & SEED_BITS
}
