//! Small problems, their solutions, and a judge that keeps running.

use crate::common::{Folder, c_main, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Stdio};

pub const SECRET_INPUT: &str = "777000";
pub const SECRET_ANSWER: &str = "777111";

/// A program that reads `a` and `b`, and prints `expression`.
pub fn printing(expression: &str) -> String {
    c_main(&format!(
        r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", (long)({expression}));"#
    ))
}

/// Writes a problem that asks for a sum, with one sample and one secret case.
pub fn write_sum(folder: &Folder, place: &str) {
    let files = [
        ("problem.toml", "title = \"Sum\"\ndifficulty = \"easy\"\ntopics = [\"arithmetic\"]\n"),
        ("statement.md", "# Sum\n\nAdd two numbers.\n"),
        ("editorial.md", "Use the plus sign.\n"),
        ("tests/sample/1.in", "1 2\n"),
        ("tests/sample/1.out", "3\n"),
        ("tests/secret/1.in", &format!("{SECRET_INPUT} 111\n")),
        ("tests/secret/1.out", &format!("{SECRET_ANSWER}\n")),
    ];
    for (name, text) in files {
        folder.write(format!("{place}/{name}"), text);
    }
}

/// Has the problems `set/sum` and `set/other`; right.c; lucky.c, which passes only the sample; and broken.c.
pub fn with_problems() -> Folder {
    let folder = Folder::new();
    write_sum(&folder, "set/sum");
    write_sum(&folder, "set/other");
    folder
        .write("right.c", printing("a + b"))
        .write("lucky.c", printing("3"))
        .write("broken.c", "int main(");
    folder
}

pub fn database(folder: &Folder) -> PathBuf {
    folder.home().join("data/history.db")
}

pub fn json(folder: &Folder, arguments: &str) -> Value {
    folder.judge(&format!("{arguments} --format json")).json()
}

/// One field of every item of a list.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// A judge in the background, with stdout and stderr in one file. Dropping it kills it.
pub struct Running {
    pub child: Child,
    log: PathBuf,
    /// How much of the log has been awaited.
    seen: usize,
}

impl Running {
    /// The log is in the project's folder, where it must not disturb a watcher.
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let log = folder.path("running.log");
        let file = File::create(&log).unwrap();
        let mut command = folder.command(arguments);
        command.stdin(Stdio::piped()).stdout(file.try_clone().unwrap()).stderr(file);
        Self { child: command.spawn().unwrap(), log, seen: 0 }
    }

    pub fn unseen(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()[self.seen..]).into_owned()
    }

    /// What it prints from here to the end of the next line with `text`.
    pub fn until(&mut self, text: &str) -> String {
        let mut found = None;
        wait_until(&format!("the judge prints {text:?}"), || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let unseen = self.unseen();
            let end = unseen.find(text).and_then(|start| Some(start + unseen[start..].find('\n')?));
            assert!(end.is_some() || !has_ended, "it ended without {text:?}:\n{unseen}");
            found = end.map(|end| unseen[..=end].to_owned());
            found.is_some()
        });
        self.seen += found.as_ref().unwrap().len();
        found.unwrap()
    }

    pub fn status(&mut self) -> Option<i32> {
        wait_until("the judge ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }

    pub fn interrupt(&mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.status()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
