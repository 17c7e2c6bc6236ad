use crate::common::c_main;
use crate::package::*;
use std::fs;
use std::os::unix::fs::symlink;

#[test]
fn a_package_is_judged_without_being_written_to() {
    let folder = icpc("name: Double\nnovelty: 1\n", &THREE);
    folder.write("p/submissions/accepted/a.c", right()).write("p/data/secret/notes.txt", "");
    let before = inventory(&folder.path("p"));
    folder.judge("test -p p").exits(0).says("3 cases · 1 s · 2048 MiB").says("unknown key novelty");
    folder.judge("test p/submissions/accepted/a.c --samples").exits(0).says("1 of 1 passed");
    folder.judge("verify p/problem.yaml").exits(0);
    assert_eq!(inventory(&folder.path("p")), before);
}

#[test]
fn cases_run_in_the_order_of_their_base_names() {
    let names =
        ["a-1", "10", "a", "9", "B/1", "-skipped", ".hidden"].map(|name| format!("secret/{name}"));
    let folder = icpc("", &names.each_ref().map(|name| (name.as_str(), 0)));
    symlink("9.in", folder.path("p/data/secret/z.in")).unwrap();
    symlink("9.ans", folder.path("p/data/secret/z.ans")).unwrap();
    symlink("gone.in", folder.path("p/data/secret/y.in")).unwrap();
    let order = each(&folder.test("-c cat -p p")["cases"], "name").replace("secret/", "");
    assert_eq!(order, "10 9 B/1 a a-1 z");
    folder.judge("test -c cat -p p").says("y.in: is a link to a missing file");
    symlink(".", folder.path("p/data/secret/loop")).unwrap();
    folder.judge("test -c cat -p p").exits(2).says("links to a folder above it");
}

#[test]
fn stored_time_limits_have_an_order() {
    let folder = icpc("", &THREE);
    folder.write("p/.timelimit", "2.5\r\n").judge("test -c cat -p p").says("· 2.5 s ·");
    folder.write("p/domjudge-problem.ini", "name = Double\ntimelimit='3'\n");
    folder.judge("test -c cat -p p").says("· 3 s ·").says("2.5 s gives way to 3 s");
    folder.write("p/problem.yaml", format!("{MODERN}limits: {{time_limit: 4, memory: 99}}"));
    folder.judge("test -c cat -p p").says("· 4 s · 99 MiB");
    folder.judge("test -c cat -p p -t 5").says("· 5 s ·");
}

#[test]
fn a_missing_time_limit_is_inferred_once_from_the_slowest_solution() {
    let limits = "limits: {time_resolution: 10, time_multipliers: {ac_to_time_limit: 100}}";
    let folder = icpc(&format!("{MODERN}{limits}"), &THREE[1..2]);
    fs::remove_file(folder.path("p/.timelimit")).unwrap();
    folder.judge("test -c cat -p p").says("no accepted solution that runs here").says("· 2 s ·");
    folder.write("p/submissions/accepted/a.c", right());
    folder.judge("test -p p").exits(0).says("10 s (inferred)");
    let slow = "while (clock() < CLOCKS_PER_SEC * 0.11); n++";
    folder.write("p/submissions/wrong_answer/slow.c", unless("1", slow));
    folder.judge("verify p").exits(0).says("20 s (inferred)");
    // Were it inferred again, the solutions would have to be built again.
    fs::remove_dir_all(folder.home().join("cache/build")).unwrap();
    folder.judge("test -c cat -p p").says("20 s (inferred)");
    assert!(!folder.home().join("cache/build").exists());
    folder.write("p/submissions/submissions.yaml", "wrong_answer: {use_for_time_limit: false}");
    folder.judge("verify p").exits(0).says("10 s (inferred)");
}

#[test]
fn input_validators_get_their_arguments_and_must_exit_with_42() {
    let folder = icpc(MODERN, &THREE);
    let at_most = solution("return n <= (argc > 1 ? atol(argv[1]) : 9) ? 42 : 0;");
    folder.write("p/submissions/accepted/a.c", right()).write("p/input_validators/most.c", at_most);
    folder.write("p/input_validators/format.viva", "<n>;");
    folder.judge("verify p").exits(0).says("format.viva is not run");
    folder.write("p/data/secret/test_group.yaml", "input_validator_args: {most: ['2']}");
    folder.judge("verify p").exits(1).says("secret/2 is an invalid input");
    folder.write("p/data/secret/2.yaml", "input_validator_args: [3]").judge("verify p").exits(0);
}

#[test]
fn validators_are_tried_on_the_data_kept_for_that() {
    let folder =
        icpc(MODERN, &[("secret/1", 1), ("invalid_output/odd", 1), ("valid_output/even", 1)]);
    let strict = solution(r"return getchar() == '\n' ? 42 : 43;");
    folder.write("p/submissions/accepted/a.c", right()).write("p/input_validators/v.c", strict);
    folder.write("p/data/invalid_input/crlf.in", "1\r\n");
    folder.write("p/data/invalid_output/odd.out", "3").write("p/data/valid_output/even.out", " 2");
    folder.judge("verify p").exits(0).says("1 case ·");
    folder.write("p/data/invalid_input/fine.in", "1\n").write("p/data/invalid_output/odd.out", "2");
    let verified = folder.judge("verify p");
    verified
        .exits(1)
        .says("invalid_input/fine should be invalid")
        .says("odd should get WA, but got AC");
}

#[test]
fn a_case_may_bring_arguments_and_files() {
    let folder = icpc(MODERN, &[("secret/1", 21)]);
    folder
        .write("p/data/secret/1.yaml", "args: [in/n.txt]")
        .write("p/data/secret/1.files/in/n.txt", "42");
    let source =
        c_main(r#"char text[9] = ""; fscanf(fopen(argv[1], "r"), "%8s", text); puts(text);"#);
    folder.write("a.c", source).expect("a.c -p p", "AC");
}

#[test]
fn a_package_saved_on_windows_is_the_same() {
    let folder = icpc("\u{feff}validator_flags: float_tolerance 0.1\r\n", &[]);
    folder
        .write("p/data/secret/1.in", "\u{feff}1.05\r\n")
        .write("p/data/secret/1.ans", "\u{feff}1\r\n");
    folder.expect("-c cat -p p", "AC");
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    let refusals = [
        ("validation: custom", "output_validators: has no program"),
        ("limits: {memory: lots}", "memory must be a number"),
        ("limits: [1", "problem.yaml"),
        (&"[".repeat(50), "problem.yaml"),
    ];
    for (config, words) in refusals {
        icpc(config, &THREE).judge("test -c cat -p p").exits(2).says(words);
    }
}

#[test]
fn a_contests_folder_is_verified_whole_but_is_no_problem() {
    let folder = icpc("", &THREE);
    folder.write("p/submissions/accepted/a.c", right());
    folder.judge("verify .").exits(0).says("p  3 cases");
    folder.judge("test -c cat -p .").exits(2).says("holds problems; name one, as in ./p");
    let mut inside = folder.command("verify");
    inside.current_dir(folder.path("p"));
    crate::common::Ran::of(inside).exits(0).says("p  3 cases");
}

#[test]
fn one_broken_package_does_not_hide_another() {
    let folder = icpc("", &THREE);
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("q/problem.yaml", "validation: custom").write("q/data/secret/1.in", "");
    folder.judge("verify q p").exits(2).says("accepted/a.c").says("faults in 1 of 2 problems: q");
}

#[test]
fn checktestdata_scripts_are_run_with_the_constants() {
    crate::needs!("pyctd");
    let folder = icpc(&format!("{MODERN}constants: {{most: 2}}"), &THREE);
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("p/input_validators/format.ctd", "INT(1, {{most}}) NEWLINE EOF\n");
    let problems = folder.judge("verify p --format json").exits(1).json()["problems"].clone();
    let faults = problems[0]["faults"].as_array().unwrap();
    assert!(
        faults.len() == 1 && faults[0].to_string().contains("secret/2 is an invalid"),
        "{faults:?}"
    );
}

#[test]
fn answers_are_handed_in_as_files() {
    let folder = icpc(&format!("{MODERN}type: submit-answer"), &THREE);
    folder.write("mine/1.ans", "4\n").write("mine/notes.py", "");
    assert_eq!(folder.expect("mine -p p", "WA"), "no answer was handed in");
    folder.write("mine/output_02.txt", "7\n");
    assert_eq!(each(&folder.test("mine -p p")["cases"], "verdict"), "AC AC WA");
    folder.write("mine/output_02.txt", "6\n").expect("mine -p p", "AC");
    assert!(
        folder
            .write("mine/1.out", "5\n")
            .expect("mine -p p", "CE")
            .contains("both 1.ans and 1.out")
    );
    folder.write("a.c", right()).expect("a.c -p p", "AC");
    folder
        .write("p/submissions/accepted/all/1.txt", "4")
        .write("p/submissions/accepted/all/2.txt", "6");
    folder.judge("verify p").exits(0);
}

#[test]
fn an_output_validator_finds_the_solutions_source() {
    let folder = icpc(MODERN, &THREE);
    let golf = r#"struct stat file; return !stat("a.c", &file) && file.st_size < 999 && got == 2 * n ? 42 : 43;"#;
    folder.write("p/output_validator/v.c", output_validator(golf));
    folder.write("a.c", right()).expect("a.c -p p", "AC");
    folder.write("a.c", right() + &" ".repeat(999)).expect("a.c -p p", "WA");
}

#[test]
fn a_packages_programs_have_its_tools_standard() {
    crate::needs!("g++");
    let folder = icpc(MODERN, &THREE[..1]);
    let source =
        "#include <cstdio>\nstatic_assert(__cplusplus > 202002L);\nint main() { puts(\"2\"); }";
    folder.write("p/submissions/accepted/a.cpp", source).judge("verify p").exits(0);
}

#[test]
fn python_2_is_known_by_its_syntax() {
    let folder = icpc("", &THREE);
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("p/submissions/accepted/b.py", "n = input()\nif n: print 2 * n\n");
    folder.write("p/submissions/accepted/c.py", "print(2 * int(raw_input()))\n");
    folder.write(
        "p/submissions/accepted/d.py",
        "'''Then\nprint it.'''\nprint (2 * int(input()))  # print x\n",
    );
    let runs = folder.judge("verify p --format json").exits(0).json()["runs"].clone();
    assert_eq!(each(&runs, "language").replace("pypy", "python"), "c python2 python2 python");
}

#[test]
fn older_versions_keep_their_own_meaning_of_scores() {
    let folder = icpc("type: scoring\ngrading: {accept_score: 25, on_reject: grade}", &THREE[1..]);
    assert_eq!(scored(&folder, &right()), points("AC", 50.0));
    let folder = icpc("problem_format_version: 2023-07-draft\ntype: scoring", &THREE[1..]);
    folder.write("p/data/secret/testdata.yaml", "scoring: {score: 100, aggregation: sum}");
    let half = r#"tell("score.txt", got == 2 * n ? "1.0" : "0.5"); return 42;"#;
    folder.write("p/output_validator/v.c", output_validator(half));
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 75.0));
}
