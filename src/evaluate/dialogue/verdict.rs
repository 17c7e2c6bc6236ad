//! Decides whose verdict stands when a dialogue has ended. Nothing here depends on which process
//! the kernel ran first.

use crate::evaluate::Judgement;
use crate::model::Verdict;

/// What runtimes print when a read meets the end of the input.
const END_OF_INPUT_MARKERS: &[&str] = &[
    "EOFError",
    "NoSuchElementException",
    "EOFException",
    "UnexpectedEof",
    "StopIteration",
    "not enough values to unpack",
    "with base 10: ''",
    "kind: Empty",
];

/// How the interactor ended, and what it had been through by then.
pub struct InteractorEnd {
    pub judgement: Judgement,
    /// It crashed or passed a limit, as opposed to ending on purpose.
    pub broke_down: bool,
    /// The judge had closed its input. Until then it could not know that the solution had ended.
    pub met_end_of_input: bool,
    /// The solution left it waiting for something that it could not do without.
    pub was_left_waiting: bool,
    /// It was still behind with reading what the solution had written.
    pub had_backlog: bool,
    /// The solution was not reading its replies.
    pub was_ignored: bool,
}

impl InteractorEnd {
    /// An interactor that the judge gave up on.
    pub fn stuck(message: &str) -> Self {
        Self {
            judgement: Judgement::new(Verdict::JudgeError, message),
            broke_down: false,
            met_end_of_input: false,
            was_left_waiting: false,
            had_backlog: false,
            was_ignored: false,
        }
    }
}

pub fn complains_of_end_of_input(stderr: &str) -> bool {
    END_OF_INPUT_MARKERS.iter().any(|marker| stderr.contains(marker))
}

/// `fault` is the solution's crash, or the limit that it passed.
pub fn decide(fault: Option<Judgement>, interactor: Option<InteractorEnd>) -> Judgement {
    let Some(interactor) = interactor else {
        let no_verdict = || Judgement::new(Verdict::JudgeError, "the interactor gave no verdict");
        return fault.unwrap_or_else(no_verdict);
    };
    match interactor.judgement.verdict {
        Verdict::JudgeError => blame_for_failure(fault, interactor),
        // It rejected what was said, whatever became of the solution afterwards.
        Verdict::WrongAnswer if !interactor.met_end_of_input => interactor.judgement,
        _ => fault.unwrap_or(interactor.judgement),
    }
}

/// The interactor failed. That is the jury's fault, unless the solution drove it to that.
fn blame_for_failure(fault: Option<Judgement>, interactor: InteractorEnd) -> Judgement {
    let was_swamped = interactor.broke_down && interactor.had_backlog;
    if let Some(fault) = fault
        && (interactor.met_end_of_input || was_swamped)
    {
        return fault;
    }
    let mistake = if was_swamped && interactor.was_ignored {
        "kept writing without reading the replies"
    } else if interactor.broke_down && interactor.was_left_waiting {
        "ended while the interactor was waiting for more"
    } else {
        return interactor.judgement;
    };
    let consequence = interactor.judgement.message.unwrap_or_default();
    Judgement::new(Verdict::WrongAnswer, format!("{mistake}, and {consequence}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted, JudgeError, RuntimeError, WrongAnswer};

    /// The verdicts for a solution that ended well, and for one that crashed.
    fn verdicts(ruling: Verdict, adjust: fn(&mut InteractorEnd)) -> [Verdict; 2] {
        [None, Some(Judgement::new(RuntimeError, ""))].map(|fault| {
            let mut interactor = InteractorEnd::stuck("");
            interactor.judgement.verdict = ruling;
            adjust(&mut interactor);
            decide(fault, Some(interactor)).verdict
        })
    }

    #[test]
    fn a_rejection_outranks_a_crash_only_if_the_crash_did_not_prompt_it() {
        assert_eq!(verdicts(Accepted, |_| {}), [Accepted, RuntimeError]);
        assert_eq!(verdicts(WrongAnswer, |_| {}), [WrongAnswer, WrongAnswer]);
        let prompted = verdicts(WrongAnswer, |end| end.met_end_of_input = true);
        assert_eq!(prompted, [WrongAnswer, RuntimeError]);
    }

    #[test]
    fn an_interactor_that_fails_by_itself_takes_the_blame() {
        assert_eq!(verdicts(JudgeError, |end| end.broke_down = true), [JudgeError; 2]);
    }

    #[test]
    fn an_interactor_that_was_left_waiting_does_not() {
        let left = |end: &mut InteractorEnd| {
            end.broke_down = true;
            end.met_end_of_input = true;
            end.was_left_waiting = true;
        };
        assert_eq!(verdicts(JudgeError, left), [WrongAnswer, RuntimeError]);
    }

    #[test]
    fn a_backlog_is_a_right_solutions_fault_only_if_it_ignored_the_replies() {
        let slow = |end: &mut InteractorEnd| {
            end.broke_down = true;
            end.had_backlog = true;
        };
        assert_eq!(verdicts(JudgeError, slow), [JudgeError, RuntimeError]);
        let flooded = |end: &mut InteractorEnd| {
            end.broke_down = true;
            end.had_backlog = true;
            end.was_ignored = true;
        };
        assert_eq!(verdicts(JudgeError, flooded), [WrongAnswer, RuntimeError]);
    }
}
