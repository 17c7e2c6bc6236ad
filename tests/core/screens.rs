//! What people and programs read.

use crate::common::{Folder, Ran, c_main};
use insta::assert_snapshot;

fn printing(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with_case("4\n1 2 3 4\n", answer);
    folder.write("printed", output);
    folder
}

const COMMAND: &str = "test -c 'cat printed'";

fn at_width(folder: &Folder, columns: usize, flags: &str) -> Ran {
    let mut command = folder.command(&format!("{COMMAND} {flags}"));
    command.env("COLUMNS", columns.to_string());
    Ran::of(command)
}

#[test]
fn a_difference_is_unified_when_narrow_and_side_by_side_when_wide() {
    let folder = printing(
        "start\n雪だるま sum 10 max 4\nsame\nmissing\nend\n",
        "start\n雪だるま sum 11 max 4\nsame\nend\n",
    );
    assert_snapshot!("unified", at_width(&folder, 80, "").screen());
    assert_snapshot!("side_by_side", at_width(&folder, 160, "").screen());
    assert_snapshot!(
        "coloured",
        at_width(&folder, 80, "--color always").screen().replace('\x1b', "^")
    );
}

#[test]
fn hidden_characters_never_reach_the_terminal() {
    let nasty = "\x1b[2J\x07\u{9b}\u{202e}\u{200b}\x7f";
    let folder = Folder::new();
    folder
        .write(format!("tests/{nasty}.in"), nasty)
        .write(format!("tests/{nasty}.out"), "a\tb")
        .write(format!("tests/x{nasty}.ans"), "");
    for format in ["text", "json", "junit"] {
        let ran = folder.judge(&format!("test -c 'tee /dev/stderr' --format {format}"));
        let is_raw = |c: char| {
            (c.is_control() && c != '\n')
                || (format != "json" && matches!(c, '\u{202e}' | '\u{200b}'))
        };
        assert!(!ran.exits(1).stdout.contains(is_raw) && !ran.stderr.contains(is_raw), "{ran:?}");
    }
    assert_snapshot!(printing("a b\n", "a\u{a0}b\x1b[2J\0\n").judge(COMMAND).screen());
}

#[test]
fn huge_differences_stay_small_and_the_output_is_kept() {
    let numbers = |from: u32, separator: &str| {
        (from..from + 1_000_000).map(|n| n.to_string() + separator).collect::<String>()
    };
    let long_line = numbers(0, " ");
    for (answer, output) in [
        (numbers(0, "\n"), numbers(7, "\n")),
        (long_line.clone(), long_line.replace(" 700000 ", " 7 ")),
    ] {
        let ran = printing(answer, &output).judge(COMMAND);
        assert!(ran.stdout.len() < 2000, "{}", ran.stdout);
    }
    let folder = printing("", &long_line);
    let ran = folder.judge(COMMAND);
    let kept = ran.stdout.lines().find_map(|line| line.strip_prefix("  whole output: ")).unwrap();
    assert_eq!(folder.read(kept), long_line);
}

#[test]
fn lines_of_a_difference_fit_the_terminal() {
    let start = "雪x ".repeat(200);
    let folder =
        printing(format!("{start}1 {start}\n{start}"), format!("{start}2 {start}\n{start}"));
    for (columns, flags) in [(60, ""), (80, "--diff side-by-side"), (161, "")] {
        let ran = at_width(&folder, columns, flags);
        let rows: Vec<&str> = ran.stdout.lines().filter(|line| line.contains('雪')).collect();
        assert!(
            !rows.is_empty()
                && rows.iter().all(|row| unicode_width::UnicodeWidthStr::width(*row) <= columns),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn a_near_miss_is_named() {
    printing("1 2\n", "1  2\n").judge(COMMAND).says("only spacing").says("1··2");
    printing("YES\n", "Yes\n").judge(COMMAND).says("only letter case");
    printing("0.666667\n", "0.667\n").judge(COMMAND).says("only the rounding");
}

#[test]
fn a_crash_shows_stderr() {
    let folder = Folder::with_case("5\n", "");
    folder.write("a.c", c_main(r#"puts("so far"); fputs("out of luck\n", stderr); return 3;"#));
    assert_snapshot!(folder.write("judge.toml", "explain = false").judge("test a.c").screen());
}

#[test]
fn the_rerun_command_runs_that_case_alone_under_the_same_rules() {
    let folder = Folder::with_case("A", "a");
    folder.write("tests/-it's [2].in", "B").write("tests/-it's [2].out", "c");
    let first = folder.judge("test -c cat --ignore-case -t 3");
    let command =
        first.stdout.lines().find_map(|line| line.strip_prefix("  re-run: judge ")).unwrap();
    folder.judge(command).exits(1).says("1 case · 3 s").says("any letter case").says("-it's [2]");
}

#[test]
fn a_pipe_gets_no_colour_and_no_progress() {
    let ran = printing("1", "2").judge(COMMAND);
    assert!(!ran.stdout.contains('\x1b') && ran.stderr.is_empty());
}

#[test]
fn json_has_the_promised_fields() {
    let mut report = printing("1\n", "2\n")
        .judge(&format!("{COMMAND} --format json --sandbox off"))
        .exits(1)
        .json();
    for key in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(report["runs"][0]["cases"][0][key].take().as_f64().unwrap() > 0.0);
    }
    let message = r#"line 1, column 1: expected "1", got "2""#;
    let expected = serde_json::json!({"schema": 1, "runs": [{
        "problem": "project", "solution": "cat printed", "language": null, "verdict": "WA", "score": null, "message": message, "isolation": [],
        "cases": [{"name": "1", "verdict": "WA", "cpu_ms": null, "wall_ms": null, "memory_kib": null, "message": message}],
    }]});
    assert_eq!(report, expected);
}

#[test]
fn junit_is_well_formed_and_a_compile_error_fails_it() {
    let folder = printing("<a>", "]]>&\"\0");
    folder.write("a.c", "not C");
    for (command, kind) in [(COMMAND, "WA"), ("test a.c", "CE")] {
        let ran = folder.judge(&format!("{command} --format junit"));
        let document = roxmltree::Document::parse(&ran.stdout).unwrap();
        let attribute = |element: &str, name: &str| {
            document.descendants().find(|node| node.has_tag_name(element)).unwrap().attribute(name)
        };
        assert_eq!(
            (attribute("testsuite", "failures"), attribute("failure", "type")),
            (Some("1"), Some(kind))
        );
    }
}

#[test]
fn the_rerun_command_works_for_names_with_hidden_characters() {
    use std::os::unix::ffi::OsStrExt;
    crate::needs!("bash");
    let folder = Folder::new();
    folder.write("tests/a\u{a0}b.in", "").write("tests/a\u{a0}b.out", "1");
    for name in ["課題\u{3000}1.c".as_bytes(), b"it's\t$x\n.c", b"caf\xE9.c"] {
        let name = std::ffi::OsStr::from_bytes(name);
        folder.write(name, "int main(void) { return 0; }");
        let mut first = folder.command("test");
        first.arg(name);
        let screen = crate::common::Ran::of(first).stdout;
        let (_, rest) = screen.split_once("re-run: judge").unwrap();
        let mut again = folder.command_of("bash");
        let line = format!("\"$0\"{}", rest.lines().next().unwrap());
        again.args(["-c", &line, crate::common::JUDGE]);
        crate::common::Ran::of(again).exits(1).says("wrong answer on");
    }
}
