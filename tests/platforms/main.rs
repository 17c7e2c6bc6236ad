//! What must work on every system and every back end. Unlike the other tests, these build on Windows.
//!
//! `.ci/wine` runs them on a judge.exe.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod honesty;
mod running;
mod verdicts;

use common::Folder;

/// A C program with only standard headers, whose `main` has this body.
fn c_program(body: &str) -> String {
    let headers =
        ["stdio", "stdlib", "string", "time"].map(|name| format!("#include <{name}.h>\n"));
    format!("{}int main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n", headers.concat())
}

/// The name of Python's command on the system under test.
fn python() -> &'static str {
    if common::backend() == "windows" { "python" } else { "python3" }
}

/// A program that reads `a` and `b`, and prints `expression`.
fn printing(expression: &str) -> String {
    c_program(&format!(r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", {expression});"#))
}

/// With a case that asks for a sum, and an a.c that gets it right.
fn with_sum() -> Folder {
    let folder = Folder::with_case("1 2\n", "3\n");
    folder.write("a.c", printing("a + b"));
    folder
}

/// For runs whose time is not the point. Under Wine the limit is on wall time, which load stretches.
const AMPLE: &str = "-t 60";
