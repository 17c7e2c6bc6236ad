//! The facts of what a program did.

use super::invocation::{fill_in_workspace, replace};
use super::{Blob, FileSet};
use crate::error::{Context, Result};
use crate::model::Limits;
use crate::os::signals;
use crate::text::with_line_feeds;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The bytes of a tool's stdout that are worth showing to anyone.
const LONGEST_MESSAGE: u64 = 64 << 10;
/// A file with no NUL byte in so long a start is taken for text.
const TEXT_SAMPLE_BYTES: u64 = 4096;
/// What a program writes to stderr beyond this is not saved.
pub const MAX_STDERR_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Exited(i32),
    Signalled(i32),
}

impl std::fmt::Display for Exit {
    /// Follows a subject, as in "the checker exited with status 3".
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(status) => write!(formatter, "exited with status {status}"),
            Self::Signalled(signal) => {
                write!(formatter, "was killed by {}", signals::describe(signal))
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LimitExceeded {
    Cpu,
    /// Computing and sleeping together.
    Wall,
    Memory,
    Output,
    Tasks,
    /// The size of the working folder, or the number of files in it.
    Folder,
}

/// What a running program's processes are doing, from the least to the most active.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Activity {
    /// Blocked on something that cannot be told, such as an event loop.
    Blocked,
    /// In a timed sleep.
    Sleeping,
    /// Blocked in a read of standard input.
    Reading,
    /// Computing, or waiting for a core to compute on.
    Running,
}

/// A run that has ended. CPU time and memory are summed over all of the program's processes.
#[derive(Debug, Clone)]
pub struct Completed {
    pub exit: Exit,
    /// If it passed several, the one for which it was stopped.
    pub limit_exceeded: Option<LimitExceeded>,
    /// The judge killed it, for a limit or because the caller had seen enough.
    pub was_stopped: bool,
    /// The limits that it ran under.
    pub limits: Limits,
    pub cpu: Duration,
    /// The system does not measure CPU time, so `cpu` is the time on the wall.
    pub is_timed_by_wall: bool,
    pub wall: Duration,
    pub peak_memory: u64,
    /// The stack's size when last seen near the memory limit.
    pub stack_bytes: u64,
    /// Empty if it went to a pipe or a terminal.
    pub stdout: Blob,
    /// Its beginning and end, if it was long.
    pub stderr: Vec<u8>,
    pub(super) long_stderr: Option<Blob>,
    /// Those of the invocation's `files_out` that the program left.
    pub files: FileSet,
    /// The working folder, as the program saw it.
    pub(super) workspace: PathBuf,
}

impl Completed {
    /// Whether it exited with status 0, within its limits.
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Exited(0) && self.limit_exceeded.is_none()
    }

    /// Whether it died of a signal that programs seldom send to themselves, but that shutdowns, job
    /// schedulers and a machine short of memory do send. Only a second run can tell which it was.
    pub fn may_have_been_killed(&self) -> bool {
        let signal = match self.exit {
            Exit::Signalled(signal) => signal,
            // Shells and Java report a signal in this way.
            Exit::Exited(status) => status.wrapping_sub(128),
        };
        !self.was_stopped && self.limit_exceeded.is_none() && signals::TERMINATING.contains(&signal)
    }

    /// With nothing left out, up to [`MAX_STDERR_BYTES`].
    pub fn whole_stderr(&self) -> Blob {
        self.long_stderr.clone().unwrap_or_else(|| self.stderr.clone().into())
    }

    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr).trim().to_owned()
    }

    /// What a tool such as a compiler said: the start of its stdout, then its stderr. Each pair in
    /// `renames` is a path that the tool was given, and what the user calls it.
    pub fn messages(&self, renames: &[(&Path, &Path)]) -> Result<String> {
        let mut text = self.stdout.head(LONGEST_MESSAGE)?;
        text.extend(&self.stderr);
        for (given, shown) in renames {
            let seen = fill_in_workspace(given.as_os_str(), &self.workspace);
            text = replace(&text, seen.as_encoded_bytes(), shown.as_os_str().as_encoded_bytes());
        }
        text = replace(&text, self.workspace.join("").as_os_str().as_encoded_bytes(), b"");
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Programs on Windows end each line of text with CRLF. Without that, their output compares,
    /// validates and hashes as it would elsewhere. `names` are the files that were asked for.
    pub(super) fn drop_carriage_returns(&mut self, names: &[PathBuf]) -> Result<()> {
        const READING: &str = "read a program's output";
        let converted = |text: &Blob| Blob::copy_of(with_line_feeds(text.reader())).doing(READING);
        self.stdout = converted(&self.stdout)?;
        self.stderr = replace(&self.stderr, b"\r\n", b"\n");
        for name in names {
            let Some(contents) = self.files.file(name) else { continue };
            let is_text = !contents.head(TEXT_SAMPLE_BYTES)?.contains(&0);
            if is_text {
                self.files.add(name, converted(contents)?);
            }
        }
        Ok(())
    }

    /// The limit that the final figures pass. A program can pass one and end between two samples.
    pub(super) fn limit_passed(&self, memory_allowance: u64) -> Option<LimitExceeded> {
        let file_sizes = self.files.files().map(|(_, contents)| contents.size());
        let largest_output = file_sizes.fold(self.stdout.size(), u64::max);
        if largest_output > self.limits.output || self.exit == Exit::Signalled(signals::SIGXFSZ) {
            Some(LimitExceeded::Output)
        } else if self.peak_memory > self.limits.memory + memory_allowance {
            Some(LimitExceeded::Memory)
        } else if self.cpu > self.limits.cpu || self.exit == Exit::Signalled(signals::SIGXCPU) {
            Some(LimitExceeded::Cpu)
        } else {
            None
        }
    }

    /// A run that used nothing, under limits of 1 s, 64 MiB of memory and 1 MiB of output.
    #[cfg(test)]
    pub fn for_test(exit: Exit, stderr: &str) -> Self {
        Self {
            exit,
            limit_exceeded: None,
            was_stopped: false,
            limits: Limits::new(1, 64, 1),
            cpu: Duration::ZERO,
            is_timed_by_wall: false,
            wall: Duration::ZERO,
            peak_memory: 0,
            stack_bytes: 0,
            stdout: Blob::default(),
            stderr: stderr.into(),
            long_stderr: None,
            files: FileSet::default(),
            workspace: "/box/work".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::in_workspace;

    #[test]
    fn reaching_a_limit_is_not_passing_it() {
        let mut run = Completed::for_test(Exit::Exited(0), "");
        run.cpu = run.limits.cpu;
        run.peak_memory = run.limits.memory;
        run.stdout = vec![0; run.limits.output as usize].into();
        assert_eq!(run.limit_passed(0), None);
        run.cpu += Duration::from_micros(1);
        assert_eq!(run.limit_passed(0), Some(LimitExceeded::Cpu));
        run.peak_memory += 1;
        assert_eq!(run.limit_passed(0), Some(LimitExceeded::Memory));
        assert_eq!(run.limit_passed(1), Some(LimitExceeded::Cpu));
        run.files.add("out.txt", vec![0; run.limits.output as usize + 1]);
        assert_eq!(run.limit_passed(0), Some(LimitExceeded::Output));
    }

    #[test]
    fn only_a_terminating_signal_that_the_judge_did_not_send_is_doubted() {
        let run = |exit| Completed::for_test(exit, "");
        assert!(run(Exit::Signalled(signals::TERMINATING[0])).may_have_been_killed());
        assert!(run(Exit::Exited(128 + signals::SIGKILL)).may_have_been_killed());
        assert!(!run(Exit::Signalled(signals::SIGSEGV)).may_have_been_killed());
        assert!(!run(Exit::Exited(signals::TERMINATING[0])).may_have_been_killed());
        let stopped = Completed { was_stopped: true, ..run(Exit::Signalled(signals::SIGKILL)) };
        assert!(!stopped.may_have_been_killed());
    }

    #[test]
    fn line_ends_are_converted_in_text_but_not_in_a_program() {
        let mut run = Completed::for_test(Exit::Exited(0), "a\r\n");
        run.stdout = "1\r\n2\r3\r\n".into();
        run.files.add("out.txt", "4\r\n");
        run.files.add("main.exe", "MZ\0\r\n");
        run.drop_carriage_returns(&["out.txt".into(), "main.exe".into()]).unwrap();
        let file = |name| run.files.file(name).unwrap().to_vec().unwrap();
        assert_eq!(run.stdout.to_vec().unwrap(), b"1\n2\r3\n");
        assert_eq!(run.stderr, b"a\n");
        assert_eq!(file("out.txt"), b"4\n");
        assert_eq!(file("main.exe"), b"MZ\0\r\n");
    }

    #[test]
    fn messages_name_files_as_the_user_does() {
        let run = Completed::for_test(Exit::Exited(1), "/box/work/Main.java:1 /box/work/out/x");
        let renames = [(&*in_workspace("Main.java"), Path::new("a.java"))];
        assert_eq!(run.messages(&renames).unwrap(), "a.java:1 out/x");
    }
}
