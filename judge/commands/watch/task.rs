//! A task of the screen is the judge's own command, run as a child so that it does exactly what
//! it would at a prompt. What it prints goes to the main pane.

use super::full_screen::Postbox;
use judge::internal::error::{Context, Result};
use judge::internal::os::process::{interrupt_group, separate_judge};
use judge::internal::report::painted::Painter;
use judge::internal::screen::Update;
use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Dropping it stops the command, as Ctrl-C would.
pub struct RunningTask {
    group: u32,
    has_ended: Arc<AtomicBool>,
}

impl RunningTask {
    pub fn start(arguments: &[OsString], postbox: Postbox) -> Result<Self> {
        let (reader, writer) = std::io::pipe().doing("make a pipe")?;
        let mut command = separate_judge();
        command.args(arguments).arg("--color=always");
        if let Ok((columns, _)) = ratatui::crossterm::terminal::size() {
            command.env("COLUMNS", columns.to_string());
        }
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone().doing("make a pipe")?)
            .stderr(writer);
        let mut child = command.spawn().doing("start the task")?;
        let task = Self { group: child.id(), has_ended: Arc::default() };
        let has_ended = task.has_ended.clone();
        let relay = move || {
            let mut painter = Painter::default();
            for line in BufReader::new(reader).split(b'\n').map_while(std::io::Result::ok) {
                postbox.post(Update::TaskPrinted(painter.line(&line)));
            }
            // Once it has been waited for, its number may come to mean another process.
            has_ended.store(true, Ordering::SeqCst);
            let has_succeeded = child.wait().is_ok_and(|status| status.success());
            postbox.post(Update::TaskEnded { has_succeeded });
        };
        std::thread::Builder::new().spawn(relay).doing("start the task")?;
        Ok(task)
    }
}

impl Drop for RunningTask {
    fn drop(&mut self) {
        if !self.has_ended.load(Ordering::SeqCst) {
            interrupt_group(self.group);
        }
    }
}
