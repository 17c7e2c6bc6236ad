//! Runs a compiler in the sandbox, and caches what it makes.

use super::inputs::{Inputs, prerequisites};
use super::unit::Unit;
use super::{Builder, CompileFailure, go, header, modules, resolve_program};
use crate::cache::{Entry, Key};
use crate::error::{Context, Error, Result};
use crate::exec::{Completed, FileEntry, FileSet, Invocation, LimitExceeded, PolicyBuilder};
use crate::exec::{in_workspace, retry_if_disturbed};
use crate::model::Limits;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const COMPILER_LIMITS: Limits = Limits::new(60, 2048, 1024);
pub const OUTPUT_FOLDER: &str = "out";
pub const DEPENDENCY_FILE: &str = "inputs.d";
pub const BUILDS: &str = "build";
/// How the drivers of GCC, Clang, rustc and Go say that one of their own processes was killed.
const KILLED_SUBPROCESS: [&str; 5] = [
    "fatal error: Killed signal terminated program",
    "fatal error: Terminated signal terminated program",
    "unable to execute command: Killed",
    "failed: signal: 9 (SIGKILL)",
    "compile: signal: killed",
];

impl Builder<'_> {
    pub(super) fn compile(
        &self,
        unit: &Unit,
        announce: &dyn Fn(),
    ) -> Result<std::result::Result<Entry, CompileFailure>> {
        let cache = &self.host.cache;
        let recipe = unit.recipe(self.host);
        let find_modules = || modules::find(&unit.folder, &unit.language.modules, &self.secrets);
        let lists_inputs = unit.language.compiles_with("{deps}");
        let known = if lists_inputs {
            cache.note(&recipe)
        } else if unit.language.runs_with("{out}") {
            // Any module may have gone into the build.
            let own = find_modules().into_iter().map(OsString::from).collect();
            Some(Inputs { own, installed: Vec::new() })
        } else {
            // The compiler only checks this one source.
            Some(Inputs::default())
        };
        let key_before = known.as_ref().and_then(|inputs| inputs.key(&recipe, &self.secrets));
        if let Some(entry) = key_before.as_ref().and_then(|key| cache.get(BUILDS, key)) {
            return Ok(Ok(entry));
        }

        announce();
        let started = SystemTime::now();
        let precompiled = header::find(self, unit);
        let made = match self.run_compiler(unit, &find_modules(), precompiled.as_ref())? {
            Ok(made) => made,
            Err(failure) => return Ok(Err(failure)),
        };
        let staging = cache.stage()?;
        made.within(OUTPUT_FOLDER).write_to(staging.path()).doing("store the build")?;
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
        let key = match inputs.key(&recipe, &self.secrets) {
            Some(key) if is_sound && !inputs.changed_since(started) => key,
            // A doubtful build gets a name that no later search will form.
            _ => Key::new("once").add(staging.path()).add_value(&started).finish(),
        };
        cache.publish(BUILDS, &key, staging).map(Ok)
    }

    pub(super) fn run_compiler(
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
        let go_cache =
            if go::is_go(unit) { Some(go::build_cache(&self.host.cache)?) } else { None };
        if let Some(entry) = &go_cache {
            policy.write(entry.path());
        }
        let mut argv = values.fill(&unit.language.compile).argv(COMPILER_LIMITS.memory);
        argv[0] = resolve_program(&argv[0], &unit.toolchain)?;
        let environment = unit.toolchain.environment.clone();
        let mut job = Invocation::new(argv, environment, policy.finish(), COMPILER_LIMITS);
        if let Some(entry) = &go_cache {
            job.set_env("GOCACHE", entry.path());
            // Go finds a module from the current folder.
            job.current_folder = Some(unit.folder.clone());
        }
        job.files_in = files;
        job.files_out = vec![OUTPUT_FOLDER.into(), DEPENDENCY_FILE.into()];
        let completed = self.run_build_tool(&job)?;
        if completed.succeeded() {
            return Ok(Ok(completed.files));
        }
        let text = completed.messages(&[
            (&seen_as, unit.label),
            (&unit.folder.join(""), &unit.label.with_file_name("")),
        ])?;
        Ok(Err(CompileFailure(explain(text.trim_end(), &completed, unit))))
    }

    /// Runs a compiler or a build script. One that is killed twice is an error, since a source
    /// cannot be blamed for that.
    pub(super) fn run_build_tool(&self, job: &Invocation) -> Result<Completed> {
        let run_once = || {
            let completed = self.host.executor.run(job, self.cancel)?;
            if !was_killed(&completed) {
                return Ok(completed);
            }
            self.cancel.check()?;
            let tool = job.argv[0].display();
            let stderr = completed.stderr_text();
            let message =
                format!("{tool} was killed; the machine may be short of memory\n{stderr}");
            Err(Error::machine(message.trim_end()))
        };
        retry_if_disturbed(self.cancel, run_once, |_| false)
    }

    pub(super) fn inputs_listed(&self, made: &FileSet, unit: &Unit) -> Inputs {
        let rules =
            made.file(DEPENDENCY_FILE).and_then(|file| file.to_vec().ok()).unwrap_or_default();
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
        if module.is_dir() {
            policy.read_except_secrets(module);
        } else {
            policy.read(module);
        }
    }
}

fn was_killed(completed: &Completed) -> bool {
    if completed.succeeded() || completed.limit_exceeded.is_some() {
        return false;
    }
    let stderr = completed.stderr_text();
    let quotes_source = |line: &str| line.contains(" | ") || line.contains("#error");
    let mut lines = stderr.lines().filter(|line| !quotes_source(line));
    completed.may_have_been_killed()
        || lines.any(|line| KILLED_SUBPROCESS.iter().any(|marker| line.contains(marker)))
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
        (None, exit) if text.is_empty() => Some(format!("the compiler {exit}")),
        _ => crate::exec::denial_hint(text).map(String::from),
    };
    match note {
        Some(note) if text.is_empty() => note,
        Some(note) => format!("{text}\n{note}"),
        None => text.to_owned(),
    }
}
