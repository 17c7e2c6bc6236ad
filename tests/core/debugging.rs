//! `judge run`, and what a test shows to someone who is looking for a bug.

use crate::common::{Folder, c_main};
use crate::needs;
use std::fs::File;

#[test]
fn run_uses_the_users_streams_and_exits_as_the_program_does() {
    let folder = Folder::new();
    let body = r#"int n; fscanf(fopen("/dev/stdin", "r"), "%d", &n); printf("\033[1m%d %s\n", n, argv[1]); fputs("aside", stderr); return 7;"#;
    folder.write("a.c", c_main(body)).write("typed", "41\n");
    let mut command = folder.command("run a.c -- --word");
    let output = command.stdin(File::open(folder.path("typed")).unwrap()).output().unwrap();
    assert_eq!(output.stdout, b"\x1b[1m41 --word\n");
    assert!(output.stderr.ends_with(b"aside"));
    assert_eq!(output.status.code(), Some(7));
}

#[test]
fn run_names_a_crash_a_compile_error_and_the_memory_limit() {
    let folder = Folder::new();
    folder.write("a.c", c_main("abort();")).judge("run").exits(134).says("SIGABRT");
    folder.write("a.c", "int main( {").judge("run a.c").exits(1).says("error");
    folder.write("a.c", c_main("for (;;) *(volatile char *)malloc(2000) = 1;"));
    folder.judge("run a.c -m 32").exits(137).says("more than 32 MiB");
    folder.judge("run absent.c").exits(2).says("absent.c");
}

#[test]
fn run_takes_a_case_and_stays_in_the_sandbox() {
    let folder = Folder::with_case("20 22\n", "42\n");
    let answer = folder.path("tests/1.out");
    let body = format!(
        r#"int a, b; scanf("%d %d", &a, &b); printf("sum %d", a + b); return fopen({answer:?}, "r") != 0;"#
    );
    folder.write("a.c", c_main(&body)).judge("run a.c --case 1").exits(0).says("sum 42");
    folder.judge("run a.c --case 9").exits(2).says("match");
}

#[test]
fn named_files_reach_run_and_are_pointed_out_by_test() {
    let folder = Folder::with_case("5\n", "10\n");
    let body = r#"freopen("cow.in", "r", stdin); freopen("cow.out", "w", stdout); int n = 0; scanf("%d", &n); printf("%d\n", 2 * n);"#;
    folder.write("a.c", c_main(body));
    folder.judge("test a.c").exits(1).says("--input-file cow.in --output-file cow.out");
    folder.write("cow.in", "4").judge("run a.c").exits(0);
    assert_eq!(folder.read("cow.out"), "8\n");
}

#[test]
fn gdb_stops_at_the_faulty_line_on_a_case() {
    needs!("gdb");
    let folder = Folder::with_case("9\n", "1\n");
    folder.write("a.c", c_main(r#"int n; scanf("%d", &n); if (n == 9) abort();"#));
    let mut command = folder.command("run a.c --gdb --case 1");
    command.stdin(File::open(folder.write("typed", "run\nbt\n").path("typed")).unwrap());
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    for expected in ["not isolated", "SIGABRT", "a.c:"] {
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn warnings_are_shown_from_a_cached_build_too() {
    let folder = Folder::with_case("", "3\n");
    folder.write("a.c", c_main(r#"if (argc = 1) puts("3");"#));
    for _ in 0..2 {
        folder.judge("test a.c").exits(0).says("a.c:").says("-Wparentheses");
    }
    folder.judge("run a.c").exits(0).says("-Wparentheses");
}

#[test]
fn one_case_shows_all_of_stderr_even_when_accepted() {
    let folder = Folder::with_case("", "3\n");
    let body = r#"for (int i = 0; i < 20000; i++) fprintf(stderr, "\033[32mstep %d\033[0m\033[2J\n", i); puts("3");"#;
    folder.write("a.c", c_main(body));
    let coloured = folder.judge("test a.c --case 1 --color always").exits(0).stdout.clone();
    assert!(coloured.contains("\x1b[32mstep 10000\x1b[0m\\x1B[2J"), "{coloured:.2000}");
    assert!(!folder.judge("test a.c").exits(0).screen().contains("step"));
}

#[test]
fn evidence_has_each_text_and_the_path_to_its_whole() {
    let folder = Folder::with_case("1 2\n", "3\n");
    let body = r#"for (int i = 0; i < 100000; i++) fputs("e\n", stderr); if (argc = 1) puts("3");"#;
    folder.write("a.c", c_main(body));
    let report = folder.judge("test a.c --format json --evidence").exits(0).json();
    let case = &report["runs"][0]["cases"][0];
    assert_eq!([&case["input"], &case["answer"], &case["output"]], ["1 2\n", "3\n", "3\n"]);
    assert_eq!(case["stderr"].as_str().unwrap().len(), 16 << 10);
    assert_eq!([&case["stderr_truncated"], &case["output_truncated"]], [true, false]);
    let whole = std::fs::read_to_string(case["stderr_path"].as_str().unwrap()).unwrap();
    assert!(whole == "e\n".repeat(100_000), "{} bytes", whole.len());
    assert!(report["runs"][0]["warnings"].to_string().contains("parentheses"));
    folder.judge("test a.c --evidence").exits(2).says("--format json");
}

#[test]
fn a_near_miss_names_the_flag_that_accepts_it() {
    let folder = Folder::with_case("", "YES\n");
    folder.judge("test -c 'echo Yes'").exits(1).says("only letter case differs: try --ignore-case");
}

#[test]
fn a_whole_dialogue_is_saved() {
    let folder = Folder::with_case("", "");
    let interactor = r#"for (int i = 0, n; i < 50; i++) { printf("%d\n", i); fflush(stdout); scanf("%d", &n); } return 1;"#;
    folder.write("judge.c", c_main(interactor));
    let report =
        folder.judge("test -c cat --interactor judge.c --format json --evidence").exits(1).json();
    let expected: String = (0..50).map(|number| format!("<{number}\n>{number}\n")).collect();
    assert_eq!(report["runs"][0]["cases"][0]["dialogue"], expected);
}

#[test]
fn explain_finds_the_overflow_behind_a_wrong_answer() {
    let folder = Folder::with_case("2000000000\n", "4000000000\n");
    folder.write("a.c", c_main(r#"int n; scanf("%d", &n); printf("%d\n", n + n);"#));
    folder.judge("test a.c --explain").exits(1).says("integer overflow");
    assert!(!folder.judge("test a.c").screen().contains("overflow"));
    folder
        .write("a.c", c_main(r#"puts("1");"#))
        .judge("test a.c --explain")
        .says("finds no bad index");
}

#[test]
fn explain_says_where_a_slow_solution_was_spinning() {
    for (tool, file, source) in [
        ("cc", "a.c", "int main(void) {\n  volatile int n = 1;\n  while (n) {}\n}"),
        ("rustc", "a.rs", "fn main() {\n  let n = std::hint::black_box(true);\n  while n {}\n}"),
        ("python3", "a.py", "def spin():\n  n = 1\n  while n: pass\nspin()"),
    ] {
        needs!(tool);
        let folder = Folder::with_case("", "1\n");
        let ran = folder.write(file, source).judge(&format!("test {file} -t 1 --explain"));
        ran.exits(1).says(&format!("the debug build was at {file}:3"));
    }
}
