//! How checkers and interactors are called, and what their exit statuses mean.

use super::fault::{Ruling, exceeded};
use super::material::Material;
use crate::build::Runnable;
use crate::error::{Context, Result};
use crate::model::{Limits, Protocol, Verdict};
use crate::process::{Ending, Execution, Launcher};
use crate::sys::files;
use std::io::Read;
use std::path::PathBuf;

/// The file that a testlib checker reads, and a testlib interactor writes for it.
pub const OUTPUT_FILE: &str = "output";
const FEEDBACK_FOLDER: &str = "feedback/";
const LONGEST_WORDS: usize = 2000;

/// A checker or an interactor.
pub struct Jury<'a> {
    pub program: &'a Runnable,
    pub protocol: Protocol,
    /// `checker` or `interactor`.
    pub role: &'static str,
    pub limits: Limits,
}

impl<'a> Jury<'a> {
    /// `solution_limits` scale the jury's own.
    pub fn new(
        program: &'a Runnable,
        protocol: Protocol,
        role: &'static str,
        solution_limits: &Limits,
    ) -> Self {
        let mut limits = Limits::new(5, 2048, 256);
        limits.cpu = limits.cpu.max(solution_limits.cpu * 5);
        limits.memory = limits.memory.max(solution_limits.memory);
        limits.output = limits.output.max(solution_limits.output);
        Self { program, protocol, role, limits }
    }

    /// Puts the case in `launcher`'s working folder, and returns the jury's arguments.
    pub fn arguments(
        &self,
        launcher: &Launcher,
        input: &Material,
        answer: Option<&Material>,
    ) -> Result<Vec<PathBuf>> {
        let input = input.copy_into(launcher, "input")?;
        let answer = answer.unwrap_or(&Material::empty()).copy_into(launcher, "answer")?;
        Ok(match self.protocol {
            Protocol::Testlib => vec![input, launcher.work_inside().join(OUTPUT_FILE), answer],
            Protocol::Icpc => {
                std::fs::create_dir(launcher.work().join(FEEDBACK_FOLDER))
                    .doing("make a feedback folder")?;
                vec![input, answer, launcher.work_inside().join(FEEDBACK_FOLDER)]
            }
        })
    }

    /// What the jury said. `stdout` is what it printed, where that was not a dialogue.
    pub fn ruling(&self, execution: &Execution, launcher: &Launcher, stdout: impl Read) -> Ruling {
        let feedback = ["teammessage.txt", "judgemessage.txt", "judgeerror.txt"].map(|name| {
            files::open_written(&launcher.work().join(FEEDBACK_FOLDER).join(name))
                .map(beginning)
                .unwrap_or_default()
        });
        let stderr = execution.stderr_text();
        let sources = feedback.into_iter().chain([beginning(stderr.as_bytes()), beginning(stdout)]);
        let words = sources.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
        let failed = |what: &str| {
            let separator = if words.is_empty() { "" } else { ": " };
            Ruling::new(Verdict::JudgeError, format!("the {} {what}{separator}{words}", self.role))
        };
        if let Some(limit) = exceeded(execution, &self.limits) {
            return failed(&limit.message.unwrap_or_default());
        }
        let verdict = match (self.protocol, execution.ending) {
            (Protocol::Testlib, Ending::Exited(0)) | (Protocol::Icpc, Ending::Exited(42)) => {
                Verdict::Accepted
            }
            // Interpreters exit with 1 or 2 on an uncaught error, which is no rejection.
            (Protocol::Testlib, Ending::Exited(1 | 2)) if self.program.reports_crash(&stderr) => {
                return failed("crashed");
            }
            (Protocol::Testlib, Ending::Exited(1 | 2 | 4 | 8))
            | (Protocol::Icpc, Ending::Exited(43)) => Verdict::WrongAnswer,
            (Protocol::Testlib, Ending::Exited(3)) => return failed("reports a jury failure"),
            (Protocol::Testlib, Ending::Exited(7)) => Verdict::Partial,
            (Protocol::Testlib, Ending::Exited(42 | 43)) => {
                return failed("exited with 42 or 43, as under `--protocol icpc`");
            }
            (Protocol::Icpc, ending @ Ending::Exited(_)) => {
                return failed(&format!("{ending}, not 42 or 43"));
            }
            (_, ending) => return failed(&ending.to_string()),
        };
        match words.is_empty() && verdict != Verdict::Accepted {
            true => Ruling::new(verdict, format!("rejected by the {}", self.role)),
            false => Ruling::new(verdict, words),
        }
    }
}

fn beginning(source: impl Read) -> String {
    let mut bytes = Vec::new();
    let _ = source.take(LONGEST_WORDS as u64).read_to_end(&mut bytes);
    let ellipsis = if bytes.len() == LONGEST_WORDS { "…" } else { "" };
    format!("{}{ellipsis}", String::from_utf8_lossy(&bytes).trim())
}
