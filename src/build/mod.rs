//! A source becomes something runnable. Solutions and a problem's own programs take one path.

mod assemble;
mod command;
mod compile;
mod embedded;
mod header;
mod inputs;
mod java;
pub mod library;
mod modules;
mod runnable;
mod script;
mod template;
mod toolchain_check;
mod unit;

pub use assemble::{Contents, ProblemBuilder, files_under, write_all};
pub use runnable::Runnable;

use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::exec::{PolicyBuilder, Secrets};
use crate::host::Host;
use crate::language::{Toolchain, find_on_path};
use crate::model::Program;
use inputs::Inputs;
use std::ffi::{OsStr, OsString};
use std::path::Path;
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
        let built = self.build_unproven(program, extras, debug, announce)?;
        if let (Err(_), Program::Source { path, language }) = (&built, program) {
            self.check_toolchain(self.host.languages.of_source(path, language.as_deref())?, debug)?;
        }
        Ok(built)
    }

    fn build_unproven(
        &self,
        program: &Program,
        extras: &Extras,
        debug: bool,
        announce: &dyn Fn(),
    ) -> Result<Built> {
        let unit = match program {
            Program::Command(words) => return self.command(words).map(Ok),
            Program::Source { path, language } => {
                Unit::read(self.host, path, language.as_deref(), debug)?.with(extras)
            }
        };
        let compiled = (!unit.language.compile.is_empty()).then(|| self.compile(&unit, announce));
        let entry = match compiled.transpose()?.transpose() {
            Ok(entry) => entry,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut identity = unit.recipe(self.host);
        let mut policy = self.policy_for(&unit.toolchain);
        let mut values = unit.values();
        if let Some(entry) = &entry {
            policy.read(entry.path());
            values.set("out", entry.path());
            identity.add(entry.path());
        }
        extras.root.iter().for_each(|root| policy.read(root));
        let mut inputs = Inputs::default();
        if unit.language.run.iter().any(|word| word.contains("{source}") || word.contains("{dir}"))
        {
            let modules = modules::find(&unit.folder, &unit.language.modules, &self.secrets);
            compile::grant_sources(&mut policy, &unit, &modules);
            inputs.installed = modules.into_iter().map(OsString::from).collect();
        }
        let mut run = unit.language.run.clone();
        if !run[0].contains('{') {
            values.set("program", resolve_program(run[0].as_ref(), &unit.toolchain)?);
            run[0] = "{program}".into();
        }
        Ok(Ok(Runnable {
            label: program.label(),
            language: Some(unit.language.clone()),
            identity: inputs.key(&identity, &self.secrets).unwrap_or_default(),
            command: values.fill(&run),
            environment: unit.toolchain.environment.clone(),
            policy: policy.finish(),
            links: Vec::new(),
            current_folder: None,
            _entry: entry,
        }))
    }

    /// What any program of `toolchain` may read.
    pub fn policy_for(&self, toolchain: &Toolchain) -> PolicyBuilder<'_> {
        let mut policy = PolicyBuilder::new(&self.secrets);
        for path in toolchain.readable.iter().chain(&self.host.config.readable) {
            policy.read_except_secrets(path);
        }
        policy
    }
}

/// The full path of a command's first word, which is looked for first among the toolchain's programs.
fn resolve_program(word: &OsStr, toolchain: &Toolchain) -> Result<OsString> {
    let beside = toolchain.program.with_file_name("").join(word);
    let found = beside.is_file().then_some(beside).or_else(|| find_on_path(word.to_str()?));
    let missing = || {
        Error::of_kind(
            ErrorKind::MissingToolchain,
            format!("{}: command not found", Path::new(word).display()),
        )
    };
    found.map(OsString::from).ok_or_else(missing)
}
