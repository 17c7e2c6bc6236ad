//! ICPC, Kattis and DOMjudge packages: legacy, 2023-07-draft and 2025-09.
//!
//! Real packages mix the versions, so the files and keys that exist decide wherever they can.

mod comparison;
mod data;
mod generators;
mod limits;
mod planned;
mod programs;
mod scoring;
mod submissions;
mod verdicts;

use super::keys::{Keys, scalar};
use super::package::{self, file_name};
use super::{Loader, entries};
use crate::error::Result;
use crate::model::{BuildConfig, CaseOptions, Problem};
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MARKER: &str = "problem.yaml";
const DOMJUDGE_MARKER: &str = "domjudge-problem.ini";
const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until embargo-until limits validation validator_flags grading scoring \
    keywords languages allow_file_writing constants";

/// A package being read.
struct Package<'a> {
    loader: &'a Loader<'a>,
    config: Keys,
    is_legacy: bool,
    is_draft: bool,
    /// A number in score.txt is a share of the case's points.
    scores_are_shares: bool,
    /// What generators.yaml would put under data/.
    plan: planned::Plan,
    /// Written for tools that hold a submission only to the verdict of its whole run.
    predates_case_verdicts: bool,
    /// The words of `type` and `validation`.
    traits: Vec<String>,
    problem: Problem,
}

pub fn is_package(root: &Path) -> bool {
    let has = |name: &str| root.join(name).exists();
    (has("data") || has(generators::FILE))
        && (has(MARKER)
            || has(DOMJUDGE_MARKER)
            || (has("data/secret") && (has("submissions") || has(".timelimit"))))
}

pub fn load(loader: &Loader, root: &Path) -> Result<Problem> {
    let config = Keys::read(&root.join(MARKER), &BuildConfig::default())?;
    let version = config.text("problem_format_version")?.unwrap_or_else(|| "legacy".into());
    let is_legacy = version.starts_with("legacy");
    let is_draft = version.starts_with("2023-07") || version == "draft";
    let mut package = Package {
        loader,
        is_legacy,
        is_draft,
        scores_are_shares: false,
        plan: planned::Plan::default(),
        predates_case_verdicts: is_legacy || is_draft,
        traits: traits(&config)?,
        problem: package::blank(root, CaseOptions::default()),
        config,
    };
    if !is_legacy && !is_draft && !version.starts_with("2025-09") {
        package.warn_of_config(format!("the version {version} is read as 2025-09"));
    }
    package.problem.warnings.extend(package.config.unknown(KEYS));
    package.check_traits();
    package.describe()?;
    package.read_constants()?;
    package.read_limits()?;
    package.read_jury()?;
    package.read_included()?;
    package.read_generators()?;
    let data = package.read_data()?;
    package.read_scoring(&data)?;
    if package.is("submit-answer") {
        package::take_answers(&mut package.problem);
    }
    package.read_submissions()?;
    package.plan_answers();
    let mut seen = HashSet::new();
    package.problem.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(package.problem)
}

/// Drafts wrote `validation` as a mapping, such as `{interactive: true}`.
fn traits(config: &Keys) -> Result<Vec<String>> {
    let validation = match config.get("validation") {
        Some(Value::Object(flags)) => {
            flags.iter().filter(|(_, on)| **on == true).map(|(name, _)| name.clone()).collect()
        }
        _ => config.list("validation")?.unwrap_or_default(),
    };
    let words = config.list("type")?.unwrap_or_default().into_iter().chain(validation);
    Ok(words.map(|word| word.replace("multipass", "multi-pass")).collect())
}

impl Package<'_> {
    fn is(&self, word: &str) -> bool {
        self.traits.iter().any(|own| own == word)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.problem.root.join(name)
    }

    fn warn(&mut self, path: &Path, text: impl std::fmt::Display) {
        self.problem.warnings.push(format!("{}: {text}", path.display()));
    }

    fn warn_of_config(&mut self, text: impl std::fmt::Display) {
        self.warn(&self.path(MARKER), text);
    }

    fn check_traits(&mut self) {
        let known = [
            "pass-fail",
            "scoring",
            "interactive",
            "multi-pass",
            "submit-answer",
            "default",
            "custom",
            "score",
        ];
        for word in self.traits.clone().iter().filter(|word| !known.contains(&word.as_str())) {
            self.warn_of_config(format!("the unknown type or validation {word} is ignored"));
        }
    }

    fn describe(&mut self) -> Result<()> {
        fn first_text(value: &Value, key: &str) -> Option<String> {
            match value {
                Value::Object(map) => first_text(map.get(key).or(map.values().next())?, key),
                Value::Array(items) => first_text(items.first()?, key),
                other => scalar(other),
            }
        }
        let document = |folders: &[&str], stem: &str| -> Result<Option<PathBuf>> {
            let mut files = Vec::new();
            for folder in folders {
                files.extend(listing(&self.path(folder))?);
            }
            files.retain(|path| file_name(path).starts_with(stem));
            // English comes first, and then a source before what was made from it.
            let rank = |path: &Path| {
                let name = file_name(path);
                let kind = ["md", "tex", "pdf"].iter().position(|kind| name.ends_with(kind))?;
                Some((name.matches('.').count() > 1 && !name.contains(".en."), kind))
            };
            let ranked = files.into_iter().filter_map(|path| Some((rank(&path)?, path)));
            Ok(ranked.min().map(|(_, path)| path))
        };
        let statement = document(&["statement", "problem_statement"], "problem.")?;
        let statement =
            statement.or_else(|| Some(self.path("problem.pdf")).filter(|path| path.is_file()));
        let editorial = document(&["solution", "problem_statement"], "solution.")?;
        let mut dialogues = listing(&self.path("data/sample"))?;
        dialogues.retain(|path| path.extension() == Some("interaction".as_ref()));
        let about = &mut self.problem.about;
        about.statement = statement;
        about.editorial = editorial;
        about.dialogues = dialogues;
        about.title = self.config.get("name").and_then(|name| first_text(name, "en"));
        about.origin = self.config.get("source").and_then(|source| first_text(source, "name"));
        about.topics = self.config.list("keywords").ok().flatten().unwrap_or_default();
        Ok(())
    }

    fn read_constants(&mut self) -> Result<()> {
        let constants = &mut self.problem.build_config.constants;
        for (name, value) in self.config.inner("constants")?.map {
            let variants = match value {
                Value::Object(variants) => variants,
                plain => [("value".to_owned(), plain)].into_iter().collect(),
            };
            for (variant, value) in variants {
                let text =
                    scalar(&value).ok_or_else(|| self.config.refuse(&name, "a number or text"))?;
                if variant == "value" {
                    constants.insert(name.clone(), text.clone());
                }
                constants.insert(format!("{name}.{variant}"), text);
            }
        }
        Ok(())
    }
}

/// What the format sees in `folder`, if there is one, in the order of its names' bytes.
fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = if folder.is_dir() { entries(folder)? } else { Vec::new() };
    let is_ignored =
        |name: &str| name.starts_with('-') || name.ends_with('~') || name == "__pycache__";
    paths.retain(|path| !is_ignored(&file_name(path)));
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}
