//! Runs a formatter on a copy of a source.
//!
//! A formatter runs none of the source's code, and is often reached through a version manager, so the
//! built-in ones and the user's own are not isolated. One that a project names is.

use super::Reviewer;
use super::styles::{is_cs50_formatter, settings_file};
use crate::error::{Error, ErrorKind, Result};
use crate::exec::{Invocation, PolicyBuilder};
use crate::language::{Toolchain, find_on_path, is_above_home};
use crate::model::Limits;
use crate::tool::{ToolOutput, run_tool};
use std::path::Path;
use std::process::Command;

const LIMITS: Limits = Limits::new(60, 2048, 64);

/// A formatter's refusal of a source, which mostly has a syntax error.
pub struct Complaint {
    pub formatter: String,
    pub message: String,
}

impl Reviewer<'_> {
    /// `path` is the source's full path.
    pub(super) fn format(
        &self,
        command: &[String],
        source: &str,
        path: &Path,
    ) -> Result<std::result::Result<String, Complaint>> {
        let name = &command[0];
        let program = find_on_path(name).ok_or_else(|| {
            let message = format!("the style needs `{name}`, which was not found; install it");
            Error::of_kind(ErrorKind::MissingToolchain, message)
        })?;
        let fill = |argument: &String| argument.replace("{source}", &path.to_string_lossy());
        let arguments: Vec<String> = command[1..].iter().map(fill).collect();
        let mut of_project = self.host.config.project_formatters.iter();
        let output = match of_project.find(|(_, named)| named == command) {
            Some((project, _)) => self.run_isolated(name, arguments, project, source, path)?,
            None => {
                let mut tool = Command::new(&program);
                tool.args(arguments);
                aim(&mut tool, command, path);
                run_tool(&mut tool, source.as_bytes(), LIMITS.cpu, self.cancel)?
            }
        };
        if !output.succeeded {
            return Ok(Err(Complaint { formatter: name.clone(), message: output.stderr }));
        }
        // The source was read without its carriage returns, whatever the project prefers.
        Ok(Ok(output.stdout.replace("\r\n", "\n")))
    }

    fn run_isolated(
        &self,
        name: &str,
        arguments: Vec<String>,
        project: &Path,
        source: &str,
        path: &Path,
    ) -> Result<ToolOutput> {
        let toolchain = Toolchain::of_command(name, &self.host.cache)?;
        let secrets = self.host.secrets([]);
        let mut policy = PolicyBuilder::new(&secrets);
        for readable in toolchain.readable.iter().chain(&self.host.config.readable) {
            policy.read_except_secrets(readable);
        }
        if !is_above_home(project) {
            policy.read_except_secrets(project);
        }
        let mut argv = vec![toolchain.program.into()];
        argv.extend(arguments.into_iter().map(Into::into));
        let mut invocation = Invocation::new(argv, toolchain.environment, policy.finish(), LIMITS);
        invocation.stdin = source.into();
        invocation.current_folder = Some(path.with_file_name(""));
        let completed = self.host.executor.run(&invocation, self.cancel)?;
        Ok(ToolOutput {
            succeeded: completed.succeeded(),
            stdout: String::from_utf8_lossy(&completed.stdout.to_vec()?).into_owned(),
            stderr: completed.stderr_text(),
        })
    }
}

/// The formatter may be a version manager's shim. Started inside a project, it would run whatever the
/// project's version file names, so it starts there only if it has no other way to find its settings.
fn aim(tool: &mut Command, command: &[String], source: &Path) {
    let has_argument = |part: &str| command.iter().any(|argument| argument.contains(part));
    let program = Path::new(&command[0]);
    let is_rustfmt = program.ends_with("rustfmt");
    if is_rustfmt
        && !has_argument("--config-path")
        && let Some(settings) = settings_file(&command[0], source)
    {
        tool.arg("--config-path").arg(settings);
    }
    let needs_no_folder = is_rustfmt || program.ends_with("gofmt") || has_argument("{source}");
    if needs_no_folder || is_cs50_formatter(command) {
        tool.current_dir("/");
    } else {
        tool.current_dir(source.with_file_name(""));
    }
}
