//! One check in progress: its folder, what has been built, and the steps that act on them.

mod case;
mod files;
mod programs;

use super::build::Build;
use super::failure::{Failure, StepError, StepResult};
use super::suite::Step;
use super::tree::{Tree, TreeReader};
use super::{Examiner, Submission};
use crate::archive::UnpackLimits;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::exec::Workspace;
use std::path::Path;
use std::sync::Arc;

const FOLDER_LIMITS: UnpackLimits = UnpackLimits { bytes: 256 << 20, entries: 10_000 };

/// What a check starts from, and leaves for those that need it.
#[derive(Clone, Default)]
pub struct CheckState {
    tree: Tree,
    build: Option<Arc<Build>>,
}

impl CheckState {
    pub fn of(submission: &Submission) -> Self {
        Self { tree: submission.tree.clone(), build: None }
    }
}

pub struct FinishedCheck {
    pub result: std::result::Result<CheckState, Box<Failure>>,
    pub log: Vec<String>,
    /// Whether one of its programs may have been killed from outside.
    pub may_have_been_killed: bool,
}

pub struct CheckRun<'a> {
    examiner: &'a Examiner<'a>,
    submission: &'a Submission,
    cancel: &'a Cancel,
    state: CheckState,
    /// Once a program has run, this holds the files, and the state's tree is out of date.
    workspace: Option<Workspace<'a>>,
    log: Vec<String>,
    may_have_been_killed: bool,
}

impl<'a> CheckRun<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        submission: &'a Submission,
        state: CheckState,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            examiner,
            submission,
            cancel,
            state,
            workspace: None,
            log: Vec::new(),
            may_have_been_killed: false,
        }
    }

    /// Takes the steps until one fails. Reading the folder back takes time, so the resulting state
    /// is empty unless it `keeps_state`. An error says nothing of the student's work.
    pub fn finish(mut self, steps: &[Step], keeps_state: bool) -> Result<FinishedCheck> {
        let result = match self.take_steps(steps, keeps_state) {
            Ok(state) => Ok(state),
            Err(StepError::Failed(failure)) => Err(failure),
            Err(StepError::NotJudged(error)) => return Err(error),
        };
        Ok(FinishedCheck { result, log: self.log, may_have_been_killed: self.may_have_been_killed })
    }

    fn take_steps(&mut self, steps: &[Step], keeps_state: bool) -> StepResult<CheckState> {
        for step in steps {
            self.take_step(step)?;
        }
        if !keeps_state {
            return Ok(CheckState::default());
        }
        self.tree()?;
        Ok(std::mem::take(&mut self.state))
    }

    fn take_step(&mut self, step: &Step) -> StepResult {
        match step {
            Step::Exists(names) if names.is_empty() => self.find_source(None).map(drop),
            Step::Exists(names) => names.iter().try_for_each(|name| self.find_file(name)),
            Step::Build(names) => self.build(names),
            Step::Copy(fixtures) => {
                self.tree()?.graft(Path::new(""), fixtures);
                Ok(())
            }
            Step::Setup(command) => self.set_up(command),
            Step::Run(run) => self.run_on_terminal(run),
            Step::File(name, contents) => self.compare_file(name, contents),
            Step::Case(index) => self.run_case(*index),
        }
    }

    /// The files as they are now.
    fn tree(&mut self) -> StepResult<&mut Tree> {
        if let Some(workspace) = self.workspace.take() {
            let folder = workspace.path();
            let mut reader = TreeReader::new(FOLDER_LIMITS, &Some);
            if let Err(error) = reader.add(&folder, Path::new("")) {
                let reason = format!("the working folder cannot be kept: {error}");
                // No program can remove the folder itself.
                if error.kind() == ErrorKind::Machine || !folder.exists() {
                    return Err(Error::machine(reason).into());
                }
                return Err(Failure::new(reason).into());
            }
            self.state.tree = reader.tree;
        }
        Ok(&mut self.state.tree)
    }

    /// A working folder that holds the files.
    fn workspace(&mut self) -> Result<&mut Workspace<'a>> {
        let workspace = match self.workspace.take() {
            Some(workspace) => workspace,
            None => {
                let mut workspace = self.examiner.session.host.executor.workspace()?;
                workspace.add_files(&self.state.tree.to_file_set())?;
                workspace
            }
        };
        Ok(self.workspace.insert(workspace))
    }

    fn build(&mut self, names: &[String]) -> StepResult {
        let mut sources = vec![self.find_source(names.first())?];
        for name in names.iter().skip(1) {
            sources.push(self.find_source(Some(name))?);
        }
        self.log.push(format!("compiling {}...", sources[0].display()));
        let build = Build::new(&self.examiner.session, self.state.tree.clone(), sources)?;
        self.state.build = Some(Arc::new(build));
        Ok(())
    }

    /// What was built last, if anything. It is made again if the cache has lost it meanwhile.
    fn latest_build(&mut self) -> StepResult<Option<Arc<Build>>> {
        if let Some(build) = &mut self.state.build
            && build.runnable.is_damaged()
        {
            *build = Arc::new(build.rebuilt(&self.examiner.session)?);
        }
        Ok(self.state.build.clone())
    }
}

/// Loading refuses a check that runs a program before building it.
fn nothing_built() -> Error {
    Error::new("nothing has been built")
}
