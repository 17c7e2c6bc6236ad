//! `judge new` and `judge add`.

use crate::common::{Folder, Ran, is_installed, wait_until};
use crate::support::{Running, each, printing, with_problems};
use serde_json::json;
use std::fs;

fn inside(folder: &Folder, place: &str, arguments: &str) -> Ran {
    let mut command = folder.command(arguments);
    command.current_dir(folder.path(place));
    Ran::of(command)
}

#[test]
fn a_started_folder_tests_the_samples_but_submits_to_the_whole_problem() {
    let folder = with_problems();
    folder.judge("new set/sum --lang c").exits(0).says("sum/main.c");
    assert_eq!(folder.read("sum/statement.md"), folder.read("set/sum/statement.md"));
    assert_eq!(fs::read_dir(folder.path("sum/tests")).unwrap().count(), 2);
    folder.write("sum/main.c", printing("3"));
    inside(&folder, "sum", "test").exits(0).says("1 of 1 passed");
    inside(&folder, "sum", "submit").exits(1).says("wrong answer on secret/1");
    folder.judge("submit sum/main.c -p sum").exits(1).says("wrong answer on secret/1");
    inside(&folder, "sum", "show --editorial").exits(0).says("plus sign");
}

#[test]
fn a_started_folder_has_the_problems_checker_and_limits() {
    let folder = with_problems();
    folder.write("set/sum/checker.c", "int main(void) { return 0; }");
    folder.write("set/sum/problem.toml", "time_limit = 7");
    folder.judge("new set/sum --lang c").exits(0);
    inside(&folder, "sum", "test").exits(0).says("7 s").says("checked by checker.c");
    folder.write("sum/problem.toml", "based_on = \".\"");
    inside(&folder, "sum", "test").exits(2).says("is itself based on another problem");
    folder.write("sum/problem.toml", "based_on = \"../gone\"");
    inside(&folder, "sum", "submit main.c").exits(2).says("../gone");
}

#[test]
fn a_bundled_interactive_problem_is_tested_with_its_interactor() {
    let folder = Folder::new();
    folder.judge("new guess --lang c").exits(0);
    inside(&folder, "guess", "test").exits(1).says("talks to");
    folder.write("guess/user.rs", include_str!("../../problems/guess/main.rs"));
    inside(&folder, "guess", "test user.rs").exits(0);
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::new();
    folder.judge("new scrabble --lang c").exits(0);
    folder.write("scrabble/main.c", "mine").write("scrabble/tests/sample-1.in", "mine too");
    folder.judge("new scrabble --lang c").exits(2).says("already exists");
    folder.judge("new scrabble --lang py").exits(0).says("scrabble/main.py");
    assert_eq!(
        folder.read("scrabble/main.c") + &folder.read("scrabble/tests/sample-1.in"),
        "minemine too"
    );
    folder.write("fool/notes.txt", "").write("scanner", "a file");
    std::os::unix::fs::symlink("nowhere", folder.path("novelty")).unwrap();
    for name in ["fool", "scanner", "novelty"] {
        folder.judge(&format!("new {name}")).exits(2).says("already exists");
    }
    assert_eq!(fs::read_dir(folder.path("fool")).unwrap().count(), 1);
    folder.judge("new fool --into second/try").exits(0).says("second/try/main.cpp");
}

#[test]
fn mistakes_make_no_folder() {
    let folder = Folder::new();
    folder.judge("new scrable").exits(2).says("scrabble").says("--blank");
    folder.judge("new scrabble --lang cobol").exits(2).says("cobol");
    folder.judge("new scrabble --template gone.c").exits(2).says("gone.c");
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 0);
}

#[test]
fn the_users_template_is_preferred() {
    let folder = Folder::new();
    let templates = folder.home().join("templates");
    folder
        .write(templates.join("mine.py"), "\u{feff}# mine\r\n")
        .write(templates.join("mine.py~"), "");
    folder.judge("new a --blank").exits(0);
    assert_eq!(folder.read("a/main.py"), "# mine\n");
    folder.write(templates.join("pypy.py"), "# fast\n").write("once.rs", "// once\n");
    folder.judge("new b --blank --lang pypy").exits(0);
    folder.judge("new c --blank --lang python").exits(0);
    folder.judge("new d --blank --template once.rs").exits(0);
    let texts = ["b/main.py", "c/main.py", "d/main.rs"].map(|name| folder.read(name));
    assert_eq!(texts, ["# fast\n", "# mine\n", "// once\n"]);
}

#[test]
fn every_built_in_starter_builds_and_runs() {
    let folder = Folder::new();
    let tools = [
        ("c", "cc"),
        ("rust", "rustc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("js", "node"),
        ("go", "go"),
    ];
    for (language, _) in tools.into_iter().filter(|(_, tool)| is_installed(tool)) {
        folder.judge(&format!("new {language} --blank --lang {language}")).exits(0);
        inside(&folder, language, "add --input 1 --answer ''").exits(0);
        inside(&folder, language, "test -t 20").exits(0);
    }
}

#[test]
fn the_scaffold_for_setters_is_still_made() {
    let folder = Folder::new();
    folder.judge("new --problem mine").exits(0).says("judge verify mine");
    assert!(folder.path("mine/validator.rs").exists());
    folder.judge("new").exits(2);
}

#[test]
fn a_case_is_added_from_flags_files_or_stdin() {
    let folder = Folder::new();
    folder.write("a.c", printing("a + b")).write("notes/x", "5 5\r\n").write("notes/y", "10\r\n");
    folder.judge("add -i '-1 -2' -a -3").exits(0).says("tests/user-1.in and tests/user-1.out");
    folder.judge("add notes/x notes/y --name tens").exits(0);
    let mut piped = folder.command("add");
    piped.stdin(fs::File::open(folder.path("notes/x")).unwrap());
    assert!(piped.output().unwrap().status.success());
    let cases = folder.test("a.c")["cases"].clone();
    assert_eq!(each(&cases, "name"), json!(["user-1", "user-2", "user-tens"]));
    assert_eq!(each(&cases, "verdict"), json!(["AC", "UNCHECKED", "AC"]));
    folder.judge("add -i 1 --name tens").exits(2).says("already has a case called user-tens");
    folder.judge("add -i 1 --name ../x").exits(2).says("no name for a case");
    folder.judge("add -i 1 -p scrabble").exits(2).says("judge new scrabble");
    folder.judge("add").exits(2).says("the case is empty");
    assert_eq!(fs::read_dir(folder.path("tests")).unwrap().count(), 5);
}

#[test]
fn an_added_case_joins_the_others_wherever_they_are() {
    for (input, answer) in [
        ("1.in", "1.out"),
        ("test/1.in", "test/1.out"),
        ("samples/1.in", "samples/1.ans"),
        ("in/1.txt", "out/1.txt"),
    ] {
        let folder = Folder::new();
        folder.write(input, "1\n").write(answer, "1\n");
        folder.judge("add -i 2 -a 2").exits(0);
        folder.judge("test -c cat").exits(0).says("2 of 2 passed");
    }
}

#[test]
fn ctrl_c_while_typing_a_case_adds_nothing() {
    let folder = Folder::new();
    let mut adding = Running::start(&folder, "add");
    // The cache is made after Ctrl-C is caught.
    wait_until("the judge has started", || folder.home().join("cache").exists());
    assert_eq!(adding.interrupt(), Some(130));
    assert!(!folder.path("tests").exists());
}
