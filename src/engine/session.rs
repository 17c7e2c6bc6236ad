//! One problem, ready for any number of solutions: its own programs are built once, when needed.

use crate::build::{Builder, CompileFailure, ProblemBuilder, Runnable};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::evaluate::Evaluator;
use crate::host::Host;
use crate::model::{CaseResult, Event, Problem, Program, Settings, TimeSource};
use crate::spec::Spec;
use crate::sync::Memo;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Session<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    /// The caller's, over the problem's, over judge.toml's.
    pub settings: Settings,
    pub builder: ProblemBuilder<'a>,
    pub cancel: &'a Cancel,
    /// Why the rules are not quite the problem's.
    pub warnings: Vec<String>,
    /// The submissions' results, by name, if they were just run to infer the time limit.
    pub measured: HashMap<String, Vec<CaseResult>>,
    helpers: Memo<Program, Helper>,
    descriptions: Memo<Program, Arc<Spec>>,
    /// Builds the problem's own programs, where `builder` must not.
    helper_builder: Option<ProblemBuilder<'a>>,
}

type Helper = std::result::Result<Arc<Runnable>, CompileFailure>;

impl<'a> Session<'a> {
    /// This takes a while if a package's time limit has yet to be inferred.
    pub fn new(
        host: &'a Host,
        problem: &'a Problem,
        overrides: &Settings,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        Self::with_progress(host, problem, overrides, cancel, &mut |_| {})
    }

    /// As `new`, telling `emit` what there is to wait for.
    pub fn with_progress(
        host: &'a Host,
        problem: &'a Problem,
        overrides: &Settings,
        cancel: &'a Cancel,
        emit: &mut dyn FnMut(Event),
    ) -> Result<Self> {
        problem.require_judgeable()?;
        let mut session = Self::untimed(host, problem, overrides, cancel)?;
        if session.settings.time_source == TimeSource::Pending {
            session.infer_time_limit(emit)?;
        }
        Ok(session)
    }

    /// For work that judges nothing: it runs no submissions, so the time limit may be pending.
    pub fn untimed(
        host: &'a Host,
        problem: &'a Problem,
        overrides: &Settings,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let mut session = Self::as_stated(host, problem, overrides, cancel)?;
        if overrides.time_limit.or(problem.settings.time_limit).is_none() {
            session.recall_time_limit();
        }
        Ok(session)
    }

    pub(super) fn as_stated(
        host: &'a Host,
        problem: &'a Problem,
        overrides: &Settings,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let Settings { time_limit, memory_limit, output_limit, .. } = host.config.settings;
        let only_limits =
            Settings { time_limit, memory_limit, output_limit, ..Settings::default() };
        // A package is checked by its own format's rules, whatever judge.toml prefers.
        let usual =
            if problem.settings.is_foreign_package { &only_limits } else { &host.config.settings };
        let mut settings = overrides.over(&problem.settings).over(usual);
        if problem.settings.is_foreign_package
            && overrides.checker.is_some()
            && settings.interactor.is_none()
        {
            settings.protocol = overrides.protocol;
        }
        settings.validate().map_err(Error::new)?;
        let data =
            problem.cases.iter().flat_map(|case| std::iter::once(&case.input).chain(&case.answer));
        let secrets = host.secrets(data.filter_map(|data| data.path()));
        Ok(Self {
            host,
            problem,
            settings,
            builder: ProblemBuilder {
                builder: Builder { host, secrets, cancel },
                build_config: &problem.whole().build_config,
            },
            cancel,
            warnings: Vec::new(),
            measured: HashMap::new(),
            helpers: Memo::default(),
            descriptions: Memo::default(),
            helper_builder: None,
        })
    }

    /// Solutions get the languages and libraries of `host`; the problem's own programs keep theirs.
    #[must_use]
    pub fn building_solutions_on(mut self, host: &'a Host) -> Self {
        let builder = Builder { host, secrets: self.builder.secrets.clone(), cancel: self.cancel };
        let for_solutions = ProblemBuilder { builder, build_config: self.builder.build_config };
        self.helper_builder = Some(std::mem::replace(&mut self.builder, for_solutions));
        self
    }

    /// One of the problem's own programs. Its failing to compile is the problem's fault.
    pub fn helper(&self, program: &Program) -> Result<Arc<Runnable>> {
        self.try_helper(program)?.map_err(|CompileFailure(text)| Error::new(text))
    }

    /// What stands in for `helper` where the program is a description. It is read once.
    pub fn description(&self, program: &Program) -> Result<Arc<Spec>> {
        let path = program.path().ok_or_else(|| Error::new("a command is not a description"))?;
        self.descriptions.get(program, || Spec::load(&self.label(program), path).map(Arc::new))
    }

    /// Lets the programs that the cache has lost be built again. Returns whether there were any.
    pub fn forget_damaged_helpers(&self) -> bool {
        self.helpers.forget_if(|helper| helper.as_ref().is_ok_and(|built| built.is_damaged()))
    }

    fn try_helper(&self, program: &Program) -> Result<Helper> {
        self.helpers.get(program, || {
            let builder = self.helper_builder.as_ref().unwrap_or(&self.builder);
            if let Some(embedded) = builder.embedded(program) {
                return Ok(Ok(Arc::new(embedded)));
            }
            let named = |CompileFailure(text)| {
                CompileFailure(format!("{} does not compile:\n{text}", program.label()))
            };
            let is_solution = self.problem.submissions.iter().any(|one| one.program == *program);
            let built = if is_solution {
                builder.build(program, false, &|| {})?
            } else {
                builder.build_helper(program)?
            };
            Ok(built.map(Arc::new).map_err(named))
        })
    }

    /// The inner error is a checker or interactor that does not compile.
    pub fn evaluator(&self) -> Result<std::result::Result<Evaluator<'a>, CompileFailure>> {
        self.problem.require_judgeable()?;
        let build = |program: &Option<Program>| {
            program.as_ref().map(|program| self.try_helper(program)).transpose()
        };
        let checker = build(&self.settings.checker)?.transpose();
        let interactor = build(&self.settings.interactor)?.transpose();
        let more = self.settings.more_checkers.iter().map(|program| self.try_helper(program));
        let more_checkers: std::result::Result<_, _> =
            more.collect::<Result<Vec<_>>>()?.into_iter().collect();
        let evaluator = |checker| {
            Ok(Evaluator {
                host: self.host,
                settings: self.settings.clone(),
                checker,
                interactor: interactor?,
                more_checkers: more_checkers?,
                always_gathers_evidence: false,
            })
        };
        Ok(checker.and_then(evaluator))
    }

    /// A program's name in reports: the files of a bundled or zipped problem are named without the cache's path.
    pub fn label(&self, program: &Program) -> String {
        let is_in_cache = self.problem.is_bundled || self.problem.archive.is_some();
        match program.path().and_then(|path| path.strip_prefix(&self.problem.root).ok()) {
            Some(within) if is_in_cache => within.display().to_string(),
            _ => program.label(),
        }
    }
}
