//! How checkers and interactors are called.

use super::CaseEvaluator;
use super::protocol::JuryResult;
use crate::build::Runnable;
use crate::error::Result;
use crate::exec::{Blob, Completed, FileEntry, FileSet, Invocation, in_workspace};
use crate::model::{Limits, Protocol};
use std::path::PathBuf;
use std::time::Duration;

/// The file that a checker reads, and that a testlib interactor writes for it.
pub const OUTPUT_FILE: &str = "output";
const INPUT_FILE: &str = "input";
const ANSWER_FILE: &str = "answer";
const FEEDBACK_FOLDER: &str = "feedback";

impl CaseEvaluator<'_> {
    /// Runs `program` as a checker of `output` or, without one, as an interactor.
    pub(super) fn jury_invocation(
        &self,
        program: &Runnable,
        output: Option<&Blob>,
    ) -> Result<Invocation> {
        let protocol = self.evaluator.settings.protocol.unwrap_or_default();
        let names = match protocol {
            Protocol::Testlib => [INPUT_FILE, OUTPUT_FILE, ANSWER_FILE],
            Protocol::Cms => [INPUT_FILE, ANSWER_FILE, OUTPUT_FILE],
            // Validators append file names to this one, so it must end with a slash.
            Protocol::Icpc => [INPUT_FILE, ANSWER_FILE, "feedback/"],
        };
        let mut arguments = names.map(in_workspace).to_vec();
        // testlib would take a further argument for a file to write.
        if protocol == Protocol::Icpc {
            arguments.extend(self.case_options.jury_arguments.iter().map(PathBuf::from));
        }
        let mut invocation = program.invocation(&arguments, self.jury_limits());
        let answer = self.answer.as_ref().map(|answer| answer.blob()).transpose()?;
        invocation.files_in.add(INPUT_FILE, self.input.blob()?);
        invocation.files_in.add(ANSWER_FILE, answer.unwrap_or_default());
        if protocol == Protocol::Icpc {
            invocation.files_in.insert(FEEDBACK_FOLDER, FileEntry::Folder);
            invocation.files_in.add_all(FEEDBACK_FOLDER, &self.feedback);
            invocation.files_out.push(FEEDBACK_FOLDER.into());
        }
        match output {
            Some(output) if protocol == Protocol::Icpc => invocation.stdin = output.clone(),
            Some(output) => invocation.files_in.add(OUTPUT_FILE, output.clone()),
            None => invocation.files_out.push(OUTPUT_FILE.into()),
        }
        Ok(invocation)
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
