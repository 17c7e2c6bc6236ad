//! Whatever else fails, the solution is not blamed, and nothing is saved.

use crate::*;

#[track_caller]
fn expect_judge_error(folder: &Folder, arguments: &str, words: &str) {
    let found = failure(folder, arguments, 2);
    assert_eq!(found["verdict"], "JE");
    assert!(text(&found["message"]).contains(words), "{found}");
    assert!(!folder.path("tests").exists());
}

#[test]
fn a_failing_generator() {
    let folder = with_bug(PAIRS);
    folder.write("gen.c", c_main(r#"fputs("no luck", stderr); return 1;"#));
    expect_judge_error(&folder, "a.c", "the generator failed: exit status 1\nno luck");
    expect_judge_error(folder.write("gen.c", "not C"), "a.c", "does not compile");
}

#[test]
fn a_failing_reference() {
    let folder = with_bug(PAIRS);
    folder.write("brute.c", summing("if (pairs) abort();"));
    expect_judge_error(&folder, "a.c", "the reference failed: SIGABRT");
    expect_judge_error(folder.write("brute.c", "not C"), "a.c", "the reference does not compile");
    let erratic = "struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now); sum = now.tv_nsec;";
    expect_judge_error(folder.write("brute.c", summing(erratic)), "a.c", "does not repeat");
}

#[test]
fn an_input_that_the_validator_refuses() {
    let folder = with_bug(PAIRS);
    folder.write("distinct.c", summing(r#"if (pairs) { fputs("a repeat", stderr); return 1; }"#));
    expect_judge_error(
        &folder,
        "a.c --validator distinct.c",
        "the validator refuses the input: a repeat",
    );
}

#[test]
fn a_checker_that_refuses_the_reference_or_breaks() {
    let folder = with_bug("");
    expect_judge_error(
        folder.write("no.c", c_main("return 1;")),
        "a.c --checker no.c",
        "the reference itself gets WA",
    );
    expect_judge_error(
        folder.write("no.c", c_main("abort();")),
        "a.c --checker no.c",
        "the checker",
    );
    expect_judge_error(&folder, "a.c --checker no.c --no-reference", "--reference");
}

#[test]
fn points_that_the_reference_gets_too_are_no_failure() {
    let folder = with_bug("");
    folder.write("points.c", c_main(r#"fputs("points 0.5", stderr); return 7;"#));
    folder.judge("stress a.c --checker points.c --runs 5").exits(0);
}

#[test]
fn sizes_that_are_too_much_for_the_reference_are_left_out() {
    let folder = with_bug("");
    folder.write("brute.c", summing("while (n > 20) fwrite(a, 1, sizeof a, stdout);"));
    folder.judge("stress a.c --runs 200").exits(0).says("kept to sizes up to");
}

#[test]
fn a_solution_that_does_not_compile() {
    let folder = with_bug("not C");
    assert_eq!(failure(&folder, "a.c", 1)["verdict"], "CE");
}
