//! How checkers and interactors are called, and what their exit statuses mean.

use super::Trial;
use super::case_file::CaseFile;
use super::fault::{Judgement, exceeded};
use crate::build::Runnable;
use crate::error::{Context, Result};
use crate::exec::{Completed, Exit, Launcher};
use crate::model::{CheckerScore, Limits, Protocol, Verdict};
use crate::os::files;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

/// The file that a testlib checker reads, and a testlib interactor writes for it.
pub const OUTPUT_FILE: &str = "output";
const FEEDBACK_FOLDER: &str = "feedback/";
const LONGEST_WORDS: usize = 2000;
const LONGEST_FEEDBACK: u64 = 64 << 10;

/// A checker or an interactor.
pub struct CheckerCall<'a> {
    trial: &'a Trial<'a>,
    pub program: &'a Runnable,
    pub protocol: Protocol,
    /// `checker` or `interactor`.
    pub role: &'static str,
    pub limits: Limits,
}

impl<'a> CheckerCall<'a> {
    /// The solution's limits scale the jury's own.
    pub fn new(trial: &'a Trial, program: &'a Runnable, role: &'static str) -> Self {
        let settings = &trial.evaluator.settings;
        let mut limits = Limits::new(5, settings.jury_memory_limit.unwrap_or(0).max(2048), 256);
        limits.cpu = settings.jury_time_limit.map_or(limits.cpu, Duration::from_secs_f64);
        limits.cpu = limits.cpu.max(trial.limits.cpu * 5);
        limits.memory = limits.memory.max(trial.limits.memory);
        limits.output = limits.output.max(trial.limits.output);
        Self { trial, program, protocol: settings.protocol.unwrap_or_default(), role, limits }
    }

    /// Puts the case in `launcher`'s working folder, and returns the jury's arguments.
    pub fn arguments(&self, launcher: &Launcher) -> Result<Vec<PathBuf>> {
        let trial = self.trial;
        let input = trial.input.copy_into(launcher, "input")?;
        let answer =
            trial.answer.as_ref().unwrap_or(&CaseFile::empty()).copy_into(launcher, "answer")?;
        let names = match self.protocol {
            Protocol::Testlib => [input, launcher.work_inside().join(OUTPUT_FILE), answer],
            Protocol::Icpc => {
                let folder = launcher.work().join(FEEDBACK_FOLDER);
                let made = match &trial.kept_feedback {
                    Some(kept) => files::copy_folder(kept.path(), &folder),
                    None => std::fs::create_dir(folder),
                };
                made.doing("make a feedback folder")?;
                [input, answer, launcher.work_inside().join(FEEDBACK_FOLDER)]
            }
        };
        // testlib would take a further argument for a file to write.
        let more =
            trial.case_options.jury_arguments.iter().filter(|_| self.protocol == Protocol::Icpc);
        Ok(names.into_iter().chain(more.map(PathBuf::from)).collect())
    }

    /// What the jury said. `stdout` is what it printed, where that was not a dialogue.
    pub fn judgement(
        &self,
        completed: &Completed,
        launcher: &Launcher,
        stdout: impl Read,
    ) -> Result<Judgement> {
        let mut judgement = self.verdict(completed, launcher, stdout);
        let folder = launcher.work().join(FEEDBACK_FOLDER.trim_end_matches('/'));
        if self.protocol == Protocol::Testlib {
            let stderr = (judgement.verdict == Verdict::Partial).then(|| completed.stderr_text());
            judgement.mark = stderr.as_deref().and_then(testlib_points).map(CheckerScore::Points);
        } else if !folder.is_symlink() {
            let read = |name: &str| {
                let (file, mut bytes) = (files::open_written(&folder.join(name)).ok()?, Vec::new());
                file.take(LONGEST_FEEDBACK).read_to_end(&mut bytes).ok()?;
                Some(String::from_utf8_lossy(&bytes).into_owned())
            };
            judgement.mark = written_mark(read("score.txt"), read("score_multiplier.txt"));
            judgement.feedback = read("judgemessage.txt").map(Into::into);
            if let Some(kept) = &self.trial.kept_feedback {
                files::empty_folder(kept.path())
                    .and_then(|()| files::copy_folder(&folder, kept.path()))
                    .doing("keep the feedback for the next pass")?;
            }
        }
        Ok(judgement)
    }

    fn verdict(&self, completed: &Completed, launcher: &Launcher, stdout: impl Read) -> Judgement {
        let feedback = ["teammessage.txt", "judgemessage.txt", "judgeerror.txt"].map(|name| {
            files::open_written(&launcher.work().join(FEEDBACK_FOLDER).join(name))
                .map(beginning)
                .unwrap_or_default()
        });
        let stderr = completed.stderr_text();
        let sources = feedback.into_iter().chain([beginning(stderr.as_bytes()), beginning(stdout)]);
        let words = sources.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
        let failed = |what: &str| {
            let separator = if words.is_empty() { "" } else { ": " };
            Judgement::new(
                Verdict::JudgeError,
                format!("the {} {what}{separator}{words}", self.role),
            )
        };
        if let Some(limit) = exceeded(completed, &self.limits) {
            return failed(&limit.message.unwrap_or_default());
        }
        let verdict = match (self.protocol, completed.ending) {
            // testlib's `_pc(n)` exits with n, which may look like any other verdict.
            (Protocol::Testlib, Exit::Exited(_)) if stderr.starts_with("partially correct") => {
                Verdict::Partial
            }
            (Protocol::Testlib, Exit::Exited(0)) | (Protocol::Icpc, Exit::Exited(42)) => {
                Verdict::Accepted
            }
            (Protocol::Testlib, _) if self.trial.case_options.checker_cannot_fail => {
                Verdict::WrongAnswer
            }
            // Interpreters exit with 1 or 2 on an uncaught error, which is no rejection.
            (Protocol::Testlib, Exit::Exited(1 | 2)) if self.program.reports_crash(&stderr) => {
                return failed("crashed");
            }
            (Protocol::Testlib, Exit::Exited(1 | 2 | 4 | 8))
            | (Protocol::Icpc, Exit::Exited(43)) => Verdict::WrongAnswer,
            (Protocol::Testlib, Exit::Exited(3)) => return failed("reports a jury failure"),
            (Protocol::Testlib, Exit::Exited(7)) => Verdict::Partial,
            (Protocol::Testlib, Exit::Exited(42 | 43)) => {
                return failed("exited with 42 or 43, as under `--protocol icpc`");
            }
            (Protocol::Icpc, ending @ Exit::Exited(_)) => {
                return failed(&format!("{ending}, not 42 or 43"));
            }
            (_, ending) => return failed(&ending.to_string()),
        };
        match words.is_empty() && verdict != Verdict::Accepted {
            true => Judgement::new(verdict, format!("rejected by the {}", self.role)),
            false => Judgement::new(verdict, words),
        }
    }
}

fn testlib_points(stderr: &str) -> Option<f64> {
    let (_, rest) = stderr.split_once("points ")?;
    number(rest.split_whitespace().next()?)
}

fn written_mark(points: Option<String>, share: Option<String>) -> Option<CheckerScore> {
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

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn beginning(source: impl Read) -> String {
    let mut bytes = Vec::new();
    let _ = source.take(LONGEST_WORDS as u64).read_to_end(&mut bytes);
    let ellipsis = if bytes.len() == LONGEST_WORDS { "…" } else { "" };
    format!("{}{ellipsis}", String::from_utf8_lossy(&bytes).trim())
}
