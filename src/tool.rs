//! Runs one of the user's own tools, such as git or a formatter, outside the sandbox.

use crate::cancel::Cancel;
use crate::error::{Context, Error, Result};
use crate::os::files::{memory_file, read_from_start, sealed_copy};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

pub struct ToolOutput {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn run_tool(
    command: &mut Command,
    mut input: &[u8],
    timeout: Duration,
    cancel: &Cancel,
) -> Result<ToolOutput> {
    let name =
        Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    let running = format!("run {name}");
    let stdout = memory_file().doing(&running)?;
    let stderr = memory_file().doing(&running)?;
    let mut child = command
        .stdin(sealed_copy(&mut input).doing(&running)?)
        .stdout(stdout.try_clone().doing(&running)?)
        .stderr(stderr.try_clone().doing(&running)?)
        .spawn()
        .doing(&running)?;
    let waited = wait(&mut child, &name, timeout, cancel);
    let status = waited.inspect_err(|_| drop(child.kill().and(child.wait())))?;
    let text_of = |file: &File| {
        let mut bytes = Vec::new();
        read_from_start(file).read_to_end(&mut bytes).doing(&running)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(ToolOutput {
        succeeded: status.success(),
        stdout: text_of(&stdout)?,
        stderr: text_of(&stderr)?,
    })
}

fn wait(child: &mut Child, name: &str, timeout: Duration, cancel: &Cancel) -> Result<ExitStatus> {
    let started = Instant::now();
    while started.elapsed() < timeout {
        cancel.check()?;
        if let Some(status) = child.try_wait().doing("wait for a tool")? {
            return Ok(status);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Err(Error::new(format!("{name} took more than {} s", timeout.as_secs())))
}
