//! What the exit status and output of a checker or interactor mean, under each protocol.

use super::fault::{Judgement, exceeded};
use crate::exec::{Blob, Completed, Exit, FileSet};
use crate::model::{CheckerScore, Dialect, Protocol, Verdict};
use std::io::Read;

pub(super) const LONGEST_MESSAGE: u64 = 2000;
const LONGEST_FEEDBACK: u64 = 64 << 10;

/// A checker or interactor that has ended.
pub struct JuryResult<'a> {
    /// `None` if nobody chose one, in which case testlib's is assumed.
    pub protocol: Option<Protocol>,
    pub dialect: Option<Dialect>,
    /// What the case is worth, in the dialects that need to know.
    pub case_points: Option<f64>,
    /// `checker` or `interactor`.
    pub role: &'static str,
    pub completed: &'a Completed,
    /// What it left in its feedback folder.
    pub feedback: &'a FileSet,
    /// Its language's runtime reported an uncaught error.
    pub has_crashed: bool,
    /// The problem's format counts every failure of the checker as a rejection.
    pub cannot_fail: bool,
}

impl JuryResult<'_> {
    pub fn judgement(&self) -> Judgement {
        if let Some(limit) = exceeded(self.completed) {
            return self.failure(&limit.message.unwrap_or_default());
        }
        if let Some(judgement) = self.by_dialect() {
            return judgement;
        }
        match self.protocol.unwrap_or_default() {
            Protocol::Testlib => self.by_testlib(),
            Protocol::Icpc => self.by_icpc(),
            Protocol::Cms => self.by_cms(),
        }
    }

    /// Whether it crashed or passed a limit, as opposed to ending on purpose.
    pub fn broke_down(&self) -> bool {
        self.has_crashed
            || self.completed.limit_exceeded.is_some()
            || !matches!(self.completed.exit, Exit::Exited(0 | 3 | 42 | 43))
    }

    fn by_testlib(&self) -> Judgement {
        let stderr = self.completed.stderr_text();
        let verdict = match self.completed.exit {
            // testlib's `_pc(n)` exits with n, which may look like any other verdict.
            Exit::Exited(_) if stderr.starts_with("partially correct") => Verdict::Partial,
            Exit::Exited(0) if self.protocol.is_none() && self.printed_less_than_full_score() => {
                return self.failure(
                    "exited with 0 but printed what looks like a low score; \
                     set the protocol to cms if it is one, and to testlib if not",
                );
            }
            Exit::Exited(0) => Verdict::Accepted,
            _ if self.cannot_fail => Verdict::WrongAnswer,
            // Interpreters exit with 1 or 2 on an uncaught error, which is no rejection.
            Exit::Exited(1 | 2) if self.has_crashed => return self.failure("crashed"),
            Exit::Exited(1 | 2 | 4 | 8) => Verdict::WrongAnswer,
            Exit::Exited(3) => return self.failure("reports a jury failure"),
            Exit::Exited(7) => Verdict::Partial,
            Exit::Exited(42 | 43) => {
                return self.failure("exited with 42 or 43, as under `--protocol icpc`");
            }
            exit => return self.failure(&exit.to_string()),
        };
        let mut judgement = self.with_message(verdict, self.message());
        if verdict == Verdict::Partial {
            judgement.score = testlib_points(&stderr).map(CheckerScore::Points);
        }
        judgement
    }

    fn by_icpc(&self) -> Judgement {
        let mut judgement = match self.completed.exit {
            Exit::Exited(42) => self.with_message(Verdict::Accepted, self.message()),
            Exit::Exited(43) => self.with_message(Verdict::WrongAnswer, self.message()),
            exit @ Exit::Exited(_) => self.failure(&format!("{exit}, not 42 or 43")),
            exit => self.failure(&exit.to_string()),
        };
        let read = |name| self.feedback.file(name).map(|file| text(file, LONGEST_FEEDBACK));
        judgement.score = written_score(read("score.txt"), read("score_multiplier.txt"));
        judgement.feedback = read("judgemessage.txt").map(Into::into);
        judgement
    }

    fn by_cms(&self) -> Judgement {
        if self.completed.exit != Exit::Exited(0) {
            return self.failure(&self.completed.exit.to_string());
        }
        let Some(share) = self.printed_score().filter(|share| (0.0..=1.0).contains(share)) else {
            return self.failure("printed no score from 0 to 1");
        };
        let stderr = beginning(&self.completed.stderr.clone().into());
        // CMS translates these stock messages for each contestant.
        let message = match stderr.as_str() {
            "translate:success" => "",
            "translate:wrong" => "the output is not correct",
            "translate:partial" => "the output is partially correct",
            own => own,
        };
        self.scored(share, message.to_owned())
    }

    /// For an output that earns `share` of its case, from 0 to 1.
    pub(super) fn scored(&self, share: f64, message: String) -> Judgement {
        let verdict = match share {
            0.0 => Verdict::WrongAnswer,
            1.0 => Verdict::Accepted,
            _ => Verdict::Partial,
        };
        let mut judgement = self.with_message(verdict, message);
        if verdict == Verdict::Partial {
            judgement.score = Some(CheckerScore::Share(share));
        }
        judgement
    }

    /// The number that is alone on the first line of its stdout.
    pub(super) fn printed_score(&self) -> Option<f64> {
        number(text(&self.completed.stdout, LONGEST_MESSAGE).trim_start().lines().next()?)
    }

    fn printed_less_than_full_score(&self) -> bool {
        self.printed_score().is_some_and(|score| (0.0..1.0).contains(&score))
    }

    /// All that it said, wherever it said it.
    pub(super) fn message(&self) -> String {
        let names = ["teammessage.txt", "judgemessage.txt", "judgeerror.txt"];
        let files = names.into_iter().filter_map(|name| self.feedback.file(name));
        let stderr = Blob::from(self.completed.stderr_text().as_str());
        let parts = files.chain([&stderr, &self.completed.stdout]).map(beginning);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn with_message(&self, verdict: Verdict, message: String) -> Judgement {
        if message.is_empty() && verdict != Verdict::Accepted {
            return Judgement::new(verdict, format!("rejected by the {}", self.role));
        }
        Judgement::new(verdict, message)
    }

    pub(super) fn failure(&self, what: &str) -> Judgement {
        let message = self.message();
        let separator = if message.is_empty() { "" } else { ": " };
        Judgement::new(Verdict::JudgeError, format!("the {} {what}{separator}{message}", self.role))
    }
}

pub(super) fn testlib_points(stderr: &str) -> Option<f64> {
    let (_, rest) = stderr.split_once("points ")?;
    number(rest.split_whitespace().next()?)
}

fn written_score(points: Option<String>, share: Option<String>) -> Option<CheckerScore> {
    Some(match (points, share) {
        (None, None) => return None,
        (Some(_), Some(_)) => {
            CheckerScore::Unreadable("wrote both score.txt and score_multiplier.txt")
        }
        (Some(text), None) => number(&text)
            .map_or(CheckerScore::Unreadable("wrote no number in score.txt"), CheckerScore::Points),
        (None, Some(text)) => number(&text).filter(|share| (0.0..=1.0).contains(share)).map_or(
            CheckerScore::Unreadable("wrote no number from 0 to 1 in score_multiplier.txt"),
            CheckerScore::Share,
        ),
    })
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn text(blob: &Blob, max_bytes: u64) -> String {
    let mut bytes = Vec::new();
    // What a program wrote is in memory, where reading cannot fail.
    let _ = blob.reader().take(max_bytes).read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn beginning(blob: &Blob) -> String {
    let ellipsis = if blob.size() > LONGEST_MESSAGE { "…" } else { "" };
    format!("{}{ellipsis}", text(blob, LONGEST_MESSAGE).trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted, JudgeError, Partial, WrongAnswer};

    fn judge(protocol: Option<Protocol>, status: i32, stdout: &str, stderr: &str) -> Judgement {
        let mut completed = Completed::for_test(Exit::Exited(status), stderr);
        completed.stdout = stdout.into();
        let result = JuryResult {
            protocol,
            dialect: None,
            case_points: None,
            role: "checker",
            completed: &completed,
            feedback: &FileSet::default(),
            has_crashed: stderr.contains("Traceback"),
            cannot_fail: false,
        };
        result.judgement()
    }

    #[test]
    fn exit_statuses_mean_what_each_protocol_says() {
        let verdicts = |protocol| {
            [0, 1, 3, 7, 42, 43].map(|status| judge(Some(protocol), status, "", "").verdict)
        };
        let testlib = [Accepted, WrongAnswer, JudgeError, Partial, JudgeError, JudgeError];
        assert_eq!(verdicts(Protocol::Testlib), testlib);
        let icpc = [JudgeError, JudgeError, JudgeError, JudgeError, Accepted, WrongAnswer];
        assert_eq!(verdicts(Protocol::Icpc), icpc);
        assert_eq!(verdicts(Protocol::Cms), [JudgeError; 6]);
        assert_eq!(judge(None, 1, "", "Traceback").verdict, JudgeError);
    }

    #[test]
    fn a_cms_score_gives_the_verdict() {
        let cms = |stdout| judge(Some(Protocol::Cms), 0, stdout, "translate:partial");
        assert_eq!(cms("1.0\n").verdict, Accepted);
        assert_eq!(cms("0\n").verdict, WrongAnswer);
        assert_eq!(cms("-0.0\r\n").verdict, WrongAnswer);
        assert_eq!(cms("0.25").score, Some(CheckerScore::Share(0.25)));
        assert_eq!(cms("0.25").message.unwrap(), "the output is partially correct");
        for unreadable in ["1.5", "nan", "good"] {
            assert_eq!(cms(unreadable).verdict, JudgeError, "{unreadable}");
        }
    }

    #[test]
    fn a_low_score_is_no_acceptance_unless_the_user_says_that_it_is_no_score() {
        assert_eq!(judge(None, 0, "0.0\n", "").verdict, JudgeError);
        assert_eq!(judge(None, 0, "1.0\n", "").verdict, Accepted);
        assert_eq!(judge(None, 0, "0 differences\n", "").verdict, Accepted);
        assert_eq!(judge(Some(Protocol::Testlib), 0, "0.0\n", "").verdict, Accepted);
    }
}
