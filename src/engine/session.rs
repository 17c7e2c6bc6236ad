//! One problem, ready for any number of solutions: its own programs are built once, when needed.

use crate::build::{Builder, CompileFailure, Runnable};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{Problem, Program, Settings};
use crate::sync::Memo;
use crate::trial::Referee;
use std::sync::Arc;

pub struct Session<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    /// The caller's, over the problem's, over judge.toml's.
    pub settings: Settings,
    pub builder: Builder<'a>,
    pub cancel: &'a Cancel,
    helpers: Memo<Program, Result<Helper>>,
}

type Helper = std::result::Result<Arc<Runnable>, CompileFailure>;

impl<'a> Session<'a> {
    pub fn new(
        host: &'a Host,
        problem: &'a Problem,
        overrides: &Settings,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let settings = overrides.over(&problem.settings).over(&host.config.settings);
        settings.validate().map_err(Error::new)?;
        let data =
            problem.cases.iter().flat_map(|case| std::iter::once(&case.input).chain(&case.answer));
        let secrets = host.secrets(data.filter_map(|data| data.path()));
        Ok(Self {
            host,
            problem,
            settings,
            builder: Builder { host, secrets, cancel },
            cancel,
            helpers: Memo::default(),
        })
    }

    /// One of the problem's own programs. Its failing to compile is the problem's fault.
    pub fn helper(&self, program: &Program) -> Result<Arc<Runnable>> {
        self.try_helper(program)?.map_err(|CompileFailure(text)| Error::new(text))
    }

    fn try_helper(&self, program: &Program) -> Result<Helper> {
        self.helpers.get(program, || {
            let named = |CompileFailure(text)| {
                CompileFailure(format!("{} does not compile:\n{text}", program.label()))
            };
            Ok(self.builder.build(program, false, &|| {})?.map(Arc::new).map_err(named))
        })
    }

    /// The inner error is a checker or interactor that does not compile.
    pub fn referee(&self) -> Result<std::result::Result<Referee<'a>, CompileFailure>> {
        let build = |program: &Option<Program>| {
            program.as_ref().map(|program| self.try_helper(program)).transpose()
        };
        let (checker, interactor) = (
            build(&self.settings.checker)?.transpose(),
            build(&self.settings.interactor)?.transpose(),
        );
        let referee = |checker| {
            Ok(Referee {
                host: self.host,
                settings: self.settings.clone(),
                checker,
                interactor: interactor?,
            })
        };
        Ok(checker.and_then(referee))
    }

    /// A program's name in reports: a bundled problem's files are named without the cache's path.
    pub fn label(&self, program: &Program) -> String {
        let within = program
            .path()
            .filter(|_| self.problem.is_bundled)
            .and_then(|path| path.strip_prefix(&self.problem.root).ok());
        within.map_or_else(|| program.label(), |path| path.display().to_string())
    }
}
