//! Proves a toolchain with a tiny program, so that a broken one is not blamed on a solution.

use super::{Builder, CompileFailure};
use crate::cache::Key;
use crate::error::{Error, ErrorKind, Result};
use crate::exec::Exit;
use crate::language::Language;
use crate::model::{Limits, Program};

const HELLO_LIMITS: Limits = Limits::new(20, 1024, 1);

impl Builder<'_> {
    /// An error if `language` cannot build and run its `hello` program. Success is remembered.
    pub fn check_toolchain(&self, language: &Language, debug: bool) -> Result<()> {
        let mut key = Key::new("proof");
        key.add_bytes(
            &postcard::to_allocvec(&(language, debug, self.host.executor.capabilities()?.mechanisms))
                .unwrap_or_default(),
        );
        key.add(&self.host.toolchain(language)?.identity);
        if self.host.cache.note::<bool>(&key).is_none() {
            self.say_hello(language, debug)?;
            self.host.cache.write_note(&key, &true);
        }
        Ok(())
    }

    pub fn say_hello(&self, language: &Language, debug: bool) -> Result<()> {
        if language.hello.is_empty() {
            return Ok(());
        }
        let broken = |cause: String| {
            let message = format!(
                "the {} toolchain fails even on a tiny program; check its installation and judge.toml:\n{cause}",
                language.name
            );
            Error::of_kind(ErrorKind::MissingToolchain, message)
        };
        let name = format!("hello.{}", language.extensions.first().unwrap_or(&language.id));
        let key = Key::new(&name).add(&language.hello).finish();
        let entry = self.host.cache.store_file("hello", &key, &name, language.hello.as_bytes())?;
        let program = Program::source_in(entry.path().join(&name), Some(language.id.clone()));
        let runnable = self
            .build_unproven(&program, &Default::default(), debug, &|| {})?
            .map_err(|CompileFailure(text)| broken(text))?;
        let completed = self.host.executor.run(&runnable.invocation(&[""; 0], HELLO_LIMITS), self.cancel)?;
        let printed = String::from_utf8_lossy(&completed.stdout.to_vec()?).into_owned();
        match completed.exit == Exit::Exited(0) && printed.trim().eq_ignore_ascii_case("hello") {
            true => Ok(()),
            false => Err(broken(format!(
                "it {} and printed {printed:?}\n{}",
                completed.exit,
                completed.stderr_text()
            ))),
        }
    }
}
