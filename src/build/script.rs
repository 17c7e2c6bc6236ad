//! A folder that brings its own `build` and `run` scripts. Both run in the sandbox.

use super::assemble::{Contents, key_of, write_all};
use super::compile::{BUILDS, COMPILER_LIMITS, OUTPUT_FOLDER, printed_text};
use super::template::Command;
use super::{Builder, Built, CompileFailure, Runnable};
use crate::error::{Context, Error, Result};
use crate::exec::Access;
use crate::exec::PolicyBuilder;
use crate::exec::{Exit, Job, Stdin};
use crate::language::{SYSTEM_PATH, Toolchain};
use crate::os::files;
use crate::text::clean_reader;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const SCRIPTS: [&str; 2] = ["build", "run"];
/// What any script may count on, where it is installed.
const PROMISED: [&str; 3] = ["c", "cpp", "python"];

pub fn has_scripts(folder: &Path) -> bool {
    SCRIPTS.iter().any(|script| folder.join(script).is_file())
}

impl Builder<'_> {
    pub(super) fn build_by_script(
        &self,
        folder: &Path,
        mut contents: Contents,
        announce: &dyn Fn(),
    ) -> Result<Built> {
        for script in SCRIPTS {
            if let Some(bytes) = contents.get_mut(Path::new(script)) {
                *bytes = startable(bytes).at(&folder.join(script))?;
            }
        }
        let toolchain = self.toolchain_for(&contents)?;
        let key = key_of(&contents).add(&toolchain.identity).finish();
        let (cache, mut policy) = (&self.host.cache, self.policy_for(&toolchain));
        let entry = match cache.get(BUILDS, &key) {
            Some(entry) => entry,
            None => {
                announce();
                let staging = cache.stage()?;
                if let Err(failure) =
                    self.run_build(&contents, &toolchain, policy.clone(), staging.path())?
                {
                    return Ok(Err(failure));
                }
                cache.publish(BUILDS, &key, staging)?
            }
        };
        policy.grant(entry.path(), Access::Read);
        let built = entry.path().read_dir().at(entry.path())?.flatten();
        Ok(Ok(Runnable {
            label: folder.display().to_string(),
            language: None,
            identity: key,
            command: Command::literal([entry.path().join("run").into()]),
            environment: toolchain.environment,
            policy: policy.finish(),
            links: built.map(|file| (file.file_name(), file.path())).collect(),
            current_folder: None,
            _entry: Some(entry),
        }))
    }

    /// Leaves in `target` the files, as the build script leaves them.
    fn run_build(
        &self,
        contents: &Contents,
        toolchain: &Toolchain,
        policy: PolicyBuilder,
        target: &Path,
    ) -> Result<std::result::Result<(), CompileFailure>> {
        let mut launcher = self.host.launchers.lease()?;
        let (folder, inside) =
            (launcher.work().join(OUTPUT_FOLDER), launcher.work_inside().join(OUTPUT_FOLDER));
        write_all(contents, &folder).doing("prepare the working folder")?;
        if contents.contains_key(Path::new("build")) {
            let (words, environment) =
                (vec![inside.join("build").into()], toolchain.environment.clone());
            let mut job = Job::new(words, environment, policy.finish(), COMPILER_LIMITS);
            job.current_folder = Some(inside.into());
            let (completed, stdout) = launcher.run(job, Stdin::Empty, self.cancel)?;
            if completed.stop.is_some() || completed.ending != Exit::Exited(0) {
                let text = printed_text(&completed, &stdout)?;
                return Ok(Err(CompileFailure(format!(
                    "{text}its build script {}",
                    completed.ending
                ))));
            }
        }
        if folder.is_symlink() || !folder.join("run").is_file() {
            return Ok(Err(CompileFailure("its build script made no file named run".into())));
        }
        let (made, run) = (folder.join("run"), target.join("run"));
        // A build may end with `ln -s validator run`, and links are not copied.
        let linked = made.read_link().ok().and_then(|name| Some(target.join(name.file_name()?)));
        let store = || {
            files::copy_folder(&folder, target)?;
            std::fs::write(&run, startable(&std::fs::read(linked.as_ref().unwrap_or(&run))?)?)?;
            std::fs::set_permissions(&run, std::fs::Permissions::from_mode(0o755))
        };
        store().doing("store the build").map(Ok)
    }

    /// The promised toolchains and those of the folder's sources, as one.
    fn toolchain_for(&self, contents: &Contents) -> Result<Toolchain> {
        let languages = &self.host.languages;
        let used: Vec<_> = contents.keys().filter_map(|name| languages.of_path(name)).collect();
        let mut all = Toolchain::of_command("/bin/sh", &self.host.cache)?;
        let (mut search_path, mut variables) = (Vec::new(), BTreeMap::new());
        for language in languages.all() {
            let is_used = used.iter().any(|other| other.id == language.id);
            let toolchain = match (is_used || PROMISED.contains(&&*language.id))
                .then(|| self.host.toolchain(language))
            {
                Some(Ok(toolchain)) => toolchain,
                Some(Err(missing)) if is_used && !PROMISED.contains(&&*language.id) => {
                    return Err(missing);
                }
                _ => continue,
            };
            all.identity += &toolchain.identity;
            all.readable.extend(toolchain.readable.iter().cloned());
            search_path.extend(toolchain.program.parent().map(Path::to_owned));
            for entry in &toolchain.environment {
                variables.insert(
                    entry.to_string_lossy().split('=').next().map(String::from),
                    entry.clone(),
                );
            }
        }
        // A toolchain of the user's own comes before the system's.
        search_path.retain(|folder| !SYSTEM_PATH.iter().any(|system| folder == Path::new(system)));
        search_path.extend(SYSTEM_PATH.map(Into::into));
        let mut path = OsString::from("PATH=");
        path.push(std::env::join_paths(search_path).map_err(Error::new)?);
        variables.insert(Some("PATH".into()), path);
        all.environment = variables.into_values().collect();
        Ok(all)
    }
}

/// A program as it is, or a script with clean line ends and a `#!` line.
fn startable(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    if bytes.starts_with(b"\x7FELF") {
        return Ok(bytes.to_vec());
    }
    let mut script = Vec::new();
    clean_reader(bytes).read_to_end(&mut script)?;
    Ok(if script.starts_with(b"#!") { script } else { [b"#!/bin/sh\n", &script[..]].concat() })
}
