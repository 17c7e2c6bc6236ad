//! The Python that the judge ships, and the teacher's interpreter that runs it.

use crate::cache::Key;
use crate::cancel::Cancel;
use crate::engine::Session;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::{Invocation, PolicyBuilder};
use crate::language::Toolchain;
use crate::model::Limits;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("runtime/", $name)))),*]
    };
}

const FILES: [(&str, &str); 17] = shipped![
    "call_runner.py",
    "check50/__init__.py",
    "check50/_channel.py",
    "check50/_checks.py",
    "check50/_failures.py",
    "check50/_files.py",
    "check50/_programs.py",
    "check50/_record.py",
    "check50/_runner.py",
    "check50/c.py",
    "check50/flask.py",
    "check50/internal.py",
    "check50/py.py",
    "check50/regex.py",
    "pexpect/__init__.py",
    "pexpect/exceptions.py",
    "pytest_runner.py",
];
const FOLDER: &str = "runtime";
/// The cache is read-only to the runner, which would otherwise compile the package at every start.
const COMPILE: &str = "import compileall, py_compile, sys; \
    sys.version_info >= (3, 9) or sys.exit('they need Python 3.9 or later'); \
    compileall.compile_dir('runtime', quiet=1, \
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)";
const COMPILE_LIMITS: Limits = Limits::new(60, 1024, 64);

pub struct PythonRuntime {
    pub toolchain: Arc<Toolchain>,
    /// Holds the shipped files.
    pub folder: PathBuf,
}

impl PythonRuntime {
    pub fn prepare(session: &Session, cancel: &Cancel) -> Result<Self> {
        let host = session.host;
        let toolchain = host.toolchain(host.languages.named("python")?)?;
        let mut key = Key::new("python runtime");
        key.add(&toolchain.identity);
        for (name, text) in FILES {
            key.add(name).add(text);
        }
        let fill = |folder: &Path| {
            let argv = vec![toolchain.program.clone().into(), "-c".into(), COMPILE.into()];
            let policy = session.builder.policy_for(&toolchain).finish();
            let environment = toolchain.environment.clone();
            let mut compile = Invocation::new(argv, environment, policy, COMPILE_LIMITS);
            for (name, text) in FILES {
                compile.files_in.add(Path::new(FOLDER).join(name), text);
            }
            compile.files_out.push(FOLDER.into());
            let completed = host.executor.run(&compile, cancel)?;
            if !completed.succeeded() {
                let message = format!("cannot run Python checks: {}", completed.stderr_text());
                return Err(Error::of_kind(ErrorKind::MissingToolchain, message));
            }
            completed.files.within(FOLDER).write_to(folder).doing("keep the check50 package")
        };
        let folder = host.cache.pin(host.cache.get_or_make("python", &key.finish(), fill)?);
        Ok(Self { toolchain, folder })
    }

    /// Python with `arguments`. It can read the shipped files, and all that `policy` grants.
    pub fn invocation(
        &self,
        arguments: impl IntoIterator<Item = OsString>,
        mut policy: PolicyBuilder,
        limits: Limits,
    ) -> Invocation {
        policy.read(&self.folder);
        // Byte code in a working folder would be taken for the student's files.
        let mut argv = vec![self.toolchain.program.clone().into(), "-B".into()];
        argv.extend(arguments);
        Invocation::new(argv, self.toolchain.environment.clone(), policy.finish(), limits)
    }
}
