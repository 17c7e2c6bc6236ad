//! A check's shell commands. They may use the toolchains that they name, and the built program.

use super::tree::Tree;
use crate::build::{Runnable, library};
use crate::cancel::Cancel;
use crate::engine::Session;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::{Exit, FileSet, Invocation, PolicyBuilder};
use crate::language::{Language, SYSTEM_PATH, Toolchain};
use crate::model::Limits;
use crate::text::shell_line;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// How a shell ends when it cannot find a command.
pub const COMMAND_NOT_FOUND: Exit = Exit::Exited(127);
const LIBRARY_LIMITS: Limits = Limits::new(60, 2048, 64);
const ARCHIVE: &str = "libcs50.a";

pub struct Shell<'a> {
    pub session: &'a Session<'a>,
    pub tree: &'a Tree,
    pub cancel: &'a Cancel,
}

impl Shell<'_> {
    /// With `program`, the command can start it as `./NAME`.
    pub fn invocation(
        &self,
        command: &str,
        program: Option<(&str, &Runnable)>,
        limits: Limits,
    ) -> Result<Invocation> {
        let session = self.session;
        let shell = Toolchain::of_command("bash", &session.host.cache)?;
        let mut policy = session.builder.policy_for(&shell);
        let mut environment = Environment::default();
        for language in self.languages(command) {
            let toolchain = match session.host.toolchain(language) {
                Ok(toolchain) => toolchain,
                Err(error)
                    if matches!(error.kind(), ErrorKind::Machine | ErrorKind::Interrupted) =>
                {
                    return Err(error);
                }
                // The command may not need it.
                Err(_) => continue,
            };
            for path in &toolchain.readable {
                policy.read_except_secrets(path);
            }
            environment.add(&toolchain.environment);
        }
        environment.add(&shell.environment);
        let mut files = FileSet::default();
        let mut memory_allowance = 0;
        if let Some((name, runnable)) = program {
            let direct = runnable.invocation(&[""; 0], limits);
            policy.include(&direct.policy);
            memory_allowance = direct.memory_allowance;
            files = direct.files_in;
            // If the student has a folder of that name, the command fails, as it would for them.
            files.add_executable(name, starter_script(&direct.argv).as_str());
        }
        self.offer_library(&mut policy, &mut environment)?;
        let argv = vec![shell.program.into(), "-c".into(), command.into()];
        let mut invocation = Invocation::new(argv, environment.finish(), policy.finish(), limits);
        invocation.files_in = files;
        invocation.memory_allowance = memory_allowance;
        Ok(invocation)
    }

    /// An error if `command` names a compiler or an interpreter that is not installed.
    pub fn require_toolchains(&self, command: &str) -> Result<()> {
        let host = self.session.host;
        let names = names_in(command);
        for language in host.languages.all() {
            if language.tools.iter().any(|tool| names.contains(&tool.as_str())) {
                host.toolchain(language)?;
            }
        }
        Ok(())
    }

    /// Those whose tools `command` names, and those of the files, which a script or make may use.
    fn languages(&self, command: &str) -> impl Iterator<Item = &Language> {
        let languages = &self.session.host.languages;
        let names = names_in(command);
        let written: Vec<&Language> =
            self.tree.paths().filter_map(|path| languages.of_path(path)).collect();
        languages.all().iter().filter(move |language| {
            language.tools.iter().chain([&language.id]).any(|tool| names.contains(&tool.as_str()))
                || written.iter().any(|other| other.id == language.id)
        })
    }

    /// Lets `make hello` and `cc hello.c -lcs50` work where a file includes cs50.h.
    fn offer_library(
        &self,
        policy: &mut PolicyBuilder,
        environment: &mut Environment,
    ) -> Result<()> {
        let includes = |(path, bytes): (&Path, &[u8])| {
            path.extension().is_some_and(|extension| extension == "c" || extension == "h")
                && memchr::memmem::find(bytes, library::HEADER_NAME.as_bytes()).is_some()
        };
        if !self.tree.files().any(includes) {
            return Ok(());
        }
        environment.add(&["LDLIBS=-lcs50 -lm".into()]);
        let (folder, names) = match library::installed() {
            Some(file) => (file.with_file_name(""), ["LD_RUN_PATH", "LIBRARY_PATH"]),
            None => (self.stand_in()?, ["CPATH", "LIBRARY_PATH"]),
        };
        policy.read(&folder);
        environment.add(&names.map(|name| format!("{name}={}", folder.display()).into()));
        Ok(())
    }

    /// A folder with the stand-in's header and its object, which a linker takes as a library.
    fn stand_in(&self) -> Result<PathBuf> {
        let session = self.session;
        let host = session.host;
        let toolchain = host.toolchain(host.languages.named("c")?)?;
        let mut argv = vec![toolchain.program.clone().into()];
        argv.extend(["-c", "-fPIC", library::SOURCE_NAME, "-o", ARCHIVE].map(OsString::from));
        let policy = session.builder.policy_for(&toolchain).finish();
        let env = toolchain.environment.clone();
        let mut compile = Invocation::new(argv, env, policy, LIBRARY_LIMITS);
        for (name, text) in library::STAND_IN {
            compile.files_in.add(name, text);
        }
        compile.files_out = vec![ARCHIVE.into(), library::HEADER_NAME.into()];
        let fill = |folder: &Path| {
            let completed = host.executor.run(&compile, self.cancel)?;
            if !completed.succeeded() {
                let message =
                    format!("cannot build the cs50 library:\n{}", completed.stderr_text());
                return Err(Error::of_kind(ErrorKind::MissingToolchain, message));
            }
            completed.files.write_to(folder).doing("keep the cs50 library")
        };
        let key = compile.digest()?.add(&toolchain.identity).finish();
        Ok(host.cache.pin(host.cache.get_or_make("library", &key, fill)?))
    }
}

/// The names in `command` that could be those of tools.
fn names_in(command: &str) -> Vec<&str> {
    command.split(|character: char| !character.is_alphanumeric() && character != '+').collect()
}

/// A script that runs `argv`, followed by the script's own arguments.
fn starter_script(argv: &[OsString]) -> String {
    let argv: Vec<_> = argv.iter().map(|argument| argument.to_string_lossy()).collect();
    format!("#!/bin/sh\nexec {} \"$@\"\n", shell_line(&argv))
}

/// Several toolchains' variables. Their own folders come first in PATH, then the system's.
#[derive(Default)]
struct Environment {
    search_path: Vec<String>,
    others: BTreeMap<String, OsString>,
}

impl Environment {
    fn add(&mut self, entries: &[OsString]) {
        for entry in entries {
            match entry.to_string_lossy().split_once('=') {
                Some(("PATH", folders)) => self.search_path.extend(
                    folders
                        .split(':')
                        .filter(|folder| !SYSTEM_PATH.contains(folder))
                        .map(String::from),
                ),
                Some((name, _)) => {
                    self.others.insert(name.into(), entry.clone());
                }
                None => {}
            }
        }
    }

    fn finish(mut self) -> Vec<OsString> {
        self.search_path.extend(SYSTEM_PATH.map(String::from));
        let search_path = format!("PATH={}", self.search_path.join(":"));
        self.others.into_values().chain([search_path.into()]).collect()
    }
}
