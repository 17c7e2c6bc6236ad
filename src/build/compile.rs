//! Runs a compiler in the sandbox, and caches what it makes.

use super::inputs::{Inputs, prerequisites};
use super::unit::Unit;
use super::{Builder, CompileFailure, go, header, resolve_program, stack};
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
const WARNINGS_FILE: &str = ".warnings";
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
        let find_modules = || self.modules_of(unit);
        let lists_inputs = unit.has_listed_inputs();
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
        let modules = find_modules();
        let mut precompiled = header::find(self, unit);
        let mut outcome = self.run_compiler(unit, &modules, precompiled.as_ref())?;
        if precompiled.take_if(|header| header.may_have_misled(outcome.as_ref().ok())).is_some() {
            outcome = self.run_compiler(unit, &modules, None)?;
        }
        let made = match outcome {
            Ok(made) => made,
            Err(failure) => return Ok(Err(failure)),
        };
        let staging = cache.stage()?;
        made.within(OUTPUT_FOLDER).write_to(staging.path()).doing("store the build")?;
        if cfg!(windows) {
            stack::enlarge_in(staging.path()).doing("store the build")?;
        }
        let mut inputs = known.unwrap_or_default();
        let mut is_sound = fs::read(&unit.path).is_ok_and(|now| now == unit.contents);
        if lists_inputs {
            inputs = self.inputs_listed(&made, unit);
            header::want_if_useful(self, unit, &inputs, precompiled.as_ref());
            if let Some(header) = precompiled {
                inputs.own.push(unit.path.clone().into());
                inputs.own.extend(header.inputs.own);
                inputs.installed.extend(header.inputs.installed);
            }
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
        let mut seen_as = unit.arrange(&mut files, modules, &mut values);
        let mut policy = self.policy_for(&unit.toolchain);
        grant_sources(&mut policy, unit, modules);
        if let Some(header) = precompiled {
            policy.read(header.entry.path());
            seen_as = header.arrange(unit, &mut files, &mut values);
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
        let mut text = completed.messages(&[(&seen_as, &unit.path)])?;
        if let Some(header) = precompiled {
            text = header.point_at_source(&text, unit);
        }
        if completed.succeeded() {
            let mut made = completed.files;
            if !text.trim().is_empty() {
                made.add(Path::new(OUTPUT_FOLDER).join(WARNINGS_FILE), text.into_bytes());
            }
            return Ok(Ok(made));
        }
        let text = with_short_paths(&text, unit);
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

/// What the compiler said when it made `build`.
pub(super) fn stored_warnings(build: &Entry, unit: &Unit) -> String {
    let text = fs::read_to_string(build.path().join(WARNINGS_FILE)).unwrap_or_default();
    with_short_paths(text.trim_end(), unit)
}

/// Names the source and the files beside it as the user would.
fn with_short_paths(text: &str, unit: &Unit) -> String {
    let beside = unit.path.with_file_name("");
    text.replace(&*beside.to_string_lossy(), &unit.label.with_file_name("").to_string_lossy())
}

pub(super) fn grant_sources(policy: &mut PolicyBuilder, unit: &Unit, modules: &[PathBuf]) {
    unit.extras.root.iter().chain(&unit.crates).for_each(|folder| policy.read(folder));
    unit.extras.header_folder.iter().for_each(|folder| policy.read(folder));
    policy.list(&unit.folder);
    unit.toolchain.libraries.iter().for_each(|library| policy.list(library));
    if go::is_go(unit) {
        go::imported_module(unit).into_iter().for_each(|top| policy.list(top));
    }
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
        _ => crate::exec::denial_hint(text),
    };
    match note {
        Some(note) if text.is_empty() => note,
        Some(note) => format!("{text}\n{note}"),
        None => text.to_owned(),
    }
}
