//! Starting pytest, through `pytest_runner.py`.

use super::{Event, TestRun};
use crate::cache::Key;
use crate::cancel::Cancel;
use crate::classroom::missing::package_error;
use crate::classroom::python::PythonRuntime;
use crate::classroom::tree::Tree;
use crate::engine::Session;
use crate::error::{Error, Result};
use crate::exec::{Exit, Invocation};
use crate::model::Limits;
use std::path::PathBuf;

/// pytest runs any file of this name that it finds, before the tests.
pub const HOOKS_FILE: &str = "conftest.py";
const LISTING_LIMITS: Limits = Limits::new(60, 2048, 64);
/// The runner's status when pytest cannot be imported.
const NO_PYTEST: Exit = Exit::Exited(86);

/// `mode` is `list` or `run`.
pub fn invocation(
    session: &Session,
    mode: &str,
    names: &[PathBuf],
    limits: Limits,
    cancel: &Cancel,
) -> Result<Invocation> {
    let runtime = PythonRuntime::prepare(session, cancel)?;
    let mut arguments = vec![runtime.folder.join("pytest_runner.py").into(), mode.into()];
    arguments.extend(names.iter().map(|name| PathBuf::from(".").join(name).into()));
    let policy = session.builder.policy_for(&runtime.toolchain);
    let mut invocation = runtime.invocation(arguments, policy, limits);
    // A test's name may come from the order of a set.
    invocation.set_env("PYTHONHASHSEED", "0");
    Ok(invocation)
}

/// The ids of the tests in `names`, which are among the teacher's `files`.
pub fn list(session: &Session, files: &Tree, names: &[PathBuf]) -> Result<Vec<String>> {
    let mut invocation = invocation(session, "list", names, LISTING_LIMITS, session.cancel)?;
    let mut key = Key::new("pytest listing");
    key.add(invocation.digest()?.finish()).add(files.digest());
    if let Some(ids) = session.host.cache.note(&key) {
        return Ok(ids);
    }
    invocation.files_in = files.to_file_set();
    let run = TestRun::new(invocation, std::iter::empty());
    let completed = session.host.executor.run(&run.invocation, session.cancel)?;
    if completed.exit == NO_PYTEST {
        return Err(package_error("pytest"));
    }
    let mut ids = Vec::new();
    for (event, id, message) in run.report(&completed)? {
        if event == Event::Broken {
            return Err(Error::new(format!("pytest cannot list the tests in {id}:\n{message}")));
        }
        ids.push(id);
    }
    if ids.is_empty() || !completed.succeeded() {
        let said = completed.messages(&[])?;
        return Err(Error::new(format!("pytest finds no tests:\n{}", said.trim_end())));
    }
    session.host.cache.write_note(&key, &ids);
    Ok(ids)
}
