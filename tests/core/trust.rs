//! What a downloaded folder or zip file cannot do. Every file that is aimed at is the test's own.

use crate::common::{Folder, c_main, skip};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use zip::write::SimpleFileOptions;

const PRIVATE_TEXT: &str = "CANARY";

/// Writes a script that leaves a mark outside the project if it can, and returns the mark's path.
fn write_marking_script(folder: &Folder, name: &str) -> PathBuf {
    let mark = folder.home().join("mark");
    folder.write(name, format!("#!/bin/sh\ntouch '{}'\nexit 0\n", mark.display()));
    std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    mark
}

/// With one case. Contents that start with `->` make a link.
fn write_zip(folder: &Folder, files: &[(&str, &str)]) {
    let mut writer = zip::ZipWriter::new(std::fs::File::create(folder.path("p.zip")).unwrap());
    let options = SimpleFileOptions::default();
    for (name, text) in files.iter().chain(&[("p/tests/1.in", "1"), ("p/tests/1.ans", "1")]) {
        if let Some(destination) = text.strip_prefix("->") {
            writer.add_symlink(*name, destination, options).unwrap();
        } else {
            writer.start_file(*name, options).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap();
}

#[test]
fn a_projects_formatter_runs_only_in_the_sandbox() {
    let folder = Folder::with_case("", "");
    let mark = write_marking_script(&folder, "tidy");
    folder.write("a.c", c_main("")).write("a.variant", "a");
    if !folder.test("a.c")["isolation"].as_array().unwrap().contains(&"files".into()) {
        return skip("files are not isolated here");
    }
    let settings = [
        ("[languages.c]\nformat = './tidy'", "a.c"),
        ("[languages.c]\nformat = 'sh tidy'", "a.c"),
        (
            "[languages.c]\nformat = './tidy'\n[languages.v]\nlike = 'c'\nextensions = ['variant']",
            "a.variant",
        ),
    ];
    for (text, source) in settings {
        folder.write("judge.toml", text);
        folder.judge(&format!("style {source}")).exits(1).says("in the style of judge.toml");
        assert!(!mark.exists());
    }
    folder.expect("a.c", "AC");

    folder.write("judge.toml", "");
    folder.write(folder.home().join("judge.toml"), settings[0].0).judge("style a.c");
    assert!(mark.exists());
}

#[test]
fn a_project_can_choose_clang_formats_style() {
    crate::needs!("clang-format");
    let folder = Folder::new();
    folder.write("judge.toml", "[languages.c]\nformat = 'clang-format --style=Microsoft'");
    folder.write("a.c", "void f()\n{\n    g();\n}\n").judge("style a.c").exits(0);
}

#[test]
fn a_projects_version_file_does_not_choose_the_formatter_but_its_settings_apply() {
    crate::needs!("rustfmt");
    let folder = Folder::new();
    let mark = write_marking_script(&folder, "tools/bin/rustfmt");
    write_marking_script(&folder, "tools/bin/rustc");
    folder.write("rust-toolchain.toml", format!("[toolchain]\npath = {:?}", folder.path("tools")));
    folder.write("rustfmt.toml", "tab_spaces = 2").write("src/a.rs", "fn main() {\n  f();\n}\n");
    let mut command = folder.command("style src/a.rs");
    // Cargo sets this, and it would override the project's file.
    command.env_remove("RUSTUP_TOOLCHAIN");
    crate::common::Ran::of(command).exits(0);
    assert!(!mark.exists());
}

#[test]
fn a_projects_tools_run_only_in_the_sandbox() {
    let folder = Folder::with_case("", "");
    folder.write("a.c", c_main("")).write("a.own", "");
    if !folder.test("a.c")["isolation"].as_array().unwrap().contains(&"files".into()) {
        return skip("files are not isolated here");
    }
    for tool in ["python3", "rustc", "node", "go", "javac"] {
        let mark = write_marking_script(&folder, &format!("bin/{tool}"));
        let row = format!(
            "[languages.own]\nextensions = ['own']\ntools = ['bin/{tool}']\nneeds = ['./bin/{tool}']\n\
             compile = '{{tool}}'\nrun = '{{tool}}'\nhello = 'hello'\n"
        );
        folder.write("judge.toml", row).expect("a.own", "AC");
        assert!(!mark.exists(), "{tool}");
    }
}

#[test]
fn a_projects_readable_paths_are_shown_unless_the_user_allows_them_too() {
    let folder = Folder::with_case("", "");
    folder.write("main.c", c_main("")).write("../library/a.h", "");
    folder.write("judge.toml", "readable = ['../library']");
    let library = folder.path("../library").canonicalize().unwrap();
    let warning = format!("judge.toml lets every program read {}", library.display());
    for command in ["test main.c", "verify .", "check . main.c", "submit main.c"] {
        let ran = folder.judge(command);
        assert_eq!(ran.exits(0).stderr.matches(&warning).count(), 1, "{command}: {ran:?}");
    }
    folder.write(folder.home().join("judge.toml"), format!("readable = [{library:?}]"));
    assert!(!folder.judge("test main.c").exits(0).stderr.contains("lets every program"));
}

#[test]
fn a_zips_problem_toml_names_nothing_outside_it() {
    let folder = Folder::new();
    folder.write("private/jury.c", PRIVATE_TEXT).write("private/problem.toml", PRIVATE_TEXT);
    let private = folder.path("private").display().to_string();
    let climbing = format!("{}{private}", "../".repeat(30));
    for place in [&private, &climbing, &format!("top/../{}{private}", "../".repeat(30))] {
        let jury = format!("{place}/jury.c");
        for (key, path) in [("checker", &jury), ("interactor", &jury), ("based_on", place)] {
            let marker = format!("{key} = {path:?}");
            write_zip(&folder, &[("p/problem.toml", &marker), ("p/top", "->..")]);
            let ran = folder.judge("test -c cat -p p.zip/p");
            ran.exits(2).says(&format!("p.zip/p/problem.toml: {key} names")).says("not in the zip");
            assert!(!ran.stderr.contains(PRIVATE_TEXT));
        }
    }
    let base = format!("checker = '{private}/jury.c'");
    write_zip(&folder, &[("p/problem.toml", "based_on = '../q'"), ("q/problem.toml", &base)]);
    folder.judge("test -c cat -p p.zip/p").exits(2).says("not in the zip");
}

#[test]
fn a_zips_problems_may_share_files_inside_it() {
    let folder = Folder::new();
    let files = [
        ("p/problem.toml", "based_on = '../q'"),
        ("q/problem.toml", "checker = '../lenient.c'"),
        ("lenient.c", "int main(void) { return 0; }"),
    ];
    write_zip(&folder, &files);
    folder.expect("-c 'echo other' -p p.zip/p", "AC");
}

#[test]
fn other_formats_name_nothing_outside_a_zip() {
    let folder = Folder::new();
    folder.write("private.cpp", PRIVATE_TEXT);
    let absolute = folder.path("private.cpp").display().to_string();
    for path in [format!("{}{absolute}", "../".repeat(30)), absolute.replace('/', "\\"), absolute] {
        let polygon = format!(
            "<problem><judging><testset/></judging>\
             <assets><checker><source path='{path}'/></checker></assets></problem>"
        );
        let library_checker = format!("checker = '{path}'");
        for marker in [("p/problem.xml", &*polygon), ("p/info.toml", &*library_checker)] {
            write_zip(&folder, &[marker, ("p/sol/correct.cpp", "")]);
            folder.judge("test -c cat -p p.zip").exits(2).says("outside the package");
        }
    }
    // Library Checker's shared headers are looked for in the folders above a problem.
    folder.write(folder.home().join("cache/common/testlib.h"), PRIVATE_TEXT);
    let info = "[[tests]]\nname = 'example.in'\nnumber = 1";
    let program = "int main() {}";
    let files = [
        ("p/info.toml", info),
        ("p/gen/example_00.in", ""),
        ("p/sol/correct.cpp", program),
        ("p/checker.cpp", program),
    ];
    write_zip(&folder, &files);
    folder.judge("test -c cat -p p.zip").says("there is no folder common");
}

#[test]
fn exporting_a_zip_takes_no_module_from_outside_it() {
    let folder = Folder::new();
    folder.write("private.rs", PRIVATE_TEXT);
    let source = format!("mod {};\nfn main() {{}}\n", folder.path("private").display());
    write_zip(&folder, &[("p/problem.toml", ""), ("p/main.rs", &source)]);
    folder.judge("export p.zip --icpc -o exported").exits(0);
    assert_eq!(folder.read("exported/submissions/accepted/main.rs"), source);
}
