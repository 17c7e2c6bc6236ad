//! The crates of a Cargo project. Cargo builds them once, offline and in the sandbox; rustc then
//! compiles the solution against them as it would any other, whatever else the project holds.

use super::compile::BUILDS;
use super::unit::Unit;
use super::{Builder, CompileFailure, modules, resolve_program, rust};
use crate::cache::{Entry, Key};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::exec::{FileEntry, FileSet, Invocation, in_workspace};
use crate::model::Limits;
use crate::os::RealPath;
use crate::text::read_toml;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
const CARGO_LIMITS: Limits = Limits::new(900, 4096, 1024);
/// What Cargo needs from its home folder. Its credentials are there too, and stay hidden.
const DOWNLOADS: [&str; 4] = ["registry", "git", "config.toml", "config"];
/// In a build of crates: each crate's name, and the file that holds it.
const INDEX: &str = "crates.json";

/// A package's Cargo.toml.
pub struct Manifest {
    pub folder: PathBuf,
    table: Value,
}

impl Manifest {
    fn in_folder(folder: &Path) -> Option<Self> {
        Some(Self { folder: folder.to_owned(), table: read_toml(&folder.join(MANIFEST)).ok()? })
    }

    fn nearest(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::in_folder)
    }

    /// How a dependency on this package's own library is written, under its name in a source.
    fn as_dependency(&self) -> Option<(String, Value)> {
        let package = self.table["package"]["name"].as_str()?;
        let name = self.table["lib"]["name"].as_str().unwrap_or(package).replace('-', "_");
        let dependency = json!({ "package": package, "path": self.folder.to_str()? });
        self.library_source().is_file().then_some((name, dependency))
    }

    pub fn library_source(&self) -> PathBuf {
        self.folder.join(self.table["lib"]["path"].as_str().unwrap_or("src/lib.rs"))
    }

    /// By their names in a source. Each is a table with full paths, which needs no workspace.
    fn dependencies(&self) -> BTreeMap<String, Value> {
        let listed = self.table["dependencies"].as_object().into_iter().flatten();
        let under_source_name = |(name, written): (&String, &Value)| {
            let table = self.spell_out(name, written);
            // Unless it is renamed here, a library goes by the name that it gives itself.
            let local = table["path"].as_str().and_then(|path| Self::in_folder(path.as_ref()));
            let own =
                local.filter(|_| table["package"] == *name).and_then(|one| one.as_dependency());
            (own.map_or(name.replace('-', "_"), |(own_name, _)| own_name), table)
        };
        listed.map(under_source_name).collect()
    }

    fn spell_out(&self, name: &str, written: &Value) -> Value {
        if written["workspace"] == true {
            let mut manifests = self.folder.ancestors().filter_map(Self::in_folder);
            if let Some(root) = manifests.find(|manifest| manifest.table["workspace"].is_object()) {
                let shared = &root.table["workspace"]["dependencies"][name];
                let mut table = root.with_full_path(name, shared);
                let lists = [&table["features"], &written["features"]].map(Value::as_array);
                table["features"] = lists.into_iter().flatten().flatten().cloned().collect();
                return table;
            }
        }
        self.with_full_path(name, written)
    }

    fn with_full_path(&self, name: &str, written: &Value) -> Value {
        let mut table =
            if written.is_object() { written.clone() } else { json!({ "version": written }) };
        table["package"] = table["package"].as_str().unwrap_or(name).into();
        table["optional"] = false.into();
        if let Some(path) = table["path"].as_str().map(|path| self.folder.join(path)) {
            table["path"] = path.real_path().unwrap_or(path).to_string_lossy().into();
        }
        table
    }
}

/// The crates that a source in `folder` may name: its project's, and the libraries that are crates.
fn available_crates(folder: &Path, libraries: &[PathBuf]) -> BTreeMap<String, Value> {
    let project = Manifest::nearest(folder);
    let libraries = libraries.iter().filter_map(|library| Manifest::in_folder(library));
    let mut crates: BTreeMap<_, _> = libraries.filter_map(|one| one.as_dependency()).collect();
    if let Some(project) = project {
        crates.extend(project.as_dependency());
        crates.extend(project.dependencies());
    }
    crates
}

/// Those of the crates available in `folder` whose sources are the user's own, by name.
pub fn local_crates(folder: &Path, libraries: &[PathBuf]) -> BTreeMap<String, Manifest> {
    let local = |(name, table): (String, Value)| {
        Some((name, Manifest::in_folder(table["path"].as_str()?.as_ref())?))
    };
    available_crates(folder, libraries).into_iter().filter_map(local).collect()
}

/// Whether `source` holds `name::`, `use name` or `crate name`.
pub fn names_crate(source: &str, name: &str) -> bool {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    source.match_indices(name).any(|(start, _)| {
        let (before, after) = (&source[..start], &source[start + name.len()..]);
        let is_whole = !before.ends_with(is_word_part) && !after.starts_with(is_word_part);
        is_whole
            && (after.starts_with("::") || before.ends_with("use ") || before.ends_with("crate "))
    })
}

/// A JSON value as TOML, whose strings, numbers and lists are written alike.
fn inline_toml(value: &Value) -> String {
    let Some(table) = value.as_object() else { return value.to_string() };
    let entries: Vec<_> = table.iter().map(|(key, value)| format!("{key} = {value}")).collect();
    format!("{{ {} }}", entries.join(", "))
}

/// The files of a project that has only the published crates of the one that `source` is in.
pub fn published_part(source: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let Some(project) = Manifest::nearest(source) else { return Vec::new() };
    let mut manifest = String::from("[package]\nname = \"judge-bundle\"\n");
    if source.starts_with(project.folder.join("src"))
        && let Some(edition) = project.table["package"].get("edition").filter(|it| it.is_string())
    {
        manifest += &format!("edition = {edition}\n");
    }
    manifest += "[dependencies]\n";
    for (name, table) in project.dependencies() {
        if table["path"].is_null() {
            manifest += &format!("{name} = {}\n", inline_toml(&table));
        }
    }
    let lock = lock_file(&project.folder).map(|lock| (LOCK.into(), lock));
    [(MANIFEST.into(), manifest.into_bytes())].into_iter().chain(lock).collect()
}

fn lock_file(project: &Path) -> Option<Vec<u8>> {
    project.ancestors().find_map(|top| std::fs::read(top.join(LOCK)).ok())
}

impl Builder<'_> {
    /// The Rust files of the user's own crates that `unit` could name.
    pub(super) fn sources_of_local_crates(&self, unit: &Unit) -> Vec<PathBuf> {
        let folders = local_folders(&available_crates(&unit.folder, &unit.toolchain.libraries));
        let sources_in = |folder: &PathBuf| modules::find(folder, &["*.rs".into()], &self.secrets);
        folders.iter().flat_map(sources_in).collect()
    }

    /// Builds the crates that a Rust source names, and adds the flags that link them. The entry
    /// must be held until the source is compiled.
    pub(super) fn supply_crates(
        &self,
        unit: &mut Unit,
        announce: &dyn Fn(),
    ) -> Result<std::result::Result<Option<Entry>, CompileFailure>> {
        if !rust::is_rust(unit) || unit.extras.root.is_some() {
            return Ok(Ok(None));
        }
        let project = Manifest::nearest(&unit.folder);
        let mut crates = available_crates(&unit.folder, &unit.toolchain.libraries);
        if !crates.is_empty() {
            let sources = rust::with_modules(unit);
            // The package `ac-library-rs` is `ac_library` in a source.
            crates.retain(|name, _| {
                names_crate(&sources, name.trim_end_matches("_rs")) || names_crate(&sources, name)
            });
        }
        if let Some(project) = &project
            && unit.path.starts_with(project.folder.join("src"))
            && let Some(edition) = project.table["package"]["edition"].as_str()
        {
            unit.add_flags(&[format!("--edition={edition}")]);
        }
        if crates.is_empty() {
            return Ok(Ok(None));
        }
        let top = project.map_or(unit.folder.clone(), |project| project.folder);
        let entry = match self.build_crates(unit, &top, &crates, announce)? {
            Ok(entry) => entry,
            Err(failure) => return Ok(Err(failure)),
        };
        let index = std::fs::read(entry.path().join(INDEX)).doing("read a build of crates")?;
        let index: BTreeMap<String, String> = serde_json::from_slice(&index).map_err(Error::new)?;
        let folder = entry.path().display();
        let mut flags = vec![format!("-Ldependency={folder}")];
        flags.extend(index.iter().map(|(name, file)| format!("--extern={name}={folder}/{file}")));
        unit.add_flags(&flags);
        unit.crates = Some(entry.path().to_owned());
        Ok(Ok(Some(entry)))
    }

    fn build_crates(
        &self,
        unit: &Unit,
        project: &Path,
        crates: &BTreeMap<String, Value>,
        announce: &dyn Fn(),
    ) -> Result<std::result::Result<Entry, CompileFailure>> {
        let mut manifest = format!(
            "[package]\nname = \"judge-crates\"\nversion = \"0.0.0\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n\
             [profile.release]\ndebug = {0}\ndebug-assertions = {0}\noverflow-checks = {0}\n[dependencies]\n",
            unit.debug
        );
        for (name, table) in crates {
            manifest += &format!("{name} = {}\n", inline_toml(table));
        }
        let lock = lock_file(project);
        let mut key = Key::new("crates");
        key.add(&unit.toolchain.identity)
            .add(&manifest)
            .add_bytes(lock.as_deref().unwrap_or_default());
        let mut policy = self.policy_for(&unit.toolchain);
        for folder in local_folders(crates) {
            policy.list(&folder);
            let sources = modules::find(&folder, &["*.rs".into()], &self.secrets);
            let manifests = folder.ancestors().map(|above| above.join(MANIFEST));
            for path in sources.into_iter().chain(manifests.filter(|path| path.is_file())) {
                // Solutions share a package with its library, and are no part of it.
                if !path.starts_with(folder.join("src/bin")) && path != unit.path {
                    key.add_stamp(&path);
                }
                policy.read_except_secrets(&path);
            }
        }
        let cache = &self.host.cache;
        if let Some(entry) = cache.get(BUILDS, &key.finish()) {
            return Ok(Ok(entry));
        }

        announce();
        let mut files = FileSet::default();
        files.add(MANIFEST, manifest.into_bytes());
        files.add("lib.rs", "");
        lock.into_iter().for_each(|lock| files.add(LOCK, lock));
        let usual_home = || Some(std::env::home_dir()?.join(".cargo"));
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(usual_home);
        for name in DOWNLOADS {
            if let Some(path) =
                home.as_ref().map(|home| home.join(name)).filter(|path| path.exists())
            {
                policy.read_except_secrets(&path);
                files.insert(Path::new("home").join(name), FileEntry::Link(path));
            }
        }
        let mut argv = vec![resolve_program("cargo".as_ref(), &unit.toolchain)?];
        let arguments = "build --release --offline --quiet --message-format json-render-diagnostics --target-dir target";
        argv.extend(arguments.split(' ').map(Into::into));
        let environment = unit.toolchain.environment.clone();
        let mut job = Invocation::new(argv, environment, policy.finish(), CARGO_LIMITS);
        job.set_env("CARGO_HOME", in_workspace("home"));
        // A compiler cache that the user's settings name could not work in the sandbox.
        job.set_env("RUSTC_WRAPPER", "");
        job.set_env("RUSTFLAGS", "--cfg ONLINE_JUDGE");
        job.files_in = files;
        job.files_out = vec!["target".into()];
        let completed = self.run_build_tool(&job)?;
        if !completed.succeeded() {
            let text = completed.stderr_text();
            if text.contains("could not compile") {
                return Ok(Err(CompileFailure(text)));
            }
            let message = format!(
                "the crates of {} could not be built without the network; run `cargo fetch` there first\n{}",
                project.join(MANIFEST).display(),
                text.trim_end()
            );
            return Err(Error::of_kind(ErrorKind::MissingToolchain, message));
        }

        let mut libraries = FileSet::default();
        for (name, contents) in completed.files.within("target/release/deps").files() {
            if name.extension().is_some_and(|extension| extension == "rlib" || extension == "so") {
                libraries.add(name, contents.clone());
            }
        }
        libraries
            .add(INDEX, index_of(crates, &completed.stdout.to_vec()?).to_string().into_bytes());
        let staging = cache.stage()?;
        libraries.write_to(staging.path()).doing("store the build")?;
        cache.publish(BUILDS, &key.finish(), staging).map(Ok)
    }
}

/// The folders of the crates that are given by path, and of those that they are given in turn.
fn local_folders(crates: &BTreeMap<String, Value>) -> BTreeSet<PathBuf> {
    let mut pending: Vec<Value> = crates.values().cloned().collect();
    let mut folders = BTreeSet::new();
    while let Some(dependency) = pending.pop() {
        let manifest =
            dependency["path"].as_str().and_then(|path| Manifest::in_folder(path.as_ref()));
        if let Some(manifest) = manifest.filter(|manifest| folders.insert(manifest.folder.clone()))
        {
            pending.extend(manifest.dependencies().into_values());
        }
    }
    folders
}

/// Each crate's file, by the name that a source gives it. `messages` are Cargo's, in JSON.
fn index_of(crates: &BTreeMap<String, Value>, messages: &[u8]) -> Value {
    let mut index = json!({});
    // A crate is reported after those that it depends on, so of two versions the direct one is last.
    for message in serde_json::Deserializer::from_slice(messages).into_iter::<Value>().flatten() {
        let Some(file) = message["filenames"][0].as_str().map(Path::new) else { continue };
        let target = &message["target"];
        let is_for_build_script =
            message["profile"]["opt_level"] == "0" && target["kind"][0] != "proc-macro";
        let built = target["name"].as_str().unwrap_or_default().replace('-', "_");
        let id = message["package_id"].as_str().unwrap_or_default();
        for (name, dependency) in crates {
            let package = dependency["package"].as_str().unwrap_or(name);
            let is_it = built == *name
                || built == package.replace('-', "_")
                || id.contains(&format!("#{package}@"));
            if is_it && !is_for_build_script {
                let is_renamed = *name != package.replace('-', "_");
                let file_name = file.file_name().unwrap_or_default().to_string_lossy();
                index[if is_renamed { name } else { &built }] = file_name.into();
            }
        }
    }
    index
}
