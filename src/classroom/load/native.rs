//! checks.yaml. Whatever can be found wrong without running anything is found here.

use super::steps::{Item, Names, Written, WrittenFile};
use crate::archive::UnpackLimits;
use crate::cache::Key;
use crate::classroom::dialogue::is_number;
use crate::classroom::suite::{
    Check, Contents, ExpectedExit, Hint, ProgramRun, Start, Step, Suite, Turn,
};
use crate::classroom::tree::{Tree, TreeReader};
use crate::engine::TestOptions;
use crate::error::{Context, Error, Result};
use crate::model::{Case, Problem};
use crate::text::yaml::parse_yaml;
use crate::text::{clean_reader, read_text};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_saphyr::Spanned;
use std::collections::HashMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

const VERSION: u32 = 1;
const FIXTURE_LIMITS: UnpackLimits = UnpackLimits { bytes: 128 << 20, entries: 5000 };
const MAX_POINTS: f64 = 1e6;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct WrittenSuite {
    version: Option<u32>,
    program: Option<String>,
    #[serde(default)]
    hints: Vec<WrittenHint>,
    checks: Vec<Spanned<WrittenCheck>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCheck {
    name: String,
    id: Option<String>,
    needs: Option<String>,
    points: Option<f64>,
    #[serde(default)]
    hidden: bool,
    hint: Option<String>,
    #[serde(default)]
    hints: Vec<WrittenHint>,
    steps: Vec<Item>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenHint {
    contains: Option<String>,
    matches: Option<String>,
    say: String,
}

pub fn load(file: &Path, problem: &Problem) -> Result<Suite> {
    let text = read_text(file)?;
    let written = parse_yaml::<Option<WrittenSuite>>(&text, file)?.unwrap_or_default();
    if let Some(version) = written.version.filter(|version| *version != VERSION) {
        return Err(Error::at(file, format!("has version {version}; this judge reads {VERSION}")));
    }
    let mut reading = Reading {
        problem,
        folder: file.with_file_name(""),
        digest: Key::new("checks"),
        checks: Vec::new(),
        answers: Vec::new(),
        has_built: Vec::new(),
        indices: HashMap::new(),
    };
    reading.digest.add(&text);
    for Spanned { value: check, referenced, .. } in written.checks {
        let place = format!("{}: line {}, {:?}", file.display(), referenced.line(), check.name);
        reading.add(check).map_err(|error| error.about(place))?;
    }
    let in_file = |error: Error| error.about(file.display());
    Ok(Suite {
        program: written.program.map(inner_name).transpose().map_err(in_file)?,
        hints: hints(written.hints).map_err(in_file)?,
        checks: reading.checks,
        answers: reading.answers,
        digest: reading.digest.finish(),
        ..Suite::default()
    })
}

struct Reading<'a> {
    problem: &'a Problem,
    /// Where fixtures are.
    folder: PathBuf,
    digest: Key,
    checks: Vec<Check>,
    answers: Vec<PathBuf>,
    has_built: Vec<bool>,
    /// Of checks, by id and by name.
    indices: HashMap<String, usize>,
}

impl Reading<'_> {
    fn add(&mut self, written: WrittenCheck) -> Result<()> {
        let needs = written.needs.map(|wanted| {
            let unknown =
                || Error::new(format!("needs {wanted:?}, which no earlier check is called"));
            self.indices.get(&wanted).copied().ok_or_else(unknown)
        });
        let needs = needs.transpose()?;
        let id = written.id.unwrap_or_else(|| written.name.clone());
        let index = self.checks.len();
        for label in [&id, &written.name] {
            let is_new = *self.indices.entry(label.clone()).or_insert(index) == index;
            require(is_new, format!("an earlier check is also called {label:?}"))?;
            require(!label.trim().is_empty(), "a name or id may not be empty")?;
        }
        let points = written.points.unwrap_or(1.0);
        require((0.0..=MAX_POINTS).contains(&points), format!("points go from 0 to {MAX_POINTS}"))?;
        let mut steps = Vec::new();
        for step in written.steps.into_iter().flat_map(|item| item.0) {
            self.add_step(step, &mut steps)?;
        }
        require(!steps.is_empty(), "has no steps")?;
        let mut has_built = needs.is_some_and(|earlier| self.has_built[earlier]);
        for step in &steps {
            has_built |= matches!(step, Step::Build(_));
            let uses_build = matches!(
                step,
                Step::Case(_)
                    | Step::Run(
                        ProgramRun { start: Start::Program(_), .. }
                            | ProgramRun { checks_memory: true, .. }
                    )
            );
            require(
                has_built || !uses_build,
                "nothing is built yet; add the step `build`, or `needs` with a check that has it",
            )?;
        }
        self.has_built.push(has_built);
        self.checks.push(Check {
            id,
            name: written.name,
            needs,
            points,
            is_hidden: written.hidden,
            hint: written.hint,
            hints: hints(written.hints)?,
            steps,
        });
        Ok(())
    }

    fn add_step(&mut self, written: Written, steps: &mut Vec<Step>) -> Result<()> {
        let run = |start| Step::Run(ProgramRun { start, turns: Vec::new(), checks_memory: false });
        let step = match written {
            Written::Exists(names) => Step::Exists(inner_names(names)?),
            Written::Build(names) => Step::Build(inner_names(names)?),
            Written::Copy(names) => Step::Copy(self.fixtures(&names.0)?),
            Written::Setup(command) => Step::Setup(command),
            Written::Shell(command) => run(Start::Shell(command)),
            Written::Run(arguments) => run(Start::Program(
                shlex::split(&arguments.unwrap_or_default())
                    .ok_or_else(|| Error::new("run: a quotation mark is not closed"))?,
            )),
            Written::File(file) => self.written_file(file)?,
            Written::Case(pattern) => {
                let options = TestOptions { cases: vec![pattern], ..TestOptions::default() };
                let cases = &self.problem.cases;
                let index =
                    |chosen: &Case| cases.iter().position(|case| std::ptr::eq(case, chosen));
                steps.extend(
                    options.select(self.problem)?.into_iter().filter_map(index).map(Step::Case),
                );
                return Ok(());
            }
            turn => {
                let Some(Step::Run(run)) = steps.last_mut() else {
                    return Err(Error::new("a step of a dialogue must follow `run` or `shell`"));
                };
                return self.add_turn(turn, run);
            }
        };
        steps.push(step);
        Ok(())
    }

    fn add_turn(&mut self, written: Written, run: &mut ProgramRun) -> Result<()> {
        let line = |text: String| text.strip_suffix('\n').map(String::from).unwrap_or(text);
        let turn = match written {
            Written::Prompt(text) => Turn::Prompt(text),
            Written::Send(text) => Turn::Send(line(text)),
            Written::SendFile(name) => Turn::Send(line(self.fixture_text(&name)?)),
            Written::Eof => Turn::EndOfFile,
            Written::Reject(text) => Turn::Reject(line(text)),
            Written::Expect(text) => Turn::Expect(text),
            Written::ExpectFile(name) => {
                self.answers.push(self.folder.join(&name));
                Turn::Expect(self.fixture_text(&name)?)
            }
            Written::Contains(text) => Turn::Contains(text),
            Written::Lacks(text) => Turn::Lacks(text),
            Written::Matches(pattern) => Turn::Matches(regex(&pattern)?),
            Written::Number(value) => {
                require(is_number(&value), format!("{value:?} is not a number"))?;
                Turn::Number { value, within: 0.0 }
            }
            Written::Exit(status) => Turn::Exit(match status.as_deref().unwrap_or("0") {
                "failure" => ExpectedExit::Failure,
                "any" => ExpectedExit::Any,
                number => {
                    ExpectedExit::Status(number.parse::<u8>().map(i32::from).map_err(|_| {
                        Error::new(format!(
                            "exit is {number:?}; it must be 0 to 255, failure or any"
                        ))
                    })?)
                }
            }),
            Written::Within(error) => {
                let Some(Turn::Number { within, .. }) = run.turns.last_mut() else {
                    return Err(Error::new("`within` must follow `number`"));
                };
                *within = error;
                return require(error >= 0.0 && error.is_finite(), "`within` must be 0 or more");
            }
            _ => {
                run.checks_memory = true;
                return Ok(());
            }
        };
        run.turns.push(turn);
        Ok(())
    }

    fn written_file(&mut self, file: WrittenFile) -> Result<Step> {
        let contents = match (file.text, file.same_as, file.sha256) {
            (Some(text), None, None) => Contents::Text(text.as_bytes().into()),
            (None, Some(name), None) => {
                self.answers.push(self.folder.join(&name));
                let fixture = self.fixtures(std::slice::from_ref(&name))?;
                let bytes =
                    Path::new(&name).file_name().and_then(|name| fixture.file(name.as_ref()));
                let bytes = bytes.ok_or_else(|| Error::at(name.as_ref(), "is not a file"))?;
                let mut text = String::new();
                match clean_reader(&bytes[..]).read_to_string(&mut text) {
                    Ok(_) if !text.contains('\0') => Contents::Text(text.as_bytes().into()),
                    _ => Contents::Bytes(bytes.clone()),
                }
            }
            (None, None, Some(digest)) => {
                let is_digest = digest.len() == 64 && digest.bytes().all(|b| b.is_ascii_hexdigit());
                require(is_digest, "sha256 must be 64 hexadecimal digits")?;
                Contents::Sha256(digest.to_ascii_lowercase())
            }
            _ => return Err(Error::new("`file` takes one of `text`, `same_as` and `sha256`")),
        };
        Ok(Step::File(inner_name(file.name)?.into(), contents))
    }

    /// Each lands at the top of the working folder, as `cp -r` would put it.
    fn fixtures(&mut self, names: &[String]) -> Result<Tree> {
        let follow = |path: PathBuf| path.canonicalize().ok();
        let mut reader = TreeReader::new(FIXTURE_LIMITS, &follow);
        for name in names {
            let path = self.folder.join(inner_name(name.clone())?);
            let own_name = path.file_name().unwrap_or_default();
            reader.add(&path.canonicalize().at(&path)?, own_name.as_ref())?;
        }
        self.digest.add(reader.tree.digest());
        Ok(reader.tree)
    }

    fn fixture_text(&mut self, name: &str) -> Result<String> {
        let text = read_text(&self.folder.join(inner_name(name.into())?))?;
        self.digest.add(&text);
        Ok(text)
    }
}

fn require(holds: bool, complaint: impl std::fmt::Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(complaint)) }
}

/// `name` in its plainest form, if it stays within its folder.
pub(super) fn inner_name(name: String) -> Result<String> {
    let path: PathBuf = Path::new(&name).components().filter(|c| *c != Component::CurDir).collect();
    let is_inner = path.components().all(|part| matches!(part, Component::Normal(_)));
    require(is_inner && path.file_name().is_some(), format!("{name:?} is not within the folder"))?;
    Ok(path.display().to_string())
}

fn inner_names(names: Option<Names>) -> Result<Vec<String>> {
    names.unwrap_or_default().0.into_iter().map(inner_name).collect()
}

fn regex(pattern: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).multi_line(true).crlf(true).build().map_err(Error::new)
}

fn hints(written: Vec<WrittenHint>) -> Result<Vec<Hint>> {
    let hint = |hint: WrittenHint| {
        let pattern = match (hint.contains, hint.matches) {
            (Some(text), None) => regex(&regex::escape(&text))?,
            (None, Some(pattern)) => regex(&pattern)?,
            _ => return Err(Error::new("a hint takes one of `contains` and `matches`")),
        };
        Ok(Hint { pattern, text: hint.say })
    };
    written.into_iter().map(hint).collect()
}
