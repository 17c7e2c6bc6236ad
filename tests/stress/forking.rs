//! Python programs and compiled references are forked from a started server, which must never show in a result.

use crate::*;

const GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
n = int(sys.argv[2])
print(n)
print(*(random.randint(1, 20) for _ in range(n)))
";
const READ: &str = "input()\na = list(map(int, input().split()))\n";
/// A forked script has the server's frames beneath its own.
const IS_FORKED: &str = "(__import__('sys')._getframe().f_back is not None)";

fn in_python(reference: &str, twist: &str) -> Folder {
    let folder = Folder::new();
    folder.write("gen.py", GENERATOR).write("brute.py", reference).write("a.c", summing(twist));
    folder
}

/// The starts of the interpreter in a search that passes.
fn starts(folder: &Folder, arguments: &str) -> usize {
    let ran = folder.judge(&format!("stress {arguments} -j 1 --verbose"));
    ran.exits(0)
        .stderr
        .lines()
        .filter(|line| line.contains("run ") && line.contains("python3 -B"))
        .count()
}

#[test]
fn the_interpreter_is_started_once_for_each_program() {
    needs!("python3");
    let folder = in_python(&format!("{READ}print(sum(a))"), "");
    assert_eq!(starts(&folder, "a.c -n 60"), 2);
    folder.write("a.py", format!("{READ}print(sum(a))"));
    assert_eq!(starts(&folder, "a.py -n 60"), 3);
}

#[test]
fn the_usual_ways_to_read_write_and_end_all_work() {
    needs!("python3");
    let folder = in_python("", "");
    folder.write("helper.py", "total = sum\n");
    for reference in [
        "_, *a = map(int, open(0).read().split()); print(sum(a)); exit()",
        "import os; _, *a = map(int, os.read(0, os.fstat(0).st_size).split()); os.write(1, b'%d\\n' % sum(a)); os._exit(0)",
        "import sys; _, *a = map(int, sys.stdin.buffer.read().split()); out = open(1, 'w'); out.write(f'{sum(a)}\\n')",
        "import atexit, helper; input(); atexit.register(print, helper.total(map(int, input().split())))",
        "import threading, time\ndef main():\n    time.sleep(0.002); input(); print(sum(map(int, input().split())))\n\
         if __name__ == '__main__': threading.Thread(target=main).start()",
    ] {
        assert_eq!(starts(folder.write("brute.py", reference), "a.c -n 12"), 2, "{reference}");
    }
}

#[test]
fn nothing_passes_from_one_input_to_the_next() {
    needs!("python3");
    // Each would add to the sum, and so agree with the wrong solution, from the second input on.
    for leak in [
        "import math; seen = hasattr(math, 'mark'); math.mark = 1",
        "import os; seen = 'MARK' in os.environ; os.environ['MARK'] = '1'",
        "import os; seen = os.path.exists('mark'); open('mark', 'w').close()",
    ] {
        let folder = in_python(
            &format!("{leak}\n{READ}print(sum(a) + (seen and len(a) > 1))"),
            "sum += n > 1;",
        );
        let report =
            folder.judge("stress a.c -j 1 -n 30 --no-shrink --format json").exits(1).json();
        assert_eq!(report["tried"], 9, "{leak}");
    }
}

#[test]
fn a_generator_with_no_seed_still_varies_and_its_failure_is_kept() {
    needs!("python3");
    let folder = in_python(&format!("{READ}print(sum(a))"), "sum += sum % 16 == 0;");
    folder.write("gen.py", "import random\nprint(1)\nprint(random.randint(1, 10**6))\n");
    assert_eq!(numbers(&failure(&folder, "a.c -n 2000 --no-shrink", 1)["input"])[1] % 16, 0);
}

#[test]
fn only_ordinary_runs_can_fail() {
    needs!("python3");
    let honest = format!("{READ}print(sum(a))");
    let folder = in_python(&format!("{READ}print(sum(a) + {IS_FORKED})"), "");
    folder.judge("stress a.c -n 20").exits(0);
    folder
        .write("brute.py", format!("assert not {IS_FORKED}\n{honest}"))
        .judge("stress a.c -n 5")
        .exits(0);
    folder.write("brute.py", &honest).write("a.py", format!("{READ}print(sum(a) + {IS_FORKED})"));
    folder.judge("stress a.py -n 5").exits(0);
    folder
        .write("gen.py", format!("print(1)\nprint(5 + {IS_FORKED})"))
        .write("a.c", summing("sum += sum == 6;"));
    folder.judge("stress a.c -n 5").exits(0);
}

#[test]
fn a_failure_has_the_message_of_an_ordinary_run() {
    needs!("python3");
    let folder = in_python(&format!("{READ}print(sum(a) // (len(a) - 2) * (len(a) - 2))"), "");
    let found = failure(&folder, "a.c", 2);
    assert!(
        text(&found["message"]).contains("ZeroDivisionError")
            && !text(&found["message"]).contains("exec("),
        "{found}"
    );
    folder
        .write("brute.py", format!("{READ}print(sum(a))"))
        .write("a.py", format!("{READ}while len(a) > 1: pass\nprint(sum(a))"));
    assert_eq!(failure(&folder, "a.py -t 0.3 --no-shrink", 1)["verdict"], "TLE");
}

#[test]
fn a_compiled_reference_is_started_once_and_a_compiled_solution_each_time() {
    let folder = with_bug("static int runs; sum += runs++;");
    let starts = |folder: &Folder| {
        let ran = folder.judge("stress a.c --spec 'n: 1..6; a[n]: 1..9' -n 30 -j 1 --verbose");
        ran.exits(0)
            .stderr
            .lines()
            .filter(|line| {
                line.contains(": run ") && line.ends_with("/main") && !line.contains(" -")
            })
            .count()
    };
    assert_eq!(starts(folder.write("brute.c", summing("static int runs; sum += 2 * runs++;"))), 31);
    // One that leaves a file loses its server three times, and is then started like any other.
    let marking = r#"sum += access("mark", F_OK) == 0; fclose(fopen("mark", "w"));"#;
    assert_eq!(starts(folder.write("brute.c", summing(marking))), 63);
}

#[test]
fn judge_test_starts_the_interpreter_each_time() {
    needs!("python3");
    let folder = Folder::with_case("", "False\n");
    folder.write("a.py", format!("print({IS_FORKED})")).expect("a.py", "AC");
}
