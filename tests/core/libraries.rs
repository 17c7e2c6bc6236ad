//! People's own libraries, projects and templates, built in the sandbox.

use crate::common::{Folder, Ran, c_main};
use crate::needs;

fn with_value_printed(prelude: &str) -> String {
    format!("{prelude}\n{}", c_main(r#"printf("%d\n", VALUE);"#))
}

#[test]
fn one_include_line_serves_every_language_and_build() {
    let folder = Folder::new();
    folder.write("round/tests/1.in", "").write("round/tests/1.out", "3\n");
    folder.write("judge.toml", "include = ['lib']");
    folder.write("lib/my/value.h", "#define VALUE 3").write("lib/value.py", "VALUE = 3");
    folder.write("round/a.c", with_value_printed("#include <my/value.h>"));
    folder.expect("round/a.c", "AC");
    folder.expect("round/a.c --debug", "AC");
    folder.write("lib/my/value.h", "#define VALUE 4").expect("round/a.c", "WA");
    needs!("python3");
    folder.write("round/a.py", "from value import VALUE\nprint(VALUE)").expect("round/a.py", "AC");
}

#[test]
fn own_flags_keep_online_judge_and_reach_the_debug_build() {
    let folder = Folder::with_case("", "3\n");
    folder.write("a.c", with_value_printed("#ifndef ONLINE_JUDGE\n#error\n#endif"));
    for setting in ["extra_flags = '-DVALUE=3'", "flags = '-O1 -DVALUE=3'"] {
        folder.write("judge.toml", format!("[languages.c]\n{setting}"));
        folder.expect("a.c", "AC");
        folder.expect("a.c --debug", "AC");
    }
}

#[test]
fn a_dropped_variable_is_named_with_the_line_that_passes_it() {
    needs!("python3");
    let folder = Folder::with_case("", "3\n");
    folder.write("a.py", "import os\nprint(os.environ['MY_VALUE'])");
    let test = || {
        let mut command = folder.command("test a.py");
        command.env("MY_VALUE", "3");
        Ran::of(command)
    };
    test().exits(1).says(r#"pass_env = ["MY_VALUE"]"#);
    folder.write("judge.toml", "pass_env = ['MY_VALUE']");
    test().exits(0);
}

#[test]
fn a_cargo_projects_own_library_and_path_crates_are_built() {
    needs!("cargo");
    let folder = Folder::new();
    let package =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    folder.write(
        "round/Cargo.toml",
        package("round") + "[dependencies]\nmy-lib = { path = '../lib' }",
    );
    folder.write("round/src/lib.rs", "pub const ONE: u8 = 1;");
    folder
        .write("lib/Cargo.toml", package("my-lib"))
        .write("lib/src/lib.rs", "pub const TWO: u8 = 2;");
    folder
        .write("round/src/bin/a.rs", r#"fn main() { println!("{}", round::ONE + my_lib::TWO); }"#);
    folder.write("cases/1.in", "").write("cases/1.out", "3\n");
    folder.expect("round/src/bin/a.rs -p cases", "AC");
    folder.write("lib/src/lib.rs", "pub const TWO: u8 = 9;");
    folder.expect("round/src/bin/a.rs -p cases", "WA");
}

#[test]
fn a_grader_beside_the_solution_is_linked_and_followed() {
    let folder = Folder::with_case("", "3\n");
    folder.write("task.h", "int solve(void);");
    folder.write("task.c", "#include \"task.h\"\nint solve(void) { return 3; }");
    let grader = |sum: &str| {
        format!("#include \"task.h\"\n{}", c_main(&format!(r#"printf("%d\n", {sum});"#)))
    };
    folder.write("grader.c", grader("solve()")).expect("task.c", "AC");
    folder.write("grader.c", grader("solve() + 1")).expect("task.c", "WA");
}

#[test]
fn a_precompiled_template_behaves_as_a_plain_build() {
    needs!("g++");
    let folder = Folder::with_case("", "7 3 8\n");
    let opening = "#pragma GCC optimize(\"O3\")\n#define FIRST 3\n#include <bits/stdc++.h>\n#include \"mine.h\"\n";
    let body = "using namespace std;\nint main() {\n  cout << __LINE__ << ' ' << FIRST << ' ' << MINE << endl;\n}";
    folder.write("mine.h", "#define MINE 8").write("a.cpp", format!("{opening}{body}"));
    folder.write("judge.toml", "precompile = true").judge("precompile cpp a.cpp").exits(0);
    folder.judge("test a.cpp -v").exits(0).says("opening.h");
    folder.write("mine.h", "#define MINE 9").expect("a.cpp", "WA");
    let message = folder.write("a.cpp", format!("{opening}{body} oops")).expect("a.cpp", "CE");
    assert!(message.contains("a.cpp:8:"), "{message}");
}
