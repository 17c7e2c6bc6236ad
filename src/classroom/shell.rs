//! A check's shell commands. They may use the toolchains that they name, and the built program.

use super::tree::Tree;
use crate::build::library;
use crate::cancel::Cancel;
use crate::engine::Session;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::{FileSet, Invocation, PolicyBuilder, in_workspace};
use crate::language::{Language, Toolchain, find_on_path};
use crate::model::Limits;
use crate::os::paths::SYSTEM_PATH;
use crate::text::shell_line;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const LIBRARY_LIMITS: Limits = Limits::new(60, 2048, 64);
const ARCHIVE: &str = "libcs50.a";
/// Words after which a command's name is still to come.
const PREFIXES: [&str; 11] =
    ["!", "if", "then", "elif", "else", "while", "until", "do", "time", "exec", "env"];
const BUILT_IN: [&str; 22] = [
    "alias", "break", "case", "cd", "command", "continue", "declare", "done", "esac", "eval",
    "exit", "export", "fi", "for", "read", "return", "set", "source", "trap", "ulimit", "unset",
    "wait",
];

pub struct Shell<'a> {
    pub session: &'a Session<'a>,
    pub tree: &'a Tree,
    pub cancel: &'a Cancel,
}

impl Shell<'_> {
    /// `program` is a name and a run, which the command can start as `./NAME`.
    pub fn invocation(
        &self,
        command: &str,
        program: Option<(String, Invocation)>,
        limits: Limits,
    ) -> Result<Invocation> {
        let session = self.session;
        let shell = Toolchain::of_command("bash", &session.host.cache)?;
        let mut policy = session.builder.policy_for(&shell);
        let mut environment = Environment::default();
        for language in self.languages(command) {
            if let Some(toolchain) = unless_missing(session.host.toolchain(language))? {
                toolchain.readable.iter().for_each(|path| policy.read_except_secrets(path));
                environment.add(&toolchain.environment);
            }
        }
        // A tool of the teacher's, such as pytest, may be anywhere on the teacher's own PATH.
        for name in command_names(command).filter(|name| !name.contains('/')) {
            if !environment.finds(&name)
                && find_on_path(&name).is_some()
                && let Some(tool) =
                    unless_missing(Toolchain::of_command(&name, &session.host.cache))?
            {
                tool.readable.iter().for_each(|path| policy.read_except_secrets(path));
                environment.add(&tool.environment);
            }
        }
        environment.add(&shell.environment);
        let mut files = FileSet::default();
        let mut memory_allowance = 0;
        if let Some((name, direct)) = program {
            policy.include(&direct.policy);
            memory_allowance = direct.memory_allowance;
            files = direct.files_in;
            // If the student has a folder of that name, the command fails, as it would for them.
            files.add_executable(name, starter_script(&direct.argv).as_str());
        }
        unless_missing(self.offer_library(command, &mut policy, &mut environment))?;
        let argv = vec![shell.program.into(), "-c".into(), command.into()];
        let mut invocation = Invocation::new(argv, environment.finish(), policy.finish(), limits);
        invocation.files_in = files;
        invocation.memory_allowance = memory_allowance;
        invocation.opens_terminals = true;
        Ok(invocation)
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

    /// Lets `make hello` and `cc hello.c -lcs50` work.
    fn offer_library(
        &self,
        command: &str,
        policy: &mut PolicyBuilder,
        environment: &mut Environment,
    ) -> Result<()> {
        let is_c = |path: &Path| {
            path.extension().is_some_and(|extension| extension == "c" || extension == "h")
        };
        let includes = |(path, bytes): (&Path, &[u8])| {
            is_c(path) && memchr::memmem::find(bytes, library::HEADER_NAME.as_bytes()).is_some()
        };
        if self.tree.files().any(includes) {
            environment.add(&["LDLIBS=-lcs50 -lm".into()]);
        } else if !command.contains("cs50") && !names_in(command).contains(&"make") {
            return Ok(());
        }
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

/// The first word of each simple command, as far as that can be told without running the shell.
pub fn command_names(command: &str) -> impl Iterator<Item = String> {
    let mut quote = None;
    let unquoted: String = command
        .chars()
        .filter(|&character| {
            let was_quoted = quote.is_some();
            match quote {
                None if matches!(character, '"' | '\'') => quote = Some(character),
                Some(opening) if character == opening => quote = None,
                _ => {}
            }
            !was_quoted
        })
        .collect();
    let name_of = |simple: &str| {
        let mut words = simple.split_whitespace();
        let name = words.find(|word| !word.contains('=') && !PREFIXES.contains(word))?;
        let is_plain = name.starts_with(|first: char| first.is_alphabetic() || first == '/')
            && name.chars().all(|next| next.is_alphanumeric() || "/._+-".contains(next));
        (is_plain && !BUILT_IN.contains(&name)).then(|| name.to_owned())
    };
    let names: Vec<String> =
        unquoted.split([';', '&', '|', '(', '`', '\n']).filter_map(name_of).collect();
    names.into_iter()
}

/// What is not installed may not be needed. If it is, the command fails and says so.
fn unless_missing<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if matches!(error.kind(), ErrorKind::Machine | ErrorKind::Interrupted) => {
            Err(error)
        }
        Err(_) => Ok(None),
    }
}

/// A script that runs `argv`, followed by the script's own arguments. It lies at the top of the
/// working folder, and finds that folder by its own path.
fn starter_script(argv: &[OsString]) -> String {
    let quoted = |argument: &OsString| match Path::new(argument).strip_prefix(in_workspace("")) {
        Ok(inner) => format!("\"${{0%/*}}\"/{}", shell_line(&[inner.to_string_lossy()])),
        Err(_) => shell_line(&[argument.to_string_lossy()]),
    };
    let words: Vec<String> = argv.iter().map(quoted).collect();
    format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" "))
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

    fn finds(&self, name: &str) -> bool {
        let mut folders = self.search_path.iter().map(String::as_str).chain(SYSTEM_PATH);
        folders.any(|folder| Path::new(folder).join(name).is_file())
    }

    fn finish(mut self) -> Vec<OsString> {
        self.search_path.extend(SYSTEM_PATH.map(String::from));
        let search_path = format!("PATH={}", self.search_path.join(":"));
        self.others.into_values().chain([search_path.into()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_commands_are_told_from_their_arguments() {
        let command = "cd x && A=1 pytest -q 2>&1 | jq 'a; b'; if ./a; then /bin/c \"$(d)\"; fi";
        assert_eq!(command_names(command).collect::<Vec<_>>(), ["pytest", "jq", "/bin/c"]);
    }
}
