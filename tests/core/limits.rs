//! Time, memory, output and crashes.

use crate::common::{Folder, Ran, backend, c_main};
use crate::needs;

#[track_caller]
fn expect(body: &str, flags: &str, verdict: &str) -> String {
    Folder::with_case("", "3\n").write("a.c", c_main(body)).expect(&format!("a.c {flags}"), verdict)
}

const TOUCH: &str = "for (long i = 0; i < sizeof cells; i += 4096) cells[i] = 1;";

#[test]
fn a_crash_after_the_right_answer_names_its_signal() {
    assert!(
        expect(r#"puts("3"); fflush(stdout); raise(SIGSEGV);"#, "", "RE")
            .starts_with("SIGSEGV, usually")
    );
    assert!(expect("abort();", "", "RE").starts_with("SIGABRT"));
    assert!(expect(r#"puts("3"); return 127;"#, "", "RE").starts_with("exit status 127"));
}

#[test]
fn time_runs_out_for_loops_sleeps_and_near_misses() {
    assert!(expect("for (volatile int i = 0;; i = 1) {}", "", "TLE").contains("2 s of CPU"));
    assert!(expect("sleep(100);", "-t 0.2", "TLE").contains("sleeping"));
    expect("raise(SIGSTOP);", "-t 0.2", "TLE");
    expect(r#"while (clock() < CLOCKS_PER_SEC * 0.205) {} puts("3");"#, "-t 0.2", "TLE");
    expect(r#"usleep(400000); puts("3");"#, "-t 0.2", "AC");
}

#[test]
fn endless_output_is_stopped_even_if_the_signal_is_ignored() {
    let flood = "static char block[65536]; for (;;) fwrite(block, 1, sizeof block, stdout);";
    expect(flood, "", "OLE");
    expect(&format!("signal(SIGXFSZ, SIG_IGN); {flood}"), "--output-limit 1", "OLE");
}

#[test]
fn stderr_never_fails_a_case() {
    expect(
        r#"static char block[5000000]; fwrite(block, 1, sizeof block, stderr); puts("3");"#,
        "--output-limit 1",
        "AC",
    );
}

#[test]
fn unread_input_is_no_fault() {
    Folder::with_case("1 ".repeat(2_000_000), "3").expect("-c 'echo 3'", "AC");
}

#[test]
fn only_touched_memory_counts() {
    expect(
        &format!(r#"static volatile char cells[200 << 20]; {TOUCH} puts("3");"#),
        "-m 64",
        "MLE",
    );
    let folder = Folder::with_case("", "3\n");
    folder
        .write("a.c", c_main(r#"static volatile char cells[900 << 20]; cells[7] = 1; puts("3");"#));
    let run = folder.test("a.c -m 64");
    assert_eq!(run["verdict"], "AC");
    // Only the Linux back end keeps its launcher's size out of the figure.
    let most_mib = if backend() == "linux" { 8 } else { 32 };
    assert!(run["cases"][0]["memory_kib"].as_u64().unwrap() < most_mib << 10, "{run}");
}

#[test]
fn the_judges_own_size_never_counts_against_a_small_limit() {
    crate::linux_only!();
    let folder = Folder::new();
    for number in 1..=70 {
        folder.write(format!("{number}.in"), "").write(format!("{number}.out"), "3");
    }
    folder.write("a.c", c_main(r#"puts("3");"#)).expect("a.c -m 8 -j 1", "AC");
}

#[test]
fn the_stack_may_use_all_the_memory() {
    let dive = "int dive(int n) { volatile int pad[16]; pad[0] = 1; return (n ? dive(n - 1) : 0) + pad[0]; }\n";
    let folder = Folder::with_case("", "1000001\n");
    folder
        .write("a.c", dive.to_owned() + &c_main(r#"printf("%d\n", dive(1000000));"#))
        .expect("a.c", "AC");
    folder.write("a.c", dive.to_owned() + &c_main("return dive(-1);")).expect("a.c -m 128", "MLE");
}

#[test]
fn memory_and_time_are_summed_over_processes() {
    let four = |work: &str| {
        format!(
            r#"for (int n = 0; n < 4; n++) if (!fork()) {{ {work} _exit(0); }} while (wait(0) > 0) {{}} puts("3");"#
        )
    };
    expect(
        &four(&format!("static volatile char cells[50 << 20]; {TOUCH} sleep(60);")),
        "-m 128",
        "MLE",
    );
    expect(&four("while (clock() < CLOCKS_PER_SEC * 0.2) {}"), "-t 0.5", "TLE");
}

#[test]
fn memory_shared_with_children_counts_once() {
    let body = format!(
        r#"static volatile char cells[60 << 20]; {TOUCH}
        for (int n = 0; n < 3; n++) if (!fork()) {{ usleep(200000); _exit(0); }}
        while (wait(0) > 0) {{}} puts("3");"#
    );
    expect(&body, "-m 128", "AC");
}

#[test]
fn figures_agree_with_gnu_time_whatever_the_judge_holds() {
    needs!("time");
    let folder = Folder::with_case("x\r\n".repeat(5_000_000), "");
    folder.write("a.c", c_main(&format!("static volatile char cells[40 << 20]; {TOUCH} while (clock() < CLOCKS_PER_SEC * 0.3) {{}}")));
    let command = |line: &str| {
        let mut command = folder.command_of("sh");
        command.args(["-c", line]);
        Ran::of(command)
    };
    let report = command("cc -O2 a.c -o a && env time -f '%U %S %M' ./a").stderr;
    let figures: Vec<f64> = report.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let case = &folder.test("-c ./a")["cases"][0];
    // The program stops itself by its own CPU clock, so neither figure depends on the machine's speed.
    assert!(
        (case["cpu_ms"].as_f64().unwrap() - 1000.0 * (figures[0] + figures[1])).abs() < 60.0,
        "{case} {report}"
    );
    assert!((case["memory_kib"].as_f64().unwrap() - figures[2]).abs() < 1024.0, "{case} {report}");
}

#[test]
fn the_verdict_is_the_first_failure_in_case_order_at_any_number_of_jobs() {
    let folder = Folder::new();
    folder.write("a.c", c_main(r#"int n; scanf("%d", &n); if (n == 2) usleep(200000); else if (n > 2) return 1; puts(n == 1 ? "ok" : "no");"#));
    for number in [1, 2, 3, 10] {
        folder
            .write(format!("tests/{number}.in"), number.to_string())
            .write(format!("tests/{number}.out"), "ok");
    }
    let verdicts = |flags: &str| {
        let run = folder.test(&format!("a.c {flags}"));
        assert_eq!(run["verdict"], "WA");
        run["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    for jobs in [1, 4] {
        assert_eq!(verdicts(&format!("-j {jobs}")), "AC WA RE RE");
        assert_eq!(verdicts(&format!("-j {jobs} --fail-fast")), "AC WA SKIPPED SKIPPED");
    }
}

#[test]
fn flags_override_the_problem_which_overrides_the_settings() {
    let folder = Folder::with_case("", "");
    std::fs::write(
        folder.home().join("judge.toml"),
        "time_limit = 7\nmemory_limit = 77\ncompare = 'tokens'",
    )
    .unwrap();
    folder
        .write("judge.toml", "time_limit = 5\nmemory_limit = 55")
        .write("problem.toml", "time_limit = 3");
    folder.judge("test -c true").says("3 s · 55 MiB · compared by tokens");
    folder.judge("test -c true -t 1.5").says("1.5 s · 55 MiB");
}

#[test]
fn a_program_may_raise_its_own_stack_limit() {
    let raise = r#"struct rlimit limit; getrlimit(RLIMIT_STACK, &limit); limit.rlim_cur = 1L << 32;
        if (!setrlimit(RLIMIT_STACK, &limit)) puts("3");"#;
    let folder = Folder::with_case("", "3");
    folder
        .write("a.c", format!("#include <sys/resource.h>\n{}", c_main(raise)))
        .expect("a.c", "AC");
}

#[test]
fn a_parent_that_waits_for_a_sleeping_vfork_child_is_asleep_and_shares_its_memory() {
    let body = format!(
        "static volatile char cells[80 << 20]; {TOUCH} if (!vfork()) {{ sleep(100); _exit(0); }}"
    );
    assert!(expect(&body, "-t 0.5 -m 128", "TLE").contains("sleeping"));
}

#[test]
fn a_thread_that_dies_is_no_wrong_answer() {
    needs!("python3");
    let in_thread = |body: &str| {
        format!(
            "import threading\ndef main():\n    {body}\nthreading.Thread(target=main).start()\n"
        )
    };
    let folder = Folder::with_case("", "3");
    folder.write("a.py", in_thread("print(1 // 0)")).expect("a.py", "RE");
    folder.write("a.py", in_thread("print(len(bytearray(1 << 60)))")).expect("a.py", "MLE");
    folder.write("a.py", in_thread("print(4)")).expect("a.py", "WA");
    folder.write("a.py", in_thread("print(3); 1 // 0")).expect("a.py", "AC");
}

#[test]
fn what_sanitizers_hold_back_is_not_the_solutions_memory() {
    let churn = r#"for (int i = 0; i < 400; i++) {
                       char *volatile block = malloc(1 << 20); memset(block, 1, 1 << 20); free(block);
                   }
                   puts("ok");"#;
    let folder = Folder::with_case("", "ok");
    folder.write("a.c", c_main(churn)).expect("a.c --debug -m 32 -t 20", "AC");
}

#[test]
fn garbage_is_not_the_solutions_memory_but_what_it_keeps_is() {
    needs!("javac", "node", "go", "pypy3");
    // Each makes 600 blocks of 1 MiB, and keeps as many as its input says.
    let java = r#"class A { public static void main(String[] a) {
        byte[][] kept = new byte[new java.util.Scanner(System.in).nextInt()][];
        for (int i = 0; i < 600; i++) kept[i % kept.length] = new byte[1 << 20];
        System.out.println("ok"); } }"#;
    let node = r#"const kept = Array(+require("fs").readFileSync(0, "utf8"));
        for (let i = 0; i < 600; i++) kept[i % kept.length] = Array(1 << 17).fill(i + 0.5);
        console.log("ok");"#;
    let go = r#"package main
        import "fmt"
        func main() { var n int; fmt.Scan(&n); kept := make([][]byte, n)
        for i := 0; i < 600; i++ { b := make([]byte, 1<<20); for j := range b { b[j] = 1 }; kept[i%n] = b }
        fmt.Println("ok") }"#;
    let python = "kept = [0] * int(input())\n\
                  for i in range(600): kept[i % len(kept)] = [i] * (1 << 17)\nprint('ok')";
    let folder = Folder::with_case("60", "ok");
    folder.write("tests/2.in", "400").write("tests/2.out", "ok");
    folder.write("A.java", java).write("a.js", node).write("a.go", go).write("a.py", python);
    for solution in ["A.java", "a.js", "a.go", "a.py --lang pypy"] {
        let run = folder.test(&format!("{solution} -m 128 -t 30"));
        assert_eq!(run["cases"][0]["verdict"], "AC", "{run:#}");
        assert_eq!(run["cases"][1]["verdict"], "MLE", "{run:#}");
        assert!(run["message"].as_str().unwrap().contains("128 MiB"), "{run:#}");
    }
}
