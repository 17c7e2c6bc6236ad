//! Outputs against answers, as users save them.

use crate::common::{Folder, c_main};

/// The verdict of printing `output` against `answer`.
#[track_caller]
fn expect(answer: &[u8], output: &[u8], flags: &str, verdict: &str) -> String {
    let folder = Folder::with_case("", answer);
    folder.write("printed", output).expect(&format!("-c 'cat printed' {flags}"), verdict)
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn answers_saved_on_windows_act_like_clean_ones() {
    expect(b"\xEF\xBB\xBF3\r\n4\r\n", b"3\n4\n", "", "AC");
    expect(&utf16("3\r\n雪\r\n"), "3\n雪\n".as_bytes(), "", "AC");
    expect(b"3\r\n", b"3\n", "--compare exact", "WA");
}

#[test]
fn inputs_saved_on_windows_act_like_clean_ones_at_any_size() {
    for lines in [1, 200_000] {
        let windows = "abc\r\n".repeat(lines);
        for input in [
            format!("\u{FEFF}{windows}").into_bytes(),
            windows.clone().into_bytes(),
            utf16(&windows),
        ] {
            Folder::with_case(input, (4 * lines).to_string()).expect("-c 'wc -c'", "AC");
        }
        Folder::with_case(&windows, format!("{}\n", 5 * lines))
            .expect("-c 'wc -c' --compare exact", "AC");
    }
}

#[test]
fn only_layout_at_the_ends_is_free_by_default() {
    expect(b"1\n2\n\n", b"1 \r\n2", "", "AC");
    expect(b"1 2 3\n", b"1\n2\n3\n", "", "WA");
    expect(b"1 2 3\n", b"1\n2\n3\n", "--compare tokens", "AC");
    expect(b"1\n", b" 1\n", "", "WA");
    expect(b"3\n", b"3\ndone\n", "", "WA");
    expect(b"3\n", b"", "", "WA");
    expect(b"", b"\n", "", "AC");
    expect(b"YES\n", b"yes\n", "--ignore-case", "AC");
}

#[test]
fn bytes_that_are_not_text_are_compared_as_they_are() {
    assert!(expect(b"3\n", b"\xFF\0\n", "", "WA").contains(r"\xFF\x00"));
    expect(b"a\xE9\n", b"a\xE8\n", "", "WA");
    expect(b"a\xE9\n", b"a\xE9\n", "", "AC");
}

#[test]
fn a_tolerance_is_for_real_numbers_only() {
    expect(b"2.5\n", b"nan\n", "-e 1e-6", "WA");
    expect(b"1000000007 0.5\n", b"1000000008 0.5\n", "-e 1e-6", "WA");
    expect(b"3\n", b"2.9999999\n", "-e 1e-6", "AC");
    expect(b"1e9\n", b"1000000100.0\n", "-e 1e-6", "AC");
}

#[test]
fn an_input_with_no_answer_is_not_a_pass() {
    let folder = Folder::new();
    folder.write("tests/1.in", "seen\n");
    folder.judge("test -c cat").exits(2).says("UNCHECKED").says("seen");
    folder.write("tests/2.in", "2\n").write("tests/2.out", "2\n");
    folder.judge("test -c cat").exits(0).says("1 not checked");
}

#[test]
fn input_can_be_opened_again_and_measured_at_any_size() {
    let program = c_main(
        r#"struct stat about; fstat(0, &about); FILE *again = fopen("/dev/stdin", "r");
        fprintf(fopen("/dev/stdout", "w"), "%ld %c\n", (long)about.st_size, fgetc(again));"#,
    );
    for size in [1, 1_000_000] {
        Folder::with_case("x".repeat(size), format!("{size} x"))
            .write("a.c", &program)
            .expect("a.c", "AC");
    }
}

#[test]
fn processes_that_print_at_once_lose_nothing() {
    let program = c_main(
        r#"fork(); fork(); for (int i = 0; i < 50000; i++) write(1, "x\n", 2); while (wait(0) > 0) {}"#,
    );
    Folder::with_case("", "x\n".repeat(200_000)).write("a.c", program).expect("a.c -t 20", "AC");
}

#[test]
fn named_files_take_the_place_of_the_streams() {
    let folder = Folder::with_case("5\r\n", "5\n");
    folder.write("problem.toml", "input_file = 'in.txt'\noutput_file = 'out.txt'\n");
    folder.expect("-c 'cp in.txt out.txt'", "AC");
    assert_eq!(folder.expect("-c 'cat in.txt'", "WA"), "did not write out.txt");
    let answer = folder.path("tests/1.out");
    folder.expect(&format!("-c 'ln -s {} out.txt'", answer.display()), "WA");
    folder.expect("-c 'mkfifo out.txt'", "WA");
}
