//! Prerequisites, hints, hidden checks and the reports of `judge check`.

use crate::common::{Folder, c_main};
use crate::{SCRABBLE, marks, needs};
use serde_json::json;

const CHECKS: &str = r#"
program: hello.c
checks:
  - {name: hello.c exists, id: exists, points: 0, steps: [exists]}
  - {name: hello.c compiles, id: compiles, needs: exists, steps: [build]}
  - name: greets by name
    needs: compiles
    points: 2.5
    hint: Print the name.
    hints: [{contains: world, say: "Greet the user, not the world."}]
    steps: [run, {prompt: "Name: ", send: Ada, expect: "hello, Ada"}]
  - name: greets anyone
    needs: compiles
    hidden: true
    steps: [run, prompt, {send: Secret, expect: "hello, Secret"}]
  - {name: exits cleanly, needs: greets by name, steps: [run, {send: x, exit: 0}]}
"#;

fn greeter(greeting: &str) -> Folder {
    let folder = Folder::new();
    let body = format!(r#"char n[99]; printf("Name: "); scanf("%98s", n); printf({greeting}, n);"#);
    folder.write("p/checks.yaml", CHECKS).write("hello.c", c_main(&body));
    folder
}

#[test]
fn a_failure_shows_the_dialogue_the_diff_and_a_hint() {
    let ran = greeter(r#""hello, world%.0s\n""#).judge("check p --sandbox off");
    insta::assert_snapshot!(ran.exits(1).stdout);
}

#[test]
fn points_are_added_up() {
    let ran = greeter(r#""hello, %s\n""#).judge("check p hello.c --format json");
    let report = ran.exits(0).json();
    assert_eq!((&report["score"], &report["max_score"]), (&json!(5.5), &json!(5.5)));
}

#[test]
fn a_hidden_check_gives_nothing_away_in_any_format() {
    let folder = greeter(r#""hi, %s\n""#);
    for format in ["text", "json", "check50", "html"] {
        let ran = folder.judge(&format!("check p --format {format}"));
        ran.exits(1).says("hi, Ada").says("Print the name.").says("this check is hidden");
        assert!(!ran.stdout.contains("Secret"), "{}", ran.stdout);
    }
}

#[test]
fn check50s_json_has_its_fields() {
    let report = greeter(r#""hi, %s\n""#).judge("check p --format check50").json();
    assert_eq!(report["slug"], "p");
    let results = report["results"].as_array().unwrap();
    let passed: Vec<_> = results.iter().map(|result| result["passed"].as_bool()).collect();
    assert_eq!(passed, [Some(true), Some(true), Some(false), Some(false), None]);
    let exists = json!({
        "name": "exists", "description": "hello.c exists", "passed": true, "cause": null,
        "log": ["checking that hello.c exists..."], "data": {}, "dependency": null,
    });
    assert_eq!(results[0], exists);
    let cause = json!({
        "rationale": "expected \"hello, Ada\", not \"hi, Ada\"", "help": "Print the name.",
        "expected": "hello, Ada", "actual": "hi, Ada\n",
    });
    assert_eq!((&results[2]["cause"], &results[2]["dependency"]), (&cause, &json!("compiles")));
}

#[test]
fn a_compile_error_names_the_students_file_and_skips_the_rest() {
    let ran = greeter("oops").judge("check p");
    ran.exits(1).says(":( hello.c compiles").says("\n   hello.c:");
    assert_eq!(ran.stdout.matches("can't check until \"hello.c compiles\" passes").count(), 3);
    assert!(!ran.stdout.contains("/submission/"), "{}", ran.stdout);
}

#[test]
fn a_problem_with_only_cases_gets_a_check_for_each() {
    let folder = Folder::with_case("1\n", "2\n");
    folder.write("tests/2.in", "2\n").write("tests/2.out", "4\n").write("tests/3.in", "3\n");
    folder.write("any.c", c_main(r#"int n; scanf("%d", &n); printf("%d\n", n + 1);"#));
    let ran = folder.judge("check .");
    ran.exits(1).says(":) passes case 1").says(":( passes case 2").says("1 of 2 points");
    ran.says("expected \"4\", got \"3\"").says("1 + 3");
}

#[test]
fn the_answers_beside_a_source_stay_out_of_its_folder() {
    let folder = Folder::with_case("", "answer\n");
    let steps = "[{shell: 'ls . tests; cat tests/* checks.yaml', lacks: answer, exit: failure}]";
    folder.write("checks.yaml", format!("checks: [{{name: answer, steps: {steps}}}]"));
    folder.judge("check .").exits(0);
}

#[test]
fn scrabble_passes_a_right_program_and_fails_wrong_ones() {
    let folder = Folder::new();
    let marks_of = |source: String| {
        marks(&folder.write("scrabble.c", source).judge("check scrabble --format json").json())
    };
    assert_eq!(marks_of(SCRABBLE.into()), "pppppppppppp");
    let all_answers = r#"puts("Player 1 wins!\nPlayer 2 wins!\nTie!"); if (0) puts("#;
    assert_eq!(marks_of(SCRABBLE.replace("puts(", all_answers)), "pppfffffffff");
    assert_eq!(marks_of(SCRABBLE.replace("4, 10}", "4, 9}")), "ppppppppppff");
    assert_eq!(marks_of(SCRABBLE.replace("Player 2: ", "Player 2:\\n")), "ppfsssssssss");
}

#[test]
fn scrabble_passes_its_own_solution() {
    needs!("rustc");
    let solution = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/scrabble/main.rs");
    let folder = Folder::new();
    folder.write("main.rs", std::fs::read(solution).unwrap()).judge("check scrabble").exits(0);
}

#[test]
fn a_missing_toolchain_is_not_the_students_fault() {
    let folder = Folder::with_case("", "");
    folder.write("judge.toml", "[languages.c]\ntools = ['no-such-compiler']\n").write("a.c", "");
    folder.judge("check . a.c").exits(2).says(":? it compiles").says("no-such-compiler");
}
