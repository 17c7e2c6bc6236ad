//! Gathers a program of several files in one folder of the cache, so that nothing is written to
//! a package: its own files, those that the problem lays over them, and the problem's constants.

use super::unit::Extras;
use super::{Builder, Built, CompileFailure, testlib};
use crate::cache::Key;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::language::Language;
use crate::model::{BuildConfig, Data, Files, GraderSetup, Program, Recipe};
use crate::os::RealPath;
use std::collections::BTreeMap;
use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 2000;
const MAX_PROGRAM_BYTES: u64 = 128 << 20;
const MAX_DEPTH: usize = 16;
/// What marks the source that starts a program, in the languages that have such a thing.
const ENTRY_MARKS: [&str; 3] = ["main(", "main (", "__main__"];

pub type Contents = BTreeMap<PathBuf, Vec<u8>>;

/// Builds the programs of one problem.
pub struct ProblemBuilder<'a> {
    pub builder: Builder<'a>,
    pub build_config: &'a BuildConfig,
}

impl<'a> Deref for ProblemBuilder<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl DerefMut for ProblemBuilder<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

/// The files beneath `folder`, without hidden ones.
pub fn files_under(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    let mut pending = vec![PathBuf::new()];
    let mut seen = 0;
    while let Some(inner) = pending.pop() {
        for entry in folder.join(&inner).read_dir().at(&folder.join(&inner))? {
            let name = inner.join(entry.at(folder)?.file_name());
            let path = folder.join(&name);
            let own = name.file_name().unwrap_or_default();
            seen += 1;
            if seen > MAX_FILES || name.iter().count() > MAX_DEPTH {
                let cause =
                    format!("is past the limits of {MAX_FILES} files and {MAX_DEPTH} levels");
                return Err(Error::at(folder, cause));
            }
            if own.as_encoded_bytes().starts_with(b".") || own == "__pycache__" {
                continue;
            }
            if path.is_dir() {
                pending.push(name);
            } else if path.is_file() {
                files.insert(name, Data::File(path));
            }
        }
    }
    Ok(files)
}

impl<'a> ProblemBuilder<'a> {
    /// Builds a solution, with the files that the problem includes in every one.
    pub fn build(&self, program: &Program, debug: bool, announce: &dyn Fn()) -> Result<Built> {
        self.build_as(program, true, debug, announce)
    }

    /// Builds a checker, validator, generator or the like.
    pub fn build_helper(&self, program: &Program) -> Result<Built> {
        self.build_as(program, false, false, &|| {})
    }

    /// A folder's language is that of most of its files.
    pub fn language_of(&self, path: &Path, chosen: Option<&str>) -> Result<&'a Language> {
        let languages = &self.builder.host.languages;
        if chosen.is_some() || !path.metadata().at(path)?.is_dir() {
            return languages.of_source(path, chosen);
        }
        let files = files_under(path)?;
        let found: Vec<&Language> =
            files.keys().filter_map(|name| languages.of_path(name)).collect();
        let share =
            |language: &&&Language| found.iter().filter(|other| other.id == language.id).count();
        let cause = format!("{}: holds no source in a known language", path.display());
        found
            .iter()
            .max_by_key(share)
            .copied()
            .ok_or(Error::of_kind(ErrorKind::MissingToolchain, cause))
    }

    fn build_as(
        &self,
        program: &Program,
        is_solution: bool,
        debug: bool,
        announce: &dyn Fn(),
    ) -> Result<Built> {
        let Program::Source { path, language } = program else {
            return self.builder.build(program, debug, announce);
        };
        if is_solution && self.holds_answers(path) {
            return self.build_answers(path);
        }
        let own_recipe = self.build_config.recipe(path);
        let none = Files::new();
        let is_folder = path.is_dir();
        if is_folder && !is_solution && super::script::has_scripts(path) {
            let contents = self.read(path, &self.own_files(path)?, own_recipe.is_some())?;
            return self.builder.build_by_script(path, contents, announce);
        }
        let language = self.language_of(path, language.as_deref())?;
        if let Some(failure) = self.past_code_limit(path, is_solution)? {
            return Ok(Err(failure));
        }
        let included =
            if is_solution { self.build_config.included_in(&language.id) } else { &none };
        let mut recipe = own_recipe.cloned().unwrap_or_default();
        let mut extras = self.extras_for(path, language, is_solution)?;
        let grader = if is_solution { self.build_config.grader.as_ref() } else { None };
        if grader.is_some() && included.is_empty() {
            let text = format!("the problem has no grader for {}", language.name);
            return Ok(Err(CompileFailure(text)));
        }
        let has_constants = own_recipe.is_some() && self.mentions_constants(path);
        if !is_folder && !has_constants && included.is_empty() && recipe.extra_sources.is_none() {
            return self.builder.build_with(program, &extras, debug, announce);
        }
        self.host.toolchain(language)?;
        let mut contents = self.gather(path, included)?;
        let mut renamed = None;
        if let Some(grader) = grader {
            renamed = prepare_for_grader(&mut contents, path, grader);
            recipe.entry = Some(GraderSetup::STEM.into());
            extras.flags.extend_from_slice(&grader.flags);
        }
        let root = self.store(&contents)?;
        // A variant such as PyPy has no file extensions of its own.
        let is_source = |name: &&PathBuf| {
            let own = self.host.languages.of_path(name);
            own.is_some_and(|own| {
                own.id == language.id
                    || (language.extensions.is_empty() && own.modules == language.modules)
            })
        };
        let sources: Vec<&PathBuf> = contents.keys().filter(is_source).collect();
        let entry = entry(path, &recipe, included, &sources, &contents)?;
        let linked = match &recipe.extra_sources {
            Some(extra_sources) => extra_sources.linked.iter().collect(),
            None => sources,
        };
        extras.linked =
            linked.into_iter().filter(|name| **name != entry).map(|name| root.join(name)).collect();
        for folder in recipe.extra_sources.iter().flat_map(|extra| &extra.header_folders) {
            extras.flags.push(format!("-I{}", root.join(folder).display()));
        }
        extras.root = Some(root.clone());
        let staged = Program::source_in(root.join(entry), Some(language.id.clone()));
        let shown = if is_folder { path.join("") } else { path.with_file_name("") };
        Ok(match self.builder.build_with(&staged, &extras, debug, announce)? {
            Ok(mut runnable) => {
                runnable.label = program.label();
                if recipe.extra_sources.is_none() {
                    runnable.links = links_to(&root, &contents);
                }
                contents.into_iter().for_each(|(name, bytes)| runnable.sources.add(name, bytes));
                Ok(runnable)
            }
            Err(CompileFailure(mut text)) => {
                if let Some(name) = renamed {
                    text = text.replace(&*root.join(name).to_string_lossy(), &program.label());
                }
                let shown = if recipe.extra_sources.is_some() { Path::new("") } else { &shown };
                Err(CompileFailure(
                    text.replace(&format!("{}/", root.display()), &shown.to_string_lossy()),
                ))
            }
        })
    }

    /// The flags that the package sets for its own programs, and the contest's testlib.h.
    fn extras_for(&self, path: &Path, language: &Language, is_solution: bool) -> Result<Extras> {
        let mut extras = Extras::default();
        if let Some(recipe) = self.build_config.recipe(path) {
            let shared = self.build_config.package_flags.get(&language.id);
            extras.flags.extend(shared.into_iter().flatten().chain(&recipe.flags).cloned());
        }
        if is_solution || !language.has_headers() {
            return Ok(extras);
        }
        let sources = self.own_files(path)?;
        let mut headers =
            sources.values().filter_map(Data::path).filter_map(testlib::shared_header);
        if let Some(header) = headers.next() {
            // A copy, since the rest of the contest's folder is not for a compiler to read.
            let folder =
                self.store(&[(testlib::HEADER.into(), fs::read(&header).at(&header)?)].into())?;
            extras.flags.extend(["-idirafter".into(), folder.display().to_string()]);
            extras.header_folder = Some(folder);
        }
        Ok(extras)
    }

    /// The files with which the program at `path` is built, under those in `included`.
    pub fn gather(&self, path: &Path, included: &Files) -> Result<Contents> {
        let recipe = self.build_config.recipe(path);
        let files = match recipe.and_then(|recipe| recipe.extra_sources.as_ref()) {
            Some(extra) => {
                let mut files = Files::clone(&extra.files);
                files.insert(extra.place.clone(), Data::File(path.to_owned()));
                files
            }
            None => self.own_files(path)?,
        };
        let mut contents = self.read(path, &files, recipe.is_some())?;
        contents.extend(self.read(path, included, true)?);
        Ok(contents)
    }

    fn own_files(&self, path: &Path) -> Result<Files> {
        if path.is_dir() {
            return files_under(path);
        }
        let name = path.file_name().unwrap_or_default();
        Ok([(name.into(), Data::File(path.to_owned()))].into())
    }

    fn mentions_constants(&self, path: &Path) -> bool {
        !self.build_config.constants.is_empty()
            && fs::read(path).is_ok_and(|text| self.build_config.fill_constants(&text) != text)
    }

    fn past_code_limit(&self, path: &Path, is_solution: bool) -> Result<Option<CompileFailure>> {
        let Some(limit) = self.build_config.code_limit.filter(|_| is_solution) else {
            return Ok(None);
        };
        let size: u64 = self.own_files(path)?.values().map(size).sum();
        let text =
            format!("{} is larger than the problem's limit of {limit} KiB of code", path.display());
        Ok((size > limit.saturating_mul(1024)).then_some(CompileFailure(text)))
    }

    /// Cases that lie among the files are left out.
    fn read(&self, program: &Path, files: &Files, fills_constants: bool) -> Result<Contents> {
        if files.values().map(size).sum::<u64>() > MAX_PROGRAM_BYTES {
            return Err(Error::at(program, "is larger than the limit of 128 MiB for a program"));
        }
        let mut contents = Contents::new();
        for (name, data) in files {
            let bytes = match data {
                Data::File(path) if self.secrets.contains(&path.real_path().at(path)?) => {
                    continue;
                }
                Data::File(path) => fs::read(path).at(path)?,
                Data::Bytes(bytes) => bytes.to_vec(),
                Data::Generated(_) => continue,
            };
            let fills = fills_constants && !self.build_config.constants.is_empty();
            contents.insert(
                name.clone(),
                if fills { self.build_config.fill_constants(&bytes) } else { bytes },
            );
        }
        Ok(contents)
    }

    fn store(&self, contents: &Contents) -> Result<PathBuf> {
        let cache = &self.host.cache;
        let fill = |folder: &Path| write_all(contents, folder).doing("gather a program's files");
        Ok(cache.pin(cache.get_or_make("source", &key_of(contents).finish(), fill)?))
    }
}

/// Gives the source at `path` the name and the opening that `grader` expects. Returns its new name.
fn prepare_for_grader(
    contents: &mut Contents,
    path: &Path,
    grader: &GraderSetup,
) -> Option<PathBuf> {
    let source = contents.remove(Path::new(path.file_name()?))?;
    let name = PathBuf::from(format!("{}.{}", grader.solution_stem, path.extension()?.display()));
    // A byte order mark is allowed only at the very start.
    let source = source.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&source);
    contents.insert(name.clone(), [grader.prelude.as_bytes(), source].concat());
    Some(name)
}

fn size(data: &Data) -> u64 {
    data.path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
}

/// The source that starts the program.
fn entry(
    path: &Path,
    recipe: &Recipe,
    included: &Files,
    sources: &[&PathBuf],
    contents: &Contents,
) -> Result<PathBuf> {
    let find = |test: &dyn Fn(&PathBuf) -> bool| {
        sources
            .iter()
            .filter(|name| test(name))
            .min_by_key(|name| name.iter().count())
            .map(|name| (*name).clone())
    };
    let has_stem = |name: &Path, stem: &str| {
        name.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
    };
    let is_main = |name: &PathBuf| has_stem(name, "main") || has_stem(name, "__main__");
    let starts = |name: &PathBuf| {
        ENTRY_MARKS
            .iter()
            .any(|mark| memchr::memmem::find(&contents[name], mark.as_bytes()).is_some())
    };
    if let Some(extra) = &recipe.extra_sources {
        return Ok(extra.place.clone());
    }
    if let Some(driver) = find(&|name| is_main(name) && included.contains_key(name)) {
        return Ok(driver);
    }
    if let Some(wanted) = &recipe.entry {
        let class = wanted.rsplit('.').next().unwrap_or(wanted);
        let found =
            find(&|name| name == Path::new(wanted)).or_else(|| find(&|name| has_stem(name, class)));
        return found
            .ok_or_else(|| Error::at(path, format!("has no source for its entry point {wanted}")));
    }
    let found = match path.file_name().map(PathBuf::from).filter(|_| !path.is_dir()) {
        // A Java grader is the class to start, whatever it is called.
        Some(own) if own.extension() == Some("java".as_ref()) => {
            find(&|name| included.contains_key(name) && starts(name)).or(Some(own))
        }
        Some(own) => Some(own),
        None => find(&is_main).or_else(|| find(&starts)).or_else(|| find(&|_| true)),
    };
    found.ok_or_else(|| Error::at(path, "holds no source in its language"))
}

pub(super) fn key_of(contents: &Contents) -> Key {
    let mut key = Key::new("source");
    for (name, bytes) in contents {
        key.add(name).add_bytes(bytes);
    }
    key
}

/// Packages lose their run bits on the way, so every script gets one.
pub fn write_all(contents: &Contents, folder: &Path) -> std::io::Result<()> {
    for (name, bytes) in contents {
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(&path, bytes)?;
        if bytes.starts_with(b"#!") || bytes.starts_with(b"\x7FELF") {
            crate::os::files::set_run_bit(&path)?;
        }
    }
    Ok(())
}

/// A program finds its own files in its working folder.
fn links_to(root: &Path, contents: &Contents) -> Vec<(std::ffi::OsString, PathBuf)> {
    let firsts = contents.keys().filter_map(|name| name.iter().next());
    let mut links: Vec<_> = firsts.map(|first| (first.to_owned(), root.join(first))).collect();
    links.dedup();
    links
}
