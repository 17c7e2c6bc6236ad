//! Whole classes: results, files, resuming and shards.

use crate::class::{course, program, right, rows, squaring};
use crate::common::{Folder, JUDGE, Ran, wait_until};
use crate::{marks, needs, needs_isolation};
use std::process::Stdio;

#[test]
fn a_class_of_200_is_graded_correctly() {
    needs_isolation!();
    let folder = course();
    let rare = [
        (program("for (;;);"), "ppfs", 1.0, "CPU time"),
        (program("raise(SIGSEGV);"), "ppfs", 1.0, "SIGSEGV"),
        (program(r#"for (;;) printf("%999d", n);"#), "ppfs", 1.0, "printed more than 1 MiB"),
        (program("while (getchar() != EOF);"), "ppfs", 1.0, "expected \"4\", not nothing"),
        (program("oops"), "pfss", 0.0, "does not compile"),
        (String::new(), "fsss", 0.0, "not found"),
    ];
    let usual = [(right(), "pppp", 7.0, ""), (squaring(), "pppf", 3.0, "not \"9\"")];
    let kind = |index: usize| rare.get(index % 25).unwrap_or(&usual[index % 2]);
    for index in 0..200 {
        let name = if kind(index).0.is_empty() { "notes.txt" } else { "twice.c" };
        folder.write(format!("class/student {index}/{name}"), &kind(index).0);
    }
    let book = folder.judge("grade p class --format json -j 4").exits(0).json();
    assert_eq!(rows(&book).len(), 200);
    for (index, (name, score, reason)) in rows(&book).into_iter().enumerate() {
        let (_, wanted_marks, wanted_score, cause) = kind(index);
        assert_eq!((name, score), (&*format!("student {index}"), *wanted_score), "{reason}");
        assert_eq!(marks(&book["students"][index]), *wanted_marks);
        assert!(reason.contains(cause), "{name}: {reason}");
    }
}

fn small_class() -> Folder {
    let folder = course();
    folder.write("class/=1+1.c", right()).write("class/É, \"b\".c", squaring());
    folder.write("class/c 10/notes.txt", "").write("class/c 9.c", right());
    folder
}

#[test]
fn the_text_and_the_spreadsheet_have_a_row_for_each_student() {
    needs_isolation!();
    let folder = small_class();
    let ran = folder.judge("grade p class --csv class/grades.csv");
    insta::assert_snapshot!(ran.exits(0).stdout);
    let wanted = [
        "\u{feff}student,score,max_score,reason,submission,exists,compiles,doubles 2,doubles 3",
        "'=1+1,7,7,,'=1+1.c,0,1,2,4",
        "c 9,7,7,,c 9.c,0,1,2,4",
        "c 10,0,7,exists: twice.c was not found among: notes.txt,c 10,0,0,0,0",
        r#""É, ""b""",3,7,"doubles 3: expected ""6"", not ""9""","É, ""b"".c",0,1,2,0"#,
        "",
    ];
    assert_eq!(folder.read("class/grades.csv"), wanted.join("\r\n"));
    assert_eq!(folder.judge("grade p class --format csv").stdout, wanted.join("\r\n"));
}

#[test]
fn bad_arguments_are_refused_before_any_work() {
    needs_isolation!();
    let folder = small_class();
    folder
        .judge("grade p class --csv absent/a.csv")
        .exits(2)
        .says("absent/a.csv: cannot be written");
    folder.judge("grade p class --csv a --html a").exits(2).says("named for two reports");
    folder.judge("grade p class --shard 0/2").exits(2).says("K from 1 to N");
    folder.judge("grade p absent").exits(2).says("absent: No such file");
    folder.write("empty/.keep", "").judge("grade p empty").exits(2).says("has no submissions");
    assert!(!folder.home().join("cache/build").exists());
}

#[test]
fn a_student_whose_language_is_missing_gets_no_score() {
    needs_isolation!();
    let folder = Folder::with_case("2\n", "4\n");
    folder.write("judge.toml", "[languages.go]\ntools = ['no-such-go']");
    folder.write("class/a.go", "").write("class/b.c", right());
    let ran = folder.judge("grade . class --format csv");
    ran.exits(2).says("\na,,1,\"not graded: it compiles: Go needs").says("\nb,1,1,");
    // The case that was skipped for want of a build has no points, rather than 0.
    ran.says(",a.go,0,,\r\n");
}

pub fn journals(folder: &Folder) -> Vec<String> {
    let entries = folder.home().join("data/grading").read_dir().into_iter().flatten();
    entries.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

/// A class whose run was interrupted at the third of four students.
fn interrupted() -> Folder {
    let folder = course();
    folder.write("p/problem.toml", "time_limit = 100\n").write("grades.csv", "old");
    folder.write("class/a.c", right()).write("class/b.c", right());
    folder.write("class/c.c", program("sleep(100);")).write("class/d.c", right());
    let mut command = folder.command("grade p class -j 1 --csv grades.csv");
    let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("two are graded", || journals(&folder).concat().matches("\"sheet\"").count() == 2);
    folder.judge("grade p class").exits(2).says("another judge is grading");
    let process = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(process, rustix::process::Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("stopped after 2 of 4"));
    assert_eq!(folder.read("grades.csv"), "old");
    folder.write("class/c.c", right());
    folder
}

#[test]
fn an_interrupted_run_redoes_only_what_is_new() {
    needs_isolation!();
    let folder = interrupted();
    let ran = folder.write("class/b.c", squaring()).judge("grade p class --format json");
    let book = ran.exits(0).says("resumed: 1 student had been graded").json();
    assert_eq!(rows(&book).iter().map(|row| row.1).collect::<Vec<_>>(), [7.0, 3.0, 7.0, 7.0]);
    assert!(journals(&folder).is_empty());
    assert_eq!(folder.judge("grade p class --format json").stdout, ran.stdout);
}

#[test]
fn other_limits_or_a_restart_redo_everyone() {
    needs_isolation!();
    for flags in ["-t 5", "--restart"] {
        assert_eq!(interrupted().judge(&format!("grade p class {flags}")).exits(0).stderr, "");
    }
}

#[test]
fn shards_merge_into_the_whole_and_into_nothing_less() {
    needs_isolation!();
    let folder = small_class();
    for index in 1..=5 {
        folder.judge(&format!("grade p class --shard {index}/5 --json {index}.json")).exits(0);
    }
    for format in ["json", "csv", "html"] {
        let merged =
            folder.judge(&format!("merge 5.json 2.json 3.json 4.json 1.json --format {format}"));
        assert_eq!(
            merged.exits(0).stdout,
            folder.judge(&format!("grade p class --format {format}")).stdout
        );
    }
    folder.judge("merge 1.json 2.json 4.json --csv a.csv").exits(2).says("shard 3/5 is missing");
    folder.judge("merge 1.json 1.json").exits(2).says("holds shard 1/5");
    folder.judge("merge p/checks.yaml").exits(2).says("is not the JSON of `judge grade`");
    folder.judge("grade p class --shard 2/5 -t 1 --json 2.json").exits(0);
    folder.judge("merge 1.json 2.json").exits(2).says("2.json: was graded with other checks");
    folder.write("class/late.c", right()).judge("grade p class --shard 3/5 --json 3.json").exits(0);
    folder.judge("merge 1.json 3.json").exits(2).says("another list of students");
    assert!(!folder.path("a.csv").exists());
}

#[test]
fn a_gradebook_of_the_first_release_is_merged_whole() {
    let written = include_str!("gradebook-0.1.json");
    let folder = Folder::new();
    folder.write("old.json", written);
    assert_eq!(folder.judge("merge old.json --format json").exits(0).stdout, written);
    folder.judge("merge old.json --format html").exits(0).says("./twice").says("- expected");
}

#[test]
fn the_manuals_recipe_runs_under_gnu_parallel() {
    needs!("parallel");
    needs_isolation!();
    let folder = small_class();
    let mut blocks = include_str!("../../docs/grading.md").split("```sh\n");
    let recipe =
        blocks.find(|block| block.starts_with("parallel")).unwrap().split("```").next().unwrap();
    let mut shell = folder.command_of("sh");
    let binaries = std::path::Path::new(JUDGE).with_file_name("");
    shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
    shell.env("HOME", folder.home()).args(["-ec", &recipe.replace("scrabble", "p")]);
    Ran::of(shell).exits(0);
    assert_eq!(folder.read("grades.csv"), folder.judge("grade p class --format csv").stdout);
}
