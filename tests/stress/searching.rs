use crate::*;

#[test]
fn a_right_solution_passes_the_asked_number_of_runs() {
    let folder = with_bug("");
    let report = folder.judge("stress a.c --runs 30 --format json").exits(0).json();
    assert_eq!(report, serde_json::json!({"schema": 1, "tried": 30, "failure": null}));
    folder
        .judge("stress a.c --runs 5 --seed 10")
        .exits(0)
        .says("No failure · 5 inputs")
        .says("--seed 15");
    folder.judge("stress a.c --budget 0.2").exits(0);
    assert!(!folder.path("tests").exists());
}

#[test]
fn a_seed_gives_the_same_failure_at_any_number_of_jobs() {
    let folder = with_bug("sum += pairs > 2 && sum % 3 == 0;");
    let outcome = |jobs: u32| {
        let report =
            folder.judge(&format!("stress a.c --seed 77 -j {jobs} --format json")).exits(1).json();
        let failure = &report["failure"];
        [&report["tried"], &failure["seed"], &failure["size"], &failure["input"]].map(Value::clone)
    };
    let alone = outcome(1);
    assert!(alone[0].as_u64() > Some(8));
    assert_eq!([outcome(2), outcome(7)], [alone.clone(), alone]);
}

#[test]
fn sizes_grow_as_far_as_allowed() {
    let folder = with_bug("sum += n > 150;");
    assert_eq!(numbers(&failure(&folder, "a.c --runs 2000", 1)["input"])[0], 151);
    assert!(failure(&folder, "a.c --runs 250 --max-size 150", 0).is_null());
}

#[test]
fn a_bundled_problem_needs_no_flags() {
    let folder = Folder::new();
    folder.write("scrabble.c", c_main(r#"puts("Player 1: Player 2: Tie!");"#));
    let found = failure(&folder, "scrabble.c", 1);
    assert_eq!((&found["verdict"], &found["validated"]), (&"WA".into(), &true.into()));
    assert!(text(&found["input"]).len() <= 3, "{found}");
    // A `tests` folder would hide the bundled problem from the next `judge test`.
    assert_eq!(found["path"], "stress/scrabble-1.in");
    folder.judge("stress scrabble.c --input stress/scrabble-1.in").exits(1);
}

#[test]
fn with_no_reference_it_finds_crashes_and_time_outs() {
    let folder = with_bug("if (pairs) abort();");
    std::fs::remove_file(folder.path("brute.c")).unwrap();
    let found = failure(&folder, "a.c --no-explain", 1);
    assert_eq!((text(&found["verdict"]), numbers(&found["input"])), ("RE", vec![2, 1, 1]));
    assert!(!folder.path("tests/stress-1.out").exists());
    folder.write("a.c", summing("for (volatile int on = n > 1; on;) {}"));
    assert_eq!(failure(&folder, "a.c -t 0.1", 1)["verdict"], "TLE");
    folder.write("a.c", summing(PAIRS));
    folder.judge("stress a.c --runs 60").exits(0).says("only crashes").says("No crash or time-out");
}

#[test]
fn a_checker_alone_is_enough() {
    let folder = with_bug("if (pairs) sum = -1;");
    let check = r#"long sum = -1; fscanf(fopen(argv[2], "r"), "%ld", &sum); return sum < 0;"#;
    folder.write("positive.c", c_main(check));
    let found = failure(&folder, "a.c --no-reference --checker positive.c", 1);
    assert_eq!((text(&found["verdict"]), numbers(&found["input"])), ("WA", vec![2, 1, 1]));
}

#[test]
fn an_interactive_problem_is_searched_too() {
    let folder = Folder::new();
    folder.write(
        "a.rs",
        include_str!("../../problems/guess/solutions/wrong_answer/keeps_wrong_guess.rs"),
    );
    folder.judge("stress a.rs -p guess").exits(1).says("dialogue");
}

#[test]
fn the_generator_gets_further_arguments_and_may_write_crlf() {
    let folder = with_bug(PAIRS);
    folder.write("gen.c", c_main(r#"printf("2\r\n%s %s\r\n", argv[3], argv[3]);"#));
    assert_eq!(failure(&folder, "a.c -- 7", 1)["input"], "2\n7 7\n");
    folder
        .judge("stress brute.c -r brute.c --runs 5 -- 7")
        .exits(0)
        .says("the same input each time");
}

#[test]
fn bad_usage_is_named() {
    let folder = with_bug("");
    folder.judge("stress a.c -g absent.c").exits(2).says("absent.c");
    folder.judge("stress a.c --budget=-1").exits(2).says("seconds");
    Folder::new().judge("stress").exits(2).says("name a solution");
    folder.judge("test a.c --reference brute.c").exits(2).says("--shrink");
    std::fs::remove_file(folder.path("gen.c")).unwrap();
    folder.judge("stress a.c").exits(2).says("--generator");
    folder.write("problem.toml", "time_limit = ").judge("stress a.c").exits(2).says("problem.toml");
}

#[test]
fn the_report_shows_the_input_its_diff_and_where_it_is() {
    let folder = with_bug(PAIRS);
    folder.write("gen.c", c_main(r#"puts("4\n1 9 4 9");"#));
    let screen = folder.judge("stress a.c --sandbox off").exits(1).screen();
    let attempts = regex::Regex::new(r"\d+ attempts|\d+\.\d s").unwrap();
    insta::assert_snapshot!(attempts.replace_all(&screen, "[effort]"));
}
