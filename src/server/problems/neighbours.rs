//! What a problem uses from outside its own folder, such as a checker that a contest shares.

use crate::build::includes::find_header;
use crate::build::{files_under, testlib};
use crate::model::{Data, Problem, Program};
use crate::text::c_lines;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const C_EXTENSIONS: [&str; 8] = ["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "C"];

/// Real paths. Those that turn out to be inside the folder do no harm.
pub fn files_outside(problem: &Problem) -> Vec<PathBuf> {
    let settings = &problem.settings;
    let mut programs: Vec<&Program> = settings
        .checker
        .iter()
        .chain(&settings.interactor)
        .chain(&settings.more_checkers)
        .collect();
    programs.extend(problem.submissions.iter().map(|submission| &submission.program));
    let mut pending: Vec<PathBuf> = Vec::new();
    for data in problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input])) {
        if let Data::Generated(generated) = data {
            programs.push(&generated.program);
        }
    }
    for path in programs.into_iter().filter_map(Program::path) {
        pending.push(path.to_owned());
        let mut files =
            if path.is_dir() { files_under(path).unwrap_or_default() } else { Default::default() };
        if let Some(extra) =
            problem.build_config.recipe(path).and_then(|recipe| recipe.extra_sources.as_ref())
        {
            files.extend(extra.files.iter().map(|(name, data)| (name.clone(), data.clone())));
        }
        pending.extend(files.values().filter_map(Data::path).map(Path::to_owned));
    }
    let mut found = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if let Ok(real) = path.canonicalize()
            && found.insert(real.clone())
        {
            pending.extend(used_by(&real));
        }
    }
    found.into_iter().collect()
}

/// The headers that a source includes by relative paths, or the modules beside one in Python.
fn used_by(source: &Path) -> Vec<PathBuf> {
    let extension = source.extension().unwrap_or_default();
    let is_c = C_EXTENSIONS.iter().any(|known| extension == *known);
    if !is_c && extension != "py" {
        return Vec::new();
    }
    let text = std::fs::read(source).unwrap_or_default();
    if !is_c {
        let text = String::from_utf8_lossy(&text);
        let imports = text.lines().filter(|line| line.contains("import "));
        let words =
            imports.flat_map(|line| line.split([' ', ',', '.'])).filter(|word| !word.is_empty());
        return words.map(|word| source.with_file_name(format!("{word}.py"))).collect();
    }
    let lines = c_lines(&text);
    let headers = lines.iter().filter_map(|line| line.included());
    let relative = headers.filter(|header| !header.name.starts_with('/'));
    let found = relative.filter_map(|header| find_header(header, source, &[]));
    found.chain(testlib::shared_header(source)).collect()
}
