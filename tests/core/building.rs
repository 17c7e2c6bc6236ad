//! The build cache: never stale, safe to share, bounded.

use crate::common::{Folder, Ran, c_main, wait_until};
use crate::needs;

fn printing_value(includes: &str) -> String {
    format!("{includes}\n{}", c_main(r#"printf("%d\n", VALUE);"#))
}

fn entries(folder: &Folder, kind: &str) -> usize {
    folder.home().join("cache").join(kind).read_dir().map_or(0, Iterator::count)
}

#[test]
fn a_header_included_through_another_is_watched() {
    let folder = Folder::with_case("", "3");
    folder
        .write("a.c", printing_value("#include \"lib/outer.h\""))
        .write("lib/outer.h", "#include \"inner.h\"");
    folder.write("lib/inner.h", "#define VALUE 3").expect("a.c", "AC");
    folder.expect("a.c", "AC");
    assert_eq!(entries(&folder, "build"), 1);
    // The same size and time of change.
    let modified = folder.path("lib/inner.h").metadata().unwrap().modified().unwrap();
    folder.write("lib/inner.h", "#define VALUE 4");
    std::fs::File::open(folder.path("lib/inner.h")).unwrap().set_modified(modified).unwrap();
    folder.expect("a.c", "WA");
    std::fs::remove_file(folder.path("lib/inner.h")).unwrap();
    folder.expect("a.c", "CE");
}

#[test]
fn a_new_header_that_hides_a_system_one_is_seen() {
    let folder = Folder::with_case("", "3");
    folder
        .write("a.c", printing_value("#include \"math.h\"\n#ifndef VALUE\n#define VALUE 3\n#endif"))
        .expect("a.c", "AC");
    folder.write("math.h", "#define VALUE 4").expect("a.c", "WA");
}

#[test]
fn changed_flags_rebuild() {
    let folder = Folder::with_case("", "3");
    folder.write("a.c", printing_value(""));
    folder.write("judge.toml", "[languages.c]\nflags = '-DVALUE=3'").expect("a.c", "AC");
    folder.write("judge.toml", "[languages.c]\nflags = ['-DVALUE=4']").expect("a.c", "WA");
}

#[test]
fn judges_at_once_share_one_cache_while_it_is_cleaned() {
    let folder = Folder::with_case("", "3");
    folder.write("a.c", printing_value("#define VALUE 3"));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..4).for_each(|_| drop(folder.expect("a.c", "AC"))));
        }
        (0..20).for_each(|_| assert_eq!(folder.judge("clean").status, 0));
    });
    folder.judge("clean").says("freed");
    assert_eq!(entries(&folder, "build"), 0);
}

#[test]
fn a_compile_error_quotes_the_compiler_under_the_users_own_path() {
    let folder = Folder::with_case("", "");
    folder.write("a.rs", "fn main() { missing_function(); }");
    let message = folder.expect("a.rs", "CE");
    assert!(message.contains("missing_function") && message.contains("--> a.rs:1"), "{message}");
    folder.judge("test a.rs").exits(1);
}

#[test]
fn sources_saved_on_windows_build_or_name_the_cause() {
    let folder = Folder::with_case("", "3");
    let source = format!("\u{FEFF}{}", printing_value("#define VALUE 3").replace('\n', "\r\n"));
    folder.write("a.c", &source).expect("a.c", "AC");
    folder.write("a.c", source.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(folder.expect("a.c", "CE").contains("UTF-16"));
}

#[test]
fn users_can_add_a_language() {
    let folder = Folder::with_case("1 2\n", "3");
    folder.write("judge.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'");
    assert_eq!(folder.write("a.sh", "read a b; echo $((a + b))").test("a.sh")["language"], "shell");
    folder.expect("a.sh", "AC");
}

#[test]
fn a_precompiled_header_is_made_afterwards_and_changes_no_result() {
    needs!("g++");
    let folder = Folder::with_case("", "3");
    let source = |before: &str, body: &str| {
        format!("{before}#include <bits/stdc++.h>\n#include \"again.h\"\nint main() {{ {body} }}")
    };
    folder.write("judge.toml", "precompile = true").write("again.h", "#include <bits/stdc++.h>");
    folder.write("a.cpp", source("", "std::cout << 3;")).expect("a.cpp", "AC");
    wait_until("the header is made", || entries(&folder, "header") == 1);
    wait_until("its maker has ended", || entries(&folder, "staging") == 0);
    folder.write("a.cpp", source("", "std::cout << 1 + 2;")).expect("a.cpp", "AC");
    let builds = entries(&folder, "build");
    folder.expect("a.cpp", "AC");
    assert_eq!(entries(&folder, "build"), builds);
    folder.write(
        "a.cpp",
        source("#define _GLIBCXX_ASSERTIONS\n", "std::vector<int> v(1); std::cout << v[1];"),
    );
    Ran::of(folder.command("test a.cpp")).exits(1).says("SIGABRT");
}

#[test]
fn a_damaged_build_is_made_again() {
    let folder = Folder::with_case("", "ok");
    folder.write("a.c", c_main(r#"puts("ok");"#)).expect("a.c", "AC");
    for build in folder.home().join("cache/build").read_dir().unwrap() {
        std::fs::write(build.unwrap().path().join("main"), "").unwrap();
    }
    folder.expect("a.c", "AC");
}

/// A language whose compiler is `script`, and whose programs are shell scripts.
fn with_compiler(folder: &Folder, script: &str) {
    folder.write("../tool/compile.sh", script);
    let tool = folder.path("../tool").canonicalize().unwrap();
    let settings = format!(
        "readable = [{tool:?}]\n[languages.toy]\nextensions = ['toy']\nhello = 'echo hello'\n\
         compile = 'sh {}/compile.sh {{source}} {{out}}'\nrun = 'sh {{out}}/main'\n",
        tool.display()
    );
    std::fs::write(folder.home().join("judge.toml"), settings).unwrap();
}

#[test]
fn a_compiler_that_once_worked_is_not_trusted_for_ever() {
    let folder = Folder::with_case("", "ok");
    with_compiler(
        &folder,
        r#"if grep -q bad "$1"; then echo "$1: bad"; exit 1; fi; cp "$1" "$2/main""#,
    );
    folder.write("a.toy", "bad").expect("a.toy", "CE");
    with_compiler(&folder, "echo cannot allocate memory; exit 1");
    folder.write("a.toy", "echo ok").judge("test a.toy").exits(2).says("even on a tiny program");
}

#[test]
fn a_killed_compiler_is_no_compile_error() {
    let folder = Folder::with_case("", "ok");
    folder.write("a.toy", "echo ok");
    for death in
        ["kill -9 $$", "echo 'cc: fatal error: Killed signal terminated program cc1' >&2; exit 1"]
    {
        with_compiler(
            &folder,
            &format!(r#"if grep -q ok "$1"; then {death}; fi; cp "$1" "$2/main""#),
        );
        folder.judge("test a.toy").exits(2).says("was killed");
    }
    folder
        .write("a.c", "#error fatal error: Killed signal terminated program cc1")
        .expect("a.c", "CE");
}
