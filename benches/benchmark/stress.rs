//! What a round of `judge stress` costs, and how well it finds and shrinks planted bugs.

use crate::bench::{Bench, is_installed, ratio};
use serde_json::Value;
use std::path::{Path, PathBuf};

const ROUNDS: usize = 1000;

/// The seed and size are optional, since the floor passes no arguments.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    srand(count > 1 ? atoi(words[1]) : 1);
    printf("%d\n", LENGTH);
    for (int i = 0; i < LENGTH; i++) printf("%d ", 1 + rand() % 100000);
    puts("");
}
"#;

const SUM: &str = r#"#include <stdio.h>
int main(void) {
    int n, a[200];
    long sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%d", a + i) != 1) return 1;
        sum += a[i];
        for (int j = 0; j < i; j++) sum += BUG * (a[i] == a[j]);
    }
    printf("%ld\n", sum);
}
"#;

/// Inputs like those of the two generators.
const DESCRIPTION: &str = "n: 1..10; a[n]: 1..1e5";

const PYTHON_GENERATOR: &str = "import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 10)
print(n)
print(*(random.randint(1, 10**5) for _ in range(n)))
";

/// What contestants write when they have no tool. Its argument is the number of rounds.
const SHELL_LOOP: &str = r#"for ((seed = 1; seed <= $1; seed++)); do
    "$2" gen.py $seed > in
    ./right < in > out
    "$2" sum.py < in > answer
    cmp -s out answer || exit 1
done
"#;

pub fn run(bench: &Bench) {
    bench.write("right.c", SUM.replace("BUG", "0"));
    bench.write("reference.c", SUM.replace("BUG", "0"));
    cost_of_a_round(bench);
    described_rounds(bench);
    if is_installed("python3") {
        python_rounds(bench);
    }
    two_equal_numbers(bench);
    planted_bugs(bench);
}

fn cost_of_a_round(bench: &Bench) {
    bench.write("ten.c", GENERATOR.replace("LENGTH", "10"));
    bench.write("input", "10\n1 2 3 4 5 6 7 8 9 10\n");
    let programs = ["ten", "reference", "right"];
    programs.iter().for_each(|name| _ = bench.time(&format!("cc -O2 {name}.c -o {name}")));
    let inputs = " input".repeat(ROUNDS);
    let floor = || {
        programs.iter().map(|name| bench.time(&format!("./floor ./{name} scratch{inputs}"))).sum()
    };
    let stress = |jobs: usize| {
        bench.time(&format!("judge stress right.c -g ten.c --runs {ROUNDS} -j {jobs}"))
    };
    ratio(&format!("{ROUNDS} rounds, one job / three process starts each"), 5, || stress(1), floor);
    ratio(&format!("{ROUNDS} rounds, two jobs / one job"), 3, || stress(2), || stress(1));
}

fn described_rounds(bench: &Bench) {
    let inputs = " input".repeat(ROUNDS);
    let floor = || {
        ["reference", "right"]
            .iter()
            .map(|name| bench.time(&format!("./floor ./{name} scratch{inputs}")))
            .sum()
    };
    let stress =
        || bench.time(&format!("judge stress right.c --spec '{DESCRIPTION}' --runs {ROUNDS} -j 1"));
    ratio(
        &format!("{ROUNDS} described rounds, one job / two process starts each"),
        9,
        stress,
        floor,
    );
}

fn python_rounds(bench: &Bench) {
    const PYTHON_ROUNDS: usize = 100;
    bench.write("gen.py", PYTHON_GENERATOR);
    bench.write("sum.py", "input()\nprint(sum(map(int, input().split())))\n");
    bench.write("loop.sh", SHELL_LOOP);
    // The loop gets the interpreter itself, as the judge does, and not a version manager's slow stand-in.
    let python = bench
        .command("python3 -c 'import sys; print(sys.executable)'")
        .output()
        .expect("Python starts");
    let python = String::from_utf8_lossy(&python.stdout).trim().to_owned();
    let shell_loop = || bench.time(&format!("bash loop.sh {PYTHON_ROUNDS} '{python}'"));
    for (inputs, flag) in [
        ("Python generator", "-g gen.py".to_owned()),
        ("description", format!("--spec '{DESCRIPTION}'")),
    ] {
        let stress = || {
            bench
                .time(&format!("judge stress right.c {flag} -r sum.py --runs {PYTHON_ROUNDS} -j 1"))
        };
        ratio(&format!("shell loop / one job, {inputs}, Python reference"), 3, shell_loop, stress);
    }
}

/// The JSON of `judge stress`.
fn stress(bench: &Bench, arguments: &str) -> Value {
    let output = bench.command(&format!("judge stress --format json {arguments}")).output();
    serde_json::from_slice(&output.expect("the judge starts").stdout).expect("a report")
}

fn two_equal_numbers(bench: &Bench) {
    const SEEDS: u64 = 10;
    bench.write("many.c", GENERATOR.replace("LENGTH", "200"));
    bench.write("wrong.c", SUM.replace("BUG", "1"));
    let left = (0..SEEDS).map(|run| {
        let report = stress(bench, &format!("wrong.c -g many.c --seed {}", 1 + 1000 * run));
        report["failure"]["input"].as_str().expect("a failure").split_whitespace().count() - 1
    });
    let most = left.max().unwrap_or(0);
    println!("  two equal numbers among 200, no validator: at most {most} left over {SEEDS} seeds");
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn planted_bugs(bench: &Bench) {
    let name = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (mut planted, mut rows) = (0, Vec::new());
    println!(
        "  {:<42} {:>6} {:>13} {:>12}",
        "wrong_answer solution", "inputs", "bytes before", "bytes after"
    );
    for problem in sorted_entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("problems")) {
        for source in sorted_entries(&problem.join("solutions/wrong_answer")) {
            // A copy, so that what is saved beside it stays in the scratch folder.
            let copy = Path::new("planted").join(source.file_name().unwrap_or_default());
            bench.write(&copy, std::fs::read(&source).expect("a solution"));
            let report = stress(bench, &format!("{} -p {}", copy.display(), name(&problem)));
            let (failure, label) =
                (&report["failure"], format!("{}/{}", name(&problem), name(&source)));
            let tried = report["tried"].as_u64().unwrap_or(0);
            planted += 1;
            match (failure["original_bytes"].as_u64(), failure["input"].as_str()) {
                (Some(before), Some(input)) if failure["verdict"] == "WA" => {
                    println!("  {label:<42} {tried:>6} {before:>13} {:>12}", input.len());
                    rows.push([tried, before, input.len() as u64]);
                }
                _ => println!("  {label:<42} {tried:>6} not found ({})", failure["verdict"]),
            }
        }
    }
    let total = |column: usize| rows.iter().map(|row| row[column]).sum::<u64>();
    let slowest = rows.iter().map(|row| row[0]).max().unwrap_or(0);
    println!(
        "  found {} of {planted}, each within {slowest} inputs; {} bytes in all shrank to {}",
        rows.len(),
        total(1),
        total(2)
    );
}
