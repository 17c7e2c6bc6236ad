//! CMS's Italian task format: task.yaml, input/ and output/, with subtasks in gen/GEN.

mod cases;
mod scoring;

use super::keys::Keys;
use super::package::{self, file_name, first_file};
use super::{Loader, entries};
use crate::error::{Context, Error, Result};
use crate::model::{
    BuildConfig, CaseOptions, Data, Expectation, Files, GraderSetup, Problem, Program, Protocol,
    ReferenceSolution, Spacing, Verdict,
};
use crate::os::RealPath;
use std::path::{Path, PathBuf};

pub const MARKER: &str = "task.yaml";
const STATEMENTS: [&str; 6] = [
    "statement/statement.md",
    "testo/testo.md",
    "statement/statement.pdf",
    "testo/testo.pdf",
    "statement/statement.tex",
    "testo/testo.tex",
];
const JURY_FOLDERS: [&str; 2] = ["check", "cor"];
/// Only the official solution has a verdict that its name declares.
const OFFICIAL_STEMS: [&str; 3] = ["solution", "soluzione", "sol"];

pub fn is_package(root: &Path) -> bool {
    root.join(MARKER).is_file() && (root.join("input").is_dir() || root.join("gen/GEN").is_file())
}

pub fn load(loader: &Loader, root: &Path) -> Result<Problem> {
    let config = Keys::read(&root.join(MARKER), &BuildConfig::default())?;
    let options = CaseOptions { spacing: Some(Spacing::WordsOfLines), ..CaseOptions::default() };
    let mut problem = package::blank(root, options);
    problem.about.title = config.text("title")?.or(config.text("nome")?);
    problem.about.statement = first_file(root, &STATEMENTS);
    read_limits(&config, &mut problem)?;
    read_checker(loader, &mut problem)?;
    read_solutions(loader, &config, &mut problem)?;
    let subtasks = cases::read(loader, &config, &mut problem)?;
    scoring::read(&config, subtasks, &mut problem)?;
    if config.is_true("output_only") {
        package::take_answers(&mut problem);
    }
    if config.get("output_only_testcases").or(config.get("output_optional_testcases")).is_some() {
        problem
            .warnings
            .push(format!("{MARKER}: the output-only cases are judged by running the solution"));
    }
    if program_in(loader, root, &["gen"], &["validator", "valida"]).is_some() {
        problem.has_unrun_validators = true;
        problem.notes.push("the validator in gen/ is not run: it takes a file, not stdin".into());
    }
    Ok(problem)
}

fn read_limits(config: &Keys, problem: &mut Problem) -> Result<()> {
    // CMS uses these files unless their names are set to nothing.
    let file = |key: &str, usual: &str| -> Result<Option<String>> {
        if !config.map.contains_key(key) && !config.is_true("output_only") {
            return Ok(Some(usual.into()));
        }
        Ok(config.text(key)?.filter(|name| !name.is_empty()))
    };
    let memory = config.positive("memory_limit")?.or(config.positive("memlimit")?);
    let settings = &mut problem.settings;
    settings.time_limit = config.positive("time_limit")?.or(config.positive("timeout")?);
    settings.memory_limit = memory.map(|mebibytes| mebibytes.ceil() as u64);
    settings.input_file = file("infile", "input.txt")?;
    settings.output_file = file("outfile", "output.txt")?;
    settings.validate().map_err(|cause| Error::at(&config.path, cause))
}

fn read_checker(loader: &Loader, problem: &mut Problem) -> Result<()> {
    let root = &problem.root;
    if let Some(manager) = program_in(loader, root, &JURY_FOLDERS, &["manager"]) {
        let cause = "makes this a communication task, which is not supported";
        problem.obstacle = Some(Error::at(&manager, cause));
    }
    let Some(path) = program_in(loader, root, &JURY_FOLDERS, &["checker", "correttore"]) else {
        return Ok(());
    };
    problem.settings.protocol = Some(Protocol::Cms);
    problem.settings.checker = Some(if loader.is_source(&path) {
        Program::source(path)
    } else {
        Program::Command(vec![path.real_path().at(&path)?.display().to_string()])
    });
    Ok(())
}

/// The source with one of these stems, or else the binary that was built from it.
fn program_in(loader: &Loader, root: &Path, folders: &[&str], stems: &[&str]) -> Option<PathBuf> {
    let files = folders.iter().flat_map(|folder| entries(&root.join(folder)).unwrap_or_default());
    let named = files.filter(|path| has_stem(path, stems) && path.is_file());
    let programs = named.filter(|path| loader.is_source(path) || path.extension().is_none());
    programs.min_by_key(|path| path.extension().is_none())
}

fn has_stem(path: &Path, stems: &[&str]) -> bool {
    path.file_stem().is_some_and(|own| stems.iter().any(|stem| own == *stem))
}

fn read_solutions(loader: &Loader, config: &Keys, problem: &mut Problem) -> Result<()> {
    let files = entries(&problem.root.join("sol")).unwrap_or_default();
    let is_header = |path: &&PathBuf| {
        [".h", ".hpp", "lib.pas"].iter().any(|end| file_name(path).ends_with(end))
    };
    let entry = |path: &PathBuf| (PathBuf::from(file_name(path)), Data::File(path.clone()));
    let headers: Files = files.iter().filter(is_header).map(entry).collect();
    for path in files.iter().filter(|path| !is_header(path)) {
        let Some(language) = loader.0.languages.of_path(path) else { continue };
        let name = format!("sol/{}", file_name(path));
        if has_stem(path, &[GraderSetup::STEM]) {
            let mut included = headers.clone();
            included.extend([entry(path)]);
            let build_config = &mut problem.build_config;
            build_config.included.insert(language.id.clone(), included);
            let task = config.text("name")?.or(config.text("nome_breve")?);
            let solution_stem = file_name(Path::new(&task.unwrap_or(problem.name.clone())));
            build_config.grader = Some(GraderSetup { solution_stem, ..GraderSetup::default() });
        } else if has_stem(path, &OFFICIAL_STEMS) {
            let expected = Expectation::of(&[Verdict::Accepted]);
            problem.submissions.push(ReferenceSolution {
                name,
                program: Program::source(path),
                expected,
            });
        } else if !file_name(path).starts_with("template") {
            problem.notes.push(format!("{name} is not run: nothing declares its verdict"));
        }
    }
    problem.solution = loader.best_solution(&problem.submissions);
    Ok(())
}
