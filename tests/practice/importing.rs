//! `judge listen`, and cases saved by CPH. Each listener has a port of its own on the loopback address.

use crate::common::{Folder, PATIENCE, c_main};
use crate::support::{Running, each, printing};
use serde_json::{Value, json};
use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

fn task(name: &str) -> Value {
    json!({
        "name": name, "group": "Site - Round 1", "url": format!("https://example.com/{name}"),
        "interactive": false, "memoryLimit": 256, "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "5 5\n", "output": "10\n"}],
        "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": name, "size": 1}
    })
}

struct Listening {
    judge: Running,
    address: SocketAddr,
}

impl Listening {
    fn start(folder: &Folder, flags: &str) -> Self {
        let mut judge = Running::start(folder, &format!("listen --port 0 --lang c {flags}"));
        let address: SocketAddr =
            judge.until("listening on").split_whitespace().last().unwrap().parse().unwrap();
        assert!(address.ip().is_loopback());
        Self { judge, address }
    }

    fn open(&self, start: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }

    fn post_with(&self, headers: &str, body: &str) -> String {
        status(self.open(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        )))
    }

    /// As the extension sends it. Returns what the judge then prints about `folder`.
    fn send(&mut self, task: &Value, folder: &str) -> String {
        let headers =
            format!("Host: localhost:{}\r\nOrigin: moz-extension://abc\r\n", self.address.port());
        assert_eq!(self.post_with(&headers, &task.to_string()), "200");
        self.judge.until(folder)
    }
}

fn status(mut stream: TcpStream) -> String {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response.split(' ').nth(1).unwrap_or_default().to_owned()
}

fn names(folder: &Folder, place: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(place)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_problem_becomes_a_ready_folder_that_is_never_overwritten() {
    let folder = Folder::new();
    let mut listening = Listening::start(&folder, "");
    listening.send(&task("A. Two Sums"), "made a-two-sums");
    folder.write("a-two-sums/main.c", printing("a + b"));
    let mut again = task("A. Two Sums");
    again["tests"] = json!([{"input": "", "output": "changed"}]);
    listening.send(&again, "a-two-sums is there already");
    again["url"] = json!("https://example.com/another");
    listening.send(&again, "made a-two-sums-2");
    folder.judge("test a-two-sums/main.c --samples").exits(0).says("2 cases · 1.5 s · 256 MiB");
    folder.judge("show a-two-sums").says("A. Two Sums").says("example.com").says("Sample 2");
    folder.judge("list").says("a-two-sums-2");
    assert_eq!(listening.judge.interrupt(), Some(130));
}

#[test]
fn a_whole_contest_gets_a_folder_of_its_own() {
    let folder = Folder::new();
    let mut listening = Listening::start(&folder, "--once --into inbox");
    for name in ["A", "B", "C"] {
        let mut task = task(name);
        task["batch"] = json!({"id": "shared", "size": 3});
        listening.send(&task, "made inbox/site-round-1/");
    }
    assert_eq!(listening.judge.status(), Some(0));
    assert_eq!(names(&folder, "inbox/site-round-1"), ["a", "b", "c"]);
    folder.judge("contest start inbox/site-round-1").exits(0).says("site-round-1\n").says("C  c");
}

#[test]
fn named_files_and_interaction_are_honoured() {
    let folder = Folder::new();
    let mut listening = Listening::start(&folder, "");
    let mut files = task("files");
    files["input"] = json!({"type": "file", "fileName": "sum.in"});
    files["output"] = json!({"type": "file", "fileName": "sum.out"});
    listening.send(&files, "made files");
    let body = r#"long a, b; fscanf(fopen("sum.in", "r"), "%ld %ld", &a, &b); fprintf(fopen("sum.out", "w"), "%ld", a + b);"#;
    folder.write("files/main.c", c_main(body)).expect("files/main.c", "AC");
    let mut talk = task("talk");
    talk["interactive"] = json!(true);
    listening.send(&talk, "the problem is interactive");
    folder.judge("test talk/main.c").exits(2).says("is interactive; play it by hand");
}

#[test]
fn what_a_page_says_stays_plain_text_in_one_folder() {
    let folder = Folder::new();
    let mut listening = Listening::start(&folder, "--into inbox");
    let mut odd = task("../../x\"\nchecker = \"y\u{1b}[2J\u{7f}");
    odd["group"] = json!("/..");
    odd["batch"]["size"] = json!(2);
    odd["input"] = json!({"type": "file", "fileName": "../../z"});
    odd["timeLimit"] = json!(-5);
    odd["memoryLimit"] = json!(null);
    assert!(!listening.send(&odd, "must be a plain name").contains('\u{1b}'));
    assert_eq!(names(&folder, ""), ["inbox", "running.log"]);
    assert_eq!(names(&folder, "inbox/contest"), ["x-checker-y-2j"]);
    folder
        .judge("show inbox/contest/x-checker-y-2j")
        .exits(0)
        .says("2 s · 1024 MiB · compared by lines");
}

#[test]
fn bad_requests_are_refused_and_the_next_good_one_is_taken() {
    let folder = Folder::new();
    let mut listening = Listening::start(&folder, "");
    let stalled = listening.open("POST / HTTP/1.1\r\nContent-Length: 100\r\n\r\n{");
    let body = task("a").to_string();
    let origins =
        ["https://example.com", "null", "http://localhost:3000", "https://moz-extension.example"];
    for header in origins.map(|origin| format!("Origin: {origin}\r\n")) {
        assert_eq!(listening.post_with(&header, &body), "403", "{header}");
    }
    assert_eq!(listening.post_with("Host: localhost.example.com\r\n", &body), "403");
    for body in ["", "{", "[]", r#"{"name": "a"}"#] {
        assert_eq!(listening.post_with("", body), "400", "{body}");
    }
    let long_head = format!("POST / HTTP/1.1\r\nX: {}", "x".repeat(40_000));
    let requests = [
        ("GET / HTTP/1.1\r\n\r\n", "405"),
        ("POST / HTTP/1.1\r\n\r\n", "411"),
        ("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", "413"),
        ("\0\0\0\r\n", "400"),
        (&long_head, "431"),
    ];
    for (request, expected) in requests {
        assert_eq!(status(listening.open(request)), expected);
    }
    listening.send(&task("good"), "made good");
    assert_eq!(status(stalled), "408");
    assert_eq!(names(&folder, ""), ["good", "running.log"]);
    folder.judge(&format!("listen --port {}", listening.address.port())).exits(2).says("is in use");
}

#[test]
fn cases_saved_by_cph_are_found_for_their_own_source() {
    let folder = Folder::new();
    let mut saved = task("A. Sum");
    saved["tests"].as_array_mut().unwrap().extend([
        json!({"input": "7 7", "output": "", "id": 3}),
        json!({"input": "", "output": ""}),
    ]);
    saved["srcPath"] = json!(folder.path("work/a.c"));
    folder.write("work/a.c", printing("a + b")).write("work/b.c", printing("a + b"));
    folder.write("work/.cph/.a.c_0123abcd.prob", format!("\u{feff}{saved}"));
    folder.write("work/.cph/.a.c_ffff.prob", task("Left by a move").to_string());
    folder.write("work/.cph/.a.c_old.c_0123.prob", "another source's");
    let run = folder.test("work/a.c");
    assert_eq!(
        (&run["problem"], each(&run["cases"], "verdict")),
        (&json!("A. Sum"), json!(["AC", "AC", "UNCHECKED"]))
    );
    folder.judge("submit work/a.c").exits(0).says("1.5 s · 256 MiB");
    folder.judge("test work/b.c").exits(2).says("no test cases");
    folder
        .write("work/.cph/.b.c_0123.prob", "{")
        .judge("test work/b.c")
        .exits(2)
        .says(".b.c_0123.prob");
}
