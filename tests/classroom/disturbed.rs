//! What the machine does to a check is never the student's result.
//!
//! The programs here disturb their own runs, so most tests switch the sandbox off.

use crate::class::{course, program, right, rows};
use crate::common::{Folder, JUDGE, Ran, c_main, wait_until};
use crate::grade::journals;
use crate::{assert_fails, assert_passes, marks, needs};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::process::Stdio;
use std::time::Duration;

const CS50_DOUBLES: &str =
    "check50: {checks: {it: [{run: cc a.c && ./a.out, stdin: 2, stdout: 4}]}}";
const DOUBLES: &str = "checks: [{name: it, steps: [build, run, send: 2, expect: 4]}]";

/// A C condition that holds only the first time that any program asks.
fn first_time(folder: &Folder) -> String {
    format!("mkdir({:?}, 0700) == 0", folder.path("started"))
}

fn check(folder: &Folder) -> Value {
    folder.judge("check p work --sandbox off --format json").json()
}

#[test]
fn a_stopped_judge_does_not_use_up_the_students_time() {
    for (file, checks) in [("p/checks.yaml", DOUBLES), ("p/.cs50.yml", CS50_DOUBLES)] {
        let folder = Folder::new();
        let body = format!(
            r#"if ({}) usleep(200000); int n; scanf("%d", &n); printf("%d\n", 2 * n);"#,
            first_time(&folder)
        );
        folder.write(file, checks).write("work/a.c", c_main(&body));
        let mut command = folder.command("check p work -t 0.3 --sandbox off");
        let judge = command.stdout(Stdio::piped()).spawn().unwrap();
        wait_until("the program starts", || folder.path("started").exists());
        kill_process(Pid::from_child(&judge), Signal::STOP).unwrap();
        // Longer than the limit on sleeping, and than check50's wait for output.
        std::thread::sleep(Duration::from_millis(3500));
        kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
        let output = judge.wait_with_output().unwrap();
        assert!(output.status.success(), "{file}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn waiting_for_a_core_does_not_use_up_check50s_three_seconds() {
    needs!("taskset");
    let folder = Folder::new();
    folder.write("p/.cs50.yml", CS50_DOUBLES);
    let busy = program(r#"while (clock() < CLOCKS_PER_SEC * 0.4) {} printf("%d\n", 2 * n);"#);
    for student in 0..10 {
        folder.write(format!("class/{student}/a.c"), &busy);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap();
    let last_core = cores.rsplit(['\t', ',', '-']).next().unwrap();
    let mut command = folder.command_of("taskset");
    command.args(["-c", last_core, JUDGE, "grade", "p", "class", "-j", "10", "--sandbox", "auto"]);
    Ran::of(command).exits(0).says("10 passed every check");
}

#[test]
fn a_program_that_sleeps_past_check50s_three_seconds_fails() {
    let folder = Folder::new();
    folder
        .write("p/.cs50.yml", CS50_DOUBLES)
        .write("work/a.c", program(r#"sleep(600); puts("4");"#));
    let check = &check(&folder)["checks"][0];
    assert_fails(check, "nothing was printed");
    assert_eq!(check["hint"], "The program was still running after 3 s.");
}

#[test]
fn a_disturbed_check_is_repeated_from_its_first_step() {
    // The program's parent is the launcher that started it.
    for disturbance in ["raise(SIGTERM)", "kill(getppid(), SIGKILL)"] {
        let folder = Folder::new();
        let steps =
            "setup: echo x >> log, build, run, send: 2, expect: 4, file: {name: log, text: x}";
        folder.write("p/checks.yaml", format!("checks: [{{name: it, steps: [{steps}]}}]"));
        let body = format!(r#"if ({}) return {disturbance}; puts("4");"#, first_time(&folder));
        folder.write("work/a.c", program(&body));
        assert_passes(&check(&folder)["checks"][0]);
    }
}

#[test]
fn a_program_that_always_kills_itself_fails() {
    let folder = Folder::new();
    folder.write("p/checks.yaml", DOUBLES).write("work/a.c", program("raise(SIGTERM);"));
    assert_fails(&check(&folder)["checks"][0], "SIGTERM");
}

#[test]
fn a_failure_of_the_machine_is_neither_scored_nor_journalled() {
    let folder = course();
    folder.write("class/a.c", program("kill(getppid(), SIGKILL);")).write("class/b.c", right());
    let book = folder.judge("grade p class --sandbox off --format json").exits(2).json();
    assert_eq!(marks(&book["students"][0]), "ppes");
    assert_eq!(book["students"][0]["score"], Value::Null);
    assert!(rows(&book)[0].2.starts_with("not graded: doubles 2: "), "{book:#}");
    assert_eq!(rows(&book)[1], ("b", 7.0, ""));
    let journal = journals(&folder).concat();
    assert!(journal.contains(r#""student":"b""#) && !journal.contains(r#""student":"a""#));
}

#[test]
fn a_build_that_the_cache_loses_between_checks_is_made_again() {
    let folder = Folder::new();
    let checks = format!(
        "checks:
          - {{name: builds, steps: [build, setup: rm -r {0}/build {0}/submission]}}
          - {{name: runs, needs: builds, steps: [run, send: 2, expect: 4]}}",
        folder.home().join("cache").display()
    );
    folder.write("p/checks.yaml", checks).write("work/a.c", right());
    assert_eq!(marks(&check(&folder)), "pp");
}

#[test]
fn a_missing_interpreter_is_not_the_students_failure_but_a_missing_program_is() {
    let folder = Folder::new();
    folder.write("judge.toml", "[languages.go]\ntools = ['absentgo']").write("work/a.go", "");
    folder.write(
        "p/.cs50.yml",
        "check50: {checks: {a: [{run: absentgo a.go, exit: 0}], b: [{run: ./a, exit: 0}]}}",
    );
    assert_eq!(marks(&check(&folder)), "ef");
}

#[test]
fn a_class_is_graded_when_the_system_refuses_threads() {
    let folder = course();
    folder.write("class/a.c", right()).write("class/b.c", right());
    let mut command = folder.command("grade p class -j 2 --sandbox auto");
    // No thread can have a stack of this size.
    command.env("RUST_MIN_STACK", (1_u64 << 60).to_string());
    Ran::of(command).exits(0).says("2 passed every check");
}
