//! The cases under data/, and the settings that they inherit from the folders around them.

use super::{Package, comparison, listing};
use crate::error::{Error, Result};
use crate::formats::keys::Keys;
use crate::formats::package::file_name;
use crate::model::{Case, CaseOptions, Data, Program, ValidatorTest};
use crate::os::RealPath;
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_DEPTH: usize = 16;
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring max_score \
    score_aggregation require_pass static_validation_score args input_validator_flags \
    input_validator_args output_validator_flags output_validator_args static_validator_args \
    static_validator_flags input_visualizer_args output_visualizer_args full_feedback hint description";
/// Each with whether its cases should pass, and whether it is the output validator that they test.
const PROBE_FOLDERS: [(&str, bool, bool); 7] = [
    ("invalid_input", false, false),
    ("invalid_inputs", false, false),
    ("bad", false, false),
    ("invalid_output", false, true),
    ("invalid_outputs", false, true),
    ("valid_output", true, true),
    ("valid_outputs", true, true),
];

/// A folder under data/, or data/ itself.
pub struct Folder {
    /// Its path from data/.
    pub name: String,
    /// The keys of its group file, if it has one.
    pub own: Option<Keys>,
    /// The same, over those of the folders around it.
    pub inherited: Keys,
    pub items: Vec<Item>,
}

pub enum Item {
    Case(Box<Case>),
    Folder(Folder),
}

impl Item {
    fn name(&self) -> &str {
        match self {
            Self::Case(case) => &case.name,
            Self::Folder(folder) => &folder.name,
        }
    }
}

impl Folder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(folder) => Some(folder),
            Item::Case(_) => None,
        })
    }

    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.folders().flat_map(Self::walk)).collect()
    }

    pub fn cases(&self) -> Vec<&Case> {
        let mut cases = Vec::new();
        for item in &self.items {
            match item {
                Item::Case(case) => cases.push(&**case),
                Item::Folder(folder) => cases.extend(folder.cases()),
            }
        }
        cases
    }
}

impl Package<'_> {
    /// Gives the problem its cases and probes, and returns the folders of the cases.
    pub(super) fn read_data(&mut self) -> Result<Folder> {
        let path = self.path("data");
        let (own, inherited) = self.group_keys(&path, "", &Keys::default())?;
        let mut data = Folder { name: String::new(), own, inherited, items: Vec::new() };
        for path in self.listing_with_planned(&path, "")? {
            let name = file_name(&path);
            let is_folder = path.is_dir() || self.plan.folders.contains_key(&name);
            let validator_tests = PROBE_FOLDERS.iter().find(|(folder, ..)| *folder == name);
            if matches!(&*name, "sample" | "secret") && is_folder {
                data.items.push(Item::Folder(self.folder(&path, name, &data.inherited)?));
            } else if let Some(&(_, should_pass, has_output)) = validator_tests {
                for case in self.folder(&path, name, &data.inherited)?.cases() {
                    self.add_probe(case.clone(), should_pass, has_output);
                }
            } else if name.ends_with(".in")
                || (is_folder && !name.starts_with("invalid_") && name != "testing_tool_test")
            {
                self.warn(&path, "is not under sample or secret, so it is not run");
            }
        }
        self.problem.cases = data.cases().into_iter().cloned().collect();
        // The last group is the one with the fewest constraints, by custom.
        let has_cases =
            |folder: &&Folder| folder.items.iter().any(|item| matches!(item, Item::Case(_)));
        let last = data.walk().into_iter().rfind(has_cases).unwrap_or(&data);
        self.problem.settings.case_options = Some(Arc::new(self.case_options(&last.inherited)?));
        Ok(data)
    }

    fn add_probe(&mut self, mut case: Case, should_pass: bool, has_output: bool) {
        let stored = self.path(&format!("data/{}.out", case.name));
        let planned = self.plan.cases.get(&case.name).and_then(|planned| planned.output.clone());
        let output = planned.filter(|_| !stored.exists()).unwrap_or(Data::File(stored));
        Arc::make_mut(case.case_options.get_or_insert_default()).is_verbatim |= !has_output;
        let output = if has_output { Some(output) } else { None };
        self.problem.validator_tests.push(ValidatorTest { case, output, should_pass });
    }

    /// What is in a folder under data/, with the folders that generators.yaml would make there.
    fn listing_with_planned(&self, path: &Path, name: &str) -> Result<Vec<PathBuf>> {
        let mut paths = listing(path)?;
        let planned = self.plan.folders_in(name);
        paths.extend(planned.iter().map(|inner| path.join(file_name(Path::new(inner)))));
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths.dedup();
        Ok(paths)
    }

    fn group_keys(
        &mut self,
        folder: &Path,
        name: &str,
        outer: &Keys,
    ) -> Result<(Option<Keys>, Keys)> {
        let own = match GROUP_FILES.iter().map(|name| folder.join(name)).find(|path| path.exists())
        {
            Some(path) => Some(Keys::read(&path, &self.problem.build_config)?),
            None => self.plan.folders.get(name).cloned().flatten(),
        };
        let all = own.as_ref().map_or(outer.clone(), |own| self.keys_over(own, outer));
        Ok((own, all))
    }

    fn keys_over(&mut self, own: &Keys, outer: &Keys) -> Keys {
        self.problem.warnings.extend(own.unknown(KEYS));
        let mut all = Keys { path: own.path.clone(), map: outer.map.clone() };
        let renamed = |key: &String| key.replace("validator_flags", "validator_args");
        all.map.extend(own.map.iter().map(|(key, value)| (renamed(key), value.clone())));
        all
    }

    fn folder(&mut self, path: &Path, name: String, outer: &Keys) -> Result<Folder> {
        let leads_back = path.is_symlink()
            && path.real_path().is_ok_and(|real| {
                path.ancestors().skip(1).any(|above| above.real_path().is_ok_and(|a| a == real))
            });
        if leads_back || name.matches('/').count() >= MAX_DEPTH {
            let cause =
                format!("links to a folder above it, or is more than {MAX_DEPTH} folders deep");
            return Err(Error::at(path, cause));
        }
        let (own, inherited) = self.group_keys(path, &name, outer)?;
        let case_options = Arc::new(self.case_options(&inherited)?);
        let paths = self.listing_with_planned(path, &name)?;
        let present: HashSet<PathBuf> = paths.iter().cloned().collect();
        let mut items = Vec::new();
        for path in &paths {
            let beside = |extension: &str| {
                Some(path.with_extension(extension)).filter(|p| present.contains(p))
            };
            let inner = format!("{name}/{}", file_name(path));
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("in") => {
                    let mut own_options = case_options.clone();
                    if let Some(file) = beside("yaml") {
                        let own = Keys::read(&file, &self.problem.build_config)?;
                        own_options = self.options_over(&own, &inherited)?;
                    }
                    if let Some(files) = beside("files") {
                        Arc::make_mut(&mut own_options).files = Some(files);
                    }
                    let case =
                        self.case(path, &inner[..inner.len() - 3], beside("ans"), own_options);
                    items.extend(case.map(Box::new).map(Item::Case));
                }
                Some("ans")
                    if beside("in").is_none()
                        && !self.plan.cases.contains_key(&inner[..inner.len() - 4]) =>
                {
                    self.warn(path, "has no .in file")
                }
                Some("ans" | "files") => {}
                _ if path.is_dir() || self.plan.folders.contains_key(&inner) => {
                    items.push(Item::Folder(self.folder(path, inner, &inherited)?))
                }
                _ => {}
            }
        }
        for (case_name, planned) in self.plan.cases_in(&name) {
            // What was generated for the contest comes first, since generators may differ by machine.
            if present.contains(&path.join(file_name(Path::new(&case_name)) + ".in")) {
                continue;
            }
            let own_options = match &planned.keys {
                Some(own) => self.options_over(own, &inherited)?,
                None => case_options.clone(),
            };
            items.push(Item::Case(Box::new(Case {
                is_sample: case_name.starts_with("sample/"),
                case_options: Some(own_options),
                ..Case::new(&case_name, planned.input, planned.answer)
            })));
        }
        items.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(Folder { name, own, inherited, items })
    }

    fn options_over(&mut self, own: &Keys, inherited: &Keys) -> Result<Arc<CaseOptions>> {
        let keys = self.keys_over(own, inherited);
        Ok(Arc::new(self.case_options(&keys)?))
    }

    fn case(
        &mut self,
        input: &Path,
        name: &str,
        answer: Option<PathBuf>,
        case_options: Arc<CaseOptions>,
    ) -> Option<Case> {
        if let Some(link) =
            std::iter::once(input).chain(answer.as_deref()).find(|path| !path.exists())
        {
            self.warn(link, "is a link to a missing file, so its case is left out");
            return None;
        }
        Some(Case {
            is_sample: name.starts_with("sample/"),
            case_options: Some(case_options),
            ..Case::new(name, Data::File(input.to_owned()), answer.map(Data::File))
        })
    }

    fn case_options(&mut self, keys: &Keys) -> Result<CaseOptions> {
        let shared = self.config.list("validator_flags")?.unwrap_or_default();
        let settings = &self.problem.settings;
        let jury = settings.checker.as_ref().or(settings.interactor.as_ref()).cloned();
        let own = arguments(keys, "output_validator_args", jury.as_ref())?;
        let source = if own.is_empty() { self.config.path.clone() } else { keys.path.clone() };
        let mut case_options = CaseOptions {
            solution_arguments: keys.list("args")?.unwrap_or_default(),
            jury_arguments: [shared, own].concat(),
            valid_status: Some(42),
            ..CaseOptions::default()
        };
        // A checktestdata script, which is run by a command, takes no arguments.
        let validators = self.problem.validators.iter().enumerate();
        for (index, validator) in validators.filter(|(_, validator)| validator.path().is_some()) {
            let own = arguments(keys, "input_validator_args", Some(validator))?;
            case_options
                .validations
                .push((index, [own, case_options.solution_arguments.clone()].concat()));
        }
        if jury.is_none() && self.problem.obstacle.is_none() {
            let flags = std::mem::take(&mut case_options.jury_arguments);
            let (comparison, unknown) = comparison::parse(&flags, !self.predates_case_verdicts)
                .map_err(|cause| Error::at(&source, cause))?;
            for flag in unknown {
                self.warn(&source, format!("the default validator ignores the flag {flag}"));
            }
            case_options.comparison = Some(comparison);
            case_options.is_verbatim = comparison.is_space_sensitive;
        }
        Ok(case_options)
    }
}

/// The arguments under `key` for `program`: they may be for all, or by the programs' names.
fn arguments(keys: &Keys, key: &str, program: Option<&Program>) -> Result<Vec<String>> {
    if !matches!(keys.get(key), Some(Value::Object(_))) {
        return Ok(keys.list(key)?.unwrap_or_default());
    }
    let by_name = keys.inner(key)?;
    let path = program.and_then(Program::path).unwrap_or(Path::new(""));
    let names = [path, &path.with_extension(""), &path.with_file_name("")].map(file_name);
    let arguments = match by_name.get("flags") {
        Some(_) => {
            let is_meant = |name: String| program.is_none() || names.contains(&name);
            let flags = by_name.list("flags")?;
            let applies = by_name.text("name").ok().flatten().is_none_or(is_meant);
            if applies { flags } else { None }
        }
        None => by_name.list(&names[0])?.or(by_name.list(&names[1])?),
    };
    Ok(arguments.unwrap_or_default())
}
