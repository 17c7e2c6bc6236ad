//! A Polygon package's checker, interactor, validators, generators and solutions.

use super::xml::all;
use crate::build::testlib;
use crate::error::{Error, Result};
use crate::formats::Loader;
use crate::formats::package::{file_name, file_named_by, named_by};
use crate::model::{
    Comparison, Data, Dialect, Expectation, ExtraSources, Files, Generated, Problem, Program,
    Recipe, ReferenceSolution, Verdict,
};
use roxmltree::Node;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How a source's `type` starts, and the language that this means. Otherwise its extension tells.
const LANGUAGES: [(&str, &str); 8] = [
    ("cpp", "cpp"),
    ("c.", "c"),
    ("java", "java"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.pypy", "pypy"),
    ("python", "python"),
    ("rust", "rust"),
];

pub struct Programs<'a> {
    loader: &'a Loader<'a>,
    marker: &'a Path,
    /// Headers and modules that the jury's programs may use.
    resources: Arc<Files>,
    generators: Vec<Program>,
}

impl<'a> Programs<'a> {
    /// Gives `problem` its programs, and keeps the generators.
    pub fn read(
        loader: &'a Loader,
        top: Node,
        marker: &'a Path,
        problem: &mut Problem,
    ) -> Result<Self> {
        let resources = Arc::new(resources(top, marker, problem)?);
        let mut programs = Self { loader, marker, resources, generators: Vec::new() };
        let mut each = |path: &str, must_exist: bool| -> Result<Vec<Program>> {
            let sources = all(top, path).into_iter();
            sources.map(|source| programs.program(source, must_exist, problem)).collect()
        };
        let generators = each("files/executables/executable/source", false)?;
        let checker = each("assets/checker/source", true)?.pop();
        let interactor = each("assets/interactor/source", true)?.pop();
        let mut validators = each("assets/validators/validator/source", true)?;
        validators.extend(each("assets/validator/source", true)?);
        if checker.is_none() && interactor.is_none() {
            problem.warnings.push("problem.xml names no checker, so tokens are compared".into());
            let case_options = Arc::make_mut(problem.settings.case_options.get_or_insert_default());
            case_options.comparison =
                Some(Comparison { is_case_sensitive: true, ..<_>::default() });
        }
        if checker.as_ref().is_some_and(|checker| programs.knows_groups(checker)) {
            problem.settings.dialect = Some(Dialect::WithArguments);
        }
        problem.settings.checker = checker;
        problem.settings.interactor = interactor;
        problem.validators = validators;
        programs.generators = generators;
        for solution in all(top, "assets/solutions/solution") {
            programs.add_solution(solution, problem)?;
        }
        Ok(programs)
    }

    /// Whether `checker` takes `--testset` and `--group`. An older testlib takes them for files.
    fn knows_groups(&self, checker: &Program) -> bool {
        let Some(source) = checker.path() else { return false };
        let resource = self.resources.get(Path::new(testlib::HEADER)).and_then(Data::path);
        let beside = source.with_file_name(testlib::HEADER);
        // Older versions know the option too, but only for validators.
        resource
            .into_iter()
            .chain([&*beside])
            .any(|header| mentions(header, &["checker.setGroup(", "checker.group()"]))
            || mentions(source, &["\"--group\"", "checker.group()", "checker.testset()"])
    }

    fn program(&self, source: Node, must_exist: bool, problem: &mut Problem) -> Result<Program> {
        let name = source.attribute("path");
        let kind = source.attribute("type");
        let name = name.unwrap_or_default();
        let kind = kind.unwrap_or_default();
        let path = if must_exist { file_named_by } else { named_by }(self.marker, name)?;
        let language = language_of(kind).map(|language| match language {
            "pypy" if !self.loader.is_installed("pypy") => "python",
            other => other,
        });
        let mut recipe = Recipe::default();
        if language == Some("cpp") {
            let is_of = |year: &str| kind.contains(&format!("++{year}"));
            let standard = if is_of("23") {
                Some("2b")
            } else {
                ["11", "14", "17"].into_iter().find(|year| is_of(year))
            };
            recipe.flags.extend(standard.map(|year| format!("-std=gnu++{year}")));
        }
        let is_solution = source.parent().is_some_and(|parent| parent.has_tag_name("solution"));
        let is_apart = |data: &Data| data.path().and_then(Path::parent) != path.parent();
        if !is_solution && self.resources.values().any(is_apart) {
            let files = self.resources.clone();
            let place = file_name(&path).into();
            recipe.extra_sources = Some(ExtraSources { files, place, ..ExtraSources::default() });
        }
        problem.build_config.set_recipe(&path, recipe);
        Ok(Program::source_in(path, language.map(String::from)))
    }

    fn add_solution(&self, solution: Node, problem: &mut Problem) -> Result<()> {
        let tag = solution.attribute("tag").unwrap_or_default();
        if tag == "do-not-run" {
            return Ok(());
        }
        let Some(&source) = all(solution, "source").first() else {
            return Ok(());
        };
        let name = source.attribute("path").unwrap_or_default().to_owned();
        let program = self.program(source, false, problem)?;
        match expectation_of(tag) {
            _ if !program.path().is_some_and(Path::exists) => {
                problem.warnings.push(format!("{name} is missing, so it is not run"))
            }
            None => problem.warnings.push(format!("{name} has the tag {tag}, so it is not run")),
            Some(expected) => {
                if tag == "main" {
                    problem.solution = Some(program.clone());
                }
                problem.submissions.push(ReferenceSolution { name, program, expected });
            }
        }
        Ok(())
    }

    /// What a script line such as `gen 10 3` makes.
    pub fn command(&self, line: &str, test: &str) -> Result<Generated> {
        let argv = shlex::split(&line.replace('\\', "\\\\").replace('#', "\\#"));
        let argv = argv.unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
        let (name, arguments) = argv.split_first().map_or(("", &[][..]), |(a, b)| (a, b));
        let is_named = |program: &&Program| {
            program
                .path()
                .is_some_and(|path| path.file_stem() == Some(name.as_ref()) && path.exists())
        };
        let missing =
            || Error::at(self.marker, format!("test {test} needs the missing generator {name}"));
        let program = self.generators.iter().find(is_named).ok_or_else(missing)?;
        Ok(Generated::by(program.clone(), arguments.to_vec()))
    }
}

/// Whether the checker or interactor can end with points. problem.xml does not say.
pub fn gives_points(problem: &Problem) -> bool {
    let jury = problem.settings.checker.iter().chain(&problem.settings.interactor);
    jury.filter_map(Program::path).any(|path| mentions(path, &["quitp(", "quitpi(", "\"points %"]))
}

fn mentions(path: &Path, texts: &[&str]) -> bool {
    let source = std::fs::read(path).unwrap_or_default();
    texts.iter().any(|text| memchr::memmem::find(&source, text.as_bytes()).is_some())
}

fn language_of(kind: &str) -> Option<&'static str> {
    if kind.starts_with("javascript") {
        return None;
    }
    let found = LANGUAGES.iter().find(|(start, _)| kind.starts_with(start));
    found.map(|(_, language)| *language)
}

/// The resources of the jury's programs. Those meant for solutions, such as a grader, are included.
fn resources(top: Node, marker: &Path, problem: &mut Problem) -> Result<Files> {
    let mut resources = Files::new();
    for file in all(top, "files/resources/file") {
        let name = file.attribute("path").unwrap_or_default();
        let is_solutions = |asset: &Node| asset.attribute("name") == Some("solution");
        let entry = |path: PathBuf| (PathBuf::from(file_name(&path)), Data::File(path));
        if !all(file, "assets/asset").iter().any(is_solutions) {
            resources.extend(file_named_by(marker, name).ok().map(entry));
            continue;
        }
        let kinds = file.attribute("for-types").unwrap_or_default().split([';', ',', ' ']);
        let languages = kinds.filter_map(language_of);
        for language in languages.flat_map(|id| [id, if id == "python" { "pypy" } else { id }]) {
            let included = problem.build_config.included.entry(language.into()).or_default();
            included.extend([entry(file_named_by(marker, name)?)]);
        }
    }
    Ok(resources)
}

fn expectation_of(tag: &str) -> Option<Expectation> {
    use Verdict::*;
    let required: &[Verdict] = match tag {
        "main" | "accepted" => &[Accepted],
        "rejected" => &[WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError, Partial],
        "wrong-answer" | "presentation-error" => &[WrongAnswer],
        "time-limit-exceeded" => &[TimeLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "runtime-error" => &[RuntimeError],
        "time-limit-exceeded-or-accepted" => &[TimeLimit, Accepted],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
        "failed" => &[JudgeError],
        _ => return None,
    };
    let is_wrong = required.contains(&WrongAnswer);
    Some(Expectation::tolerating(required, if is_wrong { &[Partial] } else { &[] }))
}
