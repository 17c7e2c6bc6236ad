use crate::*;

/// The message of `source`'s run, which must get `verdict`.
#[track_caller]
fn explained(name: &str, source: impl AsRef<[u8]>, verdict: &str) -> String {
    Folder::with_case("100000\n", "1\n")
        .write(name, source)
        .expect(&format!("'{name}' -m 128"), verdict)
}

#[track_caller]
fn assert_has(message: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{parts:?} are not all in:\n{message}"
    );
}

const FAR_INDEX: &str = "#include <stdio.h>
int table[10];
int get(int at) { return table[at * 9000]; }
int main(void) { int n; scanf(\"%d\", &n); table[1] = n; printf(\"%d\\n\", get(n)); }
";

#[test]
fn an_index_out_of_range_in_c() {
    let parts =
        ["SIGSEGV", "my a.c:3: index out of range", "3 │ int get(int at)", "called from my a.c:4"];
    assert_has(&explained("my a.c", FAR_INDEX, "RE"), &parts);
    let from_windows = [b"/* caf\xE9 */ ", FAR_INDEX.replace('\n', "\r\n").as_bytes()].concat();
    assert_has(&explained("my a.c", from_windows, "RE"), &parts);
}

#[test]
fn other_causes_in_c() {
    let causes = [
        ("return 7 / (n - 100000);", "division by zero"),
        ("assert(n < 5);", "assertion failed (n < 5)"),
        ("static volatile int a[9]; int k = n * n; return a[k];", "integer overflow"),
    ];
    for (statement, cause) in causes {
        let source = format!(
            "#include <assert.h>\n#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\n{statement}\n}}\n"
        );
        assert_has(&explained("a.c", source, "RE"), &[&format!("a.c:4: {cause}"), statement]);
    }
}

#[test]
fn an_endless_recursion_keeps_its_verdict() {
    crate::linux_only!();
    let source = "int f(int n) { volatile char b[999]; b[0] = n; return f(n + 1) + b[0]; }\nint main(void) { return f(0); }\n";
    let run = Folder::with_case("", "").write("a.c", source).test("a.c -m 128");
    assert!(["MLE", "RE"].contains(&text(&run["verdict"])), "{run}");
    assert_has(text(&run["message"]), &["a.c:1: stack exhausted"]);
}

#[test]
fn the_line_in_cpp_is_the_users_not_the_librarys() {
    needs!("g++");
    let source = |access| {
        format!(
            "#include <vector>\nint main(int n, char **) {{ std::vector<int> v(3);\nreturn {access};\n}}\n"
        )
    };
    assert_has(
        &explained("a.cpp", source("v[n * 900000000L]"), "RE"),
        &["a.cpp:3: index out of range"],
    );
    assert_has(
        &explained("a.cpp", source("v.at(n + 5)"), "RE"),
        &["a.cpp:3: index out of range", "out_of_range"],
    );
}

#[test]
fn in_rust_the_overflow_is_found_before_the_index_that_it_spoils() {
    let source = "fn main() {\nlet at = std::env::args().count() - 2;\nprintln!(\"{}\", vec![1, 2][at]);\n}\n";
    assert_has(&explained("a.rs", source, "RE"), &["exit status 101", "a.rs:2: integer overflow"]);
}

#[test]
fn an_endless_recursion_in_rust() {
    crate::linux_only!();
    let source = "use std::hint::black_box;\nfn f(n: u64) -> u64 { let a = black_box([n; 99]); f(n + 1) + black_box(a)[0] }\nfn main() { f(0); }\n";
    let run = Folder::with_case("", "").write("a.rs", source).test("a.rs -m 128");
    assert_has(text(&run["message"]), &["a.rs:2: stack exhausted"]);
}

#[test]
fn it_shows_in_text_and_can_be_switched_off() {
    let folder = Folder::with_case("100000\n", "1\n");
    folder.write("a.c", FAR_INDEX).judge("test a.c").exits(1).says("a.c:3: index out of range");
    assert!(!folder.expect("a.c --no-explain", "RE").contains("debug build"));
    assert!(
        !folder
            .write("judge.toml", "explain = false\n")
            .expect("a.c", "RE")
            .contains("debug build")
    );
}

#[test]
fn a_debug_build_that_fails_or_finds_nothing_changes_nothing() {
    assert_eq!(explained("a.c", "int main(void) { return 3; }\n", "RE"), "exit status 3");
    let source = "#ifdef __SANITIZE_ADDRESS__\n#error\n#endif\nint main(void) { return 3; }\n";
    assert_eq!(explained("a.c", source, "RE"), "exit status 3");
}

#[test]
fn stress_explains_the_shrunk_crash() {
    let folder = with_bug("if (pairs) sum /= pairs - 1;");
    assert_has(
        text(&failure(&folder, "a.c", 1)["message"]),
        &["SIGFPE", "division by zero", "sum /= pairs - 1"],
    );
}

#[test]
fn the_html_report_has_the_explanation() {
    let folder = Folder::with_case("100000\n", "1\n");
    folder
        .write("a.c", FAR_INDEX)
        .judge("test a.c --format html")
        .exits(1)
        .says("</html>")
        .says("index out of range");
}

#[test]
fn the_message_of_the_debug_library_is_kept() {
    needs!("g++");
    let folder = Folder::with_case("", "");
    folder.write("a.cpp", "#define _GLIBCXX_DEBUG\n#include <vector>\nint main() {\n  return std::vector<int>(3)[5];\n}\n");
    let complaint = "attempt to subscript container with out-of-bounds index 5, but container only holds 3 elements";
    assert_eq!(
        folder.expect("a.cpp --no-explain", "RE"),
        format!("SIGABRT from the C++ library: {complaint}")
    );
    let explained = folder.expect("a.cpp", "RE");
    assert!(
        explained.contains(&format!("a.cpp:4: index out of range ({complaint})")),
        "{explained}"
    );
}
