//! A student's program, built from a check's folder.

use super::failure::{Checked, Failure};
use super::tree::Tree;
use crate::build::{Builder, CompileFailure, ProblemBuilder, Runnable};
use crate::cache::Entry;
use crate::engine::Session;
use crate::error::Context;
use crate::model::{Program, Recipe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_SOURCE: usize = 16 << 20;

pub struct Build {
    sources: Sources,
    pub runnable: Arc<Runnable>,
}

struct Sources {
    /// A copy of the folder as it was built, named by its contents so that builds are cached.
    entry: Entry,
    /// The main source, then those to link with it.
    files: Vec<PathBuf>,
}

impl Build {
    pub fn new(session: &Session, tree: &Tree, files: Vec<PathBuf>) -> Checked<Self> {
        if tree.file(&files[0]).is_some_and(|bytes| bytes.len() > LARGEST_SOURCE) {
            return Err(Failure::new("the source is larger than the limit of 16 MiB").into());
        }
        let cache = &session.host.cache;
        let fill = |folder: &Path| tree.to_file_set().write_to(folder).doing("copy the submission");
        let entry = cache.get_or_make("submission", &tree.digest(), fill)?;
        let sources = Sources { entry, files };
        Ok(Self { runnable: sources.compile(session, false)?, sources })
    }

    pub fn for_memory_check(&self, session: &Session) -> Checked<Arc<Runnable>> {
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
    fn compile(&self, session: &Session, debug: bool) -> Checked<Arc<Runnable>> {
        let (folder, main) = (self.entry.path(), &self.files[0]);
        let path = folder.join(main);
        let mut flags = Vec::new();
        // Other languages find their modules themselves.
        if session.host.languages.of_source(main, None)?.has_headers() {
            flags
                .extend(self.files[1..].iter().map(|file| folder.join(file).display().to_string()));
            // An optimiser removes the very allocations and accesses that are in question.
            flags.extend(debug.then(|| "-O0".into()));
        }
        let mut build_config = session.builder.build_config.clone();
        if !flags.is_empty() {
            build_config.set_recipe(&path, Recipe { flags, ..Recipe::default() });
        }
        let builder =
            Builder { secrets: session.builder.secrets.clone(), ..session.builder.builder };
        let built = ProblemBuilder { builder, build_config: &build_config }.build(
            &Program::source(path),
            debug,
            &|| {},
        )?;
        built.map(Arc::new).map_err(|CompileFailure(text)| {
            let text = without_folder(text.as_bytes(), folder);
            Failure::with_message(format!("{} does not compile", main.display()), &text).into()
        })
    }
}

/// Paths in the judge's own folders mean nothing to a student.
pub fn without_folder(words: &[u8], folder: &Path) -> Vec<u8> {
    let prefix = format!("{}/", folder.display());
    str::from_utf8(words).map_or_else(|_| words.to_vec(), |text| text.replace(&prefix, "").into())
}
