//! The steps that run the student's program, or a shell command, in the check's folder.

use super::{CheckRun, nothing_built};
use crate::build::Runnable;
use crate::classroom::build::{Build, without_folder};
use crate::classroom::dialogue::{self, DialogueOptions};
use crate::classroom::failure::{Failure, StepError, StepResult};
use crate::classroom::shell::Shell;
use crate::classroom::suite::{ProgramRun, Start, Turn};
use crate::compare::Rules;
use crate::error::Result;
use crate::evaluate::exceeded;
use crate::exec::{Completed, Invocation};
use crate::model::Limits;
use crate::text::shell_line;
use std::path::Path;

const SETUP_LIMITS: Limits = Limits::new(60, 2048, 256);
/// What a program may print on a terminal, unless the problem says more.
const MAX_OUTPUT: u64 = 1 << 20;
const MAX_OUTPUT_FOR_CHECK50: u64 = 16 << 20;

impl CheckRun<'_> {
    pub(super) fn set_up(&mut self, command: &str) -> StepResult {
        self.log.push(format!("running {command}..."));
        let build = self.latest_build()?;
        let program = build.as_ref().map(|build| &*build.runnable);
        let invocation = self.shell_invocation(command, program, SETUP_LIMITS)?;
        let completed = self.run_in_folder(&invocation)?;
        if completed.succeeded() {
            return Ok(());
        }
        let messages = completed.messages(&[])?;
        self.rule_out_machine(&completed, messages.as_bytes(), Some(command), program, false)?;
        let reason = format!("`{}` {}", command.trim(), what_happened(&completed));
        Err(Failure::with_message(reason, messages.as_bytes()).into())
    }

    pub(super) fn run_on_terminal(&mut self, run: &ProgramRun) -> StepResult {
        let session = &self.examiner.session;
        let build = self.latest_build()?;
        let program = match &build {
            Some(build) if run.checks_memory => Some(build.for_memory_check(session)?),
            Some(build) => Some(build.runnable.clone()),
            None => None,
        };
        let program = program.as_deref();
        let limits = self.settings.limits();
        let (invocation, command) = match &run.start {
            Start::Program(arguments) => {
                let (build, program) = build.as_ref().zip(program).ok_or_else(nothing_built)?;
                let mut argv = vec![format!("./{}", self.program_name(build))];
                argv.extend_from_slice(arguments);
                (build.invocation(program, arguments, limits), shell_line(&argv))
            }
            Start::Shell(command) | Start::Check50(command) => {
                (self.shell_invocation(command, program, limits)?, command.trim().to_owned())
            }
        };

        let max_output = self.max_output(run);
        let workspace = self.take_workspace()?;
        let shorten_workspace = workspace.path_shortener();
        let shorten_paths = |bytes: &[u8]| match &build {
            Some(build) => shorten_workspace(&without_folder(bytes, build.folder())),
            None => shorten_workspace(bytes),
        };
        let options = DialogueOptions {
            command,
            max_output,
            rules: Rules::of(&self.settings),
            shorten_paths: &shorten_paths,
        };
        let finished = dialogue::run(run, workspace, invocation, &options, self.cancel)?;
        self.workspace = Some(finished.workspace);
        self.log.extend(finished.log);
        self.may_have_been_killed |= finished.completed.may_have_been_killed();
        let Some(failure) = finished.failure else { return Ok(()) };
        let shell_command = run.start.shell_command();
        self.rule_out_machine(
            &finished.completed,
            &failure.printed,
            shell_command,
            program,
            run.checks_memory,
        )?;
        Err(StepError::Failed(failure))
    }

    /// After a failure: an error if the cache, a toolchain or something missing may have caused it.
    pub(super) fn rule_out_machine(
        &self,
        completed: &Completed,
        output: &[u8],
        shell_command: Option<&str>,
        program: Option<&Runnable>,
        is_debug_build: bool,
    ) -> Result<()> {
        self.requirements().rule_out_missing(shell_command, completed, output)?;
        let Some(program) = program else { return Ok(()) };
        program.require_intact()?;
        match &program.language {
            Some(language) => {
                self.examiner.session.builder.check_toolchain(language, is_debug_build)
            }
            None => Ok(()),
        }
    }

    /// The command can start `program` by the built source's name.
    fn shell_invocation(
        &self,
        command: &str,
        program: Option<&Runnable>,
        limits: Limits,
    ) -> Result<Invocation> {
        let direct = self.state.build.as_ref().zip(program).map(|(build, program)| {
            (self.program_name(build), build.invocation(program, &[], limits))
        });
        let session = &self.examiner.session;
        Shell { session, tree: &self.state.tree, cancel: self.cancel }
            .invocation(command, direct, limits)
    }

    /// Where the checks name the program, it has that name in every language and letter case.
    fn program_name(&self, build: &Build) -> String {
        let is_program = self.submission.source.as_ref().is_ok_and(|path| *path == build.source());
        let name = if is_program {
            let named = self.examiner.suite.program.as_deref();
            Path::new(named.unwrap_or(&self.examiner.session.problem.name))
        } else {
            build.source()
        };
        name.file_stem().unwrap_or_default().display().to_string()
    }

    fn max_output(&self, run: &ProgramRun) -> u64 {
        if let Some(mebibytes) = self.settings.output_limit {
            return mebibytes << 20;
        }
        if matches!(run.start, Start::Check50(_)) {
            return MAX_OUTPUT_FOR_CHECK50;
        }
        let expected_length = |turn: &Turn| match turn {
            Turn::Expect(text) => text.len() as u64,
            _ => 0,
        };
        let expected_bytes: u64 = run.turns.iter().map(expected_length).sum();
        (2 * expected_bytes).max(1).next_multiple_of(MAX_OUTPUT)
    }
}

/// Follows a subject, as in "the program used more than 64 MiB".
pub(super) fn what_happened(completed: &Completed) -> String {
    let limit = exceeded(completed).and_then(|judgement| judgement.message);
    limit.unwrap_or_else(|| completed.exit.to_string())
}
