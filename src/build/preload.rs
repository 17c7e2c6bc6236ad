//! Has the dynamic loader put a library of the judge's own into a compiled program.

use super::unit::{Extras, Unit};
use super::{Builder, Built, CompileFailure, Runnable};
use crate::cache::Key;
use crate::error::{ErrorKind, Result};
use crate::exec::{Blob, Invocation, PolicyBuilder};
use crate::model::Limits;
use std::path::{Path, PathBuf};

/// An executable names its dynamic loader within this many bytes of its start.
const HEADER_BYTES: u64 = 4096;

impl Builder<'_> {
    /// Starts `program` with the C `source` loaded into it. The second result is the library, which
    /// stays in the cache while it is held. `None` if there is no C compiler, or no loader to do it.
    pub fn preloading(
        &self,
        program: &Runnable,
        source: &str,
        limits: Limits,
    ) -> Result<Option<(Invocation, Runnable)>> {
        let mut invocation = program.invocation(&[""; 0], limits);
        let [executable] = &invocation.argv[..] else { return Ok(None) };
        if !is_dynamically_linked(executable.as_ref()) {
            return Ok(None);
        }
        let library = match self.build_library(source) {
            Ok(Ok(library)) => library,
            Ok(Err(CompileFailure(text))) => {
                log::debug!("the library to preload does not compile: {text}");
                return Ok(None);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                log::debug!("the library to preload cannot be built: {error}");
                return Ok(None);
            }
        };
        let path = PathBuf::from(&library.invocation(&[""; 0], limits).argv[0]);
        // The loader splits the variable at these.
        if path.to_string_lossy().contains([' ', ':']) {
            return Ok(None);
        }
        let mut policy = PolicyBuilder::new(&self.secrets);
        policy.include(&invocation.policy);
        policy.read(&path);
        invocation.policy = policy.finish();
        invocation.set_env("LD_PRELOAD", path);
        Ok(Some((invocation, library)))
    }

    fn build_library(&self, source: &str) -> Result<Built> {
        const NAME: &str = "preload.c";
        let key = Key::new(NAME).add(source).finish();
        let entry = self.host.cache.store_file("preload", &key, NAME, source.as_bytes())?;
        let extras = Extras { flags: vec!["-shared".into(), "-fPIC".into()], ..Extras::default() };
        let path = entry.path().join(NAME);
        let unit = Unit::read(self.host, &path, Some("c"), false)?.with(&extras);
        self.build_unit(&unit, &|| {})
    }
}

fn is_dynamically_linked(executable: &Path) -> bool {
    let header =
        Blob::open(executable).and_then(|file| file.head(HEADER_BYTES)).unwrap_or_default();
    header.starts_with(b"\x7FELF") && memchr::memmem::find(&header, b"/ld-").is_some()
}
