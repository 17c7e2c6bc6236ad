//! What it costs the judge to watch a program that holds much memory in two processes, as compilers do.

use crate::bench::{Bench, ratio};
use std::time::Instant;

/// Each process fills 200 MiB, and sleeps for as many seconds as the input says.
const HOLD: &str = "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
    static volatile char cells[200 << 20];\n\
    int main(void) { int seconds; if (scanf(\"%d\", &seconds) != 1) return 1; int child = fork(); \
    for (long i = 0; i < (long)sizeof cells; i += 4096) cells[i] = 1; sleep(seconds); if (child) wait(0); }\n";
const SECONDS: u32 = 5;

pub fn run(bench: &Bench) {
    bench.write("hold.c", HOLD);
    bench.write("idle/1.in", SECONDS.to_string());
    bench.write("idle/1.out", "");
    let wall = std::cell::Cell::new(0.0);
    // The judge reports the program's own CPU time, so the rest of the whole command's is the judge's.
    let own_cpu = || {
        let started = Instant::now();
        let before = cpu_of_children();
        let line = "judge test --sandbox require hold.c -p idle -t 10 --format json";
        let output = bench.command(line).output().expect("the judge starts");
        wall.set(started.elapsed().as_secs_f64());
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a report");
        assert_eq!(report["runs"][0]["verdict"], "AC");
        let program = report["runs"][0]["cases"][0]["cpu_ms"].as_f64().expect("a time") / 1000.0;
        cpu_of_children() - before - program
    };
    ratio("two idle processes with 400 MiB: the judge's CPU time / wall time", 5, own_cpu, || {
        wall.get()
    });
}

/// The CPU seconds of all the processes that this one has waited for, and of theirs.
fn cpu_of_children() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").expect("/proc");
    let (_, fields) = stat.rsplit_once(") ").expect("a name in brackets");
    // cutime and cstime, the 16th and 17th fields of proc_pid_stat(5).
    let ticks =
        fields.split(' ').skip(13).take(2).map(|field| field.parse::<f64>().expect("ticks"));
    ticks.sum::<f64>() / rustix::param::clock_ticks_per_second() as f64
}
