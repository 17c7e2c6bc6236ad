//! Turns the facts of a run into a verdict. Every kind of trial asks here.

use crate::build::Runnable;
use crate::exec::denial_hint;
use crate::exec::{Completed, Exit, LimitExceeded, MAX_TASKS};
use crate::model::{CheckerScore, Limits, Verdict};
use crate::os::signals::{self, SIGXCPU, SIGXFSZ};

/// A verdict and the words that go with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub mark: Option<CheckerScore>,
    /// The whole of a checker's judgemessage.txt.
    pub feedback: Option<std::sync::Arc<str>>,
}

impl Judgement {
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
pub fn exceeded(completed: &Completed, limits: &Limits) -> Option<Judgement> {
    let killed_by = |signal| completed.ending == Exit::Signalled(signal);
    let passed = [
        (completed.output_bytes > limits.output || killed_by(SIGXFSZ), LimitExceeded::Output),
        (completed.peak_memory > limits.memory, LimitExceeded::Memory),
        (completed.cpu > limits.cpu || killed_by(SIGXCPU), LimitExceeded::Cpu),
    ];
    let afterwards = passed.into_iter().find_map(|(applies, stop)| applies.then_some(stop));
    let mebibytes = |bytes: u64| bytes >> 20;
    let (verdict, message) = match completed
        .stop
        .filter(|stop| *stop != LimitExceeded::Requested)
        .or(afterwards)?
    {
        LimitExceeded::Output => {
            (Verdict::OutputLimit, format!("wrote more than {} MiB", mebibytes(limits.output)))
        }
        LimitExceeded::Folder => (Verdict::OutputLimit, "filled its working folder".into()),
        LimitExceeded::Memory => {
            let hint = if completed.stack_bytes > limits.memory / 4 {
                ", much of it stack; is a recursion endless?"
            } else {
                ""
            };
            (Verdict::MemoryLimit, format!("used more than {} MiB{hint}", mebibytes(limits.memory)))
        }
        LimitExceeded::Cpu => (
            Verdict::TimeLimit,
            format!("used more than {} s of CPU time", limits.cpu.as_secs_f64()),
        ),
        LimitExceeded::Wall | LimitExceeded::Requested => (
            Verdict::TimeLimit,
            format!("was still sleeping or waiting after {:.1} s", completed.wall.as_secs_f64()),
        ),
        LimitExceeded::Tasks => {
            (Verdict::RuntimeError, format!("had more than {MAX_TASKS} processes and threads"))
        }
    };
    Some(Judgement::new(verdict, message))
}

/// What went wrong in a run, apart from its output.
pub fn fault(completed: &Completed, limits: &Limits, program: &Runnable) -> Option<Judgement> {
    if let Some(judgement) = exceeded(completed, limits) {
        return Some(judgement);
    }
    let cause = match completed.ending {
        Exit::Exited(0) => return None,
        Exit::Exited(status) => format!("exit status {status}"),
        Exit::Signalled(signal) => signals::describe(signal),
    };
    let stderr = completed.stderr_text();
    if program.reports_no_memory(&stderr) {
        return Some(Judgement::new(
            Verdict::MemoryLimit,
            format!("ran out of memory under a limit of {} MiB", limits.memory >> 20),
        ));
    }
    let hint = denial_hint(&stderr).map_or(String::new(), |hint| format!("; {hint}"));
    Some(Judgement::new(Verdict::RuntimeError, cause + &hint))
}
