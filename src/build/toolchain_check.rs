//! Tries a toolchain on a tiny program, so that a broken one is not blamed on a solution.

use super::unit::Unit;
use super::{Builder, CompileFailure};
use crate::cache::{Entry, Key};
use crate::error::{Error, ErrorKind, Result};
use crate::exec::Exit;
use crate::language::Language;
use crate::model::Limits;
use std::path::PathBuf;

const HELLO_LIMITS: Limits = Limits::new(20, 1024, 1);

impl Builder<'_> {
    /// An error if `language` cannot build and run its `hello` program now. Call it after a crash.
    pub fn check_toolchain(&self, language: &Language, debug: bool) -> Result<()> {
        if language.hello.is_empty() {
            return Ok(());
        }
        let (_entry, path) = self.store_hello(language)?;
        let unit = Unit::read(self.host, &path, Some(&language.id), debug)?;
        let built = self.build_unit(&unit, &|| {})?;
        let runnable = built.map_err(|CompileFailure(text)| broken(language, &text))?;
        let invocation = runnable.invocation(&[""; 0], HELLO_LIMITS);
        let completed = self.host.executor.run(&invocation, self.cancel)?;
        let printed = String::from_utf8_lossy(&completed.stdout.to_vec()?).into_owned();
        if completed.exit == Exit::Exited(0) && printed.trim().eq_ignore_ascii_case("hello") {
            return Ok(());
        }
        runnable.require_intact()?;
        let stderr = completed.stderr_text();
        Err(broken(language, &format!("it {} and printed {printed:?}\n{stderr}", completed.exit)))
    }

    /// An error if the compiler that refused `failed` cannot compile `hello` either.
    pub(super) fn check_compiler(&self, failed: &Unit, failure: &CompileFailure) -> Result<()> {
        let language = failed.language;
        if language.hello.is_empty() {
            return Ok(());
        }
        let mut key = Key::new("working compiler");
        key.add_value(language).add_value(&failed.debug).add(&failed.toolchain.identity);
        key.add_value(&self.host.executor.capabilities()?.mechanisms);
        // Some compilers take seconds to start. One that has worked before, and that got far enough
        // to point at the source, is not tried again.
        let file_name = failed.path.file_name().unwrap_or_default().to_string_lossy();
        if failure.0.contains(&*file_name) && self.host.cache.note::<bool>(&key).is_some() {
            return Ok(());
        }
        let (_entry, path) = self.store_hello(language)?;
        let hello = Unit::read(self.host, &path, Some(&language.id), failed.debug)?;
        // Past the cache, whose build would only show that the compiler worked once.
        if let Err(CompileFailure(text)) = self.run_compiler(&hello, &[], None)? {
            return Err(broken(language, &text));
        }
        self.host.cache.write_note(&key, &true);
        Ok(())
    }

    /// The source's path, which lasts as long as the entry.
    fn store_hello(&self, language: &Language) -> Result<(Entry, PathBuf)> {
        let name = format!("hello.{}", language.extensions.first().unwrap_or(&language.id));
        let key = Key::new(&name).add(&language.hello).finish();
        let entry = self.host.cache.store_file("hello", &key, &name, language.hello.as_bytes())?;
        let path = entry.path().join(name);
        Ok((entry, path))
    }
}

fn broken(language: &Language, cause: &str) -> Error {
    let message = format!(
        "the {} toolchain fails even on a tiny program; check its installation and judge.toml:\n{cause}",
        language.name
    );
    Error::of_kind(ErrorKind::MissingToolchain, message)
}
