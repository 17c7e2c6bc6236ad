//! Turns the facts of a run into a verdict. Every kind of run asks here.

use crate::build::Runnable;
use crate::exec::{Completed, Exit, LimitExceeded, MAX_TASKS, denial_hint};
use crate::model::{CheckerScore, Verdict};
use crate::os::signals;
use std::sync::Arc;

const MAX_COMPLAINT_LENGTH: usize = 200;

/// A verdict and the message that goes with it.
#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub score: Option<CheckerScore>,
    /// The whole of a checker's judgemessage.txt.
    pub feedback: Option<Arc<str>>,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        let message = Some(message.into()).filter(|text| !text.is_empty());
        Self { verdict, message, score: None, feedback: None }
    }
}

/// The limit that a program passed, if any.
pub fn exceeded(completed: &Completed) -> Option<Judgement> {
    let limits = &completed.limits;
    let (verdict, message) = match completed.limit_exceeded? {
        LimitExceeded::Output => {
            (Verdict::OutputLimit, format!("wrote more than {} MiB", limits.output >> 20))
        }
        LimitExceeded::Folder => (Verdict::OutputLimit, "filled its working folder".into()),
        LimitExceeded::Memory => {
            let mut message = format!("used more than {} MiB", limits.memory >> 20);
            if has_exhausted_stack(completed) {
                message += ", much of it stack; is a recursion endless?";
            }
            (Verdict::MemoryLimit, message)
        }
        LimitExceeded::Cpu => {
            let seconds = limits.cpu.as_secs_f64();
            let clock = if completed.is_timed_by_wall { "wall" } else { "CPU" };
            (Verdict::TimeLimit, format!("used more than {seconds} s of {clock} time"))
        }
        LimitExceeded::Wall => {
            let seconds = completed.wall.as_secs_f64();
            (Verdict::TimeLimit, format!("was still sleeping or waiting after {seconds:.1} s"))
        }
        LimitExceeded::Tasks => {
            (Verdict::RuntimeError, format!("had more than {MAX_TASKS} processes and threads"))
        }
    };
    Some(Judgement::new(verdict, message))
}

/// Whether it passed the memory limit, and much of that memory was stack.
pub(super) fn has_exhausted_stack(completed: &Completed) -> bool {
    completed.limit_exceeded == Some(LimitExceeded::Memory)
        && completed.stack_bytes > completed.limits.memory / 4
}

/// What went wrong in a run, apart from its output.
pub fn fault(completed: &Completed, program: &Runnable) -> Option<Judgement> {
    if let Some(judgement) = exceeded(completed) {
        return Some(judgement);
    }
    let mut cause = match completed.exit {
        Exit::Exited(0) => return None,
        Exit::Exited(status) => format!("exit status {status}"),
        Exit::Signalled(signal) => signals::describe(signal),
    };
    let stderr = completed.stderr_text();
    if program.reports_no_memory(&stderr) {
        return Some(out_of_memory(completed));
    }
    if let Some(complaint) =
        library_complaint(&stderr).filter(|_| completed.exit == Exit::Signalled(signals::SIGABRT))
    {
        cause = format!("SIGABRT from the C++ library: {complaint}");
    } else if let Some(hint) = denial_hint(&stderr) {
        cause = format!("{cause}; {hint}");
    }
    Some(Judgement::new(Verdict::RuntimeError, cause))
}

/// What libstdc++ says, over several lines, when one of the checks of `-D_GLIBCXX_DEBUG` fails.
pub fn library_complaint(stderr: &str) -> Option<String> {
    let (before, report) = stderr.rsplit_once("\nError: ")?;
    if !before.contains("/c++/") {
        return None;
    }
    let paragraph = report
        .lines()
        .take_while(|line| !line.trim().is_empty() && !line.starts_with("AddressSanitizer"));
    let words: Vec<&str> = paragraph.flat_map(str::split_whitespace).collect();
    Some(words.join(" ").trim_end_matches('.').chars().take(MAX_COMPLAINT_LENGTH).collect())
}

/// Why a run that exited with status 0 gave a wrong output, if one of its threads died. Solutions
/// start a thread to get a large stack, and most runtimes do not pass its failure on.
pub fn thread_fault(completed: &Completed, program: &Runnable) -> Option<Judgement> {
    let stderr = completed.stderr_text();
    if !program.reports_thread_crash(&stderr) {
        return None;
    }
    if program.reports_no_memory(&stderr) {
        return Some(out_of_memory(completed));
    }
    Some(Judgement::new(Verdict::RuntimeError, "a thread ended with an uncaught error"))
}

fn out_of_memory(completed: &Completed) -> Judgement {
    let limit = completed.limits.memory >> 20;
    Judgement::new(Verdict::MemoryLimit, format!("ran out of memory under a limit of {limit} MiB"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn past(limit: LimitExceeded) -> Completed {
        let mut run = Completed::for_test(Exit::Signalled(signals::SIGKILL), "");
        run.limit_exceeded = Some(limit);
        run
    }

    #[test]
    fn each_limit_has_its_verdict() {
        for (limit, verdict) in [
            (LimitExceeded::Cpu, Verdict::TimeLimit),
            (LimitExceeded::Wall, Verdict::TimeLimit),
            (LimitExceeded::Memory, Verdict::MemoryLimit),
            (LimitExceeded::Output, Verdict::OutputLimit),
            (LimitExceeded::Folder, Verdict::OutputLimit),
            (LimitExceeded::Tasks, Verdict::RuntimeError),
        ] {
            assert_eq!(exceeded(&past(limit)).unwrap().verdict, verdict);
        }
        assert_eq!(exceeded(&Completed::for_test(Exit::Exited(1), "")), None);
    }

    #[test]
    fn recursion_is_suspected_only_when_the_stack_is_large() {
        let mut run = past(LimitExceeded::Memory);
        assert_eq!(exceeded(&run).unwrap().message.unwrap(), "used more than 64 MiB");
        run.stack_bytes = 32 << 20;
        assert!(exceeded(&run).unwrap().message.unwrap().contains("recursion"));
    }
}
