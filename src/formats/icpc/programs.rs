//! Validators, the grader and included files.

use super::{Package, listing};
use crate::build::files_under;
use crate::error::{Error, Result};
use crate::formats::package::file_name;
use crate::model::{Program, Protocol, Recipe};
use crate::text::read_text;
use std::path::{Path, PathBuf};

/// What may lie beside programs without being one.
const NOT_PROGRAMS: [&str; 9] = ["h", "hpp", "hh", "md", "txt", "yaml", "pdf", "pyc", "class"];

impl Package<'_> {
    /// The files and folders in `folder` that are programs.
    pub(super) fn programs_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_program = |path: &PathBuf| match path.extension() {
            _ if path.is_dir() => true,
            Some(extension) => !NOT_PROGRAMS.iter().any(|other| extension == *other),
            None => false,
        };
        Ok(listing(folder)?.into_iter().filter(is_program).collect())
    }

    pub(super) fn program(&mut self, path: &Path) -> Program {
        self.problem.build_config.set_recipe(path, Recipe::default());
        let is_python_2 = |text: String| {
            text.lines()
                .next()
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        };
        let is_old =
            path.extension() == Some("py".as_ref()) && read_text(path).is_ok_and(is_python_2);
        if is_old {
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

    pub(super) fn read_jury(&mut self) -> Result<()> {
        for folder in ["input_validators", "input_format_validators"] {
            for path in self.programs_in(&self.path(folder))? {
                if path
                    .extension()
                    .is_some_and(|extension| extension == "ctd" || extension == "viva")
                {
                    self.problem.has_unrun_validators = true;
                    self.problem.notes.push(format!(
                        "{folder}/{} is not run: checktestdata and VIVA scripts are not supported",
                        file_name(&path)
                    ));
                } else {
                    let program = self.program(&path);
                    self.problem.validators.push(program);
                }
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
            return Err(Error::at(&missing, cause));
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
