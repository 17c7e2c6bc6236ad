//! How checkers and interactors are called.

use super::CaseEvaluator;
use super::protocol::JuryResult;
use crate::build::Runnable;
use crate::error::Result;
use crate::exec::{Blob, Completed, FileEntry, FileSet, Invocation, in_workspace};
use crate::model::{Dialect, Limits, Protocol};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The file that a checker reads, and that a testlib interactor writes for it.
pub const OUTPUT_FILE: &str = "output";
const INPUT_FILE: &str = "input";
const ANSWER_FILE: &str = "answer";
/// The solution's source, where it does not keep its own name.
const SOURCE_FILE: &str = "code";
const FEEDBACK_FOLDER: &str = "feedback";

impl CaseEvaluator<'_> {
    /// Runs `program` as a checker of `output` or, without one, as an interactor.
    pub(super) fn jury_invocation(
        &self,
        program: &Runnable,
        output: Option<&Blob>,
    ) -> Result<Invocation> {
        let protocol = self.evaluator.settings.protocol.unwrap_or_default();
        let dialect = self.evaluator.settings.dialect;
        let arguments = self.jury_arguments(output.is_some());
        let mut invocation = program.invocation(&arguments, self.jury_limits());
        for (name, source) in self.sources.files() {
            let name = if protocol == Protocol::Icpc { name } else { Path::new(SOURCE_FILE) };
            // A solution must not take the place of one of the jury's own files.
            if name.iter().count() == 1 && invocation.files_in.get(name).is_none() {
                invocation.files_in.add(name, source.clone());
            }
        }
        // Under testlib's protocol, only the interactor follows the passes.
        let is_final_check = protocol != Protocol::Icpc && output.is_some();
        let input = if is_final_check { self.first_input.as_ref() } else { None };
        let answer = self.answer.as_ref().map(|answer| answer.blob()).transpose()?;
        invocation.files_in.add(INPUT_FILE, input.unwrap_or(&self.input).blob()?);
        invocation.files_in.add(ANSWER_FILE, answer.unwrap_or_default());
        if protocol == Protocol::Icpc || dialect == Some(Dialect::Lemon) {
            invocation.files_in.insert(FEEDBACK_FOLDER, FileEntry::Folder);
            invocation.files_in.add_all(FEEDBACK_FOLDER, &self.feedback);
            invocation.files_out.push(FEEDBACK_FOLDER.into());
        }
        match output {
            Some(output) if protocol == Protocol::Icpc => invocation.stdin = output.clone(),
            Some(output) if dialect == Some(Dialect::Syzoj) => {
                invocation.files_in.add("user_out", output.clone());
            }
            Some(output) => invocation.files_in.add(OUTPUT_FILE, output.clone()),
            None => invocation.files_out.push(OUTPUT_FILE.into()),
        }
        Ok(invocation)
    }

    fn jury_arguments(&self, is_checker: bool) -> Vec<PathBuf> {
        let settings = &self.evaluator.settings;
        let protocol = settings.protocol.unwrap_or_default();
        let names: &[&str] = match (settings.dialect, protocol) {
            (Some(Dialect::Dmoj | Dialect::Coci), _) if !is_checker => &[INPUT_FILE, ANSWER_FILE],
            (Some(Dialect::Peg), _) => &[ANSWER_FILE, OUTPUT_FILE, INPUT_FILE],
            (Some(Dialect::Qduoj), _) => &[INPUT_FILE, OUTPUT_FILE],
            (Some(Dialect::Syzoj), _) => &[],
            (Some(Dialect::Hustoj), _) | (_, Protocol::Cms) => {
                &[INPUT_FILE, ANSWER_FILE, OUTPUT_FILE]
            }
            (_, Protocol::Testlib) => &[INPUT_FILE, OUTPUT_FILE, ANSWER_FILE],
            // Validators append file names to this one, so it must end with a slash.
            (_, Protocol::Icpc) => &[INPUT_FILE, ANSWER_FILE, "feedback/"],
        };
        let mut arguments: Vec<PathBuf> = names.iter().map(in_workspace).collect();
        // Otherwise testlib would take a further argument for a file to write.
        let takes_more = protocol == Protocol::Icpc
            || (is_checker
                && matches!(settings.dialect, Some(Dialect::WithArguments | Dialect::Lemon)));
        if takes_more {
            arguments.extend(self.case_options.jury_arguments.iter().map(PathBuf::from));
        }
        if settings.dialect == Some(Dialect::Lemon) {
            let folder = in_workspace(FEEDBACK_FOLDER);
            arguments.extend([folder.join("score.txt"), folder.join("judgemessage.txt")]);
        }
        arguments
    }

    pub(super) fn jury_reads_sources(&self) -> bool {
        let settings = &self.evaluator.settings;
        matches!(
            (settings.protocol, settings.dialect),
            (Some(Protocol::Icpc), _)
                | (_, Some(Dialect::Syzoj))
                // The adapter for DMOJ's checkers.
                | (Some(Protocol::Cms), Some(Dialect::WithArguments))
        )
    }

    /// `feedback` is what `feedback_of` gave for the same run.
    pub(super) fn jury_result<'r>(
        &self,
        program: &Runnable,
        role: &'static str,
        completed: &'r Completed,
        feedback: &'r FileSet,
    ) -> JuryResult<'r> {
        JuryResult {
            protocol: self.evaluator.settings.protocol,
            dialect: self.evaluator.settings.dialect,
            case_points: self
                .case_options
                .jury_arguments
                .first()
                .and_then(|text| text.parse().ok()),
            role,
            completed,
            feedback,
            has_crashed: program.reports_crash(&completed.stderr_text()),
            cannot_fail: self.case_options.checker_cannot_fail,
        }
    }

    /// The jury gets at least five times the solution's time, and as much of everything else.
    fn jury_limits(&self) -> Limits {
        let settings = &self.evaluator.settings;
        let mut limits = Limits::new(5, settings.jury_memory_limit.unwrap_or(0).max(2048), 256);
        limits.cpu = settings.jury_time_limit.map_or(limits.cpu, Duration::from_secs_f64);
        limits.cpu = limits.cpu.max(self.limits.cpu * 5);
        limits.memory = limits.memory.max(self.limits.memory);
        limits.output = limits.output.max(self.limits.output);
        limits
    }
}

/// The files that a checker or interactor left in its feedback folder.
pub fn feedback_of(completed: &Completed) -> FileSet {
    completed.files.within(FEEDBACK_FOLDER)
}
