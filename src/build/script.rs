//! A folder that brings its own `build` and `run` scripts. Both run in the sandbox.

use super::assemble::{Contents, key_of};
use super::compile::{BUILDS, COMPILER_LIMITS, OUTPUT_FOLDER};
use super::template::Command;
use super::{Builder, Built, CompileFailure, Runnable};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::PolicyBuilder;
use crate::exec::{FileEntry, FileSet, Invocation, in_workspace};
use crate::language::Toolchain;
use crate::os::paths::system_folders;
use crate::text::clean_reader;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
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
        let cache = &self.host.cache;
        let mut policy = self.policy_for(&toolchain);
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
        policy.read(entry.path());
        let label = folder.display().to_string();
        let command = Command::literal([entry.path().join("run").into()]);
        let mut runnable =
            Runnable::new(label, key, command, toolchain.environment, policy.finish());
        for name in entry.children().doing("read a build")? {
            runnable.links.push((name.clone().into(), entry.path().join(name)));
        }
        runnable.build = Some(entry);
        Ok(Ok(runnable))
    }

    /// Leaves in `target` the files, as the build script leaves them.
    fn run_build(
        &self,
        contents: &Contents,
        toolchain: &Toolchain,
        policy: PolicyBuilder,
        target: &Path,
    ) -> Result<std::result::Result<(), CompileFailure>> {
        let mut files = FileSet::default();
        for (name, bytes) in contents {
            let is_executable = bytes.starts_with(b"#!") || bytes.starts_with(b"\x7FELF");
            let entry = FileEntry::File { contents: bytes.clone().into(), is_executable };
            files.insert(Path::new(OUTPUT_FOLDER).join(name), entry);
        }
        if contents.contains_key(Path::new("build")) {
            let folder = in_workspace(OUTPUT_FOLDER);
            let argv = vec![folder.join("build").into()];
            let mut run = Invocation::new(
                argv,
                toolchain.environment.clone(),
                policy.finish(),
                COMPILER_LIMITS,
            );
            run.current_folder = Some(folder);
            run.files_in = files;
            run.files_out.push(OUTPUT_FOLDER.into());
            let completed = self.run_build_tool(&run)?;
            if !completed.succeeded() {
                let text = completed.messages(&[])?;
                return Ok(Err(CompileFailure(format!(
                    "{text}its build script {}",
                    completed.exit
                ))));
            }
            files = completed.files;
        }
        let mut built = files.within(OUTPUT_FOLDER);
        // A build may end with `ln -s validator run`, and links are not kept.
        let name = match files.get(Path::new(OUTPUT_FOLDER).join("run")) {
            Some(FileEntry::Link(target)) => target.file_name().unwrap_or_default(),
            _ => "run".as_ref(),
        };
        let Some(program) = built.file(name) else {
            return Ok(Err(CompileFailure("its build script made no file named run".into())));
        };
        let program = startable(&program.to_vec()?).doing("store the build")?;
        built.add_executable("run", program);
        built.write_to(target).doing("store the build").map(Ok)
    }

    /// The promised toolchains and those of the folder's sources, as one.
    fn toolchain_for(&self, contents: &Contents) -> Result<Toolchain> {
        let languages = &self.host.languages;
        let used: Vec<_> = contents.keys().filter_map(|name| languages.of_path(name)).collect();
        let mut all = Toolchain::of_command("/bin/sh", &self.host.cache)?;
        let mut search_path = Vec::new();
        let mut variables = BTreeMap::new();
        for language in languages.all() {
            let is_used = used.iter().any(|other| other.id == language.id);
            let is_promised = PROMISED.contains(&&*language.id);
            if !is_used && !is_promised {
                continue;
            }
            let toolchain = match self.host.toolchain(language) {
                Ok(toolchain) => toolchain,
                Err(error) if is_promised && error.kind() == ErrorKind::MissingToolchain => {
                    continue;
                }
                Err(error) => return Err(error),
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
        let system = system_folders();
        search_path.retain(|folder| !system.contains(folder));
        search_path.extend(system);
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
