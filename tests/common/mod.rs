//! A scratch folder with a judge of its own, for end-to-end tests.
#![allow(dead_code, reason = "each test binary uses a part")]

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
/// Turns a hang into a failure. No test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// Returns from the test, saying so, unless all these programs are installed.
#[macro_export]
macro_rules! needs {
    ($($program:expr),+) => {
        if ![$($program),+].into_iter().all($crate::common::is_installed) {
            return;
        }
    };
}

pub fn is_installed(program: &str) -> bool {
    // Wine has a PATH of its own, on which `.ci/wine` puts every tool.
    if judge_under_wine().is_some() {
        return true;
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let file_name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let is_found =
        std::env::split_paths(&search_path).any(|folder| folder.join(&file_name).is_file());
    if !is_found {
        skip(&format!("{program} is not installed"));
    }
    is_found
}

/// Says that this test is skipped. With `JUDGE_TEST_NO_SKIP` set, fails it.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("JUDGE_TEST_NO_SKIP").is_none(), "may not be skipped: {reason}");
    let name = std::thread::current().name().unwrap_or_default().to_owned();
    // Written directly, since the harness hides what a passing test prints.
    std::io::stderr().write_all(format!("skipped {name}: {reason}\n").as_bytes()).unwrap();
}

/// The judge.exe that `.ci/wine` has asked the tests to use in place of their own judge.
pub fn judge_under_wine() -> Option<PathBuf> {
    std::env::var_os("JUDGE_TEST_EXE").map(PathBuf::from)
}

/// The name of the back end under test.
pub fn backend() -> &'static str {
    if cfg!(windows) || judge_under_wine().is_some() {
        return "windows";
    }
    let is_portable = std::env::var_os("JUDGE_BACKEND").is_some_and(|name| name == "portable");
    if is_portable || cfg!(target_os = "macos") { "portable" } else { "linux" }
}

/// Ends a test here, unless it is on the Linux back end, which alone promises what follows.
#[macro_export]
macro_rules! linux_only {
    () => {
        if $crate::common::backend() != "linux" {
            return;
        }
    };
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE / 5, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A C program with the usual headers, whose `main` has this body.
pub fn c_main(body: &str) -> String {
    let headers =
        ["stdio", "stdlib", "string", "unistd", "signal", "time", "fcntl", "sys/wait", "sys/stat"];
    let headers: String = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    format!("{headers}int main(int argc, char **argv) {{\n{body}\n}}\n")
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self::with_prefix(".tmp")
    }

    /// Both the project and the judge's own folders are under one whose name starts with `prefix`.
    pub fn with_prefix(prefix: &str) -> Self {
        let folder = Self(tempfile::Builder::new().prefix(prefix).tempdir().unwrap());
        fs::create_dir_all(folder.root()).unwrap();
        fs::create_dir_all(folder.home()).unwrap();
        // A header made in the background would outlive the test.
        let further = std::env::var("JUDGE_TEST_SETTINGS").unwrap_or_default();
        fs::write(folder.home().join("judge.toml"), format!("precompile = false\n{further}"))
            .unwrap();
        folder
    }

    /// With one case, `tests/1`.
    pub fn with_case(input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write("tests/1.in", input).write("tests/1.out", answer);
        folder
    }

    /// Where commands run.
    pub fn root(&self) -> PathBuf {
        self.0.path().join("project")
    }

    /// `JUDGE_HOME`.
    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `program`, set to run in this folder.
    pub fn command_of(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.root()).env("JUDGE_HOME", self.home()).env("COLUMNS", "80");
        command.env_remove("NO_COLOR");
        command
    }

    /// The judge with `arguments`, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.command_of(JUDGE);
        if let Some(executable) = judge_under_wine() {
            command = self.command_of(std::env::var_os("WINELOADER").unwrap());
            command.arg(executable);
        }
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        Ran::of(self.command(arguments))
    }

    /// The first run in the JSON of `judge test` with `arguments`.
    pub fn test(&self, arguments: &str) -> Value {
        self.judge(&format!("test {arguments} --format json")).json()["runs"][0].clone()
    }

    /// Asserts the verdict of `judge test`, and returns the run's message.
    #[track_caller]
    pub fn expect(&self, arguments: &str, verdict: &str) -> String {
        let run = self.test(arguments);
        assert_eq!(run["verdict"], verdict, "judge test {arguments}: {run:#}");
        run["message"].as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Debug)]
pub struct Ran {
    /// -1 after a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: Command) -> Self {
        let output = assert_cmd::Command::from_std(command).timeout(PATIENCE).output().unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr contains `text`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let is_said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(is_said, "{text:?} is not in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// stdout for a snapshot: times, memory and the scratch folder's name are masked.
    pub fn screen(&self) -> String {
        let masks = [
            (r" +\d+(\.\d+)? ms| +\d+\.\d\d s", " [time]"),
            (r" +\d+\.\d MiB", " [memory]"),
            (r"/\S*/\.tmp\w+", "[scratch]"),
        ];
        masks.iter().fold(self.stdout.clone(), |text, (pattern, mask)| {
            regex::Regex::new(pattern).unwrap().replace_all(&text, *mask).into_owned()
        })
    }
}
