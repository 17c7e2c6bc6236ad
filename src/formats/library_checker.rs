//! Library Checker problems: info.toml lists generators, and hash.json pins what they make.

use super::boundary::Boundary;
use super::package::{self, file_named_by};
use crate::build::files_under;
use crate::cache::sha256;
use crate::error::{Context, Error, Result};
use crate::model::{
    Case, CaseOptions, Data, Expectation, ExtraSources, Files, Generated, Problem, Program, Recipe,
    ReferenceSolution, Verdict,
};
use crate::os::RealPath;
use crate::text::{clean_reader, read_text, read_toml};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MARKER: &str = "info.toml";
/// The headers that all problems share, in a folder above them.
const COMMON: &str = "common";
const MAX_CASES: usize = 10_000;
const SOURCE_EXTENSIONS: [&str; 6] = ["cpp", "cc", "h", "hpp", "hh", "inc"];

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: Option<f64>,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
    #[serde(flatten)]
    others: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
    /// What `expect` once was.
    wrong: bool,
}

struct Reader<'a> {
    marker: &'a Path,
    problem: Problem,
    sources: Arc<Files>,
    hashes: BTreeMap<String, String>,
}

pub fn is_package(root: &Path) -> bool {
    root.join(MARKER).is_file() && (root.join("sol").is_dir() || root.join("gen").is_dir())
}

pub fn load(root: &Path, boundary: Boundary) -> Result<Problem> {
    let marker = root.join(MARKER);
    let info: Info = read_toml(&marker)?;
    let case_options =
        CaseOptions { valid_status: Some(0), checker_cannot_fail: true, ..CaseOptions::default() };
    let mut problem = package::blank(root, case_options);
    let sources = Arc::new(sources(root, &info, boundary, &mut problem.warnings)?);
    let hashes = hashes(root, &mut problem.warnings)?;
    let unknown = info.others.keys().filter(|key| *key != "forum");
    problem.warnings.extend(unknown.map(|key| format!("{MARKER}: {key} is not a known key")));
    problem.about.title = info.title;
    problem.about.origin = Some("Library Checker".into());
    problem.about.statement = Some(root.join("task.md")).filter(|path| path.is_file());
    problem.settings.time_limit = info.timelimit;
    problem.settings.validate().map_err(|cause| Error::at(&marker, cause))?;

    let mut reader = Reader { marker: &marker, problem, sources, hashes };
    let checker = reader.program(info.checker.as_deref().unwrap_or("checker.cpp"), false)?;
    reader.problem.settings.checker = Some(checker);
    if info.verifier.is_some() || root.join("verifier.cpp").exists() {
        let verifier = reader.program(info.verifier.as_deref().unwrap_or("verifier.cpp"), false)?;
        reader.problem.validators.push(verifier);
    }
    let correct =
        reader.add_solution(&Solution { name: "correct.cpp".into(), ..<_>::default() })?;
    for solution in info.solutions.iter().filter(|solution| solution.name != "correct.cpp") {
        reader.add_solution(solution)?;
    }
    for tests in &info.tests {
        reader.add_cases(tests, &correct)?;
    }
    Ok(Problem { solution: Some(correct), ..reader.problem })
}

impl Reader<'_> {
    fn program(&mut self, name: &str, is_function: bool) -> Result<Program> {
        let path = file_named_by(self.marker, name)?;
        if name.ends_with(".cpp") {
            let mut extra_sources = ExtraSources {
                files: self.sources.clone(),
                place: name.into(),
                linked: Vec::new(),
                header_folders: vec![COMMON.into()],
            };
            if is_function {
                extra_sources.linked.push("grader/grader.cpp".into());
                extra_sources.header_folders.push("grader".into());
            }
            let flags = vec!["-std=c++17".into()];
            let recipe = Recipe { flags, extra_sources: Some(extra_sources), entry: None };
            self.problem.build_config.set_recipe(&path, recipe);
        }
        Ok(Program::source(path))
    }

    fn add_solution(&mut self, solution: &Solution) -> Result<Program> {
        use Verdict::*;
        let name = format!("sol/{}", solution.name);
        let required: &[Verdict] = match solution.expect.as_deref() {
            None if solution.wrong => &Verdict::REJECTIONS,
            None | Some("" | "AC") => &[Accepted],
            Some("WA") => &[WrongAnswer],
            Some("RE") => &[RuntimeError],
            Some("TLE") => &[TimeLimit],
            Some(other) => {
                let cause = format!("{name} expects {other}, not one of WA, RE and TLE");
                return Err(Error::at(self.marker, cause));
            }
        };
        let allowed = [
            (solution.allow_wa, WrongAnswer),
            (solution.allow_re, RuntimeError),
            (solution.allow_tle, TimeLimit),
        ];
        let allowed: Vec<Verdict> = allowed
            .into_iter()
            .filter(|(is_allowed, _)| *is_allowed)
            .map(|(_, verdict)| verdict)
            .collect();
        // Only an expected failure must occur.
        let required = match required {
            [Accepted] => [required, &allowed].concat(),
            _ => required.to_vec(),
        };
        let expected =
            Expectation { is_coarse: true, ..Expectation::tolerating(&required, &allowed) };
        let program = self.program(&name, solution.function)?;
        self.problem.submissions.push(ReferenceSolution {
            name,
            program: program.clone(),
            expected,
        });
        Ok(program)
    }

    fn add_cases(&mut self, tests: &Tests, correct: &Program) -> Result<()> {
        if tests.number > MAX_CASES - self.problem.cases.len() {
            return Err(Error::at(self.marker, format!("has more than {MAX_CASES} cases")));
        }
        let (stem, extension) = tests.name.rsplit_once('.').unwrap_or((&tests.name, ""));
        let generator = if extension == "in" {
            None
        } else {
            Some(self.program(&format!("gen/{}", tests.name), false)?)
        };
        for index in 0..tests.number {
            let name = format!("{stem}_{index:02}");
            let pin = |extension: &str| self.hashes.get(&format!("{name}.{extension}")).cloned();
            let made = |program: &Program, arguments, sha256| {
                let generated = Generated { sha256, ..Generated::by(program.clone(), arguments) };
                Data::Generated(Arc::new(generated))
            };
            let input = match &generator {
                Some(generator) => made(generator, vec![index.to_string()], pin("in")),
                None => stored(file_named_by(self.marker, &format!("gen/{name}.in"))?, pin("in"))?,
            };
            if !self.hashes.is_empty() && pin("in").and(pin("out")).is_none() {
                self.problem.warnings.push(format!("hash.json has no hashes for {name}"));
            }
            let answer = made(correct, Vec::new(), pin("out"));
            let case = Case::new(name, input, Some(answer));
            self.problem.cases.push(Case { is_sample: stem == "example", ..case });
        }
        Ok(())
    }
}

fn stored(path: PathBuf, pinned: Option<String>) -> Result<Data> {
    let open = || File::open(&path);
    let has = |pinned: &String| -> std::io::Result<bool> {
        Ok(sha256(open()?)? == *pinned || sha256(clean_reader(open()?))? == *pinned)
    };
    match pinned.as_ref().map(has).transpose().at(&path)? {
        Some(false) => Err(Error::at(&path, "does not have the SHA-256 hash that hash.json pins")),
        _ => Ok(Data::File(path)),
    }
}

fn hashes(root: &Path, warnings: &mut Vec<String>) -> Result<BTreeMap<String, String>> {
    let path = root.join("hash.json");
    if !path.exists() {
        warnings.push("there is no hash.json, so the generated data is unchecked".into());
        return Ok(BTreeMap::new());
    }
    let hashes: BTreeMap<String, String> =
        serde_json::from_str(&read_text(&path)?).map_err(|error| Error::at(&path, error))?;
    let is_hash = |text: &str| text.len() == 64 && text.bytes().all(|b| b.is_ascii_hexdigit());
    match hashes.iter().find(|(_, hash)| !is_hash(hash)) {
        Some((name, _)) => Err(Error::at(&path, format!("{name} has no SHA-256 hash"))),
        None => Ok(hashes.into_iter().map(|(name, hash)| (name, hash.to_lowercase())).collect()),
    }
}

/// The problem's sources and headers, the shared headers, and params.h.
fn sources(
    root: &Path,
    info: &Info,
    boundary: Boundary,
    warnings: &mut Vec<String>,
) -> Result<Files> {
    let real = Path::new(".").join(root).real_path().at(root)?;
    let mut files = files_under(&real)?;
    let mut candidates = real.ancestors().take(4).map(|folder| folder.join(COMMON));
    match candidates.find(|path| path.is_dir() && boundary.contains(path)) {
        Some(common) => files.extend(
            files_under(&common)?.into_iter().map(|(name, data)| (Path::new(COMMON).join(name), data)),
        ),
        None => warnings.push(format!(
            "there is no folder {COMMON} in or above the problem, so testlib.h and random.h are missing"
        )),
    }
    files.retain(|name, _| SOURCE_EXTENSIONS.iter().any(|e| name.extension() == Some(e.as_ref())));
    let define = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        toml::Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        toml::Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(Error::at(&root.join(MARKER), format!("{name} is not a number or a string"))),
    };
    let header = info.params.iter().map(define).collect::<Result<String>>()?;
    files.insert("params.h".into(), Data::Bytes(header.into_bytes().into()));
    Ok(files)
}
