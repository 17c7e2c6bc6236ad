//! A failure of the machine is no counterexample.
//!
//! With the sandbox off, a program can disturb its own run: its parent is the launcher.

use crate::common::Ran;
use crate::*;

const KILL_LAUNCHER: &str = "return kill(getppid(), SIGKILL);";

#[test]
fn a_solution_that_is_killed_once_is_run_again() {
    for disturbance in ["raise(SIGTERM);", KILL_LAUNCHER] {
        let folder = with_bug("");
        let once = format!("if (mkdir({:?}, 0700) == 0) {disturbance}", folder.path("killed"));
        folder.write("a.c", summing(&once));
        assert_eq!(failure(&folder, "a.c --runs 3 --sandbox off", 0), Value::Null);
        assert!(folder.path("killed").exists());
    }
}

#[test]
fn a_lasting_failure_is_an_error_whichever_program_meets_it() {
    for source in ["a.c", "brute.c", "gen.c"] {
        let folder = with_bug("");
        folder.write(source, c_main(KILL_LAUNCHER));
        let ran = folder.judge("stress a.c --runs 3 --sandbox off --format json");
        assert_eq!(ran.exits(2).stdout, "", "{source}");
        assert!(!folder.path("tests").exists());
    }
}

#[test]
fn a_failure_while_shrinking_keeps_the_counterexample() {
    let folder = with_bug(&format!("if (n < 3) {KILL_LAUNCHER} sum++;"));
    folder.write("big.txt", "3\n5 6 7\n");
    let ran = folder.judge("stress a.c --input big.txt --sandbox off --format json");
    let found = &ran.exits(1).says("shrinking stopped early").json()["failure"];
    assert_eq!(found["verdict"], "WA");
    assert_eq!(found["shrinking"], "interrupted");
}

#[test]
fn the_search_goes_on_when_the_system_refuses_threads() {
    let folder = with_bug(PAIRS);
    let mut command = folder.command("stress a.c -j 2 --runs 500 --no-shrink --format json");
    // No thread can have a stack of this size.
    command.env("RUST_MIN_STACK", (1_u64 << 60).to_string());
    assert_eq!(Ran::of(command).exits(1).json()["failure"]["verdict"], "WA");
}
