//! Small programs and packages that the tests share. The task is always to double a number.

use crate::common::{Folder, c_main};
use serde_json::Value;

pub const MODERN: &str = "problem_format_version: 2025-09\n";

/// Reads `n`, then runs `body`.
pub fn solution(body: &str) -> String {
    c_main(&format!(r#"long n = 0; scanf("%ld", &n); {body}"#))
}

pub fn right() -> String {
    solution(r#"printf("%ld\n", 2 * n);"#)
}

/// Right, except that it first does `mishap` where `condition` holds.
pub fn unless(condition: &str, mishap: &str) -> String {
    solution(&format!(r#"if ({condition}) {{ {mishap}; }} printf("%ld\n", 2 * n);"#))
}

pub fn wrong_if(condition: &str) -> String {
    unless(condition, "n++")
}

/// An ICPC output validator. `body` has the input `n` and the output `got`, and may `tell` a file.
pub fn output_validator(body: &str) -> String {
    let tell = r#"#define tell(name, ...) do { char path[999]; sprintf(path, "%s%s", argv[3], name); \
        FILE *file = fopen(path, "a"); fprintf(file, __VA_ARGS__); fclose(file); } while (0)"#;
    let start =
        r#"long n = 0, got = -1; fscanf(fopen(argv[1], "r"), "%ld", &n); scanf("%ld", &got);"#;
    format!("{tell}\n{}", c_main(&format!("{start} {body}")))
}

/// A testlib checker. `body` has the output `got` and the answer `wanted`.
pub fn checker(body: &str) -> String {
    c_main(&format!(
        r#"long got = -1, wanted = -2;
        fscanf(fopen(argv[2], "r"), "%ld", &got); fscanf(fopen(argv[3], "r"), "%ld", &wanted); {body}"#
    ))
}

/// A package at `p` with a stored time limit, and a case for each name with its input.
pub fn icpc(config: &str, cases: &[(&str, i64)]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", config).write("p/.timelimit", "1\n");
    for (name, n) in cases {
        folder.write(format!("p/data/{name}.in"), format!("{n}\n"));
        folder.write(format!("p/data/{name}.ans"), format!("{}\n", 2 * n));
    }
    folder
}

pub const THREE: [(&str, i64); 3] = [("sample/1", 1), ("secret/1", 2), ("secret/2", 3)];

/// One field of each item of a JSON list, joined by spaces.
pub fn each(list: &Value, field: &str) -> String {
    let word = |item: &Value| item[field].as_str().map_or(item[field].to_string(), String::from);
    list.as_array().unwrap().iter().map(word).collect::<Vec<_>>().join(" ")
}

/// The verdict and score of `source` on the package at `p`.
pub fn scored(folder: &Folder, source: &str) -> (String, Option<f64>) {
    let run = folder.write("a.c", source).test("a.c -p p");
    (run["verdict"].as_str().unwrap().into(), run["score"].as_f64())
}

pub fn points(verdict: &str, score: f64) -> (String, Option<f64>) {
    (verdict.into(), Some(score))
}

/// Every path beneath `folder`, with its size and time of change.
pub fn inventory(folder: &std::path::Path) -> Vec<String> {
    let mut lines = Vec::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let file = entry.metadata().unwrap();
        lines.push(format!("{:?}", (entry.path(), file.len(), file.modified().unwrap())));
        lines.extend(if file.is_dir() { inventory(&entry.path()) } else { Vec::new() });
    }
    lines.sort();
    lines
}
