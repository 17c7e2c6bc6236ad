//! Sees through version managers' shims to the real program and its files.
//!
//! Asking a tool runs it outside the sandbox, so the questions are fixed here, are put only to
//! programs on the user's own PATH, and are asked far from any project's version files.

use crate::cache::{Cache, Key, Stamp};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::os::RealPath;
use serde::{Deserialize, Serialize};
use std::env;
use std::fs::File;
use std::io::Read;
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
    "GOPATH",
    "GOMODCACHE",
    "RBENV_VERSION",
    "DEVELOPER_DIR",
];
const SELECTING_FILES: &[&str] = &[
    ".pyenv/version",
    ".rustup/settings.toml",
    ".tool-versions",
    ".config/mise/config.toml",
    ".jenv/version",
    ".nodenv/version",
    ".rbenv/version",
    ".config/go/env",
];

/// Its argument is the major version that is wanted.
const ASK_PYTHON: &str = "import site, sys; \
    assert sys.version_info[0] == int(sys.argv[1]), 'it is Python %d' % sys.version_info[0]; \
    print('\\n'.join([sys.executable, site.getuserbase(), sys.prefix, \
    getattr(sys, 'base_prefix', sys.prefix), site.getusersitepackages()]))";

/// Asks the program that was found under a tool's name where its installation is.
type Inquiry = fn(tool: &str, found: &Path) -> Result<Installation>;

/// By the tool's name without its version. Any other tool is taken to be where it was found.
const INQUIRIES: &[(&[&str], Inquiry)] = &[
    (&["python", "pypy"], ask_python),
    (&["java", "javac"], ask_java),
    (&["rustc"], |tool, found| {
        Ok(Installation::under(&ask(found, &["--print", "sysroot"])?, tool))
    }),
    (&["go"], ask_go),
    (&["ruby"], |_, found| {
        Ok(Installation::around(ask(found, &["-e", "print RbConfig.ruby"])?.as_ref()))
    }),
    (&["perl"], |_, found| Ok(Installation::around(ask(found, &["-e", "print $^X"])?.as_ref()))),
    (&["php"], |_, found| {
        Ok(Installation::around(ask(found, &["-n", "-r", "echo PHP_BINARY;"])?.as_ref()))
    }),
    (&["node", "nodejs"], |_, found| {
        Ok(Installation::around(ask(found, &["-p", "process.execPath"])?.as_ref()))
    }),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Installation {
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<String>,
}

impl Installation {
    /// `found` is where the search for `name` ended.
    pub fn of(name: &str, found: &Path, cache: &Cache) -> Result<Self> {
        let tool = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let inquire = match INQUIRIES.iter().find(|(names, _)| names.contains(&tool)) {
            Some((_, inquire)) => *inquire,
            None if is_xcode_shim(tool, found) => ask_xcode,
            None => return Ok(Self::around(found)),
        };
        let mut key = Key::new("installed files");
        key.add(tool).add_stamp(found);
        for variable in SELECTING_VARIABLES {
            key.add(env::var_os(variable).unwrap_or_default());
        }
        for file in SELECTING_FILES {
            key.add_stamp(&env::home_dir().unwrap_or_default().join(file));
        }
        // A shim stays the same when the program behind it is upgraded.
        if let Some((known, stamp)) = cache.note::<(Self, Stamp)>(&key)
            && Stamp::of(&known.program) == stamp
            && known.program.is_file()
        {
            return Ok(known);
        }
        log::debug!("asking {} where it is installed", found.display());
        let installation = inquire(tool, found)?;
        cache.write_note(&key, &(&installation, Stamp::of(&installation.program)));
        Ok(installation)
    }

    /// A tool that pip installed is a script, whose first line names the Python that runs it.
    pub fn add_interpreter(&mut self) {
        let mut start = Vec::new();
        let read =
            File::open(&self.program).and_then(|file| file.take(256).read_to_end(&mut start));
        let line = String::from_utf8_lossy(&start);
        let interpreter = line.strip_prefix("#!").and_then(|rest| rest.split_whitespace().next());
        if let (Ok(_), Some(interpreter)) = (read, interpreter) {
            self.readable.extend(Self::around(interpreter.as_ref()).readable);
        }
    }

    fn under(root: &str, tool: &str) -> Self {
        Self::around(
            &Path::new(root).join("bin").join(format!("{tool}{}", env::consts::EXE_SUFFIX)),
        )
    }

    /// A program in a `bin` folder may read the installation around that folder.
    fn around(program: &Path) -> Self {
        let real = program.real_path().unwrap_or_else(|_| program.to_owned());
        let bin = real.parent().filter(|folder| folder.ends_with("bin"));
        let mut readable = bin.and_then(Path::parent).map(installed_files).unwrap_or_default();
        // Homebrew's packages reach one another by way of links under its prefix.
        let cellar = real.ancestors().find(|folder| folder.ends_with("Cellar"));
        if let Some(prefix) = cellar.and_then(Path::parent) {
            readable
                .extend(["Cellar", "bin", "include", "lib", "opt"].map(|name| prefix.join(name)));
        }
        // A virtual environment's Python is a link to the system's.
        let environment = program.ancestors().nth(2);
        readable.extend(environment.filter(|top| top.join("pyvenv.cfg").is_file()).map(Into::into));
        readable.push(real);
        Self { program: program.to_owned(), readable, environment: Vec::new() }
    }
}

fn ask_python(_tool: &str, found: &Path) -> Result<Installation> {
    let name = found.file_name().unwrap_or_default().to_string_lossy();
    let version =
        if name.trim_start_matches(char::is_alphabetic).starts_with('2') { "2" } else { "3" };
    let answer = ask(found, &["-c", ASK_PYTHON, version])?;
    let mut lines = answer.lines();
    let mut installation = Installation::around(Path::new(lines.next().unwrap_or_default()));
    if let Some(user_base) = lines.next() {
        installation.environment.push(format!("PYTHONUSERBASE={user_base}"));
    }
    installation.readable.extend(lines.flat_map(|folder| installed_files(Path::new(folder))));
    Ok(installation)
}

/// On macOS, the compilers in /usr/bin only look for Xcode's, and keep a cache outside the sandbox.
fn is_xcode_shim(tool: &str, found: &Path) -> bool {
    let compilers = ["cc", "gcc", "clang", "c++", "g++", "clang++"];
    cfg!(target_os = "macos") && found.starts_with("/usr/bin") && compilers.contains(&tool)
}

fn ask_xcode(tool: &str, _found: &Path) -> Result<Installation> {
    let xcrun = Path::new("/usr/bin/xcrun");
    let compiler = if tool.ends_with("++") { "clang++" } else { "clang" };
    let program = PathBuf::from(ask(xcrun, &["--find", compiler])?);
    let sdk = ask(xcrun, &["--sdk", "macosx", "--show-sdk-path"])?;
    let mut installation = Installation::around(&program);
    let application = program.ancestors().find(|folder| folder.extension() == Some("app".as_ref()));
    installation.readable.extend(application.map(Into::into));
    installation.environment.push(format!("SDKROOT={sdk}"));
    installation.readable.push(sdk.into());
    Ok(installation)
}

fn ask_go(tool: &str, found: &Path) -> Result<Installation> {
    let answer = ask(found, &["env", "GOROOT", "GOMODCACHE"])?;
    let (root, downloads) = answer.split_once('\n').unwrap_or((&answer, ""));
    let mut installation = Installation::under(root, tool);
    if !downloads.is_empty() {
        installation.readable.push(downloads.into());
        installation.environment.push(format!("GOMODCACHE={downloads}"));
    }
    Ok(installation)
}

fn ask_java(tool: &str, found: &Path) -> Result<Installation> {
    // A shim leads to its version manager, which goes by the name under which it is called.
    let real = found.real_path().at(found)?;
    let java = if real.ends_with(tool) { &real } else { found }.with_file_name("java");
    let properties = ask(&java, &["-XshowSettings:properties", "-version"])?;
    let home = properties.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
    let mut installation = match home {
        Some(home) => Installation::under(home.trim_end_matches("/jre"), tool),
        None => Installation::around(found),
    };
    // Distributions move a JDK's settings out of its folder.
    installation.readable.extend(glob::glob("/etc/java*").into_iter().flatten().flatten());
    installation.readable.push("/etc/crypto-policies".into());
    Ok(installation)
}

/// All of `prefix`, unless the user's own files share it.
fn installed_files(prefix: &Path) -> Vec<PathBuf> {
    let is_shared =
        prefix.parent().is_none() || prefix.ends_with(".local") || prefix.ends_with(".cargo");
    if is_shared || env::home_dir().is_some_and(|home| home.starts_with(prefix)) {
        return ["bin", "lib", "lib64", "libexec", "include"].map(|name| prefix.join(name)).into();
    }
    vec![prefix.to_owned()]
}

/// What `program` prints: on stdout, or on stderr if that is empty.
fn ask(program: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program)
        .args(arguments)
        // On Windows, Python would otherwise print paths in a code page.
        .env("PYTHONUTF8", "1")
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .at(program)?;
    let stdout = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    let stderr = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    match output.status.code() {
        Some(0) if stdout.is_empty() => Ok(stderr),
        Some(0) => Ok(stdout),
        Some(_) => Err(Error::of_kind(
            ErrorKind::MissingToolchain,
            format!("{} does not work: {stderr}", program.display()),
        )),
        None => {
            Err(Error::machine(format!("{} was killed ({})", program.display(), output.status)))
        }
    }
}
