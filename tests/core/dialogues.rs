//! Interactive problems.

use crate::common::{Folder, backend, c_main};

/// Says 20, and accepts 21.
const JURY: &str = r#"int reply = 0; puts("20"); fflush(stdout); scanf("%d", &reply); return reply == 21 ? 42 : 43;"#;
const FLAGS: &str = "a.c --interactor jury.c --protocol icpc -t 0.5";

fn pair(solution: &str, jury: &str) -> Folder {
    let folder = Folder::with_case("", "");
    folder.write("a.c", c_main(&format!("int n; {solution}"))).write("jury.c", c_main(jury));
    folder
}

#[track_caller]
fn expect(solution: &str, jury: &str, verdict: &str) -> String {
    pair(solution, jury).expect(FLAGS, verdict)
}

#[test]
fn precedence_is_the_same_200_times_in_a_row_under_load() {
    let races = [
        (r#"scanf("%d", &n); printf("%d\n", n + 1);"#, "AC"),
        (r#"puts("21");"#, "AC"),
        (r#"puts("0"); fflush(stdout); abort();"#, "WA"),
        (r#"puts("0"); fflush(stdout); for (;;) puts("more");"#, "WA"),
        (r#"puts("0"); fflush(stdout); scanf("%d", &n); return scanf("%d", &n);"#, "WA"),
        ("return 9;", "RE"),
        (r#"puts("21"); return 9;"#, "RE"),
        ("", "WA"),
    ];
    for (solution, verdict) in races {
        let folder = pair(solution, JURY);
        (2..=200).for_each(|number| _ = folder.write(format!("tests/{number}.in"), ""));
        let run = folder.test(&format!("{FLAGS} -j 8").replace("0.5", "5"));
        let agreeing = run["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["verdict"] == verdict)
            .count();
        assert_eq!(agreeing, 200, "{solution}: {run}");
    }
}

#[test]
fn a_forgotten_flush_is_diagnosed() {
    assert!(
        expect(r#"read(0, &n, 3); puts("21"); read(0, &n, 1);"#, JURY, "TLE")
            .contains("did you flush")
    );
}

#[test]
fn a_slow_solution_is_late_even_after_acceptance() {
    expect("for (volatile int i = 0;; i = 1) {}", JURY, "TLE");
    assert!(!expect("sleep(100);", JURY, "TLE").contains("flush"));
    expect(r#"puts("21"); fflush(stdout); sleep(100);"#, JURY, "TLE");
}

#[test]
fn a_broken_interactor_is_not_the_solutions_fault() {
    let waits = r#"return scanf("%d", &n) != 1;"#;
    expect(waits, "abort();", "JE");
    expect(waits, "return 0;", "JE");
    expect("", "sleep(3); abort();", "JE");
    // Only that back end can tell a brief sleep from a wait for input.
    if backend() == "linux" {
        expect("", "usleep(50000); abort();", "JE");
    }
    expect(r#"puts("?"); fflush(stdout); getchar();"#, "sleep(100);", "JE");
    // It reads to the end only to be sure that nothing follows, and then has a bug of its own.
    expect(r#"puts("21");"#, "while (getchar() != EOF) {} abort();", "JE");
}

#[test]
fn an_interactor_that_hangs_is_told_from_one_that_waits_unseen() {
    let waits = r#"return scanf("%d", &n) != 1;"#;
    let polls = |descriptors: u8| {
        format!(
            "int poll(void *, long, int); int input[2] = {{0, 1}}; poll(input, {descriptors}, -1); return 43;"
        )
    };
    std::thread::scope(|scope| {
        scope.spawn(|| expect(waits, "sleep(100);", "JE"));
        scope.spawn(|| expect(waits, &polls(0), "JE"));
        scope.spawn(|| assert!(expect(waits, &polls(1), "TLE").contains("did you flush")));
    });
}

#[test]
fn an_interactor_that_never_ends_is_a_judge_error() {
    expect("", "sleep(100);", "JE");
}

#[test]
fn a_slow_interactor_costs_the_solution_nothing() {
    expect(r#"scanf("%d", &n); puts("21");"#, &format!("sleep(3); {JURY}"), "AC");
}

#[test]
fn an_interactor_that_the_solution_leaves_waiting_is_not_blamed() {
    let careless =
        r#"int n; puts("20"); fflush(stdout); if (scanf("%d", &n) != 1) abort(); return 42;"#;
    assert!(expect("", careless, "WA").starts_with("ended while the interactor was waiting"));
    expect("return 9;", careless, "RE");
}

#[test]
fn an_interactor_that_the_solution_floods_is_not_blamed() {
    let flood = r#"for (int i = 0; i < 1000000; i++) puts("? 1");"#;
    let drowns = r#"char line[9]; for (int i = 0; i < 200000 && fgets(line, 9, stdin); i++) puts("<"); fflush(stdout); sleep(1); abort();"#;
    assert!(expect(flood, drowns, "WA").starts_with("kept writing without reading"));
}

#[test]
fn each_side_sees_the_other_close_its_output() {
    let closes =
        r#"int n = 0; puts("20"); fclose(stdout); scanf("%d", &n); return n == 21 ? 42 : 43;"#;
    expect(r#"while (getchar() != EOF) {} puts("21");"#, closes, "AC");
    let drains = r#"while (getchar() != EOF) {} puts("1"); return 42;"#;
    expect(r#"fclose(stdout); return scanf("%d", &n) != 1;"#, drains, "AC");
}

#[test]
fn both_sides_can_write_much_without_reading() {
    let flood = r#"for (int i = 0; i < 100000; i++) puts("1234567"); fflush(stdout); for (int i = 0; i < 800000; i++) getchar();"#;
    expect(flood, &format!("{flood} return 42;"), "AC");
}

#[test]
fn the_solution_sees_the_end_of_input_once_the_interactor_is_done() {
    expect("while (getchar() != EOF) {}", r#"puts("bye"); return 42;"#, "AC");
}

#[test]
fn endless_talk_is_too_much_output() {
    let folder = pair(
        r#"for (;;) puts("chatter chatter chatter");"#,
        "while (getchar() != EOF) {} return 42;",
    );
    folder.expect(&format!("{FLAGS} --output-limit 1"), "OLE");
}

#[test]
fn a_testlib_checker_reads_what_the_interactor_wrote() {
    let folder = pair(r#"puts("5");"#, r#"fputc(getchar(), fopen(argv[2], "w"));"#);
    folder.write(
        "check.c",
        c_main(r#"fprintf(stderr, "got %c", fgetc(fopen(argv[2], "r"))); return 1;"#),
    );
    assert_eq!(folder.expect("a.c --interactor jury.c --checker check.c", "WA"), "got 5");
}

#[test]
fn the_transcript_is_bounded() {
    crate::linux_only!();
    let folder = pair(
        r#"while (scanf("%d", &n) == 1) { printf("? %d\n", n); fflush(stdout); }"#,
        r#"for (int i = 1, n; i <= 1000; i++) { printf("%d\n", i); fflush(stdout); scanf(" ? %d", &n); } fputs("too many questions", stderr); return 43;"#,
    );
    insta::assert_snapshot!(folder.judge(&format!("test {FLAGS}")).screen());
}
