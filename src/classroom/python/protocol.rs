//! What the judge and the runner say to each other, a line of JSON at a time.
//!
//! The runner begins with `Loaded` or `Broken`. For each `Order` it then makes any number of
//! requests, says `Finished`, and last `Exited`.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Order<'a> {
    pub name: &'a str,
    pub folder: &'a Path,
    /// What the check's dependency returned, pickled.
    pub state: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    Loaded {
        checks: Vec<Listed>,
    },
    Broken(Exception),
    /// Answered by a number for the program.
    Start {
        command: String,
        env: BTreeMap<String, String>,
        folder: PathBuf,
    },
    /// Answered by `null`. Without a line, the input ends.
    Type {
        program: usize,
        line: Option<String>,
    },
    /// Answered by `News`. A hasty wait ends at the first sign that the program wants input.
    Wait {
        program: usize,
        seconds: f64,
        is_hasty: bool,
    },
    /// Answered by `null`.
    End {
        program: usize,
    },
    Finished(Box<Finished>),
    /// The check's own process has ended.
    Exited {
        signal: Option<i32>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub description: String,
    pub dependency: Option<String>,
    pub timeout: f64,
    pub is_hidden: bool,
}

#[derive(Deserialize)]
pub struct Finished {
    pub outcome: CheckOutcome,
    pub log: Vec<String>,
    pub data: serde_json::Map<String, serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckOutcome {
    Passed { state: Option<String> },
    Failed(Complaint),
    Error(Exception),
}

/// A `check50.Failure`.
#[derive(Deserialize)]
pub struct Complaint {
    pub rationale: Option<String>,
    pub help: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub is_worth_a_diff: bool,
    pub notes: Vec<String>,
    /// All that a student may be told of a hidden failure.
    pub public_reason: Option<String>,
    pub missing_module: Option<String>,
}

/// Any other exception.
#[derive(Deserialize)]
pub struct Exception {
    pub message: String,
    pub missing_module: Option<String>,
}

#[derive(Serialize)]
pub struct News {
    /// What was printed since the last news, in base 64.
    pub output: String,
    pub state: ProgramState,
    /// How far the program's clock has moved.
    pub seconds: f64,
    pub status: Option<i32>,
    pub signal: Option<i32>,
    /// Says which limit ended it.
    pub limit: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProgramState {
    Running,
    Reading,
    /// It may want input, as an event loop does.
    Idle,
    Ended,
    /// Ended by the judge, for printing too much.
    Flooded,
}
