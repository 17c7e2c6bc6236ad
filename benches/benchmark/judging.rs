//! What `judge test` costs, with isolation on.

use crate::bench::{Bench, JUDGE, is_installed, ratio, time_command};
use std::path::Path;
use std::time::{Duration, Instant};

const ADD: &str = "#include <stdio.h>\nint main(void) { long a, b; return scanf(\"%ld %ld\", &a, &b) != 2 || printf(\"%ld\\n\", a + b) < 0; }\n";
const COMPUTE: &str = "#include <stdio.h>\nint main(void) { long a, b; for (volatile long i = 0; i < 200000000; i++) {} \
    return scanf(\"%ld %ld\", &a, &b) != 2 || printf(\"%ld\\n\", a + b) < 0; }\n";
const PLAIN_OPENING: &str = "#include <bits/stdc++.h>\n";
const TEMPLATE_OPENING: &str = "#pragma GCC optimize(\"O3,unroll-loops\")\n#define _USE_MATH_DEFINES\n\
    #include <bits/stdc++.h>\n#include <ext/pb_ds/assoc_container.hpp>\n#include <ext/pb_ds/tree_policy.hpp>\n\
    using namespace std;\n#define all(v) (v).begin(), (v).end()\n";
/// If it is set, the full path of an earlier build, with which starting is compared.
const EARLIER_JUDGE: &str = "JUDGE_EARLIER";
const TEST: &str = "judge test --sandbox require";

pub fn run(bench: &Bench) {
    let has_oj = is_installed("oj");
    bench.write("add.c", ADD);
    bench.time("cc -O2 add.c -o add");
    tiny_cases(bench, has_oj);
    large_output(bench, has_oj);
    if is_installed("g++") {
        edited_source(bench, "C++ file", PLAIN_OPENING);
        edited_source(bench, "C++ template", TEMPLATE_OPENING);
    }
    bench.write("compute.c", COMPUTE);
    write_sums(bench, 8);
    let with_jobs = |jobs: u32| bench.time(&format!("{TEST} compute.c -p 8 -j {jobs}"));
    ratio("CPU-bound cases: one job / two jobs", 7, || with_jobs(1), || with_jobs(2));
}

/// Writes cases into a folder named after their number, and returns the inputs' paths.
fn write_sums(bench: &Bench, count: u32) -> String {
    let write = |number: u32| {
        bench.write(format!("{count}/{number}.in"), format!("{number} 1\n"));
        bench.write(format!("{count}/{number}.out"), format!("{}\n", number + 1));
        format!(" {count}/{number}.in")
    };
    (1..=count).map(write).collect()
}

fn tiny_cases(bench: &Bench, has_oj: bool) {
    for (count, flags, rounds) in [(500, "-j 1", 11), (3, "", 101)] {
        let floor = format!("./floor ./add scratch{}", write_sums(bench, count));
        let judge = format!("{TEST} add.c -p {count} {flags}");
        ratio(
            &format!("{count} tiny cases: judge / floor"),
            rounds,
            || bench.time(&judge),
            || bench.time(&floor),
        );
        if has_oj {
            let oj = format!("oj test -c ./add -d {count}");
            ratio(
                &format!("{count} tiny cases: oj / floor"),
                3,
                || bench.time(&oj),
                || bench.time(&floor),
            );
        }
    }
    if let Some(earlier) = std::env::var_os(EARLIER_JUDGE) {
        compare_starts(bench, earlier.as_ref());
    }
    write_sums(bench, 5000);
    let judge = |count: u32| bench.time(&format!("{TEST} add.c -p {count} -j 1"));
    ratio("5,000 cases / 500 cases", 5, || judge(5000), || judge(500));
}

fn compare_starts(bench: &Bench, earlier: &Path) {
    // Both are copied, since a file that a linker has just written starts a tenth slower than its copy.
    for (name, original) in [("this", Path::new(JUDGE)), ("earlier", earlier)] {
        std::fs::copy(original, bench.path(name)).expect("a copy of a judge");
    }
    let time = |name: &str| {
        let mut command = bench.command(&format!("./{name} test --sandbox require add.c -p 3"));
        // Two builds may not agree on what a cache holds.
        command.env("JUDGE_HOME", bench.path(format!(".{name}")));
        time_command(command, 0)
    };
    ratio("3 tiny cases: judge / the earlier judge", 401, || time("this"), || time("earlier"));
}

fn large_output(bench: &Bench, has_oj: bool) {
    let line = |number: u64| format!("{} {}\n", number * 7919 % 1_000_000_007, number % 1000);
    let mut text: String = (0..4_000_000).map(line).collect();
    text.truncate(50_000_000);
    bench.write("large/1.in", &text);
    bench.write("large/1.out", &text);
    let cat_then_cmp = || {
        let _ = std::fs::remove_file(bench.path("copy"));
        bench.time("sh -c 'cat < large/1.in > copy && cmp copy large/1.out'")
    };
    for mode in ["lines", "tokens", "exact"] {
        let judge = format!("{TEST} -c cat -p large --compare {mode}");
        ratio(
            &format!("50 MB echoed, by {mode}: judge / cat then cmp"),
            11,
            || bench.time(&judge),
            cat_then_cmp,
        );
    }
    let report_memory = |name: &str, line: &str| {
        bench
            .peak_memory(line)
            .inspect(|peak| println!("  50 MB echoed: {name} peaks at {peak:.1} MiB"));
    };
    report_memory("judge", &format!("{TEST} -c cat -p large"));
    for (mode, flags) in [("exact", ""), ("ignoring spaces", "-S")].into_iter().filter(|_| has_oj) {
        let oj = format!("oj test -c cat -d large {flags}");
        ratio(
            &format!("50 MB echoed, {mode}: oj / cat then cmp"),
            1,
            || bench.time(&oj),
            cat_then_cmp,
        );
        report_memory(&format!("oj, {mode},"), &oj);
    }
}

fn edited_source(bench: &Bench, name: &str, opening: &str) {
    let count_headers = || bench.path(".judge/cache/header").read_dir().map_or(0, Iterator::count);
    let headers_before = count_headers();
    let mut edits = 0;
    let mut edit_and_test = || {
        edits += 1;
        let body = "std::vector<long> v(2); std::cin >> v[0] >> v[1]; std::sort(v.begin(), v.end()); std::cout << v[0] + v[1] << '\\n';";
        bench.write("add.cpp", format!("{opening}int edit = {edits};\nint main() {{ {body} }}\n"));
        bench.time(&format!("{TEST} add.cpp -p 3"))
    };
    edit_and_test();
    let started = Instant::now();
    while count_headers() == headers_before {
        assert!(started.elapsed() < Duration::from_secs(300), "no header was precompiled");
        std::thread::sleep(Duration::from_millis(100));
    }
    let plain = "g++ -O2 -std=gnu++20";
    ratio(&format!("edited {name} to verdict / {plain}"), 7, edit_and_test, || {
        bench.time(&format!("{plain} add.cpp -o plain"))
    });
}
