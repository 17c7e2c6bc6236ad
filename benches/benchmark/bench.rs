//! A scratch folder, and the timing of two commands in turn.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

pub struct Bench(TempDir);

impl Bench {
    /// The folder holds `floor`; see floor.c.
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().expect("a scratch folder"));
        bench.write("floor.c", include_str!("floor.c"));
        bench.time("cc -O2 floor.c -o floor");
        bench
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(path, contents))
            .expect("a scratch file");
    }

    /// `line` is split into words, with no shell. The word `judge` first means this build.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).expect("balanced quotes");
        let mut command = match &*words[0] {
            "judge" => Command::new(JUDGE),
            local if local.starts_with("./") => Command::new(self.path(local)),
            other => Command::new(other),
        };
        command.args(&words[1..]).current_dir(self.path("")).env("JUDGE_HOME", self.path(".judge"));
        // Cargo sets this. The judge would pass it on, and its programs would search where the floor's do not.
        command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null());
        command
    }

    /// The seconds that `line` takes. It must succeed.
    pub fn time(&self, line: &str) -> f64 {
        self.time_ending_with(line, 0)
    }

    pub fn time_ending_with(&self, line: &str, status: i32) -> f64 {
        time_command(self.command(line), status)
    }

    /// The peak resident MiB of `line` and what it waits for, by GNU time, if that is installed.
    pub fn peak_memory(&self, line: &str) -> Option<f64> {
        let line =
            line.strip_prefix("judge ").map_or(line.into(), |rest| format!("'{JUDGE}' {rest}"));
        is_installed("time")
            .then(|| self.command(&format!("time -o .peak -f %M {line}")).output())?
            .ok()?;
        let report = fs::read_to_string(self.path(".peak")).ok()?;
        Some(report.lines().last()?.parse::<f64>().ok()? / 1024.0)
    }
}

/// The seconds that `command` takes. It must exit with `status`.
pub fn time_command(mut command: Command, status: i32) -> f64 {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let started = Instant::now();
    let ended = command.status();
    let seconds = started.elapsed().as_secs_f64();
    let code = ended.map(|ended| ended.code());
    assert!(
        matches!(code, Ok(Some(code)) if code == status),
        "{:.200}: {code:?}",
        format!("{command:?}")
    );
    seconds
}

/// Says so if it is not.
pub fn is_installed(program: &str) -> bool {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let is_found = std::env::split_paths(&search_path).any(|folder| folder.join(program).is_file());
    if !is_found {
        println!("  ({program} is not installed, so it is left out)");
    }
    is_found
}

/// Times `first` and `second` in turn after one warming round, and prints the median of the
/// rounds' ratios with their range. Each returns its seconds.
pub fn ratio(
    work: &str,
    rounds: usize,
    mut first: impl FnMut() -> f64,
    mut second: impl FnMut() -> f64,
) {
    let pairs: Vec<(f64, f64)> = (0..=rounds).map(|_| (first(), second())).skip(1).collect();
    let sorted = |value: fn(&(f64, f64)) -> f64| {
        let mut values: Vec<f64> = pairs.iter().map(value).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let (ratios, middle) = (sorted(|(a, b)| a / b), rounds / 2);
    println!(
        "  {work:<62} {:>6.2}x  ({:.2} to {:.2}; {:.1} ms / {:.1} ms; {rounds} rounds)",
        ratios[middle],
        ratios[0],
        ratios[rounds - 1],
        sorted(|pair| pair.0)[middle] * 1000.0,
        sorted(|pair| pair.1)[middle] * 1000.0,
    );
}
