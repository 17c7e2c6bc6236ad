//! Tries a bundle as a site would build it, before the user pastes it there.

use crate::build::CompileFailure;
use crate::bundle::alone::{StoredBundle, bare_host, store};
use crate::bundle::{Bundle, bundle};
use crate::cancel::Cancel;
use crate::contest::testing::{Observer, test_solution};
use crate::engine::{Session, TestOptions};
use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{Problem, Program, Run, Settings, Verdict};

pub enum Trial {
    /// It compiles, and there are no cases to run it on.
    Compiled,
    NotCompiled(String),
    Ran(Box<Run>),
}

impl Trial {
    pub fn has_passed(&self) -> bool {
        match self {
            Self::Compiled => true,
            Self::NotCompiled(_) => false,
            Self::Ran(run) => matches!(run.verdict, Verdict::Accepted | Verdict::Unchecked),
        }
    }
}

/// A bundle, with the problem that it is for.
pub struct Candidate<'a> {
    pub bundle: Bundle,
    pub stored: StoredBundle,
    host: &'a Host,
    problem: &'a Problem,
    cancel: &'a Cancel,
}

impl<'a> Candidate<'a> {
    pub fn make(
        host: &'a Host,
        problem: &'a Problem,
        solution: &Program,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let Program::Source { path, language } = solution else {
            return Err(Error::new("a command has no source to bundle"));
        };
        let session = Session::untimed(host, problem, &Settings::default(), cancel)?;
        let bundle = bundle(&session.builder, path, language.as_deref())?;
        Ok(Self { stored: store(host, &bundle)?, bundle, host, problem, cancel })
    }

    pub fn try_alone(&self, overrides: &Settings, observer: &mut dyn Observer) -> Result<Trial> {
        let host = bare_host(self.host, &self.bundle)?;
        let program = Program::source_in(&self.stored.path, Some(self.bundle.language.clone()));
        // The problem's checker is built with the user's libraries, which may hold testlib.h.
        let session = Session::new(self.host, self.problem, overrides, self.cancel)?
            .building_solutions_on(&host);
        if let Err(CompileFailure(text)) = session.builder.build(&program, false, &|| {})? {
            let folder = self.stored.path.with_file_name("");
            return Ok(Trial::NotCompiled(text.replace(&*folder.to_string_lossy(), "bundle/")));
        }
        if self.problem.cases.is_empty() {
            return Ok(Trial::Compiled);
        }
        let options = TestOptions { settings: overrides.clone(), ..TestOptions::default() };
        Ok(Trial::Ran(Box::new(test_solution(&session, &program, &options, observer)?.run)))
    }
}
