//! How the judge and a test runner talk.
//!
//! The runner's stdin has a key, and then the tests that it is to leave out, a line each. It writes a
//! line to a file as each thing happens: the key, and a JSON list of an [`Event`], a test and a message.
//! A student's program that merely writes to that file does not know the key.

use crate::cache::Key;
use crate::error::Result;
use crate::exec::{Completed, Invocation, in_workspace};
use serde::Deserialize;
use std::hash::{BuildHasher, RandomState};

const FILE: &str = ".judge-report";

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Listed,
    /// A file or class could not be loaded, so none of its tests will start.
    Broken,
    Started,
    Passed,
    Failed,
}

pub type Report = Vec<(Event, String, String)>;

pub struct TestRun {
    pub invocation: Invocation,
    key: String,
}

impl TestRun {
    pub fn new<'a>(mut invocation: Invocation, left_out: impl Iterator<Item = &'a str>) -> Self {
        let key =
            Key::new("tests").add_bytes(&RandomState::new().hash_one(0).to_le_bytes()).finish();
        let mut order = format!("{key}\n");
        for id in left_out {
            order += id;
            order.push('\n');
        }
        invocation.stdin = order.into_bytes().into();
        invocation.set_env("JUDGE_REPORT", in_workspace(FILE));
        invocation.files_in.add(FILE, "");
        invocation.files_out.push(FILE.into());
        Self { invocation, key }
    }

    pub fn report(&self, completed: &Completed) -> Result<Report> {
        let Some(file) = completed.files.file(FILE) else { return Ok(Report::new()) };
        let bytes = file.to_vec()?;
        let lines = bytes.split(|&byte| byte == b'\n');
        let own_lines = lines.filter_map(|line| line.strip_prefix(self.key.as_bytes()));
        // The last line may have been cut short.
        Ok(own_lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }
}
