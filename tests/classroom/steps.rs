//! The steps around a dialogue: files, fixtures, commands and memory errors.

use crate::common::{Folder, c_main};
use crate::{assert_fails, assert_passes, check_in, marks, one_check};

const COPIER: &str = r#"FILE *in = fopen(argv[1], "r"), *out = fopen("out", "w");
    for (int c; (c = getc(in)) != EOF;) putc(c, out);"#;

#[test]
fn written_files_are_compared_as_text_or_bytes() {
    let folder = Folder::new();
    folder.write("work/a.c", c_main(COPIER)).write("p/data/text", "a\nb\n");
    folder.write("p/windows", "\u{feff}a\r\nb\r\n").write("p/data/binary", "\0a\n");
    folder.write("p/other", "\0a \n").write("p/data/empty", "");
    let compare = |input: &str, with: &str| {
        check_in(&folder, &format!("copy: data, run: data/{input}, file: {{name: out, {with}}}"))
    };
    assert_passes(&compare("text", "same_as: windows"));
    assert_passes(&compare("binary", "same_as: data/binary"));
    let of_nothing = "sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    assert_passes(&compare("empty", of_nothing));
    assert_fails(&compare("text", of_nothing), "out: does not have the expected contents");
    assert_fails(&compare("text", r#"text: "a\nc""#), "out: line 2, column 1");
    assert_fails(&compare("binary", "same_as: other"), "out: differs at offset 2");
    assert_fails(&check_in(&folder, "file: {name: out, text: ''}"), "out was not written");
}

#[test]
fn a_link_to_the_answer_is_not_a_written_file() {
    let folder = Folder::new();
    let body = format!(r#"symlink({:?}, "out");"#, folder.path("p/answer"));
    folder.write("work/a.c", c_main(&body)).write("p/answer", "42");
    assert_fails(&check_in(&folder, "run, file: {name: out, same_as: answer}"), "not written");
}

#[test]
fn a_check_inherits_its_prerequisites_folder_and_no_other() {
    let folder = Folder::new();
    let checks = "checks:
      - {name: a, steps: [setup: mkdir empty && echo a > a]}
      - {name: b, needs: a, steps: [exists: [a, empty, own], setup: echo b > b; rm own]}
      - {name: c, needs: a, steps: [{shell: cat *.none a b own, contains: b, exit: 1}, exists: own]}
      - {name: d, needs: a, steps: [exists: b]}
      - {name: e, steps: [exists: a]}
      - {name: f, needs: b, steps: [exists: ['[ab]'], {shell: cat a b, expect: \"a\\nb\"}]}";
    folder.write("p/checks.yaml", checks).write("work/own", "");
    assert_eq!(marks(&folder.judge("check p work --format json").json()), "pppffp");
    assert_eq!(folder.path("work").read_dir().unwrap().count(), 1);
}

#[test]
fn commands_can_build_and_can_start_what_was_built() {
    let folder = Folder::new();
    folder.write("work/p.c", c_main(r#"printf("%d\n", getchar());"#));
    folder.write("work/half.c", "int half(int n) { return n / 2; }");
    folder.write("p/driver.c", c_main(r#"int half(int); printf("%d", half(8));"#));
    assert_passes(&check_in(&folder, "shell: echo A | ./p, expect: 65"));
    let steps = "copy: driver.c, setup: cc driver.c half.c -o driver, shell: ./driver, expect: 4";
    assert_passes(&check_in(&folder, steps));
    let check = check_in(&folder, "copy: driver.c, setup: cc driver.c");
    assert_fails(&check, "`cc driver.c` exited with status 1");
    assert!(check["details"].to_string().contains("half"));
}

#[test]
fn several_sources_are_linked_and_checked_for_leaks() {
    let folder = Folder::new();
    folder.write(
        "p/driver.c",
        c_main(r#"char *ask(void), *s = ask(); puts(s); if (argc > 1) free(s);"#),
    );
    let ask = "#include <cs50.h>\n#include <string.h>\nchar *ask(void) { return strdup(get_string(\"? \")); }";
    folder.write("work/week 5/Ask.c", ask);
    let checks = "checks:
      - {name: a, steps: [exists: ask.c, copy: driver.c, build: [driver.c, ask.c]]}
      - {name: b, needs: a, steps: [run: free, prompt, send: x, expect: x, no_memory_errors]}
      - {name: c, needs: a, steps: [shell: ./driver, prompt, send: x, no_memory_errors]}";
    let report = folder.write("p/checks.yaml", checks).judge("check p work --format json").json();
    assert_eq!(marks(&report), "ppf", "{report:#}");
    assert_fails(&report["checks"][2], "2 byte(s) leaked");
}

#[test]
fn a_fixture_replaces_the_students_file() {
    let folder = Folder::new();
    folder.write("work/a.c", format!("#include \"n.h\"\n{}", c_main(r#"printf("%d", N);"#)));
    folder.write("work/n.h", "#define N 1\n").write("p/n.h", "#define N 2\n");
    assert_passes(&check_in(&folder, "run, expect: 1, copy: n.h, build, run, expect: 2"));
}

#[test]
fn memory_errors_are_named_with_their_line() {
    let check = |body: &str| {
        let source = c_main(&format!(r#"char *p = malloc(4); puts("ok"); {body}"#));
        one_check(&source, "run, expect: ok, no_memory_errors")
    };
    assert_passes(&check("free(p);"));
    assert_fails(&check("*p = 0; return *p;"), "memory error: 4 byte(s) leaked");
    let after_free = check("free(p); return *p;");
    assert_fails(&after_free, "memory error: a read of memory that is no longer valid");
    assert!(after_free["details"].to_string().contains("in main a.c:11"), "{after_free:#}");
    assert!(after_free["details"].to_string().contains("freed by"), "{after_free:#}");
}
