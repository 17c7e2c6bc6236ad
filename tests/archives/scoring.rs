use crate::common::Folder;
use crate::package::*;

const GROUPED: [(&str, i64); 5] =
    [("sample/1", 0), ("secret/a/1", 1), ("secret/a/2", 2), ("secret/b/1", 3), ("secret/b/2", 4)];

fn legacy(config: &str) -> Folder {
    let folder = icpc(&format!("type: scoring\n{config}"), &GROUPED);
    folder.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    folder.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted");
    for (group, score) in [("a", 30), ("b", 70)] {
        let keys =
            format!("on_reject: break\naccept_score: {score}\nrange: 0 {score}\ngrader_flags: min");
        folder.write(format!("p/data/secret/{group}/testdata.yaml"), keys);
    }
    folder
}

#[test]
fn legacy_groups_score_and_stop_at_a_rejection() {
    let folder = legacy("");
    assert_eq!(scored(&folder, &right()), points("AC", 100.0));
    assert_eq!(scored(&folder, &wrong_if("n > 0")), points("WA", 0.0));
    assert_eq!(scored(&folder, &wrong_if("n == 0")), points("WA", 100.0));
    assert_eq!(scored(&folder, &wrong_if("n == 1")), points("PARTIAL", 70.0));
    for jobs in [1, 4] {
        let run = folder.test(&format!("a.c -p p -j {jobs}"));
        assert_eq!(each(&run["cases"], "verdict"), "AC WA SKIPPED AC AC");
    }
    let screen = folder.judge("test a.c -p p").exits(1).screen();
    insta::assert_snapshot!(screen[screen.find("  AC      sample").unwrap()..]);
    assert!(folder.test("a.c -p p --samples")["score"].is_null());
    assert!(folder.test("a.c -p p --fail-fast")["score"].is_null());
}

#[test]
fn partially_accepted_means_some_points_but_not_all() {
    let folder = legacy("");
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("p/submissions/partially_accepted/b.c", wrong_if("n == 4"));
    let runs = folder.judge("verify p --format json").exits(0).json()["runs"].clone();
    assert_eq!(each(&runs, "score"), "100.0 30.0");
    folder.write("p/submissions/partially_accepted/b.c", right());
    folder.judge("verify p").exits(1).says("should get PARTIAL, but got AC with 100 points");
}

#[test]
fn a_custom_grader_reads_the_validators_scores() {
    let folder = legacy("validation: custom score");
    folder.write(
        "p/output_validators/v.c",
        output_validator(r#"tell("score.txt", "%ld", got); return 42;"#),
    );
    folder.write("p/data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 10\nrange: 0 70");
    let grader = r#"double sum = 0, one; while (scanf("%*s %lf", &one) == 1) sum += one;
        printf("AC %f\n", sum * atof(argv[1]));"#;
    folder.write("p/graders/g.c", crate::common::c_main(grader));
    assert_eq!(folder.test("-c cat -p p")["score"], 71.0);
    assert!(folder.expect("-c 'echo 4' -p p", "JE").contains("outside its range"));
    folder.write("p/graders/g.c", crate::common::c_main(r#"puts("fine");"#));
    assert!(folder.expect("-c cat -p p", "JE").contains("not a verdict and a score"));
}

fn modern(a: &str, b: &str) -> Folder {
    let folder = icpc(&format!("{MODERN}type: scoring"), &GROUPED);
    folder.write("p/data/secret/a/test_group.yaml", a).write("p/data/secret/b/test_group.yaml", b);
    folder
}

#[test]
fn groups_with_maxima_sum_and_depend() {
    let folder = modern("max_score: 40", "max_score: 60\nscore_aggregation: sum");
    assert_eq!(scored(&folder, &wrong_if("n == 2 || n == 3")), points("PARTIAL", 30.0));
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/a");
    let run = folder.test("a.c -p p");
    assert_eq!(each(&run["cases"], "verdict"), "AC AC WA SKIPPED SKIPPED");
    assert_eq!((&run["verdict"], &run["score"]), (&"WA".into(), &0.0.into()));
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 70");
    folder.write("a.c", right()).expect("a.c -p p", "JE");
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/c");
    folder.judge("test a.c -p p").exits(2).says("requires secret/c, which is no group");
}

#[test]
fn a_validator_scales_a_case_only_where_the_format_allows() {
    let folder =
        modern("max_score: 40\nscore_aggregation: min", "max_score: 60\nscore_aggregation: sum");
    let halves = r#"tell("score_multiplier.txt", n % 2 ? "0.5" : "1"); return 42;"#;
    folder.write("p/output_validator/v.c", output_validator(halves));
    assert_eq!(scored(&folder, &right()), points("PARTIAL", 20.0 + 15.0 + 30.0));
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 40");
    assert!(folder.expect("a.c -p p", "JE").contains("pass-fail group"));
}

#[test]
fn an_unbounded_score_is_what_the_validator_gives() {
    let folder = icpc(&format!("{MODERN}type: scoring"), &THREE);
    folder.write("p/data/secret/test_group.yaml", "max_score: unbounded");
    folder.write(
        "p/output_validator/v.c",
        output_validator(r#"tell("score.txt", "%ld.5", got); return 42;"#),
    );
    assert_eq!(scored(&folder, &right()), points("AC", 11.0));
}

#[test]
fn a_draft_may_score_either_way() {
    let folder = icpc("problem_format_version: 2023-07-draft\ntype: scoring", &GROUPED);
    folder.write("p/data/secret/a/testdata.yaml", "scoring: {score: 25, aggregation: min}");
    folder.write("p/data/secret/b/testdata.yaml", "scoring: {score: 75}");
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 25.0));
    let folder = legacy("problem_format_version: 2023-07-draft");
    assert_eq!(scored(&folder, &wrong_if("n == 3")), points("PARTIAL", 30.0));
}

pub const GROUPS: &str = r#"
[[groups]]
name = "a"
points = 20
validator_args = ["2"]
[[groups]]
name = "rest"
points = 80
cases = ["secret/b/*"]
scoring = "sum"
requires = ["a"]
"#;

pub fn native() -> Folder {
    let folder = Folder::new();
    for (name, n) in GROUPED {
        folder.write(format!("p/tests/{name}.in"), format!("{n}\n"));
        folder.write(format!("p/tests/{name}.out"), format!("{}\n", 2 * n));
    }
    folder.write("p/problem.toml", GROUPS).write("p/main.c", right());
    folder.write("p/validator.c", solution("return argc > 1 && n > atol(argv[1]);"));
    folder.write("p/solutions/partially_accepted/b.c", wrong_if("n == 4"));
    folder
}

#[test]
fn problem_toml_has_groups() {
    let folder = native();
    folder.judge("verify p").exits(0).says("PARTIAL  60");
    assert_eq!(scored(&folder, &wrong_if("n == 1")), points("WA", 0.0));
    let near = r#"if (got == wanted) return 0; fputs("points 0.25", stderr); return 7;"#;
    folder.write("p/checker.c", checker(near));
    assert_eq!(scored(&folder, &wrong_if("n == 4")), points("PARTIAL", 70.0));
    folder
        .write("p/tests/secret/a/2.in", "3\n")
        .judge("verify p")
        .exits(1)
        .says("secret/a/2 is an invalid");
    for (old, new, words) in [
        ("secret/b/*", "secret/c/*", "matches no case"),
        ("[\"a\"]", "[\"rest\"]", "circle"),
        ("points = 80", "point = 80", "line 8"),
    ] {
        folder.write("p/problem.toml", GROUPS.replace(old, new));
        folder.judge("test -p p").exits(2).says("problem.toml").says(words);
    }
}
