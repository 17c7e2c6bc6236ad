//! A .cs50.yml means what it means to check50.

use crate::common::{Folder, c_main};
use crate::{marks, needs};

const SIMPLE: &str = include_str!("simple.cs50.yml");

#[test]
fn simple_checks_get_check50s_verdicts() {
    let folder = Folder::new();
    folder.write("p/.cs50.yml", SIMPLE);
    for name in ["needed.txt", "kept.md", "sub/kept.md", "dropped.md", "other.txt"] {
        folder.write(format!("work/{name}"), "");
    }
    let report = folder.judge("check p work --format check50").exits(1).json();
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        results.len(),
        SIMPLE.matches("\n    passes").count() + SIMPLE.matches("\n    fails").count()
    );
    for result in results {
        let description = result["description"].as_str().unwrap();
        assert_eq!(result["passed"], description.starts_with("passes"), "{result:#}");
        assert_eq!(result["name"], description.replace([' ', '-'], "_"));
    }
}

#[test]
fn a_required_file_is_named_when_missing() {
    let folder = Folder::new();
    folder.write("p/.cs50.yml", SIMPLE).write("work/other.md", "");
    let ran = folder.judge("check p work --format json");
    assert!(marks(&ran.exits(1).json()).chars().all(|mark| mark == 's'));
    ran.says("needed.txt was not found among: other.md");
}

#[test]
fn faults_get_a_clear_message() {
    let folder = Folder::new();
    let faults = [
        ("check50: {checks: ../mine.py}", "is not within the folder"),
        ("submit50: true", "no `check50` section"),
        ("check50:\n  checks:\n    a:\n      run: ls", "line 4: expected a list"),
        ("check50: {checks: {a: [{run: ls, stderr: x}]}}", "`stderr` is not one of"),
        ("check50: {checks: {a: [{stdin: x}]}}", "needs `run`"),
        ("check50: {files: [a.c], checks: {a: [{run: ls}]}}", "needs !exclude"),
    ];
    for (text, cause) in faults {
        folder.write("p/.cs50.yaml", text).judge("check p").exits(2).says(".cs50.yaml").says(cause);
    }
}

#[test]
fn commands_find_the_cs50_library() {
    needs!("make");
    let folder = Folder::new();
    let checks = "check50:
      checks:
        make: [{run: make hello, exit: 0}, {run: ./hello, stdin: Ada, stdout: 'hi, Ada'}]
        cc: [{run: cc hello.c -lcs50 && ./a.out, stdin: Bo, stdout: 'hi, Bo'}]";
    let source = c_main(r#"printf("hi, %s\n", get_string("Name: "));"#);
    folder.write("p/.cs50.yml", checks).write("hello.c", format!("#include <cs50.h>\n{source}"));
    folder.judge("check p").exits(0);
}

#[test]
fn commands_find_the_interpreter_on_the_users_path() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("p/.cs50.yml", "check50: {checks: {a: [{run: python3 src/a.py, stdout: 3}]}}");
    folder.write("work/src/a.py", "print(1 + 2)").judge("check p work").exits(0);
}
