//! `judge watch`.

use crate::common::{Folder, c_main};
use crate::support::{Running, printing};
use std::fs;
use std::time::Duration;

const IDLE: &str = "watching for changes";

/// Waits for a whole run whose summary has `text`, and returns all that came before.
fn run_with(watching: &mut Running, text: &str) -> String {
    watching.until(text) + &watching.until(IDLE)
}

#[test]
fn every_kind_of_change_is_tested_again() {
    let folder = Folder::with_case("1 2\n", "3\n");
    let source = |expression: &str| format!("#include \"lib/extra.h\"\n{}", printing(expression));
    folder.write("lib/extra.h", "#define EXTRA 0\n").write("a.c", source("a + b + EXTRA"));
    let watching = &mut Running::start(&folder, "watch a.c");
    run_with(watching, "1 of 1 passed");

    folder.write("a.c", source("a * b + EXTRA"));
    run_with(watching, r#"got "2""#);
    for number in [7, 8] {
        folder.write(".a.c.new", source(&format!("{number} + EXTRA")));
        fs::rename(folder.path(".a.c.new"), folder.path("a.c")).unwrap();
        run_with(watching, &format!("got \"{number}\""));
    }
    fs::rename(folder.path("a.c"), folder.path("a.c~")).unwrap();
    run_with(watching, "error: a.c");
    folder.write("a.c", source("a + b + EXTRA"));
    run_with(watching, "1 of 1 passed");

    folder.write("lib/extra.h", "#define EXTRA 100\n");
    run_with(watching, r#"got "103""#);
    folder.write("tests/1.out", "103\n");
    run_with(watching, "1 of 1 passed");
    folder.write("tests/more/deep/2.in", "0 0\n").write("tests/more/deep/2.out", "100\n");
    run_with(watching, "2 of 2 passed");
    fs::remove_dir_all(folder.path("tests")).unwrap();
    run_with(watching, "no test cases");
    folder.judge("add -i '1 1' -a 102").exits(0);
    run_with(watching, "1 of 1 passed");

    folder.write("problem.toml", "time_limit = ");
    run_with(watching, "problem.toml: line 1");
    folder.write("problem.toml", "time_limit = 7");
    run_with(watching, "7 s");
    folder.write("judge.toml", "memory_limit = 321");
    run_with(watching, "321 MiB");
    assert_eq!(watching.interrupt(), Some(130));
}

#[test]
fn a_save_cancels_the_run_in_progress() {
    let folder = Folder::with_case("1 2\n", "3\n");
    folder.write("tests/2.in", "5 5\n").write("tests/2.out", "10\n");
    // Uncancelled, the second case would outlast the test's patience.
    folder.write("a.c", printing("a == 1 ? 3 : sleep(500)"));
    let watching = &mut Running::start(&folder, "watch a.c -t 300");
    watching.until("AC  1");
    folder.write("a.c", printing("a + b"));
    assert!(run_with(watching, "2 of 2 passed").contains("changed; starting again"));
}

#[test]
fn the_last_failure_is_tried_first() {
    let folder = Folder::new();
    for number in 1..=3 {
        folder.write(format!("tests/case{number}.in"), format!("{number} 0\n"));
        folder.write(format!("tests/case{number}.out"), format!("{number}\n"));
    }
    folder.write("a.c", printing("a % 3"));
    let watching = &mut Running::start(&folder, "watch a.c");
    run_with(watching, "wrong answer on case3");
    folder.write("a.c", "int main(");
    run_with(watching, "compile error");
    for first in ["case3", "case1"] {
        folder.write("a.c", printing("a"));
        let printed = run_with(watching, "3 of 3 passed");
        assert!(printed.split("AC  ").nth(1).unwrap().starts_with(first), "{printed}");
    }
}

#[test]
fn it_sleeps_while_nothing_that_matters_changes() {
    let folder = Folder::with_case("", "");
    folder.write("main.c", c_main(""));
    let watching = &mut Running::start(&folder, "watch");
    run_with(watching, "1 of 1 passed");
    let pause = || std::thread::sleep(Duration::from_millis(500));
    for name in [".main.c.swp", "main.c~", "4913", "notes.md", "tests/.1.in.swp", "target/x.h"] {
        folder.write(name, "");
    }
    pause();
    // Each time that any of its threads wakes, the kernel counts a switch.
    let switches = || {
        let threads = fs::read_dir(format!("/proc/{}/task", watching.child.id())).unwrap();
        let texts = threads
            .filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
        texts
            .map(|text| text.lines().filter(|line| line.contains("ctxt_switches")).collect())
            .collect::<Vec<String>>()
    };
    crate::common::wait_until("no thread wakes for half a second", || {
        let before = switches();
        pause();
        before == switches()
    });
    assert_eq!(watching.unseen().trim(), "");
}

#[test]
fn a_linked_source_and_cases_kept_elsewhere_are_watched() {
    let folder = Folder::new();
    folder
        .write("far/real.c", printing("3"))
        .write("cases/1.in", "1 2\n")
        .write("cases/1.out", "3\n");
    fs::create_dir(folder.path("near")).unwrap();
    std::os::unix::fs::symlink("../far/real.c", folder.path("near/a.c")).unwrap();
    let watching = &mut Running::start(&folder, "watch near/a.c -p cases");
    run_with(watching, "1 of 1 passed");
    folder.write("far/real.c", printing("4"));
    run_with(watching, r#"got "4""#);
    folder.write("cases/1.out", "4\n");
    run_with(watching, "1 of 1 passed");
}

#[test]
fn a_mistyped_name_is_an_error_at_once() {
    let folder = Folder::new();
    folder.write("a.c", "");
    for (arguments, message) in
        [("b.c", "b.c"), ("a.c -p gone", "gone"), ("-p scrabble", "name the solution")]
    {
        folder.judge(&format!("watch {arguments}")).exits(2).says(message);
    }
    Folder::new().judge("watch").exits(2).says("no test cases");
}

#[test]
fn a_deleted_cache_is_made_again() {
    let folder = Folder::new();
    folder.write("a.c", c_main(""));
    let watching = &mut Running::start(&folder, "watch a.c -p scrabble --samples");
    run_with(watching, "wrong answer on");
    fs::remove_dir_all(folder.home().join("cache")).unwrap();
    folder.write("a.c", c_main("return 0;"));
    let printed = watching.until(IDLE);
    assert!(printed.contains("wrong answer on") && !printed.contains("error: "), "{printed}");
}

#[test]
fn a_toolchain_that_is_installed_later_is_found() {
    let folder = Folder::with_case("", "");
    let tool = folder.home().join("late-shell");
    let row = format!("[languages.late]\nextensions = [\"late\"]\ntools = [{tool:?}]\n");
    folder.write(folder.home().join("judge.toml"), row + "run = \"{tool} {source}\"\n");
    folder.write("a.late", "");
    let watching = &mut Running::start(&folder, "watch a.late");
    run_with(watching, "error: ");
    std::os::unix::fs::symlink(fs::canonicalize("/bin/bash").unwrap(), &tool).unwrap();
    folder.write("a.late", "exit 0");
    run_with(watching, "1 of 1 passed");
}
