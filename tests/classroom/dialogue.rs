//! Talking to a program on a terminal.

use crate::common::{Folder, backend, c_main};
use crate::{assert_fails, assert_passes, check_in, needs, one_check};

/// Asks until it is given a positive number, and doubles it.
const DOUBLER: &str = r#"
    char line[99];
    do { printf("N: "); if (!fgets(line, 99, stdin)) return 3; } while (atoi(line) <= 0);
    printf("twice that is %d\n", 2 * atoi(line));"#;

fn with_program(body: &str) -> Folder {
    let folder = Folder::new();
    folder.write("work/a.c", c_main(body));
    folder
}

#[test]
fn output_is_literal_and_complete_unless_asked_otherwise() {
    let folder = with_program(DOUBLER);
    let after_21 = |turn: &str| check_in(&folder, &format!("run, prompt, send: 21, {turn}"));
    for turn in ["expect: twice that is 42", "contains: that", "matches: '\\d+$'", "number: 42.0"] {
        assert_passes(&after_21(turn));
    }
    assert_passes(&after_21("{number: 41.5, within: 0.5}, lacks: twice"));
    assert_fails(&after_21("expect: 42"), r#"expected "42", not "twice that is 42""#);
    assert_fails(&after_21("expect: 'twice.*'"), "expected");
    assert_fails(&after_21("expect: Twice that is 42"), "only letter case differs");
    assert_fails(&after_21("contains: is, contains: that"), r#"expected "that" in " 42\n""#);
    assert_fails(&after_21("matches: '^42'"), "expected a match for /^42/");
    assert_fails(&after_21("number: 4"), r#"expected the number 4, not "42""#);
    assert_fails(&after_21("lacks: twice"), "did not expect");
}

#[test]
fn rejected_input_is_asked_for_again() {
    let folder = with_program(DOUBLER);
    let steps = "run, reject: -1, reject: '', prompt: 'N: ', send: 2, expect: twice that is 4";
    assert_passes(&check_in(&folder, steps));
    assert_fails(&check_in(&folder, "run, prompt, reject: 5"), "but it ended");
    crate::linux_only!();
    let silent = c_main(r#"printf("N: "); while (getchar() != EOF);"#);
    assert_fails(&one_check(&silent, "run, reject: 5"), "no new prompt");
    let slow = c_main(r#"printf("N: "); getchar(); puts("thanks"); usleep(400000);"#);
    assert_fails(&one_check(&slow, "run, reject: 5"), "but it ended");
}

#[test]
fn exit_statuses_are_told_from_crashes_and_waiting() {
    let folder = with_program(DOUBLER);
    for turn in ["exit: 3", "exit: failure", "exit: any"] {
        assert_passes(&check_in(&folder, &format!("run, eof, {turn}")));
    }
    assert_fails(&check_in(&folder, "run, eof"), "expected exit status 0, not 3");
    assert_fails(&check_in(&folder, "run, send: 1, exit: failure"), "other than 0");
    let waiting = if backend() == "linux" { "waiting for more input" } else { "or waiting" };
    assert_fails(&check_in(&folder, "run, exit"), waiting);
    assert_fails(&check_in(&folder, "run, send: 1, send: 2"), "ended before it read \"2\"");
    let crasher = with_program(r#"puts("ok"); raise(SIGSEGV);"#);
    for turn in ["exit: failure", "exit: any", "expect: ok", "prompt"] {
        assert_fails(&check_in(&crasher, &format!("run, {turn}")), "SIGSEGV");
    }
}

#[test]
fn a_slow_program_is_waited_for() {
    let body = r#"usleep(300000); printf("A"); fflush(stdout); usleep(300000); printf(": ");
        getchar(); puts("one"); system("sleep 0.3"); puts("two");"#;
    let folder = with_program(body);
    assert_passes(&check_in(&folder, r#"run, prompt: 'A: ', send: x, expect: "one\ntwo""#));
    crate::linux_only!();
    assert_fails(&check_in(&folder, "run, prompt, send: x, expect: one"), "two");
}

#[test]
fn a_program_that_idles_unseen_is_not_cut_short() {
    let body = r#"int poll(void *, long, int); puts("a"); poll(0, 0, 400); fputs("b", fopen("out", "w"));"#;
    assert_passes(&one_check(&c_main(body), "run, expect: a, file: {name: out, text: b}"));
    let waiter = with_program(r#"puts("a"); pause();"#);
    assert_passes(&check_in(&waiter, "run, expect: a"));
    assert_fails(
        &check_in(&waiter, "run, expect: b"),
        r#"not "a"; the program was still sleeping"#,
    );
}

#[test]
fn a_result_and_the_next_prompt_are_told_apart() {
    let body = r#"int n; while (printf("> "), scanf("%d", &n) == 1) printf("got %d!\n", n);"#;
    let steps = "run, prompt: '>', send: 1, expect: got 1!, prompt: '> ', send: 2, number: 2, \
                 prompt: '> ', eof, exit";
    assert_passes(&one_check(&c_main(body), steps));
}

#[test]
fn runaway_programs_are_stopped_with_the_reason() {
    let cases = [
        ("for (;;);", "used more than 1 s of CPU time"),
        (
            r#"static char s[9999]; memset(s, 'x', 9998); for (;;) puts(s);"#,
            "printed more than 1 MiB",
        ),
        ("sleep(60);", "still sleeping or waiting"),
    ];
    for (body, reason) in cases {
        let check = one_check(&c_main(body), "run, expect: x");
        assert_fails(&check, reason);
        assert!(check.to_string().len() < 8000);
    }
}

#[test]
fn the_program_has_a_terminal_and_its_arguments_as_written() {
    let body = r#"FILE *again = fopen("/dev/stdin", "r"); char line[99]; fgets(line, 99, again);
        fprintf(stderr, "%d%d %s|%s|%s", isatty(0), isatty(1), argv[1], argv[2], line);"#;
    let steps = r#"run: "1.50 'a b'", send: 007, expect: 11 1.50|a b|007"#;
    assert_passes(&one_check(&c_main(body), steps));
}

#[test]
fn long_input_and_control_characters_arrive_whole() {
    let folder = with_program(r#"long n = 0; while (getchar() != EOF) n++; printf("%ld", n);"#);
    let input =
        ["x".repeat(4000), "y".repeat(100_000), "\x03\x7f\x15\x13\n".repeat(20_000)].join("\n");
    folder.write("p/in.txt", &input);
    assert_passes(&check_in(
        &folder,
        &format!("run, send_file: in.txt, eof, expect: {}", input.len()),
    ));
}

#[test]
fn a_prompt_left_in_a_buffer_gets_advice() {
    crate::linux_only!();
    let body = r#"char c; printf("N: "); read(0, &c, 1);"#;
    let check = one_check(&c_main(body), "run, prompt");
    assert_fails(&check, "expected a prompt, but nothing was printed");
    assert!(check["hint"].as_str().unwrap().contains("flushed"));
}

fn assert_greets(name: &str, source: &str) {
    let folder = Folder::new();
    folder.write(format!("work/{name}"), source);
    let steps = |name| format!("run, prompt: 'Name: ', send: Ada, expect: hi {name}, exit");
    assert_passes(&check_in(&folder, &steps("Ada")));
    assert_fails(&check_in(&folder, &steps("Bo")), "expected \"hi Bo\"");
}

#[test]
fn pythons_input_is_a_prompt() {
    needs!("python3");
    assert_greets("a.py", "print('hi', input('Name: '))");
}

#[test]
fn nodes_line_editor_is_a_prompt() {
    needs!("node");
    let source = "const lines = require('readline').createInterface(process.stdin, process.stdout);
        lines.question('Name: ', name => { console.log('hi', name); lines.close(); });";
    assert_greets("a.js", source);
}
