//! Turns the facts of a run into a verdict. Every kind of trial asks here.

use crate::build::Runnable;
use crate::model::{Limits, Mark, Verdict};
use crate::process::{Ending, Execution, MAX_TASKS, Stop};
use crate::sandbox::denial_hint;
use crate::sys::signals::{self, SIGXCPU, SIGXFSZ};

/// A verdict and the words that go with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub mark: Option<Mark>,
    /// The whole of a checker's judgemessage.txt.
    pub feedback: Option<std::sync::Arc<str>>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: Some(message.into()).filter(|text| !text.is_empty()),
            mark: None,
            feedback: None,
        }
    }
}

/// The limit that a program passed, if any. The one that stopped it comes first.
pub fn exceeded(execution: &Execution, limits: &Limits) -> Option<Ruling> {
    let killed_by = |signal| execution.ending == Ending::Signalled(signal);
    let passed = [
        (execution.output_bytes > limits.output || killed_by(SIGXFSZ), Stop::Output),
        (execution.peak_memory > limits.memory, Stop::Memory),
        (execution.cpu > limits.cpu || killed_by(SIGXCPU), Stop::Cpu),
    ];
    let afterwards = passed.into_iter().find_map(|(applies, stop)| applies.then_some(stop));
    let mebibytes = |bytes: u64| bytes >> 20;
    let (verdict, message) = match execution
        .stop
        .filter(|stop| *stop != Stop::Requested)
        .or(afterwards)?
    {
        Stop::Output => {
            (Verdict::OutputLimit, format!("wrote more than {} MiB", mebibytes(limits.output)))
        }
        Stop::Folder => (Verdict::OutputLimit, "filled its working folder".into()),
        Stop::Memory => {
            let hint = if execution.stack_bytes > limits.memory / 4 {
                ", much of it stack; is a recursion endless?"
            } else {
                ""
            };
            (Verdict::MemoryLimit, format!("used more than {} MiB{hint}", mebibytes(limits.memory)))
        }
        Stop::Cpu => (
            Verdict::TimeLimit,
            format!("used more than {} s of CPU time", limits.cpu.as_secs_f64()),
        ),
        Stop::Wall | Stop::Requested => (
            Verdict::TimeLimit,
            format!("was still sleeping or waiting after {:.1} s", execution.wall.as_secs_f64()),
        ),
        Stop::Tasks => {
            (Verdict::RuntimeError, format!("had more than {MAX_TASKS} processes and threads"))
        }
    };
    Some(Ruling::new(verdict, message))
}

/// What went wrong in a run, apart from its output.
pub fn fault(execution: &Execution, limits: &Limits, program: &Runnable) -> Option<Ruling> {
    if let Some(ruling) = exceeded(execution, limits) {
        return Some(ruling);
    }
    let cause = match execution.ending {
        Ending::Exited(0) => return None,
        Ending::Exited(status) => format!("exit status {status}"),
        Ending::Signalled(signal) => signals::describe(signal),
    };
    let stderr = execution.stderr_text();
    if program.reports_no_memory(&stderr) {
        return Some(Ruling::new(
            Verdict::MemoryLimit,
            format!("ran out of memory under a limit of {} MiB", limits.memory >> 20),
        ));
    }
    let hint = denial_hint(&stderr).map_or(String::new(), |hint| format!("; {hint}"));
    Some(Ruling::new(Verdict::RuntimeError, cause + &hint))
}
