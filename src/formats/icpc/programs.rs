//! Validators, the grader and included files.

use super::{Package, listing};
use crate::build::files_under;
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::formats::package::file_name;
use crate::language::find_on_path;
use crate::model::{Program, Protocol, Recipe};
use crate::text::read_text;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// What may lie beside programs without being one.
const NOT_PROGRAMS: [&str; 9] = ["h", "hpp", "hh", "md", "txt", "yaml", "pdf", "pyc", "class"];
/// The original, and the version on PyPI.
const CHECKTESTDATA: [&str; 2] = ["checktestdata", "pyctd"];
/// A statement or function that Python 3 does not have.
static PYTHON_2_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^(?:[^#"'\n]*[:;])?[ \t]*print(?:[ \t]+[\w"'\[>-]|["'])|^[^#"'\n]*\b(?:raw_input|xrange)\("#;
    Regex::new(pattern).expect("a valid pattern")
});

impl Package<'_> {
    /// The files and folders in `folder` that are programs.
    pub(super) fn programs_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_program = |path: &PathBuf| match path.extension() {
            _ if path.is_dir() => true,
            Some(extension) if extension == "txt" => self.is("submit-answer"),
            Some(extension) => !NOT_PROGRAMS.iter().any(|other| extension == *other),
            None => false,
        };
        Ok(listing(folder)?.into_iter().filter(is_program).collect())
    }

    pub(super) fn program(&mut self, path: &Path) -> Program {
        self.problem.build_config.set_recipe(path, Recipe::default());
        if is_python_2(path) {
            Program::source_in(path, Some("python2".into()))
        } else {
            Program::source(path)
        }
    }

    /// A folder that holds one file, or only another folder, stands for that.
    fn lone_program(&mut self, path: &Path) -> Result<Program> {
        match &listing(path)?[..] {
            [only] if only.is_dir() && !only.is_symlink() => self.lone_program(only),
            [only] if self.loader.is_source(only) => Ok(self.program(only)),
            _ => Ok(self.program(path)),
        }
    }

    /// The command that runs a checktestdata script, if that is installed.
    fn checktestdata(&self, script: &Path) -> Result<Option<Program>> {
        let Some(tool) = CHECKTESTDATA.into_iter().find(|tool| find_on_path(tool).is_some()) else {
            return Ok(None);
        };
        let text = self.problem.build_config.fill_constants(read_text(script)?.as_bytes());
        let cache = &self.loader.0.cache;
        let key = Key::new("checktestdata").add(file_name(script)).add_bytes(&text).finish();
        let folder = cache.pin(cache.store_file("source", &key, &file_name(script), &text[..])?);
        let filled = folder.join(file_name(script)).display().to_string();
        Ok(Some(Program::Command(vec![tool.into(), filled])))
    }

    pub(super) fn read_jury(&mut self) -> Result<()> {
        // As problemtools and BAPCtools do. GCC 11 knows C++23 only by this name.
        self.problem.build_config.package_flags.insert("cpp".into(), vec!["-std=gnu++2b".into()]);
        for folder in ["input_validators", "input_format_validators"] {
            for path in self.programs_in(&self.path(folder))? {
                let (program, obstacle) = match path.extension().and_then(|text| text.to_str()) {
                    Some("ctd") => {
                        (self.checktestdata(&path)?, "it needs `pip install checktestdata`")
                    }
                    Some("viva") => (None, "VIVA scripts are not supported"),
                    _ => (Some(self.program(&path)), ""),
                };
                if program.is_none() {
                    self.problem.has_unrun_validators = true;
                    let name = file_name(&path);
                    self.problem.notes.push(format!("{folder}/{name} is not run: {obstacle}"));
                }
                self.problem.validators.extend(program);
            }
        }
        if self.path("static_validator").exists() {
            self.warn(&self.path("static_validator"), "is not run, and gives no points");
        }
        let mut checkers = self.output_validators()?.into_iter();
        let is_interactive = self.is("interactive");
        let settings = &mut self.problem.settings;
        let role = if is_interactive { &mut settings.interactor } else { &mut settings.checker };
        *role = checkers.next();
        settings.protocol = if role.is_some() { Some(Protocol::Icpc) } else { None };
        settings.more_checkers = checkers.collect();
        if is_interactive && !settings.more_checkers.is_empty() {
            let cause = "an interactive problem can have only one output validator";
            return Err(Error::at(&self.path("output_validators"), cause));
        }
        Ok(())
    }

    fn output_validators(&mut self) -> Result<Vec<Program>> {
        let single = self.path("output_validator");
        let several = self.path("output_validators");
        let is_needed = ["custom", "interactive", "multi-pass"].iter().any(|word| self.is(word));
        let mut paths = self.programs_in(&several)?;
        if !listing(&single)?.is_empty() {
            paths = vec![single.clone()];
        } else if self.is_legacy && !is_needed && !paths.is_empty() {
            self.warn(&several, "is not used, since problem.yaml lacks `validation: custom`");
            paths.clear();
        } else if ["build", "run"].iter().any(|script| several.join(script).is_file()) {
            paths = vec![several.clone()];
        }
        if paths.is_empty() && is_needed {
            let missing = if self.is_legacy { several } else { single };
            let cause = "has no program, but problem.yaml calls for an output validator of its own";
            self.problem.obstacle = Some(Error::at(&missing, cause));
        }
        paths.iter().map(|path| self.lone_program(path)).collect()
    }

    pub(super) fn grader(&mut self) -> Result<Program> {
        let folder = self.path("graders");
        match &self.programs_in(&folder)?[..] {
            [only] => Ok(self.program(only)),
            _ => Err(Error::at(
                &folder,
                "must hold one program, since a group has `grading: custom`",
            )),
        }
    }

    pub(super) fn read_included(&mut self) -> Result<()> {
        for folder in listing(&self.path("include"))?.iter().filter(|path| path.is_dir()) {
            let code = file_name(folder);
            let files = files_under(folder)?;
            if code == "default" {
                self.problem.build_config.included_otherwise = files;
                continue;
            }
            for id in self.language_ids(&code) {
                self.problem.build_config.included.insert(id, files.clone());
            }
        }
        let allowed = self.config.list("languages")?.filter(|codes| codes[..] != ["all"]);
        let ids = allowed.iter().flatten().flat_map(|code| self.language_ids(code));
        self.problem.build_config.languages = ids.collect();
        Ok(())
    }

    /// This judge's languages that go by one of the format's codes.
    pub(super) fn language_ids(&self, code: &str) -> Vec<String> {
        let known = self.loader.0.languages.named(code).map(|language| language.id.clone());
        match code {
            "python3" => vec!["python".into(), "pypy".into()],
            "python3numpy" => vec![code.into()],
            _ => vec![known.unwrap_or_else(|_| code.into())],
        }
    }
}

/// Old packages' `.py` meant Python 2, and most such files have no `#!` line to say so.
fn is_python_2(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    if extension != "py" {
        return extension == "py2";
    }
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    if shebang.contains("python2") || shebang.contains("pypy2") {
        return true;
    }
    // A source for both versions defines the old names itself.
    let is_portable = ["xrange =", "raw_input =", "def xrange", "def raw_input"]
        .iter()
        .any(|mark| text.contains(mark));
    // Every other piece is a string of several lines, in which any words may start a line.
    let mut code = text.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    !shebang.contains('3') && !is_portable && code.any(|piece| PYTHON_2_SYNTAX.is_match(piece))
}
