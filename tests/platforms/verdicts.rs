//! `judge test`.

use crate::common::{Folder, backend, skip};
use crate::{AMPLE, c_program, printing, with_sum};

#[track_caller]
fn expect(body: &str, flags: &str, verdict: &str) -> String {
    let folder = Folder::with_case("0\n", "3\n");
    folder.write("a.c", c_program(body)).expect(&format!("a.c {flags}"), verdict)
}

#[test]
fn right_wrong_and_broken_sources_are_told_apart() {
    let folder = with_sum();
    folder.expect(&format!("a.c {AMPLE}"), "AC");
    folder.write("a.c", printing("a - b")).expect(&format!("a.c {AMPLE}"), "WA");
    folder.write("a.c", "int main(").judge("test a.c").exits(1).says("a.c:1");
}

#[test]
fn a_crash_is_named_in_plain_words() {
    let bad_pointer = expect(
        r#"long long n; scanf("%d", (int *)&n); *(volatile int *)(size_t)(int)n = 1;"#,
        AMPLE,
        "RE",
    );
    let name = if backend() == "windows" { "an access violation (0xC0000005)" } else { "SIGSEGV" };
    assert!(bad_pointer.starts_with(name), "{bad_pointer}");
    assert!(expect(r#"puts("3"); return 7;"#, AMPLE, "RE").starts_with("exit status 7"));
    assert!(expect("return -1;", AMPLE, "RE").starts_with("exit status"));
    expect(r#"puts("3"); fflush(stdout); abort();"#, AMPLE, "RE");
    // ARM processors give 0 for a division by zero.
    if cfg!(target_arch = "x86_64") {
        let division = expect(r#"int n; scanf("%d", &n); printf("%d\n", 30 / n);"#, AMPLE, "RE");
        assert!(division.contains("by zero"), "{division}");
    }
}

#[test]
fn each_limit_has_its_verdict() {
    expect("while (clock() < 30 * CLOCKS_PER_SEC) {}", "-t 0.5", "TLE");
    let hog = "volatile char *block = malloc(200 << 20);
               for (int i = 0; i < 200 << 20; i += 4096) block[i] = 1;
               while (clock() < 30 * CLOCKS_PER_SEC) {}";
    expect(hog, &format!("-m 64 {AMPLE}"), "MLE");
    let flood =
        "static char block[65536]; for (int i = 0; i < 100; i++) fwrite(block, 1, 65536, stdout);";
    expect(flood, &format!("--output-limit 1 {AMPLE}"), "OLE");
    let chatter =
        r#"static char block[3000000]; fwrite(block, 1, sizeof block, stderr); puts("3");"#;
    expect(chatter, &format!("--output-limit 1 {AMPLE}"), "AC");
}

#[test]
fn memory_that_is_only_reserved_does_not_count() {
    let sparse = r#"static volatile char cells[600 << 20]; cells[7] = 1; puts("3");"#;
    expect(sparse, &format!("-m 64 {AMPLE}"), "AC");
}

#[test]
fn a_recursion_may_use_a_hundred_mebibytes_of_stack() {
    let dive = "int dive(int n) { volatile int pad[25]; pad[0] = 1; return (n ? dive(n - 1) : 0) + pad[0]; }\n";
    let folder = Folder::with_case("", "1000001\n");
    folder.write("a.c", dive.to_owned() + &c_program(r#"printf("%d\n", dive(1000000));"#));
    folder.expect(&format!("a.c {AMPLE}"), "AC");
}

#[test]
fn the_systems_own_line_ends_pass_even_an_exact_comparison() {
    crate::needs!(crate::python());
    let folder = Folder::with_case("1 2\r\n", "3\n4\n");
    if backend() == "windows" {
        folder.write("tests/2.in", "").write("tests/2.out", "3\r\n4\r\n");
    }
    folder.write("a.c", c_program(r#"puts("3"); puts("4");"#).replace('\n', "\r\n"));
    folder.write("a.py", "print(3)\r\nprint(4)\r\n");
    folder.write("file.c", c_program(r#"fputs("3\n4\n", fopen("out.txt", "w"));"#));
    folder.expect(&format!("a.c --compare exact {AMPLE}"), "AC");
    folder.expect(&format!("a.py --compare exact {AMPLE}"), "AC");
    folder.expect(&format!("file.c --compare exact --output-file out.txt {AMPLE}"), "AC");
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    crate::needs!("g++", crate::python());
    let folder = Folder::with_prefix("Иван 課題 ");
    let source = "#include <bits/stdc++.h>\n#include \"sum.h\"\n\
                  int main() { int a, b; std::cin >> a >> b; std::cout << sum(a, b) << '\\n'; }";
    let summing = |expression: &str| format!("int sum(int a, int b) {{ return {expression}; }}");
    folder.write("my round/tests/пример 1.in", "1 2").write("my round/tests/пример 1.out", "3");
    folder.write("my round/解 1.cpp", source).write("my round/sum.h", summing("a + b"));
    folder.write("my round/解 2.py", "print(sum(map(int, input().split())))");
    let run = folder.test(&format!("'my round/解 1.cpp' {AMPLE}"));
    assert_eq!([&run["verdict"], &run["cases"][0]["name"]], ["AC", "пример 1"], "{run:#}");
    folder.expect(&format!("'my round/解 2.py' {AMPLE}"), "AC");
    folder.write("my round/sum.h", summing("a - b"));
    folder.expect(&format!("'my round/解 1.cpp' {AMPLE}"), "WA");
    folder.write("my round/解 3.c", "int main(").judge("test 'my round/解 3.c'").says("解 3.c:1");
}

#[test]
fn java_is_found_on_the_path() {
    let folder = Folder::with_prefix("Иван 課題 ");
    folder.write("tests/1.in", "").write("tests/1.out", "3");
    folder.write(
        "A.java",
        "class A { public static void main(String[] a) { System.out.println(3); } }",
    );
    let ran = folder.judge(&format!("test A.java {AMPLE}"));
    if ran.stderr.contains("which was not found") {
        return skip("javac is not installed");
    }
    ran.exits(0);
}

#[test]
fn a_command_is_found_without_its_file_extension() {
    let python = crate::python();
    crate::needs!(python);
    let folder = Folder::with_case("", "a \"b\" c\\\n");
    folder.write("lib/echo.py", "import sys; print(sys.argv[1])");
    folder.write("problem.toml", "time_limit = 60");
    let mut command = folder.command("test -c");
    command.arg(format!(r#"{python} lib/echo.py 'a "b" c\'"#));
    crate::common::Ran::of(command).exits(0);
}

#[test]
fn a_build_is_reused_and_survives_cleaning_and_rival_judges() {
    let folder = with_sum();
    let arguments = format!("test a.c {AMPLE}");
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| _ = folder.judge(&arguments).exits(0));
        }
    });
    folder.judge(&format!("{arguments} --verbose")).exits(0).says("cache: using build/");
    folder.judge("clean").exits(0);
    assert_eq!(folder.home().join("cache/build").read_dir().unwrap().count(), 0);
    folder.judge(&arguments).exits(0);
    assert_eq!(folder.home().join("cache/box").read_dir().unwrap().count(), 0);
}

#[test]
fn a_dialogue_is_relayed_to_its_last_word() {
    let jury = r#"for (int i = 0, reply; i < 500; i++) {
                      printf("%d\n", i); fflush(stdout);
                      if (scanf("%d", &reply) != 1 || reply != i + 1) return 43;
                  }
                  puts("-1"); return 42;"#;
    let folder = Folder::with_case("", "");
    folder.write("jury.c", c_program(jury));
    let expect = |reply: &str, limit: &str, verdict: &str| {
        let body = format!(
            r#"int n; while (scanf("%d", &n) == 1 && n >= 0) {{ {reply} }} return n != -1;"#
        );
        folder.write("a.c", c_program(&body));
        folder.expect(&format!("a.c --interactor jury.c --protocol icpc {limit}"), verdict);
    };
    expect(r#"printf("%d\n", n + 1); fflush(stdout);"#, AMPLE, "AC");
    expect(r#"printf("%d\n", n); fflush(stdout);"#, AMPLE, "WA");
    expect("return 9;", AMPLE, "RE");
    expect(r#"printf("%d\n", n + 1);"#, "-t 0.5", "TLE");
}

#[test]
fn bundled_problems_need_no_compiler_for_their_own_programs() {
    crate::needs!("g++");
    let guess = r#"long long low = 1, high; char reply[9] = ""; std::cin >> high;
        while (reply[0] != 'c') {
            long long middle = (low + high) / 2;
            std::cout << middle << std::endl; std::cin >> reply;
            if (reply[0] == 'h') low = middle + 1; else high = middle - 1;
        }"#;
    let folder = Folder::new();
    folder.write("a.cpp", format!("#include <iostream>\nint main() {{ {guess} }}"));
    folder.expect(&format!("a.cpp -p guess {AMPLE}"), "AC");
}
