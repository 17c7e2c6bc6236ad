//! Each mistake gets one message that names the file and the cause, and status 2.

use crate::common::{Folder, c_main};

#[track_caller]
fn refused(folder: &Folder, arguments: &str, fragments: &[&str]) {
    let ran = folder.judge(arguments);
    assert_eq!(
        ran.exits(2).stderr.lines().filter(|line| line.starts_with("error: ")).count(),
        1,
        "{ran:?}"
    );
    fragments.iter().for_each(|fragment| {
        assert!(ran.stderr.contains(fragment), "{fragment:?} is not in {ran:?}")
    });
}

#[test]
fn wrong_paths() {
    let folder = Folder::with_case("", "");
    folder.write("a.c", c_main("")).write("a.xyz", "");
    refused(&folder, "test missing.c", &["missing.c: No such file"]);
    refused(&folder, "test missing.c -p scrabble", &["missing.c: No such file"]);
    refused(&folder, "test a.c -p nowhere", &["nowhere: No such file", "scrabble"]);
    refused(&folder, "test a.c -p a.xyz", &["a.xyz"]);
    refused(&folder, "test a.xyz", &["a.xyz", "--lang"]);
    refused(&folder, "test a.c --lang cobol", &["cobol", "python"]);
    refused(&folder, "test a.c --checker gone.c", &["gone.c: No such file"]);
    refused(&folder, "test -c no-such-program", &["no-such-program: command not found"]);
    refused(&folder, "test -c ./a.c", &["./a.c: is not executable"]);
    refused(&folder, "test -c ''", &["empty"]);
}

#[test]
fn no_cases() {
    let folder = Folder::new();
    folder.write("a.c", c_main("")).write("empty/.keep", "");
    refused(&folder, "test a.c", &["no test cases"]);
    refused(&folder, "test a.c -p empty", &["empty: no test cases"]);
}

#[test]
fn limits_out_of_range() {
    let folder = Folder::with_case("", "");
    for (flags, name) in [
        ("-t 0", "time"),
        ("-t nan", "time"),
        ("-t 1e300", "time"),
        ("-m 0", "memory"),
        ("--output-limit 0", "output"),
        ("-e -1", "tolerance"),
        ("-j 0", "jobs"),
    ] {
        refused(&folder, &format!("test -c true {flags}"), &[name]);
    }
    refused(
        folder.write("problem.toml", "time_limit = 0"),
        "test -c true",
        &["problem.toml", "time limit is 0"],
    );
}

#[test]
fn mistakes_in_settings() {
    let folder = Folder::with_case("", "");
    let mistakes = [
        ("problem.toml", "\ntime_limt = 1", "line 2 (time_limt = 1): unknown field"),
        ("problem.toml", "time_limit = '2s'", "time_limit"),
        ("problem.toml", "input_file = '../x'", "plain name"),
        ("problem.toml", "[[generated]]\nname = 'a'\nseed = 1\nsize = 1", "needs a generator"),
        ("judge.toml", "[languages.c]\nflag = '-O3'", "flag"),
        ("judge.toml", "[languages.new]\nextensions = ['n']", "needs `run`"),
        ("judge.toml", "readable = ['gone']", "gone: No such file"),
        ("judge.toml", "sandbox = 'off'", "cannot turn the sandbox off"),
    ];
    for (file, text, cause) in mistakes {
        refused(folder.write(file, text), "test -c true", &[file, cause]);
        folder.write(file, "");
    }
}

#[test]
fn settings_saved_on_windows_are_read() {
    let folder = Folder::with_case("", "");
    folder
        .write("problem.toml", "\u{FEFF}time_limit = 3\r\n")
        .judge("test -c true")
        .exits(0)
        .says("3 s");
}

#[test]
fn unreadable_cases() {
    let folder = Folder::with_case("", "");
    std::os::unix::fs::symlink("gone", folder.path("tests/2.in")).unwrap();
    refused(&folder, "test -c true", &["tests/2.in: No such file"]);
    assert!(folder.command_of("mkfifo").arg("tests/0.in").status().unwrap().success());
    refused(&folder, "test -c true", &["tests/0.in: is not a plain file"]);
}

#[test]
fn a_missing_or_broken_toolchain_is_not_the_solutions_fault() {
    let folder = Folder::with_case("", "");
    folder.write("a.c", c_main("")).write("judge.toml", "[languages.c]\ntools = ['no-such-cc']");
    refused(&folder, "test a.c", &["no-such-cc", "apt install gcc"]);
    folder.write("judge.toml", "[languages.c]\nflags = '--no-such-flag'");
    refused(&folder, "test a.c", &["fails even on a tiny program", "--no-such-flag"]);
}
