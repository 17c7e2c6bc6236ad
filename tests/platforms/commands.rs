//! The commands that run to an end.

use crate::common::{Folder, Ran};
use crate::{AMPLE, c_program, printing, with_sum};

/// The problem `sum`, with a sample and a secret case.
fn with_problem() -> Folder {
    let folder = Folder::new();
    folder.write("sum/problem.toml", "title = 'Sum'\ntime_limit = 60");
    folder.write("sum/statement.md", "# Sum\n\nAdd two numbers.\n");
    folder.write("sum/tests/sample/1.in", "1 2\n").write("sum/tests/sample/1.out", "3\n");
    folder.write("sum/tests/secret/1.in", "7000 11\n").write("sum/tests/secret/1.out", "7011\n");
    folder.write("right.c", printing("a + b")).write("lucky.c", printing("3"));
    folder
}

#[test]
fn run_passes_on_the_streams_and_the_exit_status() {
    let folder = with_sum();
    folder.write("b.c", c_program(r#"printf("<%s>", argv[1]); fputs("note", stderr); return 5;"#));
    assert_eq!(folder.judge("run a.c --case 1").exits(0).stdout.trim_end(), "3");
    let ran = folder.judge("run b.c -- 'two words'");
    assert_eq!(ran.exits(5).stdout, "<two words>");
    assert!(ran.stderr.ends_with("note"), "{ran:?}");
}

#[test]
fn add_stores_a_case() {
    let folder = with_sum();
    folder.judge("add -i '40 2' -a 41").exits(0);
    let run = folder.test(&format!("a.c {AMPLE}"));
    assert_eq!([&run["cases"][0]["verdict"], &run["cases"][1]["verdict"]], ["AC", "WA"]);
}

#[test]
fn stress_finds_and_shrinks_a_failure() {
    crate::needs!(crate::python());
    let folder = Folder::new();
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\n\
                     print(random.randint(50, 99), random.randint(1, 9))";
    folder.write("gen.py", generator).write("brute.c", printing("a + b"));
    folder.write("a.c", printing("a + b + (a > 40)"));
    let report = folder.judge(&format!("stress a.c --format json {AMPLE}")).exits(1).json();
    let input = report["failure"]["input"].as_str().unwrap();
    assert!(!input.contains('\r'), "{input:?}");
    assert!(input.split(' ').next().unwrap().parse::<u32>().unwrap() > 40, "{input:?}");
    folder.write("a.c", printing("b + a")).judge(&format!("stress a.c --runs 3 {AMPLE}")).exits(0);
}

#[test]
fn verify_checks_inputs_and_solutions() {
    crate::needs!(crate::python());
    let folder = with_problem();
    let validator = "import re, sys\nsys.exit(42 if re.fullmatch(rb'\\d+ \\d+\\n', sys.stdin.buffer.read()) else 43)";
    folder.write("sum/validator.py", validator).write("sum/main.c", printing("a + b"));
    folder.write("sum/solutions/wrong_answer/lucky.c", printing("3"));
    folder.judge("verify sum").exits(0).says("lucky.c");
    folder.write("sum/solutions/accepted/minus.c", printing("a - b"));
    folder.judge("verify sum").exits(1).says("minus.c");
}

#[test]
fn bundle_copies_in_a_library_and_tests_the_result() {
    let folder = Folder::with_case("", "7\n");
    folder.write("judge.toml", "include = ['my lib']\ntime_limit = 60");
    folder.write("my lib/ds/seven.h", "#pragma once\r\nstatic int seven = 7;\r\n");
    let source = c_program(r#"printf("%d\n", seven);"#);
    folder.write("a.c", format!("#include <ds/seven.h>\n{source}"));
    let ran = folder.judge("bundle a.c");
    ran.exits(0).says("1 of 1").says("static int seven = 7;");
}

#[test]
fn submit_records_an_attempt() {
    let folder = with_problem();
    folder.judge("submit lucky.c -p sum").exits(1).says("secret/1");
    folder.judge("submit right.c -p sum").exits(0);
    folder.judge("history").exits(0).says("WA").says("AC");
}

#[test]
fn a_contest_hides_its_secret_cases_and_ranks_a_solution() {
    let folder = with_problem();
    folder.judge("contest start sum").exits(0);
    let failed: Ran = folder.judge("submit lucky.c -p A --as one");
    assert!(!failed.exits(1).stdout.contains("7011"), "{failed:?}");
    folder.judge("submit right.c -p A --as one").exits(0);
    folder.judge("contest status --as one").says("solved");
    folder.judge("contest end").exits(0).says("one");
}
