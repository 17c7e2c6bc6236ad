//! Sees through version managers' shims to the real program and its files.
//!
//! Asking a tool runs it outside the sandbox, so the questions are fixed here, are put only to
//! programs on the user's own PATH, and are asked far from any project's version files.

use crate::cache::{Cache, Key};
use crate::error::{Context, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What tells a shim which version to start.
const SELECTING_VARIABLES: &[&str] = &[
    "HOME",
    "PATH",
    "PYENV_VERSION",
    "PYTHONUSERBASE",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "JAVA_HOME",
    "NODENV_VERSION",
    "GOROOT",
];
const SELECTING_FILES: &[&str] = &[
    ".pyenv/version",
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
    ".jenv/version",
    ".nodenv/version",
];

const ASK_PYTHON: &str = "import site, sys; assert sys.version_info[0] > 2; \
    print(sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, site.getusersitepackages(), sep='\\n')";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Installation {
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<String>,
}

impl Installation {
    /// `found` is where the search for `name` ended.
    pub fn of(name: &str, found: &Path, cache: &Cache) -> Result<Self> {
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        if !matches!(
            family,
            "python" | "pypy" | "rustc" | "node" | "nodejs" | "go" | "java" | "javac"
        ) {
            return Ok(Self::around(found));
        }
        let mut key = Key::new("installation");
        key.add_stamp(found);
        for variable in SELECTING_VARIABLES {
            key.add(env::var_os(variable).unwrap_or_default());
        }
        for file in SELECTING_FILES {
            key.add_stamp(&env::home_dir().unwrap_or_default().join(file));
        }
        if let Some(known) = cache.note::<Self>(&key).filter(|known| known.program.is_file()) {
            return Ok(known);
        }
        let installation = Self::inquire(family, found)?;
        cache.write_note(&key, &installation);
        Ok(installation)
    }

    fn inquire(family: &str, found: &Path) -> Result<Self> {
        let within = |root: &str, name: &str| Self::around(&Path::new(root).join("bin").join(name));
        Ok(match family {
            "rustc" => within(ask(found, &["--print", "sysroot"])?.trim(), "rustc"),
            "node" | "nodejs" => {
                Self::around(Path::new(ask(found, &["-p", "process.execPath"])?.trim()))
            }
            "go" => within(ask(found, &["env", "GOROOT"])?.trim(), "go"),
            "java" | "javac" => {
                let options = ["-XshowSettings:properties", "-version"];
                let java = found.canonicalize().at(found)?.with_file_name("java");
                let settings = ask(&java, &options)?;
                let home =
                    settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
                let mut installation = home.map_or_else(
                    || Self::around(found),
                    |home| within(home.trim_end_matches("/jre"), family),
                );
                // Distributions move a JDK's settings out of its folder.
                let settings = glob::glob("/etc/java*").into_iter().flatten().flatten();
                installation.readable.extend(settings.chain(["/etc/crypto-policies".into()]));
                installation
            }
            _ => {
                let answer = ask(found, &["-c", ASK_PYTHON])?;
                let mut lines = answer.lines();
                let mut installation = Self::around(Path::new(lines.next().unwrap_or_default()));
                installation
                    .environment
                    .extend(lines.next().map(|base| format!("PYTHONUSERBASE={base}")));
                installation
                    .readable
                    .extend(lines.flat_map(|folder| installed_files(Path::new(folder))));
                installation
            }
        })
    }

    /// A program in a `bin` folder may read the installation around that folder.
    fn around(program: &Path) -> Self {
        let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
        let bin = real.parent().filter(|folder| folder.ends_with("bin"));
        let mut readable = bin.and_then(Path::parent).map(installed_files).unwrap_or_default();
        readable.push(real);
        Self { program: program.to_owned(), readable, environment: Vec::new() }
    }
}

/// All of `prefix`, unless the user's own files share it.
fn installed_files(prefix: &Path) -> Vec<PathBuf> {
    let is_shared =
        prefix.parent().is_none() || prefix.ends_with(".local") || prefix.ends_with(".cargo");
    match is_shared || env::home_dir().is_some_and(|home| home.starts_with(prefix)) {
        true => ["bin", "lib", "lib64", "libexec", "include"].map(|name| prefix.join(name)).into(),
        false => vec![prefix.to_owned()],
    }
}

/// What `program` prints: on stdout, or on stderr if that is empty.
fn ask(program: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .at(program)?;
    let is_answered = output.status.success();
    let bytes =
        if is_answered && !output.stdout.is_empty() { output.stdout } else { output.stderr };
    let text = String::from_utf8_lossy(&bytes).into_owned();
    match is_answered {
        true => Ok(text),
        false => Err(Error::of_kind(
            ErrorKind::MissingToolchain,
            format!("{} does not work: {}", program.display(), text.trim()),
        )),
    }
}
