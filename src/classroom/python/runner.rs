//! The Python process that holds a problem's checks. It serves one student, since the code that it
//! imports from one could otherwise change the results of the next.

use super::protocol::{Exception, Listed, Message};
use super::{PythonChecks, PythonRuntime};
use crate::cache::{Key, Staging};
use crate::cancel::Cancel;
use crate::classroom::missing;
use crate::classroom::suite::{Check, PythonCheck};
use crate::engine::Session;
use crate::error::{Context, Error, Result};
use crate::exec::{Completed, Coprocess, Heard, retry_if_disturbed};
use crate::model::Limits;
use crate::os::RealPath;
use serde::Serialize;
use std::path::PathBuf;
use std::time::Duration;

/// Each check has a timeout of its own, so the time here is only a backstop.
const LIMITS: Limits = Limits::new(24 * 3600, 2048, 256);
const LOAD_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_TIMEOUT_SECONDS: f64 = 3600.0;
/// The first entry of the path, which was the working folder, becomes the shipped package's.
const START: &str = "import sys; sys.path[0] = sys.argv.pop(1); \
    from check50._runner import main; main(*sys.argv[1:])";

pub struct Runner<'a> {
    process: Coprocess<'a>,
    /// The working folder of one check after another.
    pub(super) folder: PathBuf,
    _staging: Staging,
}

pub(super) enum Reply {
    Message(Message),
    DeadlinePassed,
    Ended(Box<Completed>),
}

impl<'a> Runner<'a> {
    pub(super) fn start(
        session: &Session<'a>,
        checks: &PythonChecks,
        cancel: &Cancel,
    ) -> Result<(Self, Vec<Listed>)> {
        let runtime = PythonRuntime::prepare(session, cancel)?;
        let mut policy = session.builder.policy_for(&runtime.toolchain);
        for folder in &checks.folders {
            policy.list(folder);
        }
        // File by file, since the class may lie in the same folder.
        for file in &checks.files {
            policy.read(file);
            policy.list(&file.with_file_name(""));
        }
        let staging = session.host.cache.stage()?;
        let folder = staging.path().real_path().doing("make a working folder")?;
        let arguments = [
            "-c".into(),
            START.into(),
            runtime.folder.clone().into(),
            checks.file.clone().into(),
            session.problem.name.clone().into(),
        ];
        let mut invocation = runtime.invocation(arguments, policy, LIMITS);
        invocation.shared_folder = Some(folder.clone());
        let process = session.host.executor.start_coprocess(invocation)?;
        let mut runner = Self { process, folder, _staging: staging };
        let cause = match runner.listen(LOAD_TIMEOUT, cancel)? {
            Reply::Message(Message::Loaded { checks }) => return Ok((runner, checks)),
            Reply::Message(Message::Broken(exception)) => return Err(exception.into_error()),
            Reply::Ended(completed) if completed.may_have_been_killed() => {
                return Err(Error::machine(format!("Python {}", completed.exit)));
            }
            Reply::Ended(completed) => {
                format!("Python {} {}", completed.exit, completed.stderr_text())
            }
            _ => format!("they did not load within {} s", LOAD_TIMEOUT.as_secs()),
        };
        Err(Error::at(&checks.file, cause.trim_end()))
    }

    pub(super) fn clock(&self) -> Duration {
        self.process.clock()
    }

    pub(super) fn say(&mut self, value: &impl Serialize) -> Result<()> {
        self.process.say(&serde_json::to_vec(value).map_err(Error::new)?);
        Ok(())
    }

    /// `deadline` is on the runner's clock.
    pub(super) fn listen(&mut self, deadline: Duration, cancel: &Cancel) -> Result<Reply> {
        Ok(match self.process.listen(deadline, cancel)? {
            Heard::Line(line) => {
                Reply::Message(serde_json::from_slice(&line).map_err(|error| {
                    Error::new(format!("the checks gave a value of the wrong type: {error}"))
                })?)
            }
            Heard::DeadlinePassed => Reply::DeadlinePassed,
            Heard::Ended(completed) => Reply::Ended(completed),
        })
    }
}

impl Exception {
    pub(super) fn into_error(self) -> Error {
        match &self.missing_module {
            Some(module) => missing::package_error(module),
            None => Error::new(format!("the checks raised an exception: {}", self.message)),
        }
    }
}

/// The checks in their order. The list is remembered until one of their files changes.
pub fn list_checks(session: &Session, checks: &PythonChecks) -> Result<Vec<Check>> {
    let cancel = session.cancel;
    let mut key = Key::new("python checks");
    key.add(&checks.file).add(PythonRuntime::prepare(session, cancel)?.folder);
    for file in &checks.files {
        key.add_stamp(file);
    }
    let cache = &session.host.cache;
    let listed: Vec<Listed> = match cache.note(&key) {
        Some(listed) => listed,
        None => {
            let load = || Ok(Runner::start(session, checks, cancel)?.1);
            let listed = retry_if_disturbed(cancel, load, |_| false)?;
            cache.write_note(&key, &listed);
            listed
        }
    };

    let mut found: Vec<Check> = Vec::new();
    for Listed { name, description, dependency, timeout, is_hidden } in listed {
        let mut needs = Vec::new();
        if let Some(dependency) = dependency {
            let index = found.iter().position(|earlier| earlier.id == dependency);
            let cause = format!("{name} depends on {dependency}, which is not a check before it");
            needs.push(index.ok_or_else(|| Error::at(&checks.file, cause))?);
        }
        let timeout = Duration::from_secs_f64(timeout.clamp(0.0, MAX_TIMEOUT_SECONDS));
        found.push(Check {
            id: name,
            name: description,
            needs,
            points: 1.0,
            is_hidden,
            python: Some(PythonCheck { timeout }),
            ..Check::default()
        });
    }
    Ok(found)
}
