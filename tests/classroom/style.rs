//! `judge style`.

use crate::common::Folder;
use crate::needs;

/// With a formatter that any system has: it squeezes runs of blanks.
fn squeezing() -> Folder {
    let folder = Folder::new();
    folder.write(folder.home().join("judge.toml"), "[languages.c]\nformat = ['tr', '-s', ' ']\n");
    folder
}

#[test]
fn the_diff_and_the_score_are_shown_and_nothing_is_changed() {
    let (folder, source) = (squeezing(), "a\nb\nc\nd  e\n\nf\ng\nh\ni\n");
    let ran = folder.write("a.c", source).judge("style a.c");
    insta::assert_snapshot!(ran.exits(1).stdout);
    assert_eq!(folder.read("a.c"), source);
    let review = &folder.judge("style a.c --format json").json()["files"][0];
    assert_eq!(review["score"], 0.875);
    assert!(review["diff"].as_str().unwrap().contains(" c\n-d  e\n+d e\n \n"), "{review}");
}

#[test]
fn a_clean_file_passes_however_it_was_saved() {
    let folder = squeezing();
    folder.write("a.c", "a b\n").write("b.c", "\u{feff}a b\r\n").write("c.c", "");
    assert_eq!(folder.judge("style a.c b.c c.c").exits(0).stdout.matches("score 1.00").count(), 3);
}

#[test]
fn what_cannot_be_formatted_is_an_error() {
    let folder = Folder::new();
    let settings =
        "[languages.c]\nformat = 'no-such-formatter'\n[languages.go]\nformat = 'false'\n";
    folder
        .write(folder.home().join("judge.toml"), settings)
        .write("a.c", "")
        .write("a.go", "")
        .write("a.txt", "");
    folder.judge("style a.c").exits(2).says("`no-such-formatter`, which was not found");
    folder.judge("style a.go").exits(2).says("a.go: false cannot format it");
    folder.judge("style a.txt").exits(2).says("--lang");
    folder.judge("style absent.c").exits(2).says("absent.c: No such file");
}

fn assert_formats(name: &str, untidy: &str, tidy: &str) -> Folder {
    let folder = Folder::new();
    folder.write(name, tidy).judge(&format!("style {name}")).exits(0);
    folder.write(name, untidy).judge(&format!("style {name}")).exits(1);
    assert_eq!(folder.root().read_dir().unwrap().count(), 1);
    folder
}

#[test]
fn c_follows_clang_format_and_the_projects_settings() {
    needs!("clang-format");
    let wide = "void f() {\n    g();\n    g();\n}\n";
    let folder = assert_formats("a.c", wide, &wide.replace("    ", "  "));
    folder.write(".clang-format", "IndentWidth: 4\n").judge("style a.c").exits(0);
}

#[test]
fn rust_follows_rustfmt() {
    needs!("rustfmt");
    assert_formats("a.rs", "mod absent;\nfn main( ) {}\n", "mod absent;\nfn main() {}\n");
}

#[test]
fn python_follows_ruff() {
    needs!("ruff");
    assert_formats("a.py", "x=1\n", "x = 1\n");
}

#[test]
fn go_follows_gofmt() {
    needs!("gofmt");
    assert_formats("a.go", "package  main\n", "package main\n");
}

#[test]
fn cs50s_style_is_recognised_and_named() {
    needs!("clang-format");
    let folder = Folder::new();
    let source =
        "int f(int a)\n{\n    if (a)\n    {\n        return (int) 1.5;\n    }\n    return 0;\n}\n";
    folder.write("a.c", source).judge("style a.c").exits(0).says("1.00 in CS50's style");
    folder.judge("style a.c --style formatter").exits(1).says("in clang-format's default style");
    folder
        .write("a.c", "#include <cs50.h>\nint f() { return 1; }\n")
        .judge("style a.c")
        .exits(1)
        .says("CS50's style");
    folder
        .write(".clang-format", "BasedOnStyle: LLVM\n")
        .judge("style a.c")
        .exits(0)
        .says("in the style of .clang-format");
}

#[test]
fn pythons_blank_lines_count() {
    let folder = Folder::new();
    folder.write("judge.toml", "[languages.python]\nformat = ['sed', 's/=/ = /']");
    let report =
        folder.write("a.py", "import os\n\n\nx=1\n").judge("style a.py --format json").json();
    assert_eq!(report["files"][0]["score"], 0.75);
}
