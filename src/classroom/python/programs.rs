//! The student's programs that one Python check has started.

use super::protocol::{News, ProgramState};
use crate::cancel::Cancel;
use crate::classroom::CheckEvidence;
use crate::classroom::build::without_folder;
use crate::classroom::dialogue::screen;
use crate::classroom::missing::Requirements;
use crate::classroom::shell::Shell;
use crate::error::{Context, Error, Result};
use crate::evaluate::exceeded;
use crate::exec::{Completed, Exit, TerminalRun, Typed};
use crate::model::Limits;
use crate::os::files;
use base64::Engine;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const MAX_OUTPUT: usize = 16 << 20;
const MAX_LIVE_PROGRAMS: usize = 16;

pub struct Programs<'a> {
    shell: Shell<'a>,
    requirements: Requirements<'a>,
    folder: PathBuf,
    limits: Limits,
    cancel: &'a Cancel,
    live: BTreeMap<usize, Program<'a>>,
    started: usize,
    /// The number of the program that the check dealt with last, which a failure is likely about.
    latest: usize,
    latest_ended: Option<EndedProgram>,
    /// The sum of all their clocks.
    pub time_spent: Duration,
    pub may_have_been_killed: bool,
}

struct Program<'a> {
    command: String,
    run: TerminalRun<'a>,
    /// The bytes of output that the runner has been given.
    reported: usize,
}

struct EndedProgram {
    command: String,
    output: Vec<u8>,
    typed: Vec<Typed>,
    completed: Completed,
}

impl<'a> Programs<'a> {
    pub fn new(
        shell: Shell<'a>,
        requirements: Requirements<'a>,
        folder: &Path,
        limits: Limits,
    ) -> Self {
        Self {
            cancel: shell.cancel,
            shell,
            requirements,
            folder: folder.to_owned(),
            limits,
            live: BTreeMap::new(),
            started: 0,
            latest: 0,
            latest_ended: None,
            time_spent: Duration::ZERO,
            may_have_been_killed: false,
        }
    }

    pub fn start(
        &mut self,
        command: String,
        env: &BTreeMap<String, String>,
        current_folder: PathBuf,
    ) -> Result<usize> {
        if self.live.len() >= MAX_LIVE_PROGRAMS {
            let message = format!("a check may run at most {MAX_LIVE_PROGRAMS} programs at once");
            return Err(Error::new(message));
        }
        if !current_folder.starts_with(&self.folder) {
            return Err(Error::new("a check may run programs only within its working folder"));
        }
        let mut invocation = self.shell.invocation(&command, None, self.limits)?;
        invocation.shared_folder = Some(self.folder.clone());
        invocation.current_folder = Some(current_folder);
        invocation.set_env("TERM", "dumb");
        for (name, value) in env {
            invocation.set_env(name, value);
        }
        let workspace = self.shell.session.host.executor.workspace()?;
        let run = workspace.start_on_terminal(invocation, MAX_OUTPUT, self.cancel)?;
        self.started += 1;
        self.latest = self.started;
        self.live.insert(self.started, Program { command, run, reported: 0 });
        Ok(self.started)
    }

    pub fn type_line(&mut self, number: usize, line: Option<&str>) -> Result<()> {
        let Some(program) = self.live.get_mut(&number) else { return Ok(()) };
        self.latest = number;
        match line {
            Some(line) => program.run.type_lines(line),
            None => program.run.type_end_of_file(),
        }
        program.run.flush()
    }

    pub fn wait(&mut self, number: usize, length: Duration, is_hasty: bool) -> Result<News> {
        let program = self.live.get_mut(&number).ok_or_else(|| Error::new("no such program"))?;
        self.latest = number;
        let run = &mut program.run;
        let before = run.clock();
        run.wait(&|_| is_hasty, Some(before + length))?;
        let elapsed = run.clock().saturating_sub(before);
        self.time_spent += elapsed;
        let unreported = &run.output[program.reported.min(run.output.len())..];
        let mut news = News {
            output: base64::engine::general_purpose::STANDARD.encode(unreported),
            state: ProgramState::Running,
            seconds: elapsed.as_secs_f64(),
            status: None,
            signal: None,
            limit: None,
        };
        program.reported = run.output.len();
        let Some(completed) = &run.completed else {
            if elapsed < length {
                news.state =
                    if run.is_reading() { ProgramState::Reading } else { ProgramState::Idle };
            }
            // The check may now look at the files.
            files::remove_links_leaving(&self.folder).doing("look through a working folder")?;
            return Ok(news);
        };

        news.state = ProgramState::Ended;
        match completed.exit {
            Exit::Exited(status) => news.status = Some(status),
            Exit::Signalled(signal) => news.signal = Some(signal),
        }
        let mut limit = exceeded(completed).and_then(|judgement| judgement.message);
        if run.has_flooded() {
            news.state = ProgramState::Flooded;
            limit = Some(format!("printed more than {} MiB", MAX_OUTPUT >> 20));
        }
        news.limit = limit.map(|what_happened| format!("the program {what_happened}"));
        self.end(number)?;
        Ok(news)
    }

    pub fn end(&mut self, number: usize) -> Result<()> {
        let Some(Program { command, mut run, .. }) = self.live.remove(&number) else {
            return Ok(());
        };
        let completed = run.end()?;
        // The runner can read the answers, so it must not be led to them by a student's link.
        files::remove_links_leaving(&self.folder).doing("look through a working folder")?;
        self.may_have_been_killed |= completed.may_have_been_killed();
        // Even a check that passes may have done so only because the program could not start.
        self.requirements.rule_out_missing(Some(&command), &completed, &run.output)?;
        if number == self.latest {
            let output = std::mem::take(&mut run.output);
            let typed = std::mem::take(&mut run.typed);
            self.latest_ended = Some(EndedProgram { command, output, typed, completed });
        }
        Ok(())
    }

    pub fn end_all(&mut self) -> Result<()> {
        while let Some(&number) = self.live.keys().next() {
            self.end(number)?;
        }
        Ok(())
    }

    /// After `end_all`: the dialogue with the last program.
    pub fn transcript(&self) -> Option<CheckEvidence> {
        let ended = self.latest_ended.as_ref()?;
        let shorten = |bytes: &[u8]| without_folder(bytes, &self.folder);
        let command = String::from_utf8_lossy(&shorten(ended.command.as_bytes())).into_owned();
        Some(CheckEvidence::Screen(screen::capture(
            &command,
            &ended.output,
            &ended.typed,
            &shorten,
        )))
    }

    /// After `end_all`: how the last program died, if it crashed.
    pub fn crash(&self) -> Option<Exit> {
        let completed = &self.latest_ended.as_ref()?.completed;
        let has_crashed = matches!(completed.exit, Exit::Signalled(_)) && !completed.was_stopped;
        has_crashed.then_some(completed.exit)
    }
}
