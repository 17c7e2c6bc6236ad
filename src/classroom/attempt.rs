//! One check in progress: its folder, what has been built, and the steps that act on them.

use super::arrange::not_found;
use super::build::{Build, without_folder};
use super::dialogue::{self, Matcher, Stage};
use super::failure::{Checked, Failure};
use super::shell::Shell;
use super::suite::{Contents, Run, Start, Step, Turn};
use super::tree::{Reader, Tree};
use super::{Examiner, Submission};
use crate::archive;
use crate::build::{CompileFailure, Runnable};
use crate::cache::sha256;
use crate::cancel::Cancel;
use crate::compare::Rules;
use crate::engine::{self, Trust};
use crate::error::{Context, Error, Result};
use crate::evaluate::exceeded;
use crate::exec::{Invocation, Workspace};
use crate::model::{Limits, Verdict};
use crate::report::failure;
use crate::text::shell_line;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FOLDER_LIMITS: archive::UnpackLimits =
    archive::UnpackLimits { bytes: 256 << 20, entries: 10_000 };
const SETUP_LIMITS: Limits = Limits::new(60, 2048, 256);
/// What a program may print on a terminal, unless the problem says more.
const MOST_OUTPUT: u64 = 1 << 20;
const MOST_OUTPUT_FOR_CHECK50: u64 = 16 << 20;

/// What a check starts from, and leaves for those that need it.
#[derive(Clone, Default)]
pub struct Desk {
    tree: Tree,
    build: Option<Arc<Build>>,
}

impl Desk {
    pub fn of(submission: &Submission) -> Self {
        Self { tree: submission.tree.clone(), build: None }
    }
}

pub struct Attempt<'a> {
    examiner: &'a Examiner<'a>,
    submission: &'a Submission,
    pub cancel: &'a Cancel,
    desk: Desk,
    /// While programs run, their working folder holds the files, and the desk's are out of date.
    workspace: Option<Workspace<'a>>,
    pub log: Vec<String>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        submission: &'a Submission,
        desk: Desk,
        cancel: &'a Cancel,
    ) -> Self {
        Self { examiner, submission, cancel, desk, workspace: None, log: Vec::new() }
    }

    pub fn take(&mut self, step: &Step) -> Checked {
        match step {
            Step::Exists(names) if names.is_empty() => self.source(None).map(drop),
            Step::Exists(names) => names.iter().try_for_each(|name| self.find(name)),
            Step::Build(names) => self.build(names),
            Step::Copy(fixtures) => self.tree().map(|tree| tree.graft(Path::new(""), fixtures)),
            Step::Setup(command) => self.set_up(command),
            Step::Run(run) => self.run(run),
            Step::File(name, contents) => self.compare_file(name, contents),
            Step::Case(index) => self.run_case(*index),
        }
    }

    pub fn desk(&mut self) -> Checked<Desk> {
        self.tree()?;
        Ok(self.desk.clone())
    }

    fn tree(&mut self) -> Checked<&mut Tree> {
        if let Some(workspace) = self.workspace.take() {
            let mut reader = Reader::new(FOLDER_LIMITS, &Some);
            let blame = |error| Failure::new(format!("the working folder cannot be kept: {error}"));
            reader.add(&workspace.path(), Path::new("")).map_err(blame)?;
            self.desk.tree = reader.tree;
        }
        Ok(&mut self.desk.tree)
    }

    /// A working folder that holds the files. Put it back after use.
    fn take_workspace(&mut self) -> Result<Workspace<'a>> {
        if let Some(workspace) = self.workspace.take() {
            return Ok(workspace);
        }
        let mut workspace = self.examiner.session.host.executor.workspace()?;
        workspace.add_files(&self.desk.tree.to_file_set())?;
        Ok(workspace)
    }

    fn find(&mut self, name: &str) -> Checked {
        self.log.push(format!("checking that {name} exists..."));
        let (tree, pattern) = (self.tree()?, glob::Pattern::new(name).ok());
        let matches = |pattern: glob::Pattern| tree.paths().any(|path| pattern.matches_path(path));
        match tree.contains(name.as_ref()) || pattern.is_some_and(matches) {
            true => Ok(()),
            false => Err(Failure::new(not_found(name, tree)).into()),
        }
    }

    fn source(&mut self, name: Option<&String>) -> Checked<PathBuf> {
        let path = name.map_or(self.submission.source.clone(), |name| Ok(name.into()));
        let path = path.map_err(Failure::new)?;
        let tree = self.tree()?;
        if tree.file(&path).is_none() {
            return Err(Failure::new(not_found(&path.display().to_string(), tree)).into());
        }
        self.log.push(format!("checking that {} exists...", path.display()));
        Ok(path)
    }

    fn build(&mut self, names: &[String]) -> Checked {
        let mut files = vec![self.source(names.first())?];
        for name in names.iter().skip(1) {
            files.push(self.source(Some(name))?);
        }
        self.log.push(format!("compiling {}...", files[0].display()));
        let build = Build::new(&self.examiner.session, &self.desk.tree, files)?;
        self.desk.build = Some(Arc::new(build));
        Ok(())
    }

    fn built(&self) -> Result<Arc<Build>> {
        self.desk.build.clone().ok_or_else(|| Error::new("nothing has been built"))
    }

    /// `program` is what the built source is called by in a command.
    fn shell_invocation(
        &self,
        command: &str,
        program: Option<&Runnable>,
        limits: Limits,
    ) -> Result<Invocation> {
        let name = self.desk.build.as_ref().map(|build| self.program_name(build));
        let shell = Shell { examiner: self.examiner, tree: &self.desk.tree, cancel: self.cancel };
        shell.invocation(command, name.as_deref().zip(program), limits)
    }

    /// The same in every language and letter case, where the checks name the program.
    fn program_name(&self, build: &Build) -> String {
        let is_program = self.submission.source.as_ref().is_ok_and(|path| *path == build.source());
        let named = self.examiner.suite.program.as_deref();
        let name = match is_program {
            true => Path::new(named.unwrap_or(&self.examiner.session.problem.name)),
            false => build.source(),
        };
        name.file_stem().unwrap_or_default().display().to_string()
    }

    fn set_up(&mut self, command: &str) -> Checked {
        self.log.push(format!("running {command}..."));
        let program = self.desk.build.as_ref().map(|build| &*build.runnable);
        let invocation = self.shell_invocation(command, program, SETUP_LIMITS)?;
        let mut workspace = self.take_workspace()?;
        let completed = workspace.run(&invocation, self.cancel)?;
        self.workspace = Some(workspace);
        if completed.succeeded() {
            return Ok(());
        }
        let limit = exceeded(&completed).and_then(|judgement| judgement.message);
        let what = limit.unwrap_or(completed.exit.to_string());
        let reason = format!("`{}` {what}", command.trim());
        Err(Failure::with_message(reason, completed.messages(&[])?.as_bytes()).into())
    }

    fn run(&mut self, run: &Run) -> Checked {
        let (session, build) = (&self.examiner.session, self.desk.build.clone());
        let runnable = match &build {
            Some(build) if run.checks_memory => Some(build.for_memory_check(session)?),
            _ => build.as_ref().map(|build| build.runnable.clone()),
        };
        let limits = session.settings.limits();
        let (invocation, command) = match &run.start {
            Start::Program(arguments) => {
                let build = self.built()?;
                let name = format!("./{}", self.program_name(&build));
                let program = runnable.as_ref().unwrap_or(&build.runnable);
                (program.invocation(arguments, limits), shell_line(&[&[name], &arguments[..]].concat()))
            }
            Start::Shell(command) | Start::Check50(command) => (
                self.shell_invocation(command, runnable.as_deref(), limits)?,
                command.trim().into(),
            ),
        };
        let mut workspace = self.take_workspace()?;
        let shorten = workspace.path_shortener();
        let tidy = |bytes: &[u8]| match &build {
            Some(build) => shorten(&without_folder(bytes, build.folder())),
            None => shorten(bytes),
        };
        let stage = Stage {
            command,
            most_output: self.most_output(run),
            matcher: Matcher { rules: Rules::of(&session.settings), view: self.examiner.view },
            tidy: &tidy,
            cancel: self.cancel,
        };
        let held = dialogue::hold(run, &mut workspace, invocation, &stage, &mut self.log);
        self.workspace = Some(workspace);
        // A crash may be the toolchain's fault.
        if let (Err(_), Some(language)) =
            (&held, runnable.as_ref().and_then(|r| r.language.as_ref()))
        {
            session.builder.check_toolchain(language, run.checks_memory)?;
        }
        held
    }

    fn most_output(&self, run: &Run) -> u64 {
        let length =
            |turn: &Turn| if let Turn::Expect(text) = turn { text.len() as u64 } else { 0 };
        let usual = match run.start {
            Start::Check50(_) => MOST_OUTPUT_FOR_CHECK50,
            _ => {
                (2 * run.turns.iter().map(length).sum::<u64>()).max(1).next_multiple_of(MOST_OUTPUT)
            }
        };
        self.examiner.session.settings.output_limit.map_or(usual, |mebibytes| mebibytes << 20)
    }

    fn compare_file(&mut self, name: &Path, wanted: &Contents) -> Checked {
        let label = name.display().to_string();
        self.log.push(format!("checking the contents of {label}..."));
        let missing = || Failure::new(format!("{label} was not written"));
        let actual = self.tree()?.file(name).ok_or_else(missing)?.clone();
        let failure = match wanted {
            Contents::Text(text) => {
                let rules = Rules::of(&self.examiner.session.settings);
                Failure::between(text, &actual, &label, &rules, self.examiner.view)
            }
            Contents::Bytes(bytes) => (*bytes != actual).then(|| {
                let same = bytes.iter().zip(&*actual).take_while(|(a, b)| a == b).count();
                let (wanted, got) = (bytes.len(), actual.len());
                Failure::new(format!(
                    "differs at offset {same}; it has {got} bytes, of {wanted} expected"
                ))
            }),
            Contents::Sha256(digest) => (sha256(&actual[..]).doing("hash a file")? != *digest)
                .then(|| Failure::new("does not have the expected contents")),
        };
        failure.map_or(Ok(()), |failure| {
            let reason = format!("{label}: {}", failure.reason);
            Err(Failure { reason, printed: actual.to_vec(), ..failure }.into())
        })
    }

    fn run_case(&mut self, index: usize) -> Checked {
        let (session, build) = (&self.examiner.session, self.built()?);
        let case = &session.problem.cases[index];
        self.log.push(format!("running case {}...", case.name));
        let evaluator = session.evaluator()?.map_err(|CompileFailure(text)| Error::new(text))?;
        let ready = session.produce(case, Trust::Hashes, self.cancel)?;
        let outcome = evaluator.judge(&build.runnable, &ready.case, self.cancel)?;
        // On a scored problem, the checker may have given only part of the case's points.
        let mut result =
            engine::ScoreTracker::new(session.problem, &[case]).record(0, outcome.result);
        let stderr = result.evidence.iter_mut().flat_map(|evidence| &mut evidence.stderr.lines);
        stderr.for_each(|line| line.bytes = without_folder(&line.bytes, build.folder()));
        let message = result.message.take().unwrap_or_default();
        match (result.verdict, &build.runnable.language) {
            (Verdict::Accepted, _) => return Ok(()),
            (Verdict::JudgeError | Verdict::Unchecked, _) => {
                return Err(Error::new(message).about(&case.name).into());
            }
            (Verdict::RuntimeError, Some(language)) => {
                session.builder.check_toolchain(language, false)?
            }
            _ => {}
        }
        let mut printed = Vec::new();
        if let Some(output) = &outcome.output {
            printed = output.head(MOST_OUTPUT)?;
        }
        printed.extend(&outcome.completed.stderr);
        // The reason stands for the title and for the difference's summary.
        let difference = result.evidence.as_ref().and_then(|evidence| evidence.difference.as_ref());
        let repeated = 1 + difference.map_or(0, |found| 1 + usize::from(found.near_miss.is_some()));
        let details = failure::draw(&result, self.examiner.view).split_off(repeated);
        let reason = format!("{}: {message}", result.verdict.description());
        Err(Failure { details, printed, ..Failure::new(reason.trim_end_matches([':', ' '])) }
            .into())
    }
}
