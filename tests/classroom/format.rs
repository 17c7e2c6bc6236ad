//! Faults in checks.yaml are the teacher's, and are named before anything runs.

use crate::common::Folder;

#[test]
fn faults_name_the_file_and_the_cause() {
    let folder = Folder::new();
    let of_steps = |steps: &str| format!("checks:\n- name: a\n  steps: [{steps}]\n");
    let faults = [
        (String::new(), "has no checks"),
        ("version: 2\nchecks: []".into(), "has version 2"),
        ("checks: [{name: a, step: []}]".into(), "step"),
        ("checks: [{name: a, needs: a, steps: [build]}]".into(), "no earlier check"),
        ("checks: [{name: a, points: -1, steps: [build]}]".into(), "points go from 0"),
        (of_steps("build") + "- {name: a, steps: [build]}", "line 4, \"a\": an earlier check"),
        (of_steps(""), "has no steps"),
        (of_steps("compile"), "`compile` is not a step"),
        (of_steps("stdin: 1"), "line 3"),
        (of_steps("run"), "nothing is built yet"),
        (of_steps("build, send: 1"), "must follow `run`"),
        (of_steps("shell: x, matches: '('"), "unclosed group"),
        (of_steps("shell: x, number: four"), "not a number"),
        (of_steps("shell: x, within: 1"), "must follow `number`"),
        (of_steps("shell: x, exit: 300"), "0 to 255"),
        (of_steps("copy: absent"), "absent: No such file"),
        (of_steps("copy: ../x"), "not within the folder"),
        (of_steps("file: {name: /etc/passwd, text: x}"), "not within the folder"),
        (of_steps("file: {name: a}"), "takes one of"),
        (of_steps("build, case: 1"), "no test cases"),
    ];
    for (checks, cause) in faults {
        let ran = folder.write("p/checks.yaml", checks).judge("check p");
        ran.exits(2).says("checks.yaml").says(cause);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    let folder = Folder::new();
    let checks = "\u{feff}checks:\r\n- name: é\r\n  steps:\r\n  - shell: seq 2\r\n    expect: |\r\n      1\r\n      2\r\n";
    let utf16: Vec<u8> = checks.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [checks.as_bytes(), &utf16] {
        folder.write("p/checks.yaml", bytes).judge("check p").exits(0).says(":) é");
    }
}

#[test]
fn the_files_name_may_be_in_any_letter_case() {
    let folder = Folder::with_case("", "");
    folder.write("Checks.YAML", "checks: [{name: mine, steps: [setup: 'true']}]");
    folder.judge("check .").exits(0).says(":) mine");
    folder.judge("check Checks.YAML").exits(0).says(":) mine");
}

#[test]
fn own_checks_win_over_a_bundled_problem_of_that_name() {
    let folder = Folder::new();
    folder.write("scrabble/checks.yaml", "checks: [{name: mine, steps: [setup: 'true']}]");
    for reference in ["scrabble", "scrabble/", "scrabble/checks.yaml"] {
        folder.judge(&format!("check {reference}")).exits(0).says(":) mine");
    }
}

#[test]
fn the_manuals_example_runs() {
    let manual = include_str!("../../docs/checks.md");
    let block =
        |language: &str| manual.split(&format!("```{language}\n")).nth(1)?.split("```").next();
    let folder = Folder::new();
    folder.write("coins/checks.yaml", block("yaml").unwrap());
    let source = r#"#include <cs50.h>
        #include <stdio.h>
        int main(void) {
            int n;
            do n = get_int("Cents: "); while (n < 0);
            printf("%d\n", n / 25 + n % 25 / 10 + n % 25 % 10 / 5 + n % 5);
        }"#;
    folder.write("coins.c", source).judge("check coins").exits(0);
}
