//! `judge verify`, and the problem that `judge new --problem` writes.

use crate::common::{Folder, c_main};

const DOUBLE: &str = r#"long n; scanf("%ld", &n); printf("%ld\n", 2 * n);"#;

/// Doubles a number of at most 100.
fn problem() -> Folder {
    let folder = Folder::new();
    folder.write(
        "problem.toml",
        "time_limit = 0.5\n[[generated]]\nname = 'big'\nseed = 1\nsize = 100\n",
    );
    folder.write("statement.md", "```input\n2\n```\n\n```output\n4\n```\n");
    folder.write("tests/sample/1.in", "2\n").write("tests/sample/1.out", "4\n");
    folder.write("main.c", c_main(DOUBLE)).write("generator.c", c_main("puts(argv[2]);"));
    folder.write(
        "validator.c",
        c_main(r#"int n; scanf("%d", &n); if (n > 100) return fputs("too large", stderr) || 1;"#),
    );
    folder.write("solutions/wrong_answer/four.c", c_main(r#"puts("4");"#));
    folder
}

fn busy_for(seconds: f64) -> String {
    c_main(&format!("while (clock() < CLOCKS_PER_SEC * {seconds}) {{}} {DOUBLE}"))
}

#[test]
fn a_sound_problem_draws_its_grid() {
    let folder = problem();
    folder
        .write("solutions/time_limit_exceeded/endless.c", busy_for(99.0))
        .write("solutions/run_time_error/aborts.c", c_main("abort();"));
    insta::assert_snapshot!(folder.judge("verify").exits(0).screen());
}

#[test]
fn an_unexpected_verdict_fails() {
    let folder = problem();
    folder
        .write("solutions/wrong_answer/right.c", c_main(DOUBLE))
        .write("solutions/accepted/crashes.c", c_main("abort();"));
    folder
        .judge("verify")
        .exits(1)
        .says("right.c should get WA, but got AC")
        .says("crashes.c should get AC, but got RE on sample/1");
    let report = folder.judge("verify . --format json").json();
    let summary = |run: &serde_json::Value| {
        format!("{} {} {}", run["expected"], run["verdict"], run["as_expected"]).replace('"', "")
    };
    let runs: Vec<String> = report["runs"].as_array().unwrap().iter().map(summary).collect();
    assert_eq!(runs, ["AC AC true", "AC RE false", "WA WA true", "WA AC false"]);
}

#[test]
fn an_invalid_input_fails() {
    let folder = problem();
    folder.write("tests/secret/1.in", "101\n").write("tests/secret/1.out", "202\n");
    folder.judge("verify").exits(1).says("secret/1 is an invalid input: too large");
}

#[test]
fn a_changed_hash_fails_though_the_old_data_is_cached() {
    let folder = problem();
    let pins = folder.judge("verify --hashes").exits(0).stdout.clone();
    assert!(
        pins.contains(
            "input_sha256 = \"eea8254c7500ba3de996aa8ad6af399183f04e17d4a8102fde539dbc93a90012\""
        ),
        "{pins}"
    );
    folder.write("problem.toml", folder.read("problem.toml") + &pins).judge("verify").exits(0);
    folder
        .write("generator.c", c_main(r#"puts("99");"#))
        .judge("verify")
        .exits(1)
        .says("secret/big: the input has changed");
    folder.judge("clean");
    folder.judge("test").exits(2).says("the input has changed");
}

#[test]
fn a_failing_generator_is_named() {
    let folder = problem();
    folder.write("generator.c", c_main(r#"fputs("no such shape", stderr); return 2;"#));
    folder.judge("verify").exits(1).says("generator.c failed").says("no such shape");
    folder.judge("test").exits(2).says("no such shape");
}

#[test]
fn doubts_are_warnings() {
    let folder = problem();
    folder
        .write("tests/secret/again.in", "2\r\n")
        .write("tests/secret/again.out", "4\n")
        .write("statement.md", "```input\n3\n```\n");
    folder
        .write("solutions/accepted/slow.c", busy_for(0.3))
        .write("solutions/time_limit_exceeded/nearly.c", busy_for(0.55));
    let ran = folder.judge("verify");
    ran.exits(0)
        .says("secret/again is a duplicate of sample/1")
        .says("the input of sample/1 is not in the statement");
    ran.says("too close to solutions/accepted/slow.c")
        .says("too close to solutions/time_limit_exceeded/nearly.c");
}

#[test]
fn a_new_problem_verifies_at_once_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.judge("new --problem sums").exits(0);
    assert!(!folder.judge("verify sums").exits(0).stdout.contains("warning"));
    folder.write("sums/main.rs", "mine").judge("new --problem sums").exits(2).says("exists");
    assert_eq!(folder.read("sums/main.rs"), "mine");
}

#[test]
fn a_failure_of_the_machine_is_an_error_and_not_a_finding() {
    // With the sandbox off, a program can kill its parent, which is the launcher.
    for source in ["solutions/run_time_error/a.c", "validator.c", "generator.c"] {
        let folder = problem();
        folder.write(source, c_main("kill(getppid(), SIGKILL); abort();"));
        assert_eq!(
            folder.judge("verify --sandbox off --format json").exits(2).stdout,
            "",
            "{source}"
        );
    }
}

#[test]
fn a_crash_that_the_toolchain_causes_is_not_held_against_a_solution() {
    let folder = problem();
    folder.write("solutions/accepted/a.broken", "");
    let language = "[languages.broken]\nname = 'Broken'\nextensions = ['broken']\ntools = ['false']\n\
                    run = '{tool} {source}'\nhello = 'hello'";
    folder.write("judge.toml", language);
    folder.judge("verify").exits(2).says("toolchain fails even on a tiny program");
}
