//! A student's program, built from a check's folder.

use super::failure::{Failure, StepResult};
use super::tree::Tree;
use crate::build::{Builder, CompileFailure, ProblemBuilder, Runnable};
use crate::cache::Entry;
use crate::engine::Session;
use crate::error::Context;
use crate::model::{Program, Recipe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SOURCE_BYTES: usize = 16 << 20;

pub struct Build {
    sources: Sources,
    pub runnable: Arc<Runnable>,
}

struct Sources {
    /// The folder as it was built.
    tree: Tree,
    /// A copy of `tree`, named by its contents so that builds are cached.
    entry: Entry,
    /// The main source, then those to link with it.
    files: Vec<PathBuf>,
}

impl Build {
    pub fn new(session: &Session, tree: Tree, files: Vec<PathBuf>) -> StepResult<Self> {
        if tree.file(&files[0]).is_some_and(|bytes| bytes.len() > MAX_SOURCE_BYTES) {
            return Err(Failure::new("the source is larger than the limit of 16 MiB").into());
        }
        let fill = |folder: &Path| tree.to_file_set().write_to(folder).doing("copy the submission");
        let entry = session.host.cache.get_or_make("submission", &tree.digest(), fill)?;
        let sources = Sources { tree, entry, files };
        let runnable = sources.compile(session, false)?;
        Ok(Self { sources, runnable })
    }

    pub fn rebuilt(&self, session: &Session) -> StepResult<Self> {
        Self::new(session, self.sources.tree.clone(), self.sources.files.clone())
    }

    pub fn for_memory_check(&self, session: &Session) -> StepResult<Arc<Runnable>> {
        self.sources.compile(session, true)
    }

    pub fn folder(&self) -> &Path {
        self.sources.entry.path()
    }

    pub fn source(&self) -> &Path {
        &self.sources.files[0]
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
                let reason = format!("{} does not compile", main.display());
                Err(Failure::with_message(reason, &without_folder(text.as_bytes(), folder)).into())
            }
        }
    }
}

/// Paths in the judge's own folders mean nothing to a student.
pub fn without_folder(message: &[u8], folder: &Path) -> Vec<u8> {
    match str::from_utf8(message) {
        Ok(text) => text.replace(&format!("{}/", folder.display()), "").into(),
        Err(_) => message.to_vec(),
    }
}
