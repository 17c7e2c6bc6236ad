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
const OUTPUT_VALIDATOR: &str = "output_validator";

/// Whether the format's default validator would ever rule otherwise than the judge.
fn needs_own_comparison(rules: &Rules) -> bool {
    rules.spacing == Spacing::Lines || rules.tolerance.is_some()
}

/// The arguments of the default validator, or of compare.c, which takes the same and one more.
pub fn comparison_flags(session: &Session) -> Vec<String> {
    let rules = Rules::of(&session.settings);
    let mut flags: Vec<String> = Vec::new();
    if !rules.ignore_case {
        flags.push("case_sensitive".into());
    }
    if rules.spacing == Spacing::Identical {
        flags.push("space_change_sensitive".into());
    }
    if rules.spacing == Spacing::Lines {
        flags.push("lines".into());
    }
    if let Some(tolerance) = rules.tolerance {
        flags.extend(["float_tolerance".into(), format!("{:e}", tolerance.absolute)]);
    }
    flags
}

impl Writer<'_> {
    pub(super) fn write_jury(&mut self) -> Result<()> {
        let problem = self.session.problem;
        let settings = &self.session.settings;
        for (index, validator) in problem.validators.iter().enumerate() {
            let number = if index == 0 { String::new() } else { (index + 1).to_string() };
            let run = "validator \"$@\"\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac\n";
            self.write_scripted(
                &format!("input_validators/validator{number}"),
                &[("validator", validator)],
                run,
            )?;
        }
        if problem.validators.is_empty() {
            self.warn("there is no input validator, which the format requires");
        }
        let roles = [("interactor", &settings.interactor), ("checker", &settings.checker)];
        let roles: Vec<_> = roles
            .into_iter()
            .filter_map(|(role, program)| Some((role, program.as_ref()?)))
            .collect();
        let Some(&(first, _)) = roles.first() else {
            return if needs_own_comparison(&Rules::of(settings)) {
                self.write("output_validator/compare.c", include_str!("compare.c"))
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
            (Protocol::Cms, _) => {
                return Err(Error::new("a checker of the cms protocol cannot be exported"));
            }
            (Protocol::Testlib, _) => {
                let names: Vec<&str> = roles.iter().map(|(role, _)| *role).collect();
                format!("roles='{}'\n{}", names.join(" "), include_str!("testlib.sh"))
            }
        };
        self.write_scripted(OUTPUT_VALIDATOR, &roles, &run)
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
            let (compile, start) = match source.family {
                "c" => (format!("cc -O2 -std=gnu17 -I . -o {role} {entry} -lm"), binary),
                "cpp" => (format!("c++ -O2 -std=gnu++20 -I . -o {role} {entry}"), binary),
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
        self.write_files(folder, &files)?;
        self.write(&format!("{folder}/build"), build)?;
        self.write(&format!("{folder}/run"), format!("{PREAMBLE}{functions}{run}"))
    }
}
