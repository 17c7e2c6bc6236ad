//! Rosters, lateness, marks by hand, feedback, and grading a part of a class again.

use crate::class::{course, right, squaring};
use crate::common::Folder;
use crate::needs_isolation;
use serde_json::{Value, json};

fn csv(folder: &Folder, name: &str) -> Vec<String> {
    folder.read(name).trim_start_matches('\u{feff}').lines().map(String::from).collect()
}

/// Each student's name and score.
fn scores(folder: &Folder) -> Value {
    let book: Value = serde_json::from_str(&folder.read("book.json")).unwrap();
    let students = book["students"].as_array().unwrap().iter();
    students.map(|sheet| (sheet["student"].as_str().unwrap(), sheet["score"].clone())).collect()
}

#[test]
fn moodles_worksheet_is_filled_in_and_its_feedback_laid_out() {
    needs_isolation!();
    let folder = course();
    folder.write("class/Student A_101_assignsubmission_file/twice.c", right());
    folder.write("class/Student A_102_assignsubmission_file/twice.c", squaring());
    folder.write("class/Student X_109_assignsubmission_file/twice.c", "");
    folder.write("class/marks.toml", "deadline = 2025-01-02\nlate_penalty = 50\n[students.'Participant 102']\ncomment = '=a < b'");
    let heading = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Feedback comments";
    folder.write(
        "sheet.csv",
        format!(
            "\u{feff}{heading}\n\
        Participant 101,Student A,Submitted,,100.00,\"Friday, 3 January 2025, 12:10 AM\",\n\
        Participant 102,Student A,Submitted,,100.00,\"Thursday, 2 January 2025, 11:59 PM\",\n\
        Participant 103,Student B,No submission,,100.00,-,\n"
        ),
    );
    folder
        .judge("grade p class --roster sheet.csv --csv sheet.csv")
        .exits(2)
        .says("is your own file");
    let ran = folder.judge("grade p class --roster sheet.csv --csv out.csv --feedback pages");
    ran.exits(0)
        .says("1 submission fits nobody on the roster: Student X_109")
        .says("nothing was handed in");
    assert_eq!(
        csv(&folder, "out.csv"),
        [
            heading,
            "Participant 101,Student A,Submitted,50,100.00,\"Friday, 3 January 2025, 12:10 AM\",",
            "Participant 102,Student A,Submitted,42.86,100.00,\"Thursday, 2 January 2025, 11:59 PM\",'=a &lt; b",
            "Participant 103,Student B,No submission,0,100.00,-,",
        ]
    );
    let page = folder.read("pages/Student A_102_assignsubmission_file_/feedback.html");
    assert!(
        page.contains("3 of 7 points") && page.contains("=a &lt; b") && page.contains("n * n"),
        "{page}"
    );
    assert!(page.contains("this check is hidden") && !page.contains("expected &quot;6"), "{page}");
}

#[test]
fn canvass_gradebook_keeps_only_the_assignments_column() {
    needs_isolation!();
    let folder = course();
    folder.write("class/astudent_LATE_1001_50001_twice.c", right());
    folder.write(
        "canvas.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Lab 1 (2),Current Score\n\
        \x20   Points Possible,,,,,5.00,14.00,(read only)\n\"A, Student\",1001,s1,sa,X,4.00,,80\n\
        \"B, Student\",1002,s2,sb,X,3.00,,60\n\"Student, Test\",9,,t,X,,,\n",
    );
    let ran = folder.judge(
        "grade p class --roster canvas.csv --column 'lab 1' --deadline 2025-01-02 --csv out.csv",
    );
    ran.exits(0).says("1 day late").says("marked late by Canvas");
    assert_eq!(
        csv(&folder, "out.csv"),
        [
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (2)",
            "    Points Possible,,,,,14.00",
            "\"A, Student\",1001,s1,sa,X,14",
            "\"B, Student\",1002,s2,sb,X,0",
        ]
    );
    folder.judge("grade p class --roster canvas.csv --csv out.csv").says("a new column");
    assert_eq!(
        csv(&folder, "out.csv")[1..3],
        ["    Points Possible,,,,,7", "\"A, Student\",1001,s1,sa,X,7"]
    );
}

#[test]
fn a_plain_roster_is_read_however_a_spreadsheet_saved_it() {
    needs_isolation!();
    let folder = course();
    folder.write("class/Student E\u{301}/twice.c", right()).write("class/0042.c", squaring());
    let text = "ID;Name\r\n1;\"É, Student\"\r\n42;Student B\r\n;\r\n3;Student C\r\n";
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 5] = [
        text.replace(';', ",").into(),
        format!("\u{feff}sep=;\r\nClass 1, autumn\r\n{text}").into(),
        text.replace("\r\n", "\r").into(),
        utf16(&text.replace(';', "\t")),
        text.chars().map(|character| character as u8).collect(),
    ];
    for form in forms {
        folder
            .write("roster.csv", form)
            .judge("grade p class --roster roster.csv --csv out.csv")
            .exits(0);
        let rows = csv(&folder, "out.csv");
        assert!(
            rows[1].starts_with("0042,3,") && rows[1].ends_with(",42,Student B,0,0,0,"),
            "{rows:?}"
        );
        assert!(rows[2].starts_with("Student C,0,7,nothing was handed in,"), "{rows:?}");
        assert!(
            rows[3].starts_with("Student E\u{301},7,") && rows[3].contains(",1,\"É, Student\","),
            "{rows:?}"
        );
    }
    folder
        .write("roster.csv", "a,b\n1,2")
        .judge("grade p class --roster roster.csv")
        .exits(2)
        .says("no column `id` or `name`");
    folder
        .write("roster.csv", "PK\x03\x04\0")
        .judge("grade p class --roster roster.csv")
        .exits(2)
        .says("save it as CSV");
}

#[test]
fn the_marks_file_gives_penalties_extensions_and_marks_by_hand() {
    needs_isolation!();
    let folder = course();
    for (name, time) in [
        ("a", "02-12-10"),
        ("b", "03-12-30"),
        ("c", "03-12-30"),
        ("d", "02-11-00"),
        ("e", "09-00-00"),
    ] {
        let source = if name == "d" { squaring() } else { right() };
        folder.write(format!("class/L_{name}_attempt_2025-01-{time}-00_twice.c"), source);
    }
    let marks = "deadline = '2025-01-02 12:00'\ngrace = '15m'\nlate_penalty = 10\n[students]\n\
        c.extension = 2025-01-03\nd = { checks = { 'doubles 3' = 2 }, adjustment = -0.5 }\nE.score = 1\nf.score = 1\n";
    folder.write("marks.toml", marks);
    for _ in 0..2 {
        let ran = folder.judge("grade p class --marks marks.toml --json book.json");
        ran.exits(0).says("2 days late (-1.4)").says("the marks for \"f\" fit no student");
        assert_eq!(scores(&folder), json!({"a": 7.0, "b": 5.6, "c": 7.0, "d": 4.5, "e": 1.0}));
    }
    assert_eq!(folder.read("marks.toml"), marks);
    folder
        .write("marks.toml", "late_penalty = 10")
        .judge("merge book.json --marks marks.toml --json book.json")
        .exits(0);
    assert_eq!(scores(&folder), json!({"a": 7.0, "b": 7.0, "c": 7.0, "d": 3.0, "e": 7.0}));
    for (text, cause) in [
        ("students.a.checks.x = 1", "no check is called"),
        ("deadline = 'soon'", "is not a time"),
        ("penalty = 1", "line 1"),
    ] {
        folder
            .write("marks.toml", text)
            .judge("grade p class --marks marks.toml")
            .exits(2)
            .says(cause);
    }
}

#[test]
fn one_student_or_a_late_batch_goes_into_the_gradebook() {
    needs_isolation!();
    let folder = course();
    folder
        .write("class/a.c", squaring())
        .write("class/b.c", squaring())
        .write("roster.csv", "name\na\nb\nc\n");
    let grade = |arguments: &str| folder.judge(&format!("grade p {arguments} --csv out.csv"));
    grade("class --roster roster.csv --json book.json").exits(0);
    folder.write("class/a.c", right()).write("class/b.c", right()).write("late/c.c", right());
    grade("class --student a").exits(2).says("would lose the other students");
    grade("class --student a --json book.json").exits(2).says("was made with --roster");
    grade("class --student z --json book.json").exits(2).says("no student is called");
    grade("class --student a --roster roster.csv --json book.json").exits(0);
    assert_eq!(scores(&folder), json!({"a": 7.0, "b": 3.0, "c": 0.0}));
    grade("late --update --roster roster.csv --json book.json").exits(0);
    assert_eq!(scores(&folder), json!({"a": 7.0, "b": 3.0, "c": 7.0}));
    folder.write("p/checks.yaml", "checks: [{name: a, steps: [exists]}]");
    grade("late --update --roster roster.csv --json book.json").exits(2).says("other checks");
    assert_eq!(csv(&folder, "out.csv").len(), 4);
}

#[test]
fn identical_work_is_flagged_and_tidy_folders_hold_what_was_graded() {
    needs_isolation!();
    let folder = course();
    folder
        .write("class/a/deep/Twice (1).c", right())
        .write("class/b.c", right().replace('\n', "\r\n\t"))
        .write("class/c.c", squaring());
    let book =
        folder.judge("grade p class --tidy tidy --format json --html page.html").exits(0).json();
    assert_eq!(book["identical"], json!([["a", "b"]]));
    assert_eq!(folder.path("tidy/a").read_dir().unwrap().count(), 1);
    assert_eq!(folder.read("tidy/a/twice.c"), right());
    assert!(folder.read("page.html").contains("printf(&quot;%d\\n&quot;, n * n)"));
    folder.judge("grade p class --tidy class").exits(2);
    folder.judge("grade p class --tidy p").exits(2).says("holds other files");
}

#[test]
fn names_stay_as_they_are_written() {
    needs_isolation!();
    let folder = course();
    let names = ["山田\u{3000}太郎", "علی\u{200c}رضا", "Vie\u{323}\u{302}t"];
    for name in names {
        folder.write(format!("class/{name}/twice.c"), "");
    }
    folder.judge("grade p class --csv out.csv --html out.html").exits(0);
    assert!(names.iter().all(
        |name| folder.read("out.csv").contains(name) && folder.read("out.html").contains(name)
    ));
}

#[test]
fn gradescope_and_junit_reports_keep_hidden_details_hidden() {
    let folder = course();
    folder.write("twice.c", squaring());
    let results = folder.judge("check p twice.c --format gradescope").exits(1).json();
    assert_eq!(results["score"], 3.0);
    let hidden = &results["tests"][3];
    assert_eq!(
        (&hidden["score"], &hidden["max_score"], &hidden["status"]),
        (&0.0.into(), &4.0.into(), &"failed".into())
    );
    assert_eq!(
        hidden["output"].as_str().unwrap().trim(),
        "this check is hidden, so its details are not shown"
    );
    let ran = folder.judge("check p twice.c --format junit");
    ran.exits(1).says(r#"tests="4" failures="1""#).says(r#"name="doubles 3""#);
}
