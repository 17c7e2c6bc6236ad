//! Runs a compiler in the sandbox, and caches what it makes.

use super::inputs::{Inputs, prerequisites};
use super::unit::Unit;
use super::{Builder, CompileFailure, header, modules, resolve_program};
use crate::cache::{Entry, Key};
use crate::error::{Context, Result};
use crate::exec::PolicyBuilder;
use crate::exec::{Completed, FileEntry, FileSet, Invocation, LimitExceeded, in_workspace};
use crate::model::Limits;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const COMPILER_LIMITS: Limits = Limits::new(60, 2048, 1024);
pub const OUTPUT_FOLDER: &str = "out";
pub const DEPENDENCY_FILE: &str = "inputs.d";
pub const BUILDS: &str = "build";
/// What a Go build is taken to add to Go's own cache.
const GO_GROWTH: u64 = 4 << 20;

impl Builder<'_> {
    pub(super) fn compile(
        &self,
        unit: &Unit,
        announce: &dyn Fn(),
    ) -> Result<std::result::Result<Entry, CompileFailure>> {
        let (cache, recipe) = (&self.host.cache, unit.recipe(self.host));
        let find_modules = || modules::find(&unit.folder, &unit.language.modules, &self.secrets);
        let lists_inputs = unit.language.compile.iter().any(|word| word.contains("{deps}"));
        let is_only_checked = !unit.language.run.iter().any(|word| word.contains("{out}"));
        let presumed_inputs = || match is_only_checked {
            true => Inputs::default(),
            false => Inputs {
                own: find_modules().into_iter().map(OsString::from).collect(),
                installed: Vec::new(),
            },
        };
        let known = if lists_inputs { cache.note(&recipe) } else { Some(presumed_inputs()) };
        let key_before = known.as_ref().and_then(|inputs| inputs.key(&recipe, &self.secrets));
        if let Some(entry) = key_before.as_ref().and_then(|key| cache.get(BUILDS, key)) {
            return Ok(Ok(entry));
        }

        announce();
        let started = SystemTime::now();
        let precompiled = unit.extras.flags.is_empty().then(|| header::find(self, unit)).flatten();
        let made = match self.run_compiler(unit, &find_modules(), precompiled.as_ref())? {
            Ok(made) => made,
            Err(failure) => return Ok(Err(failure)),
        };
        let staging = cache.stage()?;
        made.within(OUTPUT_FOLDER).write_to(staging.path())
            .doing("store the build")?;
        let mut inputs = known.unwrap_or_default();
        let mut is_sound = fs::read(&unit.path).is_ok_and(|now| now == unit.contents);
        if lists_inputs {
            inputs = self.inputs_listed(&made, unit);
            inputs
                .installed
                .extend(precompiled.into_iter().flat_map(|header| header.inputs.installed));
            // A list that names no file, or a missing one, was not understood.
            is_sound &=
                !inputs.own.is_empty() && inputs.own.iter().all(|path| Path::new(path).exists());
            cache.write_note(&recipe, &inputs);
        }
        let key = inputs
            .key(&recipe, &self.secrets)
            .filter(|_| is_sound && !inputs.changed_since(started));
        // A doubtful build gets a name that no later search will form.
        let key = key.unwrap_or_else(|| {
            Key::new("once").add(staging.path()).add(format!("{started:?}")).finish()
        });
        cache.publish(BUILDS, &key, staging).map(Ok)
    }

    fn run_compiler(
        &self,
        unit: &Unit,
        modules: &[PathBuf],
        precompiled: Option<&header::Precompiled>,
    ) -> Result<std::result::Result<FileSet, CompileFailure>> {
        let mut values = unit.values();
        values.set("out", in_workspace(OUTPUT_FOLDER));
        // Relative, since rustc would split a path at its commas.
        values.set("deps", DEPENDENCY_FILE);
        let mut files = FileSet::default();
        files.insert(OUTPUT_FOLDER, FileEntry::Folder);
        let seen_as = unit.arrange(&mut files, modules, &mut values);
        let mut policy = self.policy_for(&unit.toolchain);
        grant_sources(&mut policy, unit, modules);
        if let Some(header) = precompiled {
            policy.read(header.entry.path());
            values.append("flags", "-I");
            values.append("flags", header.entry.path());
        }
        let mut environment = unit.toolchain.environment.clone();
        let go_cache = unit
            .is_go()
            .then(|| self.host.cache.store_file("tools", "go", "README", std::io::empty()));
        let go_cache = go_cache.transpose()?;
        if let Some(entry) = &go_cache {
            policy.write(entry.path());
            environment.push(["GOCACHE=".as_ref(), entry.path().as_os_str()].into_iter().collect());
            self.host.cache.record_growth(GO_GROWTH);
        }
        let mut words = values.fill(&unit.language.compile).words(COMPILER_LIMITS.memory);
        words[0] = resolve_program(&words[0], &unit.toolchain)?;
        let mut job = Invocation::new(words, environment, policy.finish(), COMPILER_LIMITS);
        // Go finds a module from the current folder.
        job.current_folder = unit.is_go().then(|| unit.folder.clone());
        job.files_in = files;
        job.files_out = vec![OUTPUT_FOLDER.into(), DEPENDENCY_FILE.into()];
        let completed = self.host.executor.run(&job, self.cancel)?;
        if completed.succeeded() {
            return Ok(Ok(completed.files));
        }
        let text = completed.messages(&[(&seen_as, unit.label), (&unit.folder.join(""), &unit.label.with_file_name(""))])?;
        Ok(Err(CompileFailure(explain(text.trim_end(), &completed, unit))))
    }

    pub(super) fn inputs_listed(&self, made: &FileSet, unit: &Unit) -> Inputs {
        let rules = made.file(DEPENDENCY_FILE).and_then(|file| file.to_vec().ok()).unwrap_or_default();
        let is_installed = |path: &Path| {
            let mut roots =
                unit.toolchain.readable.iter().map(PathBuf::as_path).chain([Path::new("/usr")]);
            !path.starts_with(&unit.folder) && roots.any(|root| path.starts_with(root))
        };
        let mut inputs = Inputs::default();
        for path in prerequisites(&rules) {
            if is_installed(&path) {
                inputs.installed.push(path.into());
            } else if !header::is_precompiled(&path, &self.host.cache) {
                inputs.own.push(path.into());
            }
        }
        inputs
    }
}

pub(super) fn grant_sources(policy: &mut PolicyBuilder, unit: &Unit, modules: &[PathBuf]) {
    unit.extras.root.iter().for_each(|root| policy.read(root));
    policy.list(&unit.folder);
    policy.read(&unit.path);
    for module in modules {
        match module.is_dir() {
            true => policy.read_except_secrets(module),
            false => policy.read(module),
        }
    }
}

fn explain(text: &str, completed: &Completed, unit: &Unit) -> String {
    let is_utf16 = matches!(unit.contents[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if is_utf16 {
        return format!(
            "{} is saved as UTF-16, which compilers cannot read; save it as UTF-8",
            unit.label.display()
        );
    }
    let note = match (completed.limit_exceeded, completed.exit) {
        (Some(LimitExceeded::Cpu | LimitExceeded::Wall), _) => {
            Some(format!("compiling took more than {} s", COMPILER_LIMITS.cpu.as_secs()))
        }
        (Some(LimitExceeded::Memory), _) => {
            Some(format!("compiling took more than {} MiB", COMPILER_LIMITS.memory >> 20))
        }
        (Some(_), _) => Some("the compiler wrote too much, or started too many processes".into()),
        (None, ending) if text.is_empty() => Some(format!("the compiler {ending}")),
        _ => crate::exec::denial_hint(text).map(String::from),
    };
    let parts = [Some(text.to_owned()).filter(|text| !text.is_empty()), note];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
