//! Runs a formatter on a copy of a source. It runs none of the source's code, and must find the
//! project's own settings, so it is not isolated.

use crate::cancel::Cancel;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::language::{Language, find_on_path};
use crate::os::files::{memory_file, read_from_start, sealed_copy};
use std::io::read_to_string;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);
const RUNNING: &str = "run the formatter";

pub fn format(source: &str, path: &Path, language: &Language, cancel: &Cancel) -> Result<String> {
    let Some((name, arguments)) = language.format.split_first() else {
        let advice = format!("set `format` under [languages.{}] in judge.toml", language.id);
        return Err(Error::at(path, format!("{} has no formatter; {advice}", language.name)));
    };
    let program = find_on_path(name).ok_or_else(|| {
        let message = format!(
            "the style of {} needs `{name}`, which was not found; install it",
            language.name
        );
        Error::of_kind(ErrorKind::MissingToolchain, message)
    })?;
    let full = std::path::absolute(path).at(path)?;
    let (stdout, stderr) = (memory_file().doing(RUNNING)?, memory_file().doing(RUNNING)?);
    let mut child = Command::new(program)
        .args(arguments.iter().map(|word| word.replace("{source}", &full.to_string_lossy())))
        .current_dir(full.with_file_name(""))
        .stdin(sealed_copy(&mut source.as_bytes()).doing(RUNNING)?)
        .stdout(stdout.try_clone().doing(RUNNING)?)
        .stderr(stderr.try_clone().doing(RUNNING)?)
        .spawn()
        .doing(RUNNING)?;
    let status = wait(&mut child, cancel).inspect_err(|_| drop(child.kill().and(child.wait())))?;
    if !status.success() {
        let words = read_to_string(read_from_start(&stderr)).unwrap_or_default();
        return Err(Error::at(path, format!("{name} cannot format it:\n{}", words.trim_end())));
    }
    let formatted =
        read_to_string(read_from_start(&stdout)).doing("read the formatter's output")?;
    // The source was read without its carriage returns, whatever the project prefers.
    Ok(formatted.replace("\r\n", "\n"))
}

fn wait(child: &mut Child, cancel: &Cancel) -> Result<ExitStatus> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        cancel.check()?;
        if let Some(status) = child.try_wait().doing(RUNNING)? {
            return Ok(status);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Err(Error::new(format!("the formatter took more than {} s", PATIENCE.as_secs())))
}
