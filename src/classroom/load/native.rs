//! checks.yaml. Whatever can be found wrong without running anything is found here.

use super::fixtures::{Fixtures, inner_name};
use super::steps::{Item, Names, Written, WrittenFile};
use super::unit_tests::{read_junit, read_pytest, rows_of};
use crate::classroom::call::Call;
use crate::classroom::dialogue::is_number;
use crate::classroom::suite::{
    Check, Contents, ExpectedExit, Hint, ProgramRun, Start, Step, Suite, Turn,
};
use crate::classroom::tree::Tree;
use crate::engine::{Session, TestOptions};
use crate::error::{Error, Result};
use crate::model::{Case, CompareMode, Settings};
use crate::text::yaml::parse_yaml;
use crate::text::{clean_reader, read_text};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_saphyr::Spanned;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::ops::Range;
use std::path::Path;

const VERSION: u32 = 1;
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
    needs: Option<Names>,
    points: Option<f64>,
    #[serde(default)]
    test_points: BTreeMap<String, f64>,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    compare: Option<CompareMode>,
    ignore_case: Option<bool>,
    tolerance: Option<f64>,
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

pub fn load(file: &Path, session: &Session) -> Result<Suite> {
    let text = read_text(file)?;
    let written = parse_yaml::<Option<WrittenSuite>>(&text, file)?.unwrap_or_default();
    if let Some(version) = written.version.filter(|version| *version != VERSION) {
        return Err(Error::at(file, format!("has version {version}; this judge reads {VERSION}")));
    }
    let mut reading = Reading {
        session,
        fixtures: Fixtures::beside(file),
        checks: Vec::new(),
        calls: Vec::new(),
        earlier: HashMap::new(),
    };
    reading.fixtures.digest.add(&text);
    for Spanned { value: check, referenced, .. } in written.checks {
        let place = format!("{}: line {}, {:?}", file.display(), referenced.line(), check.name);
        reading.add(check).map_err(|error| error.about(place))?;
    }
    let in_file = |error: Error| error.about(file.display());
    Ok(Suite {
        program: written.program.map(inner_name).transpose().map_err(in_file)?,
        hints: hints(written.hints).map_err(in_file)?,
        checks: reading.checks,
        calls: reading.calls,
        answers: reading.fixtures.answers,
        fixture_hooks: reading.fixtures.hooks,
        digest: reading.fixtures.digest.finish(),
        ..Suite::default()
    })
}

struct Reading<'a> {
    session: &'a Session<'a>,
    fixtures: Fixtures,
    checks: Vec<Check>,
    calls: Vec<Call>,
    /// The written checks so far, by id and by name.
    earlier: HashMap<String, Earlier>,
}

/// What later checks need to know of a written one.
#[derive(Clone, Default)]
struct Earlier {
    /// Its indices in the suite: several if it has unit tests.
    rows: Range<usize>,
    has_built: bool,
    /// The fixtures that it and its prerequisites have copied.
    copied: Tree,
}

impl Reading<'_> {
    fn add(&mut self, written: WrittenCheck) -> Result<()> {
        let mut own = Earlier::default();
        let mut needs = Vec::new();
        for wanted in written.needs.unwrap_or_default().0 {
            let unknown =
                || Error::new(format!("needs {wanted:?}, which no earlier check is called"));
            let earlier = self.earlier.get(&wanted).ok_or_else(unknown)?;
            needs.extend(earlier.rows.clone());
            own.has_built |= earlier.has_built;
            own.copied.graft(Path::new(""), &earlier.copied);
        }
        let labels = [written.id.unwrap_or_else(|| written.name.clone()), written.name];
        for label in &labels {
            require(
                !self.earlier.contains_key(label),
                format!("an earlier check is also called {label:?}"),
            )?;
            require(!label.trim().is_empty(), "a name or id may not be empty")?;
        }
        let points = written.points.unwrap_or(1.0);
        for points in written.test_points.values().chain([&points]) {
            require(
                (0.0..=MAX_POINTS).contains(points),
                format!("points go from 0 to {MAX_POINTS}"),
            )?;
        }
        let settings = Settings {
            time_limit: written.time_limit,
            memory_limit: written.memory_limit,
            compare: written.compare,
            ignore_case: written.ignore_case,
            tolerance: written.tolerance,
            ..Settings::default()
        };
        settings.validate().map_err(Error::new)?;

        let [id, name] = labels.clone();
        let check = Check {
            id,
            name,
            needs,
            points,
            is_hidden: written.hidden,
            hint: written.hint,
            hints: hints(written.hints)?,
            settings,
            steps: self.read_steps(written.steps, &mut own)?,
            ..Check::default()
        };
        let first = self.checks.len();
        self.checks.extend(rows_of(check, first, &written.test_points)?);
        own.rows = first..self.checks.len();
        self.earlier.extend(labels.map(|label| (label, own.clone())));
        Ok(())
    }

    fn read_steps(&mut self, items: Vec<Item>, own: &mut Earlier) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for step in items.into_iter().flat_map(|item| item.0) {
            let follows_tests = matches!(steps.last(), Some(Step::UnitTests(_)));
            require(!follows_tests, "`pytest` or `junit` must be the last step of its check")?;
            self.add_step(step, &mut steps, &mut own.copied)?;
        }
        require(!steps.is_empty(), "has no steps")?;
        require(
            self.calls.iter().all(|call| call.returns.is_some()),
            "`call` needs `returns` after it",
        )?;
        for step in &steps {
            own.has_built |= matches!(step, Step::Build(_));
            let uses_build = matches!(
                step,
                Step::Case(_)
                    | Step::Run(
                        ProgramRun { start: Start::Program(_), .. }
                            | ProgramRun { checks_memory: true, .. }
                    )
            );
            require(
                own.has_built || !uses_build,
                "nothing is built yet; add the step `build`, or `needs` with a check that has it",
            )?;
        }
        Ok(steps)
    }

    fn add_step(
        &mut self,
        written: Written,
        steps: &mut Vec<Step>,
        copied: &mut Tree,
    ) -> Result<()> {
        let run = |start| Step::Run(ProgramRun { start, turns: Vec::new(), checks_memory: false });
        let last_call = match steps.last() {
            Some(Step::Call(index)) => self.calls.get_mut(*index),
            _ => None,
        };
        let step = match written {
            Written::Exists(names) => Step::Exists(inner_names(names)?),
            Written::Build(names) => Step::Build(inner_names(names)?),
            Written::Copy(names) => {
                let fixtures = self.fixtures.tree(&names.0)?;
                copied.graft(Path::new(""), &fixtures);
                Step::Copy(fixtures)
            }
            Written::Pytest(names) => {
                read_pytest(&names.0, &mut self.fixtures, copied, self.session)?
            }
            Written::Junit(names) => read_junit(&names.0, &mut self.fixtures)?,
            Written::Style(least_score) => {
                let least_score = least_score.unwrap_or(1.0);
                require(
                    (0.0..=1.0).contains(&least_score),
                    "the score for `style` goes from 0 to 1",
                )?;
                Step::Style(least_score)
            }
            Written::Call(expression) => {
                self.calls.push(Call { expression, returns: None, within: None });
                Step::Call(self.calls.len() - 1)
            }
            Written::Returns(value) => {
                let call = last_call.filter(|call| call.returns.is_none());
                call.ok_or_else(|| Error::new("`returns` must follow `call`"))?.returns =
                    Some(value);
                return Ok(());
            }
            Written::Within(error) => {
                require(error >= 0.0 && error.is_finite(), "`within` must be 0 or more")?;
                let last_turn = match steps.last_mut() {
                    Some(Step::Run(run)) => run.turns.last_mut(),
                    _ => None,
                };
                match (last_call, last_turn) {
                    (Some(call), _) => call.within = Some(error),
                    (_, Some(Turn::Number { within, .. })) => *within = error,
                    _ => return Err(Error::new("`within` must follow `number` or `returns`")),
                }
                return Ok(());
            }
            Written::Setup(command) => Step::Setup(command),
            Written::Shell(command) => run(Start::Shell(command)),
            Written::Run(arguments) => run(Start::Program(
                shlex::split(&arguments.unwrap_or_default())
                    .ok_or_else(|| Error::new("run: a quotation mark is not closed"))?,
            )),
            Written::File(file) => self.written_file(file)?,
            Written::Case(pattern) => {
                let options = TestOptions { cases: vec![pattern], ..TestOptions::default() };
                let cases = &self.session.problem.cases;
                let index =
                    |chosen: &Case| cases.iter().position(|case| std::ptr::eq(case, chosen));
                steps.extend(
                    options
                        .select(self.session.problem)?
                        .into_iter()
                        .filter_map(index)
                        .map(Step::Case),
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
            Written::SendFile(name) => Turn::Send(line(self.fixtures.text(&name)?)),
            Written::Eof => Turn::EndOfFile,
            Written::Reject(text) => Turn::Reject(line(text)),
            Written::Expect(text) => Turn::Expect(text),
            Written::ExpectFile(name) => {
                self.fixtures.mark_as_answer(&name);
                Turn::Expect(self.fixtures.text(&name)?)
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
                self.fixtures.mark_as_answer(&name);
                let fixture = self.fixtures.tree(std::slice::from_ref(&name))?;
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
}

fn require(holds: bool, complaint: impl std::fmt::Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(complaint)) }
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
