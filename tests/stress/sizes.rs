//! Large inputs come early, and the reference is spared those that it cannot take.

use crate::described::without_generator;
use crate::*;

const SPIN: &str = "for (volatile int on = 1; on;) {}";
/// As a brute force does when `1 << n` wraps round: slow at first, then quick and wrong.
const SLOW_THEN_WRONG: &str =
    "if (n > 11 && n < 60) while (clock() < CLOCKS_PER_SEC / 4) {} if (n >= 60) sum = 0;";

#[test]
fn the_largest_size_is_tried_early_and_without_the_reference() {
    let folder = with_bug(&format!("if (n > 50000) {SPIN}"));
    folder.write("brute.c", summing("if (n > 100) abort();"));
    let found = failure(&folder, "a.c --max-size 100000 -n 100 -t 0.3 --no-shrink", 1);
    assert_eq!(
        (text(&found["verdict"]), &found["seed"], &found["size"]),
        ("TLE", &10.into(), &100_000.into())
    );
    assert!(!folder.path("tests/stress-1.out").exists());
}

#[test]
fn a_descriptions_own_largest_size_needs_no_flag_and_its_crash_is_shrunk() {
    let folder = without_generator("if (n > 700) abort();");
    folder
        .write("brute.c", summing("if (n > 100) abort();"))
        .write("input.spec", "n: 1..2000; a[n]: 1..9");
    let found = failure(&folder, "a.c -n 20 --no-explain", 1);
    assert_eq!(
        (text(&found["verdict"]), &found["size"], numbers(&found["input"])[0]),
        ("RE", &2000.into(), 701)
    );
}

#[test]
fn a_reference_that_copes_is_used_at_the_largest_size_too() {
    let folder = with_bug("sum += n > 15000;");
    let found = failure(&folder, "a.c --max-size 20000 -n 100 --no-shrink", 1);
    assert_eq!((text(&found["verdict"]), &found["size"]), ("WA", &20_000.into()));
}

#[test]
fn a_reference_that_turns_slow_is_never_believed_beyond_that() {
    let folder = with_bug("");
    folder.write("brute.c", summing(SLOW_THEN_WRONG));
    let ran = folder.judge("stress a.c --max-size 5000 -n 64");
    ran.exits(0).says("sizes up to 5000 (answers compared up to ");
    folder.judge("stress a.c --seed 5001 -n 30").exits(0);
    // Here the search itself meets no size that is slow enough to lower its ceiling.
    folder.write("brute.c", summing(&SLOW_THEN_WRONG.replace("60", "14")));
    folder.judge("stress a.c -n 200").exits(0).says("it seems to be past its limits");
}

#[test]
fn a_generator_that_cannot_make_the_largest_size_costs_only_a_warning() {
    let folder = with_bug("");
    folder.write("gen.c", generator("(size > 100 ? abort(), 0 : size)", "20"));
    folder
        .judge("stress a.c --max-size 5000 -n 40")
        .exits(0)
        .says("the largest size, 5000, is left out");
}

#[test]
fn going_on_from_a_seed_goes_on_with_its_sizes() {
    let folder = with_bug("sum += n > 60;");
    let whole = failure(&folder, "a.c --no-shrink", 1);
    let continued = failure(&folder, &format!("a.c --no-shrink -n 1 --seed {}", whole["seed"]), 1);
    assert_eq!((&continued["size"], &continued["input"]), (&whole["size"], &whole["input"]));
}

#[test]
fn the_size_can_be_fixed() {
    let folder = with_bug("sum += n != 77;");
    folder.judge("stress a.c --size 77 -n 30").exits(0).says("sizes up to 77 ·");
    folder.write("brute.c", summing("for (;;) fwrite(a, 1, sizeof a, stdout);"));
    folder
        .judge("stress a.c --size 77 -n 5")
        .exits(0)
        .says("only time, memory and crashes are judged");
}

#[test]
fn a_reference_that_cannot_take_large_values_gets_only_small_ones() {
    let folder = without_generator("");
    folder.write("brute.c", summing("while (a[0] > 1e6) fwrite(a, 1, sizeof a, stdout);"));
    let ran = folder.judge("stress a.c --spec 'n: 1..6; a[n]: 1..1e9' -n 60");
    ran.exits(0).says("compared only where the values are small").says("60 inputs");
}
