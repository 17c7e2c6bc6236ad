//! Polygon packages, full or standard. What a standard one lacks is generated.

mod groups;
mod programs;
mod xml;

use super::package::{self, MAX_CASES, file_name, named_by};
use super::{Loader, entries};
use crate::error::{Error, Result};
use crate::model::{
    Case, CaseOptions, Data, Generated, GeneratorCall, Problem, Program, ValidatorTest,
};
use crate::text::read_text;
use programs::Programs;
use roxmltree::{Document, Node, ParsingOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xml::{all, number, text};

const MARKER: &str = "problem.xml";
const MAX_NODES: u32 = 500_000;

pub fn is_package(root: &Path) -> bool {
    root.join(MARKER).is_file()
}

pub fn load(loader: &Loader, root: &Path) -> Result<Problem> {
    let marker = root.join(MARKER);
    let source = read_text(&marker)?;
    xml::check_depth(&source).map_err(|cause| Error::at(&marker, cause))?;
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&source, options)
        .map_err(|error| Error::at(&marker, error))?;
    let top = document.root_element();
    let testsets = all(top, "judging/testset");
    let is_main = |testset: &&Node| testset.attribute("name") == Some("tests");
    let Some(&testset) = testsets.iter().find(is_main).or(testsets.first()) else {
        return Err(Error::at(&marker, "has no <testset> under <judging>"));
    };
    let mut problem =
        package::blank(root, CaseOptions { valid_status: Some(0), ..CaseOptions::default() });
    for other in testsets.iter().filter(|other| **other != testset) {
        let name = other.attribute("name").unwrap_or_default();
        problem.warnings.push(format!("{MARKER}: the further testset {name} is not run"));
    }
    describe(top, &marker, &mut problem);
    let programs = Programs::read(loader, top, &marker, &mut problem)?;
    set_limits(testset, &mut problem).map_err(|cause| Error::at(&marker, cause))?;
    let tests = Tests { marker: &marker, testset };
    tests.add_cases(&programs, &mut problem)?;
    let scoring = groups::read(top, testset, &problem.cases, programs::gives_points(&problem));
    problem.scoring = scoring.map_err(|cause| Error::at(&marker, cause))?;
    for path in ["assets/checker/testset", "assets/validators/validator/testset"] {
        for testset in all(top, path) {
            let validator_tests = Tests { marker: &marker, testset }.validator_tests(&problem)?;
            problem.validator_tests.extend(validator_tests);
        }
    }
    Ok(problem)
}

fn case_options(
    problem: &Problem,
    testset: Option<&str>,
    group: Option<&str>,
) -> Option<Arc<CaseOptions>> {
    let flags = [("--testset", testset), ("--group", group)].into_iter();
    let given = flags.filter_map(|(flag, value)| Some([flag, value.filter(|v| !v.is_empty())?]));
    let arguments: Vec<String> = given.flatten().map(String::from).collect();
    let validations = (0..problem.validators.len()).map(|index| (index, arguments.clone()));
    let shared = CaseOptions::clone(problem.settings.case_options.as_ref()?);
    let validations = validations.collect();
    Some(Arc::new(CaseOptions { validations, jury_arguments: arguments, ..shared }))
}

fn describe(top: Node, marker: &Path, problem: &mut Problem) {
    let in_english = |mut nodes: Vec<Node>, attribute: &str| {
        nodes.sort_by_key(|node| node.attribute("language") != Some("english"));
        nodes.first()?.attribute(attribute).map(String::from)
    };
    let statement_of = |kind: &str| {
        let mut statements = all(top, "statements/statement");
        statements.retain(|node| node.attribute("type") == Some(kind));
        package::file_named_by(marker, &in_english(statements, "path")?).ok()
    };
    let mut languages = entries(&problem.root.join("statement-sections")).unwrap_or_default();
    languages.retain(|folder| folder.join("legend.tex").is_file());
    let sections = languages.into_iter().min_by_key(|folder| !folder.ends_with("english"));
    problem.about.title = in_english(all(top, "names/name"), "value");
    problem.about.editorial =
        sections.iter().map(|folder| folder.join("tutorial.tex")).find(|path| path.is_file());
    problem.about.statement = sections
        .or_else(|| statement_of("application/x-tex"))
        .or_else(|| statement_of("application/pdf"));
    let tags = all(top, "tags/tag");
    problem.about.topics =
        tags.iter().filter_map(|tag| Some(tag.attribute("value")?.into())).collect();
}

fn set_limits(testset: Node, problem: &mut Problem) -> std::result::Result<(), String> {
    let settings = &mut problem.settings;
    let judging = testset.parent().unwrap_or(testset);
    let file = |attribute| {
        let name = judging.attribute(attribute);
        name.filter(|name| !matches!(*name, "" | "stdin" | "stdout")).map(String::from)
    };
    settings.input_file = file("input-file");
    settings.output_file = file("output-file");
    let milliseconds = number::<f64>("time-limit", text(testset, "time-limit"))?;
    settings.time_limit = milliseconds.map(|time| time / 1000.0);
    let bytes = number::<u64>("memory-limit", text(testset, "memory-limit"))?;
    settings.memory_limit = bytes.map(|bytes| bytes.div_ceil(1 << 20));
    settings.passes = number("run-count", judging.attribute("run-count"))?.filter(|runs| *runs > 1);
    let runs = all(judging.parent().unwrap_or(judging), "assets/interactor/runs/run");
    let runs: Vec<&str> = runs.iter().map(|run| run.text().unwrap_or_default().trim()).collect();
    if let Some(passes) = settings.passes {
        settings.talks_only_once = matches!(runs[..], [] | ["1"]);
        let is_known =
            if settings.talks_only_once { passes == 2 } else { runs.len() == passes as usize };
        if settings.interactor.is_none() || !is_known {
            return Err("several runs are supported only with an interactor, \
                in each of them or in the first of two"
                .into());
        }
    }
    settings.validate()
}

/// A `<testset>`: the problem's, or one that tests its checker or validator.
struct Tests<'a> {
    marker: &'a Path,
    testset: Node<'a, 'a>,
}

impl Tests<'_> {
    /// The path of the file of test `index`, from 1, by a pattern such as `tests/%02d.a`.
    fn path(&self, kind: &str, index: usize) -> Result<PathBuf> {
        let key = format!("{kind}-path-pattern");
        let filled = text(self.testset, &key).and_then(|pattern| {
            let (before, rest) = pattern.split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width: usize = format!("0{width}").parse().ok().filter(|width| *width < 20)?;
            Some(format!("{before}{index:0width$}{after}"))
        });
        let unclear = || Error::at(self.marker, format!("needs a <{key}> such as tests/%02d"));
        named_by(self.marker, &filled.ok_or_else(unclear)?)
    }

    fn add_cases(&self, programs: &Programs, problem: &mut Problem) -> Result<()> {
        let listed = all(self.testset, "tests/test");
        let declared = number("test-count", text(self.testset, "test-count"))
            .map_err(|cause| Error::at(self.marker, cause))?;
        let count = listed.len().max(declared.unwrap_or(0));
        if count > MAX_CASES {
            return Err(Error::at(self.marker, format!("has more than {MAX_CASES} tests")));
        }
        for index in 1..=count {
            let attribute = |name| listed.get(index - 1).and_then(|test| test.attribute(name));
            let input = self.path("input", index)?;
            let answer = self.path("answer", index)?;
            let name = file_name(&input);
            let input = match attribute("cmd") {
                _ if input.exists() => Data::File(input),
                Some(command) => {
                    let file = attribute("from-file").map(String::from);
                    Generated { file, ..programs.command(command, &name)? }.into()
                }
                None => return Err(Error::at(&input, "is missing, and no command generates it")),
            };
            if attribute("from-file").is_none()
                && let Some(Ok(call)) = attribute("cmd").map(|line| programs.command(line, &name))
            {
                // testlib seeds itself from all of its arguments, so one more makes a new input.
                let arguments = [call.arguments, vec![GeneratorCall::SEED.into()]].concat();
                let program = call.program;
                problem.add_generator_call(GeneratorCall {
                    program,
                    arguments,
                    largest_size: None,
                });
            }
            let answer = match &problem.solution {
                _ if answer.exists() => Data::File(answer),
                Some(main) => Generated::by(Program::clone(main), Vec::new()).into(),
                None => {
                    return Err(Error::at(&answer, "is missing, and no solution is tagged main"));
                }
            };
            let case_options =
                case_options(problem, self.testset.attribute("name"), attribute("group"));
            problem.cases.push(Case {
                is_sample: attribute("sample") == Some("true"),
                case_options,
                ..Case::new(name, input, Some(answer))
            });
        }
        Ok(())
    }

    fn validator_tests(&self, problem: &Problem) -> Result<Vec<ValidatorTest>> {
        let is_for_checker = text(self.testset, "output-path-pattern").is_some();
        let mut validator_tests = Vec::new();
        for (test, index) in all(self.testset, "tests/test").into_iter().zip(1..) {
            let should_pass = match test.attribute("verdict") {
                Some("valid" | "ok") => true,
                Some("invalid" | "wrong-answer" | "presentation-error") => false,
                _ => continue,
            };
            let file = |kind| {
                if is_for_checker {
                    self.path(kind, index).map(Data::File).map(Some)
                } else {
                    Ok(None)
                }
            };
            let input = self.path("input", index)?;
            let role = if is_for_checker { "checker" } else { "validator" };
            let name = format!("{role} test {}", file_name(&input));
            let case_options =
                case_options(problem, test.attribute("testset"), test.attribute("group"));
            if input.exists() {
                let case = Case::new(name, Data::File(input), file("answer")?);
                let case = Case { case_options, ..case };
                validator_tests.push(ValidatorTest { case, output: file("output")?, should_pass });
            }
        }
        Ok(validator_tests)
    }
}
