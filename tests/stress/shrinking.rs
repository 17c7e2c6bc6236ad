use crate::common::wait_until;
use crate::*;
use std::process::Stdio;

fn among_200(twist: &str) -> Folder {
    let folder = with_bug(twist);
    folder.write("gen.c", generator("200", "100000"));
    folder
}

#[test]
fn two_equal_numbers_among_200_are_all_that_is_left() {
    let folder = among_200(PAIRS);
    let found = failure(&folder, "a.c", 1);
    let [count, first, second] = numbers(&found["input"])[..] else { panic!("{found}") };
    assert_eq!((count, first), (2, second));
    assert_eq!(folder.read(text(&found["original_path"])).split_whitespace().count(), 201);
    assert_eq!(found["validated"], false);
    folder.judge("stress a.c").exits(1).says("validity is unchecked");
}

#[test]
fn the_validator_and_the_reference_have_their_say() {
    let folder = among_200(PAIRS);
    folder.write("strict.c", summing("return n < 4;"));
    assert_eq!(numbers(&failure(&folder, "a.c --validator strict.c", 1)["input"])[0], 4);
    folder.write("brute.c", summing("if (n < 6) abort();"));
    assert_eq!(numbers(&failure(&folder, "a.c", 1)["input"])[0], 6);
}

#[test]
fn it_keeps_failing_in_the_same_way() {
    let folder = among_200("if (n < 5) abort(); sum += pairs;");
    let found = failure(&folder, "a.c", 1);
    assert_eq!((text(&found["verdict"]), numbers(&found["input"])[0]), ("WA", 5));
    folder.write("a.c", summing("if (n < 5) abort(); if (pairs) return 9;"));
    let found = failure(&folder, "a.c --no-explain", 1);
    assert_eq!((text(&found["message"]), numbers(&found["input"])[0]), ("exit status 9", 5));
}

#[test]
fn it_can_be_limited_or_left_out() {
    let folder = among_200(PAIRS);
    let found = failure(&folder, "a.c --no-shrink", 1);
    assert_eq!((numbers(&found["input"]).len(), text(&found["shrinking"])), (201, "skipped"));
    let found = failure(&folder, "a.c --shrink-budget 0", 1);
    assert_eq!(found["shrinking"], "out_of_time");
    assert_eq!(folder.read(text(&found["path"])), text(&found["input"]));
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let folder = among_200("");
    let marker = folder.path("reached");
    let stall =
        format!(r#"if (n < 40) {{ fopen("{}", "w"); sleep(100); }} sum++;"#, marker.display());
    folder.write("a.c", summing(&stall));
    let mut command =
        folder.command("stress a.c --sandbox off -j 1 -t 100 --shrink-budget 500 --format json");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until("a small input is tried", || marker.exists());
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let found = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["failure"];
    assert_eq!((text(&found["shrinking"]), numbers(&found["input"])[0]), ("interrupted", 50));
    assert_eq!(folder.read(text(&found["path"])), text(&found["input"]));
}

/// With no generator, and one case of 60 numbers that holds a pair.
fn with_failing_case(line_end: &str) -> Folder {
    let folder = with_bug(PAIRS);
    std::fs::remove_file(folder.path("gen.c")).unwrap();
    let values: Vec<i64> = (1..=60).map(|at| if at == 50 { 70 } else { at * 7 }).collect();
    let words: Vec<String> = values.iter().map(i64::to_string).collect();
    folder.write("tests/big.in", format!("60{line_end}{}{line_end}", words.join(" ")));
    folder.write("tests/big.ans", format!("{}\n", values.iter().sum::<i64>()));
    folder
}

#[test]
fn judge_test_shrinks_a_failing_case() {
    for line_end in ["\n", "\r\n"] {
        let folder = with_failing_case(line_end);
        let run = folder.test("a.c --shrink");
        assert_eq!((text(&run["verdict"]), text(&run["shrunk"]["input"])), ("WA", "2\n7 7\n"));
        assert_eq!(run["shrunk"]["original_path"], "tests/big.in");
        assert_eq!(folder.read("tests/stress-1.ans"), "14\n");
        assert!(folder.test("brute.c --shrink").get("shrunk").is_none());
    }
}

#[test]
fn judge_test_says_why_it_does_not_shrink() {
    let folder = with_failing_case("\n");
    folder.judge("test a.c --shrink -r a.c").exits(1).says("the reference gets WA");
    std::fs::remove_file(folder.path("brute.c")).unwrap();
    folder.judge("test a.c --shrink").exits(1).says("--reference");
    assert!(!folder.path("tests/stress-1.in").exists());
}

#[test]
fn a_given_input_is_shrunk() {
    let folder = with_failing_case("\n");
    assert_eq!(failure(&folder, "a.c --input tests/big.in", 1)["input"], "2\n7 7\n");
    folder.judge("stress brute.c -r brute.c --input tests/big.in").exits(0);
    folder.judge("stress a.c --input absent.in").exits(2).says("absent.in");
}
