//! A DMOJ problem's checker, interactor, grader and generator.

use super::Package;
use crate::cache::Key;
use crate::error::{Error, Result};
use crate::formats::keys::Keys;
use crate::formats::package::{file_name, file_named_by, side_by_side};
use crate::model::{
    CaseOptions, Comparison, Data, Dialect, ExtraSources, Files, GraderSetup, Program, Protocol,
    Recipe, Spacing,
};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const ADAPTER: &str = include_str!("adapter.py");
/// The built-in checkers that adapter.py has.
const ADAPTED: [&str; 4] = ["sorted", "easy", "linecount", "rstripped"];

impl Package<'_> {
    /// The options of a case with these keys. Its checker, if it is a program, becomes the problem's.
    pub(super) fn read_checker(&mut self, keys: &Keys) -> Result<CaseOptions> {
        let (name, arguments) = match keys.get("checker") {
            Some(Value::Object(_)) => {
                let checker = keys.inner("checker")?;
                (checker.text("name")?, checker.inner("args")?)
            }
            _ => (keys.text("checker")?, keys.of("checker", &Value::Null)?),
        };
        let name = name.unwrap_or("standard".into());
        let mut comparison = Comparison { is_case_sensitive: true, ..Comparison::default() };
        let mut checker = None;
        match name.as_str() {
            "standard" | "identical" => {}
            "floats" | "floatsabs" | "floatsrel" => {
                let error = 10_f64.powi(-(arguments.number("precision")?.unwrap_or(6.0) as i32));
                let mode = arguments.text("error_mode")?.unwrap_or(name.replace("floats", ""));
                comparison.absolute_tolerance = Some(error).filter(|_| !mode.starts_with("rel"));
                comparison.relative_tolerance = Some(error).filter(|_| !mode.starts_with("abs"));
            }
            "bridged" => checker = Some(self.bridged(&arguments)?),
            _ => checker = Some(self.adapted(&name, &arguments)?),
        }
        let settings = &mut self.problem.settings;
        if !self.problem.cases.is_empty() && settings.checker != checker {
            return Err(Error::at(
                &keys.path,
                "its cases have different checkers, which is not supported",
            ));
        }
        settings.checker = checker;
        let spacing =
            if name == "identical" { Spacing::Identical } else { Spacing::WordsOfFilledLines };
        Ok(CaseOptions {
            comparison: Some(comparison),
            spacing: Some(spacing),
            ..CaseOptions::default()
        })
    }

    pub(super) fn read_interactor(&mut self, config: &Keys) -> Result<()> {
        if config.get("interactive").is_none() {
            return Ok(());
        }
        self.problem.settings.interactor = Some(self.bridged(&config.inner("interactive")?)?);
        if config.is_true("unbuffered") {
            let text = "DMOJ turns off this problem's buffering, but here a solution must flush its output";
            self.problem.warnings.push(text.into());
        }
        Ok(())
    }

    /// A checker or interactor that is a program of its own.
    fn bridged(&mut self, keys: &Keys) -> Result<Program> {
        if keys.get("args_format_string").is_some() {
            return Err(Error::at(&keys.path, "args_format_string is not supported"));
        }
        self.problem.settings.protocol = Some(Protocol::Testlib);
        self.problem.settings.dialect = match keys.text("type")?.as_deref() {
            None | Some("default") => Some(Dialect::Dmoj),
            Some("testlib") => None,
            Some("coci") => Some(Dialect::Coci),
            Some("peg") => Some(Dialect::Peg),
            Some(_) => return Err(keys.refuse("type", "default, testlib, coci or peg")),
        };
        self.program(keys, "files")
    }

    /// A Python module with a `check` function, or a built-in checker that is no plain comparison.
    fn adapted(&mut self, name: &str, arguments: &Keys) -> Result<Program> {
        let settings = json!({"name": name, "arguments": arguments.map}).to_string();
        let mut files =
            Files::from([("settings.json".into(), Data::Bytes(settings.as_bytes().into()))]);
        if name.ends_with(".py") {
            files.insert("module.py".into(), Data::File(file_named_by(&arguments.path, name)?));
        } else if !ADAPTED.contains(&name) {
            return Err(Error::at(&arguments.path, format!("the checker {name} is not known")));
        }
        let cache = &self.loader.0.cache;
        let key = Key::new("DMOJ checker").add(ADAPTER).add(&settings).finish();
        // Reports show this name.
        let shown = file_name(&Path::new(name).with_extension("py"));
        let path =
            cache.pin(cache.store_file("source", &key, &shown, ADAPTER.as_bytes())?).join(shown);
        let extra_sources = ExtraSources {
            files: Arc::new(files),
            place: "adapter.py".into(),
            ..ExtraSources::default()
        };
        self.problem
            .build_config
            .set_recipe(&path, Recipe { extra_sources: Some(extra_sources), ..Recipe::default() });
        self.problem.settings.protocol = Some(Protocol::Cms);
        self.problem.settings.dialect = Some(Dialect::WithArguments);
        Ok(Program::source(path))
    }

    /// The generator, with the arguments that it has unless a case gives its own.
    pub(super) fn generator(&mut self, keys: &Keys) -> Result<Option<(Program, Vec<String>)>> {
        Ok(match keys.get("generator") {
            None => None,
            Some(Value::Object(_)) => {
                let generator = keys.inner("generator")?;
                Some((self.program(&generator, "source")?, generator.names("args")?))
            }
            Some(_) => Some((self.program(keys, "generator")?, Vec::new())),
        })
    }

    /// `key` names one file or several, of which the first is the source to start from.
    fn program(&mut self, keys: &Keys, key: &str) -> Result<Program> {
        let names = keys.names(key)?;
        let paths =
            names.iter().map(|name| file_named_by(&keys.path, name)).collect::<Result<Vec<_>>>()?;
        let entry = paths.first().ok_or_else(|| keys.refuse(key, "the name of a file"))?;
        let mut recipe = Recipe { flags: keys.names("flags")?, ..Recipe::default() };
        if paths.len() > 1 {
            let is_source = |name: &Path| self.loader.0.languages.of_path(name).is_some();
            recipe.extra_sources = Some(side_by_side(entry, &paths, is_source));
        }
        self.problem.build_config.set_recipe(entry, recipe);
        Ok(Program::source(entry))
    }

    /// The solution supplies functions, which the problem's own `main` calls.
    pub(super) fn read_signature_grader(&mut self, config: &Keys) -> Result<()> {
        let keys = config.inner("signature_grader")?;
        let (Some(entry), Some(header)) = (keys.text("entry")?, keys.text("header")?) else {
            return Ok(());
        };
        let entry = Data::File(self.data_file(&keys, &entry)?);
        let header_file = Data::File(self.data_file(&keys, &header)?);
        let build_config = &mut self.problem.build_config;
        // One grader serves both languages.
        for language in ["c", "cpp"] {
            let name = PathBuf::from(GraderSetup::STEM).with_extension(language);
            let files = [(name, entry.clone()), (header.clone().into(), header_file.clone())];
            build_config.included.insert(language.into(), files.into());
        }
        let hiding =
            if keys.is_true("allow_main") { "" } else { "#define main main_of_the_solution\n" };
        build_config.grader = Some(GraderSetup {
            solution_stem: "solution".into(),
            prelude: format!("#include \"{header}\"\n{hiding}#line 1\n"),
            flags: vec!["-DSIGNATURE_GRADER".into()],
        });
        Ok(())
    }
}
