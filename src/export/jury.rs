//! The package's validators. Each program keeps its source, behind scripts that translate its
//! arguments and exit status.

use super::{Writer, sources};
use crate::build::Contents;
use crate::compare::{Rules, Spacing};
use crate::engine::Session;
use crate::error::{Error, Result};
use crate::model::{Program, Protocol};
use crate::standard_checkers::StandardChecker;
use crate::text::shell_line;

const PREAMBLE: &str = "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n";

pub fn has_jury(session: &Session) -> bool {
    session.settings.checker.is_some() || session.settings.interactor.is_some()
}

/// Whether the format's default validator would ever rule otherwise than the judge.
fn needs_own_comparison(rules: &Rules) -> bool {
    !matches!(rules.spacing, Spacing::Free | Spacing::Identical) || rules.tolerance.is_some()
}

/// The arguments of the default validator, or of compare.c, which takes the same and some more.
pub fn comparison_flags(session: &Session) -> Vec<String> {
    let rules = Rules::of(&session.settings);
    let mut flags: Vec<String> = Vec::new();
    if !rules.ignore_case {
        flags.push("case_sensitive".into());
    }
    match rules.spacing {
        Spacing::Identical => flags.push("space_change_sensitive".into()),
        Spacing::Lines => flags.push("lines".into()),
        Spacing::WordsOfLines => flags.push("words_of_lines".into()),
        Spacing::WordsOfFilledLines => flags.push("words_of_filled_lines".into()),
        Spacing::Free | Spacing::TrimmedLines => {}
    }
    if let Some(tolerance) = rules.tolerance {
        flags.extend(["float_tolerance".into(), format!("{:e}", tolerance.absolute)]);
    }
    flags
}

impl Writer<'_> {
    pub(super) fn output_validator_folder(&self) -> &'static str {
        if self.is_legacy { "output_validators/validator" } else { "output_validator" }
    }

    fn write_comparison(&self) -> Result<()> {
        let folder = self.output_validator_folder();
        if self.is_legacy {
            // DOMjudge's own guess at a build would leave out the maths library.
            self.write(
                &format!("{folder}/build"),
                format!("{PREAMBLE}cd \"$here\" && cc -O2 -o run compare.c -lm\n"),
            )?;
        }
        self.write(&format!("{folder}/compare.c"), include_str!("compare.c"))
    }

    pub(super) fn write_jury(&mut self) -> Result<()> {
        let problem = self.session.problem;
        let settings = &self.session.settings;
        let (descriptions, validators): (Vec<&Program>, Vec<&Program>) =
            problem.validators.iter().partition(|validator| validator.is_description());
        for description in descriptions {
            let label = self.session.label(description);
            self.warn(format!(
                "{label} is left out, since other judges cannot run it as a validator"
            ));
        }
        for (index, &validator) in validators.iter().enumerate() {
            let number = if index == 0 { String::new() } else { (index + 1).to_string() };
            let run = "validator \"$@\"\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac\n";
            self.write_scripted(
                &format!("input_validators/validator{number}"),
                &[("validator", validator)],
                run,
            )?;
        }
        if validators.is_empty() {
            self.warn("there is no input validator, which the format requires");
        }
        let roles = [("interactor", &settings.interactor), ("checker", &settings.checker)];
        let roles: Vec<_> = roles
            .into_iter()
            .filter_map(|(role, program)| Some((role, program.as_ref()?)))
            .collect();
        let Some(&(first, _)) = roles.first() else {
            return if needs_own_comparison(&Rules::of(settings)) {
                self.write_comparison()
            } else {
                Ok(())
            };
        };
        if let Some(standard) =
            settings.checker.as_ref().and_then(Program::path).and_then(StandardChecker::at)
        {
            return Err(Error::new(format!(
                "the built-in checker {0} has no source to export; use compare and tolerance in its place, or testlib's own {0}.cpp",
                standard.name
            )));
        }
        let run = match (settings.protocol.unwrap_or_default(), roles.len()) {
            (Protocol::Icpc, 1) => {
                format!("jury() {{ {first} \"$@\"; }}\n{}", include_str!("icpc.sh"))
            }
            (Protocol::Icpc, _) => {
                return Err(Error::new(
                    "an ICPC interactor with a separate checker cannot be exported",
                ));
            }
            (Protocol::Cms, _) => include_str!("cms.sh").into(),
            (Protocol::Testlib, _) => {
                let names: Vec<&str> = roles.iter().map(|(role, _)| *role).collect();
                format!("roles='{}'\n{}", names.join(" "), include_str!("testlib.sh"))
            }
        };
        self.write_scripted(self.output_validator_folder(), &roles, &run)
    }

    /// `run` is a script's body. It may call each program by its role.
    fn write_scripted(&self, folder: &str, programs: &[(&str, &Program)], run: &str) -> Result<()> {
        let mut build = format!("{PREAMBLE}set -e\ncd \"$here\"\n");
        let mut functions = String::new();
        let mut files = Contents::new();
        for (role, program) in programs {
            let source = sources::of(self.session, program)?;
            let entry = shell_line(&[source.entry.to_string_lossy()]);
            let class =
                shell_line(&[source.entry.file_stem().unwrap_or_default().to_string_lossy()]);
            let binary = format!("\"$here\"/{role}");
            let recipe =
                program.path().and_then(|path| self.session.problem.build_config.recipe(path));
            let flags = shell_line(recipe.map_or(&[][..], |recipe| &recipe.flags));
            let (compile, start) = match source.family {
                "c" => (format!("cc -O2 -std=gnu17 {flags} -I . -o {role} {entry} -lm"), binary),
                "cpp" => (format!("c++ -O2 -std=gnu++20 {flags} -I . -o {role} {entry}"), binary),
                "rust" => {
                    (format!("rustc --edition 2021 -O --crate-name main -o {role} {entry}"), binary)
                }
                "go" => (format!("go build -o {role} {entry}"), binary),
                "java" => (
                    format!("javac -encoding UTF-8 -sourcepath . {entry}"),
                    format!("java -cp \"$here\" {class}"),
                ),
                "python" => (":".into(), format!("python3 -B \"$here\"/{entry}")),
                "javascript" => (":".into(), format!("node \"$here\"/{entry}")),
                _ => {
                    return Err(Error::new(format!(
                        "{}: a {role} in this language cannot be exported",
                        program.label()
                    )));
                }
            };
            build += &format!("{compile}\n");
            functions += &format!("{role}() {{ {start} \"$@\"; }}\n");
            for (name, text) in source.files {
                if files.insert(name.clone(), text.clone()).is_some_and(|other| other != text) {
                    return Err(Error::new(format!(
                        "the checker and the interactor each have their own {}",
                        name.display()
                    )));
                }
            }
        }
        let is_flattened = self.is_legacy && folder == self.output_validator_folder();
        if let Some(nested) = files.keys().find(|name| is_flattened && name.iter().count() > 1) {
            let cause =
                "DOMjudge puts a validator's files in one folder, so move this beside the source";
            return Err(Error::at(nested, cause));
        }
        self.write_files(folder, &files)?;
        self.write(&format!("{folder}/build"), build)?;
        self.write(&format!("{folder}/run"), format!("{PREAMBLE}{functions}{run}"))
    }
}
