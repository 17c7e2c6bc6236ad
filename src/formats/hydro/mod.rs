//! Hydro's test data with its config.yaml, alone or as the testdata/ of an exported problem.

mod subtasks;

use super::keys::{Keys, scalar};
use super::package::{self, file_name, file_named_by, first_file};
use super::{Loader, entries};
use crate::error::{Error, Result};
use crate::model::{BuildConfig, CaseOptions, Data, Dialect, Problem, Program, Protocol};
use crate::standard_checkers::StandardChecker;
use crate::text::read_text;
use serde_json::Value;
use std::path::Path;

pub const MARKER: &str = "config.yaml";
const DESCRIPTION: &str = "problem.yaml";
const DATA_FOLDER: &str = "testdata";
const KEYS: &str = "type subType time memory score cases subtasks checker checker_type interactor \
    validator filename user_extra_files judge_extra_files detail langs";
/// Many tools have a config.yaml. Hydro's has one of these keys.
const TELLING_KEYS: [&str; 6] =
    ["time:", "memory:", "subtasks:", "cases:", "checker_type:", "filename:"];
const STATEMENTS: [&str; 4] = ["problem_en.md", "problem.md", "problem_zh.md", "problem_zh_CN.md"];

pub fn is_package(root: &Path) -> bool {
    is_data_folder(root) || (root.join(DESCRIPTION).is_file() && root.join(DATA_FOLDER).is_dir())
}

fn is_data_folder(folder: &Path) -> bool {
    let is_telling = |line: &str| TELLING_KEYS.iter().any(|key| line.starts_with(key));
    let is_input = |path: &Path| {
        let name = file_name(path).to_lowercase();
        name.contains(".in") || name.starts_with("input")
    };
    let marker = folder.join(MARKER);
    if !marker.is_file() {
        return false;
    }
    let text = read_text(&marker).unwrap_or_default();
    let has_inputs = || entries(folder).is_ok_and(|paths| paths.iter().any(|path| is_input(path)));
    text.lines().any(is_telling)
        && ((text.contains("subtasks:") && text.contains("input:")) || has_inputs())
}

pub fn load(loader: &Loader, root: &Path) -> Result<Problem> {
    let folder = if is_data_folder(root) { root.to_owned() } else { root.join(DATA_FOLDER) };
    let config = Keys::read(&folder.join(MARKER), &BuildConfig::default())?;
    let description = Keys::read(&root.join(DESCRIPTION), &BuildConfig::default())?;
    let mut problem = package::blank(root, CaseOptions::default());
    problem.warnings.extend(config.unknown(KEYS));
    problem.about.title = description.text("title")?;
    problem.about.topics = description.names("tag")?;
    problem.about.statement = first_file(root, &STATEMENTS);
    let kind = config.text("type")?.unwrap_or("default".into());
    let filename = config.text("filename")?.filter(|name| !name.is_empty());
    match kind.as_str() {
        "default" => {
            problem.settings.input_file = filename.as_ref().map(|name| format!("{name}.in"));
            problem.settings.output_file = filename.as_ref().map(|name| format!("{name}.out"));
            read_checker(&config, &mut problem)?;
        }
        "submit_answer" => read_checker(&config, &mut problem)?,
        "interactive" => {
            problem.settings.interactor = Some(program(&config, "interactor")?);
            problem.settings.protocol = Some(Protocol::Testlib);
            problem.settings.dialect = Some(Dialect::Hydro);
        }
        _ => return Err(config.refuse("type", "default, interactive or submit_answer")),
    }
    if config.get("validator").is_some() {
        problem.validators.push(program(&config, "validator")?);
    }
    read_extra_files(loader, &config, &mut problem)?;
    subtasks::read(&config, &mut problem)?;
    if kind == "submit_answer" {
        package::take_answers(&mut problem);
    }
    problem.settings.validate().map_err(|cause| Error::at(&config.path, cause))?;
    Ok(problem)
}

fn read_checker(config: &Keys, problem: &mut Problem) -> Result<()> {
    let settings = &mut problem.settings;
    let (protocol, dialect) = match config.text("checker_type")?.as_deref() {
        None | Some("default") => return Ok(()),
        Some("strict") => {
            settings.checker = Some(Program::source(config.path.with_file_name("std::fcmp.cpp")));
            return Ok(());
        }
        Some("kattis") => (Protocol::Icpc, None),
        Some("testlib") => (Protocol::Testlib, Some(Dialect::Hydro)),
        Some("hustoj") => (Protocol::Testlib, Some(Dialect::Hustoj)),
        Some("qduoj") => (Protocol::Testlib, Some(Dialect::Qduoj)),
        Some("lemon") => (Protocol::Testlib, Some(Dialect::Lemon)),
        Some("syzoj") => (Protocol::Testlib, Some(Dialect::Syzoj)),
        Some(_) => {
            let known = "default, strict, testlib, kattis, hustoj, qduoj, lemon or syzoj";
            return Err(config.refuse("checker_type", known));
        }
    };
    settings.checker = Some(program(config, "checker")?);
    settings.protocol = Some(protocol);
    settings.dialect = dialect;
    Ok(())
}

/// `key` has a file's name, a standard checker's, or a mapping with `file`.
fn program(config: &Keys, key: &str) -> Result<Program> {
    let name = match config.get(key) {
        Some(Value::Object(source)) => source.get("file").and_then(scalar),
        other => other.and_then(scalar),
    };
    let name = name.ok_or_else(|| config.refuse(key, "the name of a file"))?;
    if StandardChecker::named(&name).is_some() {
        return Ok(Program::source(config.path.with_file_name(name)));
    }
    Ok(Program::source(file_named_by(&config.path, &name)?))
}

/// Headers and graders that are put beside each solution.
fn read_extra_files(loader: &Loader, config: &Keys, problem: &mut Problem) -> Result<()> {
    for name in config.names("user_extra_files")? {
        let path = file_named_by(&config.path, &name)?;
        let mut ids = vec!["c".to_owned(), "cpp".to_owned()];
        if name.ends_with(".sh") {
            let text = format!(
                "{name} is not run; a solution is built as usual, with the other extra files"
            );
            problem.warnings.push(text);
            continue;
        } else if let Some(language) = loader.0.languages.of_path(&path) {
            ids = vec![language.id.clone()];
        }
        for id in ids {
            let included = problem.build_config.included.entry(id).or_default();
            included.insert(file_name(&path).into(), Data::File(path.clone()));
        }
    }
    Ok(())
}
