//! `judge stress`, `judge test --shrink` and explained crashes, end to end.

#[path = "../common/mod.rs"]
mod common;

mod blame;
mod crashes;
mod described;
mod disturbed;
mod forking;
mod saving;
mod searching;
mod setting;
mod shrinking;
mod sizes;

use common::{Folder, c_main};
use serde_json::Value;

/// Prints `count` numbers from 1 to `most`, after their count. Both may use `size`.
fn generator(count: &str, most: &str) -> String {
    c_main(&format!(
        r#"srand(atoi(argv[1]) + 1); int size = atoi(argv[2]), n = {count};
printf("%d\n", n);
for (int i = 0; i < n; i++) printf("%d%c", 1 + rand() % ({most}), i + 1 < n ? ' ' : '\n');"#
    ))
}

/// Reads the numbers into `a`, sets `sum` and `pairs` (of equal numbers), runs `twist` and prints `sum`.
fn summing(twist: &str) -> String {
    c_main(&format!(
        r#"static int a[100000]; int n, pairs = 0; long sum = 0;
if (scanf("%d", &n) != 1) return 3;
for (int i = 0; i < n; i++) {{
    if (scanf("%d", a + i) != 1) return 3;
    sum += a[i];
    for (int j = 0; j < i && i < 1000; j++) pairs += a[i] == a[j];
}}
{twist}
printf("%ld\n", sum);"#
    ))
}

/// With gen.c, brute.c, and an a.c that has this bug.
fn with_bug(twist: &str) -> Folder {
    let folder = Folder::new();
    folder.write("gen.c", generator("size", "20")).write("brute.c", summing(""));
    folder.write("a.c", summing(twist));
    folder
}

const PAIRS: &str = "sum += pairs;";

/// The JSON's `failure`, after asserting the exit status.
#[track_caller]
fn failure(folder: &Folder, arguments: &str, status: i32) -> Value {
    folder.judge(&format!("stress --format json {arguments}")).exits(status).json()["failure"]
        .clone()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

fn numbers(value: &Value) -> Vec<i64> {
    text(value).split_whitespace().map(|word| word.parse().unwrap()).collect()
}
