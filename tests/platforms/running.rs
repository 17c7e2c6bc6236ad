//! The commands that keep running, and stopping them.

use crate::common::{Folder, wait_until};
use crate::{AMPLE, c_program, printing, with_sum};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

/// A judge whose output goes to a file. Dropping it kills it.
struct Background {
    child: Child,
    log: PathBuf,
}

impl Background {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let log = folder.home().join("log");
        let file = File::create(&log).unwrap();
        let mut command = folder.command(arguments);
        command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file);
        Self { child: command.spawn().unwrap(), log }
    }

    /// All of its output, once that has `text`.
    fn until(&self, text: &str) -> String {
        let output = || String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned();
        wait_until(text, || output().contains(text));
        output()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(&self.log).unwrap_or_default());
        }
    }
}

#[test]
fn watch_tests_again_after_a_save() {
    let folder = with_sum();
    let judge = Background::start(&folder, &format!("watch a.c --no-clear {AMPLE}"));
    judge.until("1 of 1");
    folder.write("a.c", printing("a + b + 1000"));
    judge.until("1003");
    folder.write("tests/2.in", "20 3").write("tests/2.out", "23");
    judge.until("1023");
}

#[test]
fn listen_imports_a_problem() {
    let folder = Folder::new();
    let judge = Background::start(&folder, "listen --port 0 --lang c");
    let greeting = judge.until("127.0.0.1:");
    let address = regex::Regex::new(r"127\.0\.0\.1:\d+").unwrap().find(&greeting).unwrap();
    let task = r#"{"name": "A. Sum: <x|y>?", "group": "Round", "url": "https://example.com/a",
        "timeLimit": 60000, "memoryLimit": 256, "tests": [{"input": "1 2\n", "output": "3\n"}]}"#;
    let mut stream = TcpStream::connect(address.as_str()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let length = task.len();
    let request = format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n\
         Content-Length: {length}\r\n\r\n{task}"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    judge.until("a-sum-x-y");
    folder.write("a-sum-x-y/main.c", printing("a + b")).expect("a-sum-x-y/main.c", "AC");
}

/// A judge whose program prints a dot every 20 ms, for half a minute at most.
fn with_ticking_program(folder: &Folder) -> Background {
    let tick = r#"for (int i = 1; i < 1500; i++) {
                      while (clock() < i * (CLOCKS_PER_SEC / 50)) {}
                      fputs("<tick>", stdout); fflush(stdout);
                  }"#;
    let judge = Background::start(folder.write("a.c", c_program(tick)), "run a.c");
    judge.until("<tick>");
    judge
}

/// Asserts that the program stops ticking, long before it would by itself.
fn assert_program_ends(judge: &Background) {
    let size = || judge.log.metadata().unwrap().len();
    wait_until("the program is silent", || {
        let before = size();
        std::thread::sleep(Duration::from_secs(1));
        size() == before
    });
    assert!(judge.until("<tick>").matches("<tick>").count() < 1000);
}

#[test]
fn a_killed_judge_takes_its_program_with_it() {
    let folder = Folder::new();
    let mut judge = with_ticking_program(&folder);
    judge.child.kill().unwrap();
    assert_program_ends(&judge);
}

/// Wine turns the signal into Ctrl-C. On Windows itself, that would reach the tests too.
#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_program_and_then_the_judge() {
    use rustix::process::{Pid, Signal, kill_process};
    let folder = Folder::new();
    let mut judge = with_ticking_program(&folder);
    kill_process(Pid::from_child(&judge.child), Signal::INT).unwrap();
    wait_until("the judge has ended", || judge.child.try_wait().unwrap().is_some());
    assert_eq!(judge.child.wait().unwrap().code(), Some(130));
    assert_program_ends(&judge);
}
