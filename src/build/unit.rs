//! One source with its language and toolchain, and what particular languages need arranged.

use super::java::Outline;
use super::template::Values;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::exec::{FileEntry, FileSet, in_workspace};
use crate::host::Host;
use crate::language::{Language, Toolchain};
use crate::text::clean_reader;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::fs;

const LARGEST_SOURCE: u64 = 16 << 20;

/// What a problem adds to the building of one source.
#[derive(Clone, Default)]
pub struct Extras {
    /// A folder named after its contents, all of which the compiler and the program may read.
    pub root: Option<PathBuf>,
    /// Sources in `root` that are compiled with it, by compilers that must be told.
    pub linked: Vec<PathBuf>,
    pub flags: Vec<String>,
}

pub struct Unit<'a> {
    /// The path as the user gave it.
    pub label: &'a Path,
    pub path: PathBuf,
    /// Where its modules are.
    pub folder: PathBuf,
    pub contents: Vec<u8>,
    pub language: &'a Language,
    pub toolchain: Arc<Toolchain>,
    pub debug: bool,
    outline: Option<Outline>,
    pub extras: Extras,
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
        if metadata.len() > LARGEST_SOURCE {
            return Err(Error::at(label, "is larger than the limit of 16 MiB for a source"));
        }
        let language = host.languages.of_source(label, language)?;
        let folder = Path::new(".").join(label).with_file_name("").canonicalize().at(label)?;
        let mut unit = Self {
            label,
            path: folder.join(label.file_name().unwrap_or_default()),
            folder,
            contents: fs::read(label).at(label)?,
            language,
            toolchain: host.toolchain(language)?,
            debug,
            outline: None,
            extras: Extras::default(),
        };
        if language.run.iter().any(|word| word.contains("{main}")) {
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
        Self { extras: extras.clone(), ..self }
    }

    pub fn clean_contents(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = clean_reader(&self.contents[..]).read_to_end(&mut bytes);
        bytes
    }

    pub fn flags(&self) -> &[String] {
        match self.debug && !self.language.debug_flags.is_empty() {
            true => &self.language.debug_flags,
            false => &self.language.flags,
        }
    }

    pub fn is_go(&self) -> bool {
        self.toolchain.program.ends_with("go")
    }

    /// Everything but files that decides what the compiler makes.
    pub fn recipe(&self, host: &Host) -> Key {
        let mut key = Key::new("build");
        key.add_bytes(&postcard::to_allocvec(self.language).unwrap_or_default());
        key.add(&self.toolchain.identity).add(&self.path).add_bytes(&self.contents);
        key.add_bytes(&[self.debug.into(), host.config.sandbox as u8]);
        for path in &host.config.readable {
            key.add(path);
        }
        for word in self
            .extras
            .flags
            .iter()
            .map(Path::new)
            .chain(self.extras.linked.iter().map(PathBuf::as_path))
        {
            key.add(word);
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
        values.set("tool", &self.toolchain.program);
        values.set("bin", self.toolchain.program.parent().unwrap_or(Path::new("/")));
        values.set("source", &self.path);
        values.set("dir", &self.folder);
        if let Some(outline) = &self.outline {
            values.set("main", outline.qualified_main());
        }
        let flags = values.fill(self.flags()).words(0);
        values
            .set_words("flags", flags.into_iter().chain(self.extras.flags.iter().map(Into::into)));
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
        super::library::supply(self, files, values);
        if let Some(name) = self.acceptable_name() {
            files.add(&name, self.contents.clone());
            values.set("source", in_workspace(&name));
            return in_workspace(name);
        }
        if self.language.has_headers() {
            self.extras.linked.iter().for_each(|path| values.append("source", path));
        }
        if self.is_go() {
            values.set_words(
                "source",
                std::iter::once(&self.path).chain(self.go_companions(modules)),
            );
        }
        let Some(outline) = &self.outline else {
            return self.path.clone();
        };
        files.add(outline.file_name(), self.clean_contents());
        let staged = in_workspace(outline.file_name());
        values.set_words("source", std::iter::once(&staged).chain(&self.extras.linked));
        // javac looks for a package's other classes in a folder of the package's name.
        if !outline.package.is_empty() && self.path.parent() == Some(&self.folder) {
            files.insert(Path::new("sources").join(outline.package.join("/")), FileEntry::Link(self.folder.clone()));
            values.set("dir", in_workspace("sources"));
        }
        staged
    }

    /// Another name for the source, if a tool that goes by names would refuse its own.
    fn acceptable_name(&self) -> Option<String> {
        let (name, endings) = (self.path.file_name()?.to_string_lossy(), &self.language.extensions);
        let has_own_ending = endings.iter().any(|ending| name.ends_with(&format!(".{ending}")));
        let is_refused = match self.is_go() {
            true => !has_own_ending || name.starts_with(['_', '.']) || name.ends_with("_test.go"),
            false => !has_own_ending && self.language.compile.iter().any(|word| word == "--check"),
        };
        endings.first().filter(|_| is_refused).map(|ending| format!("main.{ending}"))
    }

    /// The files of the same package that are not programs in their own right.
    fn go_companions<'m>(&self, modules: &'m [PathBuf]) -> impl Iterator<Item = &'m PathBuf> {
        modules.iter().filter(|path| {
            let name = path.to_string_lossy();
            let is_beside = path.parent() == Some(&self.folder) && **path != self.path;
            let is_library =
                |text: String| text.contains("package main") && !text.contains("func main(");
            is_beside
                && name.ends_with(".go")
                && !name.ends_with("_test.go")
                && fs::read_to_string(path).is_ok_and(is_library)
        })
    }
}
