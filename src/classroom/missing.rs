//! Tells a command or a package that this machine lacks from a mistake of the student's. The first
//! must leave the student ungraded, and not cost a mark.

use super::shell::command_names;
use super::{Examiner, Submission};
use crate::error::{Error, ErrorKind, Result};
use crate::exec::{Completed, Exit};
use crate::language::find_on_path;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// How a shell ends when it cannot find a command.
const COMMAND_NOT_FOUND: Exit = Exit::Exited(127);
/// Such a message comes among a run's last words.
const SEARCHED_BYTES: usize = 64 << 10;

/// What shells, make and env say of a command that they cannot find.
static NO_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let of_shells = r"sh: (?:line )?(?:\d+: )?(?:exec: )?([\w.+-]+): (?:command )?not found";
    let of_others = r"(?:make(?:\[\d+\])?|env): \W{0,3}([\w+-]+)\W{0,3}: No such file";
    Regex::new(&format!("(?-u){of_shells}|{of_others}")).expect("the pattern is fixed")
});
static NO_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u): No module named '?(\w+)'?\r?$").expect("the pattern is fixed")
});

/// Modules that courses ask students to use, each with its name for pip if that differs. Any other
/// that a student's program lacks is taken for a misspelling, or a file that was not handed in.
const PACKAGES: [(&str, Option<&str>); 30] = [
    ("PIL", Some("pillow")),
    ("attr", Some("attrs")),
    ("bs4", Some("beautifulsoup4")),
    ("cowsay", None),
    ("cs50", None),
    ("cv2", Some("opencv-python")),
    ("dateutil", Some("python-dateutil")),
    ("django", None),
    ("emoji", None),
    ("flask", None),
    ("flask_session", Some("flask-session")),
    ("fpdf", Some("fpdf2")),
    ("inflect", None),
    ("matplotlib", None),
    ("mysql", Some("mysql-connector-python")),
    ("nltk", None),
    ("numpy", None),
    ("pandas", None),
    ("pyfiglet", None),
    ("pygame", None),
    ("pytest", None),
    ("pytz", None),
    ("requests", None),
    ("scipy", None),
    ("sklearn", Some("scikit-learn")),
    ("tabulate", None),
    ("validator_collection", Some("validator-collection")),
    ("validators", None),
    ("werkzeug", None),
    ("yaml", Some("pyyaml")),
];

#[derive(Clone, Copy)]
pub struct Requirements<'a> {
    examiner: &'a Examiner<'a>,
    submission: &'a Submission,
}

impl<'a> Requirements<'a> {
    pub fn new(examiner: &'a Examiner<'a>, submission: &'a Submission) -> Self {
        Self { examiner, submission }
    }

    /// An error if the run shows that something is not installed. `command` is the check's own.
    pub fn rule_out_missing(
        &self,
        command: Option<&str>,
        completed: &Completed,
        output: &[u8],
    ) -> Result<()> {
        let output = &output[output.len().saturating_sub(SEARCHED_BYTES)..];
        let mentions = |text: &str| memchr::memmem::find(output, text.as_bytes()).is_some();
        if mentions("No module named") {
            for found in NO_MODULE.captures_iter(output) {
                self.rule_out_package(&String::from_utf8_lossy(&found[1]))?;
            }
        }
        let Some(command) = command else { return Ok(()) };
        if completed.exit == COMMAND_NOT_FOUND {
            let is_own_file = |name: &str| name.contains('/') && !name.starts_with('/');
            let mut names = command_names(command).filter(|name| !is_own_file(name));
            if let Some(name) = names.find(|name| find_on_path(name).is_none()) {
                return Err(self.command_error(&name));
            }
        }
        if mentions("not found") || mentions("No such file") {
            for found in NO_COMMAND.captures_iter(output) {
                let name = found.get(1).or(found.get(2)).map_or(&[][..], |name| name.as_bytes());
                let name = String::from_utf8_lossy(name);
                if self.is_wanted_by_checks(&name, command) {
                    return Err(self.command_error(&name));
                }
            }
        }
        Ok(())
    }

    /// An error if `module`, which could not be imported, is for the teacher to install.
    pub fn rule_out_package(&self, module: &str) -> Result<()> {
        let listed = self.examiner.suite.python.iter().flat_map(|checks| &checks.dependencies);
        let mut listed = listed.map(|requirement| {
            let name = requirement.split(|next: char| "<>=!~[ ;".contains(next)).next();
            name.unwrap_or_default().to_lowercase().replace('-', "_")
        });
        let is_package = PACKAGES.iter().any(|(name, _)| *name == module)
            || listed.any(|name| name == module.to_lowercase());
        if is_package { Err(package_error(module)) } else { Ok(()) }
    }

    /// A name that only the student's own script or Makefile uses may be a misspelling.
    fn is_wanted_by_checks(&self, name: &str, command: &str) -> bool {
        let languages = self.examiner.session.host.languages.all();
        let is_compiler =
            languages.iter().any(|language| language.tools.iter().any(|tool| tool == name));
        let mut files = self.submission.tree.files();
        let is_students =
            files.any(|(_, bytes)| memchr::memmem::find(bytes, name.as_bytes()).is_some());
        is_compiler || command.contains(name) || !is_students
    }

    fn command_error(&self, name: &str) -> Error {
        let mut languages = self.examiner.session.host.languages.all().iter();
        let language =
            languages.find(|language| language.tools.first().is_some_and(|tool| tool == name));
        let advice = match (find_on_path(name), language) {
            (Some(path), _) => format!(
                "it is at {}, outside the sandbox; name it in the check's own command",
                path.display()
            ),
            (None, Some(language)) if !language.install.is_empty() => {
                format!("install {}", language.install)
            }
            _ if PACKAGES.iter().any(|(package, _)| *package == name) => pip_advice(name),
            _ => "install it".into(),
        };
        let message = format!("the check needs `{name}`, which was not found; {advice}");
        Error::of_kind(ErrorKind::MissingToolchain, message)
    }
}

pub fn package_error(module: &str) -> Error {
    let module = module.split('.').next().unwrap_or(module);
    let message = format!("the Python module {module} is not installed; {}", pip_advice(module));
    Error::of_kind(ErrorKind::MissingToolchain, message)
}

fn pip_advice(module: &str) -> String {
    let package =
        PACKAGES.iter().find(|(name, _)| *name == module).and_then(|(_, package)| *package);
    format!("install it with `python3 -m pip install {}`", package.unwrap_or(module))
}
