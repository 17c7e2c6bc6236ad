//! Checkers under testlib's and ICPC's conventions.

use crate::common::{Folder, c_main};
use crate::needs;

#[track_caller]
fn expect(checker: &str, flags: &str, verdict: &str) -> String {
    let folder = Folder::with_case("1\r\n", "3\r\n");
    folder
        .write("check.c", c_main(checker))
        .expect(&format!("-c 'echo 7' --checker check.c {flags}"), verdict)
}

const SHOW: &str = r#"for (int i = 1; i <= last; i++) { char text[9] = ""; read(open(argv[i], O_RDONLY), text, 8); fputs(text, stderr); }"#;

#[test]
fn testlib_gets_clean_input_output_and_answer() {
    assert_eq!(expect(&format!("int last = 3; {SHOW} return 1;"), "", "WA"), "1\n7\n3");
    expect("return 0;", "", "AC");
    expect("return 2;", "", "WA");
}

#[test]
fn icpc_gets_input_answer_a_feedback_folder_and_the_output_on_stdin() {
    let feedback = r#"char path[999]; sprintf(path, "%sjudgemessage.txt", argv[3]); fprintf(fopen(path, "w"), "saw %c", getchar());"#;
    assert_eq!(
        expect(&format!("int last = 2; {SHOW} {feedback} return 43;"), "--protocol icpc", "WA"),
        "saw 7\n1\n3"
    );
    expect("return 42;", "--protocol icpc", "AC");
    expect("return 0;", "--protocol icpc", "JE");
}

#[test]
fn a_checkers_own_failure_is_not_the_solutions() {
    assert!(
        expect(r#"fputs("jury answer is invalid", stderr); return 3;"#, "", "JE")
            .contains("jury answer is invalid")
    );
    assert!(expect("raise(SIGSEGV);", "", "JE").contains("SIGSEGV"));
    assert!(expect("sleep(100);", "-t 0.1", "JE").contains("the checker was still"));
    assert!(expect("not C", "", "JE").contains("check.c does not compile"));
    assert!(expect("return 42;", "", "JE").contains("--protocol icpc"));
}

#[test]
fn an_uncaught_exception_is_no_rejection() {
    needs!("python3");
    let folder = Folder::with_case("", "");
    assert!(
        folder
            .write("check.py", "1 / 0")
            .expect("-c true --checker check.py", "JE")
            .contains("ZeroDivisionError")
    );
    folder.judge("test -c true --checker check.py").exits(2);
    folder
        .write("check.py", "raise SystemExit('too small')")
        .expect("-c true --checker check.py", "WA");
}

#[test]
fn a_crashed_solution_is_not_checked() {
    let folder = Folder::with_case("", "");
    folder.write("checker.c", c_main("")).expect("-c false", "RE");
    folder.expect("-c 'echo anything'", "AC");
}

#[test]
fn cms_gets_input_answer_and_output_and_prints_its_score() {
    assert_eq!(
        expect(&format!(r#"int last = 3; {SHOW} puts("0.0");"#), "--protocol cms", "WA"),
        "1\n3\n7"
    );
    expect(r#"puts("1.0");"#, "--protocol cms", "AC");
    expect(r#"puts("0.5");"#, "--protocol cms", "PARTIAL");
    assert!(expect(r#"puts("0.0");"#, "", "JE").contains("set the protocol to cms"));
}

#[test]
fn testlibs_standard_checkers_are_known_by_name() {
    let folder = Folder::new();
    folder.write("1.in", "yEs\n").write("1.out", "YES\n");
    folder.expect("-c cat --checker yesno", "AC");
    folder
        .judge("test -c cat --checker wcmp")
        .exits(1)
        .says(r#"word 1: expected "YES", found "yEs""#);
    folder.write("problem.toml", "checker = 'std::ncmp.cpp'");
    folder.expect("-c cat", "JE");
}
