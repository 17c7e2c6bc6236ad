//! `judge check` against check50, and how `judge grade` grows with the class.

use crate::bench::{Bench, is_installed, ratio};
use std::cell::Cell;

/// Needs no libcs50, which check50 would.
const SCRABBLE: &str = r#"#include <ctype.h>
#include <stdio.h>

static const int POINTS[] = {1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10};

static int play(int player) {
    int total = 0;
    printf("Player %d: ", player);
    for (int c; (c = getchar()) != '\n' && c != EOF;)
        if (isalpha(c)) total += POINTS[toupper(c) - 'A'];
    return total;
}

int main(void) {
    int first = play(1), second = play(2);
    puts(first > second ? "Player 1 wins!" : first < second ? "Player 2 wins!" : "Tie!");
}
"#;

/// With `exists` and `compiles`, a dozen checks.
const GAMES: [[&str; 3]; 10] = [
    ["quiz", "listener", "Player 1 wins!"],
    ["stone", "jam", "Player 2 wins!"],
    ["code", "akt", "Tie!"],
    ["JUDGE", "judge", "Tie!"],
    ["box", "ZEBRA", "Player 2 wins!"],
    ["why?!", "why42", "Tie!"],
    ["a quiz", "jam", "Player 1 wins!"],
    ["?", "a", "Player 2 wins!"],
    ["fork", "spoon", "Player 1 wins!"],
    ["pixel", "vexed", "Player 2 wins!"],
];

pub fn run(bench: &Bench) {
    against_check50(bench);
    class_sizes(bench);
}

fn against_check50(bench: &Bench) {
    if !is_installed("check50") || !is_installed("clang") {
        return;
    }
    let mut python = "import check50\nimport check50.c\n\n\
        @check50.check()\ndef exists():\n    'exists'\n    check50.exists('scrabble.c')\n\n\
        @check50.check(exists)\ndef compiles():\n    'compiles'\n    check50.c.compile('scrabble.c')\n"
        .to_owned();
    for (index, [first, second, result]) in GAMES.iter().enumerate() {
        python += &format!(
            "\n@check50.check(compiles)\ndef game_{index}():\n    'game {index}'\n    \
             check50.run('./scrabble').stdin('{first}').stdin('{second}').stdout('{result}').exit(0)\n"
        );
    }
    bench.write("checks/__init__.py", python);
    bench.write("checks/.cs50.yml", "check50: true\n");
    let round = Cell::new(0);
    let judge = |checks: &str, header: &str| {
        // A new source each time, so that no build is cached.
        let source = format!("// {}\n{header}{SCRABBLE}", round.replace(round.get() + 1));
        bench.write("edited/scrabble.c", source);
        bench.time(&format!("judge check {checks} edited"))
    };
    bench.write("student/scrabble.c", SCRABBLE);
    let check50 = || bench.time("env -C student check50 --dev ../checks -o ansi");
    ratio("12 Python checks, unchanged: check50 / judge", 7, check50, || judge("./checks", ""));
    ratio("the judge running 12 checks in YAML", 5, check50, || judge("scrabble", ""));
    let with_library = || judge("scrabble", "#include <cs50.h>\n");
    ratio("the same, the judge's source with cs50.h", 3, check50, with_library);

    let grade = |size: usize| {
        for index in 0..size {
            bench.write(
                format!("python-{size}/{index}/scrabble.c"),
                format!("// {index}\n{SCRABBLE}"),
            );
        }
        bench.time(&format!("judge grade ./checks python-{size}"))
    };
    ratio("grading by the Python checks: 200 students / 20", 1, || grade(200), || grade(20));
}

/// One student in 100 loops, one crashes, one floods and one has no source; 20 are wrong.
/// Students of one kind share a build, which leaves the judge's own work to be measured.
fn write_class(bench: &Bench, size: usize) {
    let before_result = |statement: &str| SCRABBLE.replace("puts(", &format!("{statement} puts("));
    for index in 0..size {
        let source = match index % 100 {
            0 => before_result("if (first == 22 && second == 8) for (;;);"),
            1 => before_result("__builtin_trap();"),
            2 => before_result(r#"while (first == 22 && second == 8) printf("%999d", 0);"#),
            4..24 => SCRABBLE.replace("first > second", "first >= second"),
            _ => SCRABBLE.into(),
        };
        let name = if index % 100 == 3 { "notes.txt" } else { "scrabble.c" };
        bench.write(format!("class-{size}/student {index}/{name}"), source);
    }
}

fn class_sizes(bench: &Bench) {
    let command = |size: usize| {
        format!(
            "judge grade scrabble class-{size} -t 0.2 --csv a.csv --html a.html --json {size}.json"
        )
    };
    let sizes = [200, 2000];
    sizes.into_iter().for_each(|size| write_class(bench, size));
    bench.time(&command(200));
    // A run of 2,000 is long and steady, so each size is timed once, by the run that is weighed.
    let measured = sizes.map(|size| {
        let started = std::time::Instant::now();
        let peak = bench.peak_memory(&command(size));
        let seconds =
            peak.map_or_else(|| bench.time(&command(size)), |_| started.elapsed().as_secs_f64());
        let results = std::fs::read_to_string(bench.path(format!("{size}.json"))).expect("results");
        assert_eq!(results.matches("\"score\":12.0,").count(), size * 76 / 100);
        (seconds, peak, results.len() as f64 / f64::from(1 << 20))
    });
    let [(small, small_peak, small_json), (large, large_peak, large_json)] = measured;
    let work = "grading Scrabble: 2,000 students / 200";
    println!("  {work:<62} {:>6.2}x  ({large:.1} s / {small:.1} s; 1 round)", large / small);
    if let Some((small_peak, large_peak)) = small_peak.zip(large_peak) {
        println!(
            "  peak memory: {small_peak:.1} MiB, then {large_peak:.1} MiB; \
             the results as JSON: {small_json:.1} MiB, then {large_json:.1} MiB"
        );
    }
}
