//! One check in progress: its folder, what has been built, and the steps that act on them.

mod building;
mod call;
mod case;
mod files;
mod programs;
mod unit_tests;

pub use unit_tests::TestResults;

use super::build::Build;
use super::failure::{Failure, StepError, StepResult};
use super::missing::Requirements;
use super::suite::{Check, Step};
use super::tree::{Tree, TreeError, TreeReader};
use super::{Examiner, Submission};
use crate::archive::UnpackLimits;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::exec::{Completed, Invocation, Workspace};
use crate::model::Settings;
use std::path::Path;
use std::sync::Arc;

const FOLDER_LIMITS: UnpackLimits = UnpackLimits { bytes: 256 << 20, entries: 10_000 };

/// What a check starts from, and leaves for those that need it.
#[derive(Clone, Default)]
pub struct CheckState {
    pub tree: Tree,
    pub build: Option<Arc<Build>>,
    /// What a Python check returned, pickled.
    pub returned: Option<String>,
}

impl CheckState {
    pub fn of(submission: &Submission) -> Self {
        Self { tree: submission.tree.clone(), ..Self::default() }
    }

    /// Adds what a further prerequisite made of the `submission`.
    pub fn add(&mut self, other: &Self, submission: &Submission) {
        let mut made = other.tree.clone();
        made.retain_files(|path| other.tree.file(path) != submission.tree.file(path));
        self.tree.graft(Path::new(""), &made);
        self.build = self.build.take().or(other.build.clone());
    }
}

#[derive(Clone)]
pub struct FinishedCheck {
    pub result: std::result::Result<CheckState, Box<Failure>>,
    pub log: Vec<String>,
    /// What a Python check added to its result.
    pub data: serde_json::Map<String, serde_json::Value>,
    pub test_results: Arc<TestResults>,
    /// Whether one of its programs may have been killed from outside.
    pub may_have_been_killed: bool,
}

impl FinishedCheck {
    pub fn of(result: std::result::Result<CheckState, Box<Failure>>) -> Self {
        Self {
            result,
            log: Vec::new(),
            data: serde_json::Map::new(),
            test_results: Arc::default(),
            may_have_been_killed: false,
        }
    }

    /// The result of one of the unit tests that it ran.
    pub fn for_test(mut self, id: &str) -> Self {
        if let (Ok(_), Some(Some(failure))) = (&self.result, self.test_results.get(id)) {
            self.result = Err(Box::new(failure.clone()));
        }
        self
    }
}

pub struct CheckRun<'a> {
    examiner: &'a Examiner<'a>,
    submission: &'a Submission,
    cancel: &'a Cancel,
    check: &'a Check,
    /// The problem's, under the check's own.
    settings: Settings,
    state: CheckState,
    /// Once a program has run, this holds the files, and the state's tree is out of date.
    workspace: Option<Workspace<'a>>,
    log: Vec<String>,
    test_results: TestResults,
    may_have_been_killed: bool,
}

impl<'a> CheckRun<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        submission: &'a Submission,
        check: &'a Check,
        state: CheckState,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            examiner,
            submission,
            cancel,
            check,
            settings: check.settings.over(&examiner.session.settings),
            state,
            workspace: None,
            log: Vec::new(),
            test_results: TestResults::new(),
            may_have_been_killed: false,
        }
    }

    /// Takes the steps until one fails. Reading the folder back takes time, so the resulting state
    /// is empty unless it `keeps_state`. An error says nothing of the student's work.
    pub fn finish(mut self, keeps_state: bool) -> Result<FinishedCheck> {
        let result = match self.take_steps(keeps_state) {
            Ok(state) => Ok(state),
            Err(StepError::Failed(failure)) => Err(failure),
            Err(StepError::NotJudged(error)) => return Err(error),
        };
        Ok(FinishedCheck {
            log: self.log,
            test_results: Arc::new(self.test_results),
            may_have_been_killed: self.may_have_been_killed,
            ..FinishedCheck::of(result)
        })
    }

    fn take_steps(&mut self, keeps_state: bool) -> StepResult<CheckState> {
        for step in &self.check.steps {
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
            Step::Call(index) => self.call(*index),
            Step::UnitTests(tests) => self.run_unit_tests(tests),
            Step::Style(least_score) => self.check_style(*least_score),
        }
    }

    /// The files as they are now.
    fn tree(&mut self) -> StepResult<&mut Tree> {
        if let Some(workspace) = self.workspace.take() {
            self.state.tree = read_working_folder(&workspace.path())?;
        }
        Ok(&mut self.state.tree)
    }

    /// A working folder that holds the files. Put it back afterwards.
    fn take_workspace(&mut self) -> Result<Workspace<'a>> {
        if let Some(workspace) = self.workspace.take() {
            return Ok(workspace);
        }
        let mut workspace = self.examiner.session.host.executor.workspace()?;
        workspace.add_files(&self.state.tree.to_file_set())?;
        Ok(workspace)
    }

    /// Runs a program to its end among the files, with no terminal.
    fn run_in_folder(&mut self, invocation: &Invocation) -> Result<Completed> {
        let workspace = self.take_workspace()?;
        let completed = self.workspace.insert(workspace).run(invocation, self.cancel)?;
        self.may_have_been_killed |= completed.may_have_been_killed();
        Ok(completed)
    }

    fn requirements(&self) -> Requirements<'a> {
        Requirements::new(self.examiner, self.submission)
    }
}

/// What programs have left in `folder`.
pub fn read_working_folder(folder: &Path) -> StepResult<Tree> {
    let mut reader = TreeReader::new(FOLDER_LIMITS, &Some);
    let Err(error) = reader.add(folder, Path::new("")).map_err(TreeError::into_error) else {
        return Ok(reader.tree);
    };
    let reason = format!("the working folder cannot be kept: {error}");
    // No program can remove the folder itself.
    if error.kind() == ErrorKind::Machine || !folder.exists() {
        return Err(Error::machine(reason).into());
    }
    Err(Failure::new(reason).into())
}

/// Loading refuses a check that runs a program before building it.
fn nothing_built() -> Error {
    Error::new("nothing has been built")
}
