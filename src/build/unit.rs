//! One source with its language and toolchain, and what particular languages need arranged.

use super::java::Outline;
use super::template::Values;
use super::{go, grader, rust};
use crate::cache::{Key, Stamp};
use crate::error::{Context, Error, Result};
use crate::exec::{FileEntry, FileSet, in_workspace};
use crate::host::Host;
use crate::language::{Language, Toolchain, keep_last_edition};
use crate::os::RealPath;
use crate::os::paths::for_compilers;
use crate::text::clean_reader;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// What a problem adds to the building of one source.
#[derive(Clone, Default)]
pub struct Extras {
    /// A folder named after its contents, all of which the compiler and the program may read.
    pub root: Option<PathBuf>,
    /// Sources in `root` that are compiled with it, by compilers that must be told.
    pub linked: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// A folder in the cache that `flags` names, which the compiler may read.
    pub header_folder: Option<PathBuf>,
}

pub struct Unit<'a> {
    /// The path as the user gave it.
    pub label: &'a Path,
    pub path: PathBuf,
    /// Where its modules are.
    pub folder: PathBuf,
    pub contents: Vec<u8>,
    /// Taken before the contents, so that a save during the read is noticed.
    pub stamp: Stamp,
    pub language: &'a Language,
    pub toolchain: Arc<Toolchain>,
    pub debug: bool,
    outline: Option<Outline>,
    pub extras: Extras,
    flags: Vec<String>,
    /// The folder with the compiled crates that it uses.
    pub crates: Option<PathBuf>,
}

impl<'a> Unit<'a> {
    pub fn read(
        host: &'a Host,
        label: &'a Path,
        language: Option<&str>,
        debug: bool,
    ) -> Result<Self> {
        let metadata = label.metadata().at(label)?;
        if !metadata.is_file() {
            return Err(Error::at(label, "is not a source file"));
        }
        if metadata.len() > MAX_SOURCE_BYTES {
            return Err(Error::at(label, "is larger than the limit of 16 MiB for a source"));
        }
        let language = host.languages.of_source(label, language)?;
        let folder = Path::new(".").join(label).with_file_name("").real_path().at(label)?;
        let mut unit = Self {
            label,
            path: folder.join(label.file_name().unwrap_or_default()),
            folder,
            stamp: Stamp::from(&metadata),
            contents: fs::read(label).at(label)?,
            language,
            toolchain: host.toolchain(language)?,
            debug,
            outline: None,
            extras: Extras::default(),
            flags: language.flags_for(debug),
            crates: None,
        };
        if language.runs_with("{main}") {
            let outline = Outline::of(&String::from_utf8_lossy(&unit.clean_contents()));
            if unit.folder.ends_with(outline.package.join("/")) {
                unit.folder = unit
                    .folder
                    .ancestors()
                    .nth(outline.package.len())
                    .unwrap_or(&unit.folder)
                    .to_owned();
            }
            unit.outline = Some(outline);
        }
        Ok(unit)
    }

    pub fn with(self, extras: &Extras) -> Self {
        let mut extras = extras.clone();
        if extras.root.is_none() {
            extras.linked.extend(grader::beside(&self));
        }
        Self { extras, ..self }
    }

    /// Builds it with these flags too, as if they were the last of `extra_flags`.
    pub fn add_flags(&mut self, flags: &[String]) {
        self.flags = keep_last_edition([&self.flags, flags].concat());
    }

    /// Whether the compiler's own list names every file that the build depends on. It describes
    /// only the last of several sources, and not what is reached by links in the working folder.
    pub fn has_listed_inputs(&self) -> bool {
        let has_grader = self.extras.root.is_none() && !self.extras.linked.is_empty();
        self.language.compiles_with("{deps}")
            && !has_grader
            && rust::links(self).is_empty()
            && self.path_for_compiler().is_some()
    }

    pub fn clean_contents(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = clean_reader(&self.contents[..]).read_to_end(&mut bytes);
        bytes
    }

    pub fn flags(&self) -> &[String] {
        &self.flags
    }

    /// Everything but files that decides what the compiler makes.
    pub fn recipe(&self, host: &Host) -> Key {
        let mut key = Key::new("build");
        key.add_value(self.language);
        key.add(&self.toolchain.identity).add(&self.path).add_bytes(&self.contents);
        key.add_bytes(&[self.debug.into(), host.config.sandbox as u8]);
        for path in &host.config.readable {
            key.add(path);
        }
        key.add_value(&self.flags).add_value(&self.extras.flags);
        for path in &self.toolchain.libraries {
            key.add(path);
        }
        for path in &self.extras.linked {
            key.add(path);
        }
        super::library::identify(self, &mut key);
        // Libraries and objects named in the flags appear in no dependency file.
        for path in
            self.flags().iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file())
        {
            key.add_stamp(path);
        }
        key
    }

    pub fn values(&self) -> Values {
        let mut values = Values::default();
        values.debug = self.debug;
        values.libraries.clone_from(&self.toolchain.libraries);
        values.set("tool", &self.toolchain.program);
        values.set("bin", self.toolchain.program.parent().unwrap_or(Path::new("/")));
        values.set("source", &self.path);
        values.set("dir", for_compilers(&self.folder).unwrap_or_else(|| ".".into()));
        if let Some(outline) = &self.outline {
            values.set("main", outline.qualified_main());
        }
        let flags = values.fill(self.flags()).argv(0);
        values.set_list("flags", flags.into_iter().chain(self.extras.flags.iter().map(Into::into)));
        values
    }

    /// Arranges the working folder (`inside`, to the compiler) and `values` for compiling.
    /// Returns the path under which the compiler will see the source.
    pub fn arrange(
        &self,
        files: &mut FileSet,
        modules: &[PathBuf],
        values: &mut Values,
    ) -> PathBuf {
        let path = self.path_for_compiler().unwrap_or_else(|| self.path.clone());
        values.set("source", &path);
        super::library::supply(self, files, values);
        super::stdcpp::supply(self, files, values);
        let links = rust::links(self);
        let staged_name = self.acceptable_name().or((!links.is_empty()).then(|| "main.rs".into()));
        for (name, target) in links {
            files.insert(name, FileEntry::Link(target));
        }
        if let Some(name) = staged_name {
            if self.needs_copy() {
                for module in modules.iter().filter(|module| **module != self.path) {
                    if let Ok(beside) = module.strip_prefix(&self.folder) {
                        files.insert(beside, FileEntry::Link(module.clone()));
                    }
                }
            }
            files.add(&name, self.contents.clone());
            values.set("source", in_workspace(&name));
            return in_workspace(name);
        }
        if self.language.has_headers() {
            self.extras.linked.iter().for_each(|path| values.append("source", path));
        }
        if go::is_go(self) {
            values.set("source", &self.path);
            go::companions(self, modules).iter().for_each(|path| values.append("source", path));
        }
        let Some(outline) = &self.outline else {
            return path;
        };
        files.add(outline.file_name(), self.clean_contents());
        let staged = in_workspace(outline.file_name());
        values.set_list("source", std::iter::once(&staged).chain(&self.extras.linked));
        // javac looks for a package's other classes in a folder of the package's name.
        if !outline.package.is_empty() && self.path.parent() == Some(&self.folder) {
            files.insert(
                Path::new("sources").join(outline.package.join("/")),
                FileEntry::Link(self.folder.clone()),
            );
            values.set("dir", in_workspace("sources"));
        }
        staged
    }

    /// `None` if a C or C++ compiler on this system can open the source under no name.
    fn path_for_compiler(&self) -> Option<PathBuf> {
        if self.language.has_headers() {
            for_compilers(&self.path)
        } else {
            Some(self.path.clone())
        }
    }

    fn needs_copy(&self) -> bool {
        self.language.needs_copy || self.path_for_compiler().is_none()
    }

    /// Another name for the source, if a tool that goes by names would refuse its own.
    fn acceptable_name(&self) -> Option<String> {
        let name = self.path.file_name()?.to_string_lossy();
        let extensions = &self.language.extensions;
        let has_own_extension = extensions.iter().any(|own| name.ends_with(&format!(".{own}")));
        let is_refused = self.needs_copy()
            || (self.language.needs_extension && !has_own_extension)
            || (go::is_go(self) && go::ignores(&name));
        if !is_refused {
            return None;
        }
        Some(format!("main.{}", extensions.first()?))
    }
}
