//! The steps that run the teacher's unit tests.

use super::CheckRun;
use super::programs::what_happened;
use crate::classroom::build::compile_failure;
use crate::classroom::failure::{Failure, StepResult};
use crate::classroom::unit_tests::{Event, Framework, TestRun, UnitTests, junit, pytest};
use crate::error::{Error, ErrorKind};
use crate::exec::{Invocation, LimitExceeded};
use crate::model::Limits;
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

/// For the runner to start in, on top of the time limit.
const START_UP_TIME: Duration = Duration::from_secs(3);

/// By the test's id. `None` is a pass.
pub type TestResults = HashMap<String, Option<Failure>>;

impl CheckRun<'_> {
    /// One start of the runner does for all the tests, unless one of them ends it. It is then started
    /// again for the rest, so that one endless loop costs only one test.
    pub(super) fn run_unit_tests(&mut self, tests: &UnitTests) -> StepResult {
        let invocation = self.prepare_runner(tests)?;
        let mut results = TestResults::new();
        while tests.ids.iter().any(|id| !results.contains_key(id)) {
            self.run_remaining(tests, invocation.clone(), &mut results)?;
        }
        self.test_results = results;
        Ok(())
    }

    fn prepare_runner(&mut self, tests: &UnitTests) -> StepResult<Invocation> {
        let session = &self.examiner.session;
        let usual = self.settings.limits();
        let limits = Limits { cpu: usual.cpu + START_UP_TIME, ..usual };
        // Only the teacher's files may steer pytest, or lie among the tests.
        let teachers_files = &self.examiner.suite.fixture_hooks;
        let tree = self.tree()?;
        let foreign_hooks: Vec<_> = tree
            .files()
            .filter(|(path, bytes)| {
                path.ends_with(pytest::HOOKS_FILE) && !teachers_files.iter().any(|own| own == bytes)
            })
            .map(|(path, _)| path.to_owned())
            .collect();
        tree.retain_files(|path| {
            let is_among_tests = tests.names.iter().any(|name| path.starts_with(name));
            !is_among_tests && !foreign_hooks.iter().any(|hooks| hooks == path)
        });
        tree.graft(Path::new(""), &tests.fixtures);

        let Framework::Junit(jars) = &tests.framework else {
            self.log.push("running pytest...".into());
            return Ok(pytest::invocation(session, "run", &tests.names, limits, self.cancel)?);
        };
        let [compile, run] = junit::invocations(session, tests, jars, tree, limits)?;
        self.log.push("running JUnit...".into());
        let compiled = self.run_in_folder(&compile)?;
        if compiled.succeeded() {
            return Ok(run);
        }
        let messages = compiled.messages(&[])?;
        session.builder.check_toolchain(session.host.languages.named("java")?, false)?;
        if junit::lacks_a_jar(&messages) {
            let first_line = messages.lines().next().unwrap_or_default();
            let message = format!("a part of JUnit is missing from the jars: {first_line}");
            return Err(Error::of_kind(ErrorKind::MissingToolchain, message).into());
        }
        Err(compile_failure(&tests.names[0], &messages, &self.submission.tree).into())
    }

    /// Adds at least one result.
    fn run_remaining(
        &mut self,
        tests: &UnitTests,
        invocation: Invocation,
        results: &mut TestResults,
    ) -> StepResult {
        let run = TestRun::new(invocation, results.keys().map(String::as_str));
        let completed = self.run_in_folder(&run.invocation)?;
        let requirements = self.requirements();
        requirements.rule_out_missing(None, &completed, &completed.stderr)?;
        let known_before = results.len();
        let mut running = None;
        let mut load_failures = Vec::new();
        for (event, id, message) in run.report(&completed)? {
            requirements.rule_out_missing(None, &completed, message.as_bytes())?;
            match event {
                Event::Started => running = Some(id),
                Event::Broken => load_failures.push((id, message)),
                Event::Passed | Event::Failed => {
                    running = None;
                    let result = results.entry(id).or_default();
                    if event == Event::Failed && result.is_none() {
                        *result = Some(failure_of(&message));
                    }
                }
                Event::Listed => {}
            }
        }

        let has_progressed = results.len() > known_before;
        let ending = format!("the program {} before the test finished", what_happened(&completed));
        if let Some(id) = running {
            // The tests before it may have used up the time, so it gets a run of its own.
            let is_late =
                matches!(completed.limit_exceeded, Some(LimitExceeded::Cpu | LimitExceeded::Wall));
            if is_late && has_progressed && !results.contains_key(&id) {
                return Ok(());
            }
            let is_new = results.insert(id, Some(Failure::new(&ending))).is_none();
            if is_new || has_progressed {
                return Ok(());
            }
        } else if has_progressed && !completed.succeeded() {
            return Ok(());
        }
        // Another start would get no further.
        for id in &tests.ids {
            let cause = load_failures.iter().find(|(place, _)| id.starts_with(place.as_str()));
            let failure = || match cause {
                Some((_, message)) => failure_of(message),
                None if has_progressed => Failure::new("the test was not run"),
                None => Failure::with_message(&ending, &completed.stderr),
            };
            results.entry(id.clone()).or_insert_with(|| Some(failure()));
        }
        Ok(())
    }
}

/// The reason is an assertion's first line, or the last of a traceback.
fn failure_of(message: &str) -> Failure {
    let message = message.trim_end();
    let is_traceback = message.trim_start().starts_with("File \"");
    let Some((first, rest)) = message.split_once('\n') else {
        return Failure { printed: message.into(), ..Failure::new(message) };
    };
    let (reason, details) = match message.lines().last() {
        Some(last) if is_traceback => (last, message),
        _ => (first, rest),
    };
    Failure { printed: message.into(), ..Failure::with_message(reason.trim(), details.as_bytes()) }
}
