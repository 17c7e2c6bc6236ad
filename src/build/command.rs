//! A command given in place of a source. It may read its program and the files that it names.

use super::template::Command;
use super::{Builder, Runnable, modules};
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::exec::SandboxMode;
use crate::language::Toolchain;
use crate::os::RealPath;
use crate::os::files::HAS_LINKS;
use crate::text::shell_line;
use std::ffi::OsString;
use std::path::{Component, Path};

/// What a virtual machine loads from the current folder without its being named.
const LOADED_BY_JAVA: [&str; 2] = ["*.class", "*.jar"];

impl Builder<'_> {
    pub fn command(&self, argv: &[String]) -> Result<Runnable> {
        let name = argv.first().ok_or_else(|| Error::new("the command is empty"))?;
        let mut toolchain = Toolchain::of_command(name, &self.host.cache)?;
        let languages = &self.host.languages;
        let tool_name =
            |tool: &String| if tool == "javac" { "java".to_owned() } else { tool.clone() };
        let runs_it = |tool: &String| Path::new(name).ends_with(tool_name(tool));
        let language = languages.all().iter().find(|language| language.tools.iter().any(runs_it));
        toolchain
            .environment
            .extend(language.into_iter().flat_map(|language| &language.env).map(OsString::from));
        if let Some(language) = language {
            toolchain.add_libraries(language, &self.host.config.include);
        }
        toolchain.pass_on(&self.host.config.pass_env);
        let here = std::env::current_dir().doing("find the current folder")?;
        let mut policy = self.policy_for(&toolchain);
        if let Some(interpreter) = interpreter_of(&toolchain.program)
            .and_then(|name| Toolchain::of_command(&name, &self.host.cache).ok())
        {
            interpreter.readable.iter().for_each(|path| policy.read_except_secrets(path));
            toolchain.environment = interpreter.environment;
            toolchain.pass_on(&self.host.config.pass_env);
        }
        let mut identity = Key::new("command");
        identity.add(argv.join("\0")).add(&toolchain.identity);
        let mut command = vec![toolchain.program.clone().into_os_string()];
        for argument in &argv[1..] {
            // The working folder has links to what is beneath the current one, but not above it.
            // Where there are no links, it has copies of files, but none of folders.
            let is_in_folder = Path::new(argument).components().count() > 1;
            let is_unlinked = argument.starts_with("..") || (is_in_folder && !HAS_LINKS);
            command.push(if is_unlinked && Path::new(argument).exists() {
                here.join(argument).into()
            } else {
                argument.into()
            });
        }
        // An argument may be a script for a shell, with paths of its own.
        let inner = argv.iter().flat_map(|argument| {
            argument.split([' ', ';', '|', '&', '<', '>', '=', ':', '"', '\''])
        });
        let named = argv.iter().map(String::as_str).chain(inner).map(Path::new);
        let mut links = Vec::new();
        for path in named.filter(|path| path.is_file() || (path.is_relative() && path.is_dir())) {
            let full = here.join(path);
            identity.add_stamp(&full);
            let first = path.components().find(|part| *part != Component::CurDir);
            match first {
                Some(Component::Normal(first)) => links.push((first.to_owned(), here.join(first))),
                None => continue,
                _ if path.is_dir() => continue,
                _ => {}
            }
            policy.read_except_secrets(&full);
            if let (Some(language), Some(folder)) =
                (languages.of_path(path), full.parent().and_then(|f| f.real_path().ok()))
            {
                policy.list(&folder);
                modules::find(&folder, &language.modules, &self.secrets)
                    .iter()
                    .for_each(|path| policy.read_except_secrets(path));
            }
        }
        if toolchain.program.ends_with("java") {
            for path in modules::find(&here, &LOADED_BY_JAVA.map(String::from), &self.secrets) {
                policy.read(&path);
                let first = path.strip_prefix(&here).ok().and_then(|rest| rest.iter().next());
                links.extend(first.map(|first| (first.to_owned(), here.join(first))));
            }
        }
        links.retain(|(_, target)| HAS_LINKS || target.is_file());
        links.sort();
        links.dedup();
        let mut environment = toolchain.environment;
        let mut current_folder = None;
        if self.host.config.sandbox == SandboxMode::Off {
            let entries = std::env::vars_os().map(|(name, value)| [name, value].join("=".as_ref()));
            environment = entries.collect();
            current_folder = Some(here);
        }
        let command = Command::literal(command);
        let mut runnable = Runnable::new(
            shell_line(argv),
            identity.finish(),
            command,
            environment,
            policy.finish(),
        );
        runnable.links = links;
        runnable.current_folder = current_folder;
        Ok(runnable)
    }
}

/// The program on a script's `#!` line, looking past `env`.
fn interpreter_of(script: &Path) -> Option<String> {
    use std::io::Read;
    let mut start = Vec::new();
    std::fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.to_owned();
    line.split_whitespace()
        .find(|argument| !argument.ends_with("/env") && !argument.starts_with('-'))
        .map(String::from)
}
