//! A student's program, built from a check's folder.

use super::call::driver::Driver;
use super::failure::{Failure, StepError, StepResult};
use super::tree::Tree;
use crate::build::{Builder, CompileFailure, ProblemBuilder, Runnable};
use crate::cache::Entry;
use crate::engine::Session;
use crate::error::Context;
use crate::exec::{Invocation, in_workspace};
use crate::model::{Limits, Program, Recipe};
use crate::text::{CLine, c_lines};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SOURCE_BYTES: usize = 16 << 20;
/// How linkers say that a function was declared, but is in none of the sources.
const UNDEFINED: [&str; 2] = ["undefined reference to", "undefined symbol"];

pub struct Build {
    sources: Sources,
    pub runnable: Arc<Runnable>,
    /// The student's file that it was made for, which is not among the sources of a driver.
    source: PathBuf,
}

#[derive(Clone)]
struct Sources {
    /// The folder as it was built.
    tree: Tree,
    /// A copy of `tree`, named by its contents so that builds are cached.
    entry: Arc<Entry>,
    /// The main source, then those to link with it.
    files: Vec<PathBuf>,
}

impl Build {
    /// If `files` leave a function undefined, the student's other sources are linked as well.
    pub fn new(session: &Session, tree: Tree, files: Vec<PathBuf>) -> StepResult<Self> {
        if tree.file(&files[0]).is_some_and(|bytes| bytes.len() > MAX_SOURCE_BYTES) {
            return Err(Failure::new("the source is larger than the limit of 16 MiB").into());
        }
        let fill = |folder: &Path| tree.to_file_set().write_to(folder).doing("copy the submission");
        let entry = Arc::new(session.host.cache.get_or_make("submission", &tree.digest(), fill)?);
        let source = files[0].clone();
        let mut sources = Sources { tree, entry, files };
        let mut built = sources.compile(session, false);
        if built.as_ref().is_err_and(has_undefined_function) {
            let helpers = sources.helpers(session);
            if !helpers.is_empty() {
                sources.files.extend(helpers);
                built = sources.compile(session, false);
            }
        }
        Ok(Self { sources, runnable: built?, source })
    }

    /// `source` in a driver for `calls`, which needs no `main` of the student's.
    pub fn with_calls(
        session: &Session,
        tree: &Tree,
        driver: Driver,
        source: &Path,
        calls: &[String],
    ) -> StepResult<Self> {
        let mut tree = tree.clone();
        let files = driver.add_to(&mut tree, source, calls);
        Ok(Self { source: source.to_owned(), ..Self::new(session, tree, files)? })
    }

    pub fn rebuilt(&self, session: &Session) -> StepResult<Self> {
        let again = Self::new(session, self.sources.tree.clone(), self.sources.files.clone())?;
        Ok(Self { source: self.source.clone(), ..again })
    }

    pub fn for_memory_check(&self, session: &Session) -> StepResult<Arc<Runnable>> {
        self.sources.compile(session, true)
    }

    pub fn folder(&self) -> &Path {
        self.sources.entry.path()
    }

    pub fn source(&self) -> &Path {
        &self.source
    }

    /// A run of `runnable`, which is this build or its memory check. A script is run from the working
    /// folder, so that it finds the files that lie beside it.
    pub fn invocation(
        &self,
        runnable: &Runnable,
        arguments: &[String],
        limits: Limits,
    ) -> Invocation {
        let mut invocation = runnable.invocation(arguments, limits);
        let script = self.folder().join(&self.sources.files[0]);
        if let Some(argument) = invocation.argv.iter_mut().find(|argument| **argument == *script) {
            *argument = in_workspace(&self.sources.files[0]).into();
        }
        invocation
    }
}

impl Sources {
    fn compile(&self, session: &Session, debug: bool) -> StepResult<Arc<Runnable>> {
        let folder = self.entry.path();
        let main = &self.files[0];
        let path = folder.join(main);
        let mut flags = Vec::new();
        // Other languages find their modules themselves.
        if session.host.languages.of_source(main, None)?.has_headers() {
            for file in &self.files[1..] {
                flags.push(folder.join(file).display().to_string());
            }
            // An optimiser removes the very allocations and accesses that are in question.
            if debug {
                flags.push("-O0".into());
            }
        }
        let mut build_config = session.builder.build_config.clone();
        if !flags.is_empty() {
            build_config.set_recipe(&path, Recipe { flags, ..Recipe::default() });
        }
        let secrets = session.builder.secrets.clone();
        let builder = Builder { secrets, ..session.builder.builder };
        let builder = ProblemBuilder { builder, build_config: &build_config };
        match builder.build(&Program::source(path), debug, &|| {})? {
            Ok(runnable) => Ok(Arc::new(runnable)),
            Err(CompileFailure(text)) => {
                let messages = text.replace(&format!("{}/", folder.display()), "");
                Err(compile_failure(main, &messages, &self.tree).into())
            }
        }
    }

    /// The further sources in the main one's language that have no `main`, and that nothing includes.
    fn helpers(&self, session: &Session) -> Vec<PathBuf> {
        let languages = &session.host.languages;
        let language_of = |path: &Path| languages.of_path(path).map(|language| &language.id);
        let mut included = Vec::new();
        let mut found = Vec::new();
        for (path, bytes) in self.tree.files() {
            if language_of(path) != language_of(&self.files[0]) {
                continue;
            }
            let lines = c_lines(bytes);
            included.extend(
                lines
                    .iter()
                    .filter_map(CLine::included)
                    .map(|header| path.with_file_name(header.name)),
            );
            if !defines_main(bytes) && !self.files.iter().any(|file| file == path) {
                found.push(path.to_owned());
            }
        }
        found.retain(|path| !included.contains(path));
        found
    }
}

/// For C and its relatives.
pub fn defines_main(source: &[u8]) -> bool {
    c_lines(source)
        .iter()
        .any(|line| line.words().any(|word| word == "main") && line.code.contains('('))
}

fn has_undefined_function(error: &StepError) -> bool {
    let StepError::Failed(failure) = error else { return false };
    UNDEFINED.iter().any(|text| memchr::memmem::find(&failure.printed, text.as_bytes()).is_some())
}

/// Names the file of `tree` that has the first error, since `main` may be the teacher's driver.
pub fn compile_failure(main: &Path, messages: &str, tree: &Tree) -> Failure {
    let first_error = messages.lines().find(|line| line.contains("error"));
    let place = first_error.and_then(|line| line.split(':').next());
    let place = place.map(|place| Path::new(place.trim_start_matches("./")));
    let file = place.filter(|path| tree.file(path).is_some()).unwrap_or(main);
    Failure::with_message(format!("{} does not compile", file.display()), messages.as_bytes())
}

/// Paths in the judge's own folders mean nothing to a student.
pub fn without_folder(message: &[u8], folder: &Path) -> Vec<u8> {
    match str::from_utf8(message) {
        Ok(text) => text.replace(&format!("{}/", folder.display()), "").into(),
        Err(_) => message.to_vec(),
    }
}
