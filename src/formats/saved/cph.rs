//! Problems as the Competitive Companion browser extension describes them, and as the CPH editor
//! plug-in saves them beside a solution.

use super::{problem_beside, sample, trimming_lines};
use crate::error::{Context, Error, Result};
use crate::model::{About, Problem, Program, Settings};
use crate::os::RealPath;
use crate::text::read_text;
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = ".cph";

/// One problem. Every field comes from a web page.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    pub group: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// Milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
    /// The solution that CPH saved this for.
    src_path: Option<PathBuf>,
    /// A Python script that is given the input and the output, and passes it by exiting with 0.
    custom_checker_path: Option<PathBuf>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Test {
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// A contest's problems share one.
#[derive(Debug, Clone, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl Task {
    /// The settings that can be used, and a warning for each that cannot.
    pub fn settings(&self) -> (Settings, Vec<String>) {
        let file = |stream: &Option<Stream>| {
            stream.as_ref().filter(|stream| stream.kind == "file")?.file_name.clone()
        };
        // Where the input is a download with a name of its own, the output is a file to upload.
        // The solution reads and writes its standard streams.
        let is_downloaded = self.input.as_ref().is_some_and(|stream| stream.kind == "regex");
        let output_file = if is_downloaded { None } else { file(&self.output) };
        let stated = |limit: Option<f64>| limit.filter(|&limit| limit != 0.0);
        let none = Settings::default;
        let layers = [
            Settings { time_limit: stated(self.time_limit).map(|ms| ms / 1000.0), ..none() },
            Settings { memory_limit: stated(self.memory_limit).map(|m| m.ceil() as u64), ..none() },
            Settings { input_file: file(&self.input), ..none() },
            Settings { output_file, ..none() },
        ];
        let mut settings = none();
        let mut warnings = Vec::new();
        for layer in layers {
            match layer.validate() {
                Ok(()) => settings = layer.over(&settings),
                Err(cause) => warnings.push(format!("{cause}, so it is left out")),
            }
        }
        settings.is_interactive = self.interactive == Some(true);
        (settings, warnings)
    }
}

/// The cases that CPH keeps for `solution`, if it has any.
pub fn find(solution: &Path) -> Result<Option<Problem>> {
    let mut saved = Vec::new();
    for path in files_for(solution)? {
        let task: Task = serde_json::from_str(&read_text(&path)?)
            .map_err(|cause| Error::at(&path, format!("is not a CPH problem: {cause}")))?;
        saved.push((path.metadata().and_then(|file| file.modified()).at(&path)?, task));
    }
    // The hash in a file's name is of the solution's path, so a moved folder has several.
    let real = solution.real_path().ok();
    let is_for_here =
        |task: &Task| task.src_path.as_ref().is_some_and(|path| path.real_path().ok() == real);
    let chosen = saved.into_iter().max_by_key(|(time, task)| (is_for_here(task), *time));
    chosen.map(|(_, task)| problem_of(task, solution)).transpose()
}

/// Each is named `.<source name>_<hash>.prob`.
fn files_for(solution: &Path) -> Result<Vec<PathBuf>> {
    let folder = solution.with_file_name(FOLDER);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let prefix = format!(".{}_", solution.file_name().unwrap_or_default().display());
    let mut paths = Vec::new();
    for entry in folder.read_dir().at(&folder)? {
        let entry = entry.at(&folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let hash = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(".prob"));
        if hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn problem_of(task: Task, solution: &Path) -> Result<Problem> {
    let (mut settings, warnings) = task.settings();
    settings.case_options = Some(trimming_lines());
    if let Some(path) = task.custom_checker_path.filter(|path| !path.as_os_str().is_empty()) {
        settings.checker = Some(Program::source(locate_checker(&path, solution)?));
    }
    let case = |(index, test): (usize, &Test)| {
        sample(format!("cph/{}", index + 1), &test.input, &test.output)
    };
    Ok(Problem {
        cases: task.tests.iter().enumerate().filter_map(case).collect(),
        about: About { title: Some(task.name.clone()), origin: task.url, ..About::default() },
        name: task.name,
        settings,
        warnings,
        ..problem_beside(solution)
    })
}

/// The saved path is often absolute, so in a folder that has moved the checker is found by name.
fn locate_checker(saved: &Path, solution: &Path) -> Result<PathBuf> {
    let name = saved.file_name().unwrap_or_default();
    let places = [solution.with_file_name("").join(saved), solution.with_file_name(name)];
    places.into_iter().find(|path| path.is_file()).ok_or_else(|| {
        Error::at(saved, "is the custom checker that CPH saved, but there is no such file")
    })
}
