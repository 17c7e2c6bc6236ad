//! `judge submit` and `judge history`.

use crate::common::{Folder, Ran, c_main};
use crate::support::{Running, SECRET_ANSWER, each, json, printing, with_problems};
use serde_json::json;

#[test]
fn an_attempt_is_recorded_with_its_figures() {
    let folder = with_problems();
    let submitted = json(&folder, "submit lucky.c -p set/sum --as one");
    assert_eq!((&submitted["schema"], &submitted["runs"][0]["verdict"]), (&json!(1), &json!("WA")));
    let listed = json(&folder, "history --as one");
    let recorded = &listed["submissions"][0];
    assert_eq!(*recorded, submitted["submission"]);
    let fields = ["id", "user", "problem", "verdict", "language", "size", "passed", "cases"];
    let size = folder.read("lucky.c").len();
    assert_eq!(
        json!(fields.map(|key| &recorded[key])),
        json!([1, "one", "sum", "WA", "c", size, 1, 2])
    );
    assert!(recorded["memory_kib"].as_u64().unwrap() > 0);
}

#[test]
fn source_and_report_outlive_their_files_and_the_cache() {
    let folder = with_problems();
    let source = [b"\xEF\xBB\xBF// caf\xE9 \x1b[2J\r\n", printing("3").as_bytes()].concat();
    folder.write("odd.c", &source);
    folder.judge("submit odd.c -p set/sum").exits(1);
    std::fs::remove_dir_all(folder.path("set")).unwrap();
    folder.write("odd.c", "").judge("clean").exits(0);
    let shown = folder.judge("history 1");
    shown.exits(0).says(r"// caf\xE9 \x1B[2J").says(SECRET_ANSWER).says("wrong answer on secret/1");
    assert!(!shown.stdout.contains("whole output"));
    assert_eq!(folder.command("history 1 --source").output().unwrap().stdout, source);
    assert_eq!(
        each(&json(&folder, "history 1")["runs"][0]["cases"], "verdict"),
        json!(["AC", "WA"])
    );
    folder.judge("history 2").exits(2).says("there is no submission 2");
}

#[test]
fn history_is_ones_own_unless_asked() {
    let folder = with_problems();
    folder.judge("history").exits(0).says("no submissions");
    let odd = "x'); DROP TABLE submissions; --";
    let mut by_variable = folder.command("submit right.c -p set/sum");
    by_variable.env("JUDGE_USER", odd);
    Ran::of(by_variable).exits(0);
    folder.judge("submit broken.c -p set/sum --as two").exits(1).says("CE");
    folder.judge("submit right.c -p set/other --as two").exits(0);
    let ids = |flags: &str| each(&json(&folder, &format!("history {flags}"))["submissions"], "id");
    assert_eq!(ids("--all"), json!([1, 2, 3]));
    assert_eq!(ids(&format!("--as \"{odd}\"")), json!([1]));
    assert_eq!(ids("--as two -p sum"), json!([2]));
    assert_eq!(ids("--all -n 2"), json!([2, 3]));
    folder.judge("history --all -n 2").says("the latest 2");
    folder.judge("history 2").says("broken.c:1").says("compile error");
}

#[test]
fn what_cannot_be_judged_is_not_recorded() {
    let folder = with_problems();
    folder.write("notes.txt", "");
    let mistakes = [
        ("gone.c -p set/sum", "gone.c"),
        ("notes.txt -p set/sum", "names no language"),
        ("right.c -p gone", "gone"),
        ("right.c", "no test cases"),
        ("-p scrabble", "name the file"),
        ("right.c -p set/sum --as ' '", "a user's name"),
    ];
    for (arguments, message) in mistakes {
        folder.judge(&format!("submit {arguments}")).exits(2).says(message);
    }
    assert_eq!(json(&folder, "history --all")["submissions"], json!([]));
}

#[test]
fn a_source_edited_while_judged_or_interrupted_is_not_recorded() {
    let folder = Folder::with_case("", "");
    folder.write("slow.c", c_main("sleep(2);"));
    let mut submitting = Running::start(&folder, "submit slow.c");
    submitting.until("1 case");
    folder.write("slow.c", c_main("sleep(1); sleep(1);"));
    submitting.until("changed while it was being judged");
    assert_eq!(submitting.status(), Some(2));
    let mut submitting = Running::start(&folder, "submit slow.c");
    submitting.until("1 case");
    assert_eq!(submitting.interrupt(), Some(130));
    assert_eq!(json(&folder, "history --all")["submissions"], json!([]));
}

#[test]
fn a_source_saved_unchanged_while_judged_gets_its_true_verdict() {
    crate::needs!("python3");
    let folder = Folder::new();
    for number in 1..=4 {
        folder.write(format!("tests/{number}.in"), "1").write(format!("tests/{number}.out"), "1");
    }
    let source = "import time\ntime.sleep(0.4)\nprint(input())\n";
    folder.write("a.py", source);
    let mut submitting = Running::start(&folder, "submit a.py -j 1");
    submitting.until("AC  1");
    folder.write("a.tmp", source);
    std::fs::rename(folder.path("a.tmp"), folder.path("a.py")).unwrap();
    assert_eq!(submitting.status(), Some(0));
    assert_eq!(each(&json(&folder, "history")["submissions"], "verdict"), json!(["AC"]));
}

#[test]
fn a_recorded_report_is_drawn_for_the_readers_terminal() {
    let folder = with_problems();
    folder.write("odd.c", c_main(r#"puts("caf\xE9");"#));
    let submitted = folder.judge("submit odd.c -p set/sum --diff side-by-side -t 3").screen();
    let report: Vec<&str> = submitted
        .lines()
        .filter(|line| !line.contains("whole output") && !line.contains("recorded as"))
        .collect();
    let recalled = folder.judge("history 1 --diff side-by-side").screen();
    assert!(recalled.trim_end().ends_with(&report.join("\n")), "{submitted}\n{recalled}");
    assert_ne!(folder.judge("history 1 --diff unified").screen(), recalled);
}
