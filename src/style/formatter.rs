//! Runs a formatter on a copy of a source. It runs none of the source's code, and must find the
//! project's own settings, so it is not isolated. For that reason a project cannot name the command.

use crate::cancel::Cancel;
use crate::config::Config;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::language::{Language, find_on_path};
use crate::os::files::{memory_file, read_from_start, sealed_copy};
use std::io::read_to_string;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(60);
const RUSTFMT_SETTINGS: [&str; 2] = [".rustfmt.toml", "rustfmt.toml"];
const RUNNING: &str = "run the formatter";

pub fn format(
    source: &str,
    path: &Path,
    language: &Language,
    config: &Config,
    cancel: &Cancel,
) -> Result<String> {
    let Some((name, arguments)) = language.format.split_first() else {
        return Err(no_formatter(path, language, config));
    };
    let program = find_on_path(name).ok_or_else(|| {
        let message = format!(
            "the style of {} needs `{name}`, which was not found; install it",
            language.name
        );
        Error::of_kind(ErrorKind::MissingToolchain, message)
    })?;
    let full = std::path::absolute(path).at(path)?;
    let stdout = memory_file().doing(RUNNING)?;
    let stderr = memory_file().doing(RUNNING)?;
    let mut child = command(&program, arguments, &full)
        .stdin(sealed_copy(&mut source.as_bytes()).doing(RUNNING)?)
        .stdout(stdout.try_clone().doing(RUNNING)?)
        .stderr(stderr.try_clone().doing(RUNNING)?)
        .spawn()
        .doing(RUNNING)?;
    let status = wait(&mut child, cancel).inspect_err(|_| drop(child.kill().and(child.wait())))?;
    if !status.success() {
        let complaint = read_to_string(read_from_start(&stderr)).unwrap_or_default();
        return Err(Error::at(path, format!("{name} cannot format it:\n{}", complaint.trim_end())));
    }
    let formatted =
        read_to_string(read_from_start(&stdout)).doing("read the formatter's output")?;
    // The source was read without its carriage returns, whatever the project prefers.
    Ok(formatted.replace("\r\n", "\n"))
}

fn no_formatter(path: &Path, language: &Language, config: &Config) -> Error {
    let advice = format!(
        "set `format` under [languages.{}] in {}",
        language.id,
        config.own_file().display()
    );
    match &config.file_with_refused_formatter {
        Some(file) => Error::at(
            file,
            format!(
                "a project cannot name a formatter, which would run outside the sandbox; \
                 remove it here, and if you trust it, {advice}"
            ),
        ),
        None => Error::at(path, format!("{} has no formatter; {advice}", language.name)),
    }
}

/// `program` may be a version manager's shim. Started inside a project, it would run whatever the
/// project's version file names, so it starts there only if it has no other way to find its settings.
fn command(program: &Path, arguments: &[String], source: &Path) -> Command {
    let mut command = Command::new(program);
    let source_text = source.to_string_lossy();
    command.args(arguments.iter().map(|argument| argument.replace("{source}", &source_text)));
    let has_argument = |part: &str| arguments.iter().any(|argument| argument.contains(part));
    let is_rustfmt = program.ends_with("rustfmt");
    if is_rustfmt && !has_argument("--config-path") {
        let folders = source.ancestors().skip(1);
        let mut files = folders.flat_map(|folder| RUSTFMT_SETTINGS.map(|name| folder.join(name)));
        if let Some(settings) = files.find(|file| file.is_file()) {
            command.arg("--config-path").arg(settings);
        }
    }
    if is_rustfmt || program.ends_with("gofmt") || has_argument("{source}") {
        command.current_dir("/");
    } else {
        command.current_dir(source.with_file_name(""));
    }
    command
}

fn wait(child: &mut Child, cancel: &Cancel) -> Result<ExitStatus> {
    let started = Instant::now();
    while started.elapsed() < TIMEOUT {
        cancel.check()?;
        if let Some(status) = child.try_wait().doing(RUNNING)? {
            return Ok(status);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Err(Error::new(format!("the formatter took more than {} s", TIMEOUT.as_secs())))
}
