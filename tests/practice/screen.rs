//! The full screen of `judge watch`, in a real terminal of 80 by 24.

use crate::common::{Folder, JUDGE, PATIENCE, c_main};
use crate::needs;
use insta::assert_snapshot;
use regex::Regex;
use serde_json::json;
use std::io::{Read, Write};
use std::time::{Duration, Instant};

/// A tmux server of this test's own, with a shell in `folder`.
struct Terminal<'a>(&'a Folder);

impl<'a> Terminal<'a> {
    fn running(folder: &'a Folder, arguments: &str) -> Self {
        let terminal = Self(folder);
        terminal.tmux(&["new", "-d", "-x80", "-y24", "env PS1='$ ' HISTFILE= bash --norc"]);
        terminal.keys(&[&format!("stty -g > .before; clear; {JUDGE} {arguments}"), "Enter"]);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut command = self.0.command_of("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.home().join("tmux"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WSL_DISTRO_NAME");
        String::from_utf8(command.args(arguments).output().unwrap().stdout).unwrap()
    }

    fn keys(&self, keys: &[&str]) -> &Self {
        self.tmux(&[&["send-keys"], keys].concat());
        self
    }

    /// Waits until the screen matches `pattern`, and returns it with its figures masked.
    #[track_caller]
    fn shows(&self, pattern: &str) -> String {
        let (wanted, started) = (Regex::new(pattern).unwrap(), Instant::now());
        let figures = Regex::new(r" +[\d.]+ (ms|MiB)\b| +\d+\.\d\d s").unwrap();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if wanted.is_match(&screen) {
                return figures.replace_all(&screen, " [figure]").into_owned();
            }
            assert!(started.elapsed() < PATIENCE / 10, "{pattern:?} is not in:\n{screen}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// The same for a snapshot, which must not catch a frame that is only half drawn.
    #[track_caller]
    fn settles_on(&self, pattern: &str) -> String {
        let mut screen = self.shows(pattern);
        for _ in 0..20 {
            std::thread::sleep(Duration::from_millis(500));
            if std::mem::replace(&mut screen, self.shows(pattern)) == screen {
                break;
            }
        }
        screen
    }

    #[track_caller]
    fn is_restored_after(&self, status: i32) {
        self.shows(r"(?m)^\$$");
        self.keys(&["s=$?; stty -g | cmp - .before && echo restored $s", "Enter"]);
        self.shows(&format!("restored {status}\n"));
        assert_eq!(self.tmux(&["display", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

fn import(address: &str, letter: char, answer: &str) {
    let body = json!({
        "name": format!("{letter}. Task"),
        "url": format!("https://codeforces.com/contest/2099/problem/{letter}"),
        "timeLimit": 2000,
        "tests": [{ "input": "1 2\n", "output": answer }],
    })
    .to_string();
    let mut stream = std::net::TcpStream::connect(address).unwrap();
    let head = format!("POST / HTTP/1.1\r\nHost: {address}\r\nContent-Type: application/json");
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
}

fn printing(expression: &str) -> String {
    c_main(&format!(r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", {expression});"#))
}

#[test]
fn a_round_from_import_to_the_clipboard() {
    needs!("tmux");
    let folder = Folder::new();
    folder.write("judge.toml", "include = ['lib']").write("lib/sum.h", "#define SUM (a + b)");
    let terminal = Terminal::running(&folder, "watch --listen --port 0 --lang c");
    let welcome = terminal.shows("Listening on");
    let address = Regex::new(r"127[\d.]+:\d+").unwrap().find(&welcome).unwrap().as_str();
    for (letter, answer) in "ABCDE".chars().zip(["3\n", "2\n", "1\n", "-1\n", "0\n"]) {
        import(address, letter, answer);
    }
    terminal.shows(r"\[a\] WA +b +WA +c +WA +d +WA +e +WA");

    for (letter, expression) in [("b", "a * b"), ("c", "a"), ("d", "a - b"), ("e", "a / b")] {
        folder.write(format!("2099/{letter}/main.c"), printing(expression));
        terminal.shows(&format!(r"\[{letter}\] AC"));
    }
    folder.write("2099/a/main.c", "int main( {");
    terminal.shows(r"(?s)\[a\] CE.*error");
    folder.write("2099/a/main.c", format!("#include <sum.h>\n{}", printing("SUM")));
    assert_snapshot!(terminal.settles_on(r"\[a\] AC"));

    terminal.keys(&["c"]).shows("(?s)copy the bundle: done.*copied to tmux");
    assert!(terminal.tmux(&["show-buffer"]).starts_with("#define SUM"));
    terminal.keys(&["s"]).shows("submit 2099/a/main.c. y or n");
    terminal.keys(&["y"]).shows("submit: done");
    folder.judge("history").says("AC");
    terminal.keys(&["q"]).is_restored_after(0);
}

#[test]
fn cases_are_added_edited_and_accepted() {
    needs!("tmux");
    let folder = Folder::new();
    folder.write("a.c", printing("a + b")).write("b.c", printing("a"));
    let terminal = Terminal::running(&folder, "watch");
    terminal.shows("no test cases");
    terminal.keys(&["a", "20 22", "Tab", "41"]);
    assert_snapshot!(terminal.settles_on(r"(?s)b.c +!.*20 22 .*41"));
    terminal.keys(&["C-s"]).shows(r#"expected "41", got "42""#);

    terminal.keys(&["o"]).shows("replace the answer of user-1");
    terminal.keys(&["n"]).shows("←→ problem");
    assert_eq!(folder.read("a.c.tests/user-1.out"), "41\n");
    terminal.keys(&["o", "y"]).shows(r"\[a.c\] AC");

    terminal.keys(&["e", "1", "C-s"]).shows(r#"expected "42", got "142""#);
    assert_eq!(folder.read("a.c.tests/user-1.in"), "120 22\n");
    terminal.keys(&["Right"]).shows(r"(?s)\[b.c\] !.*no test cases");
    terminal.keys(&["C-c"]).is_restored_after(130);
}

#[test]
fn the_debug_build_and_a_stress_test_are_a_key_away() {
    needs!("tmux");
    let folder = Folder::with_case("2147483647 1\n", "-2147483648\n");
    folder.write("a.c", printing("a == 7 ? 0 : a + b")).write("brute.c", printing("a + b"));
    folder.write("gen.c", c_main(r#"printf("%d 1\n", atoi(argv[1]) % 10);"#));
    let terminal = Terminal::running(&folder, "watch a.c");
    terminal.shows(r"\] AC");
    terminal.keys(&["d"]).shows(r"(?s)\] RE.*debug build.*overflow");
    terminal.keys(&["d"]).shows(r"\] AC");
    terminal.keys(&["t"]).shows(r"(?s)\] WA.*stress test: did not pass");
    terminal.keys(&["Escape"]).shows("1 of 2 passed");
}

#[test]
fn a_long_failure_scrolls_and_a_signal_frees_the_terminal() {
    needs!("tmux");
    let folder = Folder::with_case("", "1\n");
    let body = r#"for (int i = 0; i < 40; i++) fprintf(stderr, "\033[2Jline %d\n", i), puts("2");"#;
    folder.write("a.c", c_main(body));
    let terminal = Terminal::running(&folder, "watch");
    terminal.shows(r"(?s)WA.*more below");
    terminal.keys(&["PageDown", "PageDown"]).shows(r"\\x1B\[2Jline 39");
    terminal.keys(&["C-z"]).shows("Stopped");
    terminal.keys(&["jobs -p > .id; clear; fg", "Enter"]).shows("q quit");
    assert!(folder.command_of("kill").arg(folder.read(".id").trim()).status().unwrap().success());
    terminal.is_restored_after(130);
}

#[test]
fn listening_needs_a_terminal_and_a_folder() {
    let folder = Folder::new();
    folder.judge("watch --listen").exits(2).says("judge listen");
    folder.judge("watch a.c --listen").exits(2).says("takes a folder");
}
