use crate::package::*;

const SPIN: &str = "for (volatile int on = 1; on;)";

#[test]
fn folders_declare_verdicts_by_the_packages_version() {
    let folder = icpc("limits: {memory: 16}", &THREE);
    let hog =
        "char *volatile all = malloc(64 << 20); for (int i = 0; i < 64 << 20; i += 999) all[i] = 1";
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("p/submissions/run_time_error/hog.c", unless("n == 2", hog));
    let both = unless("n > 1", &format!("if (n == 3) {SPIN}; n++"));
    folder.write("p/submissions/time_limit_exceeded/both.c", both);
    folder.write("p/.timelimit", "0.3").judge("verify p").exits(0);
    folder.write("p/problem.yaml", format!("{MODERN}limits: {{memory: 16}}"));
    folder.judge("verify p").exits(1).says("both.c should get TLE, but got WA on secret/1");
}

#[test]
fn a_wrong_label_is_a_fault_and_an_unknown_language_is_skipped() {
    let folder = icpc("", &THREE);
    folder.write("p/submissions/accepted/a.c", right()).write("p/submissions/accepted/b.cob", "");
    folder.write("p/submissions/accepted/c.py", "#!/usr/bin/env python2\nprint 2");
    folder.write("p/submissions/ideas/d.c", "");
    folder.judge("verify p").exits(0).says("b.cob was skipped").says("ideas/d.c is not run");
    folder.write("p/submissions/wrong_answer/e.c", right());
    let runs = folder.judge("verify p --format json").exits(1).json()["runs"].clone();
    assert_eq!(each(&runs, "verdict"), "AC SKIPPED SKIPPED AC");
    assert_eq!(each(&runs, "as_expected"), "true true true false");
    folder.write(
        "p/submissions/wrong_answer/e.c",
        format!("// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n{}", right()),
    );
    folder.judge("verify p").exits(0);
}

#[test]
fn a_legacy_label_holds_if_it_is_the_first_failure() {
    let folder = icpc("", &THREE);
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("p/submissions/wrong_answer/b.c", unless("n > 1", "if (n++ == 3) abort()"));
    folder.judge("verify p").exits(0).says("gets WA overall, but also got RE on secret/2");
    folder.write("p/submissions/wrong_answer/b.c", unless("n > 1", "if (n++ == 2) abort()"));
    folder.judge("verify p").exits(1);
}

#[test]
fn every_matching_rule_of_submissions_yaml_applies() {
    let folder = icpc(&format!("{MODERN}type: scoring"), &THREE);
    let validator =
        r#"if (got == 2 * n) return 42; tell("judgemessage.txt", "off by two"); return 43;"#;
    folder.write("p/output_validator/v.c", output_validator(validator));
    folder.write("p/submissions/accepted/a.c", right());
    folder.write("p/submissions/wrong_answer/b.c", wrong_if("n == 3"));
    for (rules, fault) in [
        ("wrong_answer/{b,c}.*: {score: 50, message: by two, sample: {permitted: [AC]}}", ""),
        ("'*/b.c': {secret: {score: [40, 60]}, secret/2: {required: [WA]}}", ""),
        ("accepted: {permitted: [AC, WA]}", ""),
        ("wrong_answer/*: {score: 60}", "should score 60, but scored 50"),
        ("wrong_answer/*: {message: by three}", "should be told \"by three\""),
        ("wrong_answer/*: {secret/*: {permitted: [AC]}}", "may get only AC on secret/*"),
        ("wrong_answer/*: {sample: {required: [WA]}}", "should get WA on sample"),
        ("wrong_answer/*: {secert: {required: [WA]}}", "secert, which matches no case"),
        ("wrong_answer: {required: [RTE]}", "should get RE"),
    ] {
        folder.write("p/submissions/submissions.yaml", rules);
        folder.judge("verify p").exits(i32::from(!fault.is_empty())).says(fault);
    }
    folder.write("p/submissions/mixed/c.c", unless("n == 2", "abort()"));
    folder.write("p/submissions/submissions.yaml", "mixed: {permitted: [AC, RTE]}");
    folder.judge("verify p").exits(0).says("mixed/c.c");
    folder.write("p/submissions/submissions.yaml", "mixed: {permitted: [AC, WA]}");
    folder.judge("verify p").exits(1).says("got RE on secret/1");
}
