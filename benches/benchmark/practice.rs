//! Whether history slows as it grows, and what watching costs.

use crate::bench::{Bench, ratio};
use rusqlite::Connection;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

const ADD: &str = "#include <stdio.h>\nint main(void) { long a, b; return scanf(\"%ld %ld\", &a, &b) != 2 || printf(\"%ld\\n\", a + b) < 0; }\n";
const PROBLEMS: u32 = 10;
const USERS: u32 = 200;
const SMALL: u32 = 100;
const LARGE: u32 = 100_000;

pub fn run(bench: &Bench) {
    bench.write("add.c", ADD);
    for problem in 0..PROBLEMS {
        bench.write(format!("round/{problem}/problem.toml"), "");
        for case in 0..3 {
            bench.write(format!("round/{problem}/tests/sample-{case}.in"), format!("{case} 1\n"));
            bench.write(
                format!("round/{problem}/tests/sample-{case}.out"),
                format!("{}\n", case + 1),
            );
        }
    }
    watching(bench);
    growing(bench);
}

fn database(bench: &Bench, size: u32) -> Connection {
    Connection::open(bench.path(format!(".home-{size}/data/history.db"))).expect("the history")
}

/// The seconds that `judge ARGUMENTS` takes with the history of `size` submissions.
fn time_with(bench: &Bench, size: u32, arguments: &str) -> f64 {
    let mut command = bench.command(&format!("judge {arguments}"));
    command.env("JUDGE_HOME", bench.path(format!(".home-{size}"))).env("JUDGE_USER", "user0");
    let started = Instant::now();
    assert!(command.stdout(Stdio::null()).status().expect("the judge").success(), "{arguments}");
    started.elapsed().as_secs_f64()
}

/// Copies one real submission, with its source and report, until one running contest has `size`.
/// Half of them are by `user0`.
fn fill(bench: &Bench, size: u32) {
    time_with(bench, size, "contest start round --duration 5h");
    time_with(bench, size, "submit add.c -p A");
    let copies = format!(
        "BEGIN;
         WITH RECURSIVE numbers(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < {size})
         INSERT INTO submissions
         SELECT n, 'user' || (n % 2) * (n / 2 % {USERS}), 1 + n / 7 % {PROBLEMS}, submitted_ms + n, file,
                language, size, iif(n % 11, 'WA', 'AC'), score, cpu_ms, memory_kib, passed, cases
         FROM numbers, submissions WHERE id = 1;
         INSERT INTO details (submission, source, report, format)
         SELECT id, source, report, format FROM submissions, details WHERE submission = 1 AND id > 1;
         INSERT INTO attempts
         SELECT 1, lower(hex(randomblob(8))), (SELECT sitting FROM contests), user, problem - 1, id * 100, 0,
                verdict, score, 0, size, id
         FROM submissions WHERE id > 1;
         COMMIT"
    );
    database(bench, size).execute_batch(&copies).expect("the copies");
}

fn growing(bench: &Bench) {
    [SMALL, LARGE].into_iter().for_each(|size| fill(bench, size));
    let commands = [
        "history",
        "history --all",
        "history 50",
        "list",
        "contest",
        "contest standings",
        "submit add.c -p A",
    ];
    for arguments in commands {
        ratio(
            &format!("{arguments}: 100,000 submissions / 100"),
            11,
            || time_with(bench, LARGE, arguments),
            || time_with(bench, SMALL, arguments),
        );
    }
    let read_rows = || {
        let started = Instant::now();
        let connection = database(bench, LARGE);
        let mut query = connection
            .prepare("SELECT user, position, elapsed_ms, verdict FROM attempts")
            .expect("a query");
        let rows =
            query.query_map([], |row| <(String, i64, i64, String)>::try_from(row)).expect("rows");
        assert!(rows.flatten().count() >= LARGE as usize);
        started.elapsed().as_secs_f64()
    };
    let standings = || time_with(bench, LARGE, "contest standings");
    ratio("standings of 100,000 / only reading their rows", 11, standings, read_rows);
    let test = |size| time_with(bench, size, "test add.c -p round/0");
    ratio("test in a contest of 100,000 / with no history", 51, || test(LARGE), || test(0));
}

fn watching(bench: &Bench) {
    let mut command = bench.command("judge watch add.c -p round/0");
    let mut watcher = command.stdout(Stdio::piped()).spawn().expect("the watcher");
    let mut lines = BufReader::new(watcher.stdout.take().expect("its output")).lines();
    let mut await_verdict = || {
        lines
            .find(|line| line.as_ref().is_ok_and(|line| line.starts_with("AC accepted")))
            .expect("a verdict")
            .ok()
    };
    await_verdict();
    let edited = |edit: &mut u32| {
        *edit += 1;
        format!("{ADD}// {edit}\n")
    };
    let (mut saves, mut edits) = (0, 0);
    let after_save = || {
        let started = Instant::now();
        bench.write("add.c", edited(&mut saves));
        await_verdict();
        started.elapsed().as_secs_f64()
    };
    let by_hand = || {
        bench.write(".elsewhere/add.c", edited(&mut edits));
        bench.time("judge test .elsewhere/add.c -p round/0")
    };
    ratio("watch, from save to verdict / test after an edit", 15, after_save, by_hand);

    let ticks = || {
        let status =
            fs::read_to_string(format!("/proc/{}/stat", watcher.id())).expect("its status");
        let times =
            status.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        times.filter_map(|ticks| ticks.parse::<u64>().ok()).sum::<u64>()
    };
    std::thread::sleep(Duration::from_millis(200));
    let before = ticks();
    std::thread::sleep(Duration::from_secs(5));
    println!("  watch, idle for 5 s: {} ms of CPU", (ticks() - before) * 10);
    watcher.kill().and_then(|()| watcher.wait()).expect("the watcher's end");
}
