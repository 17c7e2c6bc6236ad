//! `judge bundle`. Each success here means that the bundle was built and judged with no library.

use crate::common::{Folder, Ran};
use crate::needs;

fn with_library(answer: &str) -> Folder {
    let folder = Folder::with_case("", answer);
    folder.write("judge.toml", "include = ['lib']");
    folder
}

fn bundled(folder: &Folder, source: &str) -> String {
    folder.judge(&format!("bundle {source}")).exits(0).says("1 of 1").stdout.clone()
}

#[test]
fn headers_are_copied_once_and_local_parts_not_at_all() {
    let folder = with_library("7\n");
    folder
        .write("lib/one.h", "\u{feff}#pragma once\r\nstatic int one = 1;")
        .write("lib/ds/two.h", "// Two.\n#ifndef TWO\n#define TWO\n#include \"../one.h\"\nstatic int two = 2;\n#endif\n")
        .write("lib/secret.h", "int at_home;")
        .write("four.h", "#include <ds/two.h>\nstatic int four = 4;\n")
        .write(
            "a.c",
            "#include <stdio.h>\n#include <one.h>\n#include \"four.h\"\n#include \"ds/two.h\"\n\
             #ifdef LOCAL\n#include \"absent.h\"\n#elif defined(__GNUC__)\nint gnu;\n#endif\n\
             #ifndef ONLINE_JUDGE\n#include <secret.h>\n#endif\n/*\n#include <secret.h>\n*/\n\
             int main(void) { printf(\"%d\\n\", one + two + four); }\n",
        );
    let expected = "#include <stdio.h>\nstatic int one = 1;\n// Two.\n#define TWO\nstatic int two = 2;\n\
        static int four = 4;\n#if defined(__GNUC__)\nint gnu;\n#endif\n/*\n#include <secret.h>\n*/\n\
        int main(void) { printf(\"%d\\n\", one + two + four); }\n";
    assert_eq!(bundled(&folder, "a.c"), expected);
}

#[test]
fn a_header_under_an_undecided_branch_works_either_way() {
    for guard in ["#pragma once\nint one = 1;\n", "#ifndef G\n#define G\nint one = 1;\n#endif\n"] {
        for condition in ["#ifdef __GNUC__", "#ifndef __GNUC__"] {
            let folder = with_library("1\n");
            let main = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", one); }";
            let includes = "#include <one.h>\n#endif\n#include <one.h>\n#include <one.h>";
            folder
                .write("lib/one.h", guard)
                .write("a.c", format!("{condition}\n{includes}\n{main}"));
            assert_eq!(bundled(&folder, "a.c").matches("int one").count(), 2);
        }
    }
}

#[test]
fn a_library_named_by_a_relative_path_needs_no_settings() {
    let folder = Folder::new();
    folder.write("lib/a.h", "#include \"b.h\"").write("lib/b.h", "#define B \"2\"");
    folder.write("p/tests/1.in", "").write("p/tests/1.out", "2\n");
    folder
        .write("p/a.c", "#include <stdio.h>\n#include \"../lib/a.h\"\nint main(void) { puts(B); }");
    folder.judge("test p/a.c").exits(0);
    assert!(bundled(&folder, "p/a.c").contains("#define B"));
}

#[test]
fn what_the_compiler_may_not_read_is_not_copied() {
    let folder = Folder::with_case("", "42\n");
    folder.write("a.c", "int n =\n#include \"tests/1.out\"\n;");
    let ran = folder.judge("bundle a.c --no-test");
    assert_eq!(ran.exits(2).says("the sandbox hides").stdout, "");
}

#[test]
fn a_bundle_that_fails_alone_is_not_handed_over() {
    let folder = with_library("1\n");
    let source =
        "#include <stdio.h>\n#define NAME <one.h>\n#include NAME\nint main(void) { puts(ONE); }";
    folder.write("lib/one.h", "#define ONE \"1\"").write("a.c", source).expect("a.c", "AC");
    folder.judge("bundle a.c -o out.c").exits(1).says("does not compile alone").says("one.h");
    assert!(!folder.path("out.c").exists());
    folder.write("a.c", "int main(void) {}").judge("bundle a.c").exits(1).says("WA");
    folder.judge("bundle a.c --no-test -o out.c").exits(0).says("not tested");
    assert_eq!(folder.read("out.c"), "int main(void) {}\n");
    folder.judge("bundle a.c -o a.c").exits(2).says("own sources");
}

#[test]
fn broken_sources_get_a_message() {
    let folder = Folder::new();
    folder.write("a.c", "#include \"a.c\"").judge("bundle a.c").exits(2).says("without end");
    folder.write("a.c", "\n#endif").judge("bundle a.c").exits(2).says("line 2: #endif has no #if");
    folder.write("a.c", "#if X").judge("bundle a.c").exits(2).says("no #endif");
}

#[test]
fn python_modules_keep_their_own_names() {
    needs!("python3");
    let folder = with_library("3 \\n\"\"\" ds.tree\n");
    folder
        .write("lib/ds/__init__.py", "from .tree import size")
        .write("lib/ds/tree.py", "from . import leaf\nsize = leaf.n + 1\nname = __name__\nif __name__ == '__main__': 1 / 0")
        .write("lib/ds/leaf.py", "n = 2")
        .write("lib/unused.py", "never = 1")
        .write("text/marks.py", "n = r'\\n\"\"\"'")
        .write(
            "a.py",
            "'''Doc.'''\nfrom __future__ import annotations\nimport sys, ds\nfrom text.marks import (\n  n,\n)\nprint(ds.size, n, ds.tree.name)",
        );
    assert!(!bundled(&folder, "a.py").contains("never"));
}

#[test]
fn rust_modules_and_own_crates_are_copied_in() {
    needs!("cargo");
    let folder = with_library("10\n");
    folder
        .write("lib/Cargo.toml", "[package]\nname = 'my-lib'\nversion = '0.1.0'\nedition = '2021'")
        .write("lib/src/lib.rs", "//! Doc.\nmod macros;\npub mod math;\n#[cfg(test)]\nmod tests { fn unwanted() {} }")
        .write("lib/src/macros.rs", "#[macro_export]\nmacro_rules! twice { ($n:expr) => { $crate::math::add($n, $n) } }")
        .write("lib/src/math.rs", "mod deep;\npub use crate::math::deep::add;")
        .write("lib/src/math/deep.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b } // end")
        .write("util.rs", "pub fn five() -> i32 { my_lib::math::add(2, include!(\"three.rs\")) }")
        .write("three.rs", "1 + 2")
        .write("a.rs", "mod util;\n// mod absent;\nuse my_lib::twice;\nfn main() { println!(\"{}\", twice!(util::five())); }");
    folder.expect("a.rs", "AC");
    assert!(!bundled(&folder, "a.rs").contains("unwanted"));

    let library =
        "[package]\nname = 'other'\nversion = '0.1.0'\nedition = '2021'\n[lib]\nname = 'my_lib'";
    let project = "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n\
        [[bin]]\nname = 'a'\npath = 'a.rs'\n[dependencies]\nother = { path = 'lib' }";
    folder.write("judge.toml", "").write("lib/Cargo.toml", library).write("Cargo.toml", project);
    folder.expect("a.rs", "AC");
    assert!(bundled(&folder, "a.rs").contains("pub mod my_lib"));
}

#[test]
fn the_bundle_reaches_the_users_command_and_history() {
    let folder = with_library("1\n");
    folder.write("lib/one.h", "#define ONE \"1\"");
    folder.write("a.c", "#include <stdio.h>\n#include <one.h>\nint main(void) { puts(ONE); }");
    folder.judge("bundle a.c --submit").exits(2).says("submit_command");
    std::fs::write(folder.home().join("judge.toml"), "submit_command = 'cp {file} sent.c'")
        .unwrap();
    folder.judge("bundle a.c --submit").exits(0);
    assert!(folder.read("sent.c").contains("#define ONE"));
    folder.judge("submit a.c").exits(0);
    folder.judge("history 1 --source").exits(0).says("#define ONE");
}

#[test]
fn copy_uses_the_desktops_tool() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("a.c", "int main(void) {}\n").write("bin/wl-copy", "#!/bin/sh\ncat > clipboard");
    std::fs::set_permissions(folder.path("bin/wl-copy"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = folder.command("bundle a.c --copy");
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.path("bin").display()));
    command.env("WAYLAND_DISPLAY", "none").env_remove("SSH_CONNECTION").env_remove("SSH_TTY");
    Ran::of(command).exits(0).says("no cases").says("copied to the clipboard");
    assert_eq!(folder.read("clipboard"), "int main(void) {}\n");
}
