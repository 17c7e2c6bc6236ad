//! The step that calls a function of the student's program.

use super::CheckRun;
use super::programs::what_happened;
use crate::classroom::build::{Build, without_folder};
use crate::classroom::call::driver::Driver;
use crate::classroom::call::{Call, RESULT_FILE};
use crate::classroom::failure::{Failure, StepError, StepResult, text_start};
use crate::classroom::python::PythonRuntime;
use crate::compare::Rules;
use crate::error::Error;
use serde_json::Value;
use std::path::Path;

const MAX_SHOWN_BYTES: usize = 200;

impl CheckRun<'_> {
    pub(super) fn call(&mut self, index: usize) -> StepResult {
        let session = &self.examiner.session;
        let call = &self.examiner.suite.calls[index];
        let expression = call.expression.trim();
        let source = self.program_source()?;
        let language = session.host.languages.of_source(&source, None)?;
        let limits = self.settings.limits();
        self.log.push(format!("calling {expression}..."));

        let mut build = None;
        let mut invocation = match Driver::of(language) {
            Some(driver) => {
                let (built, choice) = self.build_driver(driver, &source, index)?;
                build.insert(built).runnable.invocation(&["#", &choice.to_string()], limits)
            }
            None if language.extensions.iter().any(|extension| extension == "py") => {
                let runtime = PythonRuntime::prepare(session, self.cancel)?;
                let runner = runtime.folder.join("call_runner.py");
                let arguments =
                    [runner.into(), source.into(), expression.into(), RESULT_FILE.into()];
                runtime.invocation(
                    arguments,
                    session.builder.policy_for(&runtime.toolchain),
                    limits,
                )
            }
            None => {
                let message =
                    format!("`call` works in Python, C, C++ and Java, not in {}", language.name);
                return Err(Error::new(message).into());
            }
        };
        invocation.files_in.add(RESULT_FILE, "");
        invocation.files_out.push(RESULT_FILE.into());
        let completed = self.run_in_folder(&invocation)?;
        let written = completed.files.file(RESULT_FILE).map(|file| file.to_vec()).transpose()?;
        let returned =
            serde_json::from_str::<Value>(&String::from_utf8_lossy(&written.unwrap_or_default()));
        let mut printed = completed.messages(&[])?.into_bytes();
        if let Some(build) = &build {
            printed = without_folder(&printed, build.folder());
        }

        let (Ok(actual), true) = (returned, completed.succeeded()) else {
            let program = build.as_ref().map(|build| &*build.runnable);
            self.rule_out_machine(&completed, &completed.stderr, None, program, false)?;
            let reason =
                format!("{expression} did not return: the program {}", what_happened(&completed));
            return Err(Failure::with_message(reason, &printed).into());
        };
        if call.accepts(&actual, &Rules::of(&self.settings)) {
            return Ok(());
        }
        Err(wrong_value(call, &actual, &printed).into())
    }

    /// The build, and the number that the call has in it.
    fn build_driver(
        &mut self,
        driver: Driver,
        source: &Path,
        index: usize,
    ) -> StepResult<(Build, usize)> {
        let session = &self.examiner.session;
        let calls = &self.examiner.suite.calls;
        let tree = self.tree()?.clone();
        let text = String::from_utf8_lossy(tree.file(source).map_or(&[], |bytes| bytes));
        let build = |calls: &[String]| Build::with_calls(session, &tree, driver, source, calls);
        // Mostly one build serves all of a student's calls, and the cache then has it.
        let likeliest = |call: &Call| driver.spellings(&call.expression, &text).swap_remove(0);
        match build(&calls.iter().map(likeliest).collect::<Vec<_>>()) {
            Err(StepError::Failed(_)) => {}
            built => return Ok((built?, index)),
        }
        // If this fails too, the fault is in the student's file, whatever is called.
        build(&[])?;
        let call = &calls[index];
        if let Some(name) = call.function_name()
            && !tree
                .files()
                .any(|(_, bytes)| memchr::memmem::find(bytes, name.as_bytes()).is_some())
        {
            return Err(Failure::new(format!("{} has no function {name}", source.display())).into());
        }
        let mut first_failure = None;
        for spelling in driver.spellings(&call.expression, &text) {
            match build(&[spelling]) {
                Err(StepError::Failed(failure)) => drop(first_failure.get_or_insert(*failure)),
                built => return Ok((built?, 0)),
            }
        }
        let reason =
            format!("{} cannot be called; check its name and its types", call.expression.trim());
        Err(Failure { reason, ..first_failure.unwrap_or_default() }.into())
    }
}

fn wrong_value(call: &Call, actual: &Value, printed: &[u8]) -> Failure {
    let expected = call.returns.as_ref().unwrap_or(&Value::Null).to_string();
    let actual_text = actual.to_string();
    let shown = |text: &str| {
        let ellipsis = if text.len() > MAX_SHOWN_BYTES { "…" } else { "" };
        text_start(text.as_bytes(), MAX_SHOWN_BYTES) + ellipsis
    };
    let reason = format!(
        "expected {} to return {}, not {}",
        call.expression.trim(),
        shown(&expected),
        shown(&actual_text)
    );
    let mut failure = Failure::of_mismatch(reason, expected.as_bytes(), actual_text.as_bytes());
    if actual.is_null() && !printed.is_empty() {
        failure.advice = Some("The function printed something. Should it return that instead?");
    }
    failure.printed = actual_text.into_bytes();
    failure
}
