//! The judge's own layout: cases, with an optional problem.toml and programs known by their names.

use super::boundary::Boundary;
use super::folder_cases::{self, FolderCases};
use super::generated::GeneratedCases;
use super::pairs::Depth;
use super::subtasks::{self, Subtask};
use super::{Loader, entries, kit};
use crate::config::with_settings_keys;
use crate::error::{Error, Result};
use crate::model::{
    About, CasePattern, Difficulty, Expectation, Problem, Program, ReferenceSolution, Verdict,
};
use crate::os::with_slashes;
use crate::spec;
use crate::standard_checkers::StandardChecker;
use crate::text::{natural_order, read_toml};
use std::path::{Path, PathBuf};

pub const MARKER: &str = "problem.toml";
const STATEMENTS: [&str; 3] = ["statement.md", "statement.tex", "statement.pdf"];
/// The files in which judges' sites keep limits and points among the cases.
const SITE_FILES: [&str; 6] =
    ["config.yaml", "config.yml", "config.ini", "data.yml", "init.yml", "problem.conf"];

with_settings_keys! {
    struct ProblemFile {
        based_on: Option<PathBuf>,
        case_pattern: Option<CasePattern>,
        #[serde(default)]
        interactive: bool,
        title: Option<String>,
        origin: Option<String>,
        difficulty: Option<Difficulty>,
        #[serde(default)]
        topics: Vec<String>,
        #[serde(default)]
        uses_kit: bool,
        #[serde(default)]
        generated: Vec<GeneratedCases>,
        #[serde(default)]
        groups: Vec<Subtask>,
    }
}

/// `loose` is how far to look for pairs when `root` has no case folder.
pub fn load(loader: &Loader, root: &Path, loose: Depth, boundary: Boundary) -> Result<Problem> {
    let marker = root.join(MARKER);
    let has_marker = marker.symlink_metadata().is_ok();
    let file: ProblemFile = if has_marker { read_toml(&marker)? } else { ProblemFile::default() };
    for (key, name) in [("checker", &file.checker), ("interactor", &file.interactor)] {
        if let Some(name) =
            name.as_ref().filter(|name| StandardChecker::at(&root.join(name)).is_none())
        {
            boundary.check(&marker, key, name)?;
        }
    }
    let entries = entries(root)?;
    let pattern = file.case_pattern.as_ref().or(loader.0.config.case_pattern.as_ref());
    let loose = if has_marker { Depth::Loose } else { loose };
    let FolderCases { found, is_laid_out } = folder_cases::find(root, &entries, loose, pattern)?;
    let is_laid_out = is_laid_out || has_marker;
    let program = |stem: &str| {
        let is_named = |path: &&PathBuf| {
            path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
                && loader.is_source(path)
        };
        entries.iter().find(is_named).map(Program::source)
    };
    // Among loose files, a `checker.cpp` may be anything.
    let helper = |stem: &str| if is_laid_out { program(stem) } else { None };
    let document = |name: &str| Some(root.join(name)).filter(|path| entries.contains(path));
    let description = document(spec::FILE_NAME).map(Program::source);
    let mut problem = Problem {
        name: super::name_of(root),
        root: root.to_owned(),
        settings: file.settings(&marker)?,
        about: About {
            title: file.title,
            origin: file.origin,
            difficulty: file.difficulty,
            topics: file.topics,
            statement: STATEMENTS.into_iter().find_map(document),
            editorial: document("editorial.md"),
            dialogues: Vec::new(),
        },
        cases: found.cases,
        warnings: found.warnings,
        solution: program("main").or_else(|| program("solution")),
        generator: helper("generator").or(description.clone()),
        validators: helper("validator").into_iter().chain(description).collect(),
        ..Problem::default()
    };
    problem.settings.checker = problem.settings.checker.or_else(|| helper("checker"));
    problem.settings.interactor = problem.settings.interactor.or_else(|| helper("interactor"));
    problem.settings.is_interactive = file.interactive;
    if !has_marker {
        problem.warnings.extend(unread_site_file(&problem));
    }
    add_submissions(loader, &mut problem)?;
    for entry in file.generated {
        entry.add_to(&mut problem, loader, boundary)?;
    }
    if file.uses_kit {
        kit::supply(&mut problem, &entries);
    }
    problem.cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    subtasks::apply(&file.groups, &mut problem).map_err(|cause| Error::at(&marker, cause))?;
    match &file.based_on {
        Some(reference) => loader.base(problem, reference, boundary),
        None => Ok(problem),
    }
}

/// A warning if the cases lie beside a site's own rules for them.
fn unread_site_file(problem: &Problem) -> Option<String> {
    let folder = problem.cases.first()?.input.path()?.parent()?;
    let file = super::package::first_file(folder, &SITE_FILES)?;
    let mut warning =
        format!("{} is not read, so its limits and points do not apply", file.display());
    if super::is_problem(folder) {
        warning += &format!("; they do with -p {}", folder.display());
    }
    Some(warning)
}

fn add_submissions(loader: &Loader, problem: &mut Problem) -> Result<()> {
    let root = problem.root.clone();
    let submission = |path: &Path, expected: &Expectation| ReferenceSolution {
        name: with_slashes(path.strip_prefix(&root).unwrap_or(path)),
        program: Program::source(path),
        expected: expected.clone(),
    };
    let accepted = Expectation::of(&[Verdict::Accepted]);
    problem.submissions.extend(
        problem.solution.iter().filter_map(Program::path).map(|path| submission(path, &accepted)),
    );
    let solutions = root.join("solutions");
    let folders = if solutions.is_dir() { entries(&solutions)? } else { Vec::new() };
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let Some(expected) =
            expectation_of(&folder.file_name().unwrap_or_default().to_string_lossy())
        else {
            problem.warnings.push(format!(
                "{} is not named after a verdict, such as accepted or wrong_answer",
                folder.display()
            ));
            continue;
        };
        let sources = entries(folder)?.into_iter().filter(|path| loader.is_source(path));
        problem.submissions.extend(sources.map(|path| submission(&path, &expected)));
    }
    let first_accepted = || {
        problem
            .submissions
            .iter()
            .find(|entry| entry.expected == accepted)
            .map(|entry| entry.program.clone())
    };
    problem.solution = problem.solution.clone().or_else(first_accepted);
    Ok(())
}

fn expectation_of(folder: &str) -> Option<Expectation> {
    use Verdict::*;
    Some(Expectation::of(match folder {
        "accepted" => &[Accepted],
        "wrong_answer" => &[WrongAnswer],
        "time_limit_exceeded" => &[TimeLimit],
        "memory_limit_exceeded" => &[MemoryLimit],
        "output_limit_exceeded" => &[OutputLimit],
        "run_time_error" | "runtime_error" => &[RuntimeError],
        "compile_error" => &[CompileError],
        "partially_accepted" => return Some(Expectation::partial()),
        "rejected" => &Verdict::REJECTIONS,
        _ => return None,
    }))
}
