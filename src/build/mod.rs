//! A source becomes something runnable. Solutions and a problem's own programs take one path.

mod answers;
mod assemble;
pub mod cargo;
mod command;
mod compile;
mod embedded;
mod go;
mod grader;
mod header;
pub mod includes;
mod inputs;
pub mod java;
pub mod library;
mod modules;
mod opening;
mod preload;
mod reach;
mod runnable;
pub mod rust;
mod script;
mod stack;
mod stdcpp;
mod template;
pub mod testlib;
mod toolchain_check;
mod unit;
mod warnings;

pub use assemble::{Contents, ProblemBuilder, files_under, write_all};
pub use reach::Reach;
pub use runnable::Runnable;
pub use warnings::brief_warnings;

use crate::cache::Entry;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::exec::{PolicyBuilder, Secrets};
use crate::host::Host;
use crate::language::{Toolchain, find_on_path, is_above_home};
use crate::model::Program;
use crate::os::paths::for_compilers;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use unit::{Extras, Unit};

/// The compiler's text: the source is at fault, not the judge.
#[derive(Debug, Clone)]
pub struct CompileFailure(pub String);

pub type Built = std::result::Result<Runnable, CompileFailure>;

pub struct Builder<'a> {
    pub host: &'a Host,
    /// What neither compilers nor their programs may read.
    pub secrets: Secrets,
    pub cancel: &'a Cancel,
}

impl Builder<'_> {
    /// `announce` is called if there is compiling to wait for.
    pub fn build(&self, program: &Program, debug: bool, announce: &dyn Fn()) -> Result<Built> {
        self.build_with(program, &Extras::default(), debug, announce)
    }

    fn build_with(
        &self,
        program: &Program,
        extras: &Extras,
        debug: bool,
        announce: &dyn Fn(),
    ) -> Result<Built> {
        let (path, language) = match program {
            Program::Command(argv) => return self.command(argv).map(Ok),
            Program::Source { path, language } => (path, language.as_deref()),
        };
        let mut unit = Unit::read(self.host, path, language, debug)?.with(extras);
        let _crates = match self.supply_crates(&mut unit, announce)? {
            Ok(entry) => entry,
            Err(failure) => return Ok(Err(failure)),
        };
        let built = self.build_unit(&unit, announce)?;
        if let Err(failure) = &built {
            self.check_compiler(&unit, failure)?;
        }
        Ok(built)
    }

    /// A failure here may yet be the toolchain's fault, and not the source's.
    fn build_unit(&self, unit: &Unit, announce: &dyn Fn()) -> Result<Built> {
        if unit.language.compile.is_empty() {
            return self.runnable(unit, None).map(Ok);
        }
        match self.compile(unit, announce)? {
            Ok(build) => self.runnable(unit, Some(build)).map(Ok),
            Err(failure) => Ok(Err(failure)),
        }
    }

    fn runnable(&self, unit: &Unit, build: Option<Entry>) -> Result<Runnable> {
        let language = unit.language;
        let mut identity = unit.recipe(self.host);
        let mut policy = self.policy_for(&unit.toolchain);
        let mut values = unit.values();
        if let Some(build) = &build {
            policy.read(build.path());
            values.set("out", for_compilers(build.path()).unwrap_or_else(|| build.path().into()));
            identity.add(build.path());
        }
        if let Some(root) = &unit.extras.root {
            policy.read(root);
        }
        if language.is_interpreted() {
            let modules = self.modules_of(unit);
            compile::grant_sources(&mut policy, unit, &modules);
            // The recipe has the source's contents, so saving it unchanged leaves it the same program.
            for module in modules.iter().filter(|module| **module != unit.path) {
                identity.add_stamp(module);
            }
        }
        let mut run = language.run.clone();
        if !run[0].contains('{') {
            values.set("program", resolve_program(run[0].as_ref(), &unit.toolchain)?);
            run[0] = "{program}".into();
        }

        let mut runnable = Runnable::new(
            unit.label.display().to_string(),
            identity.finish(),
            values.fill(&run),
            unit.toolchain.environment.clone(),
            policy.finish(),
        );
        runnable.environment.append(values.fill(&language.run_env));
        runnable.language = Some(language.clone());
        runnable.sources.add(unit.path.file_name().unwrap_or_default(), unit.contents.clone());
        if let Some(build) = &build {
            runnable.warnings = compile::stored_warnings(build, unit);
        }
        runnable.build = build;
        runnable.has_sanitizers = unit.flags().iter().any(|flag| flag.starts_with("-fsanitize="));
        if language.is_interpreted() {
            runnable.script = Some((unit.path.clone(), unit.stamp));
        }
        Ok(runnable)
    }

    /// What any program of `toolchain` may read.
    pub fn policy_for(&self, toolchain: &Toolchain) -> PolicyBuilder<'_> {
        let mut policy = PolicyBuilder::new(&self.secrets);
        for path in toolchain.readable.iter().chain(&self.host.config.readable) {
            policy.read_except_secrets(path);
        }
        // With `PYTHONPATH=~`, the modules there are meant, and not all of the user's files.
        for library in toolchain.libraries.iter().filter(|library| !is_above_home(library)) {
            policy.read_except_secrets(library);
        }
        policy
    }

    /// The files that `unit` may import: those beside it, in its project and in libraries.
    fn modules_of(&self, unit: &Unit) -> Vec<PathBuf> {
        let libraries = unit.toolchain.libraries.iter().map(PathBuf::as_path);
        let module = go::is_go(unit).then(|| go::imported_module(unit)).flatten();
        let mut found = Vec::new();
        for folder in [&*unit.folder].into_iter().chain(module).chain(libraries) {
            found.extend(modules::find(folder, &unit.language.modules, &self.secrets));
        }
        found.extend(modules::above(&unit.folder, &unit.language.project_files, &self.secrets));
        if unit.language.has_headers() && unit.extras.root.is_none() {
            // A source in the cache is someone else's, such as a student's or a zipped problem's. It
            // reaches no further than the files that it came with.
            let bounds = self.host.cache.entry_around(&unit.path);
            let mut named = includes::named_by_path(unit, &self.secrets);
            named.retain(|path| bounds.as_ref().is_none_or(|entry| path.starts_with(entry)));
            found.extend(named);
        }
        found.sort();
        found.dedup();
        found
    }
}

/// The full path of the program `name`, which is looked for first among the toolchain's programs.
fn resolve_program(name: &OsStr, toolchain: &Toolchain) -> Result<OsString> {
    let beside = toolchain.program.with_file_name("").join(name);
    if beside.is_file() {
        return Ok(beside.into());
    }
    let found = name.to_str().and_then(find_on_path);
    let missing = || {
        Error::of_kind(
            ErrorKind::MissingToolchain,
            format!("{}: command not found", Path::new(name).display()),
        )
    };
    found.map(OsString::from).ok_or_else(missing)
}
