//! The machine gets in the way: busy cores, signals, inherited limits and lost helpers.
//! None of that may become a verdict.

use crate::common::{Folder, JUDGE, Ran, c_main, wait_until};
use crate::isolation::machines;
use crate::needs;
use rustix::process::{Pid, Signal, kill_process};
use std::process::{Child, Stdio};

/// Processes that spin on one core until they are dropped, for at most two minutes.
struct BusyCore {
    core: String,
    spinners: Vec<Child>,
}

impl BusyCore {
    fn new(folder: &Folder, count: usize) -> Self {
        let allowed = rustix::thread::sched_getaffinity(None).unwrap();
        let core = (0..).find(|&core| allowed.is_set(core)).unwrap().to_string();
        folder.write("../spin.c", c_main("alarm(120); for (volatile int i = 0;; i = 1) {}"));
        let mut compiler = folder.command_of("cc");
        assert!(compiler.args(["../spin.c", "-o", "../spin"]).status().unwrap().success());
        let spin = |_| folder.command_of("taskset").args(["-c", &core, "../spin"]).spawn().unwrap();
        let spinners = (0..count).map(spin).collect();
        Self { core, spinners }
    }

    fn judge(&self, folder: &Folder, arguments: &str) -> Ran {
        let mut command = folder.command_of("taskset");
        command.args(["-c", &self.core, JUDGE]).args(arguments.split(' '));
        Ran::of(command)
    }
}

impl Drop for BusyCore {
    fn drop(&mut self) {
        for spinner in &mut self.spinners {
            spinner.kill().and_then(|()| spinner.wait()).unwrap();
        }
    }
}

/// Every descendant of `process`, with its name.
fn descendants(process: u32) -> Vec<(u32, String)> {
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let mut found = Vec::new();
    for entry in std::fs::read_dir("/proc").unwrap().flatten() {
        let Ok(id) = entry.file_name().to_string_lossy().parse::<u32>() else { continue };
        let status = read(format!("/proc/{id}/status"));
        if status.contains(&format!("\nPPid:\t{process}\n")) {
            found.push((id, read(format!("/proc/{id}/comm")).trim().to_owned()));
            found.extend(descendants(id));
        }
    }
    found
}

fn signal(process: u32, signal: Signal) {
    // It may have ended since it was found.
    let _ = kill_process(Pid::from_raw(process as i32).unwrap(), signal);
}

/// Starts the judge, and returns once its program calls itself `napper`.
fn start_and_await_napper(folder: &Folder, arguments: &str) -> Child {
    let judge = folder.command(arguments).stdout(Stdio::null()).spawn().unwrap();
    let is_napping = || descendants(judge.id()).iter().any(|(_, name)| name == "napper");
    wait_until("the program runs", is_napping);
    judge
}

fn napper(then: &str) -> String {
    let body = format!(r#"prctl(PR_SET_NAME, "napper"); sleep(2); {then}"#);
    format!("#include <sys/prctl.h>\n{}", c_main(&body))
}

#[test]
fn an_interactor_that_waits_for_a_core_is_not_the_solutions_sleep() {
    needs!("taskset");
    let folder = Folder::with_case("", "");
    let jury = r#"int n; while (clock() < CLOCKS_PER_SEC * 0.6) {} puts("1"); fflush(stdout); return scanf("%d", &n) != 1 || n != 2;"#;
    folder.write("jury.c", c_main(jury));
    folder.write("a.c", c_main(r#"int n; scanf("%d", &n); printf("%d\n", n + 1);"#));
    let arguments = "test a.c --interactor jury.c -t 0.1";
    folder.judge(arguments).exits(0);
    // The reply now takes longer than the 1.2 s for which the solution may sleep.
    BusyCore::new(&folder, 4).judge(&folder, arguments).exits(0);
}

#[test]
fn a_stopped_judge_is_not_the_solutions_sleep() {
    let folder = Folder::with_case("", "");
    let echo = r#"int n; while (scanf("%d", &n) == 1) { printf("%d\n", n); fflush(stdout); }"#;
    let jury = r#"int n; puts("1"); fflush(stdout); return scanf("%d", &n) != 1;"#;
    folder.write("a.c", c_main(echo)).write("jury.c", napper(jury));
    let mut judge = start_and_await_napper(&folder, "test a.c --interactor jury.c -t 0.1");
    signal(judge.id(), Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(4));
    signal(judge.id(), Signal::CONT);
    assert_eq!(judge.wait().unwrap().code(), Some(0));
}

#[test]
fn a_program_or_launcher_that_is_killed_from_outside_is_run_again() {
    for victim in ["napper", "judge"] {
        let folder = Folder::with_case("", "3");
        folder.write("a.c", napper(r#"puts("3");"#));
        let mut judge = start_and_await_napper(&folder, "test a.c -t 5");
        for (process, _) in descendants(judge.id()).iter().filter(|(_, name)| name == victim) {
            signal(*process, Signal::KILL);
        }
        assert_eq!(judge.wait().unwrap().code(), Some(0), "{victim}");
    }
}

#[test]
fn a_program_that_kills_itself_every_time_has_crashed() {
    let folder = Folder::with_case("", "");
    assert!(folder.write("a.c", c_main("raise(SIGTERM);")).expect("a.c", "RE").contains("SIGTERM"));
}

#[test]
fn a_cache_that_is_deleted_during_a_run_is_made_again() {
    let folder = Folder::with_case("", "3");
    folder.write("tests/2.in", "").write("tests/2.out", "3");
    folder.write("a.c", napper(r#"puts("3");"#)).write("check.c", c_main(""));
    let mut judge = start_and_await_napper(&folder, "test a.c --checker check.c -t 5 -j 1");
    std::fs::remove_dir_all(folder.home().join("cache")).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(0));
}

#[test]
fn removing_a_problems_input_file_makes_its_answers_again() {
    let folder = Folder::new();
    let solution = r#"int n = 0; FILE *named = fopen("data.txt", "r"); fscanf(named ? named : stdin, "%d", &n); printf("%d\n", named ? n : -n);"#;
    folder.write("main.c", c_main(solution)).write("generator.c", c_main(r#"puts("5");"#));
    let generated = "[[generated]]\nname = 'one'\nseed = 1\nsize = 1\n";
    folder.write("problem.toml", format!("input_file = 'data.txt'\n{generated}"));
    folder.expect("main.c", "AC");
    folder.write("problem.toml", generated).expect("main.c", "AC");
}

#[test]
fn a_soft_ulimit_is_raised_and_a_hard_one_is_named() {
    let dive = "int dive(int n) { volatile int pad[16]; pad[0] = 1; return (n ? dive(n - 1) : 0) + pad[0]; }\n";
    let folder = Folder::with_case("", "1000001\n");
    folder.write("a.c", dive.to_owned() + &c_main(r#"printf("%d\n", dive(1000000));"#));
    // Root could lift a hard limit too.
    let machine = machines("").last().unwrap();
    let under = |ulimit| machine.judge_after(&folder, ulimit, "test a.c");
    under("ulimit -S -s 8192 -f 1 -n 64 -t 1").exits(0);
    under("ulimit -s 8192").exits(2).says("`ulimit -s`");
}

#[test]
fn too_few_processes_is_an_error_or_no_trouble() {
    let folder = Folder::with_case("", "3");
    folder.write("tests/2.in", "").write("tests/2.out", "3").write("a.c", c_main(r#"puts("3");"#));
    let machine = machines("").last().unwrap();
    machine.judge(&folder, "test a.c").exits(0);
    for count in 1..=8 {
        let ran = machine.judge_after(&folder, &format!("ulimit -u {count}"), "test a.c -j 2");
        assert!(ran.status == 0 || (ran.status == 2 && ran.stderr.contains("error: ")), "{ran:?}");
    }
}

#[test]
fn verbose_says_what_is_run_and_what_the_cache_had() {
    let folder = Folder::with_case("", "");
    folder.write("a.c", c_main(""));
    let first = folder.judge("test a.c -v");
    first.exits(0).says("judge: run ").says("-O2").says("allowed to use its working folder");
    let second = folder.judge("test a.c --verbose");
    assert!(second.stderr.contains("cache") && !second.stderr.contains("-O2"), "{second:?}");
    assert_eq!(folder.judge("test a.c").stderr.matches("judge: ").count(), 0);
}

#[test]
fn a_script_that_is_saved_while_it_runs_gets_one_versions_verdict_or_none() {
    let folder = Folder::with_case("", "ok");
    folder.write("judge.toml", "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'\n");
    let script = "sleep 2; echo ok";
    for (saved, status) in [(script, 0), ("echo no", 2)] {
        folder.write("a.sh", script);
        let mut command = folder.command("test a.sh -t 20");
        let judge = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let is_asleep = || descendants(judge.id()).iter().any(|(_, name)| name == "sleep");
        wait_until("the script sleeps", is_asleep);
        folder.write("a.sh", saved);
        let output = judge.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{stderr}");
        assert_eq!(stderr.contains("a.sh was changed"), status == 2, "{stderr}");
    }
}
